//! Undoes what posting does to a text: line ends, indentation, timestamps, `>` quotes and code fences.

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// In the file, from 1.
    pub number: usize,
    /// Trimmed, and never empty.
    pub text: &'a str,
    /// How many `>` marks quote it.
    pub depth: usize,
    /// False if the file stops here without a line break, so that the text may be cut.
    pub ended: bool,
}

const FENCES: [&str; 2] = ["```", "~~~"];

/// The lines that [`Line::number`] counts, each with its indentation and its end.
pub fn raw_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })
}

/// The lines between fences. A text without fences is one block.
pub fn blocks(text: &str) -> Vec<Vec<Line<'_>>> {
    let mut blocks = Vec::new();
    let mut block = Vec::new();
    for (line, number) in raw_lines(text).zip(1..) {
        let quoted = without_timestamp(line);
        let unquoted = quoted.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let depth = quoted[..quoted.len() - unquoted.len()].matches('>').count();
        let mut text = unquoted.trim_end();
        if FENCES.iter().any(|fence| text.starts_with(fence)) {
            blocks.push(std::mem::take(&mut block));
            // One word names a language. More is the first line, posted next to the fence.
            let rest = text.trim_start_matches(['`', '~']).trim_start();
            text = if rest.contains(char::is_whitespace) { rest } else { "" };
        }
        let closes = text.ends_with("```");
        if closes {
            text = text.trim_end_matches('`').trim_end();
        }
        if !text.is_empty() {
            block.push(Line { number, text, depth, ended: closes || line.ends_with(['\n', '\r']) });
        }
        if closes {
            blocks.push(std::mem::take(&mut block));
        }
    }
    blocks.push(block);
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// CI logs start each line with one such as `2026-03-04T05:06:07.1234567Z`.
fn without_timestamp(line: &str) -> &str {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-:.T".contains(c));
    let stamp = &line.as_bytes()[..line.len() - rest.len()];
    match rest.strip_prefix('Z') {
        Some(text) if stamp.get(10) == Some(&b'T') => text,
        _ => line,
    }
}

/// The lines as one text, for a parser that wants it whole.
pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// The file's line that holds byte `offset` of the [`joined`] text.
pub fn line_at(lines: &[Line], offset: usize) -> usize {
    let mut end = 0;
    for line in lines {
        end += line.text.len() + 1;
        if offset < end {
            return line.number;
        }
    }
    lines.last().map_or(1, |line| line.number)
}

/// What is wrong with the [`joined`] text, by the file's own line.
pub fn toml_error(lines: &[Line], error: &toml::de::Error) -> String {
    let number = line_at(lines, error.span().map_or(0, |span| span.start));
    let has_no_break_space = lines.iter().any(|line| line.number == number && line.text.contains('\u{A0}'));
    let hint =
        if has_no_break_space { "; the line has a no-break space, as copied from a web page" } else { "" };
    format!("line {number}: not valid TOML: {}{hint}", super::excerpt(error.message()))
}
