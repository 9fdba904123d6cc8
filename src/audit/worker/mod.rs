//! The side that loads a driver and calls it. It normally runs in a child process.

mod announcer;
mod binaries;
mod context_creation;
mod create;
mod entry_points;
mod enumeration;
mod expectation;
mod loading;
mod objects;
mod platform;
mod queries;
mod survey;

use super::call::{DriverCall, InfoCall, Offer, Place};
use super::object_kind::{ARG_INFO_OPTION, build_options};
use super::plan::{self, AuditTarget, PlannedTest, Test};
use super::protocol::{Job, Task, ViewSettings, WorkerEvent};
use crate::driver::vendors::Vendor;
use crate::profile::Profile;
use crate::settings::{self, Sources};
use crate::spec::Function;
use announcer::Announcer;
use objects::Objects;
use platform::OpenPlatform;

/// For `clguard query`, where neither the driver nor the query's type gives a size.
const FALLBACK_SIZE: usize = 1024;

pub fn work(job: &Job, send: &dyn Fn(WorkerEvent)) {
    let announcer = Announcer { job, send };
    match announcer.attempt(Place::default(), DriverCall::Load, || Vendor::load(&job.entry)) {
        None | Some(Ok(None)) => {}
        Some(Err(cause)) => send(WorkerEvent::Unusable(cause)),
        Some(Ok(Some(vendor))) => {
            send(WorkerEvent::Loaded(vendor.path.clone()));
            run_task(&announcer, &vendor);
        }
    }
    send(WorkerEvent::Finished);
}

fn run_task(announcer: &Announcer<'_>, vendor: &Vendor) {
    match &announcer.job.task {
        Task::Survey => survey::ask_vendor(announcer, vendor),
        Task::Sweep { targets, only, view } => sweep(announcer, vendor, targets, only, view.as_ref()),
        Task::Query { place, ask, size } => query(announcer, vendor, *place, *ask, *size),
    }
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
    let mut to_skip = announcer.job.resume_at;
    for target in targets {
        let tests = plan::tests(target, only);
        let skipped = to_skip.min(tests.len());
        to_skip -= skipped;
        let remaining = &tests[skipped..];
        if remaining.is_empty() {
            continue;
        }
        let Some(platform) = OpenPlatform::open(announcer, vendor, target.index) else {
            // The supervisor counts these to know where a new worker resumes.
            for _ in remaining {
                (announcer.send)(WorkerEvent::UnitDone);
            }
            continue;
        };
        if view.is_some() {
            platform.attach_view();
        }
        run_tests(vendor, &platform, target, remaining);
    }
}

fn configure_view(view: &ViewSettings) {
    let variables = view.variables.iter().map(|(name, value)| (name.into(), value.into())).collect();
    let mut settings = settings::resolve(Sources { variables, ..Sources::default() }).settings;
    settings.view.profile = view.profile.clone().map(|answers| Profile { answers });
    crate::state::configure(settings);
}

fn run_tests(vendor: &Vendor, platform: &OpenPlatform<'_>, target: &AuditTarget, tests: &[PlannedTest]) {
    for of_one_device in tests.chunk_by(|a, b| a.device == b.device) {
        let device = of_one_device[0].device;
        let answers = device.and_then(|device| target.devices[device].as_ref());
        let objects = Objects::new(platform, device, build_options(answers));
        for planned in of_one_device {
            run_test(vendor, &objects, &planned.test);
            (platform.announcer.send)(WorkerEvent::UnitDone);
        }
    }
}

fn run_test(vendor: &Vendor, objects: &Objects<'_>, test: &Test) {
    match test {
        Test::Loadable => loading::test(objects.platform, vendor),
        Test::EntryPoints(level) => entry_points::test(objects, level),
        Test::Query(ask, obligation, expected) => {
            queries::test(objects, *ask, *obligation, expected.as_ref())
        }
        Test::Unlisted(ask) => queries::test_unlisted(objects, *ask),
        Test::Devices(test) => enumeration::test(objects, test),
        Test::Context(case, expected) => context_creation::test(objects, case, *expected),
    }
}

fn query(announcer: &Announcer<'_>, vendor: &Vendor, place: Place, ask: InfoCall, size: Option<usize>) {
    let Some(platform) = OpenPlatform::open(announcer, vendor, place.platform) else { return };
    let options = if ask.function == Function::KernelArg { ARG_INFO_OPTION } else { "" };
    let objects = Objects::new(&platform, place.device, options);
    let size = size.unwrap_or_else(|| probe_size(&objects, ask));
    if let Some(seen) = objects.ask(ask.offering(Offer { size, ..ask.offer })) {
        (announcer.send)(WorkerEvent::Reply(seen));
    }
}

fn probe_size(objects: &Objects<'_>, ask: InfoCall) -> usize {
    if let Some(probe) = objects.ask(ask.offering(Offer::PROBE))
        && probe.status.is_ok()
        && let Some(size) = probe.size
    {
        return size;
    }
    ask.row().and_then(|row| row.ty.fixed_size()).unwrap_or(FALLBACK_SIZE)
}
