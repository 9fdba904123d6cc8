//! Compares an answer with the one that the specification prescribes for its object.

use super::objects::Objects;
use crate::audit::call::Observed;
use crate::audit::expected::{Expected, ExpectedAnswer, ExpectedElement};
use crate::event::Finding;
use crate::rules::answer;
use crate::rules::audit as rules;
use crate::spec::types::{Element, Style};
use crate::spec::{Query, Value, read_int, text, until_nul};

pub fn check(objects: &Objects<'_>, row: &Query, seen: &Observed, expected: &Expected) -> Option<Finding> {
    let width = row.ty.element_size();
    let style = row.ty.style().unwrap_or(Style::Plain);
    let bytes = seen.bytes.as_deref().unwrap_or_default();
    let size = seen.size.unwrap_or(bytes.len());
    let values: Vec<u64> = bytes.chunks(width).map(read_int).collect();
    // These have findings of their own.
    if !answer::size_fits(row, size) || !values.iter().all(|&value| style.admits(value)) {
        return None;
    }
    let holds = match &expected.wanted {
        ExpectedAnswer::Fails(_) | ExpectedAnswer::FailsOrFalse(_) | ExpectedAnswer::Unspecified => true,
        ExpectedAnswer::EmptyOrZero => values.is_empty() || values == [0],
        ExpectedAnswer::Length(count) => size == count * width,
        ExpectedAnswer::AtMost(limit) => values.iter().all(|value| value <= limit),
        ExpectedAnswer::Text(wanted) => until_nul(bytes).trim_ascii() == wanted.as_bytes(),
        ExpectedAnswer::Exactly(elements) if elements.is_empty() => size == 0,
        ExpectedAnswer::Exactly(elements) => values_of(objects, elements) == Some(values),
    };
    if holds {
        return None;
    }
    let answered = match (&seen.bytes, row.ty.element) {
        (None, _) => format!("{size} bytes"),
        (_, Element::Char) => format!("\"{}\"", text::unicode(until_nul(bytes))),
        _ => text::render(row.ty, &Value::decode(row.ty, bytes)),
    };
    let wanted = describe(&expected.wanted, style)?;
    Some(rules::wrong_value(&answered, &wanted).weakened_if(expected.weak))
}

/// `None` if one of them is an object that cannot be made.
fn values_of(objects: &Objects<'_>, elements: &[ExpectedElement]) -> Option<Vec<u64>> {
    let value = |element: &ExpectedElement| match *element {
        ExpectedElement::Number(number) => Some(number),
        ExpectedElement::Object(kind) => Some(objects.get(kind)?.address() as u64),
    };
    elements.iter().map(value).collect()
}

/// `None` where no value is prescribed.
fn describe(wanted: &ExpectedAnswer, style: Style) -> Option<String> {
    let name = |element: &ExpectedElement| match *element {
        ExpectedElement::Number(number) => text::render_int(style, number),
        ExpectedElement::Object(kind) => format!("the {}", kind.name()),
    };
    Some(match wanted {
        ExpectedAnswer::Fails(_) | ExpectedAnswer::FailsOrFalse(_) | ExpectedAnswer::Unspecified => {
            return None;
        }
        ExpectedAnswer::EmptyOrZero => "empty, or a single 0".into(),
        ExpectedAnswer::Length(count) => format!("{count} elements long, one for each device"),
        ExpectedAnswer::AtMost(limit) => format!("at most CL_DEVICE_MAX_WORK_GROUP_SIZE, {limit}"),
        ExpectedAnswer::Text(wanted) => format!("\"{wanted}\""),
        ExpectedAnswer::Exactly(elements) if elements.is_empty() => "empty, with a size of 0".into(),
        ExpectedAnswer::Exactly(elements) => elements.iter().map(name).collect::<Vec<_>>().join(", "),
    })
}
