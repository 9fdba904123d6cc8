//! What `clguard run` learns from its descendants. Counters live in a shared mapping, so they
//! survive a process that is killed. Each thread counts its calls on a cache line of its own.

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
const UNCHECKED_FILE: &str = "unchecked";
const RECORDS_FILE: &str = "records";

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

// The places of the shared counters.
const THREADS_SEEN: usize = 0;
/// Not zero once a process has found a platform.
const PLATFORMS_SEEN: usize = 1;
/// Not zero once a process has said that some of its calls pass unchecked.
const BLIND_SPOTS: usize = 2;
const COVERAGE: usize = 3;
const FINDINGS: usize = COVERAGE + Coverage::UnknownOrder as usize + 1;
const FIRST_LANE: usize = (FINDINGS + catalog::COUNT * SEVERITIES.len()).next_multiple_of(LANE_WIDTH);
/// Threads past this many share the last.
const LANES: usize = 256;
/// Two cache lines: processors fetch them in pairs.
const LANE_WIDTH: usize = 16;
const LENGTH: usize = FIRST_LANE + LANES * LANE_WIDTH;

// The places in a lane.
const QUERIES: usize = 0;
const OTHER_CALLS: usize = 1;
const LAUNCHES: usize = 2;

/// What `ordering` and `memory` count for the summary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    Guarded,
    // Why an allocation is not guarded.
    UsesHostPointer,
    Imported,
    AtLimit,
    TooMany,
    InCallback,
    Unsupported,
    // Launches.
    InspectionDue,
    InspectionRead,
    /// A command whose races cannot be told. It stays the last.
    UnknownOrder,
}

type Lane = [AtomicU64; LANE_WIDTH];

