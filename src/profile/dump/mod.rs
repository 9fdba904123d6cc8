//! The output of `clinfo`, in any layout. Each reader fills a [`model::Dump`], and [`devices`] works
//! out what it lacks.

mod clipping;
mod columns;
mod devices;
mod extension_names;
mod json;
mod json_tree;
mod label_table;
mod labels;
mod markup;
mod model;
mod open_value;
mod other_tools;
mod quotations;
mod values;
mod vocabulary;

pub use other_tools::not_clinfo;

use super::{Source, paste};

/// `None` if the text holds no dump.
pub fn read(text: &str) -> Option<Result<Source, String>> {
    let text = markup::plain(text);
    let mut blocks = paste::blocks(&text);
    if let Some(dump) = blocks.iter().find_map(|lines| json::read(lines)) {
        return Some(dump.and_then(devices::into_source));
    }
    let repeats = quotations::leave_out_replies(&mut blocks);
    let mut dump = columns::read(&blocks)?;
    dump.notices.extend(repeats);
    quotations::leave_out(&mut dump);
    clipping::leave_out(&mut dump, &text);
    Some(devices::into_source(dump))
}
