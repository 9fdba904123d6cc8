//! Under `enforce`: what kernels may see and use. A prelude of preprocessor lines goes before the
//! application's source. It describes its own edits, so the source can be restored without state.

use super::View;
use crate::spec::extensions::{FP16, FP64};
use crate::spec::features::{EXTENSION_MACROS, FEATURES};
use crate::spec::table::*;
use crate::spec::version::*;
use crate::spec::{Answers, Level, Snapshot, Value, Version};
use std::collections::BTreeSet;

const HEAD: &str = "// clguard view, edits:";
const TAIL: &str = "#line 1\n";
const BOM: &[u8] = b"\xEF\xBB\xBF";
/// As long as the real name, and known to no compiler: the pragma then acts as on a device without it.
const FP16_DISGUISED: &str = "cl_khr_FP16";
/// Defining this in the build options makes the prelude fail the build.
pub const REFUSE_STD: &str = "CLGUARD_REFUSE_STD";

#[derive(Clone, Debug, Default)]
pub struct Limits {
    prelude: String,
    hides_halves: bool,
    /// The values of `-cl-std` that the shown device has, and those that the profile has.
    pub c_versions: Vec<Version>,
    pub wanted_c_versions: Vec<Version>,
    /// The features that the hardware has and the view takes away.
    pub hides: Vec<&'static str>,
}

