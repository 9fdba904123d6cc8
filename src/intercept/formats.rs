//! Image formats follow the image features that are hidden.

use super::buffer::List;
use crate::driver::{Dispatch, Handle};
use crate::spec::extensions::{DEPTH_IMAGES, IMAGE_WRITES_3D};
use crate::spec::table::{CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS};
use crate::spec::version::V3_0;
use crate::spec::{Object, Query, Status, Value};
use crate::state::{Treatment, World};
use cl_sys::{CL_DEPTH, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY};

pub unsafe fn image_formats(
    next: &'static Dispatch,
    context: Handle,
    flags: u64,
    kind: u32,
    capacity: u32,
    entries: *mut [u32; 2],
    count: *mut u32,
) -> Status {
    // SAFETY: the module's contract, or outputs of our own.
    unsafe {
        let ask = |capacity, entries, count| {
            next.clGetSupportedImageFormats(context, flags, kind, capacity, entries, count)
        };
        let Some(device) =
            World::through(next).and_then(|world| world.device_of(next, Object::Context, context))
        else {
            return ask(capacity, entries, count);
        };
        let levels = &device.scope.levels;
        let lost = |extension: &str| levels.real.lists(extension) && !levels.shown.lists(extension);
        let zeroed = |query: u32| {
            let plan = Query::by_value(query).map(|row| &device.scope.plans[row.index()].treatment);
            matches!(plan, Some(Treatment::Stored(stored)) if stored.answer == Ok(Value::Int(0)))
        };
        // Before 3.0, these flags do not tell whether kernels may write.
        let writes_3d =
            kind == CL_MEM_OBJECT_IMAGE3D && flags & CL_MEM_READ_ONLY == 0 && levels.shown.at_least(V3_0);
        let none = zeroed(CL_DEVICE_IMAGE_SUPPORT)
            || (writes_3d && lost(IMAGE_WRITES_3D))
            || (flags & CL_MEM_KERNEL_READ_AND_WRITE != 0 && zeroed(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS));
        let mut total = 0;
        if !(none || lost(DEPTH_IMAGES))
            || (capacity == 0 && !entries.is_null())
            || !ask(0, std::ptr::null_mut(), &raw mut total).is_ok()
        {
            return ask(capacity, entries, count);
        }
        let mut formats = vec![[0; 2]; if none { 0 } else { total.min(4096) as usize }];
        let status = if formats.is_empty() {
            Status::SUCCESS
        } else {
            ask(formats.len() as u32, formats.as_mut_ptr(), &raw mut total)
        };
        formats.retain(|&[order, _]| order != CL_DEPTH && status.is_ok());
        List { capacity, entries, count }.serve(&formats);
        status
    }
}
