//! Looks up every handle of a call, before the driver or any other check follows it.

use super::call::Call;
use super::reading;
use super::standing::{Standing, standing};
use crate::api::{Group, Handle, Id, Returns, Role, Visitor};
use crate::event::Finding;
use crate::objects::{Entry, Facts, Registry};
use crate::rules::calls::{Check, common};
use crate::rules::lifetimes::{self, Operand};
use crate::spec::limits::Limits;
use crate::spec::{Object, Status};

/// The live objects among a call's first handles. No core function takes more than three.
#[derive(Default)]
pub struct Known {
    count: usize,
    handles: [usize; Self::ROOM],
    /// One more, for a handle that is only checked.
    facts: [Option<Facts>; Self::ROOM + 1],
}

impl Known {
    const ROOM: usize = 3;

    /// Mostly the call's first handle, and what a new object belongs to.
    #[inline(always)]
    pub fn first(&self) -> Option<&Facts> {
        self.facts[0].as_ref().filter(|_| self.count > 0)
    }

    #[inline(always)]
    pub fn get(&self, wanted: Handle) -> Option<&Facts> {
        let index = self.handles.iter().take(self.count).position(|&handle| handle == wanted.address())?;
        self.facts[index].as_ref()
    }

    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.handles[..self.count].iter().map(|&address| Handle::from_address(address))
    }

    /// Keeps the facts that were written after the last known ones.
    #[inline(always)]
    fn keep_next(&mut self, handle: Handle) {
        if let Some(free) = self.handles.get_mut(self.count) {
            *free = handle.address();
            self.count += 1;
        }
    }
}

