//! A call flows forwards, once:
//!
//! ```text
//! decode → check → decide → record before → the driver → record after → report
//! ```
//!
//! The halves before and after the driver have separate panic guards, so a panic neither repeats
//! a call nor drops it. The driver is called outside both, with no lock of ours held.

use super::call::{Call, Ended, Outgoing, Route, Verdict};
use super::checking::{check, report};
use super::checks::arguments;
use super::hooked::is_reported;
use super::ordering::kernel_threads;
use super::query::fast::{self, Fast};
use super::record::{self, Recorded};
use super::{
    addresses, context, enumerate, failure, formats, handles, ordering, query, trace, trials, unseen, zones,
};
use crate::api::{Arguments, Dispatch, Handle, Id, Parameters, Pointer, Redirects, Returned, Returns, Role};
use crate::driver::{ScalarAttempt, UNWRITTEN_COUNT, is_probing, quietly};
use crate::event::Timing;
use crate::os;
use crate::spec::Status;
use crate::state::{Moment, PROCESS, World, panic_if_planted, shield};
use std::cell::Cell;

const UNWRITTEN_STATUS: Status = Status(0x7979_7979);

/// The entry of every hooked call.
#[inline(always)]
pub unsafe fn handle<P: Parameters>(arguments: P, route: Route) -> Returned {
    // Passed on one by one, the route's parts stay in registers on the fast path.
    let Route { next, function, platform } = route;
    // SAFETY: the module's contract.
    unsafe {
        if const { P::ROW.is_query() } {
            match fast::answer(arguments, function) {
                Fast::Answered(status) => return Returned::of_status(status),
                Fast::Unclean(attempt) => {
                    return run(&arguments.into(), next, function, platform, Some(&attempt));
                }
                Fast::NotTried => {}
            }
        }
        if const { matches!(P::ROW.id, Id::clSetKernelArg) }
            && let Some(returned) = set_argument_quickly(&arguments.into(), route)
        {
            return returned;
        }
        run(&arguments.into(), next, function, platform, None)
    }
}

/// The commonest call by far. If it is plainly right, it needs no other step unless it fails.
#[inline(always)]
unsafe fn set_argument_quickly(arguments: &Arguments, route: Route) -> Option<Returned> {
    let Arguments::clSetKernelArg(set) = arguments else { return None };
    let world = World::for_fast_path().filter(|_| !route.function.is_null())?;
    // SAFETY: the module's contract.
    unsafe {
        let watches_threads = PROCESS.settings.checks.ordering;
        if watches_threads && !shield(|| kernel_threads::enter_unless_contested(set.kernel.0, set.index.0))? {
            return None;
        }
        let was_set = shield(|| arguments::set_quickly(set))??;
        if let Some(tally) = world.tally {
            tally.count_other_call();
        }
        let returned = set.pass_to(route.function);
        if watches_threads {
            shield(|| kernel_threads::leave_setting(set.kernel.0));
        }
        if !returned.status().is_ok() {
            shield(|| after_quick_failure(arguments, route, world, returned, was_set));
        }
        Some(returned)
    }
}

#[cold]
#[inline(never)]
unsafe fn after_quick_failure(
    arguments: &Arguments,
    route: Route,
    world: &'static World,
    returned: Returned,
    was_set: bool,
) {
    let mut undecoded = *arguments;
    let call = Call::new(route, world, arguments, undecoded.decode(Redirects::NONE));
    let mut recorded = Recorded::default();
    recorded.was_set = Some(was_set);
    let status = Some(returned.status());
    // SAFETY: the module's contract.
    unsafe {
        report(&call, handles::check(&call, &mut recorded.known), &mut recorded);
        after(
            &call,
            Ended { returned, status, written: None, was_refused: false, timing: None },
            &mut recorded,
        );
    }
}

