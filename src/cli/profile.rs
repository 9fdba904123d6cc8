//! `clguard profile`.

use super::isolation::IsolationFlags;
use super::machine::{Devices, Selected};
use super::output;
use super::settings::Flags;
use crate::audit::supervisor::Isolation;
use crate::event::Severity;
use crate::profile::{self, Profile};
use crate::view::Clamp;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a live device's profile: the driver's own answers, or the view if a clamp setting is given
    Capture {
        /// A selector: P:D, a type or part of a name. The default is the first device shown
        device: Option<String>,
        /// Write the profile even if the driver crashed or hung in a query, without the answers that this cost
        #[arg(long)]
        partial: bool,
        #[command(flatten)]
        destination: Destination,
        #[command(flatten)]
        isolation: IsolationFlags,
        #[command(flatten)]
        flags: Flags,
    },
    /// Turn clinfo's output (default, --raw, --json or the AMD SDK's) into a profile
    Import {
        /// The dump; `-` is standard input
        dump: PathBuf,
        /// Which device of the dump: its index, P:D, type or part of its name. The default is the first
        #[arg(long, visible_alias = "profile-device", env = "CLGUARD_PROFILE_DEVICE")]
        device: Option<String>,
        /// List the lines that were not understood
        #[arg(short, long, visible_alias = "show-unknown")]
        verbose: bool,
        #[command(flatten)]
        destination: Destination,
    },
    /// Show what differs between two profiles or dumps, limits and extensions first
    Diff {
        a: PathBuf,
        b: PathBuf,
        /// Which device of A, if it has several
        #[arg(long, value_name = "DEVICE")]
        device_a: Option<String>,
        /// Which device of B, if it has several
        #[arg(long, value_name = "DEVICE")]
        device_b: Option<String>,
        /// Exit with 1 if they differ
        #[arg(long)]
        exit_code: bool,
    },
    /// Write the weakest common device of a fleet
    Intersect {
        /// Profiles or dumps; one device of each
        #[arg(required = true)]
        profiles: Vec<PathBuf>,
        /// Which device of each dump, such as `gpu`. The default is the first
        #[arg(long)]
        device: Option<String>,
        #[command(flatten)]
        destination: Destination,
    },
}

#[derive(clap::Args)]
pub struct Destination {
    /// Write the profile to this file, which a failure leaves as it was. The default is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep UUIDs and bus addresses, which identify one machine
    #[arg(long, alias = "uuid")]
    uuids: bool,
}

impl Destination {
    fn write(&self, profile: Profile) -> Result<u8> {
        let profile = if self.uuids { profile } else { profile.without_private() };
        output::print_or_write(self.output.as_deref(), &profile.to_toml())?;
        Ok(0)
    }
}

pub fn main(command: Command) -> Result<u8> {
    match command {
        Command::Capture { device, partial, destination, isolation, flags } => {
            destination.write(capture(device.as_deref(), partial, isolation.into(), &flags)?)
        }
        Command::Import { dump, device, verbose, destination } => {
            destination.write(read(&dump, device.as_deref(), "--device", verbose)?)
        }
        Command::Diff { a, b, device_a, device_b, exit_code } => {
            let a = read(&a, device_a.as_deref(), "--device-a", false)?;
            let b = read(&b, device_b.as_deref(), "--device-b", false)?;
            let differences = profile::diff(&a, &b);
            output::print(if differences.is_empty() { "no differences\n" } else { &differences })?;
            Ok((exit_code && !differences.is_empty()).into())
        }
        Command::Intersect { profiles, device, destination } => {
            let members: Result<Vec<Profile>> =
                profiles.iter().map(|path| read(path, device.as_deref(), "--device", false)).collect();
            let (common, notices) = profile::intersect(&members?);
            for notice in &notices {
                output::tell(Severity::Note, notice);
            }
            destination.write(common)
        }
    }
}

/// `chooser` is the flag that picks another device.
fn read(path: &Path, device: Option<&str>, chooser: &str, verbose: bool) -> Result<Profile> {
    let mut source = profile::read(if path == Path::new("-") { Path::new("/dev/stdin") } else { path })?;
    let not_understood = std::mem::take(&mut source.not_understood);
    let (profile, notices) = source.choose(device, chooser).with_context(|| path.display().to_string())?;
    for notice in &notices {
        output::tell(Severity::Note, &format!("{}: {notice}", path.display()));
    }
    if verbose {
        for (number, line) in &not_understood {
            output::to_stderr(&format!("  line {number}: {line}\n"));
        }
    } else if !not_understood.is_empty() {
        output::tell(
            Severity::Note,
            "`clguard profile import --verbose` lists the lines that were not understood",
        );
    }
    Ok(profile)
}

fn capture(wanted: Option<&str>, partial: bool, isolation: Isolation, flags: &Flags) -> Result<Profile> {
    let mut settings = flags.resolve()?.settings;
    settings.view.clamp.get_or_insert(Clamp::Off);
    let devices = Devices::find(&settings, isolation)?;
    devices.tell_messages();
    let shown = devices.shown();
    let selector =
        wanted.or(shown.first().copied()).context("no device is shown; `clguard list` tells why")?;
    let Selected { platform, device } = devices.select(selector)?[0];
    ensure!(!platform.real.devices.is_empty(), "platform {} has no device", platform.view.number);
    let device = device.unwrap_or(0);
    let view = &platform.view.devices[device];
    let is_whole = platform.faults(None).is_empty() && platform.faults(Some(device)).is_empty();
    ensure!(
        is_whole || partial,
        "no profile was written, as answers of device {} are missing; --partial writes the others",
        view.label
    );
    // Answers decide which device is first, so a missing one may have put this one there.
    ensure!(
        wanted.is_some() || partial || devices.omissions().is_empty(),
        "no profile was written, as the driver's fault may have changed which device is first; \
         name the one to capture, such as {}",
        view.label
    );
    let mut answers = platform.view.view.apply(&platform.real.answers);
    answers.extend(view.view.apply(&platform.real.devices[device]));
    let profile = Profile::of(answers);
    if wanted.is_none() && shown.len() > 1 {
        let message = format!(
            "using device {} = {}; to choose another, name one of {}",
            view.label,
            profile.label(),
            shown[1..].join(", ")
        );
        output::tell(Severity::Note, &message);
    }
    Ok(profile)
}