/// Of a root device, or of the root of a sub-device that the application holds.
pub fn root_limits(call: &Call<'_>, device: Handle) -> Option<&'static Limits> {
    if let Some(root) = call.world.root_device(device) {
        return call.world.limits(root);
    }
    let facts = Registry::of_process().held(device.address())?;
    facts.devices.first().copied().filter(|_| facts.kind() == Object::SubDevice)
}

/// Where a handle is in a call.
#[derive(Clone, Copy)]
pub enum Position {
    Parameter(&'static str),
    Entry(&'static str, usize),
    WaitList(usize),
}

impl Position {
    #[cold]
    fn null_handle(self, call: &Call<'_>, kind: Object) -> Box<Finding> {
        let operand = self.operand(call, kind);
        let is_command = matches!(call.decoded.subject, Some((Object::Queue, queue)) if !queue.is_null());
        let is_followed = match self {
            Self::Parameter(_) => is_command && matches!(kind, Object::Kernel | Object::Mem),
            Self::Entry(..) | Self::WaitList(_) => true,
        };
        Box::new(if is_followed { operand.is_null_and_followed() } else { operand.is_null() })
    }

    #[cold]
    fn unreadable(self, finding: Box<Finding>) -> Box<Finding> {
        match self {
            Self::WaitList(index) => common::unreadable_wait_list(index),
            _ => finding,
        }
    }

    fn operand(self, call: &Call<'_>, kind: Object) -> Operand {
        let (name, status) = match self {
            Self::Parameter(name) => (format!("the {name} argument"), kind.null_error()),
            Self::Entry(name, index) => (format!("entry {index} of {name}"), kind.null_error()),
            Self::WaitList(index) => {
                (format!("entry {index} of the wait list"), Some(Status::INVALID_EVENT_WAIT_LIST))
            }
        };
        let has_status = call.row.returns == Returns::Status || call.decoded.error.is_some();
        Operand { name, kind, status: has_status.then(|| status.unwrap_or(Status::INVALID_PLATFORM)) }
    }
}

/// The facts of a live object of that kind. `None` for one that we do not know.
#[inline(never)]
pub fn resolve(call: &Call<'_>, position: Position, kind: Object, handle: Handle) -> Check<Option<Facts>> {
    judge_standing(call, standing(call.world, kind, handle), kind, handle, || position.operand(call, kind))
}

pub fn judge_standing(
    call: &Call<'_>,
    standing: Standing,
    kind: Object,
    handle: Handle,
    operand: impl Fn() -> Operand,
) -> Check<Option<Facts>> {
    let (reports, is_release) = (call.process.settings.checks.lifetimes, call.row.role == Role::Release);
    let finding = match standing {
        Standing::Unknown => return Ok(None),
        Standing::Fixed(actual, _) if actual == kind => return Ok(None),
        Standing::Fixed(_, name) => operand().is_of_wrong_kind(name, None),
        Standing::Held(facts) | Standing::KeptAlive { facts, .. } if facts.kind().handle_type() != kind => {
            operand().is_of_wrong_kind(&facts.to_string(), facts.created)
        }
        Standing::Held(facts) => return Ok(Some(facts)),
        Standing::KeptAlive { tombstone, keeper, .. } if is_release => {
            operand().is_released_twice(&tombstone, Some(keeper))
        }
        Standing::KeptAlive { facts, tombstone, keeper, is_news } => {
            if reports && is_news && call.row.role != Role::Retain {
                call.judge([lifetimes::kept_alive(&tombstone, keeper)]);
            }
            return Ok(Some(facts));
        }
        Standing::MaybeBack(tombstone) | Standing::Released(tombstone) if is_release => {
            operand().is_released_twice(&tombstone, None)
        }
        Standing::MaybeBack(_) => return Ok(None),
        Standing::Released(tombstone) => operand().is_released(&tombstone),
        Standing::NoObject => operand().is_no_object(handle.address()),
    };
    if reports { Err(Box::new(finding)) } else { Ok(None) }
}

/// Fills in `known`. The error is a handle for which the call is refused, or else the first other mistake.
#[inline(always)]
pub unsafe fn check(call: &Call<'_>, known: &mut Known) -> Check {
    let mut walk = Walk { call, known, count: 0, mistake: None };
    call.arguments.visit(&mut walk);
    walk.mistake.map_or(Ok(()), Err)
}

/// It exists only inside [`check`], whose contract its methods rely on.
struct Walk<'a> {
    call: &'a Call<'a>,
    known: &'a mut Known,
    count: u32,
    mistake: Option<Box<Finding>>,
}

impl Visitor for Walk<'_> {
    fn handle(&mut self, name: &'static str, kind: Object, handle: Handle) {
        if handle.is_null() && !self.reports_null_parameter(kind) {
            return;
        }
        if let Err(finding) = self.look_up(Position::Parameter(name), kind, handle) {
            self.keep(finding);
        }
    }

    fn count(&mut self, count: u32) {
        self.count = count;
    }

    fn list(&mut self, name: &'static str, kind: Object, list: *const Handle) {
        if let Err(finding) = self.entries(name, kind, list, &|index| Position::Entry(name, index)) {
            self.keep(finding);
        }
    }

    fn wait_list(&mut self, list: *const Handle) {
        if list.is_null() && self.count == 0 {
            return;
        }
        let holds_own_event = self.call.decoded.overwrites_its_wait_list();
        let checks = [
            self.entries("the wait list", Object::Event, list, &Position::WaitList),
            common::wait_list(self.count, list.is_null(), holds_own_event),
        ];
        for finding in checks.into_iter().filter_map(Result::err) {
            self.keep(finding);
        }
    }
}

impl Walk<'_> {
    /// Extensions have many optional handles, and queries and `clCreateSubDevices` check their own.
    #[cold]
    fn reports_null_parameter(&self, kind: Object) -> bool {
        let row = self.call.row;
        let is_build_device = row.id == Id::clGetProgramBuildInfo && kind == Object::Device;
        let is_checked_elsewhere = (row.is_query() && !is_build_device) || row.id == Id::clCreateSubDevices;
        row.group == Group::Core && kind != Object::Platform && !is_checked_elsewhere
    }

    fn entries(
        &mut self,
        name: &str,
        kind: Object,
        list: *const Handle,
        position: &dyn Fn(usize) -> Position,
    ) -> Check {
        if list.is_null() {
            return Ok(());
        }
        // SAFETY: the contract of `check`.
        for (index, handle) in unsafe { reading::list(name, list, self.count) }.enumerate() {
            let handle = handle.map_err(|unreadable| position(index).unreadable(unreadable))?;
            if handle.is_null() && self.call.row.id == Id::clCreateContext {
                return Ok(());
            }
            if handle.is_null() && kind == Object::Mem && self.call.row.id == Id::clEnqueueNativeKernel {
                continue;
            }
            match self.look_up(position(index), kind, handle) {
                Err(finding) if finding.refuses => return Err(finding),
                Err(finding) => self.keep(finding),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn look_up(&mut self, position: Position, kind: Object, handle: Handle) -> Check {
        if handle.is_null() {
            return Err(position.null_handle(self.call, kind));
        }
        // The facts go straight to their place, since this runs for every handle.
        let next = &mut self.known.facts[self.known.count];
        let copy_if_held = |entry: &mut Entry| {
            let is_right = entry.is_held() && entry.facts.kind().handle_type() == kind;
            if is_right {
                *next = Some(entry.facts);
            }
            is_right
        };
        if Registry::of_process().with_entry(handle.address(), copy_if_held) != Some(true) {
            *next = resolve(self.call, position, kind, handle)?;
        }
        let Some(facts) = &self.known.facts[self.known.count] else { return Ok(()) };
        // The specification has no such error for headers or libraries, and extensions have their own rules.
        let must_share_context = kind != Object::Program && self.call.row.group == Group::Core;
        let shared = match self.known.first() {
            Some(first) if must_share_context => common::same_context(first, facts),
            _ => Ok(()),
        };
        if self.known.count == 0 || matches!(position, Position::Parameter(_)) {
            self.known.keep_next(handle);
        }
        shared
    }

    #[cold]
    fn keep(&mut self, finding: Box<Finding>) {
        let checks = self.call.process.settings.checks;
        let is_wanted = checks.calls || (checks.lifetimes && finding.refuses);
        let comes_first = self.mistake.as_ref().is_none_or(|earlier| finding.refuses && !earlier.refuses);
        if is_wanted && comes_first {
            self.mistake = Some(finding);
        }
    }
}
