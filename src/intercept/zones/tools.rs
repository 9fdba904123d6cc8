//! What we keep for each context that has guarded memory, until the application is done with it.

use super::MEMORY_NEEDED;
use super::kit::Kit;
use super::own::{Own, Patience, State};
use super::pages::Desk;
use crate::api::{Dispatch, Handle, Pointer};
use crate::driver::QueryInputs;
use crate::intercept::call::Call;
use crate::intercept::handles::Known;
use crate::intercept::ordering;
use crate::objects::{Devices, Entry, Identity, Registry};
use crate::os::{self, BriefLock, PerProcess, sanitizer};
use crate::report::tally::Coverage;
use crate::spec::table::CL_CONTEXT_REFERENCE_COUNT;
use crate::spec::version::V1_1;
use crate::spec::{Function, Object, Status};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

pub struct Tools {
    pub driver: &'static Dispatch,
    pub context: Handle,
    pub devices: Devices,
    /// By the serial number of the application's queue.
    pub desks: BriefLock<BTreeMap<u64, Desk>>,
    kit: OnceLock<Option<Kit>>,
    /// How many of the context's references, by the driver's count, are those of our objects.
    references: Arc<AtomicU32>,
    /// The application holds only events of the context.
    awaits_events: AtomicBool,
    /// A command of ours has not run in time, so waits with a limit are left out until one has run.
    has_stalled: AtomicBool,
    /// Intel's driver refuses a context that only its queues keep alive. This is dropped last.
    _retained: Own,
}

/// Whether any context has come to be held only through events.
static ANY_AWAITS_EVENTS: AtomicBool = AtomicBool::new(false);

/// By the context's serial number.
fn with_all<R>(work: impl FnOnce(&mut BTreeMap<u64, Arc<Tools>>) -> Option<R>) -> Option<R> {
    static ALL: PerProcess<BriefLock<BTreeMap<u64, Arc<Tools>>>> = PerProcess::new();
    work(&mut *ALL.get_or_make(BriefLock::default).lock()?)
}

pub fn existing(context: Identity) -> Option<Arc<Tools>> {
    with_all(|all| all.get(&context.serial).cloned())
}

/// For the context that is the call's first handle.
pub fn for_allocation(call: &Call<'_>, known: &Known) -> Result<Arc<Tools>, Coverage> {
    let context = call.decoded.handle();
    let facts =
        known.get(context).filter(|_| os::can_allocate(MEMORY_NEEDED)).ok_or(Coverage::Unsupported)?;
    if let Some(tools) = existing(facts.identity) {
        return Ok(tools);
    }
    // Our kernels would move a whole allocation between devices, under commands that use a part of it.
    let shares_memory = facts.devices.len() == 1 || facts.devices.iter().all(|device| device.is_cpu);
    let has_what_we_call = facts.devices.iter().all(|device| device.real_version >= Some(V1_1));
    let is_held = Registry::of_process().held(context.address()).is_some();
    if facts.devices.is_empty() || !shares_memory || !has_what_we_call || !is_held {
        return Err(Coverage::Unsupported);
    }
    let (driver, references) = (call.route.next, Arc::default());
    // SAFETY: the application holds the context.
    let mut retained =
        unsafe { Own::retained(driver, Object::Context, context) }.ok_or(Coverage::Unsupported)?;
    retained.count_in(&references);
    let tools = Tools {
        driver,
        context,
        devices: facts.devices,
        desks: BriefLock::default(),
        kit: OnceLock::new(),
        references,
        awaits_events: AtomicBool::new(false),
        has_stalled: AtomicBool::new(false),
        _retained: retained,
    };
    let tools = Arc::new(tools);
    let shared = with_all(|all| Some(all.entry(facts.identity.serial).or_insert(tools.clone()).clone()));
    shared.ok_or(Coverage::Unsupported)
}

/// Whether the last release of an object of that kind can end some context's use.
#[inline(always)]
pub fn may_retire_after(kind: Object) -> bool {
    matches!(kind, Object::Context | Object::Queue)
        || (kind == Object::Event && ANY_AWAITS_EVENTS.load(Relaxed))
}

