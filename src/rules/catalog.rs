//! Every rule, one entry each. Ids are stable: users mute them and keep them in baselines.
//!
//! An entry has the constant's name, the id, the highest severity, the sections of the unified
//! OpenCL API specification, an explanation and a fix. The explanation starts with the group or
//! setting that the rule needs, if any.

use crate::event::{Blame, Finding, Rule, Severity};
use crate::spec::Status;

macro_rules! rules {
    ($($blame:ident { $($name:ident $id:literal $severity:ident $section:literal $explanation:literal $fix:literal;)* })*) => {
        $($(
            pub static $name: Rule = Rule {
                id: $id,
                blame: Blame::$blame,
                severity: Severity::$severity,
                section: $section,
                explanation: $explanation,
                fix: $fix,
            };
        )*)*

        pub const COUNT: usize = [$($($id,)*)*].len();
        pub static ALL: [&Rule; COUNT] = [$($(&$name,)*)*];
    };
}

impl Rule {
    /// Findings are built only in `rules`.
    pub(super) fn found(&'static self, message: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            severity: self.severity,
            message: message.into(),
            rejection: Status::INVALID_VALUE,
            refuses: false,
            queries: Vec::new(),
            arguments: None,
            build_log: None,
            shows_stack: self.blame == Blame::Application,
        }
    }
}

pub fn by_id(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id.eq_ignore_ascii_case(id))
}

