//! The entry of each info function, and the fast path: a legal scalar that the view leaves alone,
//! or an answer that the view has stored. It makes the same checks as the full path, and hands
//! over whatever is not plainly clean.

use super::buffer::{Buffer, read_properties};
use super::observe::{Clean, observe};
use super::query::{self, Subject};
use crate::driver::{Arguments, Dispatch, Handle, Pointer, Question, ScalarAttempt, Word};
use crate::rules::call::Legality;
use crate::spec::query::first_row;
use crate::spec::table::*;
use crate::spec::{Function, Object, Query, Status, context_properties};
use crate::state::{PROCESS, ScalarCheck, Scope, Stored, Treatment, World};
use std::sync::atomic::Ordering::Relaxed;

macro_rules! info_functions {
    ($($handler:ident $function:ident $(($extra:ident: $ty:ty) $arguments:ident)?;)*) => {$(
        #[inline(always)]
        pub unsafe fn $handler(next: &'static Dispatch, object: Handle, $($extra: $ty,)? name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status {
            let arguments = [$(Arguments::$arguments($extra),)? Arguments::None][0];
            // SAFETY: the module's contract.
            unsafe { info(next, Function::$function, object, arguments, name, Buffer::new(size, value, size_ret)) }
        }
    )*};
}

info_functions! {
    platform_info Platform;
    device_info Device;
    context_info Context;
    queue_info CommandQueue;
    mem_info MemObject;
    image_info Image;
    pipe_info Pipe;
    sampler_info Sampler;
    program_info Program;
    build_info ProgramBuild (device: Handle) Device;
    kernel_info Kernel;
    kernel_arg_info KernelArg (index: u32) Index;
    work_group_info KernelWorkGroup (device: Handle) Device;
    event_info Event;
    profiling_info EventProfiling;
    gl_texture_info GlTexture;
}

macro_rules! sub_group_functions {
    ($($handler:ident $function:ident;)*) => {$(
        pub unsafe fn $handler(next: &'static Dispatch, kernel: Handle, device: Handle, name: u32, input_size: usize, input: Pointer, size: usize, value: Pointer, size_ret: *mut usize) -> Status {
            let arguments = Arguments::SubGroup { device, input_size, input };
            // SAFETY: the module's contract.
            unsafe { full(next, Function::$function, kernel, &arguments, name, &Buffer::new(size, value, size_ret), None) }
        }
    )*};
}

sub_group_functions! {
    sub_group_info KernelSubGroup;
    sub_group_info_khr KernelSubGroupKhr;
}

pub unsafe fn gl_context_info(
    next: &'static Dispatch,
    properties: *const usize,
    name: u32,
    size: usize,
    value: Pointer,
    size_ret: *mut usize,
) -> Status {
    // SAFETY: the module's contract.
    unsafe {
        gl_context(
            next,
            next.info_entry(Function::GlContextKhr),
            properties,
            name,
            Buffer::new(size, value, size_ret),
        )
    }
}

/// Its platform is in the property list. One that names none gets the first that we show.
pub(super) unsafe fn gl_context(
    next: &'static Dispatch,
    entry: Pointer,
    properties: *const usize,
    name: u32,
    buffer: Buffer,
) -> Status {
    let world = World::through(next);
    // SAFETY: the module's contract.
    let list = unsafe { read_properties(properties) };
    let named = list
        .iter()
        .find(|(name, _)| *name == context_properties::PLATFORM)
        .map(|&(_, value)| Handle::from_address(value));
    let platform = world.and_then(|world| world.platform(named.unwrap_or(Handle::NULL)));
    let completed: Option<Vec<usize>> = platform
        .filter(|_| named.is_none() && world.is_some_and(|world| world.redirects_null))
        .map(|platform| {
            list.iter()
                .flat_map(|&(name, value)| [name, value])
                .chain([context_properties::PLATFORM, platform.handle.address(), 0])
                .collect()
        });
    let properties =
        Handle::from_address(completed.as_ref().map_or(properties, |list| list.as_ptr()).expose_provenance());
    // SAFETY: the list takes the object's place in this function, and outlives the question.
    let question = unsafe { Question::new(entry, Function::GlContextKhr, properties, Arguments::None, name) };
    query::run(world, &question, buffer, Subject::of(platform.map(|platform| &platform.scope)))
}

