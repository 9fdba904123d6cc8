//! `CL_NAME=VALUE`: a profile of one line.

use super::{excerpt, keys};
use crate::spec::{Answer, Query, Value};

pub fn parse_assignment(text: &str) -> Result<(u32, Answer), String> {
    let (name, value) = text
        .split_once('=')
        .ok_or_else(|| format!("`{}` is not of the form CL_NAME=VALUE", excerpt(text)))?;
    let row = keys::by_name(name.trim())?;
    let answer = answer(row, unquoted(value.trim())).map_err(|cause| format!("{}: {cause}", row.name))?;
    Ok((row.value, answer))
}

fn unquoted(value: &str) -> &str {
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(value)
}

fn answer(row: &Query, typed: &str) -> Result<Answer, String> {
    if let Some((tag, status)) = typed.split_once(':')
        && tag.eq_ignore_ascii_case("error")
    {
        return keys::typed_error(status).map(Err);
    }
    let value = match keys::typed_value(row, typed)? {
        Value::Text(text) if text == typed.as_bytes() => keys::trimmed_string(row.value, typed),
        value => value,
    };
    Ok(Ok(value))
}
