//! What a supervisor and its worker send each other.

use super::call::{Fault, InfoCall, Observed, Place, Step};
use super::plan::AuditTarget;
use crate::driver::vendors::Entry;
use crate::spec::Snapshot;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// What gives a worker the view to judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ViewSettings {
    /// `CLGUARD_*` variables.
    pub variables: Vec<(String, String)>,
    /// The profile's answers.
    pub profile: Option<Snapshot>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    Survey,
    Sweep {
        targets: Vec<AuditTarget>,
        only: Vec<u32>,
        /// `None` for the raw driver.
        view: Option<ViewSettings>,
    },
    /// Without a size, the driver's own is probed first.
    Query {
        place: Place,
        ask: InfoCall,
        size: Option<usize>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub entry: Entry,
    pub task: Task,
    /// How many planned tests earlier workers finished.
    pub resume_at: usize,
    pub crashed: Vec<Step>,
    pub hung: Vec<Step>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum WorkerEvent {
    Begin(Step),
    Loaded(PathBuf),
    /// Why the library is no driver.
    Unusable(String),
    Platform(SurveyedPlatform),
    Fault(Fault),
    /// The driver had no resources for a call, which is no fault and no answer.
    Starved(Step),
    Reply(Observed),
    /// One planned test is over.
    UnitDone,
    Finished,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyedPlatform {
    /// Its position among its driver's platforms.
    pub index: usize,
    pub answers: Snapshot,
    pub devices: Vec<Snapshot>,
    pub default: Option<usize>,
}
