//! What `clguard run` learns from its descendants. Counters live in a shared mapping, so they
//! survive a process that is killed. Each thread counts its queries on a cache line of its own.

use crate::event::{Finding, Rule, Severity};
use crate::os::{self, LogFile};
use crate::rules::catalog;
use crate::spec::text;
use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Names the folder that holds the files.
pub const VARIABLE: &str = "CLGUARD_RUN_FOLDER";
const COUNTERS_FILE: &str = "counters";
const FACTS_FILE: &str = "facts";
const RECORDS_FILE: &str = "records";

const THREADS_SEEN: usize = 0;
const OTHER_CALLS: usize = 1;
const FINDINGS: usize = 2;
const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];
/// Not zero once a process has found a platform.
const PLATFORMS_SEEN: usize = QUERIES - 1;
const QUERIES: usize = 512;
/// Threads past this many share the last.
const LANES: usize = 256;
/// Two cache lines: processors fetch them in pairs.
const LANE_WIDTH: usize = 16;
const LENGTH: usize = QUERIES + LANES * LANE_WIDTH;

thread_local! {
    /// The counter that only this thread writes, and the fork count when it was taken.
    static LANE: Cell<Option<(u32, &'static AtomicU64)>> = const { Cell::new(None) };
}

pub struct Tally {
    counters: &'static [AtomicU64],
    facts: PathBuf,
}

impl Tally {
    pub fn open(folder: &Path) -> io::Result<Self> {
        Ok(Self {
            counters: os::map_counters(&folder.join(COUNTERS_FILE), LENGTH)?,
            facts: folder.join(FACTS_FILE),
        })
    }

    #[inline(always)]
    pub fn count_query(&self) {
        match LANE.get() {
            Some((forks, own)) if forks == os::fork_count() => own.store(own.load(Relaxed) + 1, Relaxed),
            _ => self.count_without_lane(),
        }
    }

    #[cold]
    #[inline(never)]
    fn count_without_lane(&self) {
        let taken = self.counters[THREADS_SEEN].fetch_add(1, Relaxed).min(LANES as u64 - 1) as usize;
        let lane = &self.counters[QUERIES + taken * LANE_WIDTH];
        lane.fetch_add(1, Relaxed);
        LANE.set((taken < LANES - 1).then_some((os::fork_count(), lane)));
    }

    pub fn count_other_call(&self) {
        self.counters[OTHER_CALLS].fetch_add(1, Relaxed);
    }

    pub fn count_platforms(&self, count: usize) {
        self.counters[PLATFORMS_SEEN].fetch_add(count as u64, Relaxed);
    }

    pub fn count_finding(&self, finding: &Finding) {
        self.finding_counter(finding.rule, finding.severity).fetch_add(1, Relaxed);
    }

    fn finding_counter(&self, rule: &Rule, severity: Severity) -> &AtomicU64 {
        let index = catalog::ALL.iter().take_while(|known| known.id != rule.id).count();
        &self.counters[FINDINGS + index * SEVERITIES.len() + severity as usize]
    }

    /// Takes the records of a process that has no stderr, for the command to print.
    pub fn records_file(&self) -> PathBuf {
        self.facts.with_file_name(RECORDS_FILE)
    }

    /// Adds lines for the summary, such as the drivers found.
    pub fn add_facts(&self, facts: &[String]) {
        let lines: String = facts.iter().map(|fact| text::escaped(fact) + "\n").collect();
        // The disk may be full, or the command may have ended and taken the folder with it.
        let _ = LogFile::append_once(&self.facts, lines.as_bytes());
    }
}

#[cfg(feature = "cli")]
impl Tally {
    /// The files get `mode`, whatever the umask.
    pub fn create(folder: &Path, mode: u32) -> io::Result<Self> {
        use std::io::Write;
        use std::os::unix::fs::PermissionsExt;
        let create = |name: &str| -> io::Result<std::fs::File> {
            let file = std::fs::File::create_new(folder.join(name))?;
            file.set_permissions(PermissionsExt::from_mode(mode))?;
            Ok(file)
        };
        // Written out in full: a hole on a full disk would be a SIGBUS in the host.
        create(COUNTERS_FILE)?.write_all(&[0; LENGTH * size_of::<AtomicU64>()])?;
        create(FACTS_FILE)?;
        create(RECORDS_FILE)?;
        Self::open(folder)
    }

    /// Adds what a `clguard run` inside this one has counted.
    pub fn absorb(&self, inner: &Self) {
        for index in OTHER_CALLS..QUERIES {
            self.counters[index].fetch_add(inner.counters[index].load(Relaxed), Relaxed);
        }
        self.counters[LENGTH - LANE_WIDTH].fetch_add(inner.queries(), Relaxed);
        self.add_facts(&inner.facts().unwrap_or_default());
    }

    pub fn queries(&self) -> u64 {
        self.counters[QUERIES..].iter().map(|counter| counter.load(Relaxed)).sum()
    }

    pub fn saw_a_platform(&self) -> bool {
        self.counters[PLATFORMS_SEEN].load(Relaxed) > 0
    }

    pub fn other_calls(&self) -> u64 {
        self.counters[OTHER_CALLS].load(Relaxed)
    }

    pub fn findings(&self) -> Vec<(Severity, &'static Rule, u64)> {
        SEVERITIES
            .iter()
            .flat_map(|&severity| {
                catalog::ALL
                    .iter()
                    .map(move |&rule| (severity, rule, self.finding_counter(rule, severity).load(Relaxed)))
            })
            .filter(|&(_, _, count)| count > 0)
            .collect()
    }

    /// Each distinct line, in order of first appearance.
    pub fn facts(&self) -> io::Result<Vec<String>> {
        let mut seen = std::collections::HashSet::new();
        Ok(std::fs::read_to_string(&self.facts)?
            .lines()
            .filter(|line| seen.insert(*line))
            .map(String::from)
            .collect())
    }
}
