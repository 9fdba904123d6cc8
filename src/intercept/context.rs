//! Creating contexts.

use super::call::{Call, Ended, Explained, Outgoing};
use super::callbacks::stand_in;
use super::enumerate::shown_devices;
use super::lists::{property, read_devices, read_properties};
use super::names::{list_of_names, object_name};
use crate::api::rows::{clCreateContext, clCreateContextFromType};
use crate::api::types::{Count, Parameter};
use crate::api::{Arguments, Handle, Id, Notify, Pointer};
use crate::event::{Finding, Outcome, Severity};
use crate::rules::arguments::{self, Member};
use crate::spec::context_properties::{PLATFORM, Property};
use crate::spec::text::type_name;
use crate::spec::version::V1_1;
use crate::spec::{Object, Status};
use crate::state::{PROCESS, Platform, World};

enum Devices {
    Listed(Vec<Handle>),
    OfType(u64),
}

/// What either function asks for.
struct Request {
    world: &'static World,
    properties: Vec<(usize, usize)>,
    devices: Devices,
    notify: Option<Notify>,
    user_data: Pointer,
    /// The platform that the properties name, if we know it.
    named: Option<&'static Platform>,
    /// The one that the context will be on.
    platform: Option<&'static Platform>,
}

impl Request {
    unsafe fn read(call: &Call<'_>) -> Option<Self> {
        let (properties, devices, notify, user_data) = match call.arguments {
            Arguments::clCreateContext(create) => {
                // SAFETY: the module's contract.
                let devices = unsafe { read_devices(create.devices.0, create.num_devices.0) };
                (create.properties, Devices::Listed(devices), create.notify, create.user_data)
            }
            Arguments::clCreateContextFromType(create) => {
                (create.properties, Devices::OfType(create.device_type.0), create.notify, create.user_data)
            }
            _ => return None,
        };
        let world = call.world;
        // SAFETY: as above.
        let properties = unsafe { read_properties(properties.0) };
        let given = property(&properties, PLATFORM);
        let named = match given {
            Some(address @ 1..) => world.platform(Handle::from_address(address)),
            _ => None,
        };
        let platform = match &devices {
            Devices::Listed(devices) if named.is_none() => {
                devices.iter().find_map(|&device| platform_of_root(world, device))
            }
            Devices::OfType(_) if given.is_none() => default_platform(call),
            _ => named,
        };
        Some(Self { world, properties, devices, notify, user_data, named, platform })
    }

    /// The mistakes that show in the arguments alone.
    fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        if property(&self.properties, PLATFORM) == Some(0) {
            findings.push(arguments::invalid_platform(0));
        }
        findings.extend(arguments::properties(&self.properties));
        findings.extend(arguments::callback(self.notify.is_some(), !self.user_data.is_null()));
        findings.extend(match &self.devices {
            Devices::Listed(devices) => {
                let members: Vec<Member<'_>> = devices.iter().map(|&device| self.member(device)).collect();
                arguments::members(&members, self.named.map(|platform| platform.scope.name.as_str()))
            }
            Devices::OfType(kind) => arguments::device_type(*kind),
        });
        findings
    }

    fn is_valid(&self) -> bool {
        self.findings().iter().all(|finding| finding.severity != Severity::Error)
    }

    /// A driver compares these handles and may never read them, so a stale one must not be followed
    /// where the driver would refuse it. Sub-devices go unchecked for that.
    fn member(&self, device: Handle) -> Member<'static> {
        if device.is_null() {
            return Member::Null;
        }
        match platform_of_root(self.world, device) {
            Some(platform) => {
                Member::Known(object_name(self.world, Object::Device, device).into(), &platform.scope.name)
            }
            None => Member::Unknown,
        }
    }

    /// Only the driver's refusal tells an unknown platform or property from one that we have not met.
    fn cause_of(&self, refusal: Status) -> Option<Finding> {
        match refusal {
            Status::INVALID_PROPERTY => {
                arguments::unsupported_property(&self.properties, &self.platform?.scope.levels)
            }
            Status::INVALID_PLATFORM if self.named.is_none() => {
                Some(arguments::invalid_platform(property(&self.properties, PLATFORM)?))
            }
            _ => None,
        }
    }

    fn is_lowered_to_1_0(&self) -> bool {
        let Some(platform) = self.platform else { return false };
        platform.scope.levels.shown.below(V1_1) && platform.scope.levels.real.at_least(V1_1)
    }

    fn describe(&self) -> String {
        let describe_pair = |&(name, value): &(usize, usize)| {
            let value = match name {
                PLATFORM => object_name(self.world, Object::Platform, Handle::from_address(value)),
                _ => format!("0x{value:x}").into(),
            };
            format!("{}={value}", Property::name_of(name))
        };
        let properties: Vec<String> = self.properties.iter().map(describe_pair).collect();
        let devices = match &self.devices {
            Devices::Listed(devices) => list_of_names(self.world, Object::Device, devices),
            Devices::OfType(kind) => type_name(*kind),
        };
        format!("{{{}}}, {devices}", properties.join(", "))
    }
}

