//! The regions that are mapped: from the map's call to the unmap's.

use super::user_events::UserEvents;
use super::{Command, MapStep, Mistake, Race, Store, Touch, Use};
use crate::objects::{Gate, Identity};
use std::collections::HashMap;

/// A store remembers this many. Further ones are only counted.
const MAPPINGS_PER_STORE: usize = 256;

struct Mapping {
    by: Use,
    pointer: usize,
    gate: Gate,
}

#[derive(Default)]
struct Mapped {
    live: Vec<Mapping>,
    forgotten: u64,
}

#[derive(Default)]
pub struct Mappings(HashMap<Store, Mapped>);

impl Mappings {
    fn live(&self, store: Store) -> &[Mapping] {
        self.0.get(&store).map_or(&[], |mapped| &mapped.live)
    }

    pub fn add(&mut self, by: Use, pointer: usize, gate: Gate) {
        let mapped = self.0.entry(by.touch.store).or_default();
        if mapped.live.len() < MAPPINGS_PER_STORE && mapped.live.try_reserve(1).is_ok() {
            mapped.live.push(Mapping { by, pointer, gate });
        } else {
            mapped.forgotten += 1;
        }
    }

    /// Gives what was mapped. Of several mappings with one pointer, the one that forbids most ends.
    pub fn remove(&mut self, store: Store, object: Identity, pointer: usize) -> Option<Touch> {
        let mapped = self.0.get_mut(&store)?;
        let matching = mapped.live.iter().enumerate().filter(|(_, it)| it.is(object, pointer));
        let widest = matching.max_by_key(|(_, it)| (it.by.touch.writes(), it.by.touch.span.hull().len()));
        let ended = widest.map(|(index, _)| index).map(|index| mapped.live.remove(index).by.touch);
        if ended.is_none() {
            mapped.forgotten = mapped.forgotten.saturating_sub(1);
        }
        if mapped.live.is_empty() && mapped.forgotten == 0 {
            self.0.remove(&store);
        }
        ended
    }

    pub fn check_unmap(&self, store: Store, object: Identity, pointer: usize) -> Option<Mistake> {
        let may_be_forgotten = self.0.get(&store).is_some_and(|mapped| mapped.forgotten > 0);
        if may_be_forgotten || self.live(store).iter().any(|it| it.is(object, pointer)) {
            return None;
        }
        let own = self.live(store).iter().filter(|it| it.by.touch.object == Some(object));
        let nearest = own.min_by_key(|it| it.pointer.abs_diff(pointer)).map(|it| (it.pointer, it.by.clone()));
        Some(Mistake::NotMapped { object, pointer, nearest })
    }

    /// A mapping whose command may be waiting for a user event need not have begun.
    pub fn check_use(&self, command: &Command, gates: &UserEvents) -> Option<Mistake> {
        if self.0.is_empty() {
            return None;
        }
        for touch in &command.touches {
            for mapping in self.live(touch.store).iter().filter(|it| !gates.hold_back(it.gate)) {
                let Some(bytes) = mapping.by.touch.conflict(touch) else { continue };
                let race = Race { earlier: mapping.by.clone(), later: command.using(touch, None), bytes };
                let is_map = command.map_step == Some(MapStep::Map);
                return Some(if is_map { Mistake::MapOverlap(race) } else { Mistake::UseWhileMapped(race) });
            }
        }
        None
    }

    pub fn has_any(&self, store: Store) -> bool {
        self.0.contains_key(&store)
    }

    /// Ends the mappings of an object that the application has released.
    pub fn release(&mut self, store: Store, object: Identity) -> Option<Mistake> {
        let mapped = self.0.get_mut(&store)?;
        let ended: Vec<Mapping> =
            mapped.live.extract_if(.., |it| it.by.touch.object == Some(object)).collect();
        if mapped.live.is_empty() && (mapped.forgotten == 0 || store == Store::Owner(object)) {
            self.0.remove(&store);
        }
        let count = ended.len();
        Some(Mistake::ReleasedWhileMapped { map: ended.into_iter().next()?.by, count })
    }
}

impl Mapping {
    fn is(&self, object: Identity, pointer: usize) -> bool {
        self.pointer == pointer && self.by.touch.object == Some(object)
    }
}
