//! Makes a driver's or a file's text safe to print.

/// Bytes as text, with invalid UTF-8 spelt `\xNN`.
pub fn unicode(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// Appends `text` so that it cannot start a line, move the cursor or reorder what follows.
pub fn push_escaped(out: &mut String, text: &str) {
    if is_printable_ascii(text) {
        return out.push_str(text);
    }
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            '\0'..'\x20' | '\x7F' => out.extend((c as u8).escape_ascii().map(char::from)),
            _ if is_unsafe_to_print(c) => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
}

/// Eight bytes at a time, since a trace passes every value through here.
fn is_printable_ascii(text: &str) -> bool {
    const ONES: u64 = u64::MAX / 0xFF;
    let (words, rest) = text.as_bytes().as_chunks();
    // The top bit of a byte is set here if it, or one beside it, is outside 0x20 to 0x7E.
    let outside = |word: u64| word | word.wrapping_sub(ONES * 0x20) | word.wrapping_add(ONES);
    words.iter().fold(0, |all, word| all | outside(u64::from_ne_bytes(*word))) & (ONES << 7) == 0
        && rest.iter().all(|byte| (b' '..=b'~').contains(byte))
}

pub fn is_unsafe_to_print(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    push_escaped(&mut out, text);
    out
}
