//! What the dynamic linker tells without the lock of `dlopen`, `dlsym` and `dladdr`. A library's
//! constructors and destructors run under that lock, and may wait for a thread that calls us.

use super::modules::{MARKER, global_symbol};
use crate::os::probe::SMALLEST_PAGE;
use crate::os::sanitizer::unobserved;
use crate::os::{Forever, keep};
use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The start of the public part of the linker's `link_map`.
#[repr(C)]
pub(super) struct LinkMap {
    bias: usize,
    name: *const c_char,
}

/// What `_dl_find_object` answers, with room to spare.
#[repr(C)]
struct Found {
    flags: u64,
    /// For a program with gaps, this is not its first page.
    map_start: usize,
    map_end: usize,
    link_map: *const LinkMap,
    rest: [u64; 16],
}

type FindObject = unsafe extern "C" fn(address: usize, found: *mut Found) -> c_int;

/// What is looked up while we are being loaded. Modules are given by their first page.
#[derive(Default)]
struct Facts {
    /// Of glibc 2.35. It is preferred to `dl_iterate_phdr`, whose lock a fork can inherit.
    find_object: Option<FindObject>,
    own: Option<usize>,
    /// The program, and then libraries that were loaded with it.
    initial: Vec<usize>,
}

static FACTS: Forever<Facts> = Forever::empty();

#[used]
#[unsafe(link_section = ".init_array")]
static AT_LOAD: extern "C" fn() = learn_facts;

extern "C" fn learn_facts() {
    let find_object = global_symbol(c"_dl_find_object").unwrap_or(0);
    let facts = Facts {
        // SAFETY: the function has this signature.
        find_object: unsafe { std::mem::transmute::<usize, Option<FindObject>>(find_object) },
        own: find_loaded(|module| module.contains(MARKER.as_ptr().addr()).then_some(module.base)),
        initial: initial_modules(),
    };
    FACTS.set(Some(keep(Box::new(facts))));
}

/// The linker lists modules in the order of loading, so those before its own were loaded at the start.
fn initial_modules() -> Vec<usize> {
    // SAFETY: `getauxval` only reads the auxiliary vector.
    let linker = unsafe { libc::getauxval(libc::AT_BASE) } as usize;
    let mut bases = Vec::new();
    let reaches_linker = find_loaded(|module| {
        // The list of a namespace from `dlmopen` does not start with the program.
        if bases.is_empty() && !module.name.is_empty() {
            return Some(false);
        }
        bases.push(module.base);
        (module.base == linker).then_some(true)
    });
    if reaches_linker != Some(true) {
        bases.truncate(1);
    }
    bases
}

pub(super) fn is_ours(base: usize) -> bool {
    FACTS.get().is_some_and(|facts| facts.own == Some(base))
}

pub(super) fn came_with_program(base: usize) -> bool {
    FACTS.get().is_some_and(|facts| facts.initial.contains(&base))
}

/// The `map_start` and `link_map` of the module at `address`.
#[inline]
fn find_object(address: usize) -> Option<(usize, *const LinkMap)> {
    let find = FACTS.get_unannotated()?.find_object?;
    let mut found = Found { flags: 0, map_start: 0, map_end: 0, link_map: std::ptr::null(), rest: [0; 16] };
    // SAFETY: the function accepts any address, and `Found` is larger than its result.
    (unsafe { find(address, &mut found) } == 0).then_some((found.map_start, found.link_map))
}

/// The start of a page in the module at `address`, which is nearly always its first. `None` before glibc 2.35.
pub(super) fn segment_start(address: usize) -> Option<usize> {
    let (start, _) = find_object(address)?;
    start.is_multiple_of(SMALLEST_PAGE).then_some(start)
}

/// Gives `read` the first page and the name of the module at `address`. The program's name is empty.
///
/// # Safety
/// A module at `address` stays loaded during the call.
pub(super) unsafe fn module_at<R>(address: usize, read: impl Fn(usize, &CStr) -> R) -> Option<R> {
    let facts = FACTS.get()?;
    if facts.find_object.is_none() {
        return find_loaded(|module| module.contains(address).then(|| read(module.base, module.name)));
    }
    let (_, link_map) = find_object(address)?;
    unobserved(|| {
        // SAFETY: the caller's contract keeps the module's `link_map`, whose name ends in NUL.
        let name = unsafe { CStr::from_ptr((*link_map).name) };
        let base = if name.is_empty() { *facts.initial.first()? } else { segment_start(address)? };
        Some(read(base, name))
    })
}

pub(super) fn path_of(name: &CStr) -> PathBuf {
    OsStr::from_bytes(name.to_bytes()).into()
}

pub(super) struct Loaded<'a> {
    pub name: &'a CStr,
    pub base: usize,
    info: &'a libc::dl_phdr_info,
}

impl Loaded<'_> {
    fn contains(&self, address: usize) -> bool {
        // SAFETY: the headers are valid as long as `info`.
        let headers = unsafe { std::slice::from_raw_parts(self.info.dlpi_phdr, self.info.dlpi_phnum.into()) };
        headers.iter().filter(|header| header.p_type == libc::PT_LOAD).any(|header| {
            let start = self.info.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
            address.wrapping_sub(start) < header.p_memsz as usize
        })
    }
}

/// Visits the modules in the order of loading, until there is an answer. `visit` must not call the linker.
pub(super) fn find_loaded<R>(mut visit: impl FnMut(&Loaded<'_>) -> Option<R>) -> Option<R> {
    type Visit<'a> = &'a mut dyn FnMut(&Loaded<'_>) -> bool;
    unsafe extern "C" fn step(info: *mut libc::dl_phdr_info, _: usize, visit: *mut c_void) -> c_int {
        // SAFETY: `visit` is the closure below. `info`, its name and its headers are valid during the callback.
        let (info, name, headers, visit) = unsafe {
            let headers = std::slice::from_raw_parts((*info).dlpi_phdr, (*info).dlpi_phnum.into());
            (&*info, CStr::from_ptr((*info).dlpi_name), headers, &mut *visit.cast::<Visit<'_>>())
        };
        let Some(first) = headers.iter().find(|header| header.p_type == libc::PT_LOAD) else { return 0 };
        let base = info.dlpi_addr.wrapping_add(first.p_vaddr).wrapping_sub(first.p_offset) as usize;
        visit(&Loaded { name, base, info }).into()
    }
    let mut answer = None;
    let mut is_done: Visit<'_> = &mut |module| {
        answer = visit(module);
        answer.is_some()
    };
    // SAFETY: the callback matches its data, which outlives the call.
    unobserved(|| unsafe { libc::dl_iterate_phdr(Some(step), (&raw mut is_done).cast()) });
    answer
}

#[test]
fn an_old_and_a_new_linker_find_the_same_module() {
    let in_library = global_symbol(c"getpid").unwrap();
    for (address, is_in_module) in [(MARKER.as_ptr().addr(), true), (in_library, true), (8, false)] {
        let old = find_loaded(|module| module.contains(address).then(|| (module.base, path_of(module.name))));
        // SAFETY: neither the program nor the C library is ever unloaded.
        assert_eq!(unsafe { module_at(address, |base, name| (base, path_of(name))) }, old);
        assert_eq!(old.is_some_and(|(base, _)| came_with_program(base)), is_in_module);
    }
}
