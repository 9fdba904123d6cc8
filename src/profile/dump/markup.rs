//! Removes what a terminal, Markdown or a web page adds to a dump. Every line keeps its number.

const ESCAPE: char = '\x1b';
/// How editors, web pages and logs show the start of a colour code.
const VISIBLE_ESCAPES: [&str; 7] =
    ["^[[", "\u{241B}[", "\u{FFFD}[", r"\u001b[", r"\u001B[", r"\x1b[", r"\033["];
/// `&amp;` is last, so that what it gives is not replaced again.
const HTML: [(&str, &str); 9] = [
    ("<br>", ""),
    ("<br/>", ""),
    ("<br />", ""),
    ("&nbsp;", " "),
    ("&#x20;", " "),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&amp;", "&"),
];

pub fn plain(text: &str) -> String {
    let mut text = without_markdown_escapes(&without_terminal_codes(text));
    for (markup, meaning) in HTML {
        text = text.replace(markup, meaning);
    }
    // People put the line that matters in bold.
    text.replace("**", "")
}

fn without_terminal_codes(text: &str) -> String {
    let mut text = text.to_owned();
    for visible in VISIBLE_ESCAPES {
        text = text.replace(visible, "\x1b[");
    }
    // A clipboard may drop the escape character and keep the rest. The code that ends a colour shows it.
    let has_bare_colours =
        ["[0m", "[00m", "[39m", "[m[K", "[m\n", "[m\r"].iter().any(|reset| text.contains(reset));
    let mut plain = String::new();
    let mut rest = text.as_str();
    while let Some(start) = rest.find([ESCAPE, '[']) {
        plain += &rest[..start];
        rest = &rest[start..];
        let after = match rest.strip_prefix(ESCAPE) {
            Some(code) => after_terminal_code(code),
            None if has_bare_colours => after_bare_colour(rest),
            None => None,
        };
        if after.is_none() {
            plain += &rest[..1];
        }
        rest = after.unwrap_or(&rest[1..]);
    }
    plain + rest
}

/// `code` is the text after an escape character. ECMA-48 gives the shapes.
fn after_terminal_code(code: &str) -> Option<&str> {
    // A window title or a link.
    if let Some(title) = code.strip_prefix(']') {
        let end = &title[title.find(['\x07', ESCAPE, '\n', '\r'])?..];
        return end.strip_prefix('\x07').or(end.strip_prefix("\x1b\\"));
    }
    let last = match code.strip_prefix('[') {
        Some(parameters) => parameters.trim_start_matches(|c| matches!(c, '0'..='?')),
        None => code.trim_start_matches(|c| matches!(c, '!'..='/')),
    };
    last.strip_prefix(|c| matches!(c, '0'..='~'))
}

/// `[1;32m`, or the short reset `[m`. grep follows each with `[K`.
fn after_bare_colour(text: &str) -> Option<&str> {
    let parameters = text.strip_prefix('[')?;
    let after = parameters.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')?;
    let starts_a_word =
        parameters.starts_with('m') && after.starts_with(|c: char| c.is_alphanumeric() || c == ']');
    if starts_a_word {
        return None;
    }
    Some(after.strip_prefix("[K").unwrap_or(after))
}

fn without_markdown_escapes(text: &str) -> String {
    // Every dump has underscores, and no driver escapes them. Other backslashes may be a driver's own.
    if !text.contains("\\_") {
        return text.to_owned();
    }
    // `\"` is JSON's. Before a line's end, a backslash is Markdown's line break.
    let is_escaped = |c: &char| (c.is_ascii_punctuation() && *c != '"') || matches!(c, '\n' | '\r');
    let mut plain = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => plain.push(characters.next_if(is_escaped).unwrap_or('\\')),
            _ => plain.push(character),
        }
    }
    plain
}
