//! What can be told only when the process ends.

use super::{leaks, ordering, trials, zones};
use crate::os;
use crate::state::{PROCESS, shield};

/// More than the reports take, stacks aside.
const MEMORY_NEEDED: usize = 1 << 20;

/// The application may release objects in exit handlers and destructors, so this waits for all of them.
pub fn report_at_exit() {
    os::at_last_exit(report);
}

fn report() {
    shield(|| {
        if !os::can_allocate(MEMORY_NEEDED) {
            return PROCESS.reporter.blind_spot("there was no memory left to look for leaks");
        }
        trials::report_unsettled();
        zones::report_at_exit();
        ordering::report_at_exit();
        if PROCESS.settings.checks.lifetimes {
            leaks::report_all();
        }
    });
}
