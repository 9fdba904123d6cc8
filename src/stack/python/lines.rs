//! CPython's three formats of line table. Each function says how far the line of the instruction at
//! a byte offset is from the code object's first line.

/// Until 3.9: pairs of a step in the bytecode and the step in lines that follows it.
pub fn in_lnotab(table: &[u8], offset: usize) -> Option<i64> {
    let (mut start, mut line) = (0, 0);
    for &[bytes, lines] in table.as_chunks().0 {
        start += usize::from(bytes);
        if start > offset {
            break;
        }
        line += i64::from(lines.cast_signed());
    }
    Some(line)
}

/// In 3.10: pairs of a range's length and the step to its line.
pub fn in_line_table(table: &[u8], offset: usize) -> Option<i64> {
    const NO_LINE: i8 = -128;
    let (mut end, mut line) = (0, 0);
    for &[bytes, lines] in table.as_chunks().0 {
        let has_line = lines.cast_signed() != NO_LINE;
        if has_line {
            line += i64::from(lines.cast_signed());
        }
        end += usize::from(bytes);
        if end > offset {
            return has_line.then_some(line);
        }
    }
    None
}

/// From 3.11: entries of which only the first byte has its top bit set. It has four bits for the
/// entry's form, and three for the number of instructions.
pub fn in_location_table(table: &[u8], offset: usize) -> Option<i64> {
    const INSTRUCTION_BYTES: usize = 2;
    const NO_LINE: u8 = 15;
    let (mut end, mut line) = (0, 0);
    for entry in table.chunk_by(|_, next| next & 0x80 == 0) {
        let (first, rest) = entry.split_first()?;
        let form = first >> 3 & 15;
        line += match form {
            10..=12 => i64::from(form - 10),
            13 | 14 => signed_varint(rest)?,
            _ => 0,
        };
        end += (usize::from(first & 7) + 1) * INSTRUCTION_BYTES;
        if end > offset {
            return (form != NO_LINE).then_some(line);
        }
    }
    None
}

/// Six bits a byte, lowest first; the seventh says that more follow. The lowest of all is the sign.
fn signed_varint(bytes: &[u8]) -> Option<i64> {
    let mut value = 0;
    for (index, byte) in bytes.iter().take(6).enumerate() {
        value |= i64::from(byte & 63) << (6 * index);
        if byte & 64 == 0 {
            return Some(if value & 1 == 0 { value >> 1 } else { -(value >> 1) });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_go_forwards_and_backwards() {
        assert_eq!([0, 4, 10].map(|offset| in_lnotab(&[4, 3, 6, 0xFF], offset)), [Some(0), Some(3), Some(2)]);
        let table = [4, 3, 2, 0x80, 2, 0xFF];
        assert_eq!([0, 4, 6, 8].map(|offset| in_line_table(&table, offset)), [Some(3), None, Some(2), None]);
        // One line on for two instructions, 100 on, no line, and one back.
        let table = [0xD9, 0, 0, 0xE8, 0x48, 3, 0xF8, 0xE8, 3];
        let lines = [2, 4, 6, 8].map(|offset| in_location_table(&table, offset));
        assert_eq!(lines, [Some(1), Some(101), None, Some(100)]);
    }

    #[test]
    fn a_table_of_garbage_gives_no_line() {
        assert_eq!(in_location_table(&[0xE8, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F, 0x7F], 0), None);
    }
}
