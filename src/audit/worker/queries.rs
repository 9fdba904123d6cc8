//! Tries one query in every way that an application may.

use super::cases::check_status;
use super::objects::Objects;
use crate::audit::call::{DriverCall, InfoCall, Observed, Offer};
use crate::audit::expected::{Expected, ExpectedAnswer, ExpectedElement, is_stable};
use crate::driver::{ANSWER_LIMIT, POISON, SPARE};
use crate::event::{Finding, Reply};
use crate::rules::answer::{self, Obligation};
use crate::rules::catalog::*;
use crate::spec::query::*;
use crate::spec::table::*;
use crate::spec::types::{Element, POINTER, Style};
use crate::spec::{Status, Value, read_int, text, until_nul};

struct QueryTest<'a> {
    objects: &'a Objects<'a>,
    ask: InfoCall,
    row: &'static Query,
    obligation: Obligation,
}

pub fn test(
    objects: &Objects<'_>,
    ask: InfoCall,
    obligation: Obligation,
    expected: Option<&Expected>,
) -> Option<()> {
    if let Some(Expected {
        wanted: wanted @ (ExpectedAnswer::Fails(status) | ExpectedAnswer::FailsOrFalse(status)),
        weak,
    }) = expected
    {
        let size = ask.row().and_then(|row| row.ty.fixed_size()).unwrap_or(1024);
        let seen = objects.ask(ask.offering(Offer::of(size)), |_, seen| seen)?;
        let is_false = seen.status.is_ok() && seen.bytes.as_deref() == Some(&[0; 4]);
        if is_false && matches!(wanted, ExpectedAnswer::FailsOrFalse(_)) {
            return Some(());
        }
        objects.platform.announcer.report(
            objects.place,
            check_status(seen.status, (*status, *weak))?,
            vec![seen],
        );
        return Some(());
    }
    let trial = QueryTest { objects, ask, row: ask.row()?, obligation };
    let probe = trial.make(Offer::PROBE, None);
    if ask.name == CL_PROGRAM_BINARIES {
        return trial.test_binaries(probe?, expected);
    }
    let refused = probe.as_ref().is_some_and(|probe| !probe.status.is_ok());
    let probed = probe.as_ref().filter(|_| !refused).and_then(|probe| probe.size);
    if probed > Some(ANSWER_LIMIT) {
        trial.report(TOO_LARGE.found(format!("the size probe says {} bytes", probed?)), [probe?]);
        return None;
    }
    // The driver's own size, so that a wrong one is one finding and not several.
    let stated = probed.filter(|&size| size > 0 || trial.row.is(MAY_BE_EMPTY));
    let size = match trial.row.is(SIZED_BY_CALLER) {
        true => trial.row.ty.element_size(),
        false => stated.or(trial.row.ty.fixed_size()).or(probed).unwrap_or(4096),
    };
    let exact = trial.make(Offer::of(size), probe.as_ref())?;
    if refused && exact.status.is_ok() && !trial.row.is(SIZED_BY_CALLER) {
        let probe = probe?;
        trial.report(
            BUFFER_REFUSED
                .found(format!("returned {} for the size probe of an answer that it gives", probe.status)),
            [probe, exact],
        );
        return None;
    }
    let larger = (!refused && !trial.row.is(SIZED_BY_CALLER))
        .then(|| trial.make(Offer::of(size + 64), probe.as_ref()))
        .flatten();
    let answer = [Some(&exact), larger.as_ref()].into_iter().flatten().find(|seen| seen.status.is_ok())?;
    expected.inspect(|expected| trial.check_expected(answer, expected));
    if !trial.row.is(SIZED_BY_CALLER) {
        trial.test_variants(answer, larger.clone(), probe.as_ref());
    }
    Some(())
}

pub fn test_unlisted(objects: &Objects<'_>, ask: InfoCall) -> Option<()> {
    let seen = objects.ask(ask, |_, seen| seen).filter(|seen| seen.status.is_ok())?;
    let finding =
        UNLISTED_ANSWER.found("answers, though neither its version nor its extensions have the query");
    objects.platform.announcer.report(objects.place, finding, vec![seen]);
    Some(())
}

