//! This machine's devices under the settings, for the commands that show them.

use super::output;
use crate::audit::call::{DriverCall, Fault, Place};
use crate::audit::protocol::SurveyedPlatform;
use crate::audit::supervisor::Isolation;
use crate::audit::survey::{Driver, Machine};
use crate::driver::loader::Loader;
use crate::event::Severity;
use crate::rules::catalog::HANG;
use crate::settings::Settings;
use crate::spec::table::{CL_DEVICE_NAME, CL_PLATFORM_NAME};
use crate::spec::{Answers, Query, Snapshot};
use crate::view::{Arrangement, DeviceView, PlatformView, Selector};
use anyhow::{Result, anyhow, bail, ensure};
use std::sync::mpsc::{self, RecvTimeoutError};

pub const NO_DRIVER_INSTALLED: &str = "no OpenCL platform was found. Install a driver: `apt install pocl-opencl-icd` works on any \
    CPU, and GPUs need nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd";

pub const ONLY_BROKEN_DRIVERS: &str = "no OpenCL platform can be used, as a driver crashed or hung; `clguard audit` writes a report for its maker";

/// Why there is nothing to work on.
pub fn no_platform(settings: &Settings) -> anyhow::Error {
    match settings.vendors.is_empty() {
        true => anyhow!("{NO_DRIVER_INSTALLED}. `clguard doctor` tells more"),
        false => anyhow!(
            "no OpenCL platform was found in `vendors`. It takes drivers' libraries, .icd files or folders of them"
        ),
    }
}

/// Names the driver, the call, and how it ended.
pub fn describe_fault(driver: &Driver, fault: &Fault) -> String {
    let library = driver.path().display();
    let verb = if fault.rule == HANG.id { "hung" } else { "crashed" };
    let function = fault.step.call.function();
    let call = match fault.step.call.query() {
        Some(query) => format!("{function}({})", Query::name_of(query)),
        // The version says which functions a platform has, so it is asked in the same step.
        None if fault.step.call == DriverCall::List => {
            format!("clGetPlatformInfo(CL_PLATFORM_VERSION) or {function}")
        }
        None => function.to_owned(),
    };
    format!("the driver {library} {verb} in {call}: {}", fault.message)
}

pub struct Devices {
    pub machine: Machine,
    pub arrangement: Arrangement,
}

/// A whole platform, or one of its devices.
#[derive(Clone, Copy)]
pub struct Selected<'a> {
    pub platform: ViewedPlatform<'a>,
    pub device: Option<usize>,
}

/// A platform's real answers, and what the settings make of them.
#[derive(Clone, Copy)]
pub struct ViewedPlatform<'a> {
    pub driver: &'a Driver,
    pub real: &'a SurveyedPlatform,
    pub view: &'a PlatformView,
}

impl<'a> ViewedPlatform<'a> {
    pub fn devices(self) -> impl Iterator<Item = (&'a Snapshot, &'a DeviceView)> {
        self.real.devices.iter().zip(&self.view.devices)
    }

    /// The crashes and hangs that cost this platform, or its `device`, an answer.
    pub fn faults(self, device: Option<usize>) -> Vec<String> {
        let place = Place { platform: self.real.index, device };
        let costs_an_answer = |fault: &&Fault| {
            // After one hang, none of the driver's platforms or devices is asked that query again.
            let is_same_kind = fault.step.place.device.is_some() == device.is_some();
            let is_affected = fault.step.place == place || (fault.rule == HANG.id && is_same_kind);
            is_affected && fault.step.call.query().is_some()
        };
        let faults = self.driver.faults.iter().filter(costs_an_answer);
        faults.map(|fault| describe_fault(self.driver, fault)).collect()
    }
}

impl Devices {
    pub fn survey(settings: &Settings, isolation: Isolation) -> Self {
        let machine = Machine::survey(&settings.vendors, &Loader::system(), isolation);
        Self { arrangement: machine.arrange(&settings.view), machine }
    }

