use super::launch::{Range, Target};
use super::options::Options;
use super::rectangle::Rectangle;
use super::*;
use crate::objects::{Binding, Detail, Devices, Facts, Kernel, Memory, OnDevice, Signature};
use crate::spec::limits::{Limits, PlatformSupport};
use crate::spec::version::*;
use crate::spec::{Level, Object, Version};
use cl_sys::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::HashSet;

/// The rule, the severity and the status, or `None` for a pass.
fn verdict<T>(check: Check<T>) -> Option<(&'static str, Severity, Status)> {
    check.err().map(|finding| (finding.rule.id, finding.severity, finding.rejection))
}

fn rule<T>(check: Check<T>) -> Option<&'static str> {
    verdict(check).map(|(rule, ..)| rule)
}

fn device(version: Version) -> Limits {
    Limits {
        name: "device#0".into(),
        level: Level { version: Some(version), ..Level::default() },
        platform: PlatformSupport { shown: Some(version), real: Some(version), ..PlatformSupport::default() },
        ..Limits::default()
    }
}

fn context_of(devices: impl IntoIterator<Item = Limits>) -> Devices {
    devices.into_iter().map(|device| &*Box::leak(Box::new(device))).collect::<Vec<_>>().leak()
}

fn buffer_of(size: usize, devices: Devices) -> Facts {
    Facts {
        devices,
        detail: Detail::Memory(Memory { size, ..Memory::default() }),
        ..Facts::new(Object::Buffer)
    }
}

#[test]
fn one_device_of_a_context_is_enough_and_an_unknown_limit_passes() {
    let allowing = |limit| Limits { max_allocation: limit, ..device(V3_0) };
    let create =
        |limits: [Option<u64>; 2]| verdict(buffer::create(0, 200, false, context_of(limits.map(allowing))));
    assert_eq!(create([Some(100), Some(200)]), None);
    assert_eq!(create([Some(100), None]), None);
    assert_eq!(
        create([Some(100), Some(199)]),
        Some(("app-allocation-size", Severity::Warning, Status::INVALID_BUFFER_SIZE))
    );

    let aligned = |bytes| Limits { base_alignment: Some(bytes), ..device(V3_0) };
    let parent = buffer_of(4096, context_of([aligned(512), aligned(128)]));
    assert_eq!(rule(buffer::create_sub_buffer(&parent, 0, 128, 8)), None);
    assert_eq!(rule(buffer::create_sub_buffer(&parent, 0, 64, 8)), Some("app-misaligned-sub-buffer"));
}

#[test]
fn a_vendors_flag_may_give_the_host_pointer_a_meaning() {
    assert_eq!(rule(flags::host_pointer(CL_MEM_READ_ONLY, false)), Some("app-host-pointer"));
    assert_eq!(rule(flags::host_pointer(CL_MEM_READ_ONLY | 1 << 29, false)), None);
}

#[test]
fn a_range_that_wraps_around_is_out_of_bounds() {
    let buffer = buffer_of(64, &[]);
    assert_eq!(rule(buffer::within(&buffer, 60, 4)), None);
    assert_eq!(rule(buffer::within(&buffer, 8, usize::MAX)), Some("app-out-of-bounds"));
    let far = Rectangle::new("", [0, usize::MAX, usize::MAX], [1, 1, 1], [0, 0]).unwrap();
    assert_eq!(rule(far.within(&buffer)), Some("app-out-of-bounds"));
}

