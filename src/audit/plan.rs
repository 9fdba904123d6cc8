//! What to try on a platform. The list follows from the survey alone, so a worker that starts
//! after a crash can go on by position.

use super::call::{ContextCreation, ContextDevices, Enumeration, InfoCall};
use super::expected::{Expected, ExpectedAnswer, expected};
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
    /// How many devices a shared context has. With some left out, none is made.
    fn context_devices(&self) -> usize {
        if self.devices.iter().all(Option::is_some) { self.devices.len() } else { 1 }
    }

    /// The objects that a device says it can make.
    pub fn possible_objects(&self, device: Option<usize>) -> BTreeSet<ObjectKind> {
        let Some(answers) = device.and_then(|device| self.devices[device].as_ref()) else {
            return BTreeSet::new();
        };
        let level = Level::of_device(answers);
        ObjectKind::ALL
            .iter()
            .copied()
            .filter(|subject| subject.exists_on(answers, &level, self.context_devices()))
            .collect()
    }
}

/// The status that a call must give, and whether another is only a warning.
pub type ExpectedStatus = (Status, bool);

pub enum Test {
    Loadable,
    EntryPoints(Level),
    Query(InfoCall, Obligation, Option<Expected>),
    /// A query that the level lacks.
    Unlisted(InfoCall),
    /// With the count that it must give, where that is certain, and the number of usable devices.
    Devices(Enumeration, ExpectedStatus, Option<u32>, usize),
    Context(ContextCreation, ExpectedStatus),
}

pub struct PlannedTest {
    pub device: Option<usize>,
    pub test: Test,
}

/// `only` narrows the plan to those queries, unless it is empty.
pub fn units(target: &AuditTarget, only: &[u32]) -> Vec<PlannedTest> {
    let devices: Vec<&Snapshot> = target.devices.iter().flatten().collect();
    let is_whole = devices.len() == target.devices.len();
    let levels: Vec<Level> = devices.iter().map(|device| Level::of_device(*device)).collect();
    let own = Level::of_platform(&target.answers);
    let joined = own.joined(&levels);
    let mut tests = vec![Test::Loadable, Test::EntryPoints(joined.clone())];
    tests.extend(queries(ObjectKind::Platform, Function::Platform, &target.answers, &joined, 0));
    if is_whole {
        tests.extend(enumerations(&devices, &own, target.has_default));
    }
    let mut units: Vec<PlannedTest> =
        tests.into_iter().map(|test| PlannedTest { device: None, test }).collect();
    for (index, device) in target.devices.iter().enumerate() {
        let tests = device.iter().flat_map(|device| device_tests(device, target.context_devices()));
        units.extend(tests.map(|test| PlannedTest { device: Some(index), test }));
    }
    units.retain(|unit| match unit.test {
        Test::Query(ask, ..) | Test::Unlisted(ask) => only.is_empty() || only.contains(&ask.name),
        _ => only.is_empty(),
    });
    units
}

fn failing(ask: InfoCall, (status, weak): ExpectedStatus) -> Test {
    Test::Query(ask, Obligation::default(), Some(Expected { wanted: ExpectedAnswer::Fails(status), weak }))
}

fn queries(
    subject: ObjectKind,
    function: Function,
    answers: &Snapshot,
    level: &Level,
    context_devices: usize,
) -> Vec<Test> {
    let is_root = matches!(subject, ObjectKind::Platform | ObjectKind::Device);
    let function = if function == Function::KernelSubGroup && level.below(V2_1) {
        Function::KernelSubGroupKhr
    } else {
        function
    };
    let test = |row: &'static Query| {
        let ask = InfoCall::new(subject, function, row.value);
        if !level.requires(row) {
            return (is_root && !level.permits(row)).then_some(Test::Unlisted(ask));
        }
        let expected = expected(subject, row, answers, level, context_devices);
        let obligation = match expected {
            Some(Expected { wanted: ExpectedAnswer::Unspecified, .. }) => Obligation::default(),
            _ => Obligation::of(level, row, answers.is_custom_device()),
        };
        Some(Test::Query(ask, obligation, expected))
    };
    let mut tests: Vec<Test> = Query::of(function).filter_map(test).collect();
    // Without sub-groups, two errors apply and either may win.
    if ObjectKind::for_function(function) == Some(subject)
        && !tests.is_empty()
        && function != Function::KernelSubGroup
    {
        tests.push(failing(InfoCall::new(subject, function, UNKNOWN_NAME), (Status::INVALID_VALUE, false)));
    }
    tests
}

