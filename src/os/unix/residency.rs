//! The kernel maps 64 KiB around each page of ours that is touched. Most of those are touched once:
//! by the dynamic linker, or while the settings are read and the devices learnt.

use super::modules::MARKER;
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

/// Unmaps the library's code and constants. What is needed again comes back from the page cache.
pub fn drop_start_up_pages() {
    // SAFETY: `sysconf` has no preconditions.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    for segment in read_only_segments() {
        let pages = segment.start.div_ceil(page)..segment.end / page;
        if pages.is_empty() || !are_unmodified(&pages) {
            continue;
        }
        // SAFETY: each page has the file's contents, which the next access brings back.
        unsafe {
            libc::madvise((pages.start * page) as *mut c_void, pages.len() * page, libc::MADV_DONTNEED)
        };
    }
}

fn read_only_segments() -> Vec<Range<usize>> {
    unsafe extern "C" fn add_if_ours(info: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
        // SAFETY: `list` is the vector below. `info` and its headers are valid during the callback.
        let (info, headers, list) = unsafe {
            let headers = std::slice::from_raw_parts((*info).dlpi_phdr, (*info).dlpi_phnum.into());
            (&*info, headers, &mut *list.cast::<Vec<Range<usize>>>())
        };
        list.clear();
        for header in headers {
            if header.p_type == libc::PT_LOAD && header.p_flags & libc::PF_W == 0 {
                let start = info.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
                list.push(start..start + header.p_filesz as usize);
            }
        }
        list.iter().any(|segment| segment.contains(&MARKER.as_ptr().addr())).into()
    }
    let mut segments = Vec::new();
    // SAFETY: the callback matches its data, and calls nothing that takes the linker's lock.
    let is_found = unsafe { libc::dl_iterate_phdr(Some(add_if_ours), (&raw mut segments).cast()) } != 0;
    if is_found { segments } else { Vec::new() }
}

/// A breakpoint or a probe lives in a private copy of its page, and would be lost with it.
fn are_unmodified(pages: &Range<usize>) -> bool {
    const ENTRY: usize = size_of::<u64>();
    const PRESENT_OR_SWAPPED: u64 = 0b11 << 62;
    const FROM_FILE: u64 = 1 << 61;
    let mut entries = vec![0; pages.len() * ENTRY];
    let read = File::open("/proc/self/pagemap")
        .and_then(|map| map.read_exact_at(&mut entries, (pages.start * ENTRY) as u64));
    let is_copy = |entry: u64| entry & PRESENT_OR_SWAPPED != 0 && entry & FROM_FILE == 0;
    read.is_ok() && !entries.as_chunks().0.iter().any(|&entry| is_copy(u64::from_ne_bytes(entry)))
}
