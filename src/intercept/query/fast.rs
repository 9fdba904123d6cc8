//! The fast path: a legal scalar that the view leaves alone, or an answer that the view has stored.
//! It makes the same checks as the full path, and hands over whatever is not plainly clean.
//!
//! All of it is inlined into each query's hook, where the function is a constant.

use super::{inputs, observe};
use crate::api::{Handle, Parameters, Pointer, Redirects, Role};
use crate::driver::ScalarAttempt;
use crate::intercept::buffer::Buffer;
use crate::rules::call::Legality;
use crate::spec::query::first_row;
use crate::spec::{Function, Status};
use crate::state::{ScalarCheck, Scope, Stored, Treatment, World};
use std::sync::atomic::Ordering::Relaxed;

pub enum Fast {
    Answered(Status),
    /// The driver has been asked, and the full path is to judge its reply.
    Unclean(ScalarAttempt),
    NotTried,
}

/// `entry` is the driver's function for this row.
#[inline(always)]
pub unsafe fn answer<P: Parameters>(mut arguments: P, entry: Pointer) -> Fast {
    // An extension's function is routed by its platform, and may have no object.
    if const { P::ROW.is_found_by_name() } {
        return Fast::NotTried;
    }
    let Role::Query(function) = P::ROW.role else { return Fast::NotTried };
    let Some(world) = World::for_fast_path() else { return Fast::NotTried };
    let decoded = arguments.decode(Redirects::NONE);
    let (object, name) = (decoded.handle(), decoded.query.name);
    let Some((scope, checks)) = checks_for(world, function, object) else { return Fast::NotTried };
    let row = first_row(name);
    let Some(check) = checks.get(row).filter(|check| check.function == function) else {
        return Fast::NotTried;
    };
    let inputs = inputs::of(&arguments.into());
    // SAFETY: the module's contract.
    let buffer = unsafe { Buffer::new(&decoded.query) };
    if buffer.stated_size() == usize::from(check.width) && buffer.capacity().is_some() {
        // SAFETY: as above, and the entry is that of `function`.
        unsafe {
            if buffer.stated_size() == 4 {
                let attempt =
                    ScalarAttempt::make::<u32>(entry, object, inputs, name, |value| check.admits(value));
                return deliver(world, object, row, buffer, attempt, u32::to_ne_bytes);
            }
            if buffer.stated_size() == 8 {
                let attempt = ScalarAttempt::make::<u64>(entry, object, inputs, name, |_| true);
                return deliver(world, object, row, buffer, attempt, u64::to_ne_bytes);
            }
        }
    }
    let Some((answer, stored)) = clean_stored_answer(scope, row, buffer.capacity()) else {
        return Fast::NotTried;
    };
    let status = buffer.serve(answer);
    if world.is_observed {
        observe::stored(world, object, row, stored, buffer.capacity());
    }
    Fast::Answered(status)
}

/// The buffer has just the scalar's size.
#[inline(always)]
fn deliver<T: Copy + Into<u64>, const WIDTH: usize>(
    world: &World,
    object: Handle,
    row: usize,
    buffer: Buffer<'_>,
    attempt: Result<T, ScalarAttempt>,
    to_bytes: fn(T) -> [u8; WIDTH],
) -> Fast {
    let value = match attempt {
        Ok(value) => value,
        Err(unclean) => return Fast::Unclean(unclean),
    };
    buffer.write_at(0, &to_bytes(value));
    buffer.write_size(WIDTH);
    if world.is_observed {
        observe::scalar(world, object, row, value.into());
    }
    Fast::Answered(Status::SUCCESS)
}

/// A platform or root device has a scope and checks of its own. Other objects share theirs.
#[inline(always)]
fn checks_for(world: &World, function: Function, object: Handle) -> Option<(Option<&Scope>, &[ScalarCheck])> {
    let scope = match function {
        _ if object.is_null() => return None,
        Function::Device => &world.root_device(object)?.scope,
        Function::Platform => &world.platforms.iter().find(|platform| platform.handle == object)?.scope,
        // Its answers' sizes depend on the input.
        Function::KernelSubGroup => return None,
        _ => return Some((None, &world.scalar_checks)),
    };
    Some((Some(scope), &scope.scalar_checks))
}

/// A stored answer that has been checked, for a buffer about which no rule has anything to say.
#[inline(always)]
fn clean_stored_answer(
    scope: Option<&Scope>,
    row: usize,
    capacity: Option<usize>,
) -> Option<(&[u8], &Stored)> {
    let plan = scope?.plans.get(row)?;
    let (Treatment::Stored(stored), Legality::Legal) = (&plan.treatment, plan.legality) else { return None };
    let answer = stored.bytes.as_deref().ok()?;
    let real = stored.driver.get_unannotated()?;
    let was_probed = stored.probed.load(Relaxed);
    let is_clean = match capacity {
        None => was_probed,
        Some(capacity) if capacity == answer.len() => true,
        // Up to 8 bytes may be a variable of the wrong type.
        Some(capacity) => capacity > answer.len().max(8) && (capacity >= real.size || was_probed),
    };
    is_clean.then_some((answer, stored))
}
