//! The flags of memory objects, maps and migrations.

use super::{Check, require};
use crate::objects::Facts;
use crate::rules::catalog::{HOST_ACCESS, HOST_POINTER, MEM_FLAGS};
use crate::spec::Status;
use crate::spec::names::{self, Names};
use crate::spec::text::render_int;
use crate::spec::types::Style;
use cl_sys::*;

pub const KERNEL_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
pub const HOST_ACCESS_FLAGS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
pub const PLACEMENT: u64 = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
const CORE: u64 = KERNEL_ACCESS | HOST_ACCESS_FLAGS | PLACEMENT;
pub const SVM_ONLY: u64 = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;

const STATUS: Status = Status::INVALID_VALUE;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

pub fn spelt(flags: u64) -> String {
    spelt_as(names::MEM_FLAGS, flags)
}

pub fn spelt_as(names: Names, flags: u64) -> String {
    render_int(Style::Flags(names), flags)
}

/// Bits that we do not know may be a vendor's, and pass.
#[inline(always)]
pub fn compatible(flags: u64) -> Check {
    exclusive(flags, STATUS)
}

#[inline(always)]
pub fn exclusive(flags: u64, status: Status) -> Check {
    // 5.2.1: the flags of each group exclude each other.
    for group in [
        KERNEL_ACCESS,
        HOST_ACCESS_FLAGS,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    ] {
        let given = flags & group;
        require!(is_one_or_none(given), MEM_FLAGS, status, "the flags {} exclude each other", spelt(given));
    }
    Ok(())
}

#[inline(always)]
fn is_one_or_none(bits: u64) -> bool {
    bits & bits.wrapping_sub(1) == 0
}

/// For a call that the driver has failed with `CL_INVALID_VALUE`.
pub fn all_known(flags: u64) -> Check {
    let others = flags & !CORE;
    require!(others == 0, MEM_FLAGS, STATUS, "the driver does not take the flags {} here", spelt(others));
    Ok(())
}

#[inline(always)]
pub fn host_pointer(flags: u64, is_null: bool) -> Check {
    const STATUS: Status = Status::INVALID_HOST_PTR;
    let needing = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    require!(!is_null || needing == 0, HOST_POINTER, STATUS, "host_ptr is NULL, with {}", spelt(needing));
    // A vendor's flag may give the pointer another meaning.
    require!(
        is_null || needing != 0 || flags & !CORE != 0,
        HOST_POINTER,
        STATUS,
        "host_ptr is given, but the flags {} have neither CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR",
        spelt(flags)
    );
    Ok(())
}

/// For a sub-buffer, or an image that is made from `parent`.
pub fn within_parent(flags: u64, parent: &Facts) -> Check {
    let placement = flags & PLACEMENT;
    require!(placement == 0, MEM_FLAGS, STATUS, "{} is inherited, and may not be given", spelt(placement));
    let Some(parents) = parent.memory().map(|memory| memory.flags) else { return Ok(()) };
    for (restriction, forbidden) in [
        (CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY),
        (CL_MEM_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY),
        (CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY),
        (CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY),
        (CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY),
    ] {
        require!(
            parents & restriction == 0 || flags & forbidden == 0,
            MEM_FLAGS,
            STATUS,
            "{} allows more than {parent} does, which has {}",
            spelt(flags & forbidden),
            spelt(restriction)
        );
    }
    Ok(())
}

/// A child's own flags, with its parent's for each group that it leaves out.
pub fn inherited(flags: u64, parents: u64) -> u64 {
    let left_out = [KERNEL_ACCESS, HOST_ACCESS_FLAGS].into_iter().filter(|group| flags & group == 0);
    left_out.fold(flags, |flags, group| flags | (parents & group))
}

pub fn host_access(object: &Facts, access: Access) -> Check {
    let Some(memory) = object.memory() else { return Ok(()) };
    let (verb, opposite) = match access {
        Access::Read => ("read", CL_MEM_HOST_WRITE_ONLY),
        Access::Write => ("write", CL_MEM_HOST_READ_ONLY),
    };
    let forbidding = memory.flags & (opposite | CL_MEM_HOST_NO_ACCESS);
    require!(
        forbidding == 0,
        HOST_ACCESS,
        Status::INVALID_OPERATION,
        "the host may not {verb} {object}, which has {}",
        spelt(forbidding)
    );
    Ok(())
}

/// `object` is `None` for shared memory too.
pub fn map(flags: u64, object: Option<&Facts>) -> Check {
    const WRITES: u64 = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;
    let given = || spelt_as(names::MAP_FLAGS, flags);
    require!(flags & !(CL_MAP_READ | WRITES) == 0, MEM_FLAGS, STATUS, "{} are no map flags", given());
    require!(
        flags & CL_MAP_WRITE_INVALIDATE_REGION == 0 || is_one_or_none(flags),
        MEM_FLAGS,
        STATUS,
        "the flags {} exclude each other",
        given()
    );
    let Some(object) = object else { return Ok(()) };
    if flags & CL_MAP_READ != 0 {
        host_access(object, Access::Read)?;
    }
    if flags & WRITES != 0 {
        host_access(object, Access::Write)?;
    }
    Ok(())
}

pub fn migration(flags: u64) -> Check {
    require!(
        flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0,
        MEM_FLAGS,
        STATUS,
        "{} are no migration flags",
        spelt_as(names::MIGRATION_FLAGS, flags)
    );
    Ok(())
}
