//! Announces each call before it is made, so that the supervisor can name one that never returns.

use crate::audit::call::{DriverCall, Fault, Observed, Place, Step};
use crate::audit::protocol::{Job, WorkerEvent};
use crate::event::Finding;

pub struct Announcer<'a> {
    pub job: &'a Job,
    pub send: &'a dyn Fn(WorkerEvent),
}

impl Announcer<'_> {
    /// `None` for a call that has crashed before, or any variant of a query that has hung.
    pub fn attempt<R>(&self, place: Place, call: DriverCall, work: impl FnOnce() -> R) -> Option<R> {
        let step = Step { place, call };
        let query = step.call.query();
        let would_hang = |hung: &Step| *hung == step || (query.is_some() && hung.call.query() == query);
        if self.job.crashed.contains(&step) || self.job.hung.iter().any(would_hang) {
            return None;
        }
        (self.send)(WorkerEvent::Begin(step));
        Some(work())
    }

    /// The first of `evidence` is the call at fault.
    pub fn report(&self, place: Place, finding: Finding, evidence: Vec<Observed>) {
        let step = Step { place, call: evidence[0].call.clone() };
        self.send_fault(Fault::new(step, finding, evidence));
    }

    pub fn send_fault(&self, fault: Fault) {
        (self.send)(WorkerEvent::Fault(fault));
    }
}
