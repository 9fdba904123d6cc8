//! A module that was on a stack once, and may have been unloaded or replaced since.

use super::image::ImageId;
use super::linker::{self, LinkMap, segment_start};
use super::modules::Module;
use libloading::os::unix::Library;
use std::ffi::{c_int, c_void};
use std::path::Path;

pub struct SeenModule {
    pub id: ImageId,
    module: Module,
    pub is_ours: bool,
    /// It can never be unloaded.
    is_permanent: bool,
}

/// Where in a module's first page a word lies that differs between builds.
#[derive(Clone, Copy, PartialEq)]
pub struct BuildMark(u16);

impl SeenModule {
    /// Does not take the dynamic linker's lock.
    ///
    /// # Safety
    /// The module stays loaded during the call.
    pub unsafe fn identify(id: ImageId) -> Option<Self> {
        let base = id.base();
        // SAFETY: the same contract.
        let path = unsafe { linker::module_at(base, |_, name| linker::path_of(name)) }?;
        let is_ours = linker::is_ours(base);
        let is_permanent = is_ours || linker::came_with_program(base);
        Some(Self { id, module: Module { path, base }, is_ours, is_permanent })
    }

    pub fn path(&self) -> &Path {
        &self.module.path
    }

    pub fn is_loader(&self) -> bool {
        self.module.is_named_as_loader()
    }

    /// `None` if no other module can take this one's place.
    pub fn build_mark(&self) -> Option<BuildMark> {
        (!self.is_permanent).then(|| BuildMark(self.id.distinctive_word()))
    }

    /// Runs `work` if the module is still where it was, and keeps it there meanwhile.
    pub fn while_loaded<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        if self.is_permanent {
            return Some(work());
        }
        let _reference = self.hold()?;
        // SAFETY: the reference keeps the module at this address.
        let now = unsafe { ImageId::at(self.id.base()) }?;
        (now == self.id).then(work)
    }

    /// A reference to the module that has this one's address now. It may be a copy of another name.
    fn hold(&self) -> Option<Library> {
        let base = self.id.base();
        link_map_at(base)?;
        hold_in_place(&self.module)
            .or_else(|| hold_in_place(Module::all().iter().find(|now| now.base == base)?))
    }
}

/// A reference to the module of this name, if it has this address too.
fn hold_in_place(module: &Module) -> Option<Library> {
    let handle = module.reopen()?.into_raw();
    let mut opened: *const LinkMap = std::ptr::null();
    // SAFETY: the handle is open, and this request writes one pointer.
    let library = unsafe {
        libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut opened).cast());
        Library::from_raw(handle)
    };
    (link_map_at(module.base) == Some(opened)).then_some(library)
}

impl BuildMark {
    /// Stands for the build and the address of the module that `code` lies in. It takes no lock, and
    /// is always 0 before glibc 2.35.
    ///
    /// # Safety
    /// A module at `code` stays loaded during the call.
    #[inline(always)]
    pub unsafe fn read(self, code: usize) -> usize {
        let Some(start) = segment_start(code) else { return 0 };
        // SAFETY: the caller's contract, and the word lies in that module's first page.
        start ^ unsafe { ((start + usize::from(self.0)) as *const usize).read_unaligned() }
    }
}

fn link_map_at(address: usize) -> Option<*const LinkMap> {
    const RTLD_DL_LINKMAP: c_int = 2;
    let mut map = std::ptr::null_mut();
    // SAFETY: `dladdr1` accepts any address, and both outputs are writable.
    let status = unsafe {
        libc::dladdr1(address as *const c_void, &mut std::mem::zeroed(), &mut map, RTLD_DL_LINKMAP)
    };
    (status != 0).then_some(map.cast_const().cast())
}
