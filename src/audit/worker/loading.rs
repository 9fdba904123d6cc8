//! What ICD loaders need of a driver's library. clguard's own loading is more lenient, so that a
//! driver which they refuse can still be audited.

use super::platform::OpenPlatform;
use crate::audit::call::{DriverCall, LoaderStep, Place};
use crate::driver::vendors::Vendor;

pub fn test_library(platform: &OpenPlatform<'_>, vendor: &Vendor) {
    let test = |need: LoaderStep, is_met: &dyn Fn() -> bool, message: &str| {
        let place = Place { platform: platform.index, device: None };
        if platform.announcer.attempt(place, DriverCall::Loader(need), is_met) == Some(false) {
            platform.announcer.send_fault(need.fault(platform.index, message));
        }
    };
    let finds = |name| !vendor.address(name).is_null();
    test(
        LoaderStep::ListByLookup,
        &|| finds(c"clIcdGetPlatformIDsKHR"),
        "returned NULL. The function is exported, but Khronos's loader looks only here, and skips the driver",
    );
    test(
        LoaderStep::ListWithoutCount,
        &|| vendor.lists_without_count(),
        "failed with a NULL num_platforms, as loaders call it, so they skip the driver",
    );
    test(
        LoaderStep::InfoByName,
        &|| vendor.exports(c"clGetPlatformInfo") || finds(c"clGetPlatformInfo"),
        "returned NULL, and the function is not exported either, so ocl-icd skips the driver",
    );
    let is_icd2 = vendor.is_icd2(platform.handle);
    let message = match is_icd2 {
        true => {
            "the cl_khr_icd 2.0 tag is in clGetPlatformIDs but not in clUnloadCompiler, so Khronos's loader skips the platform"
        }
        false => {
            "the cl_khr_icd 2.0 tag is in clUnloadCompiler but not in clGetPlatformIDs, so loaders never give the platform its dispatch data"
        }
    };
    test(LoaderStep::BothTags, &|| is_icd2 == vendor.has_second_tag(platform.handle), message);
    test(
        LoaderStep::Icd2Functions,
        &|| {
            !is_icd2
                || (finds(c"clIcdGetFunctionAddressForPlatformKHR")
                    && finds(c"clIcdSetPlatformDispatchDataKHR"))
        },
        "the platform has the 2.0 tag, but clIcdGetFunctionAddressForPlatformKHR or clIcdSetPlatformDispatchDataKHR \
         is NULL, so Khronos's loader skips it",
    );
}
