//! What ICD loaders need of a driver's library. clguard's own loading is more lenient, so that a
//! driver which they refuse can still be audited.

use super::platform::OpenPlatform;
use crate::audit::call::{DriverCall, LoaderStep, Place};
use crate::driver::vendors::Vendor;

pub fn test(platform: &OpenPlatform<'_>, vendor: &Vendor) {
    let finds = |name| !vendor.address(name).is_null();
    require(
        platform,
        LoaderStep::ListByLookup,
        || finds(c"clIcdGetPlatformIDsKHR"),
        "returned NULL. The function is exported, but Khronos's loader looks only here, and skips the driver",
    );
    require(
        platform,
        LoaderStep::ListWithoutCount,
        || vendor.lists_without_count(),
        "failed with a NULL num_platforms, as loaders call it, so they skip the driver",
    );
    require(
        platform,
        LoaderStep::InfoByName,
        || vendor.exports(c"clGetPlatformInfo") || finds(c"clGetPlatformInfo"),
        "returned NULL, and the function is not exported either, so ocl-icd skips the driver",
    );
    let is_icd2 = vendor.is_icd2(platform.handle);
    let message = if is_icd2 {
        "the cl_khr_icd 2.0 tag is in clGetPlatformIDs but not in clUnloadCompiler, so Khronos's loader skips the platform"
    } else {
        "the cl_khr_icd 2.0 tag is in clUnloadCompiler but not in clGetPlatformIDs, so loaders never give the platform its dispatch data"
    };
    require(platform, LoaderStep::BothTags, || is_icd2 == vendor.has_second_tag(platform.handle), message);
    let icd2_functions = [c"clIcdGetFunctionAddressForPlatformKHR", c"clIcdSetPlatformDispatchDataKHR"];
    require(
        platform,
        LoaderStep::Icd2Functions,
        || !is_icd2 || icd2_functions.into_iter().all(finds),
        "the platform has the 2.0 tag, but clIcdGetFunctionAddressForPlatformKHR or clIcdSetPlatformDispatchDataKHR \
         is NULL, so Khronos's loader skips it",
    );
}

fn require(platform: &OpenPlatform<'_>, step: LoaderStep, passes: impl FnOnce() -> bool, message: &str) {
    let place = Place { platform: platform.index, device: None };
    if platform.announcer.attempt(place, DriverCall::Loader(step), passes) == Some(false) {
        platform.announcer.send_fault(step.fault(platform.index, message));
    }
}