fn platform_of_root(world: &World, device: Handle) -> Option<&Platform> {
    Some(&world.platforms[world.root_device(device)?.platform])
}

/// Below a loader, the table that we were called through tells which platform it chose.
fn default_platform(call: &Call<'_>) -> Option<&'static Platform> {
    let is_called = |platform: &&Platform| std::ptr::eq(platform.driver, call.route.next);
    let default = call.world.platform(Handle::NULL);
    if let Some(platform) = default.filter(is_called) {
        return Some(platform);
    }
    call.world.platforms.iter().find(is_called).or(default)
}

/// Returns the status to refuse the call with.
#[inline(never)]
pub unsafe fn check(call: &Call<'_>, outgoing: &mut Outgoing) -> Option<Status> {
    // SAFETY: the module's contract.
    let request = unsafe { Request::read(call) }?;
    let mut findings = request.findings();
    if let Some(platform) = request.platform
        && let Some(hidden) = arguments::hidden_property(&request.properties, &platform.scope.levels)
    {
        findings.push(hidden.refusing_with(Status::INVALID_PROPERTY));
    }
    if let Some(refusal) = call.judge(findings) {
        return Some(refusal);
    }
    let keeps_null_callback = request.notify.is_none() && !PROCESS.settings.guard;
    let notify = if keeps_null_callback { None } else { stand_in(request.notify, request.user_data) };
    match &mut outgoing.arguments {
        Arguments::clCreateContext(create) => create.notify = notify,
        Arguments::clCreateContextFromType(create) => {
            create.notify = notify;
            let create = *create;
            // SAFETY: as above.
            let devices = unsafe { substitute_devices(call, &request, &create) }?;
            if devices.is_empty() {
                return Some(Status::DEVICE_NOT_FOUND);
            }
            create_on(call, outgoing, &create, devices);
        }
        _ => {}
    }
    None
}

/// The devices of the wanted type that we show, unless the driver would choose the same.
unsafe fn substitute_devices(
    call: &Call<'_>,
    request: &Request,
    create: &clCreateContextFromType,
) -> Option<Vec<Handle>> {
    let platform = request.platform?;
    let names_no_platform = property(&request.properties, PLATFORM).is_none();
    let is_redirected = names_no_platform && call.world.redirects_null;
    // Loaders differ over other properties without a platform, so that call stays theirs.
    let is_left_to_loader = names_no_platform && !create.properties.0.is_null();
    if !request.is_valid() || (!is_redirected && (!platform.overrides_device_list || is_left_to_loader)) {
        return None;
    }
    let kind = create.device_type.0;
    // SAFETY: the platform is one of those behind this table.
    let natural = unsafe { call.route.next.devices(platform.handle, kind) };
    if !platform.overrides_device_list {
        return Some(natural);
    }
    let shown = shown_devices(call.world, platform, kind, !natural.is_empty());
    (is_redirected || shown != natural).then_some(shown)
}

/// Turns the call into a `clCreateContext`.
fn create_on(
    call: &Call<'_>,
    outgoing: &mut Outgoing,
    create: &clCreateContextFromType,
    devices: Vec<Handle>,
) {
    let arguments = clCreateContext {
        properties: create.properties,
        num_devices: Count(devices.len() as u32),
        devices: Parameter::from_raw(outgoing.keep(devices)),
        notify: create.notify,
        user_data: create.user_data,
        error: create.error,
    };
    outgoing.arguments = arguments.into();
    outgoing.function = call.route.next.function(Id::clCreateContext);
}

#[inline(never)]
pub unsafe fn check_result(call: &Call<'_>, ended: &mut Ended) {
    // SAFETY: the module's contract.
    let Some(request) = (unsafe { Request::read(call) }) else { return };
    let status = ended.status;
    // 1.0 has no CL_INVALID_PROPERTY.
    if status == Some(Status::INVALID_PROPERTY) && request.is_lowered_to_1_0() {
        ended.status = Some(Status::INVALID_VALUE);
        // SAFETY: as above.
        unsafe { call.decoded.write_error(Status::INVALID_VALUE) };
    }
    let context = ended.returned.handle();
    call.describe(|| Outcome {
        arguments: Some(request.describe()),
        value: Some(object_name(call.world, Object::Context, context)),
        ..Outcome::default()
    });
    if ended.was_refused {
        return;
    }
    if let Some(status) = status.filter(|_| request.is_valid()) {
        call.judge(request.cause_of(status));
    }
    // With the guard off, the driver may have had nowhere to put a status.
    if (PROCESS.settings.guard || ended.written.is_some())
        && let Some(fault) = arguments::context_result(!context.is_null(), ended.written)
    {
        call.judge([fault]);
        call.explain(Explained::Fully);
    }
}