/// Returns whether the application can neither launch in the context any more, nor wait for a launch.
pub fn retire_if_unused(tools: &Tools, context: Identity) -> bool {
    let registry = Registry::of_process();
    let holds_any = |kind: Object| {
        let is_one = |entry: &Entry| entry.facts.kind() == kind && entry.facts.context == Some(context);
        registry.search(|_, entry| (is_one(entry) && entry.is_held()).then_some(())).is_some()
    };
    if registry.held(tools.context.address()).is_some()
        || (!tools.awaits_events() && holds_any(Object::Queue))
    {
        return false;
    }
    if holds_any(Object::Event) {
        tools.awaits_events.store(true, Relaxed);
        ANY_AWAITS_EVENTS.store(true, Relaxed);
        return false;
    }
    with_all(|all| all.remove(&context.serial)).is_some()
}

impl Tools {
    pub fn is_on_cpu(&self) -> bool {
        self.devices.iter().all(|device| device.is_cpu)
    }

    /// Whether its kernels use the host's own memory, in place.
    pub fn works_in_host_memory(&self) -> bool {
        self.devices.iter().all(|device| device.is_cpu && device.platform.uses_host_memory_in_place)
    }

    pub fn awaits_events(&self) -> bool {
        self.awaits_events.load(Relaxed)
    }

    /// `None` if it cannot be built, or not now: building blocks.
    pub fn kit(&self) -> Option<&Kit> {
        if self.kit.get().is_none() && !ordering::is_in_callback() {
            // Racing threads each build one, since no lock is held while the driver runs.
            let mut built = None;
            os::with_ample_stack(|| built = os::uncancellable(|| Kit::build(self)));
            sanitizer::releasing(&self.kit);
            drop(self.kit.set(built));
        }
        let kit = self.kit.get()?.as_ref();
        sanitizer::acquired(&self.kit);
        kit
    }

    /// Arming zones waits for the device.
    pub fn kit_for_arming(&self) -> Result<&Kit, Coverage> {
        if ordering::is_in_callback() {
            return Err(Coverage::InCallback);
        }
        self.kit().filter(|_| !self.has_stalled()).ok_or(Coverage::Unsupported)
    }

    /// Waits for an event of ours.
    pub fn wait(&self, event: &Own, patience: Patience) -> State {
        let has_lost_patience = patience < Patience::Unlimited && self.has_stalled();
        let state = event.wait(if has_lost_patience { Patience::None } else { patience });
        if matches!(state, State::Stalled | State::Complete) {
            self.has_stalled.store(state == State::Stalled, Relaxed);
        }
        state
    }

    pub fn has_stalled(&self) -> bool {
        self.has_stalled.load(Relaxed)
    }

    pub fn close_desk(&self, queue: Identity) {
        if queue.kind == Object::Queue {
            let desk = self.desks.lock().and_then(|mut desks| desks.remove(&queue.serial));
            drop(desk);
        }
    }

    /// Also gives whether `make` has added a reference to the context, as an object does on some drivers.
    pub fn watching_references<R>(&self, make: impl FnOnce() -> R) -> (R, bool) {
        let before = self.context_references();
        let made = make();
        (made, self.context_references() > before)
    }

    fn context_references(&self) -> Option<u64> {
        let (function, name) = (Function::Context, CL_CONTEXT_REFERENCE_COUNT);
        // SAFETY: we hold the context.
        unsafe { self.driver.question(function, self.context, QueryInputs::None, name) }.first_word()
    }

    pub fn count_as_ours(&self, object: &mut Own) {
        object.count_in(&self.references);
    }

    pub fn own_references(&self) -> u32 {
        self.references.load(Relaxed)
    }

    /// An object that the context's reference count must not show.
    ///
    /// # Safety
    /// `make` gives NULL, or a new object of that kind.
    pub unsafe fn hidden(&self, kind: Object, make: impl FnOnce(*mut Status) -> Handle) -> Option<Own> {
        let mut status = Status::SUCCESS;
        let (handle, holds_context) = self.watching_references(|| make(&raw mut status));
        // SAFETY: the caller's contract.
        let mut object = unsafe { Own::new(self.driver, kind, handle) }?;
        if holds_context {
            self.count_as_ours(&mut object);
        }
        Some(object)
    }

    /// # Safety
    /// `host` is valid for the flags and the size.
    pub unsafe fn hidden_buffer(&self, flags: u64, size: usize, host: Pointer) -> Option<Own> {
        // SAFETY: the caller's contract, and the context is alive.
        unsafe {
            self.hidden(Object::Mem, |status| {
                self.driver.clCreateBuffer(self.context, flags, size, host, status)
            })
        }
    }
}
