//! Writes format 1, one answer or one list entry to a line so that profiles diff well.

use super::read;
use super::syntax::{BYTES, ERROR, FORMAT, TEXT_HEX, UNCHECKED};
use crate::profile::keys;
use crate::spec::types::Style;
use crate::spec::{Answer, Function, Query, Snapshot, Value, names, text};
use toml::de::DeValue;

pub fn write(answers: &Snapshot) -> String {
    let mut out = format!("# An OpenCL device profile for clguard.\nformat = {FORMAT}\n");
    let mut heading = "";
    for row in keys::all() {
        let Some(answer) = answers.get(&row.value) else { continue };
        let section = match row.function {
            Function::Platform => "Platform",
            Function::Device => "Device",
            _ => "Kernels",
        };
        if heading != section {
            heading = section;
            out += &format!("\n# {section}\n");
        }
        out += &format!("{} = {}\n", row.name, spelling(row, answer));
    }
    out
}

fn spelling(row: &Query, answer: &Answer) -> String {
    let value = match answer {
        Ok(value) => value,
        Err(status) => return format!("{{ {ERROR} = {} }}", quoted(&status.name())),
    };
    // Drivers give answers that their type does not allow, and those must survive too.
    let symbolic = symbolic(row, value);
    let read_back = DeValue::parse(&symbolic).ok().and_then(|value| read::answer(row, value.get_ref()).ok());
    if read_back.as_ref() == Some(answer) { symbolic } else { verbatim(row, value) }
}

fn symbolic(row: &Query, value: &Value) -> String {
    let style = row.ty.style().unwrap_or(Style::Plain);
    match (value, style) {
        (Value::Int(bits), Style::Flags(names)) => {
            array(text::flag_names(names, *bits).iter().map(|name| quoted(name)).collect())
        }
        (Value::Int(number), _) => element(style, *number),
        (Value::Ints(numbers), Style::Enum(_)) => array(numbers.iter().map(|&n| element(style, n)).collect()),
        (Value::Ints(numbers), _) => inline_array(style, numbers),
        (Value::Named(entries), _) => array(entries.iter().map(|e| quoted(&text::render_named(e))).collect()),
        (Value::Bytes(bytes), _) => quoted(&text::hex(bytes)),
        (Value::Text(bytes), _) => {
            let string = String::from_utf8_lossy(bytes);
            match keys::separator(row.value) {
                Some(separator) => names_in(&string, separator),
                None => quoted(&string),
            }
        }
    }
}

fn verbatim(row: &Query, value: &Value) -> String {
    let (tag, spelling) = match value {
        Value::Int(number) => (UNCHECKED, element(Style::Plain, *number)),
        Value::Ints(numbers) => (UNCHECKED, inline_array(Style::Plain, numbers)),
        Value::Text(bytes) => (TEXT_HEX, quoted(&text::hex(bytes))),
        Value::Named(_) | Value::Bytes(_) => (BYTES, quoted(&text::hex(&value.encode(row.ty)))),
    };
    format!("{{ {tag} = {spelling} }}")
}

fn element(style: Style, number: u64) -> String {
    let rendered = text::render_int(style, number);
    match (style, number) {
        (Style::Closed(names::BOOLS), 0 | 1) => (number == 1).to_string(),
        _ if rendered.parse::<i64>().is_ok() => rendered,
        _ => quoted(&rendered),
    }
}

/// A repeated or final separator leaves an empty entry, which shares the line of the name before it.
fn names_in(list: &str, separator: &str) -> String {
    if list.is_empty() {
        return array(Vec::new());
    }
    let mut lines: Vec<String> = Vec::new();
    for name in list.split(separator) {
        match lines.last_mut() {
            Some(line) if name.is_empty() => line.push_str(", \"\""),
            _ => lines.push(quoted(name)),
        }
    }
    array(lines)
}

fn array(lines: Vec<String>) -> String {
    match lines.len() {
        0 | 1 => format!("[{}]", lines.concat()),
        _ => format!("[\n    {},\n]", lines.join(",\n    ")),
    }
}

fn inline_array(style: Style, numbers: &[u64]) -> String {
    format!("[{}]", numbers.iter().map(|&number| element(style, number)).collect::<Vec<_>>().join(", "))
}

/// The `toml` crate's own quoting may span lines, and leaves in what reorders a terminal's text.
fn quoted(string: &str) -> String {
    let mut out = String::from('"');
    for c in string.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            _ if text::is_unsafe_to_print(c) => out += &format!("\\u{:04X}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out + "\""
}
