//! Every driver's platforms and devices with their answers, fetched where a crash does no harm.

use super::call::Fault;
use super::protocol::{SurveyedPlatform, Task, WorkerEvent};
use super::supervisor::Isolation;
use crate::driver::loader::Loader;
use crate::driver::vendors::{self, Entry};
use crate::spec::Answers;
use crate::view::{self, Arrangement, PlatformInput, Policy};
use std::path::{Path, PathBuf};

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
        let mut entries = Vec::new();
        let mut unreadable = Vec::new();
        for entry in vendors::expand(&sources) {
            match entry {
                Ok(entry) if entry.names_clguard() => {}
                Ok(entry) => entries.push(entry),
                Err(cause) => unreadable.push(cause),
            }
        }
        let mut drivers = isolation.map(entries, |entry| Driver::survey(entry, isolation));
        // Several vendor files may name one library.
        let mut seen = std::collections::HashSet::new();
        drivers.retain(|driver| match &driver.library {
            Some(path) => seen.insert(path.canonicalize().unwrap_or(path.clone())),
            None => true,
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
        let mut failures = self.unreadable.clone();
        for driver in &self.drivers {
            if let Some(cause) = &driver.failure {
                failures.push(format!("{}: {cause}", driver.entry.file.display()));
            }
        }
        failures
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
            WorkerEvent::Loaded(library) => {
                driver.library = Some(library);
                driver.platforms.clear();
            }
            WorkerEvent::Unusable(cause) => driver.failure = Some(cause),
            WorkerEvent::Platform(platform) => driver.platforms.push(platform),
            WorkerEvent::Fault(fault) => driver.faults.push(fault),
            _ => {}
        });
        if driver.failure.is_some() {
            return driver;
        }
        if let Some(fault) = driver.faults.iter().find(|fault| fault.step.call.is_start_up()) {
            driver.failure = Some(format!("in {}, {}", fault.step.call.function(), fault.message));
        } else if let Err(error) = result {
            driver.failure = Some(format!("{error:#}"));
        }
        driver
    }

    /// Where the library was found, or else its name in the vendor file.
    pub fn path(&self) -> &Path {
        self.library.as_ref().unwrap_or(&self.entry.library)
    }
}
