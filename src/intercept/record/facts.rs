//! What is known of an object that a call has just made.

use crate::api::{Arguments, Handle, Id, Pointer};
use crate::intercept::asking::Asker;
use crate::intercept::call::Call;
use crate::intercept::checks::images::NewImage;
use crate::intercept::handles::Known;
use crate::intercept::reading;
use crate::objects::{Detail, Devices, Event, Facts, Memory, Origin, Program, Queue, Registry};
use crate::rules::calls::{flags, queue};
use crate::spec::table::CL_CONTEXT_DEVICES;
use crate::spec::{Function, Object};
use crate::state::device_set;
use cl_sys::{CL_MEM_USE_HOST_PTR, CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROPERTIES};

/// `handle` is the new object's.
#[inline(always)]
pub unsafe fn of_new(call: &Call<'_>, known: &Known, kind: Object, handle: Handle) -> Facts {
    let mut facts = Facts::new(kind);
    let maker = known.first();
    if let Some(maker) = maker {
        facts.context = maker.context;
        facts.devices = maker.devices;
        facts.parent = match maker.kind() {
            Object::Context | Object::SubDevice => None,
            Object::Kernel => maker.parent,
            _ => Some(maker.identity),
        };
    }
    match (kind, call.arguments) {
        (Object::Event, _) => facts.detail = event(call, maker),
        (_, Arguments::clCreateBuffer(it)) => facts.detail = buffer(it.flags.0, it.size, it.host_ptr),
        // SAFETY: the module's contract.
        _ => unsafe { complete(call, known, handle, &mut facts) },
    }
    facts
}

#[inline(always)]
fn event(call: &Call<'_>, maker: Option<&Facts>) -> Detail {
    if call.row.id == Id::clCreateUserEvent {
        return Detail::Event(Event::User { is_set: false });
    }
    let Some(queue) = maker.and_then(Facts::queue) else { return Detail::None };
    Detail::Event(Event::Command { has_profiling: queue.properties & CL_QUEUE_PROFILING_ENABLE != 0 })
}

#[inline(always)]
fn buffer(flags: u64, size: usize, host: Pointer) -> Detail {
    Detail::Memory(Memory { size, flags, host: host.addr(), ..Memory::default() })
}

#[inline(never)]
unsafe fn complete(call: &Call<'_>, known: &Known, handle: Handle, facts: &mut Facts) {
    use Arguments::*;
    let program = |origin: Origin| Detail::Program(Program { origin, ..Program::default() });
    // SAFETY: the module's contract, and the driver has accepted the arguments.
    unsafe {
        match call.arguments {
            clCreateContext(_) | clCreateContextFromType(_) => {
                let devices = Asker::new(call, Function::Context, handle).handles(CL_CONTEXT_DEVICES);
                facts.devices = roots_of(call, &devices.unwrap_or_default());
            }
            clCreateSubDevices(_) | clCreateSubDevicesEXT(_) => {
                facts.devices = roots_of(call, &[call.decoded.handle()])
            }
            clCreateCommandQueue(it) => set_queue(call, facts, it.device.0, Some(it.properties.0)),
            clCreateCommandQueueWithProperties(it) => {
                set_queue(call, facts, it.device.0, queue_bits(it.properties.0))
            }
            clCreateCommandQueueWithPropertiesKHR(it) => {
                set_queue(call, facts, it.device.0, queue_bits(it.properties.0))
            }

            clCreateBufferWithProperties(it) => facts.detail = buffer(it.flags.0, it.size, it.host_ptr),
            clCreateBufferWithPropertiesINTEL(it) => facts.detail = buffer(it.flags.0, it.size, it.host_ptr),
            clCreateBufferNV(it) => facts.detail = buffer(it.flags.0, it.size, it.host_ptr),
            clCreateSubBuffer(it) => {
                let Ok([origin, size]) = reading::entry("region", it.region.0.cast::<[usize; 2]>(), 0) else {
                    return;
                };
                let memory = Memory { size, flags: it.flags.0, ..Memory::default() };
                // Without its parent's facts, it is not known whose bytes it has.
                if let Some(parent) = known.get(it.buffer.0) {
                    // NVIDIA's driver allows a sub-buffer of a sub-buffer.
                    let origin = origin.saturating_add(parent.memory().map_or(0, |memory| memory.origin));
                    facts.detail = Detail::Memory(inside(Memory { origin, ..memory }, parent));
                }
            }
            clCreateImage(_) | clCreateImageWithProperties(_) | clCreateImage2D(_) | clCreateImage3D(_) => {
                set_image(call, facts);
            }

            clCreateProgramWithSource(_) => facts.detail = program(Origin::Source),
            clCreateProgramWithIL(_) | clCreateProgramWithILKHR(_) => facts.detail = program(Origin::Il),
            clCreateProgramWithBinary(_) => facts.detail = program(Origin::Binary),
            clCreateProgramWithBuiltInKernels(_) => facts.detail = program(Origin::BuiltIn),
            clLinkProgram(it) => facts.detail = Detail::Program(super::programs::linked(it)),
            _ => {}
        }
    }
}

/// Empty unless all are known.
///
/// # Safety
/// The devices are alive.
unsafe fn roots_of(call: &Call<'_>, devices: &[Handle]) -> Devices {
    let mut roots = Vec::new();
    for &device in devices {
        // SAFETY: the caller's contract.
        let root = unsafe { call.world.device_of(call.route.next, Object::Device, device) };
        let Some(limits) = root.and_then(|root| call.world.limits(root)) else { return &[] };
        roots.push(limits);
    }
    device_set(&roots)
}

unsafe fn queue_bits(properties: *const u64) -> Option<u64> {
    // SAFETY: the module's contract.
    let properties = unsafe { reading::properties(properties) }.ok()?;
    Some(queue::value_of(&properties, CL_QUEUE_PROPERTIES).unwrap_or(0))
}

unsafe fn set_queue(call: &Call<'_>, facts: &mut Facts, device: Handle, properties: Option<u64>) {
    // SAFETY: the driver has just made a queue on it.
    facts.devices = unsafe { roots_of(call, &[device]) };
    if let Some(properties) = properties {
        facts.detail = Detail::Queue(Queue { device: device.address(), properties });
    }
}

/// `memory` as a part of `parent`'s.
fn inside(memory: Memory, parent: &Facts) -> Memory {
    let parents = parent.memory().copied().unwrap_or_default();
    let owner = Some(parents.owner.unwrap_or(parent.identity));
    let flags = flags::inherited(memory.flags, parents.flags) | (parents.flags & CL_MEM_USE_HOST_PTR);
    Memory { flags, owner, ..memory }
}

unsafe fn set_image(call: &Call<'_>, facts: &mut Facts) {
    // SAFETY: the module's contract.
    let Ok(Some(image)) = (unsafe { NewImage::read(call.arguments) }) else { return };
    // A mipmap's origin has its level in it.
    let shape = image.descriptor.shape(image.format).filter(|_| image.descriptor.mip_levels <= 1);
    let size = shape.and_then(|shape| shape.bytes_in(shape.extent)).unwrap_or(0);
    let mut memory = Memory { size, flags: image.flags, shape, ..Memory::default() };
    if let Some(parent) = Registry::of_process().with_entry(image.parent.address(), |entry| entry.facts) {
        facts.parent = Some(parent.identity);
        let Memory { origin, row_pitch, .. } = parent.memory().copied().unwrap_or_default();
        let row_pitch = row_pitch.max(image.descriptor.row_pitch);
        memory = inside(Memory { origin, row_pitch, ..memory }, &parent);
    }
    facts.detail = Detail::Memory(memory);
}
