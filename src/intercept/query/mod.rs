//! Info queries. [`fast`] answers those that are plainly clean. The rest flow once, forwards:
//!
//! ```text
//! check the call → ask the driver → check the answer → apply the view → check the buffer → write
//! ```

mod exchange;
pub mod fast;
mod inputs;
mod observe;
mod reply;
mod view;

use super::buffer::Buffer;
use super::call::{Call, Explained};
use super::lists::{property, read_properties};
use super::{argument_info, zones};
use crate::api::{Arguments, Dispatch, Handle, Role};
use crate::driver::{Question, ScalarAttempt};
use crate::event::Finding;
use crate::rules::call::Legality;
use crate::rules::{self, unexamined};
use crate::spec::query::PER_SUB_DEVICE;
use crate::spec::table::*;
use crate::spec::{Function, Object, Query, Status, context_properties};
use crate::state::{PROCESS, Plan, Platform, Rewrite, Scope, Treatment, World};
use exchange::Exchange;

/// The devices are left alone, unless they decide the answer or whether it may be asked for.
pub fn platform_world(next: &'static Dispatch, platform: Handle, name: u32) -> Option<&'static World> {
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

/// What a query is about.
#[derive(Default)]
struct Target {
    /// What the driver is given: the object, or for `clGetGLContextInfoKHR` a property list.
    address: usize,
    /// `None` for an object whose platform we do not know: only the type's rules apply.
    scope: Option<&'static Scope>,
    is_sub_device: bool,
    /// The property list that `address` points to, if it is ours.
    _properties: Vec<usize>,
}

impl Target {
    fn on(platform: Option<&'static Platform>, object: Handle) -> Self {
        Self { address: object.address(), scope: platform.map(|platform| &platform.scope), ..Self::default() }
    }

    /// `None` for a NULL platform, if no platform is shown.
    #[inline(never)]
    unsafe fn of(call: &Call<'_>, function: Function) -> Option<Self> {
        let (world, next) = (call.world, call.route.next);
        let (kind, object) = (function.object(), call.decoded.handle());
        if kind == Object::Platform {
            return Some(Self::on(world.platform(object), world.resolve_platform(object)?));
        }
        // SAFETY: the module's contract.
        unsafe {
            if let Arguments::clGetGLContextInfoKHR(info) = call.arguments {
                return Some(Self::of_gl_context(world, info.properties.0));
            }
            let Some(row) = Query::find(function, call.decoded.query.name) else {
                return Some(Self::on(None, object));
            };
            if !call.route.platform.is_null() {
                return Some(Self::on(world.platform(call.route.platform), object));
            }
            if function == Function::Device {
                let root = world.device_of(next, kind, object);
                return Some(Self {
                    address: object.address(),
                    scope: root.map(|root| &root.scope),
                    is_sub_device: root.is_some_and(|root| root.handle != object),
                    ..Self::default()
                });
            }
            let platform = world.any_platform_for(row).or_else(|| world.platform_of(next, kind, object));
            Some(Self::on(platform, object))
        }
    }

    /// `function` is the call's, and this outlives the question.
    #[inline(never)]
    unsafe fn question(
        &self,
        call: &Call<'_>,
        function: Function,
        attempt: Option<ScalarAttempt>,
    ) -> Question {
        let object = zones::answering_object(call).unwrap_or(Handle::from_address(self.address));
        // SAFETY: the module's contract, and the route's function is this row's.
        unsafe {
            let inputs = inputs::of(call.arguments);
            Question::new(call.route.function, function, object, inputs, call.decoded.query.name)
                .replaying(attempt)
        }
    }

    /// Its platform is in the property list. One that names none gets the first that we show.
    unsafe fn of_gl_context(world: &'static World, list: *const usize) -> Self {
        // SAFETY: the module's contract.
        let pairs = unsafe { read_properties(list) };
        let named = property(&pairs, context_properties::PLATFORM);
        let platform = world.platform(Handle::from_address(named.unwrap_or(0)));
        let as_given = Self::on(platform, Handle::from_address(list.expose_provenance()));
        let Some(platform) = platform.filter(|_| named.is_none() && world.redirects_null) else {
            return as_given;
        };
        let mut completed: Vec<usize> = pairs.iter().flat_map(|&(name, value)| [name, value]).collect();
        completed.extend([context_properties::PLATFORM, platform.handle.address(), 0]);
        Self { address: completed.as_ptr().expose_provenance(), _properties: completed, ..as_given }
    }
}

/// `attempt` is what the fast path has already got from the driver.
pub unsafe fn answer(call: &Call<'_>, attempt: Option<ScalarAttempt>) -> Status {
    let Role::Query(function) = call.row.role else { return Status::INVALID_OPERATION };
    // SAFETY: the module's contract.
    let Some(target) = (unsafe { Target::of(call, function) }) else { return Status::INVALID_PLATFORM };
    // SAFETY: as above, and the target outlives the question.
    let question = unsafe { target.question(call, function, attempt) };
    // SAFETY: the module's contract.
    let buffer = unsafe { Buffer::new(&call.decoded.query) };
    let plan = match (target.scope, question.query()) {
        (Some(scope), Some(row)) => &scope.plans[row.index()],
        _ => &Plan::UNKNOWN,
    };
    let exchange = Exchange { call, question: &question, buffer, plan };
    // SAFETY: the module's contract.
    if let Some(refusal) = unsafe { refusal(&exchange, target.scope) } {
        return exchange.fail(refusal, None);
    }
    match (&plan.treatment, question.query()) {
        (Treatment::Refuse(status), _) => {
            // The clamp's refusals are reported once, and listed at exit.
            if plan.legality == Legality::Hidden {
                call.explain(Explained::Fully);
            }
            exchange.fail(*status, None)
        }
        (Treatment::Stored(stored), Some(row)) => match &stored.answer {
            Ok(parents) if target.is_sub_device && row.is(PER_SUB_DEVICE) => {
                exchange.rewrite(row, Some(&Rewrite::StricterThan(parents.clone())))
            }
            _ => exchange.serve_stored(row, stored),
        },
        (Treatment::Pass, Some(row)) if let Some(own) = zones::own_answer(call) => {
            exchange.rewrite(row, Some(&Rewrite::Become(own)))
        }
        (Treatment::Rewrite(rewrite), Some(row)) => exchange.rewrite(row, Some(rewrite)),
        (_, Some(row)) if argument_info::shows_in_answer(call) => exchange.rewrite(row, None),
        _ => exchange.pass(),
    }
}

#[inline(never)]
unsafe fn refusal(exchange: &Exchange<'_>, scope: Option<&Scope>) -> Option<Status> {
    let call = exchange.call;
    // SAFETY: the module's contract.
    call.judge(check_call(exchange, scope)).or_else(|| unsafe { argument_info::refusal(call) })
}

fn check_call(exchange: &Exchange<'_>, scope: Option<&Scope>) -> Option<Finding> {
    let question = exchange.question;
    let kind = question.function().object();
    if question.object().is_null()
        && let Some(status) = kind.null_error()
    {
        return Some(rules::call::null_handle(kind.name(), status));
    }
    if exchange.lacks_a_required_output() {
        return Some(unexamined::no_output());
    }
    let Some(row) = question.query() else {
        return rules::call::wrong_function(question.function(), question.name(), false);
    };
    let (scope, legality) = (scope?, exchange.plan.legality);
    if legality == Legality::Hidden && !scope.note_hidden(row) {
        return None;
    }
    scope.levels.finding(row, legality)
}