thread_local! {
    /// The counters that only this thread writes, and the fork count when they were taken.
    static LANE: Cell<Option<(u32, &'static Lane)>> = const { Cell::new(None) };
}

pub struct Tally {
    counters: &'static [AtomicU64],
    folder: PathBuf,
}

impl Tally {
    pub fn open(folder: &Path) -> io::Result<Self> {
        Ok(Self { counters: os::map_counters(&folder.join(COUNTERS_FILE), LENGTH)?, folder: folder.into() })
    }

    #[inline(always)]
    pub fn count_query(&self) {
        self.count_in_lane(QUERIES);
    }

    #[inline(always)]
    pub fn count_other_call(&self) {
        self.count_in_lane(OTHER_CALLS);
    }

    /// It has been counted as a call too.
    pub fn count_launch(&self) {
        self.count_in_lane(LAUNCHES);
    }

    #[inline(always)]
    fn count_in_lane(&self, place: usize) {
        match LANE.get() {
            Some((forks, own)) if forks == os::fork_count() => {
                own[place].store(own[place].load(Relaxed) + 1, Relaxed)
            }
            _ => self.count_without_lane(place),
        }
    }

    #[cold]
    #[inline(never)]
    fn count_without_lane(&self, place: usize) {
        let taken = self.counters[THREADS_SEEN].fetch_add(1, Relaxed).min(LANES as u64 - 1) as usize;
        let lane = &self.lanes()[taken];
        lane[place].fetch_add(1, Relaxed);
        LANE.set((taken < LANES - 1).then_some((os::fork_count(), lane)));
    }

    fn lanes(&self) -> &'static [Lane] {
        self.counters[FIRST_LANE..].as_chunks().0
    }

    pub fn count_blind_spot(&self) {
        self.counters[BLIND_SPOTS].fetch_add(1, Relaxed);
    }

    pub fn count_coverage(&self, what: Coverage) {
        self.counters[COVERAGE + what as usize].fetch_add(1, Relaxed);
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
        self.folder.join(RECORDS_FILE)
    }

    /// Adds lines for the summary, such as the drivers found.
    pub fn add_facts(&self, facts: &[String]) {
        self.append(FACTS_FILE, facts);
    }

    /// Notes a function that the application has found by name, and whose calls we do not see.
    pub fn add_unchecked_function(&self, name: &str) {
        self.append(UNCHECKED_FILE, &[name.into()]);
    }

    fn append(&self, file: &str, lines: &[String]) {
        let lines: String = lines.iter().map(|line| text::escaped(line) + "\n").collect();
        // The disk may be full, or the command may have ended and taken the folder with it.
        let _ = LogFile::append_once(&self.folder.join(file), lines.as_bytes());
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
        for name in [FACTS_FILE, UNCHECKED_FILE, RECORDS_FILE] {
            create(name)?;
        }
        Self::open(folder)
    }

    /// Adds what a `clguard run` inside this one has counted.
    pub fn absorb(&self, inner: &Self) {
        for index in PLATFORMS_SEEN..FIRST_LANE {
            self.counters[index].fetch_add(inner.counters[index].load(Relaxed), Relaxed);
        }
        let shared_lane = &self.lanes()[LANES - 1];
        for place in [QUERIES, OTHER_CALLS, LAUNCHES] {
            shared_lane[place].fetch_add(inner.total(place), Relaxed);
        }
        for file in [FACTS_FILE, UNCHECKED_FILE] {
            self.append(file, &inner.distinct_lines(file).unwrap_or_default());
        }
    }

    fn total(&self, place: usize) -> u64 {
        self.lanes().iter().map(|lane| lane[place].load(Relaxed)).sum()
    }

    pub fn queries(&self) -> u64 {
        self.total(QUERIES)
    }

    pub fn other_calls(&self) -> u64 {
        self.total(OTHER_CALLS)
    }

    pub fn launches(&self) -> u64 {
        self.total(LAUNCHES)
    }

    pub fn covered(&self, what: Coverage) -> u64 {
        self.counters[COVERAGE + what as usize].load(Relaxed)
    }

    pub fn saw_a_platform(&self) -> bool {
        self.counters[PLATFORMS_SEEN].load(Relaxed) > 0
    }

    pub fn has_blind_spots(&self) -> bool {
        self.counters[BLIND_SPOTS].load(Relaxed) > 0
    }

    /// The most severe first.
    pub fn findings(&self) -> Vec<(Severity, &'static Rule, u64)> {
        let mut findings = Vec::new();
        for severity in SEVERITIES {
            for rule in catalog::ALL {
                let count = self.finding_counter(rule, severity).load(Relaxed);
                if count > 0 {
                    findings.push((severity, rule, count));
                }
            }
        }
        findings
    }

    pub fn facts(&self) -> io::Result<Vec<String>> {
        self.distinct_lines(FACTS_FILE)
    }

    pub fn unchecked_functions(&self) -> io::Result<Vec<String>> {
        self.distinct_lines(UNCHECKED_FILE)
    }

    /// In order of first appearance.
    fn distinct_lines(&self, file: &str) -> io::Result<Vec<String>> {
        let mut seen = std::collections::HashSet::new();
        let content = std::fs::read_to_string(self.folder.join(file))?;
        Ok(content.lines().filter(|line| seen.insert(*line)).map(String::from).collect())
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    fn fresh() -> (tempfile::TempDir, Tally) {
        let folder = tempfile::tempdir().unwrap();
        let tally = Tally::create(folder.path(), 0o600).unwrap();
        (folder, tally)
    }

    #[test]
    fn every_rule_and_severity_has_a_counter_of_its_own() {
        let (_folder, tally) = fresh();
        for rule in catalog::ALL {
            for severity in SEVERITIES {
                tally.count_finding(&Finding { rule, severity, ..crate::rules::unexamined::no_output() });
            }
        }
        let counts: Vec<u64> = tally.findings().iter().map(|&(_, _, count)| count).collect();
        assert_eq!(counts, vec![1; 3 * catalog::COUNT]);
        assert!(tally.lanes().as_flattened().iter().all(|counter| counter.load(Relaxed) == 0));
        assert!(!tally.saw_a_platform() && !tally.has_blind_spots());
    }

    #[test]
    fn more_threads_than_lanes_lose_no_call_and_an_outer_run_gets_them_all() {
        let (_folder, inner) = fresh();
        std::thread::scope(|scope| {
            for _ in 0..LANES + 10 {
                scope.spawn(|| {
                    inner.count_query();
                    inner.count_other_call();
                    inner.count_other_call();
                    inner.count_launch();
                });
            }
        });
        inner.add_unchecked_function("clFoo\nBAR");
        let (_folder, outer) = fresh();
        outer.absorb(&inner);
        assert_eq!((outer.queries(), outer.other_calls(), outer.launches()), (266, 532, 266));
        assert_eq!(outer.unchecked_functions().unwrap(), ["clFoo\\nBAR"]);
    }
}
