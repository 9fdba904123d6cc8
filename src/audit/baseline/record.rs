//! The lines of a baseline file.

use super::tested::Tested;
use crate::audit::key::FindingKey;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Record {
    Baseline {
        format: u32,
    },
    Tested(Tested),
    Finding(FindingKey),
    /// A report has one for each platform and device.
    Totals {
        #[serde(default)]
        platform: String,
        #[serde(default)]
        label: String,
    },
    Summary {
        #[serde(default)]
        subject: String,
    },
    #[serde(other)]
    Other,
}

impl Record {
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Baseline { .. }, Self::Baseline { .. }) => true,
            (Self::Tested(own), Self::Tested(other)) => own.is_like(other),
            (Self::Finding(own), Self::Finding(other)) => own.is_like(other),
            _ => false,
        }
    }
}

pub struct Comment {
    pub text: String,
    /// The record below it.
    pub about: Record,
}
