//! Counts the objects that the application holds, by the place that made them.

use super::call::Call;
use super::exit;
use crate::event::Site;
use crate::objects::{Allocations, Registry};
use crate::os::{self, BriefLock, PerProcess};
use crate::rules::lifetimes::{self, Held};
use crate::spec::Object;
use crate::stack::{Frame, StackId};
use crate::state::PROCESS;
use std::collections::{BTreeMap, HashMap};

/// The total is looked at after this many new objects of a kind.
const GLANCE_INTERVAL: u64 = 256;
/// A place is reported while the program runs if it holds this many objects,
const VERY_MANY: u64 = 8192;
/// or this many, after growing for this long.
const MANY: u64 = 2048;
const LONG_NS: u64 = 10_000_000_000;
/// More than a census of many places takes.
const MEMORY_NEEDED: usize = 4 << 20;

type Place = (Object, Option<StackId>);

#[derive(Default)]
struct Watch {
    /// The total at which to count again. It keeps the cost per object constant.
    next_census: usize,
    places: BTreeMap<Place, Growth>,
}

#[derive(Clone, Copy)]
struct Growth {
    count: u64,
    since_ns: u64,
    is_reported: bool,
}

/// `serial` is that of an object that `call` has just made.
#[inline(always)]
pub fn note_creation(call: &Call<'_>, serial: u64) {
    if serial % GLANCE_INTERVAL == 1 && call.process.settings.checks.lifetimes {
        glance(call);
    }
}

#[inline(never)]
fn glance(call: &Call<'_>) {
    exit::report_at_exit();
    let total = Registry::of_process().len() + Allocations::with(|all| Some(all.live().len())).unwrap_or(0);
    let is_due = with_watch(|watch| watch.is_due(total));
    if is_due != Some(true) || !os::can_allocate(MEMORY_NEEDED) {
        return;
    }
    let (held, now_ns) = (census(), os::nanoseconds());
    for growing in with_watch(|watch| watch.newly_growing(&held, now_ns)).unwrap_or_default() {
        // The leak need not be from this call's place.
        call.process.judge(&Site::new(call.row.name, "", ""), [growing.keeps_growing()], None);
    }
}

fn with_watch<R>(work: impl FnOnce(&mut Watch) -> R) -> Option<R> {
    static WATCH: PerProcess<BriefLock<Watch>> = PerProcess::new();
    Some(work(&mut *WATCH.get_or_make(BriefLock::default).lock()?))
}

impl Watch {
    fn is_due(&mut self, total: usize) -> bool {
        let is_due = total >= self.next_census && total as u64 >= GLANCE_INTERVAL;
        let next = total + total / 8;
        self.next_census = if is_due { next } else { self.next_census.min(next) };
        is_due
    }

    fn newly_growing(&mut self, census: &[Held], now_ns: u64) -> Vec<Held> {
        let mut earlier = std::mem::take(&mut self.places);
        let mut growing = Vec::new();
        for held in census.iter().filter(|held| held.count >= GLANCE_INTERVAL && held.place.is_some()) {
            let place = (held.kind, held.place);
            let mut growth = Growth { count: held.count, since_ns: now_ns, is_reported: false };
            if let Some(before) = earlier.remove(&place) {
                let has_grown = held.count > before.count;
                if has_grown {
                    growth.since_ns = before.since_ns;
                }
                let is_long = held.count >= MANY && now_ns - growth.since_ns >= LONG_NS;
                let is_leak = has_grown && (held.count >= VERY_MANY || is_long);
                if is_leak && !before.is_reported {
                    growing.push(*held);
                }
                growth.is_reported = is_leak || before.is_reported;
            }
            self.places.insert(place, growth);
        }
        growing
    }
}

fn census() -> Vec<Held> {
    let mut places: BTreeMap<Place, Held> = BTreeMap::new();
    let mut count = |kind: Object, place: Option<StackId>, bytes: usize| {
        let held = places.entry((kind, place)).or_insert(Held { kind, place, count: 0, bytes: 0 });
        held.count += 1;
        held.bytes = held.bytes.saturating_add(bytes as u64);
    };
    Registry::of_process().search(|_, entry| {
        if entry.is_held() {
            count(entry.facts.kind(), entry.facts.created, entry.facts.own_bytes());
        }
        None::<()>
    });
    Allocations::with(|all| {
        all.live().for_each(|allocation| count(Object::Allocation, allocation.created, allocation.size));
        Some(())
    });
    places.into_values().collect()
}

/// An unrolled loop makes objects at several addresses of one line.
fn merge_same_lines(census: Vec<Held>) -> Vec<Held> {
    let mut merged: Vec<Held> = Vec::new();
    let mut indices: HashMap<(u8, Vec<Frame>), usize> = HashMap::new();
    for held in census {
        let frames = held.place.map(|place| place.trace().frames).unwrap_or_default();
        let index = *indices.entry((held.kind as u8, frames)).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(same) => {
                same.count += held.count;
                same.bytes = same.bytes.saturating_add(held.bytes);
            }
            None => merged.push(held),
        }
    }
    merged
}

pub fn report_all() {
    let findings = lifetimes::leaks(merge_same_lines(census()));
    PROCESS.judge(&Site::new("exit", "", ""), findings, None);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The censuses, by index, after which the place is reported. Each is a count and a second.
    fn reports(censuses: &[(u64, u64)]) -> Vec<usize> {
        let (mut watch, place) = (Watch::default(), crate::stack::remember());
        let mut is_reported = |(count, second): (u64, u64)| {
            let held = Held { kind: Object::Event, place, count, bytes: 0 };
            !watch.newly_growing(&[held], second * 1_000_000_000).is_empty()
        };
        (0..censuses.len()).filter(|&index| is_reported(censuses[index])).collect()
    }

    #[test]
    fn a_fast_or_a_long_leak_is_reported_once() {
        assert_eq!(reports(&[(4000, 0), (8000, 0), (9000, 0), (20_000, 0)]), [2]);
        assert_eq!(reports(&[(500, 0), (1000, 20), (3000, 40), (4000, 60)]), [2]);
    }

    #[test]
    fn a_pool_or_a_batch_is_not() {
        assert_eq!(reports(&[(9000, 0), (9000, 60)]), [0; 0]);
        assert_eq!(reports(&[(3000, 0), (4000, 1), (300, 20), (4000, 21)]), [0; 0]);
    }
}
