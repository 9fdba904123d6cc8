//! The guarded allocations, and the application's objects that lie in them.

use super::mirrors::Mirror;
use super::own::Own;
use super::shared::Shared;
use super::tools::Tools;
use crate::api::{Dispatch, Handle, Pointer};
use crate::os::BriefLock;
use crate::report::tally::Coverage;
use crate::rules::memory::ZONE;
use crate::stack::{self, StackId};
use crate::state::shield;
use cl_sys::{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

/// With this many, the zones take 256 MiB.
const MAX_GUARDED: usize = 32_768;
/// The zone after the application's bytes begins with padding up to a multiple of this.
const BLOCK: usize = 16;

/// The flags that keep kernels from reading or from writing.
pub const RESTRICTIONS: u64 = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

static GUARDED: AtomicUsize = AtomicUsize::new(0);

/// By a handle's address, or the application's pointer. A forked child keeps them, since it may free them.
static GUARDS: BriefLock<BTreeMap<usize, Arc<Guard>>> = BriefLock::new(BTreeMap::new());

/// The application's bytes with the zones around them.
pub enum Whole {
    /// Host memory of ours. The application has a buffer of its own that uses the middle.
    Hosted(Own),
    /// The application's buffer is a sub-buffer of this one.
    Carved(Own),
    /// The application has a pointer into it.
    Shared(Shared),
}

pub struct Zones {
    pub whole: Whole,
    /// The size and the flags are the application's.
    pub size: usize,
    pub flags: u64,
    pub pattern: u32,
    pub created: Option<StackId>,
    /// Counts the references that we hold to the application's buffer for its sub-buffers. `None` if the
    /// driver would count as many.
    pub own_references: Option<Arc<AtomicU32>>,
}

/// One object of the application's that we must answer for.
pub enum Guard {
    /// The buffer or the allocation that the zones surround.
    Owner(Arc<Zones>),
    /// A sub-buffer. If the driver takes the whole for its parent, we keep the application's buffer alive.
    Part {
        zones: Arc<Zones>,
        parent: Option<Own>,
    },
    Image(Arc<Zones>),
    MirroredImage(Mirror),
    /// A buffer that uses a guarded allocation's memory from its start.
    OverShared,
    /// A sub-buffer of such a buffer, which is really one of `_whole`.
    PartOverShared {
        parent: Own,
        _whole: Own,
    },
}

impl Zones {
    pub fn new(whole: Whole, size: usize, flags: u64) -> Self {
        GUARDED.fetch_add(1, Relaxed);
        Self { whole, size, flags, pattern: next_pattern(), created: stack::remember(), own_references: None }
    }

    /// The size of the whole, if a device of the context can have it.
    pub fn room_for(size: usize, tools: &Tools) -> Result<usize, Coverage> {
        if GUARDED.load(Relaxed) >= MAX_GUARDED {
            return Err(Coverage::TooMany);
        }
        let whole = size.checked_next_multiple_of(BLOCK).and_then(|padded| padded.checked_add(2 * ZONE));
        let fits =
            |&whole: &usize| tools.devices.iter().all(|device| device.max_allocation >= Some(whole as u64));
        whole.filter(fits).ok_or(Coverage::AtLimit)
    }

    /// Has the host write the pattern.
    ///
    /// # Safety
    /// `whole` is the start of the whole, which is aligned to a word. No command uses it yet.
    pub unsafe fn paint(&self, whole: *mut u8) {
        let (end, padded) = (ZONE + self.size, ZONE + self.size.next_multiple_of(BLOCK));
        let bytes = self.pattern.to_ne_bytes();
        // SAFETY: the caller's contract.
        unsafe {
            for zone in [0, padded] {
                let words = whole.add(zone).cast::<MaybeUninit<u32>>();
                std::slice::from_raw_parts_mut(words, ZONE / bytes.len())
                    .fill(MaybeUninit::new(self.pattern));
            }
            for offset in end..padded {
                whole.add(offset).write(bytes[offset % bytes.len()]);
            }
        }
    }

    pub fn carved_from(&self) -> Option<Handle> {
        match &self.whole {
            Whole::Carved(whole) => Some(whole.handle),
            _ => None,
        }
    }
}

impl Drop for Zones {
    fn drop(&mut self) {
        GUARDED.fetch_sub(1, Relaxed);
    }
}

/// A tiny float, so that a stray read harms little and adding two patterns shows. Every byte differs
/// from the last allocation's, so that copying one zone to another shows too, and from small numbers.
fn next_pattern() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let count = COUNT.fetch_add(1, Relaxed);
    (0x19 + count % 3) << 24 | (0xA1 + count % 29) << 16 | (0xC3 + count % 31) << 8 | (0x85 + count % 23)
}

impl Guard {
    pub fn zones(&self) -> Option<&Arc<Zones>> {
        match self {
            Self::Owner(zones) | Self::Part { zones, .. } | Self::Image(zones) => Some(zones),
            Self::MirroredImage(_) | Self::OverShared | Self::PartOverShared { .. } => None,
        }
    }

    pub fn at(address: usize) -> Option<Arc<Self>> {
        GUARDS.lock()?.get(&address).cloned()
    }

    /// Of the shared allocation that starts there. A pointer may also equal a dead object's handle.
    pub fn shared_at(pointer: usize) -> Option<Arc<Zones>> {
        Self::at(pointer)?.zones().filter(|zones| matches!(zones.whole, Whole::Shared(_))).cloned()
    }

    /// The outer `None` is for a table that cannot be looked at.
    pub fn take_if(address: usize, is_it: impl FnOnce(&Self) -> bool) -> Option<Option<Arc<Self>>> {
        let mut guards = GUARDS.lock()?;
        let is_there = guards.get(&address).is_some_and(|guard| is_it(guard));
        Some(if is_there { guards.remove(&address) } else { None })
    }

    /// Until the driver destroys `object`. Our callback is the first, so it runs after the application's.
    ///
    /// # Safety
    /// `object` is a memory object of `driver`'s.
    pub unsafe fn keep_for(self, driver: &Dispatch, object: Handle) -> Result<(), Arc<Self>> {
        let guard = Arc::new(self);
        let callbacks_own = Arc::into_raw(guard.clone());
        // SAFETY: the caller's contract, and the callback has the right type.
        unsafe {
            let user_data = callbacks_own.cast_mut().cast();
            if !driver.clSetMemObjectDestructorCallback(object, forget as Pointer, user_data).is_ok() {
                drop(Arc::from_raw(callbacks_own));
                return Err(guard);
            }
        }
        keep(object.address(), guard);
        Ok(())
    }
}

/// Returns whether it is kept.
pub fn keep(address: usize, guard: Arc<Guard>) -> bool {
    let replaced = GUARDS.lock().map(|mut guards| guards.insert(address, guard.clone()));
    replaced.is_some()
}

/// NVIDIA's driver calls this late, when the object's address may be another's.
unsafe extern "system" fn forget(object: Handle, guard: Pointer) {
    shield(|| {
        let kept = Guard::take_if(object.address(), |kept| std::ptr::eq(kept, guard.cast()));
        // SAFETY: the driver passes, once, what `keep_for` gave it.
        drop((kept, unsafe { Arc::from_raw(guard.cast::<Guard>()) }));
    });
}
