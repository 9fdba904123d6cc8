//! What building does to a program, and what its kernels declare.

use crate::api::rows::clLinkProgram;
use crate::api::{Arguments, Handle};
use crate::driver::QueryInputs;
use crate::intercept::asking::Asker;
use crate::intercept::call::{Call, Outgoing};
use crate::intercept::checks::arguments::with_kernel;
use crate::intercept::handles::root_limits;
use crate::intercept::{argument_info, reading};
use crate::objects::{
    AddedOption, Detail, Devices, Facts, Kernel, OnDevice, Origin, Program, Registry, Signature, Step,
};
use crate::rules::calls::Check;
use crate::rules::calls::options::Options;
use crate::spec::declaration::{ArgumentInfo, Declaration};
use crate::spec::table::*;
use crate::spec::{Function, text};
use crate::state::device_set;
use cl_sys::{CL_BUILD_ERROR, CL_BUILD_NONE};

/// No device takes more, so a larger count is the driver's fault.
const MAX_PARAMETERS: u64 = 65_536;

/// Before the driver, since a build's callback may ask about it. Returns the state that it replaces.
pub unsafe fn start_step(call: &Call<'_>, facts: &Facts, outgoing: &mut Outgoing) -> Option<Program> {
    let (last_step, options, count, devices) = match outgoing.arguments {
        Arguments::clBuildProgram(it) => (Step::Built, it.options.0, it.num_devices.0, it.devices.0),
        Arguments::clCompileProgram(it) => (Step::Compiled, it.options.0, it.num_devices.0, it.devices.0),
        _ => return None,
    };
    let before = *facts.program()?;
    let mut own = None;
    if !options.is_null() {
        // SAFETY: the module's contract.
        own = Some(unsafe { reading::text("options", options) }.ok()?);
    }
    let own_text = text::unicode(own.as_deref().unwrap_or_default());
    // An earlier build stays for the devices that this one leaves out. We keep only what holds for both.
    // SAFETY: the module's contract.
    let is_for_all = unsafe { is_for_every_device(call, facts, count, devices) };
    let earlier = Some(before).filter(|before| !is_for_all && before.last_step != Step::Created);
    let needs_uniform_groups = Options::new(&own_text).need_uniform_groups(before.origin == Origin::Source)
        && earlier.is_none_or(|earlier| earlier.needs_uniform_groups);
    let may_add_option = matches!(before.origin, Origin::Source | Origin::Binary)
        && earlier.is_none_or(|earlier| earlier.added_option.is_some());
    let mut added_option = None;
    if may_add_option {
        added_option = argument_info::add_option(facts, own.as_deref(), outgoing);
    }
    // SAFETY: as above.
    let built_only_for = unsafe { named_in_every_build(call, &before, count, devices) }.unwrap_or_default();
    let state =
        Program { origin: before.origin, last_step, built_only_for, needs_uniform_groups, added_option };
    set_state(call.decoded.handle(), facts, state);
    Some(before)
}

/// With sub-devices we cannot tell, since they count as their roots.
unsafe fn is_for_every_device(call: &Call<'_>, program: &Facts, count: u32, list: *const Handle) -> bool {
    let is_root = |device: Check<Handle>| device.is_ok_and(|device| call.world.root_device(device).is_some());
    // SAFETY: the module's contract.
    let are_roots = unsafe { reading::list("devices", list, count) }.all(is_root);
    count == 0 || (are_roots && count as usize >= program.devices.len())
}

/// `None` if this build, or an earlier one, is for all devices or for one that we do not know.
unsafe fn named_in_every_build(
    call: &Call<'_>,
    before: &Program,
    count: u32,
    list: *const Handle,
) -> Option<Devices> {
    if before.last_step != Step::Created && before.built_only_for.is_empty() {
        return None;
    }
    let mut roots = before.built_only_for.to_vec();
    // SAFETY: the module's contract.
    for device in unsafe { reading::list("devices", list, count) } {
        roots.push(root_limits(call, device.ok()?)?);
    }
    (count > 0).then(|| device_set(&roots))
}

pub fn set_state(handle: Handle, program: &Facts, state: Program) {
    Registry::of_process().set_detail(handle.address(), program.identity, Detail::Program(state));
}

pub fn withdraw_added_option(call: &Call<'_>) {
    Registry::of_process().with_entry(call.decoded.handle().address(), |entry| {
        if let Detail::Program(program) = &mut entry.facts.detail {
            program.added_option = None;
        }
    });
}

pub unsafe fn linked(link: &clLinkProgram) -> Program {
    let mut linked = Program { origin: Origin::Link, last_step: Step::Built, ..Program::default() };
    // SAFETY: the module's contract.
    let inputs = unsafe { reading::list("programs", link.programs.0, link.num_programs.0) };
    for handle in inputs.map_while(Result::ok) {
        let Some(input) = Registry::of_process().held(handle.address()) else { continue };
        let Some(state) = input.program() else { continue };
        linked.needs_uniform_groups |= state.needs_uniform_groups;
        if state.added_option.is_some() {
            linked.added_option = Some(AddedOption { had_options: !link.options.0.is_null() });
        }
    }
    linked
}

