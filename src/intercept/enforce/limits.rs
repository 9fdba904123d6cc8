//! With a profile: buffers, images and launches stay within the profile's limits.

use crate::api::types::{ImageDesc, Kernel, Queue};
use crate::api::{Arguments, Handle};
use crate::driver;
use crate::event::Site;
use crate::intercept::call::Call;
use crate::intercept::names::object_name;
use crate::rules::enforce::{Image, Launch, Limits};
use crate::spec::table::{CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE};
use crate::spec::{Function, Object, Status, Value};
use crate::state::PROCESS;
use cl_sys::{CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};

/// Returns the status to refuse the call with.
pub unsafe fn check(call: &Call<'_>) -> Option<Status> {
    // One device carries the profile. Every other is hidden, so every object is its own.
    let (profile, hardware) = call.world.devices.iter().find_map(|device| device.profile.as_ref())?;
    let limits = Limits { profile, hardware };
    // SAFETY: the module's contract.
    unsafe {
        let finding = match call.arguments {
            Arguments::clCreateBuffer(buffer) => limits.buffer(buffer.size),
            Arguments::clCreateBufferWithProperties(buffer) => limits.buffer(buffer.size),
            Arguments::clSVMAlloc(memory) => limits.buffer(memory.size),
            Arguments::clCreateImage(image) => limits.image(read_image(image.desc)?),
            Arguments::clCreateImageWithProperties(image) => limits.image(read_image(image.desc)?),
            Arguments::clCreateImage2D(image) => {
                let (width, height) = (image.width, image.height);
                limits.image(Image { kind: CL_MEM_OBJECT_IMAGE2D, width, height, ..Image::default() })
            }
            Arguments::clCreateImage3D(image) => {
                let (width, height, depth) = (image.width, image.height, image.depth);
                limits.image(Image { kind: CL_MEM_OBJECT_IMAGE3D, width, height, depth, layers: 0 })
            }
            Arguments::clEnqueueNDRangeKernel(launch) => {
                let work_group = read_work_group(launch.local.0, launch.work_dim.0);
                return check_launch(call, &limits, launch.queue, launch.kernel, work_group);
            }
            Arguments::clEnqueueTask(task) => {
                return check_launch(call, &limits, task.queue, task.kernel, vec![1]);
            }
            _ => None,
        };
        call.judge(finding)
    }
}

unsafe fn read_image(desc: ImageDesc) -> Option<Image> {
    if desc.0.is_null() {
        return None;
    }
    // SAFETY: the module's contract.
    let desc = unsafe { desc.0.read_unaligned() };
    Some(Image {
        kind: desc.image_type,
        width: desc.image_width,
        height: desc.image_height,
        depth: desc.image_depth,
        layers: desc.image_array_size,
    })
}

/// Empty where the application leaves it to the kernel or the driver.
unsafe fn read_work_group(local: *const usize, dimensions: u32) -> Vec<u64> {
    // With more than three dimensions, the driver may read no size.
    if local.is_null() || dimensions > 3 {
        return Vec::new();
    }
    // SAFETY: the module's contract.
    (0..dimensions as usize).map(|index| unsafe { local.add(index).read_unaligned() } as u64).collect()
}

unsafe fn check_launch(
    call: &Call<'_>,
    limits: &Limits<'_>,
    queue: Queue,
    kernel: Kernel,
    work_group: Vec<u64>,
) -> Option<Status> {
    // SAFETY: the module's contract.
    let finding = limits.launch(&unsafe { read_launch(call, queue.0, kernel.0, work_group) }?)?;
    if PROCESS.settings.checks.hooks_every_call() {
        return call.judge([finding]);
    }
    // The heading then has room for one object, and the kernel says more than the queue.
    let site = Site::new(call.row.name, object_name(call.world, Object::Kernel, kernel.0), "");
    call.judge_at(&site, vec![finding], None)
}

unsafe fn read_launch(
    call: &Call<'_>,
    queue: Handle,
    kernel: Handle,
    mut work_group: Vec<u64>,
) -> Option<Launch> {
    if kernel.is_null() {
        return None;
    }
    let next = call.route.next;
    // SAFETY: the module's contract; the device is the queue's own.
    let ask = unsafe {
        let device = driver::QueryInputs::Device(next.device_of(Object::Queue, queue)?);
        move |name: u32| next.question(Function::KernelWorkGroup, kernel, device, name)
    };
    if work_group.is_empty()
        && let Some(Ok(Value::Ints(required))) = ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE).answer()
    {
        work_group = required;
    }
    Some(Launch { work_group, local_memory: ask(CL_KERNEL_LOCAL_MEM_SIZE).first_word() })
}