impl QueryTest<'_> {
    fn report(&self, finding: Finding, evidence: impl IntoIterator<Item = Observed>) {
        let finding = finding.weakened_if(self.row.is(WEAK));
        self.objects.platform.announcer.report(self.objects.place, finding, evidence.into_iter().collect());
    }

    /// One call, judged by the rules of the live library.
    fn make(&self, offer: Offer, probe: Option<&Observed>) -> Option<Observed> {
        let probed =
            probe.and_then(
                |probe| if probe.status.is_ok() { probe.size.map(Ok) } else { Some(Err(probe.status)) },
            );
        let (findings, seen) = self.objects.ask(self.ask.offering(offer), |reply, seen| {
            let mut findings = Vec::new();
            let probe = probed.filter(|_| !self.row.is(SIZED_BY_CALLER));
            answer::check(Some(self.row), &Reply { probe, ..reply.clone() }, self.obligation, &mut findings);
            (findings, seen)
        })?;
        for finding in findings {
            let compares = [&SIZE_MISMATCH, &BUFFER_REFUSED].contains(&finding.rule);
            self.report(finding, [seen.clone()].into_iter().chain(probe.filter(|_| compares).cloned()));
        }
        Some(seen)
    }

    /// One call, judged only for an overrun.
    fn make_unjudged(&self, offer: Offer) -> Option<Observed> {
        let (findings, seen) = self.objects.ask(self.ask.offering(offer), |reply, seen| {
            let mut findings = Vec::new();
            answer::check(None, reply, self.obligation, &mut findings);
            (findings, seen)
        })?;
        findings.into_iter().for_each(|finding| self.report(finding, [seen.clone()]));
        Some(seen)
    }

    fn test_variants(&self, answer: &Observed, larger: Option<Observed>, probe: Option<&Observed>) {
        let DriverCall::Query(InfoCall { offer, .. }) = answer.call else { return };
        let size = answer.size.or(self.row.ty.fixed_size()).unwrap_or(0).min(offer.size);
        for again in [self.make_unjudged(offer), larger].into_iter().flatten() {
            self.check_stable(answer, again);
        }
        for short in [size.checked_sub(1), (size > 1).then_some(0)].into_iter().flatten() {
            let Some(seen) = self.make_unjudged(Offer::of(short)) else { continue };
            if seen.status.is_ok() {
                let message =
                    format!("reported success for a buffer of {short} bytes; the answer needs {size}");
                self.report(SHORT_BUFFER_ACCEPTED.found(message), [seen, answer.clone()]);
            } else if let Some(finding) = check_status(seen.status, (Status::INVALID_VALUE, false)) {
                self.report(finding, [seen]);
            }
        }
        let legal = [
            (Offer { size_ret: false, ..offer }, "a NULL param_value_size_ret"),
            (Offer { size: 1, ..Offer::PROBE }, "a size probe whose param_value_size is not 0"),
            (Offer { size_ret: false, ..Offer::PROBE }, "a call with both outputs NULL"),
        ];
        for (offer, what) in legal.into_iter().filter(|(offer, _)| offer.buffer || probe.is_some()) {
            if let Some(seen) =
                self.make_unjudged(offer).filter(|seen| !seen.status.is_ok() && !seen.status.is_exhaustion())
            {
                // No error is listed for two NULLs, but nothing says that such a call is useful.
                let finding = BUFFER_REFUSED.found(format!(
                    "returned {} for {what}{}",
                    seen.status,
                    if offer.buffer { "" } else { "; other queries of this function are not listed" }
                ));
                self.report(finding.weakened_if(!offer.buffer && !offer.size_ret), [seen]);
            }
        }
    }

    fn check_stable(&self, first: &Observed, again: Observed) {
        let ty = self.row.ty;
        let value = |seen: &Observed| {
            seen.bytes.as_deref().filter(|_| seen.size.is_some()).map(|bytes| Value::decode(ty, bytes))
        };
        if let Some((a, b)) = value(first)
            .zip(value(&again))
            .filter(|(a, b)| is_stable(self.row) && a != b && first.size == again.size)
        {
            let message = format!("answered {} and then {}", text::render(ty, &a), text::render(ty, &b));
            self.report(UNSTABLE.found(message), [again, first.clone()]);
        }
    }

    fn check_expected(&self, seen: &Observed, expected: &Expected) {
        let (ty, width) = (self.row.ty, self.row.ty.element_size());
        let bytes = seen.bytes.as_deref().unwrap_or_default();
        let size = seen.size.unwrap_or(bytes.len());
        let words: Vec<u64> = bytes.chunks(width).map(read_int).collect();
        let style = ty.style().unwrap_or(Style::Plain);
        // (whether it holds, how a message says it)
        let (holds, wanted) = match &expected.wanted {
            // These have findings of their own.
            _ if !answer::size_fits(self.row, size) || !words.iter().all(|&word| style.admits(word)) => {
                return;
            }
            ExpectedAnswer::Fails(_) | ExpectedAnswer::FailsOrFalse(_) | ExpectedAnswer::Unspecified => {
                return;
            }
            ExpectedAnswer::Nothing => (words.is_empty() || words == [0], "empty, or a single 0".into()),
            ExpectedAnswer::Elements(count) => {
                (size == count * width, format!("{count} elements long, one for each device"))
            }
            ExpectedAnswer::AtMost(limit) => (
                words.iter().all(|word| word <= limit),
                format!("at most CL_DEVICE_MAX_WORK_GROUP_SIZE, {limit}"),
            ),
            ExpectedAnswer::Text(wanted) => {
                (until_nul(bytes).trim_ascii() == wanted.as_bytes(), format!("\"{wanted}\""))
            }
            ExpectedAnswer::Words(wanted) if wanted.is_empty() => {
                (size == 0, "empty, with a size of 0".into())
            }
            ExpectedAnswer::Words(wanted) => {
                let spell = |&word: &ExpectedElement| match word {
                    ExpectedElement::Number(number) => (Some(number), text::render_int(style, number)),
                    ExpectedElement::Object(subject) => {
                        let address = self.objects.get(subject).map(|handle| handle.address() as u64);
                        (address, format!("the {}", subject.name()))
                    }
                };
                let (values, names): (Vec<_>, Vec<_>) = wanted.iter().map(spell).unzip();
                (words.iter().copied().map(Some).eq(values), names.join(", "))
            }
        };
        if !holds {
            let answered = match (&seen.bytes, ty.element) {
                (None, _) => format!("{size} bytes"),
                (_, Element::Char) => format!("\"{}\"", text::unicode(until_nul(bytes))),
                _ => text::render(ty, &Value::decode(ty, bytes)),
            };
            let finding = WRONG_VALUE
                .found(format!("answered {answered}; it must be {wanted}"))
                .weakened_if(expected.weak);
            self.objects.platform.announcer.report(self.objects.place, finding, vec![seen.clone()]);
        }
    }

    /// The driver reads this query's buffer, and writes a binary through each entry.
    fn test_binaries(&self, probe: Observed, expected: Option<&Expected>) -> Option<()> {
        expected.filter(|_| probe.status.is_ok()).inspect(|expected| self.check_expected(&probe, expected));
        let subject = self.ask.subject;
        let sizes = InfoCall { name: CL_PROGRAM_BINARY_SIZES, ..self.ask }.offering(Offer::of(64 * POINTER));
        let sizes = self.objects.ask(sizes, |_, seen| seen.bytes)??;
        let sizes: Vec<usize> = sizes.chunks_exact(POINTER).map(|size| read_int(size) as usize).collect();
        let question =
            self.objects.question(self.ask).filter(|_| sizes.iter().all(|&size| size <= ANSWER_LIMIT))?;
        for null_entries in [false, true] {
            let mut binaries: Vec<Vec<u8>> = sizes.iter().map(|size| vec![POISON; size + SPARE]).collect();
            let mut entries = [std::ptr::null_mut::<u8>(); 64];
            entries
                .iter_mut()
                .zip(&mut binaries)
                .filter(|_| !null_entries)
                .for_each(|(entry, binary)| *entry = binary.as_mut_ptr());
            let (call, mut size) = (DriverCall::Binaries { subject, null_entries }, 0);
            // SAFETY: each entry is NULL or has room for its binary, by the driver's own sizes.
            let read =
                || unsafe { question.ask(sizes.len() * POINTER, entries.as_mut_ptr().cast(), &mut size) };
            let Some(status) = self.objects.attempt(call.clone(), read) else { continue };
            let seen = Observed::new(call, status, status.is_ok().then_some(size));
            let is_untouched = |bytes: &[u8]| bytes.iter().all(|&byte| byte == POISON);
            let pairs = || binaries.iter().zip(&sizes).filter(|_| !null_entries && status.is_ok());
            if pairs().any(|(binary, &size)| !is_untouched(&binary[size..])) {
                self.report(
                    OVERRUN.found("wrote more of a binary than CL_PROGRAM_BINARY_SIZES says"),
                    [seen],
                );
            } else if pairs().any(|(binary, &size)| size > 0 && is_untouched(&binary[..size])) {
                self.report(BYTES_UNWRITTEN.found("reported success and left a binary unwritten"), [seen]);
            } else if !status.is_ok() && probe.status.is_ok() && sizes.iter().any(|&size| size > 0) {
                self.report(
                    BUFFER_REFUSED
                        .found(format!("returned {status} for one entry per device"))
                        .weakened_if(null_entries),
                    [seen],
                );
            }
        }
        Some(())
    }
}
