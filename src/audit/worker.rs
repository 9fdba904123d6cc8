//! The side that holds a driver. It announces each call before making it, so that its supervisor
//! can name the one that never returned.

use super::call::{DriverCall, Fault, InfoCall, Observed, Offer, Place, Step};
use super::object_kind::{ARG_INFO_OPTION, build_options};
use super::objects::{Objects, OpenPlatform};
use super::plan::{self, AuditTarget, Test};
use super::survey::{self, SurveyedPlatform};
use super::{cases, loading, queries};
use crate::driver::vendors::{Entry, Vendor};
use crate::event::Finding;
use crate::profile::Profile;
use crate::settings::{self, Sources};
use crate::spec::{Function, Snapshot};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What gives a worker the view to judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewSettings {
    /// `CLGUARD_*` variables.
    pub variables: Vec<(String, String)>,
    /// The profile's answers.
    pub profile: Option<Snapshot>,
}

impl ViewSettings {
    fn configure(&self) {
        let variables = self.variables.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let mut settings = settings::resolve(Sources { variables, ..Sources::default() }).settings;
        settings.view.profile = self.profile.clone().map(|answers| Profile { answers });
        crate::state::configure(settings);
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Survey,
    Sweep {
        targets: Vec<AuditTarget>,
        only: Vec<u32>,
        /// `None` for the raw driver.
        view: Option<ViewSettings>,
    },
    /// Without a size, the driver's own is probed first.
    Query {
        place: Place,
        ask: InfoCall,
        size: Option<usize>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub entry: Entry,
    pub task: Task,
    /// How many units earlier workers finished.
    pub resume_at: usize,
    pub crashed: Vec<Step>,
    pub hung: Vec<Step>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum WorkerEvent {
    Begin(Step),
    Loaded(PathBuf),
    /// Why the library is no driver.
    Unusable(String),
    Platform(SurveyedPlatform),
    Fault(Fault),
    /// The driver had no resources for a call, which is no fault and no answer.
    Starved(Step),
    Reply(Observed),
    UnitDone,
    Finished,
}

pub struct Announcer<'a> {
    job: &'a Job,
    pub send: &'a dyn Fn(WorkerEvent),
}

impl Announcer<'_> {
    /// `None` for a call that has crashed before, or any variant of a query that has hung.
    pub fn attempt<R>(&self, place: Place, call: DriverCall, work: impl FnOnce() -> R) -> Option<R> {
        let step = Step { place, call };
        let is_like = |hung: &Step| {
            *hung == step || (hung.call.query().is_some() && hung.call.query() == step.call.query())
        };
        if self.job.crashed.contains(&step) || self.job.hung.iter().any(is_like) {
            return None;
        }
        (self.send)(WorkerEvent::Begin(step));
        Some(work())
    }

    /// The first of `evidence` is the call at fault.
    pub fn report(&self, place: Place, finding: Finding, evidence: Vec<Observed>) {
        let step = Step { place, call: evidence[0].call.clone() };
        self.send_fault(Fault::new(step, finding, evidence));
    }

    pub fn send_fault(&self, fault: Fault) {
        (self.send)(WorkerEvent::Fault(fault));
    }
}

pub fn work(job: &Job, send: &dyn Fn(WorkerEvent)) {
    let announcer = Announcer { job, send };
    match announcer.attempt(Place::default(), DriverCall::Load, || Vendor::load(&job.entry)) {
        None | Some(Ok(None)) => {}
        Some(Err(cause)) => send(WorkerEvent::Unusable(cause)),
        Some(Ok(Some(vendor))) => {
            send(WorkerEvent::Loaded(vendor.path.clone()));
            match &job.task {
                Task::Survey => survey::ask_vendor(&announcer, &vendor),
                Task::Sweep { targets, only, view } => {
                    sweep(&announcer, &vendor, targets, only, view.as_ref())
                }
                Task::Query { place, ask, size } => _ = query(&announcer, &vendor, *place, *ask, *size),
            }
        }
    }
    send(WorkerEvent::Finished);
}

fn sweep(
    announcer: &Announcer<'_>,
    vendor: &Vendor,
    targets: &[AuditTarget],
    only: &[u32],
    view: Option<&ViewSettings>,
) {
    if let Some(view) = view {
        view.configure();
    }
    let mut position = 0;
    for target in targets {
        let units = plan::units(target, only);
        let left = &units[announcer.job.resume_at.saturating_sub(position).min(units.len())..];
        position += units.len();
        let platform =
            (!left.is_empty()).then(|| OpenPlatform::open(announcer, vendor, target.index)).flatten();
        platform.iter().filter(|_| view.is_some()).for_each(OpenPlatform::attach_view);
        for group in left.chunk_by(|a, b| a.device == b.device) {
            let answers = group[0].device.and_then(|device| target.devices[device].as_ref());
            let objects = platform
                .as_ref()
                .map(|platform| Objects::new(platform, group[0].device, build_options(answers)));
            for unit in group {
                objects.as_ref().map(|objects| run(vendor, objects, &unit.test));
                (announcer.send)(WorkerEvent::UnitDone);
            }
        }
    }
}

fn run(vendor: &Vendor, objects: &Objects<'_>, test: &Test) -> Option<()> {
    match test {
        Test::Loadable => {
            loading::test_library(objects.platform, vendor);
            Some(())
        }
        Test::EntryPoints(level) => {
            cases::test_entry_points(objects, level);
            Some(())
        }
        Test::Query(ask, obligation, expected) => {
            queries::test(objects, *ask, *obligation, expected.as_ref())
        }
        Test::Unlisted(ask) => queries::test_unlisted(objects, *ask),
        Test::Devices(case, expected, count, usable) => {
            cases::test_enumeration(objects, *case, *expected, *count, *usable)
        }
        Test::Context(case, expected) => cases::test_creation(objects, case, *expected),
    }
}

fn query(
    announcer: &Announcer<'_>,
    vendor: &Vendor,
    place: Place,
    ask: InfoCall,
    size: Option<usize>,
) -> Option<()> {
    let platform = OpenPlatform::open(announcer, vendor, place.platform)?;
    let options = if ask.function == Function::KernelArg { ARG_INFO_OPTION } else { "" };
    let objects = Objects::new(&platform, place.device, options);
    let probed =
        || objects.ask(ask.offering(Offer::PROBE), |_, seen| seen.size.filter(|_| seen.status.is_ok()))?;
    let size = size.or_else(probed).or_else(|| ask.row()?.ty.fixed_size()).unwrap_or(1024);
    (announcer.send)(WorkerEvent::Reply(
        objects.ask(ask.offering(Offer { size, ..ask.offer }), |_, seen| seen)?,
    ));
    Some(())
}