    /// [`Devices::survey`], with a note if it takes so long that the command would seem to hang.
    pub fn survey_with_wait_note(settings: &Settings, isolation: Isolation) -> Self {
        let (running, finished) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            if finished.recv_timeout(isolation.timeout * 2) == Err(RecvTimeoutError::Timeout) {
                output::tell(Severity::Note, "still waiting for a driver; --timeout shortens the wait");
            }
        });
        let devices = Self::survey(settings, isolation);
        drop(running);
        devices
    }

    /// Warns of broken vendors and of each missing answer, and fails if no platform is left.
    pub fn find(settings: &Settings, isolation: Isolation) -> Result<Self> {
        let devices = Self::survey_with_wait_note(settings, isolation);
        for failure in devices.machine.failures() {
            output::tell(Severity::Warning, &format!("skipping the vendor {failure}"));
        }
        for omission in devices.omissions() {
            output::tell(Severity::Warning, &omission);
        }
        if devices.arrangement.platforms.is_empty() {
            ensure!(devices.faults().next().is_none(), ONLY_BROKEN_DRIVERS);
            return Err(no_platform(settings));
        }
        Ok(devices)
    }

    /// Every driver's crashes and hangs.
    pub fn faults(&self) -> impl Iterator<Item = (&Driver, &Fault)> {
        self.machine.drivers.iter().flat_map(|driver| driver.faults.iter().map(move |fault| (driver, fault)))
    }

    /// A sentence for each platform that a crash or a hang left out altogether.
    pub fn lost_platforms(&self) -> Vec<String> {
        self.faults()
            .filter(|(_, fault)| fault.step.call == DriverCall::List)
            .map(|(driver, fault)| format!("a platform is missing: {}", describe_fault(driver, fault)))
            .collect()
    }

    /// A sentence for each platform or answer that a crash or a hang left out.
    pub fn omissions(&self) -> Vec<String> {
        let mut omissions = self.lost_platforms();
        for platform in self.platforms() {
            for cause in platform.faults(None) {
                omissions.push(format!("platform {} is incomplete: {cause}", platform.view.number));
            }
            for (index, device) in platform.view.devices.iter().enumerate() {
                for cause in platform.faults(Some(index)) {
                    omissions.push(format!("device {} is incomplete: {cause}", device.label));
                }
            }
        }
        omissions
    }

    pub fn tell_messages(&self) {
        for (severity, message) in &self.arrangement.messages {
            output::tell(*severity, message);
        }
    }

    /// By their numbers.
    pub fn platforms(&self) -> Vec<ViewedPlatform<'_>> {
        let pairs = self.machine.platforms().zip(&self.arrangement.platforms);
        let mut platforms: Vec<ViewedPlatform<'_>> =
            pairs.map(|((driver, real), view)| ViewedPlatform { driver, real, view }).collect();
        platforms.sort_by_key(|platform| platform.view.number);
        platforms
    }

    /// The `P:D` of each device that is shown, in the application's order.
    pub fn shown(&self) -> Vec<&str> {
        let mut labels = Vec::new();
        for &index in &self.arrangement.shown {
            let platform = &self.arrangement.platforms[index];
            labels.extend(platform.shown.iter().map(|&device| platform.devices[device].label.as_str()));
        }
        labels
    }

    /// What a platform's number or a device selector stands for. The list is never empty.
    pub fn select(&self, wanted: &str) -> Result<Vec<Selected<'_>>> {
        let selector = Selector::new(wanted.trim());
        let mut found = Vec::new();
        for platform in self.platforms() {
            if wanted.trim().parse() == Ok(platform.view.number) {
                return Ok(vec![Selected { platform, device: None }]);
            }
            for (index, (real, view)) in platform.devices().enumerate() {
                if selector.matches(&view.label, &platform.real.answers, real) {
                    found.push(Selected { platform, device: Some(index) });
                }
            }
        }
        if found.is_empty() {
            bail!("`{wanted}` matches no platform or device. The devices are: {}", self.names().join("; "));
        }
        Ok(found)
    }

    /// Each device's `P:D`, name and platform.
    fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for platform in self.platforms() {
            let platform_name = platform.real.answers.label(CL_PLATFORM_NAME);
            for (real, view) in platform.devices() {
                names.push(format!("{} {} ({platform_name})", view.label, real.label(CL_DEVICE_NAME)));
            }
        }
        names
    }
}