#[inline(always)]
unsafe fn info(
    next: &'static Dispatch,
    function: Function,
    object: Handle,
    arguments: Arguments,
    name: u32,
    buffer: Buffer,
) -> Status {
    let mut attempt = None;
    'fast: {
        let Some(world) = World::for_fast_path() else { break 'fast };
        let scope = match function {
            Function::Device => world.root_device(object).map(|device| &device.scope),
            Function::Platform => world
                .platforms
                .iter()
                .find(|platform| platform.handle == object)
                .map(|platform| &platform.scope),
            _ => None,
        };
        let table = match scope {
            Some(scope) => &scope.scalar_checks,
            None if matches!(function, Function::Device | Function::Platform) || object.is_null() => {
                break 'fast;
            }
            None => &world.scalar_checks,
        };
        let row = first_row(name);
        let Some(quick) = table.get(row).filter(|quick| quick.function == function) else { break 'fast };
        // SAFETY: the module's contract, and the entry is that of `function`.
        let result = unsafe {
            match (quick.width, buffer.capacity()) {
                (4, Some(4)) => scalar::<u32>(next.info_entry(function), object, arguments, name, quick)
                    .map(|value| (buffer.serve(&value.to_ne_bytes()), Clean::Scalar(value.into()))),
                (8, Some(8)) => scalar::<u64>(next.info_entry(function), object, arguments, name, quick)
                    .map(|value| (buffer.serve(&value.to_ne_bytes()), Clean::Scalar(value))),
                _ => match scope.and_then(|scope| stored(scope, row, buffer)) {
                    Some((answer, stored)) => Ok((buffer.serve(answer), Clean::Stored(stored))),
                    None => break 'fast,
                },
            }
        };
        match result {
            Ok((status, answer)) => {
                if world.is_observed {
                    observe(world, object, row, &{ buffer }, answer);
                }
                return status;
            }
            Err(unclean) => attempt = Some(unclean),
        }
    }
    // The braces lend copies, so that the path above can keep the originals in registers.
    // SAFETY: the module's contract.
    unsafe { full(next, function, object, &{ arguments }, name, &{ buffer }, attempt.as_ref()) }
}

#[inline(always)]
unsafe fn scalar<T: Word>(
    entry: Pointer,
    object: Handle,
    arguments: Arguments,
    name: u32,
    quick: &ScalarCheck,
) -> Result<T, ScalarAttempt> {
    // SAFETY: the caller's contract is that of `make`.
    unsafe {
        ScalarAttempt::make(entry, object, arguments, name, |value| {
            size_of::<T>() == 8 || quick.admits(value)
        })
    }
}

/// A stored answer that has been checked, for a buffer about which no rule has anything to say.
#[inline(always)]
fn stored(scope: &Scope, row: usize, buffer: Buffer) -> Option<(&[u8], &Stored)> {
    let plan = scope.plans.get(row).filter(|plan| plan.legality == Legality::Legal)?;
    let Treatment::Stored(stored) = &plan.treatment else { return None };
    let (answer, real) = (stored.bytes.as_deref().ok()?, stored.driver.get_unannotated()?);
    let clean = match buffer.capacity() {
        None => stored.probed.load(Relaxed),
        Some(capacity) => {
            capacity == answer.len()
                || (capacity > answer.len().max(8) && (capacity >= real.size || stored.probed.load(Relaxed)))
        }
    };
    clean.then_some((answer, stored))
}

/// The devices are left alone, unless they decide the answer or whether it may be asked for.
fn world_for_platform_query(next: &'static Dispatch, platform: Handle, name: u32) -> Option<&'static World> {
    let world = World::platforms_through(next)?;
    let (Some(platform), Some(row)) = (world.platform(platform), Query::find(Function::Platform, name))
    else {
        return Some(world);
    };
    let policy = &PROCESS.settings.view;
    let view_follows_devices = match name {
        CL_PLATFORM_NAME | CL_PLATFORM_VENDOR | CL_PLATFORM_PROFILE | CL_PLATFORM_ICD_SUFFIX_KHR => false,
        // A platform is 2.x only as far as one of its devices is.
        CL_PLATFORM_VERSION => policy.cap().is_some_and(|cap| cap.major == 2),
        _ => policy.is_tailored(),
    };
    let devices_may_allow_it = !row.extensions.is_empty() && !platform.scope.levels.shown.permits(row);
    if view_follows_devices || devices_may_allow_it { World::through(next) } else { Some(world) }
}

#[inline(never)]
#[cold]
unsafe fn full(
    next: &'static Dispatch,
    function: Function,
    object: Handle,
    arguments: &Arguments,
    name: u32,
    buffer: &Buffer,
    attempt: Option<&ScalarAttempt>,
) -> Status {
    let world = match function {
        Function::Platform => world_for_platform_query(next, object, name),
        _ => World::through(next),
    };
    let kind = function.object();
    let redirected =
        world.filter(|world| kind == Object::Platform && object.is_null() && world.redirects_null);
    let Some(target) = redirected.map_or(Some(object), |world| Some(world.platform(object)?.handle)) else {
        return Status::INVALID_PLATFORM;
    };
    // SAFETY: the module's contract; a platform of ours may stand for NULL.
    unsafe {
        let question = next.question(function, target, *arguments, name).replaying(attempt.copied());
        let subject = world.zip(question.query()).map_or(Subject::of(None), |(world, row)| match kind {
            Object::Platform => Subject::of(world.platform(object).map(|platform| &platform.scope)),
            Object::Device => {
                let root = world.device_of(next, kind, object);
                Subject {
                    scope: root.map(|root| &root.scope),
                    is_sub_device: root.is_some_and(|root| root.handle != object),
                    driver: None,
                }
            }
            _ => Subject::of(
                world
                    .any_platform_for(row)
                    .or_else(|| world.platform_of(next, kind, object))
                    .map(|platform| &platform.scope),
            ),
        });
        query::run(world, &question, *buffer, Subject { driver: Some(next), ..subject })
    }
}
