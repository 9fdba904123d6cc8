//! What to try on a platform. The list follows from the survey alone, so a worker that starts
//! after a crash can resume by position.

use super::call::{ContextCreation, ContextDevices, Enumeration, InfoCall};
use super::expected::{Expected, ExpectedAnswer, ExpectedStatus, expected};
use super::object_kind::ObjectKind;
use crate::rules::answer::Obligation;
use crate::spec::context_properties::{INTEROP_USER_SYNC, PLATFORM};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Function, Level, Query, Snapshot, Status};
use cl_sys::{
    CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_DEFAULT,
    CL_DEVICE_TYPE_GPU,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// No function has this query, and no context this property.
const UNKNOWN_NAME: u32 = 0x7FF0;
const HARDWARE_TYPES: [u64; 3] = [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR];

/// A platform to audit, with its answers as they are to be judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AuditTarget {
    pub index: usize,
    pub answers: Snapshot,
    /// `None` for a device that is left out.
    pub devices: Vec<Option<Snapshot>>,
    /// Whether it names a default device.
    pub has_default: bool,
}

impl AuditTarget {
    pub fn has_all_devices(&self) -> bool {
        self.devices.iter().all(Option::is_some)
    }

    /// The devices that are not left out, each with its position.
    pub fn included_devices(&self) -> impl Iterator<Item = (usize, &Snapshot)> {
        self.devices.iter().enumerate().filter_map(|(index, answers)| Some((index, answers.as_ref()?)))
    }

    /// How many devices a shared context has. With some left out, none is made.
    fn context_devices(&self) -> usize {
        if self.has_all_devices() { self.devices.len() } else { 1 }
    }

    /// The objects that a device says it can make.
    pub fn possible_objects(&self, device: Option<usize>) -> BTreeSet<ObjectKind> {
        let Some(answers) = device.and_then(|device| self.devices[device].as_ref()) else {
            return BTreeSet::new();
        };
        let level = Level::of_device(answers);
        let exists = |kind: &ObjectKind| kind.exists_on(answers, &level, self.context_devices());
        ObjectKind::ALL.iter().copied().filter(exists).collect()
    }
}

pub enum Test {
    Loadable,
    EntryPoints(Level),
    Query(InfoCall, Obligation, Option<Expected>),
    /// A query that the level lacks.
    Unlisted(InfoCall),
    Devices(EnumerationTest),
    Context(ContextCreation, ExpectedStatus),
}

pub struct EnumerationTest {
    pub call: Enumeration,
    pub expected: ExpectedStatus,
    /// The count that it must give, where that is certain.
    pub count: Option<u32>,
    /// How many of the platform's devices are not custom ones.
    pub usable: usize,
}

pub struct PlannedTest {
    pub device: Option<usize>,
    pub test: Test,
}

/// `only` narrows the plan to those queries, unless it is empty.
pub fn tests(target: &AuditTarget, only: &[u32]) -> Vec<PlannedTest> {
    let mut planned = Vec::new();
    for test in platform_tests(target) {
        planned.push(PlannedTest { device: None, test });
    }
    for (index, device) in target.included_devices() {
        for test in device_tests(device, target.context_devices()) {
            planned.push(PlannedTest { device: Some(index), test });
        }
    }
    if !only.is_empty() {
        planned.retain(|planned| match planned.test {
            Test::Query(ask, ..) | Test::Unlisted(ask) => only.contains(&ask.name),
            _ => false,
        });
    }
    planned
}

fn platform_tests(target: &AuditTarget) -> Vec<Test> {
    let devices: Vec<&Snapshot> = target.devices.iter().flatten().collect();
    let levels: Vec<Level> = devices.iter().map(|device| Level::of_device(*device)).collect();
    let own = Level::of_platform(&target.answers);
    let joined = own.joined(&levels);
    let mut tests = vec![Test::Loadable, Test::EntryPoints(joined.clone())];
    tests.extend(queries(ObjectKind::Platform, Function::Platform, &target.answers, &joined, 0));
    if target.has_all_devices() {
        if devices.iter().all(|device| device.has(CL_DEVICE_AVAILABLE)) {
            tests.extend(contexts_from_type(&devices, &own));
        }
        tests.extend(enumerations(&devices, target.has_default));
    }
    tests
}

