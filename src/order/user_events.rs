//! User events that have not been set. The host may order commands with them by any means.

use super::{Awaited, Command, Issuer, Mistake};
use crate::objects::{Gate, Identity};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Both are by serial number.
#[derive(Default)]
pub struct UserEvents {
    idle: BTreeSet<u64>,
    /// With the first command that waits, unless that may have been cancelled.
    awaited: BTreeMap<u64, Option<Arc<Issuer>>>,
}

impl UserEvents {
    pub fn add(&mut self, event: Identity) {
        self.idle.insert(event.serial);
    }

    pub fn set(&mut self, event: Identity) {
        self.idle.remove(&event.serial);
        self.awaited.remove(&event.serial);
    }

    /// A command that waits for several events ends when one of them fails.
    pub fn allow_for_cancelled_commands(&mut self) {
        self.awaited.values_mut().for_each(|waiter| *waiter = None);
    }

    /// One that a command waits for stays, since that never runs.
    pub fn release(&mut self, event: Identity) -> Option<Mistake> {
        self.idle.remove(&event.serial);
        let Some(waiter) = self.awaited.get(&event.serial)?.clone() else {
            self.awaited.remove(&event.serial);
            return None;
        };
        Some(Mistake::AbandonedUserEvent { event, waiter })
    }

    pub fn note_waits(&mut self, command: &Command) {
        for event in listed(command) {
            if self.idle.remove(&event) || matches!(self.awaited.get(&event), Some(None)) {
                self.awaited.insert(event, Some(command.issuer.clone()));
            }
        }
    }

    /// For a command that the driver has refused.
    pub fn withdraw_waits(&mut self, command: &Command) {
        for event in listed(command) {
            if matches!(self.awaited.get(&event), Some(Some(waiter)) if Arc::ptr_eq(waiter, &command.issuer))
            {
                self.awaited.remove(&event);
                self.idle.insert(event);
            }
        }
    }

    /// Whether a command with that gate may be waiting for one. Any between its two counts.
    pub fn hold_back(&self, gate: Gate) -> bool {
        gate.oldest <= gate.newest && self.awaited.range(gate.oldest..=gate.newest).next().is_some()
    }
}

fn listed(command: &Command) -> impl Iterator<Item = u64> {
    command.waits.iter().filter_map(|awaited| match awaited {
        Awaited::User(event) => Some(event.serial),
        _ => None,
    })
}
