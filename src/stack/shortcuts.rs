//! Finds the id of a stack that has been unwound before, and writes nothing in doing so.
//!
//! The shortcuts form a tree. The search tries the root's checks, and the first that fails leads,
//! with the word that it found, to a shortcut that shares the checks so far. So the cost follows the
//! stack's depth, and not the number of places that call us.

use super::StackId;
use super::checks::{Anchor, Check};
use crate::os::{Table, mix};

static SHORTCUTS: Table<Shortcut, 8192> = Table::new();

struct Shortcut {
    branch: Branch,
    checks: Vec<Check>,
    /// How many of them have been made on the way here.
    passed: usize,
    id: StackId,
}

/// The place in the tree where a check has failed.
#[derive(Clone, Copy)]
pub struct Branch {
    /// `None` leads to the root.
    parent: Option<&'static Shortcut>,
    failed: usize,
    observed: usize,
}

impl Branch {
    #[inline(always)]
    fn parent_address(&self) -> usize {
        self.parent.map_or(0, |parent| std::ptr::from_ref(parent).addr())
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        mix((self.parent_address() + self.failed) as u64, self.observed as u64)
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self.observed == other.observed
            && self.parent_address() == other.parent_address()
            && self.failed == other.failed
    }

    /// Adds the shortcut that [`find`] has missed, unless there is no room.
    pub fn add(self, checks: Vec<Check>, id: StackId) {
        let held = self.parent.map_or(&[][..], |parent| &parent.checks[..self.failed]);
        let passed = held.iter().zip(&checks).take_while(|(old, new)| old == new).count();
        let shortcut = Shortcut { branch: self, checks, passed, id };
        SHORTCUTS.intern(self.hash(), shortcut, |old, new| old.branch.is(&new.branch));
    }
}

/// # Safety
/// The anchor is live, and is the same variable of the same function in every call.
#[inline(always)]
pub unsafe fn find(anchor: Anchor) -> Result<StackId, Branch> {
    let mut branch = Branch { parent: None, failed: 0, observed: 0 };
    loop {
        let Some(entry) = SHORTCUTS.find(branch.hash(), |shortcut| shortcut.branch.is(&branch)) else {
            return Err(branch);
        };
        let shortcut = &entry.value;
        let mut index = shortcut.passed;
        branch = loop {
            let Some(check) = shortcut.checks.get(index) else { return Ok(shortcut.id) };
            // SAFETY: the caller's contract, and the earlier checks have held, here or in a parent.
            let observed = unsafe { check.observe(anchor) };
            if observed != check.expected {
                break Branch { parent: Some(shortcut), failed: index, observed };
            }
            index += 1;
        };
    }
}
