//! Creating contexts.

use super::buffer::{read_devices, read_properties};
use super::call::{Call, names, object_name};
use super::callbacks::stand_in;
use super::enumerate::shown_devices;
use crate::driver::{Dispatch, Failure, Handle, Notify, Pointer};
use crate::event::{Finding, Severity};
use crate::rules::arguments::{self, Member};
use crate::spec::context_properties::{PLATFORM, Property};
use crate::spec::text::type_name;
use crate::spec::version::V1_1;
use crate::spec::{Object, Status};
use crate::state::{PROCESS, Platform, World, shield};

const UNWRITTEN_STATUS: Status = Status(0x7979_7979);

/// What both ways of making a context share.
struct Creation {
    world: &'static World,
    call: Call<'static>,
    properties: Vec<(usize, usize)>,
    /// The platform that the properties name.
    named: Option<&'static Platform>,
    findings: Vec<Finding>,
    notify: Option<Notify>,
    user_data: Pointer,
    error: *mut Status,
}

impl Creation {
    unsafe fn begin(
        world: &'static World,
        function: &'static str,
        properties: *const usize,
        notify: Option<Notify>,
        user_data: Pointer,
        error: *mut Status,
    ) -> Self {
        let call = Call::begin(function, "");
        // SAFETY: the module's contract.
        let properties = unsafe { read_properties(properties) };
        let given = properties.iter().find(|(name, _)| *name == PLATFORM).map(|&(_, value)| value);
        let named =
            given.filter(|&value| value != 0).and_then(|value| world.platform(Handle::from_address(value)));
        let null_platform = given.filter(|&value| value == 0).map(arguments::invalid_platform);
        let findings = [
            null_platform,
            arguments::properties(&properties),
            arguments::callback(notify.is_some(), !user_data.is_null()),
        ];
        Self {
            world,
            call,
            properties,
            named,
            findings: findings.into_iter().flatten().collect(),
            notify,
            user_data,
            error,
        }
    }

    fn is_valid(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity != Severity::Error)
    }

    /// Judges the call, has `create` make it, and judges the result.
    unsafe fn finish(
        mut self,
        platform: Option<&Platform>,
        what: impl FnOnce() -> String,
        create: impl FnOnce(Option<Notify>, *mut Status) -> Handle,
    ) -> Handle {
        let levels = platform.map(|platform| &platform.scope.levels);
        let hidden = levels.and_then(|levels| arguments::hidden_property(&self.properties, levels));
        let (was_valid, refusal) = (self.is_valid(), hidden.is_some().then_some(Status::INVALID_PROPERTY));
        let rejection = self.call.judge(self.findings.drain(..).chain(hidden)).or(refusal);
        let mut status = UNWRITTEN_STATUS;
        let create = |notify, error| crate::os::uncancellable(|| create(notify, error));
        // SAFETY: the module's contract makes `error` NULL or writable.
        let context = unsafe {
            match rejection {
                Some(rejection) => Handle::failure(rejection, &raw mut status),
                None if PROCESS.settings.guard => {
                    create(stand_in(self.notify, self.user_data), &raw mut status)
                }
                None => {
                    let context = create(self.notify.and(stand_in(self.notify, self.user_data)), self.error);
                    let implied = if context.is_null() { Status::INVALID_VALUE } else { Status::SUCCESS };
                    status = if self.error.is_null() { implied } else { self.error.read_unaligned() };
                    context
                }
            }
        };
        let written = (status != UNWRITTEN_STATUS).then_some(status);
        let lowered_to_1_0 =
            levels.is_some_and(|levels| levels.shown.below(V1_1) && levels.real.at_least(V1_1));
        // 1.0 has no CL_INVALID_PROPERTY.
        let shown = written.map(|status| {
            if lowered_to_1_0 && status == Status::INVALID_PROPERTY { Status::INVALID_VALUE } else { status }
        });
        if let Some(shown) = shown.filter(|_| !self.error.is_null()) {
            // SAFETY: as above.
            unsafe { self.error.write_unaligned(shown) };
        }
        // The context exists now: a panic must not make us create another.
        shield(|| {
            // Only the refusal tells an unknown handle or property from one that we have not met.
            let unknown_platform =
                self.properties.iter().find(|(name, _)| *name == PLATFORM && self.named.is_none());
            let explanation = match status {
                _ if !was_valid || rejection.is_some() => None,
                Status::INVALID_PROPERTY => {
                    levels.and_then(|levels| arguments::unsupported_property(&self.properties, levels))
                }
                Status::INVALID_PLATFORM => {
                    unknown_platform.map(|&(_, value)| arguments::invalid_platform(value))
                }
                _ => None,
            };
            self.call
                .judge(explanation.into_iter().chain(arguments::context_result(!context.is_null(), written)));
            let arguments = || format!("{}, {}", describe(self.world, &self.properties), what());
            self.call.end(shown.unwrap_or(Status::SUCCESS), || {
                (arguments(), Some(object_name(self.world, Object::Context, context).into()))
            })
        });
        context
    }
}