/// `handle` is a kernel that the call has just made from its first handle, whose facts are `maker`.
pub unsafe fn new_kernel(call: &Call<'_>, maker: Option<&Facts>, handle: Handle) -> Kernel {
    if let Arguments::clCloneKernel(clone) = call.arguments
        && let Some(copy) = maker.and_then(|_| with_kernel(clone.kernel.0, |kernel| kernel.try_clone())?)
    {
        return copy;
    }
    // SAFETY: the driver has just made it.
    let driver = unsafe { Asker::new(call, Function::Kernel, handle) };
    let name = text::escaped(&driver.text(CL_KERNEL_FUNCTION_NAME).unwrap_or_default());
    let (Some(facts), Some(program)) = (maker, maker.and_then(Facts::program)) else {
        return Kernel::new(Signature { name, ..Signature::default() });
    };
    let count = driver.number(CL_KERNEL_NUM_ARGS).filter(|&count| count <= MAX_PARAMETERS);
    let may_declare = program.origin != Origin::BuiltIn && argument_info::is_offered(facts);
    // SAFETY: as above, and its program is alive.
    unsafe {
        Kernel::new(Signature {
            name,
            parameters: count.map(|count| declarations(call, handle, count as u32, may_declare)),
            built_only_for: program.built_only_for,
            on_devices: on_devices(call, program, handle),
            needs_uniform_groups: program.needs_uniform_groups,
            added_option: program.added_option,
        })
    }
}

unsafe fn declarations(call: &Call<'_>, kernel: Handle, count: u32, may_declare: bool) -> Vec<Declaration> {
    let asked = if may_declare { count } else { 0 };
    let declare = |index| {
        // SAFETY: the caller's kernel is alive, and has this argument.
        declaration(unsafe { Asker::new(call, Function::KernelArg, kernel).with(QueryInputs::Index(index)) })
    };
    let mut declarations: Vec<Declaration> = (0..asked).map_while(declare).collect();
    declarations.resize(count as usize, Declaration::default());
    declarations
}

fn declaration(driver: Asker<'_>) -> Option<Declaration> {
    Some(Declaration::new(&ArgumentInfo {
        type_name: &driver.text(CL_KERNEL_ARG_TYPE_NAME).filter(|name| !name.is_empty())?,
        name: &driver.text(CL_KERNEL_ARG_NAME).unwrap_or_default(),
        address_space: driver.number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)? as u32,
        access: driver.number(CL_KERNEL_ARG_ACCESS_QUALIFIER)? as u32,
        qualifiers: driver.number(CL_KERNEL_ARG_TYPE_QUALIFIER)?,
    }))
}

/// Asked now, while the local memory has none of the arguments' in it.
unsafe fn on_devices(call: &Call<'_>, state: &Program, kernel: Handle) -> Vec<OnDevice> {
    // SAFETY: the call's program is alive.
    let program = unsafe { Asker::new(call, Function::Program, call.decoded.handle()) };
    let mut devices = program.handles(CL_PROGRAM_DEVICES).unwrap_or_default();
    let is_one_of_several = devices.len() > 1;
    devices.retain(|&device| {
        root_limits(call, device).is_none_or(|root| root.may_be_among(state.built_only_for))
    });
    let on_device = |device: Handle| {
        // SAFETY: so is the caller's kernel, and the device is the program's own.
        unsafe {
            if is_one_of_several && lacks_build(call, device) {
                let lacks_executable = state.origin == Origin::Source;
                return OnDevice { device: device.address(), lacks_executable, ..OnDevice::default() };
            }
            built_on(
                device,
                Asker::new(call, Function::KernelWorkGroup, kernel).with(QueryInputs::Device(device)),
            )
        }
    };
    devices.into_iter().map(on_device).collect()
}

/// `device` is one of the call's program's.
unsafe fn lacks_build(call: &Call<'_>, device: Handle) -> bool {
    // SAFETY: the caller's contract.
    let build = unsafe {
        Asker::new(call, Function::ProgramBuild, call.decoded.handle()).with(QueryInputs::Device(device))
    };
    let status = build.number(CL_PROGRAM_BUILD_STATUS).map(|status| status as i32);
    matches!(status, Some(CL_BUILD_NONE | CL_BUILD_ERROR))
}

fn built_on(device: Handle, driver: Asker<'_>) -> OnDevice {
    OnDevice {
        device: device.address(),
        lacks_executable: false,
        max_work_group: driver.number(CL_KERNEL_WORK_GROUP_SIZE).filter(|&size| size > 0),
        required_work_group: required_size(driver.numbers(CL_KERNEL_COMPILE_WORK_GROUP_SIZE)),
        local_memory: driver.number(CL_KERNEL_LOCAL_MEM_SIZE).unwrap_or(0),
    }
}

fn required_size(answer: Option<Vec<u64>>) -> Option<[usize; 3]> {
    let sides: [u64; 3] = answer?.try_into().ok()?;
    (!sides.contains(&0)).then(|| sides.map(|side| side as usize))
}
