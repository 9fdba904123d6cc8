//! Call stacks that lead to the programmer's line. Capturing one is cheap and reads no file;
//! resolving it is for when it is shown.

mod bindings;
mod cache;
mod debug_file;
mod demangle;
mod dwarf;
mod frame;
mod module;
mod python;
mod symbols;
mod trace;

pub use frame::Frame;
pub use trace::Trace;

use crate::os;

/// How many frames are shown.
const DEPTH: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Stack {
    /// Return addresses, innermost first.
    addresses: Vec<usize>,
    /// Python's frames end with the call, so they cannot be looked up later.
    script: Vec<Frame>,
}

impl Stack {
    /// Call this on the application's own stack, and with no lock held: the first call takes the
    /// dynamic linker's.
    pub fn capture() -> Self {
        Self { addresses: os::return_addresses(), script: python::frames() }
    }

    /// Call this with no lock held. An address is looked up in the module that is there now.
    pub fn resolve(&self) -> Trace {
        let places = self.addresses.iter().filter_map(|&address| cache::place_of(address));
        Trace::new(places, &self.script)
    }
}
