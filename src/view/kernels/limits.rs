//! Works out what one device's view hides from its kernels, and the prelude that hides it.

use crate::spec::extensions::{FP16, FP64};
use crate::spec::features::{EXTENSION_MACROS, FEATURES, Feature};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Level, Snapshot, Value, Version};
use crate::view::View;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(super) prelude: String,
    pub(super) hides_halves: bool,
    /// The values of `-cl-std` that the shown device has, and those that the profile has.
    pub c_versions: Vec<Version>,
    pub wanted_c_versions: Vec<Version>,
    /// The features that the hardware has and the view takes away.
    pub hides: Vec<&'static str>,
}

impl Limits {
    pub(in crate::view) fn new(driver: &dyn Answers, view: &View, profile: Option<&Snapshot>) -> Self {
        let shown_c_versions = c_versions(&view.over(driver), &view.shown);
        let lacking = LackingFeatures::new(driver, view, profile);
        let on_hardware = lacking.features.iter().filter(|feature| feature.present(driver, &view.real));
        Self {
            prelude: prelude(driver, view, &lacking, &shown_c_versions),
            hides_halves: lacking.hides("fp16"),
            hides: on_hardware.map(|feature| feature.name).collect(),
            wanted_c_versions: wanted_c_versions(&shown_c_versions, view, profile),
            c_versions: shown_c_versions,
        }
    }

    /// Applications key their kernel caches on this string, so each view needs its own.
    pub(in crate::view) fn tag_driver_version(&self, driver: &dyn Answers, view: &mut View) {
        let hash = fnv_1a(&format!("{}{:?}", self.prelude, self.wanted_c_versions));
        let mut version = view.over(driver).bytes(CL_DRIVER_VERSION).unwrap_or_default();
        version.extend(format!(" clguard-{hash:08x}").bytes());
        view.changes.insert(CL_DRIVER_VERSION, Ok(Value::Text(version)));
    }
}

