//! Under `enforce` with a profile: buffers, images and launches stay within the profile's limits.

use super::call::enforce;
use crate::driver::{Arguments, Dispatch, Failure, Handle, Pointer};
use crate::event::{Finding, Severity};
use crate::rules::catalog::{LIMIT_EXCEEDED, NOT_REPRODUCIBLE};
use crate::spec::table::*;
use crate::spec::{Answers, Function, Object, Query, Snapshot, Status};
use crate::state::World;
use cl_sys::{
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D,
    CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D, cl_image_desc,
};

/// The one device that carries the profile. Every other is hidden, so every object is its own.
struct Carrier {
    world: &'static World,
    profile: &'static Snapshot,
    hardware: &'static Snapshot,
}

impl Carrier {
    fn find(next: &'static Dispatch) -> Option<Self> {
        let world = World::through(next)?;
        let (profile, hardware) = world.devices.iter().find_map(|device| device.profile.as_ref())?;
        Some(Self { world, profile, hardware })
    }

    /// `index` picks an entry of a limit that is a list.
    fn check(&self, what: &str, used: u64, query: u32, index: usize, status: Status) -> Option<Finding> {
        let limit_of =
            |answers: &Snapshot| answers.int(query).or_else(|| answers.ints(query)?.get(index).copied());
        let (limit, name) = (limit_of(self.profile)?, Query::by_value(query)?.name);
        if used > limit {
            return Some(
                LIMIT_EXCEEDED
                    .found(format!("{what} is {used}; the profile's {name} is {limit}. Returned {status}."))
                    .rejected_with(status),
            );
        }
        let here = limit_of(self.hardware).filter(|&here| used > here)?;
        Some(NOT_REPRODUCIBLE.found(format!("{what} is {used}; the profile's {name} is {limit}, but this device's is {here}: not reproducible here")))
    }

    fn refuses(
        &self,
        function: &'static str,
        kind: Object,
        object: Handle,
        findings: impl IntoIterator<Item = Option<Finding>>,
    ) -> Option<Status> {
        let worst =
            findings.into_iter().flatten().min_by_key(|finding| finding.severity != Severity::Error)?;
        enforce(self.world, function, kind, object, worst)
    }
}

fn refuses_buffer(
    next: &'static Dispatch,
    function: &'static str,
    context: Handle,
    size: usize,
) -> Option<Status> {
    let carrier = Carrier::find(next)?;
    let check =
        |query| carrier.check("the size in bytes", size as u64, query, 0, Status::INVALID_BUFFER_SIZE);
    carrier.refuses(
        function,
        Object::Context,
        context,
        [check(CL_DEVICE_MAX_MEM_ALLOC_SIZE), check(CL_DEVICE_GLOBAL_MEM_SIZE)],
    )
}

