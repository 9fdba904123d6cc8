//! User events that have not been set. The host may order commands with them by any means.

use super::{Awaited, Command, Issuer, Mistake};
use crate::objects::Identity;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Both are by serial number.
#[derive(Default)]
pub struct UserEvents {
    idle: BTreeSet<u64>,
    /// With the first command that waits.
    awaited: BTreeMap<u64, Arc<Issuer>>,
}

impl UserEvents {
    pub fn add(&mut self, event: Identity) {
        self.idle.insert(event.serial);
    }

    pub fn set(&mut self, event: Identity) {
        self.idle.remove(&event.serial);
        self.awaited.remove(&event.serial);
    }

    /// An awaited one stays, since its commands never run.
    pub fn release(&mut self, event: Identity) -> Option<Mistake> {
        self.idle.remove(&event.serial);
        let waiter = self.awaited.get(&event.serial)?.clone();
        Some(Mistake::AbandonedUserEvent { event, waiter })
    }

    pub fn note_waits(&mut self, command: &Command) {
        for event in listed(command) {
            if self.idle.remove(&event) {
                self.awaited.insert(event, command.issuer.clone());
            }
        }
    }

    /// For a command that the driver has refused.
    pub fn withdraw_waits(&mut self, command: &Command) {
        for event in listed(command) {
            if self.awaited.get(&event).is_some_and(|waiter| Arc::ptr_eq(waiter, &command.issuer)) {
                self.awaited.remove(&event);
                self.idle.insert(event);
            }
        }
    }

    /// Whether a command with that gate may be waiting for one. Any older event counts too.
    pub fn hold_back(&self, gate: u64) -> bool {
        self.awaited.first_key_value().is_some_and(|(&oldest, _)| oldest <= gate)
    }
}

fn listed(command: &Command) -> impl Iterator<Item = u64> {
    command.waits.iter().filter_map(|awaited| match awaited {
        Awaited::User(event) => Some(event.serial),
        _ => None,
    })
}
