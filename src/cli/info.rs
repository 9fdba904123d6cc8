//! `clguard info`.

use super::isolation::IsolationFlags;
use super::machine::{Devices, ViewedPlatform};
use super::output;
use super::settings::Flags;
use crate::spec::table::{CL_DEVICE_NAME, CL_PLATFORM_NAME};
use crate::spec::text::{self, escaped};
use crate::spec::types::Style;
use crate::spec::{Answer, Answers, Query, Snapshot, Status, Value};
use crate::view::View;
use anyhow::Result;
use serde_json::json;

#[derive(clap::Args)]
pub struct Args {
    /// A platform's number, or a device selector: P:D, a type or part of a name. The default is all
    #[arg(value_name = "DEVICE")]
    wanted: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    flags: Flags,
}

/// One platform or device.
struct Table<'a> {
    id: String,
    name: String,
    hidden: &'a Option<String>,
    /// The real answer, and the shown one where it differs.
    rows: Vec<(&'static Query, Answer, Option<Answer>)>,
    /// The crashes and hangs that left rows out.
    faults: Vec<String>,
}

/// Exits with 1 if a driver's crash or hang left an answer out.
pub fn main(args: Args) -> Result<u8> {
    let devices = Devices::find(&args.flags.resolve()?.settings, args.isolation.into())?;
    let chosen = match &args.wanted {
        Some(wanted) => devices.select(wanted)?,
        None => devices.platforms().into_iter().map(|platform| (platform, None)).collect(),
    };
    devices.tell_messages();
    let (mut text, mut platforms) = (String::new(), Vec::new());
    let mut is_incomplete = args.wanted.is_none() && !devices.lost_platforms().is_empty();
    for group in chosen.chunk_by(|a, b| a.0.view.number == b.0.view.number) {
        let platform @ ViewedPlatform { real, view, .. } = group[0].0;
        let (id, faults) = (view.number.to_string(), platform.faults(None));
        let own = Table::new(id, CL_PLATFORM_NAME, &real.answers, &view.view, &view.hidden, faults);
        let members = platform
            .devices()
            .enumerate()
            .filter(|(d, _)| group.iter().any(|(_, wanted)| wanted.is_none_or(|wanted| wanted == *d)));
        let members: Vec<Table<'_>> = members
            .map(|(index, (real, device))| {
                let (id, faults) = (device.label.clone(), platform.faults(Some(index)));
                Table::new(id, CL_DEVICE_NAME, real, &device.view, &device.hidden, faults)
            })
            .collect();
        is_incomplete |= members.iter().chain([&own]).any(|table| !table.faults.is_empty());
        text.extend(
            [own.text("platform")].into_iter().chain(members.iter().map(|device| device.text("device"))),
        );
        let mut entry = own.json();
        entry["devices"] = members.iter().map(Table::json).collect();
        platforms.push(entry);
    }
    if args.json {
        output::print_json(&json!({ "platforms": platforms }))?;
    } else {
        output::print(text.trim_start())?;
    }
    Ok(is_incomplete.into())
}

impl<'a> Table<'a> {
    fn new(
        id: String,
        name: u32,
        real: &Snapshot,
        view: &View,
        hidden: &'a Option<String>,
        faults: Vec<String>,
    ) -> Self {
        let queries: std::collections::BTreeSet<u32> =
            real.keys().chain(view.changes.keys()).copied().collect();
        let row = |query: u32| {
            let own = real.answer(query).unwrap_or(Err(Status::INVALID_VALUE));
            let shown = view.over(real).answer(query).filter(|shown| *shown != own && hidden.is_none());
            Some((Query::by_value(query)?, own, shown))
        };
        Self {
            id,
            name: real.label(name),
            hidden,
            rows: queries.into_iter().filter_map(row).collect(),
            faults,
        }
    }

    fn text(&self, kind: &str) -> String {
        const SIDE_BY_SIDE: usize = 70;
        let hidden = self.hidden.as_ref().map_or_else(String::new, |reason| format!("  [hidden: {reason}]"));
        let mut lines = vec![String::new(), format!("{kind} {}  {}{hidden}", self.id, self.name)];
        for (row, real, shown) in &self.rows {
            let real = describe(row, real);
            match shown.as_ref().map(|shown| describe(row, shown)) {
                None => lines.push(format!("  {:48} {real}", row.name)),
                Some(shown) if real.len() + shown.len() <= SIDE_BY_SIDE => {
                    lines.push(format!("  {:48} {real}  ->  shown: {shown}", row.name))
                }
                Some(shown) => lines
                    .extend([format!("  {:48} {real}", row.name), format!("  {:>48} {shown}", "->  shown:")]),
            }
        }
        lines.extend(self.faults.iter().map(|fault| format!("  missing: {fault}")));
        lines.iter().map(|line| escaped(line.trim_end()) + "\n").collect()
    }

    fn json(&self) -> serde_json::Value {
        let entry = |(row, real, shown): &(&Query, Answer, Option<Answer>)| {
            let mut entry = json!({ "value": typed(row, real) });
            shown.iter().for_each(|shown| entry["shown"] = typed(row, shown));
            if !row.unit.is_empty() {
                entry["unit"] = row.unit.into();
            }
            (row.name.to_owned(), entry)
        };
        let answers: serde_json::Map<_, _> = self.rows.iter().map(entry).collect();
        json!({
            "id": self.id,
            "name": self.name,
            "hidden": self.hidden.is_some(),
            "reason": self.hidden,
            "answers": answers,
            "faults": self.faults,
        })
    }
}

fn describe(row: &Query, answer: &Answer) -> String {
    match answer {
        Err(status) => format!("<{status}>"),
        Ok(Value::Int(bytes @ 1024..)) if row.unit == "bytes" => {
            format!("{bytes} bytes ({})", indicatif::BinaryBytes(*bytes))
        }
        Ok(value) => format!("{} {}", text::render(row.ty, value).trim(), row.unit).trim_end().into(),
    }
}

fn typed(row: &Query, answer: &Answer) -> serde_json::Value {
    let int = |value: u64| match row.ty.style() {
        Some(Style::Plain) => value.into(),
        Some(Style::Flags(names)) => text::flag_names(names, value).into(),
        _ if row.ty.c_name == "cl_bool" && value <= 1 => (value == 1).into(),
        style => serde_json::Value::from(text::render_int(style.unwrap_or(Style::Plain), value)),
    };
    match answer {
        Err(status) => json!({ "error": status.name() }),
        Ok(Value::Int(value)) => int(*value),
        Ok(Value::Ints(values)) => values.iter().copied().map(int).collect(),
        Ok(Value::Named(entries)) => entries.iter().map(text::render_named).collect(),
        Ok(other) => text::render(row.ty, other).trim().into(),
    }
}
