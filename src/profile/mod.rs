//! A profile: the answers of one device and its platform, from a file of ours or a `clinfo` dump.
#![forbid(unsafe_code)]

use crate::spec::Snapshot;

/// Platform, device and kernel work-group answers in one map: their query values never collide.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub answers: Snapshot,
}
