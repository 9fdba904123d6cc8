//! Fetches the answers of a driver's platforms and devices.

use super::announcer::Announcer;
use super::objects::Objects;
use super::platform::OpenPlatform;
use crate::audit::call::{DriverCall, InfoCall, Offer};
use crate::audit::object_kind::ObjectKind;
use crate::audit::protocol::{SurveyedPlatform, WorkerEvent};
use crate::driver::vendors::Vendor;
use crate::spec::table::*;
use crate::spec::{Answer, Answers, Function, Level, Query, Snapshot};

pub fn ask_vendor(announcer: &Announcer<'_>, vendor: &Vendor) {
    for index in 0..vendor.platforms().len() {
        if let Some(platform) = OpenPlatform::open(announcer, vendor, index) {
            (announcer.send)(WorkerEvent::Platform(ask_platform(&platform)));
        }
    }
}

fn ask_platform(platform: &OpenPlatform<'_>) -> SurveyedPlatform {
    let mut devices = Vec::new();
    for device in 0..platform.devices.len() {
        let objects = Objects::new(platform, Some(device), "");
        let first = [CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS];
        devices.push(ask_all(&objects, Function::Device, first, Level::of_device));
    }
    let levels: Vec<Level> = devices.iter().map(|device| Level::of_device(device)).collect();
    let objects = Objects::new(platform, None, "");
    let first = [CL_PLATFORM_VERSION, CL_PLATFORM_EXTENSIONS];
    let answers =
        ask_all(&objects, Function::Platform, first, |answers| Level::of_platform(answers).joined(&levels));
    SurveyedPlatform { index: platform.index, answers, devices, default: platform.default }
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
    let kind = if objects.place.device.is_some() { ObjectKind::Device } else { ObjectKind::Platform };
    let ask = InfoCall::new(kind, function, query);
    // Probed separately, so that a crash names the right call.
    let size = match ask.row()?.ty.fixed_size() {
        Some(size) => size,
        None => objects.ask(ask)?.size.unwrap_or(0),
    };
    let question = objects.question(ask)?;
    objects.attempt(DriverCall::Query(ask.offering(Offer::of(size))), || question.answer())?
}
