//! `clguard doctor`.

use super::isolation::IsolationFlags;
use super::launch::{Launch, Mode};
use super::machine::{Devices, ONLY_BROKEN_DRIVERS, WHAT_TO_INSTALL, describe_fault};
use super::settings::Flags;
use super::{library, list, output};
use crate::audit::supervisor::Isolation;
use crate::audit::survey::Driver;
use crate::driver::Handle;
use crate::driver::loader::{Loader, SONAME};
use crate::driver::vendors::{Entry, ListPlatforms};
use crate::event::Severity;
use crate::os::children;
use crate::rules::catalog::HANG;
use crate::settings::Resolved;
use crate::spec::Status;
use crate::spec::table::CL_PLATFORM_NAME;
use crate::spec::text::{counted, escaped};
use anyhow::{Result, bail};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// The hidden command that runs [`act_as_client`].
pub const CLIENT_COMMAND: &str = "__client";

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
    section(
        "Registered",
        library::registered().iter().map(|(by, library)| format!("{}, by {by}", library.display())),
    )?;
    let devices = Devices::survey_with_wait_note(&resolved.settings, isolation);
    let unreadable = devices.machine.unreadable.iter().map(|failure| format!("{failure} (unreadable)"));
    section("Vendors", devices.machine.drivers.iter().map(describe_vendor).chain(unreadable))?;
    let tree = if !devices.arrangement.platforms.is_empty() {
        list::tree(&devices)
    } else if devices.faults().next().is_some() {
        ONLY_BROKEN_DRIVERS.to_owned()
    } else {
        WHAT_TO_INSTALL.to_owned()
    };
    let gaps = devices.gaps().into_iter().map(|gap| format!("warning: {gap}"));
    let messages = devices
        .arrangement
        .messages
        .iter()
        .map(|(severity, message)| format!("{}: {message}", severity.name()));
    section("Platforms and devices", tree.lines().map(String::from).chain(gaps).chain(messages))?;
    section("Variables", variables())?;
    section("Settings", describe_settings(&resolved, &args.flags))?;
    let trials = try_modes(&args.flags, &resolved, &devices, isolation);
    section(
        "Modes",
        trials.iter().map(|(mode, result)| match result {
            Ok(library) => format!("{}: works, with {library}", mode.name()),
            Err(cause) => format!("{}: does not work: {cause:#}", mode.name()),
        }),
    )?;
    let has_bad_setting = resolved.messages.iter().any(|(severity, _)| *severity == Severity::Error);
    Ok(if has_bad_setting { 2 } else { trials.iter().all(|(_, result)| result.is_err()).into() })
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
    let faults = driver.faults.iter().filter(|_| driver.failure.is_none());
    let faults: String = faults.map(|fault| format!("; in {}, {}", fault.step.call, fault.message)).collect();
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
    let given = resolved
        .given
        .iter()
        .map(|given| format!("{} = {} ({})", given.setting.key, given.value, given.origin));
    let messages =
        resolved.messages.iter().map(|(severity, message)| format!("{}: {message}", severity.name()));
    let file = flags.system_file();
    let rest = [
        format!("clamp in force: {}", resolved.settings.view.describe()),
        format!("system file: {}{}", file.display(), if file.exists() { "" } else { " (absent)" }),
    ];
    given.chain(messages).chain(rest).collect()
}

/// For each mode, the library that was attached. The clients run at once, so that a driver that
/// hangs is waited for only once.
fn try_modes(
    flags: &Flags,
    resolved: &Resolved,
    devices: &Devices,
    isolation: Isolation,
) -> [(Mode, Result<String>); 3] {
    /// A client loads every driver, which takes longer than one call.
    const TIMEOUTS_PER_CLIENT: u32 = 6;
    let is_known_to_hang = devices.faults().any(|(_, fault)| fault.rule == HANG.id);
    let time_limit = isolation.timeout * if is_known_to_hang { 1 } else { TIMEOUTS_PER_CLIENT };
    let clients =
        [Mode::Layer, Mode::Preload, Mode::Icd].map(|mode| (mode, start_client(mode, flags, resolved)));
    let deadline = Instant::now() + time_limit;
    let finish = |(launch, client): (Launch, Child)| {
        let Some(status) = wait_until(deadline, client)? else {
            bail!("a client did not finish within {} s{}", time_limit.as_secs_f32(), likely_cause(devices));
        };
        match (status.code(), launch.folder.tally.queries()) {
            (Some(0), 0) => bail!("the loader did not attach the library"),
            (Some(0), _) => Ok(launch.library.display().to_string()),
            (Some(1), _) => bail!("a client found no platform"),
            (Some(2), _) => bail!("there is no loader"),
            _ => bail!("a client {}{}", children::describe_end(status), likely_cause(devices)),
        }
    };
    clients.map(|(mode, started)| (mode, started.and_then(finish)))
}

fn likely_cause(devices: &Devices) -> String {
    match devices.faults().next() {
        Some((driver, fault)) => format!(". On its own, {}", describe_fault(driver, fault)),
        None => String::new(),
    }
}

fn start_client(mode: Mode, flags: &Flags, resolved: &Resolved) -> Result<(Launch, Child)> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(CLIENT_COMMAND).stdout(Stdio::null()).stderr(Stdio::null());
    let launch = Launch::prepare(&mut command, mode, flags, resolved)?;
    // Another way in would pass for this one, and the user's own log is not the place for a trial.
    for (own, variable) in [(Mode::Layer, "OPENCL_LAYERS"), (Mode::Preload, "LD_PRELOAD")] {
        if mode != own {
            command.env_remove(variable);
        }
    }
    let client = command.env_remove("CLGUARD_LOG_FILE").env_remove("CLGUARD_ON_ERROR").spawn()?;
    Ok((launch, client))
}

/// `None` if the client had to be killed.
fn wait_until(deadline: Instant, mut client: Child) -> Result<Option<ExitStatus>> {
    loop {
        if let Some(status) = client.try_wait()? {
            return Ok(Some(status));
        }
        if Instant::now() >= deadline {
            // It is not waited for: a call that is stuck in a kernel module outlasts SIGKILL.
            client.kill()?;
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Asks each platform's name, through the symbols that a linked client would get.
pub fn act_as_client() -> Result<u8> {
    use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};
    type Info = unsafe extern "system" fn(Handle, u32, usize, *mut u8, *mut usize) -> Status;
    children::become_worker()?;
    // SAFETY: the signatures are OpenCL's, the loader stays loaded, and the outputs are ours.
    let platforms = unsafe {
        Library::open(Some(SONAME), RTLD_LAZY | RTLD_GLOBAL)?.into_raw();
        let (list, info) = (
            *Library::this().get::<ListPlatforms>(c"clGetPlatformIDs")?,
            *Library::this().get::<Info>(c"clGetPlatformInfo")?,
        );
        let platforms = Handle::list(|capacity, entries, count| list(capacity, entries, count));
        platforms
            .iter()
            .for_each(|&platform| _ = info(platform, CL_PLATFORM_NAME, 0, std::ptr::null_mut(), &mut 0));
        platforms
    };
    children::exit_at_once(platforms.is_empty().into())
}
