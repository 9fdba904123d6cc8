//! Writes a result to a path that the user named, without damaging what is there.

use anyhow::{Context, Result};
use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// How a file is named until it is complete, so that one left by an interruption can be found.
const PARTIAL_PREFIX: &str = ".clguard-partial-";

enum ResolvedPath {
    /// `/dev/stdout`, `/dev/fd/N` and the like.
    OwnDescriptor(RawFd),
    /// Another process's, such as a container's `/proc/1/fd/1`.
    OtherDescriptor(PathBuf),
    /// Not a symbolic link. It need not exist.
    Named(PathBuf),
}

/// A file gets all of `bytes` or keeps its old content, and keeps its links, owner and mode.
/// A descriptor, a pipe or a device gets them after what it already holds.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || match follow_links(path)? {
        ResolvedPath::OwnDescriptor(descriptor) => write_to_descriptor(descriptor, bytes),
        ResolvedPath::OtherDescriptor(path) => OpenOptions::new().append(true).open(path)?.write_all(bytes),
        ResolvedPath::Named(path) => write_named(&path, bytes),
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

/// Puts a new file at `path`, and never changes the old one, which a process may have mapped.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut partial = create_partial(path, 0o644)?;
        if let Ok(old) = path.metadata() {
            partial.as_file().set_permissions(old.permissions())?;
        }
        partial.as_file_mut().write_all(bytes)?;
        move_into_place(partial, path)
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

/// Makes a file that has all of `bytes`, or none at all. It never replaces one.
pub fn create_new(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut partial = create_partial(path, 0o666)?;
        partial.as_file_mut().write_all(bytes)?;
        partial.persist_noclobber(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}

/// Whether [`write_whole`] would replace what `path` holds, and not add to it.
pub fn replaces_content(path: &Path) -> bool {
    matches!(follow_links(path), Ok(ResolvedPath::Named(path)) if path.is_file())
}

/// Removes what interrupted writes left in `folder`. A write that is under way holds its file's lock.
pub fn remove_abandoned(folder: &Path) {
    for path in partial_files_in(folder).into_iter().filter(|path| path.is_file()) {
        if let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(path);
        }
    }
}

/// The files that interrupted writes left in the folder of `path`.
pub fn partial_files_beside(path: &Path) -> Vec<PathBuf> {
    partial_files_in(folder_of(path))
}

fn partial_files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    entries
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX))
        .map(|entry| entry.path())
        .collect()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// One link at a time: `canonicalize` goes through a descriptor to its file, and fails on a link to
/// a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<ResolvedPath> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(next) = path.read_link() else { return Ok(ResolvedPath::Named(path)) };
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") && folder.ends_with("fd") {
            let is_own = folder.starts_with(Path::new("/proc/self").canonicalize()?);
            let number = path.file_name().and_then(|name| name.to_str()?.parse().ok());
            return Ok(match number {
                Some(number) if is_own => ResolvedPath::OwnDescriptor(number),
                _ => ResolvedPath::OtherDescriptor(path),
            });
        }
        path = folder.join(next);
    }
    Err(io::Error::from_raw_os_error(libc::ELOOP))
}

/// Opening the path again would lose the position, which the shell's next command writes at.
fn write_to_descriptor(descriptor: RawFd, bytes: &[u8]) -> io::Result<()> {
    // SAFETY: /proc has just listed the descriptor as open, and it is borrowed only to be duplicated.
    let duplicate = unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned()?;
    match File::from(duplicate).write_all(bytes) {
        // As without `-o`, a reader that has left is no error.
        Err(error) if error.kind() == ErrorKind::BrokenPipe && descriptor == libc::STDOUT_FILENO => Ok(()),
        result => result,
    }
}

fn write_named(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename needs only the folder's permission, so opening the file is what checks its own.
    let mut old = match OpenOptions::new().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return create(path, bytes),
        opened => opened?,
    };
    let metadata = old.metadata()?;
    if !metadata.is_file() {
        return old.write_all(bytes);
    }
    // Root can open any file.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    if metadata.nlink() > 1 || has_access_list(&old) {
        return overwrite(&old, bytes);
    }
    match replace_keeping_owner(path, &metadata, bytes) {
        Err(error) if forbids_replacing(&error) => overwrite(&old, bytes),
        result => result,
    }
}

fn has_access_list(file: &File) -> bool {
    let name = c"system.posix_acl_access";
    // SAFETY: with a size of 0, this only asks for the attribute's length.
    unsafe { libc::fgetxattr(file.as_raw_fd(), name.as_ptr(), std::ptr::null_mut(), 0) > 0 }
}

/// We may not write to the folder or set that owner, or the file is a mount point.
fn forbids_replacing(error: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | InvalidInput | Unsupported | ResourceBusy)
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove_abandoned(folder_of(path));
    let mut partial = create_partial(path, 0o666)?;
    partial.as_file_mut().write_all(bytes)?;
    move_into_place(partial, path)
}

fn replace_keeping_owner(path: &Path, old: &std::fs::Metadata, bytes: &[u8]) -> io::Result<()> {
    remove_abandoned(folder_of(path));
    let mut partial = create_partial(path, 0o600)?;
    std::os::unix::fs::fchown(&partial, Some(old.uid()), Some(old.gid()))?;
    partial.as_file().set_permissions(old.permissions())?;
    partial.as_file_mut().write_all(bytes)?;
    move_into_place(partial, path)
}

/// The umask applies to `mode`.
fn create_partial(path: &Path, mode: u32) -> io::Result<NamedTempFile> {
    loop {
        let partial = tempfile::Builder::new()
            .prefix(PARTIAL_PREFIX)
            .permissions(Permissions::from_mode(mode))
            .tempfile_in(folder_of(path))?;
        // Where there are no locks, nothing is taken for abandoned either.
        let _ = partial.as_file().lock();
        // Another process may have removed it before it was locked.
        if partial.path().try_exists()? {
            return Ok(partial);
        }
    }
}

fn move_into_place(partial: NamedTempFile, path: &Path) -> io::Result<()> {
    partial.as_file().sync_all()?;
    partial.persist(path)?;
    Ok(())
}

/// The part that needs new space goes first, so that a full disk is met before any old byte changes.
fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    let old_length = file.metadata()?.len();
    let (head, tail) = bytes.split_at(old_length.min(bytes.len() as u64) as usize);
    if let Err(error) = file.write_all_at(tail, old_length).and_then(|()| file.sync_all()) {
        file.set_len(old_length)?;
        return Err(error);
    }
    file.write_all_at(head, 0)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
