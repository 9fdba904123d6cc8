//! Fetches the answers of a driver's platforms and devices.

use super::announcer::Announcer;
use super::objects::Objects;
use super::platform::OpenPlatform;
use crate::audit::call::{DriverCall, InfoCall, Offer, Place};
use crate::audit::object_kind::ObjectKind;
use crate::audit::protocol::{SurveyedPlatform, WorkerEvent};
use crate::driver::vendors::Vendor;
use crate::spec::table::*;
use crate::spec::{Answer, Answers, Function, Level, Query, Snapshot};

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