fn c_versions(device: &dyn Answers, level: &Level) -> Vec<Version> {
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

impl Limits {
    pub(super) fn new(driver: &dyn Answers, view: &View, profile: Option<&Snapshot>) -> Self {
        let shown = view.over(driver);
        let in_profile = |feature: &&crate::spec::features::Feature| {
            profile.is_some_and(|profile| feature.present(profile, &view.wanted))
        };
        let lacking = || {
            FEATURES.iter().filter(|feature| !feature.present(&shown, &view.shown) && !in_profile(feature))
        };
        let lacks: Vec<&str> = lacking().map(|feature| feature.name).collect();

        let mut macros: BTreeSet<String> =
            view.real.extensions.difference(&view.wanted.extensions).cloned().collect();
        let real_features = driver
            .named(CL_DEVICE_OPENCL_C_FEATURES)
            .filter(|_| view.real.at_least(V3_0))
            .unwrap_or_default();
        let shown_features = shown.named(CL_DEVICE_OPENCL_C_FEATURES);
        let is_hidden = |name: &String| {
            shown_features.as_ref().is_some_and(|shown| shown.iter().all(|entry| entry.name != *name))
                || lacking().any(|feature| feature.c_macro == Some(name))
                || EXTENSION_MACROS.iter().any(|(prefix, extension)| {
                    name.starts_with(prefix) && !view.wanted.lists(extension) && view.real.lists(extension)
                })
        };
        macros.extend(real_features.into_iter().map(|entry| entry.name).filter(is_hidden));
        let hides = |feature: &str| view.refuses && lacks.contains(&feature);
        let always =
            [("fp64", FP64), ("fp64", "__opencl_c_fp64"), ("fp16", FP16), ("images", "__IMAGE_SUPPORT__")];
        macros.extend(always.into_iter().filter(|(feature, _)| hides(feature)).map(|(_, name)| name.into()));

        let mut prelude = String::new();
        if hides("fp16") && view.real.lists(FP16) {
            prelude += &format!("#pragma OPENCL EXTENSION {FP16} : disable\n");
        }
        // Names come from the driver, and must stay names.
        let is_identifier = |name: &&String| {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !name.starts_with(|c: char| c.is_ascii_digit())
        };
        prelude.extend(
            macros
                .iter()
                .filter(is_identifier)
                .filter(|name| !name.is_empty())
                .map(|name| format!("#undef {name}\n")),
        );
        for (feature, ty, widths) in [
            ("fp64", "double", &["", "2", "3", "4", "8", "16"][..]),
            ("fp16", "half", &["2", "3", "4", "8", "16"]),
        ] {
            let names = widths
                .iter()
                .flat_map(|width| ["", "convert_", "as_"].map(|prefix| format!("{prefix}{ty}{width}")));
            prelude.extend(
                names
                    .filter(|_| hides(feature))
                    .map(|name| format!("#undef {name}\n#define {name} {name}_is_hidden_by_clguard\n")),
            );
        }
        let c_shown = c_versions(&shown, &view.shown);
        let versions =
            [("__OPENCL_VERSION__", view.shown.version), ("__OPENCL_C_VERSION__", c_shown.last().copied())];
        for (name, version) in versions.into_iter().filter(|_| view.shown.version < view.real.version) {
            prelude.extend(version.map(|Version { major, minor }| {
                let number = major * 100 + minor * 10;
                format!("#if defined({name}) && {name} > {number}\n#undef {name}\n#define {name} {number}\n#endif\n")
            }));
        }
        let taken = lacking()
            .filter(|feature| feature.present(driver, &view.real))
            .map(|feature| feature.name)
            .collect();
        let mut wanted_c_versions = c_shown.clone();
        if let Some(profile) = profile.filter(|profile| profile.contains_key(&CL_DEVICE_VERSION)) {
            wanted_c_versions.extend(
                c_versions(profile, &view.wanted).into_iter().filter(|&c| Some(c) <= view.wanted.version),
            );
        }
        Self { prelude, hides_halves: hides("fp16"), c_versions: c_shown, wanted_c_versions, hides: taken }
    }

    /// Applications key their kernel caches on this string, so each view needs its own.
    pub(super) fn tag_driver_version(&self, driver: &dyn Answers, view: &mut View) {
        // FNV-1a: the tag must not change with the compiler that built us.
        let identity = format!("{}{:?}", self.prelude, self.wanted_c_versions);
        let hash = identity
            .bytes()
            .fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let version = view.over(driver).bytes(CL_DRIVER_VERSION).unwrap_or_default();
        view.changes.insert(
            CL_DRIVER_VERSION,
            Ok(Value::text([version, format!(" clguard-{hash:08x}").into_bytes()].concat())),
        );
    }
}

/// `source` as the compiler gets it, for a context with these devices.
pub fn with_prelude(devices: &[&Limits], source: &[u8]) -> Vec<u8> {
    let mut edits = String::new();
    // A byte order mark is legal only at the very start.
    let mut body = source.strip_prefix(BOM).inspect(|_| edits += " bom").unwrap_or(source).to_vec();
    if devices.iter().any(|device| device.hides_halves) {
        let is_pragma = |before: &[u8]| before.trim_ascii_end().ends_with(b"EXTENSION");
        for offset in 0..body.len() {
            if body[offset..].starts_with(FP16.as_bytes()) && is_pragma(&body[..offset]) {
                body[offset..offset + FP16.len()].copy_from_slice(FP16_DISGUISED.as_bytes());
                edits += &format!(" {offset}");
            }
        }
    }
    let preludes: BTreeSet<&str> = devices.iter().map(|device| device.prelude.as_str()).collect();
    let refusal = format!(
        "#ifdef {REFUSE_STD}\n#error clguard: the shown device lacks the OpenCL C version that -cl-std asks for\n#endif\n"
    );
    [format!("{HEAD}{edits}\n{refusal}{}{TAIL}", String::from_iter(preludes)).into_bytes(), body].concat()
}

/// The inverse of [`with_prelude`]; `None` for a source that has none.
pub fn without_prelude(source: &[u8]) -> Option<Vec<u8>> {
    let rest = source.strip_prefix(HEAD.as_bytes())?;
    let end = rest.windows(TAIL.len()).position(|window| window == TAIL.as_bytes())?;
    let edits = str::from_utf8(&rest[..end]).ok()?.lines().next()?;
    let mut body = rest[end + TAIL.len()..].to_vec();
    for offset in edits.split(' ').filter_map(|edit| edit.parse::<usize>().ok()) {
        body.get_mut(offset..)?.get_mut(..FP16.len())?.copy_from_slice(FP16.as_bytes());
    }
    Some([if edits.starts_with(" bom") { BOM } else { b"" }, &body].concat())
}

/// NVIDIA's and Oclgrind's messages ignore `#line`. Such a `FILE:LINE:COLUMN:` is known by the
/// source line that is quoted under it, and gets the application's own number.
pub fn renumber_log(log: &[u8], source: &[u8]) -> Option<Vec<u8>> {
    let (log, source) =
        (str::from_utf8(log).ok()?, str::from_utf8(source.strip_prefix(HEAD.as_bytes())?).ok()?);
    let source: Vec<&str> = source.lines().collect();
    let prelude = source.iter().position(|line| *line == TAIL.trim_end())? + 1;
    let renumbered = |message: &str, quoted: &str| {
        let (file, rest) = message.split_once(':')?;
        let (number, rest) = rest.split_once(':')?;
        let number = number.parse::<usize>().ok().filter(|&number| number > prelude)?;
        // Compilers expand tabs.
        let quotes = |line: usize| {
            source.get(line - 1).is_some_and(|line| line.split_whitespace().eq(quoted.split_whitespace()))
        };
        (quotes(number) && !quotes(number + prelude)).then(|| format!("{file}:{}:{rest}", number - prelude))
    };
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let line = |(index, &message): (usize, &&str)| {
        lines.get(index + 1).and_then(|quoted| renumbered(message, quoted)).unwrap_or_else(|| message.into())
    };
    Some(lines.iter().enumerate().map(line).collect::<String>().into_bytes())
}
