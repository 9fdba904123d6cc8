//! The objects that are made on a platform when first needed. They are never released: the worker
//! ends instead.

use super::create::Inputs;
use super::platform::OpenPlatform;
use crate::audit::call::{DriverCall, InfoCall, Observed, Place, Step};
use crate::audit::object_kind::ObjectKind;
use crate::audit::protocol::WorkerEvent;
use crate::driver::{Handle, QueryInputs, Question};
use crate::event::{Finding, Reply};
use crate::rules::audit as rules;
use crate::spec::{Function, Status};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ptr::null_mut;

/// The objects of one device, or of a platform alone.
pub struct Objects<'a> {
    pub platform: &'a OpenPlatform<'a>,
    pub place: Place,
    build_options: &'a str,
    made: RefCell<BTreeMap<ObjectKind, Option<Handle>>>,
}

impl<'a> Objects<'a> {
    pub fn new(platform: &'a OpenPlatform<'a>, device: Option<usize>, build_options: &'a str) -> Self {
        let handle = device.and_then(|device| platform.devices.get(device).copied());
        let made = RefCell::new(
            [(ObjectKind::Platform, Some(platform.handle)), (ObjectKind::Device, handle)].into(),
        );
        Self { platform, place: Place { platform: platform.index, device }, build_options, made }
    }

    /// `None` if it cannot be made. That is tried, and reported, only once.
    pub fn get(&self, kind: ObjectKind) -> Option<Handle> {
        if let Some(&known) = self.made.borrow().get(&kind) {
            return known;
        }
        let handle = self.make(kind);
        self.made.borrow_mut().insert(kind, handle);
        handle
    }

    fn make(&self, kind: ObjectKind) -> Option<Handle> {
        let mut needs = Vec::new();
        for &need in kind.needs() {
            needs.push(self.get(need)?);
        }
        let inputs = Inputs {
            platform: self.platform,
            device: self.get(ObjectKind::Device).unwrap_or(Handle::NULL),
            needs: &needs,
            build_options: self.build_options,
        };
        match self.attempt(DriverCall::Make(kind), || inputs.create(kind))? {
            Ok(handle) => Some(handle),
            Err(status) => {
                let seen = Observed::new(DriverCall::Make(kind), status, None);
                self.report(rules::object_unavailable(kind.name(), status), vec![seen]);
                None
            }
        }
    }

    /// The first of `evidence` is the call at fault.
    pub fn report(&self, finding: Finding, evidence: Vec<Observed>) {
        self.platform.announcer.report(self.place, finding, evidence);
    }

    pub fn attempt<R>(&self, call: DriverCall, work: impl FnOnce() -> R) -> Option<R> {
        self.platform.announcer.attempt(self.place, call, work)
    }

    /// Running out of resources is legal, but then the call has shown nothing.
    pub fn note_if_out_of_resources(&self, call: DriverCall, status: Status) {
        if status.is_exhaustion() {
            (self.platform.announcer.send)(WorkerEvent::Starved(Step { place: self.place, call }));
        }
    }

    /// `None` if the object or the function is unavailable.
    pub fn question(&self, ask: InfoCall) -> Option<Question> {
        static ONE: usize = 1;
        let mut object = self.get(ask.subject)?;
        let arguments = match ask.function {
            Function::ProgramBuild | Function::KernelWorkGroup => {
                QueryInputs::Device(self.get(ObjectKind::Device)?)
            }
            Function::KernelArg => QueryInputs::Index(ask.index),
            Function::KernelSubGroup | Function::KernelSubGroupKhr => QueryInputs::SubGroup {
                device: self.get(ObjectKind::Device)?,
                input_size: size_of::<usize>(),
                input: (&raw const ONE).cast_mut().cast(),
            },
            Function::MemAllocIntel => {
                // The function takes the context as its object, and the allocation as an argument.
                let allocation = object;
                object = self.get(ObjectKind::Context)?;
                QueryInputs::Pointer(std::ptr::with_exposed_provenance_mut(allocation.address()))
            }
            _ => QueryInputs::None,
        };
        let entry = if ask.function.is_extension() {
            self.platform.address(ask.function.name())
        } else {
            self.platform.dispatch.info_entry(ask.function)
        };
        if entry.is_null() {
            return None;
        }
        // SAFETY: the entry is that of the function, and the objects live until the worker ends.
        Some(unsafe { Question::new(entry, ask.function, object, arguments, ask.name) })
    }

    /// Makes the call as `ask` describes it. `None` if it cannot or must not be made.
    pub fn ask(&self, ask: InfoCall) -> Option<Observed> {
        self.ask_with_reply(ask, |_, seen| seen)
    }

    /// [`Objects::ask`], where `then` also gets the reply, which borrows the guarded buffer.
    pub fn ask_with_reply<R>(
        &self,
        ask: InfoCall,
        then: impl FnOnce(&Reply<'_>, Observed) -> R,
    ) -> Option<R> {
        let question = self.question(ask)?;
        let finish = |reply: &Reply<'_>| {
            self.note_if_out_of_resources(DriverCall::Query(ask), reply.status);
            let seen = Observed::new(DriverCall::Query(ask), reply.status, reply.size);
            then(reply, Observed { bytes: reply.bytes.map(Vec::from), overrun: reply.overrun, ..seen })
        };
        self.attempt(DriverCall::Query(ask), || match (ask.offer.buffer, ask.offer.size_ret) {
            (true, size_ret) => question.attempt(ask.offer.size, size_ret, |fetched| finish(&fetched.reply)),
            (false, true) => Some(finish(&question.probe(ask.offer.size))),
            (false, false) => {
                // SAFETY: there is nothing to write to.
                let status = unsafe { question.ask(ask.offer.size, null_mut(), null_mut()) };
                Some(finish(&Reply { size_asked: false, ..Reply::new(status, None, None) }))
            }
        })?
    }
}