/// `extent` is the width, height, depth and array size.
fn refuses_image(
    next: &'static Dispatch,
    function: &'static str,
    context: Handle,
    kind: u32,
    extent: [usize; 4],
) -> Option<Status> {
    let carrier = Carrier::find(next)?;
    if carrier.profile.int(CL_DEVICE_IMAGE_SUPPORT) == Some(0) {
        let finding =
            LIMIT_EXCEEDED.found("the profile's device has no images. Returned CL_INVALID_OPERATION.");
        return carrier.refuses(
            function,
            Object::Context,
            context,
            [Some(finding.rejected_with(Status::INVALID_OPERATION))],
        );
    }
    let (width, height, layers) =
        (CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    let limits = match kind {
        CL_MEM_OBJECT_IMAGE1D => [width, 0, 0, 0],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => [CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 0, 0, 0],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [width, 0, 0, layers],
        CL_MEM_OBJECT_IMAGE2D => [width, height, 0, 0],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [width, height, 0, layers],
        CL_MEM_OBJECT_IMAGE3D => {
            [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH, 0]
        }
        _ => return None,
    };
    let sides =
        ["the width", "the height", "the depth", "the array size"].into_iter().zip(extent).zip(limits);
    carrier.refuses(
        function,
        Object::Context,
        context,
        sides.map(|((what, used), query)| {
            carrier.check(what, used as u64, query, 0, Status::INVALID_IMAGE_SIZE)
        }),
    )
}

unsafe fn refuses_shape(
    next: &'static Dispatch,
    function: &'static str,
    context: Handle,
    shape: *const cl_image_desc,
) -> Option<Status> {
    // SAFETY: the module's contract.
    let shape = (!shape.is_null()).then(|| unsafe { shape.read_unaligned() })?;
    refuses_image(
        next,
        function,
        context,
        shape.image_type,
        [shape.image_width, shape.image_height, shape.image_depth, shape.image_array_size],
    )
}

macro_rules! creators {
    ($($handler:ident $function:ident($next:ident, $($argument:ident: $ty:ty),*) unless $refusal:expr;)*) => {$(
        pub unsafe fn $handler($next: &'static Dispatch, $($argument: $ty,)* error: *mut Status) -> Handle {
            // SAFETY: the module's contract.
            unsafe { $refusal(stringify!($function)).map_or_else(|| $next.$function($($argument,)* error), |status| Handle::failure(status, error)) }
        }
    )*};
}

creators! {
    create_buffer clCreateBuffer(next, context: Handle, flags: u64, size: usize, host: Pointer)
        unless |name| refuses_buffer(next, name, context, size);
    create_buffer_with_properties clCreateBufferWithProperties(next, context: Handle, properties: *const u64, flags: u64, size: usize, host: Pointer)
        unless |name| refuses_buffer(next, name, context, size);
    create_image_2d clCreateImage2D(next, context: Handle, flags: u64, format: *const [u32; 2], width: usize, height: usize, row: usize, host: Pointer)
        unless |name| refuses_image(next, name, context, CL_MEM_OBJECT_IMAGE2D, [width, height, 0, 0]);
    create_image_3d clCreateImage3D(next, context: Handle, flags: u64, format: *const [u32; 2], width: usize, height: usize, depth: usize, row: usize, slice: usize, host: Pointer)
        unless |name| refuses_image(next, name, context, CL_MEM_OBJECT_IMAGE3D, [width, height, depth, 0]);
    create_image clCreateImage(next, context: Handle, flags: u64, format: *const [u32; 2], shape: *const cl_image_desc, host: Pointer)
        unless |name| refuses_shape(next, name, context, shape);
    create_image_with_properties clCreateImageWithProperties(next, context: Handle, properties: *const u64, flags: u64, format: *const [u32; 2], shape: *const cl_image_desc, host: Pointer)
        unless |name| refuses_shape(next, name, context, shape);
}

pub unsafe fn svm_alloc(
    next: &'static Dispatch,
    context: Handle,
    flags: u64,
    size: usize,
    alignment: u32,
) -> Pointer {
    // SAFETY: the module's contract.
    refuses_buffer(next, "clSVMAlloc", context, size)
        .map_or_else(|| unsafe { next.clSVMAlloc(context, flags, size, alignment) }, |_| std::ptr::null_mut())
}

/// `local` is empty where the application leaves the work-group size to the kernel or the driver.
unsafe fn refuses_launch(
    next: &'static Dispatch,
    function: &'static str,
    queue: Handle,
    kernel: Handle,
    mut local: Vec<u64>,
) -> Option<Status> {
    let carrier = Carrier::find(next).filter(|_| !kernel.is_null())?;
    // SAFETY: the module's contract; the device is the queue's own.
    let ask = unsafe {
        let device = next.device_of(Object::Queue, queue)?;
        move |name: u32| next.question(Function::KernelWorkGroup, kernel, Arguments::Device(device), name)
    };
    if local.is_empty()
        && let Some(Ok(crate::spec::Value::Ints(required))) = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).answer()
    {
        local = required;
    }
    let total = local.iter().fold(1, |total: u64, &side| total.saturating_mul(side));
    let totals = [CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_KERNEL_WORK_GROUP_SIZE]
        .map(|query| carrier.check("the work-group size", total, query, 0, Status::INVALID_WORK_GROUP_SIZE));
    let sides = local.iter().enumerate().map(|(index, &side)| {
        carrier.check(
            &format!("the work-group size in dimension {index}"),
            side,
            CL_DEVICE_MAX_WORK_ITEM_SIZES,
            index,
            Status::INVALID_WORK_ITEM_SIZE,
        )
    });
    let memory = ask(CL_KERNEL_LOCAL_MEM_SIZE).first_word().and_then(|used| {
        carrier.check(
            "the local memory used, in bytes,",
            used,
            CL_DEVICE_LOCAL_MEM_SIZE,
            0,
            Status::OUT_OF_RESOURCES,
        )
    });
    carrier.refuses(function, Object::Kernel, kernel, totals.into_iter().chain(sides).chain([memory]))
}

pub unsafe fn enqueue_kernel(
    next: &'static Dispatch,
    queue: Handle,
    kernel: Handle,
    dimensions: u32,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    waits: u32,
    wait_list: Pointer,
    event: *mut Handle,
) -> Status {
    // SAFETY: the module's contract. With more than three dimensions the driver may read no size.
    unsafe {
        let given = if local.is_null() || dimensions > 3 { 0 } else { dimensions as usize };
        let sides = (0..given).map(|index| local.add(index).read_unaligned() as u64).collect();
        refuses_launch(next, "clEnqueueNDRangeKernel", queue, kernel, sides).unwrap_or_else(|| {
            next.clEnqueueNDRangeKernel(
                queue, kernel, dimensions, offset, global, local, waits, wait_list, event,
            )
        })
    }
}

pub unsafe fn enqueue_task(
    next: &'static Dispatch,
    queue: Handle,
    kernel: Handle,
    waits: u32,
    wait_list: Pointer,
    event: *mut Handle,
) -> Status {
    // SAFETY: the module's contract.
    unsafe {
        refuses_launch(next, "clEnqueueTask", queue, kernel, vec![1])
            .unwrap_or_else(|| next.clEnqueueTask(queue, kernel, waits, wait_list, event))
    }
}
