//! Tests `CL_PROGRAM_BINARIES`. The driver reads this query's buffer, and writes a binary through
//! each entry.

use super::objects::Objects;
use crate::audit::call::{DriverCall, InfoCall, Observed, Offer};
use crate::driver::{ANSWER_LIMIT, POISON, Question, SPARE};
use crate::event::Finding;
use crate::rules::audit as rules;
use crate::spec::table::CL_PROGRAM_BINARY_SIZES;
use crate::spec::types::POINTER;
use crate::spec::{Status, read_int};
use std::ptr::null_mut;

const MAX_DEVICES: usize = 64;

/// Poisoned room for one device's binary, with [`SPARE`] more bytes to catch an overrun.
struct Binary {
    size: usize,
    bytes: Vec<u8>,
}

impl Binary {
    fn new(size: usize) -> Self {
        Self { size, bytes: vec![POISON; size + SPARE] }
    }

    fn is_overrun(&self) -> bool {
        self.bytes[self.size..].iter().any(|&byte| byte != POISON)
    }

    fn is_unwritten(&self) -> bool {
        self.size > 0 && self.bytes[..self.size].iter().all(|&byte| byte == POISON)
    }
}

pub fn test(objects: &Objects<'_>, ask: InfoCall, probe_status: Status) {
    let Some(sizes) = binary_sizes(objects, ask) else { return };
    let Some(question) = objects.question(ask) else { return };
    if sizes.iter().any(|&size| size > ANSWER_LIMIT) {
        return;
    }
    let must_succeed = probe_status.is_ok() && sizes.iter().any(|&size| size > 0);
    for null_entries in [false, true] {
        let mut binaries = Vec::new();
        if !null_entries {
            binaries.extend(sizes.iter().map(|&size| Binary::new(size)));
        }
        let call = DriverCall::Binaries { subject: ask.subject, null_entries };
        let Some(seen) = read(objects, &question, call, sizes.len(), &mut binaries) else { continue };
        if seen.status.is_ok() {
            if let Some(finding) = check_written(&binaries) {
                objects.report(finding, vec![seen]);
            }
        } else if must_succeed {
            let finding = rules::legal_buffer_refused(seen.status, "one entry per device");
            objects.report(finding.weakened_if(null_entries), vec![seen]);
        }
    }
}

/// At most [`MAX_DEVICES`] of them.
fn binary_sizes(objects: &Objects<'_>, ask: InfoCall) -> Option<Vec<usize>> {
    let ask = InfoCall { name: CL_PROGRAM_BINARY_SIZES, ..ask }.offering(Offer::of(MAX_DEVICES * POINTER));
    let bytes = objects.ask(ask)?.bytes?;
    Some(bytes.chunks_exact(POINTER).map(|size| read_int(size) as usize).collect())
}

/// Offers `count` entries. Those beyond `binaries` are NULL.
fn read(
    objects: &Objects<'_>,
    question: &Question,
    call: DriverCall,
    count: usize,
    binaries: &mut [Binary],
) -> Option<Observed> {
    let mut entries = [null_mut::<u8>(); MAX_DEVICES];
    for (entry, binary) in entries.iter_mut().zip(binaries) {
        *entry = binary.bytes.as_mut_ptr();
    }
    let mut size = 0;
    // SAFETY: each entry is NULL or has room for its binary, by the driver's own sizes.
    let ask = || unsafe { question.ask(count * POINTER, entries.as_mut_ptr().cast(), &mut size) };
    let status = objects.attempt(call.clone(), ask)?;
    Some(Observed::new(call, status, status.is_ok().then_some(size)))
}

fn check_written(binaries: &[Binary]) -> Option<Finding> {
    rules::binaries(binaries.iter().any(Binary::is_overrun), binaries.iter().any(Binary::is_unwritten))
}
