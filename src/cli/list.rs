//! `clguard list`.

use super::isolation::IsolationFlags;
use super::machine::{Devices, ViewedPlatform};
use super::output;
use super::settings::Flags;
use crate::spec::table::*;
use crate::spec::text::escaped;
use crate::spec::{Answers, Snapshot};
use crate::view::{self, View};
use anyhow::Result;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    flags: Flags,
}

/// What platforms and devices have in common.
#[derive(Serialize)]
struct Identity {
    /// `P` or `P:D`.
    id: String,
    name: String,
    shown_name: String,
    version: Option<String>,
    shown_version: Option<String>,
    hidden: bool,
    reason: Option<String>,
}

#[derive(Serialize)]
struct DeviceEntry {
    #[serde(flatten)]
    identity: Identity,
    #[serde(rename = "type")]
    kind: String,
    shown_type: String,
    rank: usize,
    aspects: Vec<&'static str>,
    shown_aspects: Vec<&'static str>,
    faults: Vec<String>,
}

#[derive(Serialize)]
struct PlatformEntry {
    #[serde(flatten)]
    identity: Identity,
    library: String,
    faults: Vec<String>,
    devices: Vec<DeviceEntry>,
}

/// Exits with 1 if a driver's crash or hang left an answer out.
pub fn main(args: Args) -> Result<u8> {
    let settings = args.flags.resolve()?.settings;
    let devices = Devices::find(&settings, args.isolation.into())?;
    devices.tell_messages();
    let clamp = settings.view.describe();
    let order = devices.shown();
    if args.json {
        let platforms: Vec<PlatformEntry> = devices.platforms().into_iter().map(entry).collect();
        output::print_json(&serde_json::json!({ "clamp": clamp, "platforms": platforms, "order": order }))?;
    } else {
        let order = if order.is_empty() { "no device".into() } else { order.join(", ") };
        output::print(&format!(
            "{}\nclamp: {}\nan application sees: {order}\n",
            tree(&devices),
            escaped(&clamp)
        ))?;
    }
    Ok((!devices.omissions().is_empty()).into())
}

fn identity(id: String, name: u32, real: &Snapshot, view: &View, reason: &Option<String>) -> Identity {
    Identity {
        id,
        name: real.label(name),
        shown_name: view.over(real).label(name),
        version: view.real.version.map(|version| version.to_string()),
        shown_version: view.shown.version.map(|version| version.to_string()),
        hidden: reason.is_some(),
        reason: reason.clone(),
    }
}

fn entry(platform: ViewedPlatform<'_>) -> PlatformEntry {
    let ViewedPlatform { driver, real, view } = platform;
    let devices = platform.devices().enumerate().map(|(index, (real, device))| DeviceEntry {
        identity: identity(device.label.clone(), CL_DEVICE_NAME, real, &device.view, &device.hidden),
        kind: view::type_names(real),
        shown_type: view::type_names(&device.view.over(real)),
        rank: device.rank,
        aspects: view::aspects(real),
        shown_aspects: view::aspects(&device.view.over(real)),
        faults: platform.faults(Some(index)),
    });
    PlatformEntry {
        identity: identity(
            view.number.to_string(),
            CL_PLATFORM_NAME,
            &real.answers,
            &view.view,
            &view.hidden,
        ),
        library: driver.library.as_ref().map(|path| path.display().to_string()).unwrap_or_default(),
        faults: platform.faults(None),
        devices: devices.collect(),
    }
}

fn real_and_shown(real: &str, shown: &str) -> String {
    if real == shown { real.into() } else { format!("{real} (shown as {shown})") }
}

impl Identity {
    fn title(&self) -> String {
        let hidden = self.reason.as_ref().map_or_else(String::new, |reason| format!("  [hidden: {reason}]"));
        format!("{}  {}{hidden}", self.id, real_and_shown(&self.name, &self.shown_name))
    }

    fn versions(&self) -> String {
        const UNKNOWN: &str = "of no known version";
        let real = self.version.as_deref().unwrap_or(UNKNOWN);
        let shown = if self.hidden { real } else { self.shown_version.as_deref().unwrap_or(UNKNOWN) };
        format!("OpenCL {}", real_and_shown(real, shown))
    }
}

pub fn tree(devices: &Devices) -> String {
    let mut lines = Vec::new();
    for platform in devices.platforms().into_iter().map(entry) {
        let stem = if platform.devices.is_empty() { "   no device, " } else { "│  " };
        lines.push(platform.identity.title());
        lines.push(format!("{stem}{}, {}", platform.identity.versions(), platform.library));
        for (index, device) in platform.devices.iter().enumerate() {
            lines.extend(device_lines(device, index + 1 == platform.devices.len()));
        }
    }
    lines.iter().map(|line| escaped(line) + "\n").collect()
}

fn device_lines(device: &DeviceEntry, is_last: bool) -> Vec<String> {
    let (branch, stem) = if is_last { ("└─", "  ") } else { ("├─", "│ ") };
    let kind = real_and_shown(&device.kind, &device.shown_type);
    let mut lines = vec![
        format!("{branch} {}", device.identity.title()),
        format!("{stem}      {kind}, {}, rank {}", device.identity.versions(), device.rank),
        format!("{stem}      aspects: {}", device.aspects.join(" ")),
    ];
    let mut not_shown = device.aspects.clone();
    not_shown.retain(|aspect| !device.shown_aspects.contains(aspect));
    if !not_shown.is_empty() && !device.identity.hidden {
        lines.push(format!("{stem}      not shown: {}", not_shown.join(" ")));
    }
    lines
}
