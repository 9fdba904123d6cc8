//! Under `enforce`: what the shown device would refuse.

use super::call::Levels;
use super::catalog::{CL_STD, ENTRY_POINT, LIMIT_EXCEEDED, NOT_REPRODUCIBLE, PROGRAM_ESCAPES};
use crate::event::Finding;
use crate::spec::table::*;
use crate::spec::{Answers, Query, Snapshot, Status, Version};
use cl_sys::{
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D,
    CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D,
};

/// `hidden_feature` is the one that `function` needs, if the view has taken it away. Asking a
/// device for a feature that it really lacks is legal.
pub fn entry_point(
    function: &str,
    since: Version,
    hidden_feature: Option<&str>,
    levels: &Levels,
) -> Option<Finding> {
    const STATUS: Status = Status::INVALID_OPERATION;
    let shown = levels.shown.version?;
    // 3.4.1: a platform has the functions of its version.
    if levels.wanted.below(since) {
        let message = format!(
            "{function} came with OpenCL {since}; the application was shown {shown}. Returned {STATUS}."
        );
        return Some(ENTRY_POINT.found(message).refusing_with(STATUS));
    }
    if shown < since {
        let message =
            format!("the profile has OpenCL {since}, and this device only {shown}: not reproducible here");
        return Some(NOT_REPRODUCIBLE.found(message));
    }
    // Appendix H: an absent feature's functions fail.
    let feature = hidden_feature?;
    let message = format!("{function} needs the feature {feature}, which is hidden. Returned {STATUS}.");
    Some(ENTRY_POINT.found(message).refusing_with(STATUS))
}

pub fn program_escapes(origin: &str) -> Finding {
    PROGRAM_ESCAPES.found(format!("a program made from {origin} was not compiled against the view"))
}

/// The kernel languages of one device.
pub struct Languages<'a> {
    pub device: &'a str,
    pub levels: &'a Levels,
    pub shown: &'a [Version],
    /// What would be shown if the hardware covered the profile.
    pub wanted: &'a [Version],
}

/// `failure` is the status of a failed build or compilation.
pub fn language(options: &str, device: &Languages<'_>, failure: Status) -> Option<Finding> {
    const CXX: &str = "cl_ext_cxx_for_opencl";
    let std = options.split_whitespace().rev().find_map(|option| option.strip_prefix("-cl-std="))?;
    let upper = std.to_uppercase();
    let (is_shown, is_wanted) = if upper.starts_with("CLC++") {
        (device.levels.shown.lists(CXX), device.levels.wanted.lists(CXX))
    } else {
        let version: Version = upper.strip_prefix("CL")?.parse().ok()?;
        (device.shown.contains(&version), device.wanted.contains(&version))
    };
    if is_shown {
        return None;
    }
    if is_wanted {
        let message =
            format!("the profile has -cl-std={std} and this device lacks it: not reproducible here");
        return Some(NOT_REPRODUCIBLE.found(message));
    }
    // 5.8.6.5: the version is one that the device reports.
    let versions: Vec<String> = device.shown.iter().map(Version::to_string).collect();
    let message = format!(
        "-cl-std={std}, but {} has only OpenCL C {}. Returned {failure}.",
        device.device,
        versions.join(", ")
    );
    Some(CL_STD.found(message).refusing_with(failure))
}

/// The device that carries a profile.
pub struct Limits<'a> {
    pub profile: &'a Snapshot,
    pub hardware: &'a Snapshot,
}

#[derive(Clone, Copy, Default)]
pub struct Image {
    pub kind: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub layers: usize,
}

pub struct Launch {
    /// Empty where the driver chooses.
    pub work_group: Vec<u64>,
    pub local_memory: Option<u64>,
}

/// One amount, and the query that limits it.
struct Use {
    what: String,
    amount: u64,
    query: u32,
    /// Picks an entry of a limit that is a list.
    index: usize,
    status: Status,
}

impl Use {
    fn new(what: &str, amount: u64, query: u32, status: Status) -> Self {
        Self { what: what.into(), amount, query, index: 0, status }
    }

    fn limit_in(&self, answers: &Snapshot) -> Option<u64> {
        answers.int(self.query).or_else(|| answers.ints(self.query)?.get(self.index).copied())
    }
}

