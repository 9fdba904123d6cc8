//! The shared objects in this process, and which of them is calling.

use super::linker;
use super::unwind::return_addresses;
use crate::os::sanitizer::unobserved;
use libloading::os::unix::{Library, RTLD_LAZY};
use std::ffi::{CStr, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Every copy of clguard exports this. It returns how that copy is attached, or 0.
pub const MARKER: &CStr = c"clguard_attached";

#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub path: PathBuf,
    pub(super) base: usize,
}

impl Module {
    pub fn containing(address: *const c_void) -> Option<Self> {
        // SAFETY: `dladdr` accepts any address, and on success gives a name that ends in NUL.
        unobserved(|| unsafe {
            let mut info: libc::Dl_info = std::mem::zeroed();
            (libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null()).then(|| Self {
                path: OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into(),
                base: info.dli_fbase.addr(),
            })
        })
    }

    pub fn own() -> Option<Self> {
        Self::containing(MARKER.as_ptr().cast())
    }

    /// The libraries, in the order in which they were loaded. `dladdr` would search each one's
    /// symbols, which takes a millisecond with LLVM in the process.
    pub fn all() -> Vec<Self> {
        let mut modules = Vec::new();
        linker::find_loaded(|module| {
            if !module.name.is_empty() {
                modules.push(Self { path: linker::path_of(module.name), base: module.base });
            }
            None::<()>
        });
        modules
    }

    /// The modules on the call stack from ours outwards, each with the address in it.
    pub fn on_stack() -> impl Iterator<Item = (Self, usize)> {
        let own = Self::own();
        return_addresses()
            .into_iter()
            .filter_map(|address| Some((Self::containing(address as *const c_void)?, address)))
            // A sanitizer may wrap the unwinder.
            .skip_while(move |(module, _)| Some(module) != own.as_ref())
    }

    /// Another reference to the module. Nothing new is loaded.
    pub fn reopen(&self) -> Option<Library> {
        if self.is_program() {
            return None;
        }
        // SAFETY: with RTLD_NOLOAD no initialiser runs.
        unsafe { Library::open(Some(&self.path), RTLD_LAZY | libc::RTLD_NOLOAD) }.ok()
    }

    /// The address of `symbol`, if this module itself defines it.
    pub fn symbol(&self, symbol: &CStr) -> Option<*mut c_void> {
        // SAFETY: the address is only compared and returned, not used.
        let address = unsafe { self.reopen()?.get::<*mut c_void>(symbol) }.ok()?.into_raw();
        (Self::containing(address)?.base == self.base).then_some(address)
    }

    /// A Python wheel renames its loader to `libOpenCL-HASH.so`.
    pub fn is_named_as_loader(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default().as_bytes();
        name.starts_with(b"libOpenCL.") || name.starts_with(b"libOpenCL-")
    }

    pub fn is_clguard(&self) -> bool {
        self.symbol(MARKER).is_some()
    }

    pub(super) fn is_program(&self) -> bool {
        static BASE: AtomicUsize = AtomicUsize::new(0);
        if BASE.load(Relaxed) == 0 {
            // SAFETY: `getauxval` only reads the auxiliary vector.
            let headers = unsafe { libc::getauxval(libc::AT_PHDR) } as usize;
            BASE.store(Self::containing(headers as *const c_void).map_or(0, |program| program.base), Relaxed);
        }
        BASE.load(Relaxed) == self.base
    }
}

/// The address of a symbol of the global scope. The linker then keeps its module loaded as long as ours.
pub(super) fn global_symbol(name: &CStr) -> Option<usize> {
    // SAFETY: the name ends in NUL.
    let address = unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) };
    if address.is_null() {
        // SAFETY: this only clears the error, which the host must not take for its own.
        unsafe { libc::dlerror() };
        return None;
    }
    Some(address.addr())
}

/// How each other copy of clguard in this process is attached.
pub fn other_copies() -> Vec<u32> {
    let own = Module::own();
    Module::all()
        .into_iter()
        .filter(|module| Some(module) != own.as_ref())
        .filter_map(|module| module.symbol(MARKER))
        // SAFETY: the marker has this signature in every version, and its library is never unloaded.
        .map(|marker| unsafe { std::mem::transmute::<*mut c_void, extern "C" fn() -> u32>(marker) }())
        .collect()
}

/// The file that this code was loaded from.
pub fn own_path() -> Option<PathBuf> {
    Module::own()?.path.canonicalize().ok()
}