fn launch_on(device: &Limits, needs_uniform_groups: bool, range: Range<'_>) -> Option<&'static str> {
    let kernel = Kernel::new(Signature { needs_uniform_groups, ..Signature::default() });
    rule(Target { kernel: &kernel, device, built: OnDevice::default() }.range(&range))
}

#[test]
fn groups_must_divide_unless_both_the_device_and_the_program_allow_otherwise() {
    let range = Range { offset: None, global: Some(&[8, 10]), local: Some(&[4, 4]) };
    let uniform = Limits { needs_uniform_groups: true, ..device(V3_0) };
    assert_eq!(launch_on(&device(V3_0), false, range), None);
    assert_eq!(launch_on(&device(V3_0), true, range), Some("app-work-group-size"));
    assert_eq!(launch_on(&uniform, false, range), Some("app-work-group-size"));
}

#[test]
fn an_empty_range_is_legal_from_2_1() {
    for global in [None, Some(&[0][..])] {
        let range = Range { offset: None, global, local: Some(&[7]) };
        assert_eq!(launch_on(&device(V2_0), true, range), Some("app-global-size"));
        assert_eq!(launch_on(&device(V2_1), true, range), None);
    }
}

#[test]
fn a_range_fits_the_devices_own_size_type() {
    let narrow = Limits { address_bits: Some(32), ..device(V3_0) };
    let from = |offset| Range { offset: Some(offset), global: Some(&[16]), local: None };
    assert_eq!(launch_on(&narrow, true, from(&[0xFFFF_FFEF])), None);
    assert_eq!(launch_on(&narrow, true, from(&[0xFFFF_FFF0])), Some("app-global-size"));
}

#[test]
fn a_required_size_is_not_held_against_the_kernels_limit() {
    let (kernel, device) = (Kernel::default(), device(V3_0));
    let launch = |required_work_group| {
        let built = OnDevice { max_work_group: Some(256), required_work_group, ..OnDevice::default() };
        let range = Range { offset: None, global: Some(&[512]), local: Some(&[512]) };
        rule(Target { kernel: &kernel, device: &device, built }.range(&range))
    };
    assert_eq!([None, Some([512, 1, 1])].map(launch), [Some("app-work-group-limit"), None]);
}

#[test]
fn local_memory_counts_the_kernel_and_its_arguments() {
    let device = Limits { local_memory: Some(1000), ..device(V3_0) };
    let with_argument = |bytes| {
        let kernel = Kernel { bindings: vec![Binding::Other, Binding::Local { bytes }], ..Kernel::default() };
        let built = OnDevice { local_memory: 400, ..OnDevice::default() };
        rule(Target { kernel: &kernel, device: &device, built }.local_memory())
    };
    assert_eq!([600, 601].map(with_argument), [None, Some("app-local-memory")]);
}

#[test]
fn only_a_source_is_1_x_by_default() {
    let needs_uniform = |options, is_source| Options::new(options).need_uniform_groups(is_source);
    assert!(needs_uniform("", true) && needs_uniform("-cl-std=CL2.0 -cl-std=CL1.2", true));
    assert!(!needs_uniform("", false) && !needs_uniform("-cl-std=CL3.0", true));
    assert!(!needs_uniform("-cl-std=CLC++", true));
    assert!(needs_uniform("-cl-std=CL2.0 -cl-uniform-work-group-size", false));
}

#[test]
fn a_vendors_option_passes_and_a_slip_does_not() {
    let compile =
        |options| rule(Options::new(options).check_for_compiling(&[], Status::INVALID_BUILD_OPTIONS));
    assert_eq!(compile("-O3 -cl-nv-verbose -cl-intel-no-prera-scheduling -D X -cl-mad-enable"), None);
    for slip in ["-cl-fast-relaxed-maths", "--cl-mad-enable", "-cl-std=1.2", "-w -I"] {
        assert_eq!(compile(slip), Some("app-build-options"), "{slip}");
    }
}

#[test]
fn a_newer_function_is_refused_only_where_the_driver_lacks_it() {
    let function = availability::EntryPoint { name: "clNew", slot: 0, since: V2_0, feature: None };
    let call_on =
        |device: Limits| availability::check(&function, &[&device]).err().map(|it| (it.severity, it.refuses));
    let platform =
        |shown, real| PlatformSupport { shown: Some(shown), real: Some(real), ..PlatformSupport::default() };
    assert_eq!(call_on(device(V2_0)), None);
    assert_eq!(call_on(device(V1_2)), Some((Severity::Error, true)));
    assert_eq!(
        call_on(Limits { platform: platform(V1_2, V3_0), ..device(V1_2) }),
        Some((Severity::Error, false))
    );
    assert_eq!(
        call_on(Limits { platform: platform(V3_0, V3_0), ..device(V1_2) }),
        Some((Severity::Warning, false))
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(256)
    })]

    #[test]
    fn rectangles_overlap_exactly_when_they_share_a_byte(
        [width, height, depth] in [1..5_usize, 1..4, 1..4],
        [row_gap, slice_gap] in [0..6_usize, 0..4],
    ) {
        let row = width + row_gap;
        let slice = row * (height + slice_gap);
        let rectangle = Rectangle::new("", [0; 3], [width, height, depth], [row, slice]).unwrap();
        let offset = |index: usize| index % width + index / width % height * row + index / (width * height) * slice;
        let bytes: HashSet<usize> = (0..width * height * depth).map(offset).collect();
        for distance in 0..slice * (depth + 1) {
            let shares_a_byte = bytes.iter().any(|byte| bytes.contains(&(byte + distance)));
            prop_assert_eq!(rectangle.overlaps_at(distance), shares_a_byte, "{}", distance);
        }
    }
}
