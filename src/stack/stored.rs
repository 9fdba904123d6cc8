//! The stacks that have been remembered, and their way back to frames.

use super::module::Place;
use super::{Frame, Trace, cache};
use crate::os::{self, ImageId, SeenModule, Table, mix};
use std::num::NonZeroU32;

static STACKS: Table<Stack, 8192> = Table::new();
static MODULES: Table<SeenModule, 256> = Table::new();

/// Equal stacks have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StackId(NonZeroU32);

enum Stack {
    Native(Vec<Return>),
    /// Python's frames are resolved at once, as their code may be freed.
    Script {
        native: StackId,
        fingerprint: u64,
        frames: Vec<Frame>,
    },
}

impl PartialEq for Stack {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Native(ours), Self::Native(theirs)) => ours == theirs,
            (Self::Script { native, fingerprint, .. }, _) => other.is_script(*native, *fingerprint),
            _ => false,
        }
    }
}

impl Stack {
    fn is_script(&self, below: StackId, wanted: u64) -> bool {
        matches!(*self, Self::Script { native, fingerprint, .. } if native == below && fingerprint == wanted)
    }
}

/// A return address, and the module that it was in.
pub(super) struct Return {
    address: usize,
    /// `None` for an address in no module, such as a JIT compiler's.
    pub module: Option<&'static SeenModule>,
}

impl PartialEq for Return {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
            && self.module.map(std::ptr::from_ref) == other.module.map(std::ptr::from_ref)
    }
}

impl Return {
    /// `None` if no more modules can be stored.
    ///
    /// # Safety
    /// A module at `address` stays loaded during the call.
    pub unsafe fn to(address: usize) -> Option<Self> {
        // SAFETY: the same contract.
        let Some(id) = (unsafe { ImageId::at(address) }) else { return Some(Self { address, module: None }) };
        let hash = mix(0, id.base() as u64);
        let entry = match MODULES.find(hash, |known| known.id == id) {
            Some(entry) => entry,
            None => {
                // SAFETY: the same contract.
                let module = unsafe { SeenModule::identify(id) }?;
                MODULES.intern(hash, module, |old, new| old.id == new.id)?
            }
        };
        Some(Self { address, module: Some(&entry.value) })
    }

    pub fn is_in(&self, module: &SeenModule) -> bool {
        self.module.is_some_and(|own| std::ptr::eq(own, module))
    }

    fn place(&self) -> Option<Place> {
        let module = self.module?;
        // SAFETY: the address is in the module, which stays loaded.
        let loaded = module.while_loaded(|| unsafe { cache::place_of(self.address) });
        loaded.unwrap_or_else(|| Some(Place::in_unloaded(module, self.address)))
    }
}

impl StackId {
    pub(super) fn of_native(returns: Vec<Return>) -> Option<Self> {
        let hash = returns.iter().fold(0, |hash, entry| mix(hash, entry.address as u64));
        Some(Self(STACKS.intern(hash, Stack::Native(returns), Stack::eq)?.number))
    }

    /// This native stack under a script. `read` is called only for a fingerprint that is new.
    pub(super) fn under_script(self, fingerprint: u64, read: fn() -> Option<Vec<Frame>>) -> Option<Self> {
        let hash = mix(fingerprint, self.0.get().into());
        if let Some(known) = STACKS.find(hash, |known| known.is_script(self, fingerprint)) {
            return Some(Self(known.number));
        }
        if STACKS.is_full() {
            return None;
        }
        let stack = Stack::Script { native: self, fingerprint, frames: read()? };
        Some(Self(STACKS.intern(hash, stack, Stack::eq)?.number))
    }

    /// The frames that [`super::current`] would have given. Call it with no lock held, since it may
    /// take the dynamic linker's.
    pub fn trace(self) -> Trace {
        let mut trace = Trace::default();
        os::uncancellable(|| os::with_ample_stack(|| trace = self.trace_under(&[])));
        trace
    }

    fn trace_under(self, script: &[Frame]) -> Trace {
        match STACKS.numbered(self.0).map(|entry| &entry.value) {
            Some(Stack::Native(returns)) => Trace::new(returns.iter().filter_map(Return::place), script),
            Some(Stack::Script { native, frames, .. }) => native.trace_under(frames),
            None => Trace::default(),
        }
    }
}
