//! This machine's devices under the settings, for the commands that show them.

use super::output;
use crate::audit::supervisor::Isolation;
use crate::audit::survey::{Driver, Machine, Surveyed};
use crate::driver::loader::Loader;
use crate::event::Severity;
use crate::settings::Settings;
use crate::spec::table::{CL_DEVICE_NAME, CL_PLATFORM_NAME};
use crate::spec::{Answers, Snapshot};
use crate::view::{Arrangement, DeviceView, PlatformView, Selector};
use anyhow::{Result, anyhow, bail, ensure};

pub const WHAT_TO_INSTALL: &str = "no OpenCL platform was found. Install a driver: `apt install pocl-opencl-icd` works on any \
    CPU, and GPUs need nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd";

/// Why there is nothing to work on.
pub fn no_platform(settings: &Settings) -> anyhow::Error {
    match settings.vendors.is_empty() {
        true => anyhow!("{WHAT_TO_INSTALL}. `clguard doctor` tells more"),
        false => anyhow!(
            "no OpenCL platform was found in `vendors`. It takes drivers' libraries, .icd files or folders of them"
        ),
    }
}

pub struct Devices {
    pub machine: Machine,
    pub arrangement: Arrangement,
}

#[derive(Clone, Copy)]
pub struct Platform<'a> {
    pub driver: &'a Driver,
    pub real: &'a Surveyed,
    pub view: &'a PlatformView,
}

impl<'a> Platform<'a> {
    pub fn devices(self) -> impl Iterator<Item = (&'a Snapshot, &'a DeviceView)> {
        self.real.devices.iter().zip(&self.view.devices)
    }
}

impl Devices {
    pub fn survey(settings: &Settings, isolation: Isolation) -> Self {
        let machine = Machine::survey(&settings.vendors, &Loader::system(), isolation);
        Self { arrangement: machine.arrange(&settings.view), machine }
    }

    /// Warns of broken vendors, and fails if no platform is left.
    pub fn find(settings: &Settings, isolation: Isolation) -> Result<Self> {
        let devices = Self::survey(settings, isolation);
        for failure in devices.machine.failures() {
            output::tell(Severity::Warning, &format!("skipping the vendor {failure}"));
        }
        ensure!(!devices.arrangement.platforms.is_empty(), no_platform(settings));
        Ok(devices)
    }

    pub fn tell_messages(&self) {
        self.arrangement.messages.iter().for_each(|(severity, message)| output::tell(*severity, message));
    }

    /// By their numbers.
    pub fn platforms(&self) -> Vec<Platform<'_>> {
        let pairs = self.machine.platforms().zip(&self.arrangement.platforms);
        let mut platforms: Vec<Platform<'_>> =
            pairs.map(|((driver, real), view)| Platform { driver, real, view }).collect();
        platforms.sort_by_key(|platform| platform.view.number);
        platforms
    }

    /// The `P:D` of each device that is shown, in the application's order.
    pub fn shown(&self) -> Vec<&str> {
        let platforms = self.arrangement.shown.iter().map(|&p| &self.arrangement.platforms[p]);
        platforms
            .flat_map(|platform| platform.shown.iter().map(|&d| platform.devices[d].label.as_str()))
            .collect()
    }

    /// What a platform's number or a device selector stands for; never nothing.
    pub fn select(&self, wanted: &str) -> Result<Vec<(Platform<'_>, Option<usize>)>> {
        let (platforms, selector) = (self.platforms(), Selector::new(wanted.trim()));
        if let Some(&platform) =
            platforms.iter().find(|platform| wanted.trim().parse() == Ok(platform.view.number))
        {
            return Ok(vec![(platform, None)]);
        }
        let all = || {
            platforms.iter().flat_map(|&platform| {
                platform.devices().enumerate().map(move |(d, device)| (platform, d, device))
            })
        };

        let matching = all().filter(|(platform, _, (real, view))| {
            selector.matches(&view.label, &platform.real.answers, *real)
        });
        let found: Vec<_> = matching.map(|(platform, d, _)| (platform, Some(d))).collect();
        if found.is_empty() {
            let names = all().map(|(platform, _, (real, view))| {
                format!(
                    "{} {} ({})",
                    view.label,
                    real.label(CL_DEVICE_NAME),
                    platform.real.answers.label(CL_PLATFORM_NAME)
                )
            });
            bail!(
                "`{wanted}` matches no platform or device. The devices are: {}",
                names.collect::<Vec<_>>().join("; ")
            );
        }
        Ok(found)
    }
}
