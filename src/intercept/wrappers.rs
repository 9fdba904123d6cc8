//! Stand-ins for the info functions that applications get by address. Each stands for one
//! driver's function on one platform, so a call is routed without looking at its object.

use super::buffer::Buffer;
use super::query::{self, Subject};
use super::{SLOT_COUNT, info, slots};
use crate::driver::{Arguments, Dispatch, Handle, Pointer, Question};
use crate::os::Forever;
use crate::spec::{Function, Status};
use crate::state::{Platform, World, shield};

struct Target {
    function: Function,
    address: usize,
    /// NULL where the application asked without a platform.
    platform: Handle,
    next: &'static Dispatch,
}

static TARGETS: [Forever<Target>; SLOT_COUNT] = [const { Forever::empty() }; SLOT_COUNT];

/// The address to hand out for `name`. Past [`SLOT_COUNT`] distinct ones, the driver's own.
pub fn wrap(next: &'static Dispatch, name: &str, address: Pointer, platform: Option<&Platform>) -> Pointer {
    use Function::*;
    let wrapped = [
        GlContextKhr,
        KernelSubGroupKhr,
        MemAllocIntel,
        SemaphoreKhr,
        CommandBufferKhr,
        MutableCommandKhr,
        ImageRequirementsExt,
        SvmPointerKhr,
        IcdLoader,
        AcceleratorIntel,
        DeviceImageQcom,
    ];
    let Some(function) = wrapped.into_iter().find(|function| function.name() == name && !address.is_null())
    else {
        return address;
    };
    if matches!(function, GlContextKhr | KernelSubGroupKhr) && reaches_a_hook(next, function, address) {
        return address;
    }
    let platform = platform.map_or(Handle::NULL, |platform| platform.handle);
    let claims = |slot: &Forever<Target>| {
        if slot.get().is_none() {
            slot.replace(
                None,
                crate::os::keep(Box::new(Target {
                    function,
                    address: address.expose_provenance(),
                    platform,
                    next,
                })),
            );
        }
        slot.get().is_some_and(|held| {
            (held.function, held.address, held.platform) == (function, address.addr(), platform)
        })
    };
    let Some(slot) = TARGETS.iter().position(claims) else { return address };
    (match function {
        KernelSubGroupKhr => slots!(sub_group as Pointer),
        MemAllocIntel => slots!(with_pointer as Pointer),
        SvmPointerKhr => slots!(with_device_and_pointer as Pointer),
        ImageRequirementsExt => slots!(image_requirements as Pointer),
        DeviceImageQcom => slots!(image_size as Pointer),
        IcdLoader => slots!(name_only as Pointer),
        _ => slots!(plain as Pointer),
    })[slot]
}

/// Two of these functions are in the dispatch table too, and loaders hand out their own export
/// for them. That leads to our hook, unless we sit above the loader.
#[cfg(unix)]
fn reaches_a_hook(next: &Dispatch, function: Function, address: Pointer) -> bool {
    use crate::os::Module;
    let Some(module) = Module::containing(address) else { return false };
    let below_us =
        module.symbol(c"clGetPlatformIDs") == Some(next.get(0)) || next.info_entry(function) == address;
    Some(&module) == Module::own().as_ref() || (module.symbol(c"clGetPlatformIDs").is_some() && !below_us)
}

/// A layer always lies below the loader's exports.
#[cfg(not(unix))]
fn reaches_a_hook(_: &Dispatch, _: Function, _: Pointer) -> bool {
    true
}

unsafe fn route(slot: usize, object: Handle, arguments: Arguments, name: u32, buffer: Buffer) -> Status {
    let Some(target) = TARGETS[slot].get() else { return Status::INVALID_OPERATION };
    let (function, entry) = (target.function, std::ptr::with_exposed_provenance_mut(target.address));
    // SAFETY: the entry is the driver's `function`, and this wrapper has its signature; the rest is
    // the module's contract.
    unsafe {
        let question = Question::new(entry, function, object, arguments, name);
        let handled = shield(|| {
            if function == Function::GlContextKhr {
                return info::gl_context(
                    target.next,
                    entry,
                    std::ptr::with_exposed_provenance(object.address()),
                    name,
                    buffer,
                );
            }
            let world = World::current();
            let platform = world.and_then(|world| match target.platform.is_null() {
                true => world.platform_of(target.next, function.object(), object),
                false => world.platform(target.platform),
            });
            query::run(world, &question, buffer, Subject::of(platform.map(|platform| &platform.scope)))
        });
        handled.unwrap_or_else(|| buffer.forward(&question, false, |reply| reply.status))
    }
}

macro_rules! wrappers {
    ($($wrapper:ident($($argument:ident: $ty:ty),*) => $object:expr, $name:ident, $arguments:expr;)*) => {$(
        unsafe extern "system" fn $wrapper<const SLOT: usize>($($argument: $ty,)* size: usize, value: Pointer, size_ret: *mut usize) -> Status {
            // SAFETY: the module's contract.
            unsafe { route(SLOT, $object, $arguments, $name, Buffer::new(size, value, size_ret)) }
        }
    )*};
}

wrappers! {
    plain(object: Handle, name: u32) => object, name, Arguments::None;
    name_only(name: u32) => Handle::NULL, name, Arguments::NameOnly;
    with_pointer(context: Handle, pointer: Pointer, name: u32) => context, name, Arguments::Pointer(pointer);
    with_device_and_pointer(context: Handle, device: Handle, pointer: Pointer, name: u32) => context, name, Arguments::DeviceAndPointer(device, pointer);
    sub_group(kernel: Handle, device: Handle, name: u32, input_size: usize, input: Pointer) => kernel, name, Arguments::SubGroup { device, input_size, input };
    image_requirements(context: Handle, properties: Pointer, flags: u64, format: Pointer, shape: Pointer, name: u32) => context, name, Arguments::ImageRequirements { properties, flags, format, shape };
    image_size(device: Handle, width: usize, height: usize, format: Pointer, name: u32) => device, name, Arguments::ImageSize { width, height, format };
}
