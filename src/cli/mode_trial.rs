//! Tries each mode on a small client, for `clguard doctor`.

use super::launch::{Launch, Mode};
use super::machine::{Devices, describe_fault};
use super::settings::Flags;
use crate::audit::supervisor::Isolation;
use crate::driver::Handle;
use crate::driver::loader::SONAME;
use crate::driver::vendors::ListPlatforms;
use crate::os::children;
use crate::rules::catalog::HANG;
use crate::settings::Resolved;
use crate::spec::Status;
use crate::spec::table::CL_PLATFORM_NAME;
use anyhow::{Result, bail};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// The hidden command that runs [`act_as_client`].
pub const CLIENT_COMMAND: &str = "__client";

/// For each mode, the library that was attached. The clients run at once, so that a driver that
/// hangs is waited for only once.
pub fn try_modes(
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
    // Another mode must not attach the library in place of this one.
    for (own, variable) in [(Mode::Layer, "OPENCL_LAYERS"), (Mode::Preload, "LD_PRELOAD")] {
        if mode != own {
            command.env_remove(variable);
        }
    }
    // A trial must not write to the user's log, or stop on a finding.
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
        let list = *Library::this().get::<ListPlatforms>(c"clGetPlatformIDs")?;
        let info = *Library::this().get::<Info>(c"clGetPlatformInfo")?;
        let platforms = Handle::list(|capacity, entries, count| list(capacity, entries, count));
        for &platform in &platforms {
            info(platform, CL_PLATFORM_NAME, 0, std::ptr::null_mut(), &mut 0);
        }
        platforms
    };
    children::exit_at_once(platforms.is_empty().into())
}
