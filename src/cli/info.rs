//! `clguard info`.

use super::isolation::IsolationFlags;
use super::machine::{Devices, Selected, ViewedPlatform};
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
    rows: Vec<Row>,
    /// The crashes and hangs that left rows out.
    faults: Vec<String>,
}

struct Row {
    query: &'static Query,
    real: Answer,
    /// Only where it differs.
    shown: Option<Answer>,
}

struct PlatformTables<'a> {
    own: Table<'a>,
    devices: Vec<Table<'a>>,
}

/// Exits with 1 if a driver's crash or hang left an answer out.
pub fn main(args: Args) -> Result<u8> {
    let devices = Devices::find(&args.flags.resolve()?.settings, args.isolation.into())?;
    let chosen = match &args.wanted {
        Some(wanted) => devices.select(wanted)?,
        None => devices.platforms().into_iter().map(|platform| Selected { platform, device: None }).collect(),
    };
    devices.tell_messages();
    let by_platform = chosen.chunk_by(|a, b| a.platform.view.number == b.platform.view.number);
    let platforms: Vec<PlatformTables<'_>> = by_platform.map(PlatformTables::new).collect();
    if args.json {
        let platforms: Vec<_> = platforms.iter().map(PlatformTables::json).collect();
        output::print_json(&json!({ "platforms": platforms }))?;
    } else {
        let text: String = platforms.iter().map(PlatformTables::text).collect();
        output::print(text.trim_start())?;
    }
    let lacks_a_platform = args.wanted.is_none() && !devices.lost_platforms().is_empty();
    Ok((lacks_a_platform || platforms.iter().any(PlatformTables::has_faults)).into())
}

impl<'a> PlatformTables<'a> {
    /// All of `chosen` are on one platform.
    fn new(chosen: &[Selected<'a>]) -> Self {
        let platform = chosen[0].platform;
        let mut devices = Vec::new();
        for (index, (real, device)) in platform.devices().enumerate() {
            if chosen.iter().any(|selected| selected.device.is_none_or(|wanted| wanted == index)) {
                let id = device.label.clone();
                let faults = platform.faults(Some(index));
                devices.push(Table::new(id, CL_DEVICE_NAME, real, &device.view, &device.hidden, faults));
            }
        }
        let ViewedPlatform { real, view, .. } = platform;
        let id = view.number.to_string();
        let faults = platform.faults(None);
        let own = Table::new(id, CL_PLATFORM_NAME, &real.answers, &view.view, &view.hidden, faults);
        Self { own, devices }
    }

    fn has_faults(&self) -> bool {
        !self.own.faults.is_empty() || self.devices.iter().any(|device| !device.faults.is_empty())
    }

    fn text(&self) -> String {
        let mut text = self.own.text("platform");
        text.extend(self.devices.iter().map(|device| device.text("device")));
        text
    }

    fn json(&self) -> serde_json::Value {
        let mut entry = self.own.json();
        entry["devices"] = self.devices.iter().map(Table::json).collect();
        entry
    }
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
            Some(Row { query: Query::by_value(query)?, real: own, shown })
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
        let hidden = self.hidden.as_ref().map_or_else(String::new, |reason| format!("  [hidden: {reason}]"));
        let mut lines = vec![String::new(), format!("{kind} {}  {}{hidden}", self.id, self.name)];
        lines.extend(self.rows.iter().flat_map(Row::lines));
        lines.extend(self.faults.iter().map(|fault| format!("  missing: {fault}")));
        lines.iter().map(|line| escaped(line.trim_end()) + "\n").collect()
    }

    fn json(&self) -> serde_json::Value {
        let answers: serde_json::Map<_, _> =
            self.rows.iter().map(|row| (row.query.name.to_owned(), row.json())).collect();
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

impl Row {
    fn lines(&self) -> Vec<String> {
        /// How many bytes of the two values fit on one line.
        const SIDE_BY_SIDE: usize = 70;
        let real = describe(self.query, &self.real);
        let line = format!("  {:48} {real}", self.query.name);
        let Some(shown) = &self.shown else { return vec![line] };
        let shown = describe(self.query, shown);
        if real.len() + shown.len() <= SIDE_BY_SIDE {
            vec![format!("{line}  ->  shown: {shown}")]
        } else {
            vec![line, format!("  {:>48} {shown}", "->  shown:")]
        }
    }

    fn json(&self) -> serde_json::Value {
        let mut entry = json!({ "value": answer_json(self.query, &self.real) });
        if let Some(shown) = &self.shown {
            entry["shown"] = answer_json(self.query, shown);
        }
        if !self.query.unit.is_empty() {
            entry["unit"] = self.query.unit.into();
        }
        entry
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

fn answer_json(row: &Query, answer: &Answer) -> serde_json::Value {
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
