//! Setting a kernel's arguments. Most calls take [`set_quickly`], which needs one lock.

use super::Checker;
use crate::api::rows::{clSetKernelArg, clSetKernelExecInfo};
use crate::api::{Handle, Pointer};
use crate::intercept::handles::judge_standing;
use crate::intercept::reading;
use crate::intercept::standing::{Standing, standing};
use crate::objects::{Allocations, Binding, Entry, Facts, Kernel, Registry, Signature};
use crate::rules::calls::kernel_argument::{Parameter, Stray};
use crate::rules::calls::{Check, svm};
use crate::rules::lifetimes::Operand;
use crate::spec::declaration::Takes;
use crate::spec::{Object, Status};
use std::sync::Arc;

/// The value, if it has the size of a handle.
#[inline(always)]
unsafe fn read_word(set: &clSetKernelArg) -> Check<Option<usize>> {
    if set.size.0 != size_of::<Handle>() || set.value.0.is_null() {
        return Ok(None);
    }
    // SAFETY: the module's contract.
    unsafe { reading::entry("the value", set.value.0.cast(), 0) }.map(Some)
}

/// What the argument will be if the driver accepts it. `object` is what its value is the handle of.
#[inline(always)]
fn binding_for(set: &clSetKernelArg, takes: Takes, object: Option<(usize, &Facts)>) -> Binding {
    match object {
        Some((address, object)) if takes.is_object() || takes == Takes::Unknown => {
            Binding::Object { address, identity: object.identity, created: object.created }
        }
        // Without a declaration, NULL with a handle's size may be a NULL buffer.
        _ if takes == Takes::Local
            || (takes == Takes::Unknown && set.value.0.is_null() && set.size.0 != size_of::<Handle>()) =>
        {
            Binding::Local { bytes: set.size.0 }
        }
        _ => Binding::Other,
    }
}

/// Checks and records a call that is plainly right, ahead of the driver. Returns whether the
/// argument was set before. `None` leaves the call to the pipeline.
#[inline(always)]
pub unsafe fn set_quickly(set: &clSetKernelArg) -> Option<bool> {
    let registry = Registry::of_process();
    // SAFETY: the module's contract.
    let word = unsafe { read_word(set) }.ok()?;
    let mut object = None;
    if let Some(address @ 1..) = word {
        registry.with_entry(address, |entry| {
            if entry.is_held() {
                object = Some((address, entry.facts));
            }
        });
    }
    registry.with_entry(set.kernel.0.address(), |entry| {
        let Entry { facts, kernel: Some(kernel), references: 1.., .. } = entry else { return None };
        let parameter = Parameter { kernel: facts, signature: &kernel.signature, index: set.index.0 };
        parameter.size_and_pointer(set.size.0, set.value.0.is_null()).ok()?;
        let takes = parameter.takes();
        match &object {
            Some((_, object)) => parameter.object(object).ok()?,
            None if word.is_none() || matches!(takes, Takes::Value { .. }) => {}
            None if word == Some(0) => parameter.null_object().ok()?,
            None => return None,
        }
        let binding = binding_for(set, takes, object.as_ref().map(|(address, facts)| (*address, facts)));
        kernel.bind(set.index.0, binding)
    })?
}

pub fn with_kernel<R>(handle: Handle, work: impl FnOnce(&mut Kernel) -> R) -> Option<R> {
    Registry::of_process().with_entry(handle.address(), |entry| entry.kernel.as_deref_mut().map(work))?
}

/// Records a call of `clSetKernelArg` that the driver has accepted.
pub unsafe fn record(set: &clSetKernelArg) {
    // SAFETY: the module's contract.
    let word = unsafe { read_word(set) }.unwrap_or(None);
    let object = word.and_then(|address| Some((address, Registry::of_process().held(address)?)));
    with_kernel(set.kernel.0, |kernel| {
        let takes = kernel.signature.takes(set.index.0);
        let binding = binding_for(set, takes, object.as_ref().map(|(address, facts)| (*address, facts)));
        kernel.bind(set.index.0, binding)
    });
}

impl Checker<'_> {
    /// Runs `check` on a parameter of the call's kernel, if we know that.
    pub(super) fn parameter(self, index: u32, check: impl FnOnce(Parameter<'_>) -> Check) -> Check {
        let Some(kernel) = self.subject() else { return Ok(()) };
        let signature: Option<Arc<Signature>> =
            with_kernel(self.call.decoded.handle(), |it| it.signature.clone());
        signature.map_or(Ok(()), |signature| check(Parameter { kernel, signature: &signature, index }))
    }

    pub(super) fn has_parameter(self, index: u32) -> Check {
        self.parameter(index, |parameter| parameter.exists())
    }

    pub(super) unsafe fn set_argument(self, set: &clSetKernelArg) -> Check {
        self.parameter(set.index.0, |parameter| {
            let takes = parameter.takes();
            let value = set.value.0.addr();
            if !matches!(takes, Takes::Value { .. } | Takes::Local)
                && let Some(object) = Registry::of_process().held(value)
            {
                return Err(parameter.stray(Stray::HandleByValue(&object)));
            }
            parameter.size_and_pointer(set.size.0, value == 0)?;
            // SAFETY: the module's contract.
            match unsafe { read_word(set) }.map_err(|finding| parameter.prefixed(finding))? {
                None => Ok(()),
                Some(_) if matches!(takes, Takes::Value { .. }) => Ok(()),
                Some(0) => parameter.null_object(),
                Some(word) => self.object_argument(parameter, value, word),
            }
        })
    }

    /// `word` is what the application's pointer `value` leads to.
    fn object_argument(self, parameter: Parameter<'_>, value: usize, word: usize) -> Check {
        let handle = Handle::from_address(word);
        let operand =
            || Operand { name: parameter.named(), kind: Object::Mem, status: Some(parameter.status()) };
        let is_declared = parameter.takes().is_object();
        let is_shared = |pointer: usize| Allocations::at(pointer).is_some();
        match standing(self.call.world, Object::Mem, handle) {
            Standing::Held(object) | Standing::KeptAlive { facts: object, .. } => parameter.object(&object),
            Standing::Released(object) if !is_declared && self.call.process.settings.checks.lifetimes => {
                Err(Box::new(operand().may_be_released(&object)))
            }
            _ if !is_declared => Ok(()),
            Standing::NoObject | Standing::Released(_) if is_shared(word) || is_shared(value) => {
                Err(parameter.stray(Stray::SharedMemory))
            }
            Standing::NoObject => Err(parameter.stray(Stray::Other(word))),
            other => judge_standing(self.call, other, Object::Mem, handle, operand).map(drop),
        }
    }

    pub(super) fn set_pointer(self, index: u32, pointer: Pointer) -> Check {
        self.parameter(index, |parameter| {
            parameter.pointer(Registry::of_process().held(pointer.addr()).as_ref())?;
            match Allocations::at(pointer.addr()) {
                Some(allocation) => {
                    svm::same_context(&allocation, parameter.kernel).map_err(|it| parameter.prefixed(it))
                }
                None => self.not_freed(pointer, || parameter.named(), Status::INVALID_ARG_VALUE),
            }
        })
    }

    pub(super) unsafe fn set_exec_info(self, set: &clSetKernelExecInfo) -> Check {
        let (size, value) = (set.size.0, set.value.0);
        let mut first_word = None;
        if size >= size_of::<u32>() && !value.is_null() {
            // SAFETY: the module's contract.
            first_word = Some(unsafe { reading::entry("value", value.cast(), 0) }?);
        }
        svm::exec_info(set.name.0, size, value.is_null(), first_word, self.devices())
    }
}