fn device_tests(device: &Snapshot, context_devices: usize) -> Vec<Test> {
    let level = Level::of_device(device);
    let exists = |subject: &ObjectKind| subject.exists_on(device, &level, context_devices);
    let mut tests = Vec::new();
    for subject in ObjectKind::ALL.iter().copied().filter(exists) {
        tests.extend(
            subject
                .functions()
                .iter()
                .flat_map(|&function| queries(subject, function, device, &level, context_devices)),
        );
    }
    // Of invalid objects a driver must detect only NULL, but appendix H settles it where there are no pipes.
    let wrong_kind = |function, name, weak| {
        failing(InfoCall::new(ObjectKind::Buffer, function, name), (Status::INVALID_MEM_OBJECT, weak))
    };
    tests.push(wrong_kind(Function::Image, CL_IMAGE_WIDTH, true));
    if level.at_least(V2_0) {
        tests.push(wrong_kind(Function::Pipe, CL_PIPE_PACKET_SIZE, exists(&ObjectKind::Pipe)));
    }
    if level.at_least(V1_2) && exists(&ObjectKind::Kernel) {
        let past_the_last = InfoCall {
            index: 2,
            ..InfoCall::new(ObjectKind::Kernel, Function::KernelArg, CL_KERNEL_ARG_ADDRESS_QUALIFIER)
        };
        tests.push(failing(past_the_last, (Status(cl_sys::CL_INVALID_ARG_INDEX), false)));
    }
    if device.has(CL_DEVICE_AVAILABLE) {
        let (one, success) = (ContextDevices::Listed(vec![true]), (Status::SUCCESS, false));
        tests.extend(creations(&one, &level));
        tests.push(Test::Context(ContextCreation { properties: Vec::new(), ..plain(one) }, success));
        tests.push(Test::Context(plain(ContextDevices::Listed(vec![true, true])), success));
        tests.push(Test::Context(
            plain(ContextDevices::Listed(vec![true, false])),
            (Status::INVALID_DEVICE, false),
        ));
    }
    tests
}

fn plain(members: ContextDevices) -> ContextCreation {
    ContextCreation { properties: vec![(PLATFORM, None)], members, user_data: false, errcode: true }
}

/// The cases that both functions share. Those that a loader answers never reach a driver.
fn creations(members: &ContextDevices, level: &Level) -> Vec<Test> {
    let plain = plain(members.clone());
    let with = |property| ContextCreation { properties: vec![(PLATFORM, None), property], ..plain.clone() };
    let bad_property = if level.below(V1_1) { Status::INVALID_VALUE } else { Status::INVALID_PROPERTY };
    let mut cases = vec![
        (plain.clone(), (Status::SUCCESS, false)),
        (ContextCreation { errcode: false, ..plain.clone() }, (Status::SUCCESS, false)),
        (ContextCreation { user_data: true, ..plain.clone() }, (Status::INVALID_VALUE, false)),
        (with((UNKNOWN_NAME as usize, Some(1))), (bad_property, false)),
        (with((PLATFORM, None)), (bad_property, false)),
    ];
    if level.at_least(V1_2) {
        cases.push((with((INTEROP_USER_SYNC, Some(0))), (Status::SUCCESS, false)));
        cases.push((with((INTEROP_USER_SYNC, Some(usize::MAX))), (bad_property, true)));
    }
    cases.into_iter().map(|(creation, expected)| Test::Context(creation, expected)).collect()
}

fn enumerations(devices: &[&Snapshot], level: &Level, has_default: bool) -> Vec<Test> {
    let usable = devices.iter().filter(|device| !device.is_custom_device()).count();
    let counting = |kind| Enumeration { kind, capacity: 0, list: false, count: true };
    let found = |any: bool| (if any { Status::SUCCESS } else { Status::DEVICE_NOT_FOUND }, false);
    // A custom device may be the default if it is the only device.
    let needs_default = usable > 0 || (devices.len() == 1 && has_default);
    let mut cases = vec![
        (counting(CL_DEVICE_TYPE_DEFAULT), found(needs_default), None),
        // The specification does not say which types are invalid; the CTS tries 0.
        (counting(0), (Status::INVALID_DEVICE_TYPE, true), None),
    ];
    let mut tests = Vec::new();
    let is_available = devices.iter().all(|device| device.has(CL_DEVICE_AVAILABLE));
    for kind in [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR] {
        let count = devices
            .iter()
            .filter(|device| device.int(CL_DEVICE_TYPE).is_some_and(|bits| bits & kind != 0))
            .count();
        cases.push((counting(kind), found(count > 0), Some(count as u32)));
        tests.extend(
            is_available.then(|| Test::Context(plain(ContextDevices::OfType(kind)), found(count > 0))),
        );
    }
    if usable > 0 {
        let (all, invalid) = (counting(CL_DEVICE_TYPE_ALL), (Status::INVALID_VALUE, false));
        cases.extend([
            (
                Enumeration { capacity: 1, list: true, ..all },
                found(true),
                (usable == devices.len()).then_some(usable as u32),
            ),
            (Enumeration { capacity: 1, list: true, count: false, ..all }, found(true), None),
            (Enumeration { list: true, ..all }, invalid, None),
            (Enumeration { count: false, ..all }, invalid, None),
        ]);
    }
    if usable > 0 && is_available {
        tests.extend(creations(&ContextDevices::OfType(CL_DEVICE_TYPE_ALL), level));
        tests.push(Test::Context(plain(ContextDevices::OfType(CL_DEVICE_TYPE_DEFAULT)), found(true)));
        tests.push(Test::Context(plain(ContextDevices::OfType(0)), (Status::INVALID_DEVICE_TYPE, true)));
    }
    tests.extend(
        cases.into_iter().map(|(call, expected, count)| Test::Devices(call, expected, count, usable)),
    );
    tests
}