/// Unlike the standard hasher, this does not change with the compiler that built us.
fn fnv_1a(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The values that `-cl-std` may have.
pub fn c_versions(device: &dyn Answers, level: &Level) -> Vec<Version> {
    let Some(version) = level.version else { return RELEASED.into() };
    let listed = device.named(CL_DEVICE_OPENCL_C_ALL_VERSIONS).filter(|_| version >= V3_0);
    let highest = device.version(CL_DEVICE_OPENCL_C_VERSION).unwrap_or(version.min(V1_2));
    let has = |c: &Version| match &listed {
        Some(listed) => listed.iter().any(|entry| Version::unpack(entry.version) == *c),
        None if c.major == 3 => *c <= version,
        None => *c <= highest && (*c != V2_0 || version.major == 2 || highest == V2_0),
    };
    RELEASED.into_iter().filter(has).collect()
}

fn wanted_c_versions(shown: &[Version], view: &View, profile: Option<&Snapshot>) -> Vec<Version> {
    let mut wanted = shown.to_vec();
    if let Some(profile) = profile
        && profile.contains_key(&CL_DEVICE_VERSION)
    {
        wanted.extend(c_versions(profile, &view.wanted).into_iter().filter(|&c| view.wanted.at_least(c)));
    }
    wanted
}

/// The features that neither the shown device nor its profile has.
struct LackingFeatures {
    features: Vec<&'static Feature>,
    /// Without a clamp, nothing is hidden.
    is_clamped: bool,
}

impl LackingFeatures {
    fn new(driver: &dyn Answers, view: &View, profile: Option<&Snapshot>) -> Self {
        let shown = view.over(driver);
        let mut features = Vec::new();
        for feature in FEATURES {
            let in_profile = profile.is_some_and(|profile| feature.present(profile, &view.wanted));
            if !feature.present(&shown, &view.shown) && !in_profile {
                features.push(feature);
            }
        }
        Self { features, is_clamped: view.refuses }
    }

    fn hides(&self, name: &str) -> bool {
        self.is_clamped && self.features.iter().any(|feature| feature.name == name)
    }
}

fn prelude(driver: &dyn Answers, view: &View, lacking: &LackingFeatures, c_versions: &[Version]) -> String {
    let mut prelude = String::new();
    if lacking.hides("fp16") && view.real.lists(FP16) {
        prelude += &format!("#pragma OPENCL EXTENSION {FP16} : disable\n");
    }
    for name in hidden_macros(driver, view, lacking) {
        // Names come from the driver, which must not be able to add other text to a kernel.
        if is_identifier(&name) {
            prelude += &format!("#undef {name}\n");
        }
    }
    if lacking.hides("fp64") {
        hide_type(&mut prelude, "double", &["", "2", "3", "4", "8", "16"]);
    }
    if lacking.hides("fp16") {
        hide_type(&mut prelude, "half", &["2", "3", "4", "8", "16"]);
    }
    if view.shown.version < view.real.version {
        if let Some(version) = view.shown.version {
            cap_version_macro(&mut prelude, "__OPENCL_VERSION__", version);
        }
        if let Some(&version) = c_versions.last() {
            cap_version_macro(&mut prelude, "__OPENCL_C_VERSION__", version);
        }
    }
    prelude
}

fn hidden_macros(driver: &dyn Answers, view: &View, lacking: &LackingFeatures) -> BTreeSet<String> {
    /// Compilers define these whatever the device lists: (feature, macro).
    const UNLISTED: [(&str, &str); 4] =
        [("fp64", FP64), ("fp64", "__opencl_c_fp64"), ("fp16", FP16), ("images", "__IMAGE_SUPPORT__")];
    let mut macros: BTreeSet<String> =
        view.real.extensions.difference(&view.wanted.extensions).cloned().collect();
    macros.extend(hidden_feature_macros(driver, view, lacking));
    for (feature, name) in UNLISTED {
        if lacking.hides(feature) {
            macros.insert(name.into());
        }
    }
    macros
}

/// The entries of the driver's `CL_DEVICE_OPENCL_C_FEATURES` that kernels must not see.
fn hidden_feature_macros(driver: &dyn Answers, view: &View, lacking: &LackingFeatures) -> Vec<String> {
    let real = driver.named(CL_DEVICE_OPENCL_C_FEATURES).unwrap_or_default();
    if !view.real.at_least(V3_0) {
        return Vec::new();
    }
    let shown = view.over(driver).named(CL_DEVICE_OPENCL_C_FEATURES);
    let mut hidden = Vec::new();
    for entry in real {
        let name = entry.name;
        let is_unlisted = shown.as_ref().is_some_and(|shown| shown.iter().all(|entry| entry.name != name));
        let lost_its_feature = lacking.features.iter().any(|feature| feature.c_macro == Some(&name));
        let lost_its_extension = EXTENSION_MACROS.iter().any(|(prefix, extension)| {
            name.starts_with(prefix) && view.real.lists(extension) && !view.wanted.lists(extension)
        });
        if is_unlisted || lost_its_feature || lost_its_extension {
            hidden.push(name);
        }
    }
    hidden
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Makes each use of the type's vectors or conversions fail to compile, under a name that says why.
fn hide_type(prelude: &mut String, scalar: &str, widths: &[&str]) {
    for width in widths {
        for prefix in ["", "convert_", "as_"] {
            let name = format!("{prefix}{scalar}{width}");
            *prelude += &format!("#undef {name}\n#define {name} {name}_is_hidden_by_clguard\n");
        }
    }
}

fn cap_version_macro(prelude: &mut String, name: &str, version: Version) {
    let number = version.major * 100 + version.minor * 10;
    *prelude += &format!(
        "#if defined({name}) && {name} > {number}\n#undef {name}\n#define {name} {number}\n#endif\n"
    );
}
