//! Listing platforms, devices and sub-devices.

use super::buffer::List;
use super::call::{Call, names, object_name};
use crate::driver::{Dispatch, Handle, UNWRITTEN_COUNT, is_probing};
use crate::event::Severity;
use crate::rules::{arguments, call};
use crate::spec::text::type_name;
use crate::spec::{Object, Status};
use crate::state::{PROCESS, Platform, World};
use cl_sys::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM, CL_DEVICE_TYPE_DEFAULT};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

impl List<Handle> {
    /// Calls `enumerate` with these outputs, but with a count of ours, which it then returns.
    unsafe fn forward(
        self,
        enumerate: impl FnOnce(u32, *mut Handle, *mut u32) -> Status,
    ) -> (Status, Option<u32>) {
        let as_given = !PROCESS.settings.guard || self.check().is_some();
        let mut count = UNWRITTEN_COUNT;
        let status =
            enumerate(self.capacity, self.entries, if as_given { self.count } else { &raw mut count });
        // SAFETY: the module's contract makes the application's count NULL or writable.
        unsafe {
            match (self.count.is_null(), as_given) {
                (true, true) => count = self.capacity.min(1),
                (false, true) if status.is_ok() => count = self.count.read_unaligned(),
                (false, false) if count != UNWRITTEN_COUNT => self.count.write_unaligned(count),
                _ => {}
            }
        }
        (status, (count != UNWRITTEN_COUNT).then_some(count))
    }

    /// What the application was given, for the log.
    unsafe fn describe(
        self,
        world: &World,
        kind: Object,
        status: Status,
        count: Option<u32>,
    ) -> Option<String> {
        let count = count.filter(|_| status.is_ok())?;
        if self.entries.is_null() {
            return Some(format!("{count} found"));
        }
        // SAFETY: after a success, the list holds that many entries.
        let entries: Vec<Handle> = (0..count.min(self.capacity) as usize)
            .map(|index| unsafe { self.entries.add(index).read_unaligned() })
            .collect();
        Some(names(world, kind, &entries))
    }

    unsafe fn serve_or(self, handles: &[Handle], not_found: Status) -> (Status, Option<u32>) {
        // SAFETY: the module's contract.
        unsafe { self.serve(handles) };
        (if handles.is_empty() { not_found } else { Status::SUCCESS }, Some(handles.len() as u32))
    }
}

/// Lists those of `all` that the world shows, in its order. Without a world, lists them all.
pub unsafe fn serve_platforms(
    world: Option<&World>,
    all: &[Handle],
    capacity: u32,
    entries: *mut Handle,
    count: *mut u32,
) -> (Status, Option<u32>) {
    static EXPLAINED: AtomicBool = AtomicBool::new(false);
    let list = List { capacity, entries, count };
    if list.check().is_some() {
        return (Status::INVALID_VALUE, None);
    }
    let shown = |world: &World| {
        world.shown.iter().map(|&p| world.platforms[p].handle).filter(|handle| all.contains(handle)).collect()
    };
    let handles: Vec<Handle> = world.map_or_else(|| all.to_vec(), shown);
    if let Some(world) =
        world.filter(|world| world.shown.is_empty() && !all.is_empty() && !EXPLAINED.swap(true, Relaxed))
    {
        let reasons: Vec<String> = world
            .platforms
            .iter()
            .filter_map(|platform| Some(format!("{}: {}", platform.scope.name, platform.hidden.as_ref()?)))
            .collect();
        PROCESS
            .reporter
            .message(Severity::Warning, &format!("no platform is left to show. {}", reasons.join("; ")));
    }
    // SAFETY: the module's contract.
    unsafe { list.serve_or(&handles, Status::PLATFORM_NOT_FOUND_KHR) }
}

pub unsafe fn platform_ids(
    next: &'static Dispatch,
    capacity: u32,
    entries: *mut Handle,
    count: *mut u32,
) -> Status {
    // SAFETY: the module's contract.
    unsafe {
        let Some(world) = (!is_probing()).then(|| World::platforms_through(next)).flatten() else {
            return next.clGetPlatformIDs(capacity, entries, count);
        };
        let (call, list) = (Call::begin("clGetPlatformIDs", ""), List { capacity, entries, count });
        let (status, found) = match call.judge(list.check()) {
            Some(rejection) => (rejection, None),
            None if world.shown.iter().copied().eq(0..world.platforms.len()) => {
                list.forward(|capacity, entries, count| next.clGetPlatformIDs(capacity, entries, count))
            }
            None => serve_platforms(
                Some(world),
                &world.platforms.iter().map(|platform| platform.handle).collect::<Vec<_>>(),
                capacity,
                entries,
                count,
            ),
        };
        call.end(status, || (String::new(), list.describe(world, Object::Platform, status, found)))
    }
}

