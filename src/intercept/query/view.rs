//! A query whose answer the view replaces or edits.

use super::exchange::Exchange;
use crate::api::Handle;
use crate::driver::{self, Fetched, can_copy, quietly};
use crate::event::{Finding, Reply};
use crate::intercept::argument_info;
use crate::rules::{self, answer};
use crate::spec::combine::stricter;
use crate::spec::table::CL_PROGRAM_SOURCE;
use crate::spec::{Function, Query, Status, Value, until_nul};
use crate::state::{DriverAnswer, Rewrite, Stored, shield};
use crate::view::kernels;
use std::sync::atomic::Ordering::Relaxed;

const COPIES_IN_A_REWRITE: usize = 8;

impl Exchange<'_> {
    #[inline(never)]
    pub fn serve_stored(&self, row: &Query, stored: &Stored) -> Status {
        let real = self.drivers_answer(row, stored);
        let answer = match &stored.bytes {
            Ok(answer) => answer,
            Err(status) => return self.fail(*status, Some(&real.text)),
        };
        let Some(offered) = self.buffer.capacity() else {
            stored.probed.store(true, Relaxed);
            return self.serve(answer, || None);
        };
        let mut finding = self.check_buffer(row, answer);
        if finding.is_none() && !stored.probed.load(Relaxed) {
            finding = rules::call::fits_only_clamped(offered, answer.len(), real.size);
        }
        self.judge(Vec::from_iter(finding), None);
        self.serve(answer, || Some(real.text.clone()))
    }

    /// Fetched and judged when the application first asks.
    fn drivers_answer(&self, row: &Query, stored: &Stored) -> &'static DriverAnswer {
        if let Some(known) = stored.driver.get() {
            return known;
        }
        let summarise = |reply: &Reply<'_>| DriverAnswer {
            size: reply.bytes.map_or(0, <[u8]>::len),
            text: self.text_of_reply(reply),
        };
        // What only the profile has is never asked of the driver.
        let fetched =
            if self.plan.obligation.must_answer { self.fetch_and_judge(row, summarise) } else { None };
        let real = crate::os::keep(Box::new(
            fetched.unwrap_or(DriverAnswer { size: 0, text: "(not asked)".into() }),
        ));
        stored.driver.set(Some(real));
        real
    }

    /// Fetches the driver's whole answer and judges the driver on it.
    fn fetch_and_judge<R>(&self, row: &Query, then: impl FnOnce(&Reply<'_>) -> R) -> Option<R> {
        self.question.whole(|fetched| {
            shield(|| {
                let mut findings = Vec::new();
                answer::check(Some(row), &fetched.reply, self.plan.obligation, &mut findings);
                self.judge(findings, fetched.reply.bytes);
            });
            then(&fetched.reply)
        })
    }

    fn check_buffer(&self, row: &Query, answer: &[u8]) -> Option<Finding> {
        rules::call::buffer(Some(row), self.buffer.capacity()?, answer.len(), self.status_for(answer))
    }

    /// A build option of ours is taken out too.
    #[inline(never)]
    pub fn rewrite(&self, row: &Query, rewrite: Option<&Rewrite>) -> Status {
        let copy = |reply: &Reply<'_>| match reply.bytes {
            Some(bytes) => can_copy(bytes, COPIES_IN_A_REWRITE).then(|| Ok(bytes.to_vec())),
            None => Some(Err(reply.status)),
        };
        let real = match self.fetch_and_judge(row, copy).flatten() {
            Some(Ok(real)) => real,
            Some(Err(status)) => return self.fail(status, None),
            None => return self.pass_unchecked(),
        };
        let mut edited = rewrite.and_then(|rewrite| self.edited(row, rewrite, &real));
        if argument_info::shows_in_answer(self.call) {
            edited = argument_info::without_option(edited.as_ref().unwrap_or(&real)).or(edited);
        }
        let answer = edited.as_ref().unwrap_or(&real);
        self.judge(Vec::from_iter(self.check_buffer(row, answer)), None);
        self.serve(answer, || (*answer != real).then(|| self.text_of(&real)))
    }

    /// `None` leaves the driver's answer as it is.
    fn edited(&self, row: &Query, rewrite: &Rewrite, real: &[u8]) -> Option<Vec<u8>> {
        let value = match (rewrite, Value::decode(row.ty, real)) {
            (Rewrite::StripPrelude, _) => return kernels::without_prelude(real),
            (Rewrite::RenumberLog, _) => return kernels::renumber_log(real, &self.source()?),
            (Rewrite::ShownDevices, Value::Int(device)) if !self.is_shown(device) => return Some(Vec::new()),
            (Rewrite::ShownDevices, Value::Ints(mut devices)) => {
                devices.retain(|&device| self.is_shown(device));
                devices.sort_by_cached_key(|&device| self.place_among_shown(device));
                Value::Ints(devices)
            }
            (Rewrite::AtMost(limit), Value::Int(value)) => Value::Int(value.min(*limit)),
            (Rewrite::Become(value), _) => Value::Int(*value),
            (Rewrite::StricterThan(parents), own) => stricter(row, &own, parents),
            _ => return None,
        };
        Some(value.encode(row.ty))
    }

    fn is_shown(&self, device: u64) -> bool {
        let root = self.call.world.root_device(Handle::from_address(device as usize));
        root.is_none_or(|root| root.hidden.is_none())
    }

    fn place_among_shown(&self, device: u64) -> Option<usize> {
        let world = self.call.world;
        let mut shown = world.platforms.iter().flat_map(|platform| &platform.shown);
        shown.position(|&index| world.devices[index].handle.address() as u64 == device)
    }

    /// The source of the program that is asked about, as its compiler got it.
    fn source(&self) -> Option<Vec<u8>> {
        let (next, program) = (self.call.route.next, self.question.object());
        // SAFETY: the driver has just answered a query about this program.
        let question = unsafe {
            next.question(Function::Program, program, driver::QueryInputs::None, CL_PROGRAM_SOURCE)
        };
        let copy = |fetched: Fetched<'_>| {
            let source = until_nul(fetched.reply.bytes?);
            can_copy(source, COPIES_IN_A_REWRITE).then(|| source.to_vec())
        };
        quietly(|| question.whole(copy))?
    }
}
