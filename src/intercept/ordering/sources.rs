//! Compares the source of a non-blocking write, at its call and when the host may first reuse it.

use super::reporting::report_of_earlier_call;
use crate::objects::Point;
use crate::order::{Ledger, Source, Span};
use crate::os;
use crate::rules::ordering::source_changed;
use std::ops::Range;

/// A larger source is sampled, in pieces that include its start and its end.
const WHOLE_UP_TO: usize = 4 << 20;
/// So is a rectangle with more rows than this.
const SAMPLES: usize = 256;
const PIECE: usize = 4 << 10;
/// What one system call copies.
const CHUNK: usize = 64 << 10;

enum Failure {
    Unreadable,
    NoMemory,
}

pub fn watch(write: Point, source: &Span) {
    if let Ok(digest) = digest(source) {
        Ledger::with(|ledger| ledger.set_digest(write, digest));
    }
}

pub fn verify_returned() {
    verify(Ledger::with(Ledger::returned_sources).unwrap_or_default());
}

/// Each thread that learns of a write's completion gets here before it may change the source. So the
/// first to finish has seen the memory untouched by the others, and only its comparison counts.
pub fn verify(sources: Vec<Source>) {
    for source in sources {
        let now = source.digest.map(|_| digest(&source.span));
        let is_first = Ledger::with(|ledger| ledger.unwatch_source(source.write)) == Some(true);
        let is_readable = match now.filter(|_| is_first) {
            Some(Ok(now)) if Some(now) != source.digest => true,
            Some(Err(Failure::Unreadable)) => false,
            _ => continue,
        };
        report_of_earlier_call(&source.issuer, source_changed(&source, is_readable));
    }
}

/// The kernel copies the memory, so none of it can fault.
fn digest(span: &Span) -> Result<u64, Failure> {
    let mut room = Vec::new();
    let room_size = span.row(0).len().min(CHUNK);
    room.try_reserve_exact(room_size).map_err(|_| Failure::NoMemory)?;
    room.resize(room_size, 0);
    let mut digest = 0;
    for piece in pieces(span) {
        for start in piece.clone().step_by(CHUNK) {
            let chunk = &mut room[..CHUNK.min(piece.end - start)];
            if !os::copy_if_readable(start, chunk) {
                return Err(Failure::Unreadable);
            }
            digest = mixed_into(digest, chunk);
        }
    }
    Ok(digest)
}

/// The standard library's hash would take several times as long as the write.
fn mixed_into(digest: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_ne_bytes(word));
    words.chain(rest.iter().map(|&byte| u64::from(byte))).fold(digest, os::mix)
}

fn pieces(span: &Span) -> Vec<Range<usize>> {
    let (rows, width) = (span.row_count(), span.row(0).len());
    if rows == 1 && width > WHOLE_UP_TO {
        let starts = spread(width - PIECE + 1).map(|offset| span.hull().start + offset);
        return starts.map(|start| start..start + PIECE).collect();
    }
    let taken = width.min(WHOLE_UP_TO / rows.min(SAMPLES));
    let part_of = |row: usize| match span.row(row) {
        last if row + 1 == rows => last.end - taken..last.end,
        other => other.start..other.start + taken,
    };
    spread(rows).map(part_of).collect()
}

/// At most [`SAMPLES`] of the numbers below `count`, with the first and the last.
fn spread(count: usize) -> impl Iterator<Item = usize> {
    let samples = count.min(SAMPLES);
    let steps = (samples as u128 - 1).max(1);
    (0..samples as u128).map(move |index| (index * (count as u128 - 1) / steps) as usize)
}

#[test]
fn a_sample_has_both_ends_and_no_gap_of_a_rectangle() {
    let large = pieces(&Span::linear(1000, 1 << 30).unwrap());
    assert_eq!((large.len(), large[0].start, large[SAMPLES - 1].end), (SAMPLES, 1000, 1000 + (1 << 30)));
    assert_eq!(pieces(&Span::linear(8, 5).unwrap()), vec![8..13]);
    assert_eq!(pieces(&Span::rectangle(100, [0; 3], [4, 2, 1], [10, 0]).unwrap()), [100..104, 110..114]);
}
