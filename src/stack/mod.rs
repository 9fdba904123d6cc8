//! Call stacks that lead to the programmer's line.

mod bindings;
mod cache;
mod checks;
mod debug_file;
mod demangle;
mod dwarf;
mod frame;
mod module;
mod python;
mod remember;
mod shortcuts;
mod stored;
mod symbols;
mod trace;

pub use frame::Frame;
pub use remember::remember;
pub use stored::StackId;
pub use trace::Trace;

use crate::os;

/// How many frames are shown.
const DEPTH: usize = 6;

/// This thread's stack. Call it on the application's own stack and with
/// no lock held, since it may take the dynamic linker's.
pub fn current() -> Trace {
    // SAFETY: this thread will return to each address, so its module stays loaded.
    let places = os::return_addresses().into_iter().filter_map(|address| unsafe { cache::place_of(address) });
    Trace::new(places, &python::frames())
}