/// `attempt` is what the fast path has already got from the driver.
#[inline(never)]
unsafe fn run(
    arguments: &Arguments,
    next: &'static Dispatch,
    function: Pointer,
    platform: Handle,
    attempt: Option<&ScalarAttempt>,
) -> Returned {
    let route = Route { next, function, platform };
    let status = Cell::new(UNWRITTEN_STATUS);
    let count = Cell::new(UNWRITTEN_COUNT);
    let mut outgoing = Outgoing::new(*arguments, route.function);
    let decoded = outgoing.arguments.decode(redirects(&status, &count));
    // SAFETY: the module's contract, which the edits to `outgoing` keep.
    unsafe {
        let Some(world) = shield(|| world_for(arguments, route)).flatten() else {
            return arguments.call(route.function);
        };
        let call = Call::new(route, world, arguments, decoded);
        let mut recorded = Recorded::default();
        let after_panic = if attempt.is_some() { Verdict::Answer } else { Verdict::Forward };
        let verdict = shield(|| before(&call, &mut outgoing, &mut recorded));
        let has_panicked = verdict.is_none();

        let start = call.process.times_calls().then(os::nanoseconds);
        let mut ended = match verdict.unwrap_or(after_panic) {
            Verdict::Forward if outgoing.options_for_retry.is_some() => build(&call, &mut outgoing, &status),
            Verdict::Forward => forward(&call, &outgoing, &status),
            Verdict::Refuse(status) => refuse(&call, status),
            Verdict::Answer => answer(&call, attempt.copied()),
            Verdict::Done(returned) => done(&call, returned),
        };
        ended.timing = start.map(|start_ns| Timing { start_ns, duration_ns: os::nanoseconds() - start_ns });

        if shield(|| after(&call, ended, &mut recorded)).is_none() || has_panicked {
            unseen::OBJECTS.allow_for();
            unseen::ARGUMENTS.allow_for();
            unseen::COMMANDS.allow_for();
        }
        ended.returned
    }
}

fn redirects(status: &Cell<Status>, count: &Cell<u32>) -> Redirects {
    let settings = &PROCESS.settings;
    // With the guard off, the driver gets the application's own pointers. A NULL would hide why a call fails.
    if !settings.guard && !settings.checks.hooks_every_call() {
        return Redirects::NONE;
    }
    Redirects { status: status.as_ptr(), keeps_own_status: !settings.guard, count: count.as_ptr() }
}

/// Devices are listed only for a call that needs them. `None` for a call that is not the
/// application's, such as one that a driver makes while we ask it.
#[inline(never)]
unsafe fn world_for(arguments: &Arguments, route: Route) -> Option<&'static World> {
    let next = route.next;
    let row = arguments.id().row();
    // SAFETY: the module's contract.
    unsafe {
        match arguments {
            Arguments::clGetPlatformIDs(_) if is_probing() => None,
            Arguments::clGetPlatformInfo(info) => query::platform_world(next, info.platform.0, info.name.0),
            Arguments::clGetExtensionFunctionAddress(lookup) => addresses::world_for(next, lookup.name),
            Arguments::clGetExtensionFunctionAddressForPlatform(lookup) => {
                addresses::world_for(next, lookup.name)
            }
            Arguments::clGetPlatformIDs(_)
            | Arguments::clUnloadCompiler(_)
            | Arguments::clUnloadPlatformCompiler(_) => World::platforms_through(next),
            _ if row.is_query() && row.slot.is_none() => World::platforms_through(next),
            _ => World::through(next),
        }
    }
}

#[inline(never)]
unsafe fn before(call: &Call<'_>, outgoing: &mut Outgoing, recorded: &mut Recorded) -> Verdict {
    if is_reported(call.row, call.process.settings.checks) {
        count(call);
        trace::announce(call);
    }
    plant_panic(call, Moment::BeforeDriver);
    let checks = call.process.settings.checks;
    if checks.hooks_every_call() {
        record::on_entry(call, recorded);
    }
    // SAFETY: the module's contract.
    unsafe {
        if let Some(status) = check(call, outgoing, recorded) {
            return Verdict::Refuse(status);
        }
        if is_answered_by_us(call) {
            return Verdict::Answer;
        }
        if checks.follows_commands()
            && let Some(status) = ordering::before(call, outgoing, recorded)
        {
            return Verdict::Refuse(status);
        }
        if checks.hooks_every_call() && !recorded.took_reference() {
            record::before(call, outgoing, recorded);
        }
        if checks.memory {
            return zones::before(call, outgoing, recorded);
        }
    }
    Verdict::Forward
}

fn count(call: &Call<'_>) {
    let Some(tally) = call.world.tally else { return };
    match call.row.role {
        Role::Query(_) => tally.count_query(),
        _ => tally.count_other_call(),
    }
}

fn is_answered_by_us(call: &Call<'_>) -> bool {
    match call.row.id {
        Id::clGetPlatformIDs
        | Id::clGetDeviceIDs
        | Id::clGetExtensionFunctionAddress
        | Id::clGetExtensionFunctionAddressForPlatform => true,
        Id::clGetSupportedImageFormats => call.process.settings.view.is_tailored(),
        _ => call.row.is_query(),
    }
}

