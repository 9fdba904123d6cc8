//! Windows has layer mode only, and no `fork` or signals to guard against.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicU64;

#[derive(Clone, Copy)]
pub struct LogFile(Option<&'static File>);

impl LogFile {
    pub fn stderr() -> Option<Self> {
        Some(Self(None))
    }

    pub fn append(path: &Path) -> io::Result<Self> {
        Ok(Self(Some(Box::leak(Box::new(OpenOptions::new().append(true).create(true).open(path)?)))))
    }

    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(Some(Box::leak(Box::new(File::create_new(path)?)))))
    }

    /// A host closes only the handles that it knows.
    pub fn is_open(self) -> bool {
        true
    }

    pub fn reopen(self, path: &Path) -> io::Result<Self> {
        Self::append(path)
    }

    pub fn append_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
        OpenOptions::new().append(true).open(path)?.write_all(bytes)
    }

    pub fn is_atomic(self) -> bool {
        self.0.is_some()
    }

    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        match self.0 {
            Some(mut file) => file.write_all(bytes),
            None => io::stderr().write_all(bytes),
        }
    }
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn DebugBreak();
    fn GetCurrentProcess() -> isize;
    fn ReadProcessMemory(process: isize, from: usize, to: *mut u8, size: usize, read: *mut usize) -> i32;
}

/// Has the system copy our own memory, so that a stale address gives `false` and no crash.
pub fn copy_if_readable(address: usize, copy: &mut [u8]) -> bool {
    // SAFETY: the system checks the source, and only `copy` is written.
    unsafe { ReadProcessMemory(GetCurrentProcess(), address, copy.as_mut_ptr(), copy.len(), &mut 0) != 0 }
}

/// Since the first call.
pub fn nanoseconds() -> u64 {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed().as_nanos() as u64
}

#[link(name = "shell32")]
unsafe extern "system" {
    fn IsUserAnAdmin() -> i32;
}

/// Khronos's loader ignores its own variables in an elevated process too.
pub fn is_privileged() -> bool {
    // SAFETY: takes no arguments and has no preconditions.
    unsafe { IsUserAnAdmin() != 0 }
}

pub fn watch_forks() {}

pub fn drop_start_up_pages() {}

pub fn uncancellable<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// A thread reserves a megabyte unless it asks for less.
pub fn with_ample_stack(work: impl FnOnce()) {
    work()
}

pub fn fork_count() -> u32 {
    0
}

/// A DLL's handlers run after the program's own. Only the first handler counts.
pub fn at_last_exit(handler: fn()) {
    static HANDLER: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();
    extern "C" fn run() {
        if let Some(handler) = HANDLER.get() {
            handler();
        }
    }
    if HANDLER.set(handler).is_ok() {
        at_exit(run);
    }
}

pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: a DLL's handlers run when it is unloaded, while it is still mapped.
    unsafe { libc::atexit(handler) };
}

pub fn trap() {
    // SAFETY: raises a breakpoint exception, and has no memory effects of its own.
    unsafe { DebugBreak() };
}

/// Findings have no stack here.
pub fn return_addresses() -> Vec<usize> {
    Vec::new()
}

#[derive(Clone, Copy)]
pub struct Caller {
    pub return_address: usize,
    pub stack_pointer: usize,
    pub frame_pointer: usize,
}

pub fn unwind(_: &mut dyn FnMut(Caller) -> bool) {}

pub fn frame_pointer() -> usize {
    0
}

pub fn can_inspect_frames() -> bool {
    false
}

#[derive(Clone, PartialEq)]
pub struct ImageId;

impl ImageId {
    /// # Safety
    /// As on Unix.
    pub unsafe fn at(_: usize) -> Option<Self> {
        None
    }

    pub fn base(&self) -> usize {
        0
    }

    pub fn file_address(&self, _: usize) -> u64 {
        0
    }
}

pub struct SeenModule {
    pub id: ImageId,
    pub is_ours: bool,
}

impl SeenModule {
    /// # Safety
    /// As on Unix.
    pub unsafe fn identify(_: ImageId) -> Option<Self> {
        None
    }

    pub fn path(&self) -> &Path {
        Path::new("")
    }

    pub fn is_loader(&self) -> bool {
        false
    }

    pub fn build_mark(&self) -> Option<BuildMark> {
        None
    }

    pub fn while_loaded<R>(&self, _: impl FnOnce() -> R) -> Option<R> {
        None
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct BuildMark;

impl BuildMark {
    /// # Safety
    /// As on Unix.
    pub unsafe fn read(self, _: usize) -> usize {
        0
    }
}

pub struct Image {
    pub id: ImageId,
    pub name: Option<String>,
    pub path: std::path::PathBuf,
    pub is_ours: bool,
    pub is_loader_or_layer: bool,
    pub defines_opencl: bool,
    pub inode: Option<u64>,
}

impl Image {
    pub fn identify(_: ImageId) -> Option<Self> {
        None
    }

    pub fn is_entry_point(&self, _: usize) -> bool {
        false
    }

    pub fn contents(&self) -> Option<Vec<u8>> {
        None
    }
}

pub struct CPython {
    pub minor_version: u32,
    pub code_type: usize,
}

impl CPython {
    pub fn known() -> Option<&'static Self> {
        None
    }

    pub fn look_again() {}

    pub fn keeps_own_frames(&self) -> bool {
        false
    }

    pub fn thread_state(&self) -> usize {
        0
    }
}

/// The counters belong to `clguard run`, which Windows does not have.
pub fn map_counters(_: &Path, _: usize) -> io::Result<&'static [AtomicU64]> {
    Err(io::ErrorKind::Unsupported.into())
}

/// There is no system config file to find from it.
pub fn own_path() -> Option<std::path::PathBuf> {
    None
}

/// A second copy is not looked for: the loader loads each layer once.
pub fn other_copies() -> Vec<u32> {
    Vec::new()
}