rules! {
    Application {
        BUFFER_TOO_SMALL "app-buffer-too-small" Error "4.1, 4.2"
            "The buffer is smaller than the answer. OpenCL never truncates: the call fails and the buffer holds nothing usable."
            "ask for the size first, with param_value = NULL";
        SCALAR_TOO_NARROW "app-scalar-too-narrow" Error "4.1, 4.2"
            "A scalar is read into a variable narrower than its type, so the call fails."
            "declare the variable with the query's own type";
        SCALAR_TOO_WIDE "app-scalar-too-wide" Warning "4.1, 4.2"
            "A 4-byte scalar is read into 8 bytes. The call succeeds, and the other 4 bytes keep whatever they held."
            "declare the variable with the query's own type";
        FITS_ONLY_CLAMPED "app-buffer-fits-only-clamped" Note "4.1, 4.2"
            "A buffer of a fixed size holds the clamped answer, but is too small for the driver's own."
            "ask for the size first, with param_value = NULL";
        QUERY_TOO_NEW "app-query-too-new" Error "3.4.1, 4.2"
            "The query came with a later version than the device's or platform's. Some drivers answer anyway; others refuse."
            "check the device's version, not only the platform's, before asking";
        QUERY_NEEDS_EXTENSION "app-query-needs-extension" Warning "4.2.1"
            "The query belongs to an extension that is not listed. Libraries probe this way on purpose, and handle the refusal."
            "look for the extension in the device's list before asking";
        QUERY_HIDDEN "app-query-hidden" Warning "3.4.1, 4.2"
            "The clamp refuses a query that the shown version or extensions lack. Frameworks probe this way on purpose, so this is reported once per device, and the other queries are listed at exit."
            "check the version and extensions first, or take the refusal as \"absent\"";
        WRONG_FUNCTION "app-query-wrong-function" Error "4.1, 4.2"
            "The name belongs to another info function."
            "call the function that the name belongs to";
        NULL_HANDLE "app-null-handle" Error "2 (Valid Object)"
            "A handle is NULL. Only a platform may be."
            "check the status of the call that should have made the object";
        NO_OUTPUT "app-no-output" Error "4.1, 4.2"
            "An enumeration has nowhere to put its result: both outputs are NULL, or the list has room for 0 entries."
            "pass NULL for the list to get the count, then a list of that length";
        INVALID_DEVICE_TYPE "app-invalid-device-type" Error "4.2"
            "The device type names no type. Unknown bits beside a known one are only a warning."
            "pass CL_DEVICE_TYPE_ALL or a combination of the type bits";
        CONTEXT_NO_DEVICES "app-context-no-devices" Error "4.4"
            "clCreateContext got a NULL or empty device list."
            "check that clGetDeviceIDs found a device";
        CONTEXT_USER_DATA "app-context-user-data" Error "4.4"
            "Context creation got user_data without a callback."
            "pass NULL as user_data when pfn_notify is NULL";
        CONTEXT_PLATFORM "app-context-invalid-platform" Error "4.4"
            "The value of CL_CONTEXT_PLATFORM is not a platform."
            "pass a handle from clGetPlatformIDs, or leave the property out";
        CONTEXT_PROPERTY "app-context-property" Error "4.4"
            "A context property is unknown, repeated, badly valued, or at odds with another."
            "give each supported property once, and end the list with a 0";
        MIXED_PLATFORMS "app-context-mixed-platforms" Error "4.4"
            "A context's devices are not all of its platform. Some drivers crash on this; `on-error=reject` keeps the call from them."
            "make one context per platform";
        PROPERTY_HIDDEN "app-context-property-hidden" Warning "4.4"
            "The clamp refuses a context property that the shown version or extensions lack."
            "check the version and extensions before passing the property";
        ENTRY_POINT "app-entry-point-unavailable" Error "3.4.1, appendix H"
            "Under `enforce`: the function is newer than the shown version, or needs a feature that is hidden."
            "check the version or the feature first, and fall back to an older function";
        CL_STD "app-cl-std-unsupported" Error "5.8.6.5"
            "Under `enforce`: the build asks for an OpenCL C version that the shown device lacks."
            "choose -cl-std from the OpenCL C versions that the device reports";
        LIMIT_EXCEEDED "app-limit-exceeded" Error "5.2.1, 5.3.1, 5.10"
            "Under `enforce`: a buffer, image, work-group or use of local memory is past the profile's limit."
            "query the limit and stay within it";
        PROGRAM_ESCAPES "app-program-escapes-view" Note "5.8.1"
            "Under `enforce`: a program made from a binary or IL was compiled elsewhere, so it may use what is hidden."
            "build from source to test the kernel against the view";
        CALL_FAILED "app-call-failed" Error "4, 5"
            "`calls`: the call failed with a status that means a mistake in its arguments, or in the state of its objects. It is a note where an earlier finding gave the cause."
            "look the status up under this function in the specification";
        CALL_DECLINED "app-call-declined" Warning "4, 5"
            "`calls`: the call failed with a status that a correct program can get too: this device lacks what was asked for, such as a size, a format or a feature. Programs try and fall back on purpose. Finding no device, or no answer to a vendor's query, is a note."
            "handle the status, or ask first what the device supports";
        BUILD_FAILED "app-build-failed" Warning "5.8.4, 5.8.5"
            "`calls`: a program failed to build, compile or link, or its options were refused. The finding carries the build log."
            "fix what the build log names";
    }
    Driver {
        OUT_OF_RESOURCES "driver-out-of-resources" Warning "4, 5"
            "`calls`: the driver had no memory or other resources for the call. Any call may fail this way. Some drivers also say so after a kernel has faulted."
            "release what is no longer needed, or ask for less";
        OVERRUN "driver-buffer-overrun" Error "4.1, 4.2"
            "The driver wrote past param_value_size. With the guard on, the application's memory was not touched."
            "write no more than param_value_size bytes";
        BYTES_UNWRITTEN "driver-bytes-unwritten" Error "4.1, 4.2"
            "The driver reported success and a size, but left part of the answer unwritten."
            "write every byte of the answer";
        SIZE_UNWRITTEN "driver-size-unwritten" Error "4.1, 4.2"
            "The driver reported success without storing the size."
            "store the size whenever param_value_size_ret is not NULL";
        WRONG_SIZE "driver-wrong-size" Error "4.1, 4.2"
            "The answer's size does not fit the query's type."
            "answer with the type that the specification gives";
        SIZE_MISMATCH "driver-size-mismatch" Error "4.1, 4.2"
            "The size probe and the read disagree about an answer that cannot change."
            "report the answer's own size, whatever buffer is offered";
        SHORT_BUFFER_ACCEPTED "driver-short-buffer-accepted" Error "4.1, 4.2"
            "The driver reported success for a buffer that is smaller than the answer."
            "return CL_INVALID_VALUE when param_value is not NULL and too small";
        BUFFER_REFUSED "driver-buffer-refused" Error "4.1, 4.2"
            "The driver refused a buffer that is large enough, or a size probe for an answer that it has."
            "accept any buffer of at least the answer's size, and ignore the size when param_value is NULL";
        MISSING_NUL "driver-missing-nul" Error "4.1"
            "A string does not end in NUL."
            "end the string with a NUL and count it in the size";
        EXTRA_NUL "driver-extra-nul" Note "4.1"
            "A string's size counts bytes after its NUL. Applications that trust the size get NULs in their text."
            "report the string's length plus one";
        MALFORMED_VERSION "driver-malformed-version" Error "4.1, 4.2"
            "A version string is not `OpenCL X.Y text` or `OpenCL C X.Y text`. No version is guessed, and none is clamped."
            "follow the grammar: applications read the digits by position";
        VERSION_SPACE "driver-version-missing-space" Warning "4.1, 4.2"
            "A version string has no space after its number. It is understood, but the grammar has that space."
            "add a space, even when no text follows";
        MALFORMED_PROFILE "driver-malformed-profile" Error "4.1, 4.2"
            "A profile string is neither FULL_PROFILE nor EMBEDDED_PROFILE."
            "answer one of the two strings exactly";
        MALFORMED_LIST "driver-malformed-list" Error "4.1, 4.2"
            "A list of names has a duplicate, a wrong separator or an entry of the wrong form."
            "list each name once, in the form that the specification gives";
        OUT_OF_RANGE "driver-value-out-of-range" Error "4.2, 5"
            "A bool or core enum has a value that its type lacks."
            "answer one of the type's values; a cl_bool is 0 or 1";
        WORK_ITEM_SIZES "driver-invalid-work-item-sizes" Error "4.2"
            "CL_DEVICE_MAX_WORK_ITEM_SIZES has fewer than three entries, or a 0."
            "report at least three sizes of at least 1";
        REFUSED_QUERY "driver-refused-query" Error "4.1, 4.2, 5"
            "The driver refused a query that its version or one of its extensions requires. For vendor extensions and revised ones this is a warning."
            "answer the query, or stop reporting what requires it";
        EMPTY_DEVICE_LIST "driver-empty-device-list" Error "4.2"
            "clGetDeviceIDs reported success and no device."
            "return CL_DEVICE_NOT_FOUND";
        DEFAULT_DEVICE "driver-default-device" Error "4.2"
            "The platform has devices, but CL_DEVICE_TYPE_DEFAULT does not give exactly one."
            "make one device the default";
        CONTEXT_RESULT "driver-context-result" Error "4.4"
            "Context creation returned a context with an error, or NULL with success."
            "return a context exactly when the status is CL_SUCCESS";
        TOO_LARGE "driver-answer-too-large" Note "4.1"
            "The answer's size is over 256 MiB, the most that clguard examines. It was passed through unchecked."
            "check that the size is meant";
        NOT_REPRODUCIBLE "driver-below-profile" Note "3.4.1"
            "The profile allows what the application asked for, but the local device lacks it. The application is not at fault."
            "use a device that covers the profile";
        CRASH "driver-crash" Error "4.1"
            "Audit: the driver crashed in a call."
            "run the reproducer, or the audit with --in-process, under a debugger";
        HANG "driver-hang" Error "4.1"
            "Audit: a call did not return within the timeout."
            "run the reproducer, or the audit with --in-process, under a debugger";
        UNSTABLE "driver-unstable-answer" Error "4.1, 4.2"
            "Audit: an answer that cannot change differs between two calls."
            "look for uninitialised memory, or for a dependence on the buffer or on param_value_size_ret";
        WRONG_ERROR "driver-wrong-error" Error "4.1, 4.2, 4.4"
            "Audit: a bad call failed with another error than the one specified."
            "return the error that the specification names";
        BAD_CALL_ACCEPTED "driver-bad-call-accepted" Error "4.1, 4.2, 4.4"
            "Audit: a call that must fail succeeded."
            "validate the arguments";
        GOOD_CALL_REFUSED "driver-good-call-refused" Error "4.2, 4.4"
            "Audit: a valid enumeration or context creation failed."
            "accept the call";
        UNLISTED_ANSWER "driver-answers-unlisted-query" Note "4.2"
            "Audit: the driver answers a query that its version and extensions lack. That hides applications' mistakes."
            "return CL_INVALID_VALUE";
        BELOW_MINIMUM "driver-below-minimum" Error "4.2, 7"
            "Audit: a limit or capability is below the minimum for the device's version and profile."
            "raise the limit, or report a version or profile that it meets";
        MISSING_EXTENSION "driver-missing-extension" Error "4.2.1"
            "Audit: an extension that the device's version requires is not listed."
            "list the extension";
        MISSING_ENTRY_POINT "driver-missing-entry-point" Error "3.4.1, appendix H"
            "Audit: the dispatch table has no function for an entry point of the platform's version. Calling it crashes."
            "provide the function; for an optional feature it returns an error";
        INCONSISTENT "driver-inconsistent-answers" Error "4.1, 4.2, 5"
            "Audit: two answers contradict each other."
            "derive both from one source";
        FEATURE_MISMATCH "driver-feature-mismatch" Error "appendix H"
            "Audit: an optional feature is present by one query and absent by another."
            "make the feature's queries, extension and OpenCL C macro agree";
        WRONG_VALUE "driver-wrong-value" Error "4.2, 4.4, 5"
            "Audit: an answer is not what the specification prescribes for this object, given how it was made."
            "answer with the object's own state";
        REFUSED_BY_LOADER "driver-refused-by-loader" Error "cl_khr_icd"
            "Audit: the library or its .icd file lacks something that Khronos's loader or ocl-icd needs, so applications do not get the driver."
            "follow cl_khr_icd, and try the driver under both loaders";
        OBJECT_UNAVAILABLE "driver-object-unavailable" Note "5"
            "Audit: an object could not be made, so its queries were not tested."
            "find out why the call failed";
    }
}
