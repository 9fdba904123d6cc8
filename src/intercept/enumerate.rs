//! Listing platforms and devices.

use super::call::{Call, Explained};
use super::lists::OutputList;
use super::names::list_of_names;
use crate::api::Handle;
use crate::api::rows::{clGetDeviceIDs, clGetPlatformIDs};
use crate::api::types::DeviceId;
use crate::driver::UNWRITTEN_COUNT;
use crate::event::{Outcome, Severity};
use crate::rules::{self, arguments};
use crate::spec::text::type_name;
use crate::spec::{Object, Status};
use crate::state::{Device, PROCESS, Platform, World, shield};
use cl_sys::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM, CL_DEVICE_TYPE_DEFAULT};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The status of an enumeration, and how many it found.
type Found = (Status, Option<u32>);

impl OutputList<Handle> {
    /// Calls `enumerate` with these outputs, but with a count of ours where the guard allows.
    unsafe fn forward(self, enumerate: impl FnOnce(u32, *mut Handle, *mut u32) -> Status) -> Found {
        if !PROCESS.settings.guard || self.check().is_some() {
            let status = enumerate(self.capacity, self.entries, self.count);
            if self.count.is_null() {
                return (status, Some(self.capacity.min(1)));
            }
            // SAFETY: the driver has accepted it as an output.
            return (status, status.is_ok().then(|| unsafe { self.count.read_unaligned() }));
        }
        let mut count = UNWRITTEN_COUNT;
        let status = enumerate(self.capacity, self.entries, &raw mut count);
        if count == UNWRITTEN_COUNT {
            return (status, None);
        }
        if !self.count.is_null() {
            // SAFETY: the module's contract.
            unsafe { self.count.write_unaligned(count) };
        }
        (status, Some(count))
    }

    unsafe fn serve_or(self, handles: &[Handle], not_found: Status) -> Found {
        // SAFETY: the module's contract.
        unsafe { self.serve(handles) };
        (if handles.is_empty() { not_found } else { Status::SUCCESS }, Some(handles.len() as u32))
    }

    /// What the application was given, for a trace.
    unsafe fn describe(self, world: &World, kind: Object, found: Found) -> Option<String> {
        let (Status::SUCCESS, Some(count)) = found else { return None };
        if self.entries.is_null() {
            return Some(format!("{count} found"));
        }
        // SAFETY: after a success, the list holds that many entries.
        let entry = |index: u32| unsafe { self.entries.add(index as usize).read_unaligned() };
        let entries: Vec<Handle> = (0..count.min(self.capacity)).map(entry).collect();
        Some(list_of_names(world, kind, &entries))
    }
}

/// Lists those of `all` that the world shows, in its order. Without a world, lists them all.
pub unsafe fn serve_platforms(
    world: Option<&World>,
    all: &[Handle],
    capacity: u32,
    entries: *mut Handle,
    count: *mut u32,
) -> Found {
    let list = OutputList { capacity, entries, count };
    if list.check().is_some() {
        return (Status::INVALID_VALUE, None);
    }
    let mut handles = all.to_vec();
    if let Some(world) = world {
        handles = world.shown.iter().map(|&index| world.platforms[index].handle).collect();
        handles.retain(|handle| all.contains(handle));
        if world.shown.is_empty() && !all.is_empty() {
            explain_no_platform(world);
        }
    }
    // SAFETY: the module's contract.
    unsafe { list.serve_or(&handles, Status::PLATFORM_NOT_FOUND_KHR) }
}

fn explain_no_platform(world: &World) {
    static EXPLAINED: AtomicBool = AtomicBool::new(false);
    if EXPLAINED.swap(true, Relaxed) {
        return;
    }
    let reason =
        |platform: &Platform| Some(format!("{}: {}", platform.scope.name, platform.hidden.as_ref()?));
    let reasons: Vec<String> = world.platforms.iter().filter_map(reason).collect();
    let message = format!("no platform is left to show. {}", reasons.join("; "));
    PROCESS.reporter.message(Severity::Warning, &message);
}

#[inline(never)]
pub unsafe fn platforms(call: &Call<'_>, ids: &clGetPlatformIDs) -> Status {
    let world = call.world;
    let list = OutputList { capacity: ids.num_entries, entries: ids.platforms, count: ids.num_platforms };
    let shows_all_in_order = world.shown.iter().copied().eq(0..world.platforms.len());
    // SAFETY: the module's contract.
    unsafe {
        let found = if let Some(refusal) = call.judge(list.check()) {
            (refusal, None)
        } else if shows_all_in_order {
            list.forward(|capacity, entries, count| {
                call.route.next.clGetPlatformIDs(capacity, entries, count)
            })
        } else {
            let all: Vec<Handle> = world.platforms.iter().map(|platform| platform.handle).collect();
            serve_platforms(Some(world), &all, list.capacity, list.entries, list.count)
        };
        call.describe(|| Outcome {
            value: list.describe(world, Object::Platform, found).map(Into::into),
            ..Outcome::default()
        });
        found.0
    }
}

