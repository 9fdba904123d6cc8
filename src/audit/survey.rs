//! Every driver's platforms and devices with their answers, fetched where a crash does no harm.

use super::call::{DriverCall, Fault};
use super::protocol::{SurveyedPlatform, Task, WorkerEvent};
use super::supervisor::Isolation;
use crate::driver::loader::Loader;
use crate::driver::vendors::{self, Entry};
use crate::spec::Answers;
use crate::view::{self, Arrangement, PlatformInput, Policy};
use std::path::PathBuf;

pub struct Driver {
    pub entry: Entry,
    /// Where the library was found, if it loaded.
    pub library: Option<PathBuf>,
    /// Why it cannot be used.
    pub failure: Option<String>,
    pub platforms: Vec<SurveyedPlatform>,
    /// Its crashes and hangs so far.
    pub faults: Vec<Fault>,
}

pub struct Machine {
    pub drivers: Vec<Driver>,
    /// Vendor files that cannot be read, each with the cause.
    pub unreadable: Vec<String>,
}

impl Machine {
    /// With no `chosen` vendors, those that `loader` would find.
    pub fn survey(chosen: &[PathBuf], loader: &Loader, isolation: Isolation) -> Self {
        let sources = if chosen.is_empty() { loader.real_vendors() } else { chosen.into() };
        let entries = vendors::expand(&sources);
        let unreadable = entries.iter().filter_map(|entry| entry.clone().err()).collect();
        let entries = entries.into_iter().flatten().filter(|entry| !entry.names_clguard());
        let mut drivers = isolation.each(entries.collect(), |entry| Driver::survey(entry, isolation));
        let mut seen = std::collections::HashSet::new();
        drivers.retain(|driver| {
            driver
                .library
                .as_ref()
                .is_none_or(|path| seen.insert(path.canonicalize().unwrap_or(path.clone())))
        });
        Self { drivers, unreadable }
    }

    /// In the order of [`Machine::arrange`]'s platforms.
    pub fn platforms(&self) -> impl Iterator<Item = (&Driver, &SurveyedPlatform)> {
        self.drivers.iter().flat_map(|driver| driver.platforms.iter().map(move |platform| (driver, platform)))
    }

    pub fn arrange(&self, policy: &Policy) -> Arrangement {
        let inputs: Vec<PlatformInput<'_>> = self
            .platforms()
            .map(|(_, platform)| PlatformInput {
                answers: &platform.answers,
                devices: platform.devices.iter().map(|device| device as &dyn Answers).collect(),
                default: platform.default,
            })
            .collect();
        view::arrange(policy, &inputs, false)
    }

    /// Each vendor that cannot be used, with the cause.
    pub fn failures(&self) -> Vec<String> {
        let failure =
            |driver: &Driver| Some(format!("{}: {}", driver.entry.file.display(), driver.failure.as_ref()?));
        self.unreadable.iter().cloned().chain(self.drivers.iter().filter_map(failure)).collect()
    }
}

impl Driver {
    fn survey(entry: Entry, isolation: Isolation) -> Self {
        let mut driver = Self {
            entry: entry.clone(),
            library: None,
            failure: None,
            platforms: Vec::new(),
            faults: Vec::new(),
        };
        let result = isolation.run(&entry, Task::Survey, &[], &mut |event| match event {
            // A worker that follows a crash starts from the first platform again.
            WorkerEvent::Loaded(library) => (driver.library, driver.platforms) = (Some(library), Vec::new()),
            WorkerEvent::Unusable(cause) => driver.failure = Some(cause),
            WorkerEvent::Platform(platform) => driver.platforms.push(platform),
            WorkerEvent::Fault(fault) => driver.faults.push(fault),
            _ => {}
        });
        let fatal =
            driver.faults.iter().find(|fault| matches!(fault.step.call, DriverCall::Load | DriverCall::List));
        let fatal = fatal.map(|fault| format!("in {}, {}", fault.step.call.function(), fault.message));
        driver.failure = driver.failure.take().or(fatal).or(result.err().map(|error| format!("{error:#}")));
        driver
    }
}
