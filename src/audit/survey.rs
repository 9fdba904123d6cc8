//! Every driver's platforms and devices with their answers, fetched where a crash does no harm.

use super::call::{DriverCall, Fault, InfoCall, Offer, Place};
use super::object_kind::ObjectKind;
use super::objects::{Objects, OpenPlatform};
use super::supervisor::Isolation;
use super::worker::{Announcer, Task, WorkerEvent};
use crate::driver::loader::Loader;
use crate::driver::vendors::{self, Entry, Vendor};
use crate::spec::table::*;
use crate::spec::{Answer, Answers, Function, Level, Query, Snapshot};
use crate::view::{self, Arrangement, PlatformInput, Policy};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyedPlatform {
    /// Its position among its driver's platforms.
    pub index: usize,
    pub answers: Snapshot,
    pub devices: Vec<Snapshot>,
    pub default: Option<usize>,
}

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

impl Isolation {
    /// Works on all drivers at once, unless they share our process.
    pub fn each<T: Send, R: Send>(self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        if self.in_process {
            return items.into_iter().map(work).collect();
        }
        std::thread::scope(|scope| {
            let threads: Vec<_> = items.into_iter().map(|item| scope.spawn(|| work(item))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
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

/// The worker's side.
pub fn ask_vendor(announcer: &Announcer<'_>, vendor: &Vendor) {
    for platform in
        (0..vendor.platforms().len()).filter_map(|index| OpenPlatform::open(announcer, vendor, index))
    {
        let ask_device = |device: usize| {
            let objects = Objects::new(&platform, Some(device), "");
            ask_all(&objects, Function::Device, [CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS], Level::of_device)
        };
        let devices: Vec<Snapshot> = (0..platform.devices.len()).map(ask_device).collect();
        let levels: Vec<Level> = devices.iter().map(|device| Level::of_device(device)).collect();
        let answers = ask_all(
            &Objects::new(&platform, None, ""),
            Function::Platform,
            [CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS],
            |answers| Level::of_platform(answers).joined(&levels),
        );
        (announcer.send)(WorkerEvent::Platform(SurveyedPlatform {
            index: platform.index,
            answers,
            devices,
            default: platform.default,
        }));
    }
}

/// `first` are the queries that tell which others exist.
fn ask_all(
    objects: &Objects<'_>,
    function: Function,
    first: [u32; 2],
    level: impl Fn(&dyn Answers) -> Level,
) -> Snapshot {
    let ask = |query: u32| Some((query, ask_one(objects, function, query)?));
    let level = level(&first.into_iter().filter_map(ask).collect::<Snapshot>());
    Query::of(function).filter(|row| level.requires(row)).filter_map(|row| ask(row.value)).collect()
}

fn ask_one(objects: &Objects<'_>, function: Function, query: u32) -> Option<Answer> {
    let Place { device, .. } = objects.place;
    let ask = InfoCall::new(
        if device.is_some() { ObjectKind::Device } else { ObjectKind::Platform },
        function,
        query,
    );
    // Probed apart, so that a crash names the right call.
    let size = match ask.row()?.ty.fixed_size() {
        Some(size) => size,
        None => objects.ask(ask, |_, seen| seen.size.unwrap_or(0))?,
    };
    let question = objects.question(ask)?;
    objects.attempt(DriverCall::Query(ask.offering(Offer::of(size))), || question.answer())?
}