fn device_tests(device: &Snapshot, context_devices: usize) -> Vec<Test> {
    let level = Level::of_device(device);
    let exists = |kind: &ObjectKind| kind.exists_on(device, &level, context_devices);
    let mut tests = Vec::new();
    for kind in ObjectKind::ALL.iter().copied().filter(exists) {
        for &function in kind.functions() {
            tests.extend(queries(kind, function, device, &level, context_devices));
        }
    }
    // Of invalid objects a driver must detect only NULL, but appendix H settles it where there are no pipes.
    tests.push(query_on_a_buffer(Function::Image, CL_IMAGE_WIDTH, true));
    if level.at_least(V2_0) {
        tests.push(query_on_a_buffer(Function::Pipe, CL_PIPE_PACKET_SIZE, exists(&ObjectKind::Pipe)));
    }
    if level.at_least(V1_2) && exists(&ObjectKind::Kernel) {
        let first = InfoCall::new(ObjectKind::Kernel, Function::KernelArg, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
        let past_the_last = InfoCall { index: 2, ..first };
        tests.push(failing(past_the_last, ExpectedStatus::strict(Status(cl_sys::CL_INVALID_ARG_INDEX))));
    }
    if device.has(CL_DEVICE_AVAILABLE) {
        tests.extend(contexts_from_list(&level));
    }
    tests
}

fn failing(ask: InfoCall, ExpectedStatus { status, weak }: ExpectedStatus) -> Test {
    Test::Query(ask, Obligation::default(), Some(Expected { wanted: ExpectedAnswer::Fails(status), weak }))
}

/// A query that is for another kind of memory object.
fn query_on_a_buffer(function: Function, name: u32, weak: bool) -> Test {
    let ask = InfoCall::new(ObjectKind::Buffer, function, name);
    failing(ask, ExpectedStatus { status: Status::INVALID_MEM_OBJECT, weak })
}

/// Every query of one function on one object.
fn queries(
    kind: ObjectKind,
    function: Function,
    answers: &Snapshot,
    level: &Level,
    context_devices: usize,
) -> Vec<Test> {
    let function = match function {
        Function::KernelSubGroup if level.below(V2_1) => Function::KernelSubGroupKhr,
        _ => function,
    };
    let mut tests = Vec::new();
    for row in Query::of(function) {
        let ask = InfoCall::new(kind, function, row.value);
        if level.requires(row) {
            let expected = expected(kind, row, answers, level, context_devices);
            let obligation = match expected {
                Some(Expected { wanted: ExpectedAnswer::Unspecified, .. }) => Obligation::default(),
                _ => Obligation::of(level, row, answers.is_custom_device()),
            };
            tests.push(Test::Query(ask, obligation, expected));
        } else if matches!(kind, ObjectKind::Platform | ObjectKind::Device) && !level.permits(row) {
            tests.push(Test::Unlisted(ask));
        }
    }
    // Without sub-groups, two errors apply and either may win.
    if ObjectKind::for_function(function) == Some(kind)
        && !tests.is_empty()
        && function != Function::KernelSubGroup
    {
        let unknown = InfoCall::new(kind, function, UNKNOWN_NAME);
        tests.push(failing(unknown, ExpectedStatus::strict(Status::INVALID_VALUE)));
    }
    tests
}

fn plain(members: ContextDevices) -> ContextCreation {
    ContextCreation { properties: vec![(PLATFORM, None)], members, user_data: false, errcode: true }
}

/// `clCreateContext`.
fn contexts_from_list(level: &Level) -> Vec<Test> {
    let listing = |entries: &[bool]| plain(ContextDevices::Listed(entries.into()));
    let no_properties = ContextCreation { properties: Vec::new(), ..listing(&[true]) };
    let device_twice = listing(&[true, true]);
    let device_and_null = listing(&[true, false]);
    let mut tests = common_context_tests(&listing(&[true]), level);
    tests.push(Test::Context(no_properties, ExpectedStatus::SUCCESS));
    tests.push(Test::Context(device_twice, ExpectedStatus::SUCCESS));
    tests.push(Test::Context(device_and_null, ExpectedStatus::strict(Status::INVALID_DEVICE)));
    tests
}

/// `clCreateContextFromType`.
fn contexts_from_type(devices: &[&Snapshot], level: &Level) -> Vec<Test> {
    let of_type = |bits| plain(ContextDevices::OfType(bits));
    let mut tests = Vec::new();
    for bits in HARDWARE_TYPES {
        tests.push(Test::Context(of_type(bits), found_if(count_of_type(devices, bits) > 0)));
    }
    if count_usable(devices) > 0 {
        tests.extend(common_context_tests(&of_type(CL_DEVICE_TYPE_ALL), level));
        tests.push(Test::Context(of_type(CL_DEVICE_TYPE_DEFAULT), ExpectedStatus::SUCCESS));
        tests.push(Test::Context(of_type(0), ExpectedStatus::weak(Status::INVALID_DEVICE_TYPE)));
    }
    tests
}

/// The cases that both functions share. Those that a loader answers never reach a driver.
fn common_context_tests(plain: &ContextCreation, level: &Level) -> Vec<Test> {
    let with =
        |name, value| ContextCreation { properties: vec![(PLATFORM, None), (name, value)], ..plain.clone() };
    let no_errcode = ContextCreation { errcode: false, ..plain.clone() };
    let user_data_without_callback = ContextCreation { user_data: true, ..plain.clone() };
    let bad_property = if level.below(V1_1) { Status::INVALID_VALUE } else { Status::INVALID_PROPERTY };
    let mut tests = vec![
        Test::Context(plain.clone(), ExpectedStatus::SUCCESS),
        Test::Context(no_errcode, ExpectedStatus::SUCCESS),
        Test::Context(user_data_without_callback, ExpectedStatus::strict(Status::INVALID_VALUE)),
        Test::Context(with(UNKNOWN_NAME as usize, Some(1)), ExpectedStatus::strict(bad_property)),
        Test::Context(with(PLATFORM, None), ExpectedStatus::strict(bad_property)),
    ];
    if level.at_least(V1_2) {
        tests.push(Test::Context(with(INTEROP_USER_SYNC, Some(0)), ExpectedStatus::SUCCESS));
        tests.push(Test::Context(
            with(INTEROP_USER_SYNC, Some(usize::MAX)),
            ExpectedStatus::weak(bad_property),
        ));
    }
    tests
}

/// `clGetDeviceIDs`.
fn enumerations(devices: &[&Snapshot], has_default: bool) -> Vec<Test> {
    let usable = count_usable(devices);
    let test = |call, expected, count| Test::Devices(EnumerationTest { call, expected, count, usable });
    let counting = |kind| Enumeration { kind, capacity: 0, list: false, count: true };
    // A custom device may be the default if it is the only device.
    let needs_default = usable > 0 || (devices.len() == 1 && has_default);
    let mut tests = vec![
        test(counting(CL_DEVICE_TYPE_DEFAULT), found_if(needs_default), None),
        // The specification does not say which types are invalid; the CTS tries 0.
        test(counting(0), ExpectedStatus::weak(Status::INVALID_DEVICE_TYPE), None),
    ];
    for bits in HARDWARE_TYPES {
        let count = count_of_type(devices, bits);
        tests.push(test(counting(bits), found_if(count > 0), Some(count as u32)));
    }
    if usable > 0 {
        let all = counting(CL_DEVICE_TYPE_ALL);
        let first_only = Enumeration { capacity: 1, list: true, ..all };
        let count = (usable == devices.len()).then_some(usable as u32);
        let invalid = ExpectedStatus::strict(Status::INVALID_VALUE);
        tests.extend([
            test(first_only, ExpectedStatus::SUCCESS, count),
            test(Enumeration { count: false, ..first_only }, ExpectedStatus::SUCCESS, None),
            test(Enumeration { list: true, ..all }, invalid, None),
            test(Enumeration { count: false, ..all }, invalid, None),
        ]);
    }
    tests
}

fn found_if(exists: bool) -> ExpectedStatus {
    ExpectedStatus::strict(if exists { Status::SUCCESS } else { Status::DEVICE_NOT_FOUND })
}

fn count_usable(devices: &[&Snapshot]) -> usize {
    devices.iter().filter(|device| !device.is_custom_device()).count()
}

fn count_of_type(devices: &[&Snapshot], bits: u64) -> usize {
    devices.iter().filter(|device| device.int(CL_DEVICE_TYPE).is_some_and(|own| own & bits != 0)).count()
}
