//! The devices that views are tested on: captured ones, and seeded variants of them for what no driver
//! here is, such as a 2.x, embedded or CUDA device. The variants are made without the code under test.

use crate::profile;
use crate::spec::extensions::{self, DEPTH_IMAGES, IMAGE2D_FROM_BUFFER};
use crate::spec::features::{EXTENSION_MACROS, FEATURES, Feature};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Function, Level, Query, Snapshot, Value};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use std::path::Path;
use std::sync::LazyLock;

const VARIANTS_OF_EACH: usize = 10;

pub static DEVICES: LazyLock<Vec<Snapshot>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/profiles");
    let mut runner = TestRunner::deterministic();
    let mut devices = Vec::new();
    for name in ["intel-cpu.toml", "pocl-7.toml", "pocl-rusticl.json", "oclgrind.json"] {
        for captured in profile::read(&folder.join(name)).unwrap().devices {
            devices.push(captured.answers.clone());
            for _ in 0..VARIANTS_OF_EACH {
                let variant = variants().new_tree(&mut runner).unwrap().current();
                devices.push(variant.of(captured.answers.clone()));
            }
        }
    }
    devices
});

#[derive(Debug)]
struct Variant {
    version: Version,
    without: Vec<&'static str>,
    embedded: bool,
    /// Counts only at 3.0 with images, as on NVIDIA's devices.
    cuda: bool,
    /// Global memory, as a multiple of the largest allocation. 1.x allows up to 4.
    memory_ratio: u64,
}

fn variants() -> impl Strategy<Value = Variant> {
    let features: Vec<&str> = FEATURES.iter().map(|feature| feature.name).collect();
    let versions = select(&[V1_0, V1_1, V1_2, V2_0, V2_1, V2_2, V3_0, V3_0, V3_0][..]);
    let parts = (versions, subsequence(features, 0..5), prop::bool::weighted(0.2), any::<bool>(), 1..9u64);
    parts.prop_map(|(version, without, embedded, cuda, memory_ratio)| Variant {
        version,
        without,
        embedded,
        cuda,
        memory_ratio,
    })
}

impl Variant {
    fn of(&self, mut device: Snapshot) -> Snapshot {
        let version = self.version.min(device.version(CL_DEVICE_VERSION).unwrap());
        let is_cuda = self.cuda && version == V3_0;
        set_version(&mut device, version, if is_cuda { "CUDA" } else { "generated" });
        let mut removed = Vec::new();
        for feature in FEATURES {
            let is_chosen =
                self.without.contains(&feature.name) || (is_cuda && feature.name == "image2d-from-buffer");
            let lost_prerequisite = feature.needs.iter().any(|needed| removed.contains(needed));
            if lost_prerequisite || (is_chosen && !feature.mandatory.contains(&version)) {
                remove_feature(&mut device, feature);
                removed.push(feature.name);
            }
        }
        if is_cuda {
            remove_extensions(&mut device, |name| name == DEPTH_IMAGES || name == IMAGE2D_FROM_BUFFER);
        }
        if self.embedded {
            device.insert(CL_DEVICE_PROFILE, Ok(Value::text("EMBEDDED_PROFILE")));
        }
        let allocation = device.int(CL_DEVICE_MAX_MEM_ALLOC_SIZE).unwrap();
        device.insert(CL_DEVICE_GLOBAL_MEM_SIZE, Ok(Value::Int(allocation * self.memory_ratio)));
        // So that a failure's message tells which variant it was.
        let name = format!("{} {self:?}", device.label(CL_DEVICE_NAME));
        device.insert(CL_DEVICE_NAME, Ok(Value::text(name)));
        remove_unavailable_queries(&mut device);
        device
    }
}

fn set_version(device: &mut Snapshot, version: Version, vendor_text: &str) {
    let c_version = if version.major == 2 { V2_0 } else { version.min(V1_2) };
    for (prefix, string, numeric, version) in [
        (OPENCL, CL_PLATFORM_VERSION, CL_PLATFORM_NUMERIC_VERSION, version),
        (OPENCL, CL_DEVICE_VERSION, CL_DEVICE_NUMERIC_VERSION, version),
        (OPENCL_C, CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, c_version),
    ] {
        device.insert(string, Ok(Value::text(format!("{prefix}{version} {vendor_text}"))));
        device.insert(numeric, Ok(Value::Int(version.pack().into())));
    }
    if let Some(Ok(Value::Named(all))) = device.get_mut(&CL_DEVICE_OPENCL_C_ALL_VERSIONS) {
        all.retain(|entry| Version::unpack(entry.version) <= version);
    }
    remove_extensions(device, |name| extensions::lowest_version(name) > version);
}

fn remove_feature(device: &mut Snapshot, feature: &Feature) {
    for query in feature.queries() {
        match device.get_mut(&query) {
            Some(Ok(Value::Int(bits))) if query == feature.query => *bits &= !feature.bits,
            Some(Ok(Value::Int(limit))) => *limit = 0,
            Some(Ok(Value::Text(text))) => text.clear(),
            Some(Ok(Value::Named(entries))) => entries.clear(),
            _ => {}
        }
    }
    remove_named(device, CL_DEVICE_OPENCL_C_FEATURES, |name| feature.c_macro == Some(name));
    remove_extensions(device, |name| feature.owns(name));
}

fn remove_extensions(device: &mut Snapshot, is_removed: impl Fn(&str) -> bool) {
    for (string, versioned) in [
        (CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION),
        (CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION),
    ] {
        let mut names = device.words(string).unwrap();
        names.retain(|name| !is_removed(name));
        device.insert(string, Ok(Value::text(names.join(" "))));
        remove_named(device, versioned, &is_removed);
    }
    for (prefix, extension) in EXTENSION_MACROS {
        if is_removed(extension) {
            remove_named(device, CL_DEVICE_OPENCL_C_FEATURES, |name| name.starts_with(prefix));
        }
    }
}

fn remove_named(device: &mut Snapshot, query: u32, is_removed: impl Fn(&str) -> bool) {
    if let Some(Ok(Value::Named(entries))) = device.get_mut(&query) {
        entries.retain(|entry| !is_removed(&entry.name));
    }
}

fn remove_unavailable_queries(device: &mut Snapshot) {
    let device_level = Level::of_device(device);
    let platform_level = Level::of_platform(device).joined([&device_level]);
    device.retain(|&query, _| {
        let row = Query::by_value(query).unwrap();
        let level = if row.function == Function::Platform { &platform_level } else { &device_level };
        level.permits(row)
    });
}

#[test]
fn the_devices_cover_every_version_and_kind() {
    for version in RELEASED {
        assert!(DEVICES.iter().any(|device| device.version(CL_DEVICE_VERSION) == Some(version)), "{version}");
    }
    assert!(DEVICES.iter().any(|device| device.is_embedded_device()));
    assert!(DEVICES.iter().any(|device| !device.has(CL_DEVICE_IMAGE_SUPPORT)));
    assert!(DEVICES.iter().any(|device| !crate::view::angle::additions(device).is_empty()));
}