impl Limits<'_> {
    pub fn buffer(&self, size: usize) -> Option<Finding> {
        // 5.2.1: a buffer is no larger than the largest allocation.
        let size_for = |query| Use::new("the size in bytes", size as u64, query, Status::INVALID_BUFFER_SIZE);
        self.worst(&[size_for(CL_DEVICE_MAX_MEM_ALLOC_SIZE), size_for(CL_DEVICE_GLOBAL_MEM_SIZE)])
    }

    pub fn image(&self, image: Image) -> Option<Finding> {
        // 5.3.1: the device has images, and each side is within its type's limit.
        if self.profile.int(CL_DEVICE_IMAGE_SUPPORT) == Some(0) {
            let message = "the profile's device has no images. Returned CL_INVALID_OPERATION.";
            return Some(LIMIT_EXCEEDED.found(message).refusing_with(Status::INVALID_OPERATION));
        }
        let side = |what, size: usize, query| Use::new(what, size as u64, query, Status::INVALID_IMAGE_SIZE);
        let width = |query| side("the width", image.width, query);
        let height = |query| side("the height", image.height, query);
        let layers = side("the array size", image.layers, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
        let flat_width = width(CL_DEVICE_IMAGE2D_MAX_WIDTH);
        let flat_height = height(CL_DEVICE_IMAGE2D_MAX_HEIGHT);
        match image.kind {
            CL_MEM_OBJECT_IMAGE1D => self.worst(&[flat_width]),
            CL_MEM_OBJECT_IMAGE1D_BUFFER => self.worst(&[width(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE)]),
            CL_MEM_OBJECT_IMAGE1D_ARRAY => self.worst(&[flat_width, layers]),
            CL_MEM_OBJECT_IMAGE2D => self.worst(&[flat_width, flat_height]),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => self.worst(&[flat_width, flat_height, layers]),
            CL_MEM_OBJECT_IMAGE3D => self.worst(&[
                width(CL_DEVICE_IMAGE3D_MAX_WIDTH),
                height(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                side("the depth", image.depth, CL_DEVICE_IMAGE3D_MAX_DEPTH),
            ]),
            _ => None,
        }
    }

    pub fn launch(&self, launch: &Launch) -> Option<Finding> {
        // 5.10: the work-group fits the device and the kernel, and so does its local memory.
        let total = launch.work_group.iter().fold(1, |total: u64, &side| total.saturating_mul(side));
        let mut uses = Vec::new();
        for query in [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_KERNEL_WORK_GROUP_SIZE] {
            uses.push(Use::new("the work-group size", total, query, Status::INVALID_WORK_GROUP_SIZE));
        }
        for (index, &side) in launch.work_group.iter().enumerate() {
            let what = format!("the work-group size in dimension {index}");
            let side = Use::new(&what, side, CL_DEVICE_MAX_WORK_ITEM_SIZES, Status::INVALID_WORK_ITEM_SIZE);
            uses.push(Use { index, ..side });
        }
        if let Some(bytes) = launch.local_memory {
            let what = "the local memory used, in bytes,";
            uses.push(Use::new(what, bytes, CL_DEVICE_LOCAL_MEM_SIZE, Status::OUT_OF_RESOURCES));
        }
        self.worst(&uses)
    }

    /// The first that the profile refuses, or else the first that only the hardware cannot give.
    fn worst(&self, uses: &[Use]) -> Option<Finding> {
        uses.iter().filter_map(|used| self.check(used)).min_by_key(|finding| finding.severity)
    }

    fn check(&self, used: &Use) -> Option<Finding> {
        let Use { what, amount, status, .. } = used;
        let limit = used.limit_in(self.profile)?;
        let name = Query::by_value(used.query)?.name;
        if *amount > limit {
            let message = format!("{what} is {amount}; the profile's {name} is {limit}. Returned {status}.");
            return Some(LIMIT_EXCEEDED.found(message).refusing_with(*status));
        }
        let here = used.limit_in(self.hardware).filter(|here| amount > here)?;
        Some(NOT_REPRODUCIBLE.found(format!(
            "{what} is {amount}; the profile's {name} is {limit}, but this device's is {here}: not reproducible here"
        )))
    }
}

#[cfg(test)]
mod tests;
