//! Image formats follow the image features that are hidden.

use super::call::Call;
use super::lists::OutputList;
use crate::api::rows::clGetSupportedImageFormats;
use crate::spec::extensions::{DEPTH_IMAGES, IMAGE_WRITES_3D};
use crate::spec::table::{CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS};
use crate::spec::version::V3_0;
use crate::spec::{Object, Query, Status, Value};
use crate::state::{Scope, Treatment};
use cl_sys::{CL_DEPTH, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE3D, CL_MEM_READ_ONLY};
use std::ptr::null_mut;

/// No driver has more, so a larger count is its fault.
const FORMAT_LIMIT: u32 = 4096;

#[derive(PartialEq)]
enum Hidden {
    Nothing,
    DepthFormats,
    All,
}

#[inline(never)]
pub unsafe fn answer(call: &Call<'_>, request: &clGetSupportedImageFormats) -> Status {
    let next = call.route.next;
    let (context, flags, kind) = (request.context.0, request.flags.0, request.image_type.0);
    let list =
        OutputList { capacity: request.num_entries, entries: request.formats, count: request.num_formats };
    // SAFETY: the module's contract, or outputs of our own.
    unsafe {
        let ask = |capacity, entries, count| {
            next.clGetSupportedImageFormats(context, flags, kind, capacity, entries, count)
        };
        let hidden = match call.world.device_of(next, Object::Context, context) {
            Some(device) => hidden_formats(&device.scope, flags, kind),
            None => Hidden::Nothing,
        };
        let has_no_room = list.capacity == 0 && !list.entries.is_null();
        let mut total = 0;
        // A bad call is the driver's to refuse.
        if hidden == Hidden::Nothing || has_no_room || !ask(0, null_mut(), &raw mut total).is_ok() {
            return ask(list.capacity, list.entries, list.count);
        }
        if hidden == Hidden::All || total == 0 {
            list.serve(&[]);
            return Status::SUCCESS;
        }
        let mut formats = vec![[0; 2]; total.min(FORMAT_LIMIT) as usize];
        let status = ask(formats.len() as u32, formats.as_mut_ptr(), &raw mut total);
        formats.retain(|&[order, _]| order != CL_DEPTH && status.is_ok());
        list.serve(&formats);
        status
    }
}

fn hidden_formats(device: &Scope, flags: u64, kind: u32) -> Hidden {
    let levels = &device.levels;
    let is_hidden = |extension: &str| levels.real.lists(extension) && !levels.shown.lists(extension);
    // Before 3.0, these flags do not tell whether kernels may write.
    let writes_3d =
        kind == CL_MEM_OBJECT_IMAGE3D && flags & CL_MEM_READ_ONLY == 0 && levels.shown.at_least(V3_0);
    let reads_and_writes = flags & CL_MEM_KERNEL_READ_AND_WRITE != 0;
    if is_shown_as_zero(device, CL_DEVICE_IMAGE_SUPPORT)
        || (writes_3d && is_hidden(IMAGE_WRITES_3D))
        || (reads_and_writes && is_shown_as_zero(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS))
    {
        return Hidden::All;
    }
    if is_hidden(DEPTH_IMAGES) { Hidden::DepthFormats } else { Hidden::Nothing }
}

fn is_shown_as_zero(device: &Scope, query: u32) -> bool {
    let Some(row) = Query::by_value(query) else { return false };
    let Treatment::Stored(stored) = &device.plans[row.index()].treatment else { return false };
    stored.answer == Ok(Value::Int(0))
}
