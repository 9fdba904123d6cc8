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
            place: None,
            related: Vec::new(),
            is_trial: false,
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
            "`calls` or `enforce`: the function is newer than the platform's shown version. It is refused if the driver's own version lacks it, since that would crash. It is a warning if only the device is older. `enforce` also refuses one whose feature is hidden."
            "check the version or the feature first, and fall back to an older function";
        CL_STD "app-cl-std-unsupported" Error "5.8.6.5"
            "`calls` or `enforce`: the build asks for an OpenCL C version that the shown device lacks. Without `enforce` it is a warning, since programs try one and fall back."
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
        INVALID_ARGUMENT "app-invalid-argument" Error "5"
            "`calls`: a required pointer is NULL or cannot be read, a count is at odds with its list, or a value is none of those that the function takes."
            "pass what the message names";
        CONTEXT_MISMATCH "app-context-mismatch" Error "5"
            "`calls`: the objects of one call, or a kernel and its argument, belong to different contexts."
            "make the objects in one context, or copy the data through the host";
        DEVICE_MISMATCH "app-device-mismatch" Error "5.1, 5.8"
            "`calls`: a device is not one of the context's or the program's."
            "pass a device that the context was made with";
        FEATURE_UNSUPPORTED "app-feature-unsupported" Warning "appendix H"
            "`calls`: the function needs an optional feature that the device lacks. Programs may try it and fall back."
            "ask the device for the feature first";
        PROPERTY "app-property" Error "5.1, 5.7"
            "`calls`: a queue's or a sampler's property is repeated, badly valued or at odds with another. One that only this device lacks is a warning."
            "give each property once, with one of its values, and end the list with a 0";
        MEM_FLAGS "app-mem-flags" Error "5.2, 5.3, 5.4, 5.6"
            "`calls`: flags exclude each other, are not allowed in this function, or allow more than the parent object does."
            "pass at most one flag of each group";
        HOST_POINTER "app-host-pointer" Error "5.2.1, 5.3.1"
            "`calls`: host_ptr and the flags disagree."
            "pass a pointer with CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, and NULL without them";
        ALLOCATION_SIZE "app-allocation-size" Error "5.2.1, 5.3.1, 5.4.1, 5.6.1"
            "`calls`: a buffer, image, pipe or shared allocation is empty, or past the limit of every device of its context. Programs try a size and fall back, so one past a limit is a warning at first. It becomes an error if the driver accepts it, or if the program ends without another allocation."
            "query the limit and stay within it, and allocate nothing for an empty array";
        MISALIGNED "app-misaligned-sub-buffer" Error "5.2.1"
            "`calls`: a sub-buffer's origin is no multiple of the device's base alignment. Some drivers accept it."
            "round the origin to CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits";
        OUT_OF_BOUNDS "app-out-of-bounds" Error "5.2, 5.3, 5.6"
            "`calls`: a range or a region reaches past the end of its buffer, image or shared allocation."
            "count a buffer's offsets and sizes in bytes, and an image's in pixels";
        REGION "app-region" Error "5.2.2, 5.2.4, 5.3.3"
            "`calls`: a region is empty, or a pitch does not fit it."
            "give an unused side as 1, and pitches in bytes or as 0";
        COPY_OVERLAP "app-copy-overlap" Error "5.2.2, 5.3.3, 5.6.1"
            "`calls`: a copy's source and destination overlap."
            "copy through a second buffer";
        FILL_PATTERN "app-fill-pattern" Error "5.2.3, 5.6.1"
            "`calls`: a pattern's size is no power of two up to 128, or does not divide the offset and the size."
            "pass the size of one scalar or vector, and offset and size in bytes";
        HOST_ACCESS "app-host-access" Error "5.2.2, 5.2.4, 5.3.3"
            "`calls`: the host reads, writes or maps an object whose flags forbid that."
            "leave out the CL_MEM_HOST_ flag, or copy through another buffer";
        IMAGE_FORMAT "app-image-format" Error "5.3.1.1, 5.3.3"
            "`calls`: an image format is not valid, or a copy's two formats differ. One that only this context lacks is a warning."
            "choose a format from clGetSupportedImageFormats";
        IMAGE_DESCRIPTOR "app-image-descriptor" Error "5.3.1.2"
            "`calls`: an image's type, pitches and memory object do not fit together."
            "zero the descriptor, then set only the fields that the type uses";
        SVM_POINTER "app-svm-pointer" Error "5.6.1"
            "`calls`: a pointer that is freed is not the start of an allocation of this context."
            "free the pointer that the allocation returned, in the same context";
        BUILD_OPTIONS "app-build-options" Warning "5.8.6, 5.8.7"
            "`calls`: an option is misspelt, lacks its value, or belongs to another step. Drivers differ over whether they mind."
            "correct the option, or leave it out";
        PROGRAM_STATE "app-program-state" Error "5.8, 5.9.1"
            "`calls`: the program is not in the state that the call needs: it has no executable, still has kernels, or was made in a way that rules this step out."
            "check that the build succeeded, and release all kernels before building again";
        KERNEL_NAME "app-kernel-name" Error "5.9.1"
            "`calls`: the program has no kernel of that name. The finding lists those that it has."
            "check the name, and that the function is declared as a kernel";
        ARG_INDEX "app-kernel-arg-index" Error "5.9.2"
            "`calls`: the kernel has no argument of that index."
            "count the kernel's arguments from 0";
        ARG_SIZE "app-kernel-arg-size" Error "5.9.2"
            "`calls`: the size is not that of the argument's type."
            "pass a variable of the matching cl_ type, and its size";
        ARG_VALUE "app-kernel-arg-value" Error "5.9.2"
            "`calls`: the value is not of the kind that the argument takes. What is certainly no object, where one belongs, is refused."
            "pass the address of a matching object or value, and NULL for local memory";
        ARG_ACCESS "app-kernel-arg-access" Error "5.9.2"
            "`calls`: an image's flags forbid the access that the argument is declared with."
            "create the image with flags that allow the kernel's access";
        ARG_UNSET "app-kernel-arg-unset" Error "5.10"
            "`calls`: a kernel is launched with an argument that was never set."
            "set every argument, and check each clSetKernelArg's status";
        GLOBAL_SIZE "app-global-size" Error "5.10"
            "`calls`: the number of dimensions, the global size or the offset is not valid on this device."
            "pass 1 to 3 dimensions, and launch nothing for an empty range";
        WORK_GROUP_SIZE "app-work-group-size" Error "5.10"
            "`calls`: the local size is 0, does not divide the global size, or is not the kernel's reqd_work_group_size."
            "round the global size up to a multiple of the local size, or pass NULL as the local size";
        WORK_GROUP_LIMIT "app-work-group-limit" Error "5.10"
            "`calls`: the work-group is larger than the kernel or the device allows. Programs try a size and fall back, so it is a warning at first. It becomes an error if the driver accepts it, or if the program ends without another launch."
            "stay within CL_KERNEL_WORK_GROUP_SIZE and CL_DEVICE_MAX_WORK_ITEM_SIZES";
        LOCAL_MEMORY "app-local-memory" Error "5.10"
            "`calls`: the kernel and its arguments need more local memory than the device has. Like a work-group past its limit, it is a warning at first, except on PoCL, which aborts."
            "stay within CL_DEVICE_LOCAL_MEM_SIZE";
        CONSTANT_MEMORY "app-constant-memory" Error "4.2, 5.10"
            "`calls`: a buffer is too large for a constant argument, or the kernel has too many of those. Like a work-group past its limit, it is a warning at first."
            "declare the argument as global const";
        WAIT_LIST "app-wait-list" Error "5.2, 5.10, 5.11"
            "`calls`: a wait list is at odds with its count, or holds the place for the command's own event. Some drivers accept both."
            "pass NULL for an empty list, and a separate variable for the new event";
        EVENT_STATUS "app-event-status" Error "5.11"
            "`calls`: a status is set on an event that is no user event, is set twice, or is none that the function takes. Waiting for an event that has failed is a warning."
            "set a user event once, to CL_COMPLETE or a negative number";
        PROFILING "app-profiling-unavailable" Error "5.14"
            "`calls`: an event has no times: its queue lacks profiling, it is a user event, or its command is not complete."
            "create the queue with CL_QUEUE_PROFILING_ENABLE, and wait for the event first";
        USE_AFTER_RELEASE "app-use-after-release" Error "2 (Reference Count), 5.9.2"
            "`lifetimes`: an object or a shared allocation is used after the application released it: as an argument of the call, in a wait list, or as a launched kernel's argument. The call is refused."
            "keep a reference for as long as the object is used; a kernel holds none on its arguments";
        DOUBLE_RELEASE "app-double-release" Error "2 (Reference Count)"
            "`lifetimes`: an object is released, or a shared allocation freed, more often than it was made and retained. The call is refused."
            "give each reference one owner; a handle from a query brings none";
        KEPT_ALIVE "app-handle-kept-alive" Note "2 (Reference Count)"
            "`lifetimes`: an object is used after the application's last release, while a child keeps it alive. The specification calls the handle invalid, but drivers allow it."
            "retain the object for as long as it is used";
        WRONG_KIND "app-wrong-handle-kind" Error "2 (Valid Object)"
            "`lifetimes` or `calls`: a handle is of another kind than the function takes. One of another C type is refused."
            "check the order of the arguments, and any cast";
        INVALID_HANDLE "app-invalid-handle" Error "2 (Valid Object)"
            "`lifetimes`: a handle is no object at all: it was never set, lies past the end of an array, or was released long ago. The call is refused."
            "check the status of the call that should have made the object, and the length of its array";
        LEAK "app-leak" Warning "2 (Reference Count)"
            "`lifetimes`: objects were never released. A place that made 16 or more of them is a warning. The rest are one note."
            "release each object, and pass NULL for an event that is not needed";
        GROWING_LEAK "app-leak-growing" Warning "2 (Reference Count)"
            "`lifetimes`: the program holds thousands of objects from one place, and their number keeps growing."
            "release each object, and pass NULL for an event that is not needed";
        RACE "app-race" Error "3.2, 5.11, appendix A"
            "`ordering`: two commands touch the same bytes, one of them writes, and nothing orders them. With a kernel it is a warning, since the kernel may use only a part of its argument."
            "put the earlier command's event in the later one's wait list, or wait for it first";
        HOST_RACE "app-host-race" Error "5.2.2"
            "`ordering`: two transfers use the same host memory, one of them writes it, and nothing orders them."
            "give each transfer host memory of its own, or order them with an event";
        BLOCKING_WRITE "app-blocking-write-unordered" Note "5.2.2"
            "`ordering`: only the return of a blocking write orders it before a command of another queue. That is allowed, but Intel's CPU driver returns once it has copied the source, and gives stale data."
            "call clFinish after the write, or wait for its event";
        USE_WHILE_MAPPED "app-use-while-mapped" Error "5.5.3"
            "`ordering`: a command writes to a mapped region, or reads one that is mapped for writing. With a kernel it is a warning."
            "unmap the region first";
        MAP_OVERLAP "app-map-overlap" Error "5.5.3"
            "`ordering`: two regions that are mapped for writing overlap. If one is mapped only for reading, it is a warning."
            "unmap the first region, or map one that covers both";
        NOT_MAPPED "app-unmap-not-mapped" Error "5.5.2"
            "`ordering`: the pointer to unmap is none that a map of this object has returned, or it has been unmapped already."
            "unmap each pointer once, unchanged, and from the object that it was mapped from";
        RELEASED_WHILE_MAPPED "app-release-while-mapped" Warning "5.5.2"
            "`ordering`: the last reference to a memory object is released while it is mapped. Some drivers then never free it."
            "unmap it first";
        SOURCE_CHANGED "app-write-source-changed" Error "5.2.2"
            "`ordering`: the host memory of a non-blocking write changed or was freed before the application could know that the write was complete. If the write waited for a user event, it is a warning."
            "wait for the write's event before reusing the memory, or make the write blocking";
        READ_NOT_AWAITED "app-read-not-awaited" Warning "5.2.2"
            "`ordering`: the program ended, and nothing had told it that a non-blocking read was complete."
            "wait for the read's event or call clFinish before using the data, or make the read blocking";
        MISSING_FLUSH "app-missing-flush" Warning "5.15"
            "`ordering`: the program waits for a command whose queue was never flushed, by polling it or through a command of another queue. A driver that batches commands never starts it."
            "call clFlush on the command's queue";
        USER_EVENT_ABANDONED "app-user-event-abandoned" Error "5.11"
            "`ordering`: the last reference to a user event is released before its status is set, while commands wait for it. They never run, and a wait for them hangs."
            "set the status first; a negative one cancels the commands";
        BLOCKING_IN_CALLBACK "app-blocking-in-callback" Error "5.5.1, 5.11"
            "`ordering`: a callback makes a call that blocks. The driver may be calling it on the thread that would end the wait."
            "have the callback wake a thread of the application's, which makes the call";
        KERNEL_SHARED "app-kernel-shared" Error "appendix A"
            "`ordering`: a thread sets a kernel's argument while another thread sets one or launches the kernel."
            "give each thread a kernel object of its own, or hold a lock from the first clSetKernelArg to the launch";
        ARGUMENT_OVERWRITTEN "app-kernel-arg-overwritten" Warning "appendix A"
            "`ordering`: a thread sets a kernel's argument, another thread sets it too, and the first launches the kernel with the other's value."
            "give each thread a kernel object of its own, or hold a lock from the first clSetKernelArg to the launch";
        KERNEL_OUT_OF_BOUNDS "app-kernel-out-of-bounds" Error "3.3"
            "`memory`: a kernel wrote into the 4,096 bytes before or after a buffer or a shared allocation."
            "have the kernel compare its index with the number of elements, or make the buffer larger";
        READ_ONLY_WRITTEN "app-read-only-written" Error "5.2.1"
            "`memory`: a kernel changed a CL_MEM_READ_ONLY buffer."
            "choose the flags by what kernels do with the buffer, not by what the host does";
        UNINITIALIZED_READ "app-uninitialized-read" Warning "5.2.1"
            "`memory`: a transfer, or a kernel's read-only argument, reads a memory object that nothing has written. Many drivers give zeros at first, and others whatever was there."
            "fill or write the object first, or make it with CL_MEM_COPY_HOST_PTR";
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
            "Audit or `calls`: the dispatch table has no function for an entry point of the platform's version. Calling it crashes, so `calls` refuses the call."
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
