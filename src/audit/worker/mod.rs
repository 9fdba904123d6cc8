//! The side that loads a driver and calls it. It normally runs in a child process.

mod announcer;
mod cases;
mod loading;
mod objects;
mod platform;
mod queries;
mod survey;

use super::call::{DriverCall, InfoCall, Offer, Place};
use super::object_kind::{ARG_INFO_OPTION, build_options};
use super::plan::{self, AuditTarget, Test};
use super::protocol::{Job, Task, ViewSettings, WorkerEvent};
use crate::driver::vendors::Vendor;
use crate::profile::Profile;
use crate::settings::{self, Sources};
use crate::spec::Function;
use announcer::Announcer;
use objects::Objects;
use platform::OpenPlatform;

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
        configure_view(view);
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

fn configure_view(view: &ViewSettings) {
    let variables = view.variables.iter().map(|(name, value)| (name.into(), value.into())).collect();
    let mut settings = settings::resolve(Sources { variables, ..Sources::default() }).settings;
    settings.view.profile = view.profile.clone().map(|answers| Profile { answers });
    crate::state::configure(settings);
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
