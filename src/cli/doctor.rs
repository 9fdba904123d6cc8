//! `clguard doctor`.

use super::isolation::IsolationFlags;
use super::launch::Mode;
use super::machine::{Devices, NO_DRIVER_INSTALLED, ONLY_BROKEN_DRIVERS};
use super::mode_trial::try_modes;
use super::settings::Flags;
use super::{library, list, output};
use crate::audit::supervisor::Isolation;
use crate::audit::survey::Driver;
use crate::driver::loader::{Loader, SONAME};
use crate::driver::vendors::Entry;
use crate::event::Severity;
use crate::settings::Resolved;
use crate::spec::text::{counted, escaped};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    flags: Flags,
}

fn section(title: &str, lines: impl IntoIterator<Item = String>) -> Result<()> {
    let body: String = lines.into_iter().map(|line| format!("  {}\n", escaped(&line))).collect();
    output::print(&format!("{title}\n{}\n", if body.is_empty() { "  none\n" } else { &body }))
}

/// Exits with 0 if some mode works, 1 if none does, and 2 for a bad setting.
pub fn main(args: Args) -> Result<u8> {
    let resolved = args.flags.resolve_leniently();
    let isolation = Isolation::from(args.isolation);
    section("Loader", describe_loader())?;
    section("Registered", describe_registered())?;
    let devices = Devices::survey_with_wait_note(&resolved.settings, isolation);
    section("Vendors", describe_vendors(&devices))?;
    section("Platforms and devices", describe_devices(&devices))?;
    section("Variables", variables())?;
    section("Settings", describe_settings(&resolved, &args.flags))?;
    let trials = try_modes(&args.flags, &resolved, &devices, isolation);
    section("Modes", trials.iter().map(describe_trial))?;
    if resolved.messages.iter().any(|(severity, _)| *severity == Severity::Error) {
        return Ok(2);
    }
    let some_mode_works = trials.iter().any(|(_, result)| result.is_ok());
    Ok(if some_mode_works { 0 } else { 1 })
}

fn describe_registered() -> Vec<String> {
    library::registered().iter().map(|(by, library)| format!("{}, by {by}", library.display())).collect()
}

fn describe_vendors(devices: &Devices) -> Vec<String> {
    let mut lines: Vec<String> = devices.machine.drivers.iter().map(describe_vendor).collect();
    lines.extend(devices.machine.unreadable.iter().map(|failure| format!("{failure} (unreadable)")));
    lines
}

fn describe_devices(devices: &Devices) -> Vec<String> {
    let mut lines = if !devices.arrangement.platforms.is_empty() {
        list::tree(devices).lines().map(String::from).collect()
    } else if devices.faults().next().is_some() {
        vec![ONLY_BROKEN_DRIVERS.to_owned()]
    } else {
        vec![NO_DRIVER_INSTALLED.to_owned()]
    };
    lines.extend(devices.omissions().iter().map(|omission| format!("warning: {omission}")));
    lines.extend(devices.arrangement.messages.iter().map(describe_message));
    lines
}

fn describe_message((severity, message): &(Severity, String)) -> String {
    format!("{}: {message}", severity.name())
}

fn describe_trial((mode, result): &(Mode, Result<String>)) -> String {
    match result {
        Ok(library) => format!("{}: works, with {library}", mode.name()),
        Err(cause) => format!("{}: does not work: {cause:#}", mode.name()),
    }
}

fn describe_loader() -> Vec<String> {
    let Some(path) = Loader::system_path() else {
        return vec![format!("{SONAME} was not found. Install a loader: `apt install ocl-icd-libopencl1`")];
    };
    let loader = Loader::inspect(Some(&path));
    let layers = match (loader.has_layers, loader.reads_lay_files) {
        (true, true) => "yes, from OPENCL_LAYERS and .lay files",
        (true, false) => "yes, from OPENCL_LAYERS; it ignores .lay files",
        (false, _) => "no",
    };
    let family = if loader.is_ocl_icd { "ocl-icd" } else { "Khronos's loader, or one derived from it" };
    let sources: Vec<String> = loader.registered().iter().map(|path| path.display().to_string()).collect();
    vec![
        format!("{}: {family}", path.display()),
        format!("layers: {layers}"),
        format!("vendors from: {}", sources.join(", ")),
    ]
}

fn describe_vendor(driver: &Driver) -> String {
    let state = match (&driver.failure, &driver.library) {
        (Some(cause), _) => format!("does not load: {cause}"),
        (_, Some(library)) => {
            format!("loads {}, {}", library.display(), counted(driver.platforms.len() as u64, "platform"))
        }
        _ => "is clguard itself".into(),
    };
    let mut faults = String::new();
    if driver.failure.is_none() {
        for fault in &driver.faults {
            faults += &format!("; in {}, {}", fault.step.call, fault.message);
        }
    }
    let Entry { file, library } = &driver.entry;
    let warning = if driver.entry.padded_content().is_some() {
        ". But the file has a CR, a byte-order mark, spaces or more lines, so loaders skip it"
    } else {
        ""
    };
    format!("{} -> {}: {state}{faults}{warning}", file.display(), library.display())
}

fn variables() -> Vec<String> {
    const PREFIXES: [&str; 14] = [
        "OCL_ICD_",
        "OPENCL_",
        "CLGUARD_",
        "LD_PRELOAD",
        "LD_LIBRARY_PATH",
        "POCL_",
        "RUSTICL_",
        "OCLGRIND_",
        "CUDA_VISIBLE_DEVICES",
        "ROCR_VISIBLE_DEVICES",
        "GPU_DEVICE_ORDINAL",
        "ZE_AFFINITY_MASK",
        "CL_CONFIG_",
        "PYOPENCL_",
    ];
    let all = std::env::vars_os().map(|(name, value)| format!("{}={}", name.display(), value.display()));
    let mut lines: Vec<String> =
        all.filter(|line| PREFIXES.iter().any(|prefix| line.starts_with(prefix))).collect();
    lines.sort();
    lines
}

fn describe_settings(resolved: &Resolved, flags: &Flags) -> Vec<String> {
    let mut lines = Vec::new();
    for given in &resolved.given {
        lines.push(format!("{} = {} ({})", given.setting.key, given.value, given.origin));
    }
    lines.extend(resolved.messages.iter().map(describe_message));
    lines.push(format!("clamp in force: {}", resolved.settings.view.describe()));
    let file = flags.system_file();
    lines.push(format!("system file: {}{}", file.display(), if file.exists() { "" } else { " (absent)" }));
    lines
}