fn describe(world: &World, properties: &[(usize, usize)]) -> String {
    let pair = |&(name, value): &(usize, usize)| match name {
        PLATFORM => format!(
            "CL_CONTEXT_PLATFORM={}",
            object_name(world, Object::Platform, Handle::from_address(value))
        ),
        _ => format!("{}=0x{value:x}", Property::name_of(name)),
    };
    format!("{{{}}}", properties.iter().map(pair).collect::<Vec<_>>().join(", "))
}

pub unsafe fn create_context(
    next: &'static Dispatch,
    properties: *const usize,
    count: u32,
    devices: *const Handle,
    notify: Option<Notify>,
    user_data: Pointer,
    error: *mut Status,
) -> Handle {
    // SAFETY: the module's contract.
    unsafe {
        let create =
            |notify, error| next.clCreateContext(properties, count, devices, notify, user_data, error);
        let Some(world) = World::through(next) else { return create(notify, error) };
        let mut creation = Creation::begin(world, "clCreateContext", properties, notify, user_data, error);
        let handles = read_devices(devices, count);
        // A driver compares these handles and may never read them, so a stale one must not be
        // followed where the driver would refuse it. Sub-devices go unchecked for that.
        let owner =
            |handle: Handle| world.root_device(handle).map(|device| &world.platforms[device.platform]);
        let member = |&handle: &Handle| match owner(handle) {
            _ if handle.is_null() => Member::Null,
            Some(platform) => {
                Member::Known(object_name(world, Object::Device, handle).into(), &platform.scope.name)
            }
            None => Member::Unknown,
        };
        let members: Vec<Member<'_>> = handles.iter().map(member).collect();
        creation.findings.extend(arguments::members(
            &members,
            creation.named.map(|platform| platform.scope.name.as_str()),
        ));
        let platform = creation.named.or_else(|| handles.iter().find_map(|&handle| owner(handle)));
        creation.finish(platform, || names(world, Object::Device, &handles), create)
    }
}

pub unsafe fn create_context_from_type(
    next: &'static Dispatch,
    properties: *const usize,
    kind: u64,
    notify: Option<Notify>,
    user_data: Pointer,
    error: *mut Status,
) -> Handle {
    // SAFETY: the module's contract; the devices that we substitute are the platform's own.
    unsafe {
        let create = |notify, error| next.clCreateContextFromType(properties, kind, notify, user_data, error);
        let Some(world) = World::through(next) else { return create(notify, error) };
        let mut creation =
            Creation::begin(world, "clCreateContextFromType", properties, notify, user_data, error);
        creation.findings.extend(arguments::device_type(kind));
        let implicit = creation.properties.iter().all(|(name, _)| *name != PLATFORM);
        // Below a loader, the table that we were called through tells which platform it chose.
        let is_called = |platform: &&Platform| std::ptr::eq(platform.driver, next);
        let default = || {
            let null = world.platform(Handle::NULL);
            null.filter(is_called).or_else(|| world.platforms.iter().find(is_called)).or(null)
        };
        let platform = if implicit { default() } else { creation.named };
        let redirected = implicit && world.redirects_null;
        let substitutes = platform
            .filter(|platform| {
                (platform.overrides_device_list || redirected)
                    && creation.is_valid()
                    && (!implicit || properties.is_null() || redirected)
            })
            .and_then(|platform| {
                let natural = next.devices(platform.handle, kind);
                let shown = if platform.overrides_device_list {
                    shown_devices(world, platform, kind, !natural.is_empty())
                } else {
                    natural.clone()
                };
                (shown != natural || redirected).then_some(shown)
            });
        creation.finish(
            platform,
            || type_name(kind),
            |notify, error| match &substitutes {
                None => create(notify, error),
                Some(devices) if devices.is_empty() => Handle::failure(Status::DEVICE_NOT_FOUND, error),
                Some(devices) => next.clCreateContext(
                    properties,
                    devices.len() as u32,
                    devices.as_ptr(),
                    notify,
                    user_data,
                    error,
                ),
            },
        )
    }
}