/// The shown devices of a type. If hiding has left none, the log says which setting did it.
pub(super) fn shown_devices(
    world: &World,
    platform: &Platform,
    kind: u64,
    driver_has_some: bool,
) -> Vec<Handle> {
    let has_type = |index: usize| match kind {
        CL_DEVICE_TYPE_ALL => world.devices[index].in_all,
        _ => {
            world.devices[index].kind & kind & !CL_DEVICE_TYPE_DEFAULT != 0
                || (kind & CL_DEVICE_TYPE_DEFAULT != 0 && platform.default == Some(index))
        }
    };
    let handles: Vec<Handle> = platform
        .shown
        .iter()
        .filter(|&&index| has_type(index))
        .map(|&index| world.devices[index].handle)
        .collect();
    let bit = 1 << (kind & arguments::KNOWN_DEVICE_TYPES);
    if handles.is_empty() && driver_has_some && platform.explained.fetch_or(bit, Relaxed) & bit == 0 {
        let reasons: Vec<String> = world.devices[platform.devices.clone()]
            .iter()
            .map(|device| {
                (
                    device,
                    device
                        .hidden
                        .as_deref()
                        .or(device.profile.as_ref().map(|_| "profile: it is shown with another type")),
                )
            })
            .filter_map(|(device, why)| Some(format!("{}: {}", device.scope.name, why?)))
            .collect();
        if !reasons.is_empty() {
            PROCESS.reporter.message(
                Severity::Warning,
                &format!(
                    "{} shows no device of type {}. {}",
                    platform.scope.name,
                    type_name(kind),
                    reasons.join("; ")
                ),
            );
        }
    }
    handles
}

pub unsafe fn device_ids(
    next: &'static Dispatch,
    handle: Handle,
    kind: u64,
    capacity: u32,
    entries: *mut Handle,
    count: *mut u32,
) -> Status {
    // SAFETY: the module's contract; a platform of ours may stand for NULL.
    unsafe {
        let Some(world) = World::through(next) else {
            return next.clGetDeviceIDs(handle, kind, capacity, entries, count);
        };
        let (call, list) = (
            Call::begin("clGetDeviceIDs", object_name(world, Object::Platform, handle)),
            List { capacity, entries, count },
        );
        let platform = world.platform(handle);
        let target = platform.filter(|_| world.redirects_null).map_or(handle, |platform| platform.handle);
        let enumerate =
            |capacity, entries, count| next.clGetDeviceIDs(target, kind, capacity, entries, count);
        let findings: Vec<_> = list.check().into_iter().chain(arguments::device_type(kind)).collect();
        let valid = findings.iter().all(|finding| finding.severity != Severity::Error);
        let (status, found) = match (call.judge(findings), platform) {
            (Some(rejection), _) => (rejection, None),
            (None, None) if handle.is_null() && world.redirects_null => (Status::INVALID_PLATFORM, None),
            (None, Some(platform)) if valid => enumerate_valid(world, platform, &call, kind, list, enumerate),
            (None, _) => list.forward(enumerate),
        };
        call.end(status, || (type_name(kind), list.describe(world, Object::Device, status, found)))
    }
}

unsafe fn enumerate_valid(
    world: &World,
    platform: &Platform,
    call: &Call<'_>,
    kind: u64,
    list: List<Handle>,
    enumerate: impl FnOnce(u32, *mut Handle, *mut u32) -> Status,
) -> (Status, Option<u32>) {
    let devices = &world.devices[platform.devices.clone()];
    let mut usable = devices.iter().filter(|device| device.kind & CL_DEVICE_TYPE_CUSTOM == 0);
    let mut own_count = UNWRITTEN_COUNT;
    let count_only = List { capacity: 0, entries: std::ptr::null_mut(), count: &raw mut own_count };
    // SAFETY: the module's contract, or outputs of our own.
    unsafe {
        let (status, found) =
            (if platform.overrides_device_list { count_only } else { list }).forward(enumerate);
        let fault = arguments::enumeration(kind, status, found, usable.clone().count());
        let repairable = PROCESS.settings.repair
            && fault.is_some()
            && found.is_none_or(|found| found == 0)
            && (found.is_some() || !status.is_ok());
        let rejection = call.judge(fault);
        if platform.overrides_device_list && (status.is_ok() || status == Status::DEVICE_NOT_FOUND) {
            list.serve_or(
                &shown_devices(world, platform, kind, status.is_ok() && found != Some(0)),
                Status::DEVICE_NOT_FOUND,
            )
        } else if repairable {
            let first = usable.next().filter(|_| kind == CL_DEVICE_TYPE_DEFAULT).map(|device| device.handle);
            list.serve_or(first.as_slice(), Status::DEVICE_NOT_FOUND)
        } else {
            (rejection.unwrap_or(status), found)
        }
    }
}

/// Nothing is kept: a sub-device is traced to its root when it is asked about.
pub unsafe fn create_sub_devices(
    next: &'static Dispatch,
    device: Handle,
    properties: *const usize,
    capacity: u32,
    entries: *mut Handle,
    count: *mut u32,
) -> Status {
    // SAFETY: the module's contract.
    unsafe {
        let create =
            |capacity, entries, count| next.clCreateSubDevices(device, properties, capacity, entries, count);
        let Some(world) = World::through(next) else { return create(capacity, entries, count) };
        let (call, list) = (
            Call::begin("clCreateSubDevices", object_name(world, Object::Device, device)),
            List { capacity, entries, count },
        );
        let (status, found) =
            match call.judge(device.is_null().then(|| call::null_handle("device", Status::INVALID_DEVICE))) {
                Some(rejection) => (rejection, None),
                None => list.forward(create),
            };
        call.end(status, || (String::new(), list.describe(world, Object::Device, status, found)))
    }
}