/// The shown devices of a type. If hiding has left none, the log says which setting did it.
pub(super) fn shown_devices(
    world: &World,
    platform: &Platform,
    kind: u64,
    driver_has_some: bool,
) -> Vec<Handle> {
    let has_type = |&index: &usize| {
        let device = &world.devices[index];
        if kind == CL_DEVICE_TYPE_ALL {
            return device.in_all;
        }
        let is_wanted_default = kind & CL_DEVICE_TYPE_DEFAULT != 0 && platform.default == Some(index);
        is_wanted_default || device.kind & kind & !CL_DEVICE_TYPE_DEFAULT != 0
    };
    let of_type = platform.shown.iter().copied().filter(has_type);
    let handles: Vec<Handle> = of_type.map(|index| world.devices[index].handle).collect();
    if handles.is_empty() && driver_has_some {
        explain_no_device(world, platform, kind);
    }
    handles
}

fn explain_no_device(world: &World, platform: &Platform, kind: u64) {
    let bit = 1 << (kind & arguments::KNOWN_DEVICE_TYPES);
    if platform.explained.fetch_or(bit, Relaxed) & bit != 0 {
        return;
    }
    let reason = |device: &Device| match (&device.hidden, &device.profile) {
        (Some(why), _) => Some(format!("{}: {why}", device.scope.name)),
        (None, Some(_)) => Some(format!("{}: profile: it is shown with another type", device.scope.name)),
        (None, None) => None,
    };
    let reasons: Vec<String> = world.devices[platform.devices.clone()].iter().filter_map(reason).collect();
    if reasons.is_empty() {
        return;
    }
    let name = &platform.scope.name;
    let message = format!("{name} shows no device of type {}. {}", type_name(kind), reasons.join("; "));
    PROCESS.reporter.message(Severity::Warning, &message);
}

#[inline(never)]
pub unsafe fn devices(call: &Call<'_>, ids: &clGetDeviceIDs) -> Status {
    let list = OutputList { capacity: ids.num_entries, entries: ids.devices, count: ids.num_devices };
    let kind = ids.device_type.0;
    // SAFETY: the module's contract.
    unsafe {
        let found = find_devices(call, ids.platform.0, kind, list);
        call.describe(|| Outcome {
            arguments: Some(type_name(kind)),
            value: list.describe(call.world, Object::Device, found).map(Into::into),
            ..Outcome::default()
        });
        found.0
    }
}

unsafe fn find_devices(call: &Call<'_>, given: Handle, kind: u64, list: OutputList<Handle>) -> Found {
    let findings: Vec<_> = list.check().into_iter().chain(arguments::device_type(kind)).collect();
    let is_valid = findings.iter().all(|finding| finding.severity != Severity::Error);
    if let Some(refusal) = call.judge(findings) {
        return (refusal, None);
    }
    let Some(target) = call.world.resolve_platform(given) else { return (Status::INVALID_PLATFORM, None) };
    // SAFETY: the module's contract; a platform of ours may stand for NULL.
    unsafe {
        let enumerate =
            |capacity, entries, count| call.route.next.clGetDeviceIDs(target, kind, capacity, entries, count);
        match call.world.platform(given) {
            Some(platform) if is_valid => find_on_platform(call, platform, kind, list, enumerate),
            _ => list.forward(enumerate),
        }
    }
}

/// A valid call, by which the driver can be judged.
unsafe fn find_on_platform(
    call: &Call<'_>,
    platform: &Platform,
    kind: u64,
    list: OutputList<Handle>,
    enumerate: impl FnOnce(u32, *mut Handle, *mut u32) -> Status,
) -> Found {
    // Finding none is then no failure of the application's.
    let count_down = |left: u32| left.checked_sub(1);
    if list.entries.is_null() && platform.loader_will_count.fetch_update(Relaxed, Relaxed, count_down).is_ok()
    {
        call.explain(Explained::Fully);
    }
    let devices = &call.world.devices[platform.devices.clone()];
    let mut usable = devices.iter().filter(|device| device.kind & CL_DEVICE_TYPE_CUSTOM == 0);
    let mut own_count = UNWRITTEN_COUNT;
    let count_only = OutputList { capacity: 0, entries: std::ptr::null_mut(), count: &raw mut own_count };
    let outputs = if platform.overrides_device_list { count_only } else { list };
    // SAFETY: the module's contract, or outputs of our own.
    let (status, count) = unsafe { outputs.forward(enumerate) };

    let fault = arguments::enumeration(kind, status, count, usable.clone().count());
    let found_none = count == Some(0) || (count.is_none() && !status.is_ok());
    let is_repaired = PROCESS.settings.repair && fault.is_some() && found_none;
    let refusal = shield(|| call.judge(fault)).flatten();
    // SAFETY: the module's contract.
    unsafe {
        if platform.overrides_device_list && (status.is_ok() || status == Status::DEVICE_NOT_FOUND) {
            let shown = shown_devices(call.world, platform, kind, status.is_ok() && !found_none);
            return list.serve_or(&shown, Status::DEVICE_NOT_FOUND);
        }
        if is_repaired {
            let default = if kind == CL_DEVICE_TYPE_DEFAULT { usable.next() } else { None };
            return list.serve_or(default.map(|device| device.handle).as_slice(), Status::DEVICE_NOT_FOUND);
        }
    }
    (refusal.unwrap_or(status), count)
}

/// For `clCreateSubDevices`. A sub-device is traced to its root when it is asked about.
pub fn check_parent(call: &Call<'_>, device: DeviceId) -> Option<Status> {
    if !device.0.is_null() {
        return None;
    }
    call.judge([rules::call::null_handle("device", Status::INVALID_DEVICE)])
}