/// The one place where a call that does something reaches the driver.
unsafe fn forward(call: &Call<'_>, outgoing: &Outgoing, redirected: &Cell<Status>) -> Ended {
    // SAFETY: the module's contract.
    unsafe {
        let returned = outgoing.arguments.call(outgoing.function);
        let written = match call.decoded.error {
            Some(_) if redirected.get() != UNWRITTEN_STATUS => {
                call.decoded.write_error(redirected.get());
                Some(redirected.get())
            }
            Some(error) if !call.process.settings.guard && !error.is_null() => Some(error.read_unaligned()),
            _ => None,
        };
        let status = match call.row.returns {
            Returns::Status => Some(returned.status()),
            _ if written.is_some() => written,
            Returns::Object(_) | Returns::Address if returned.address().is_null() => None,
            _ => Some(Status::SUCCESS),
        };
        Ended { returned, status, written, was_refused: false, timing: None }
    }
}

/// The one call that may reach the driver twice. The application hears only of the second attempt.
#[cold]
#[inline(never)]
unsafe fn build(call: &Call<'_>, outgoing: &mut Outgoing, redirected: &Cell<Status>) -> Ended {
    // SAFETY: the module's contract. The build has no callback, so the program is still the same.
    unsafe {
        let ended = quietly(|| forward(call, outgoing, redirected));
        let (false, Some(own)) = (ended.succeeded(), outgoing.options_for_retry) else { return ended };
        shield(|| record::withdraw_added_option(call));
        outgoing.set_options(own);
        forward(call, outgoing, redirected)
    }
}

unsafe fn refuse(call: &Call<'_>, status: Status) -> Ended {
    // SAFETY: the module's contract.
    unsafe { call.decoded.write_error(status) };
    let returned = Returned::failure(call.row.returns, status);
    Ended { returned, status: Some(status), written: None, was_refused: true, timing: None }
}

unsafe fn done(call: &Call<'_>, returned: Returned) -> Ended {
    let status = Some(Status::SUCCESS);
    // SAFETY: the module's contract.
    unsafe { call.decoded.write_error(Status::SUCCESS) };
    Ended { returned, status, written: status, was_refused: false, timing: None }
}

/// These calls change nothing in the driver, so we may ask it more than the application did. Each
/// guards what it does with the driver's reply, so a panic that gets here came before that.
unsafe fn answer(call: &Call<'_>, attempt: Option<ScalarAttempt>) -> Ended {
    // SAFETY: the module's contract.
    let returned = unsafe {
        let answered = shield(|| match call.arguments {
            Arguments::clGetExtensionFunctionAddress(lookup) => addresses::look_up(call, lookup.name),
            Arguments::clGetExtensionFunctionAddressForPlatform(lookup) => {
                addresses::look_up(call, lookup.name)
            }
            Arguments::clGetPlatformIDs(ids) => Returned::of_status(enumerate::platforms(call, ids)),
            Arguments::clGetDeviceIDs(ids) => Returned::of_status(enumerate::devices(call, ids)),
            Arguments::clGetSupportedImageFormats(list) => Returned::of_status(formats::answer(call, list)),
            _ => Returned::of_status(query::answer(call, attempt)),
        });
        answered.unwrap_or_else(|| call.arguments.call(call.route.function))
    };
    // A lookup that finds nothing has not failed.
    let status = if call.row.returns == Returns::Status { returned.status() } else { Status::SUCCESS };
    Ended { returned, status: Some(status), written: None, was_refused: false, timing: None }
}

#[inline(never)]
unsafe fn after(call: &Call<'_>, mut ended: Ended, recorded: &mut Recorded) {
    plant_panic(call, Moment::AfterDriver);
    // SAFETY: the module's contract.
    unsafe {
        if call.process.settings.checks.hooks_every_call() {
            record::after(call, &ended, recorded);
        }
        if call.process.settings.checks.follows_commands() {
            let progress = ordering::after(call, &ended, recorded);
            if call.process.settings.checks.memory {
                zones::after(call, &ended, recorded, progress);
            }
        }
        if matches!(call.row.id, Id::clCreateContext | Id::clCreateContextFromType) {
            context::check_result(call, &mut ended);
        }
        if call.process.reporter.traces && is_reported(call.row, call.process.settings.checks) {
            trace::log(call, &ended, recorded.arguments.take());
        }
        if !ended.succeeded() && call.process.settings.checks.calls {
            failure::report(call, &ended, &recorded.known);
        }
        if let Some(warning) = recorded.trial.take() {
            trials::follow_up(call, &ended, *warning);
        }
    }
}

fn plant_panic(call: &Call<'_>, moment: Moment) {
    panic_if_planted(moment, || {
        let site = call.site();
        if call.row.is_query() { site.query.into() } else { site.function.into() }
    });
}
