//! Shared virtual memory, and the freeing of Intel's unified memory.

use super::Checker;
use crate::api::rows::{clEnqueueSVMFree, clEnqueueSVMMigrateMem};
use crate::api::{Arguments, Id, Pointer};
use crate::intercept::reading;
use crate::intercept::unseen;
use crate::objects::{Allocations, Freed};
use crate::rules::calls::{Check, buffer, common, flags, svm};
use crate::rules::lifetimes::Operand;
use crate::spec::{Object, Status};
use cl_sys::CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;

impl Checker<'_> {
    pub(super) unsafe fn shared_memory(self) -> Check {
        // SAFETY: the module's contract.
        unsafe {
            self.pointers_live()?;
            match self.call.arguments {
                Arguments::clSVMAlloc(it) => svm::allocate(it.flags.0, it.size, it.alignment, self.devices()),
                Arguments::clSVMFree(it) => self.may_free(it.ptr.addr()),
                Arguments::clEnqueueSVMFree(it) => self.free_later(it),
                Arguments::clEnqueueSVMMemcpy(it) => {
                    self.shared_range("dst", it.dst, it.size)?;
                    self.shared_range("src", it.src, it.size)?;
                    svm::no_overlap(it.src.addr(), it.dst.addr(), it.size)
                }
                Arguments::clEnqueueSVMMemFill(it) => {
                    self.shared_range("ptr", it.ptr, it.size)?;
                    common::not_null("pattern", it.pattern.is_null())?;
                    buffer::pattern(it.pattern_size, buffer::Start::Address(it.ptr.addr()), it.size)
                }
                Arguments::clEnqueueSVMMap(it) => {
                    self.shared_range("ptr", it.ptr, it.size)?;
                    buffer::mapped_size(it.size)?;
                    flags::map(it.flags.0, None)
                }
                Arguments::clEnqueueSVMUnmap(it) => self.shared_range("ptr", it.ptr, 0),
                Arguments::clEnqueueSVMMigrateMem(it) => self.migrate_shared(it),
                _ => Ok(()),
            }
        }
    }

    fn shared_range(self, name: &str, pointer: Pointer, size: usize) -> Check {
        common::not_null(name, pointer.is_null())?;
        let Some(allocation) = Allocations::at(pointer.addr()) else { return Ok(()) };
        svm::within(&allocation, pointer.addr(), size, Status::INVALID_VALUE)?;
        // A copy takes any memory of the host's.
        match self.subject() {
            Some(queue) if self.call.row.id != Id::clEnqueueSVMMemcpy => {
                svm::same_context(&allocation, queue)
            }
            _ => Ok(()),
        }
    }

    fn may_free(self, pointer: usize) -> Check {
        Allocations::at(pointer).map_or(Ok(()), |allocation| svm::free(pointer, &allocation, self.subject()))
    }

    unsafe fn free_later(self, free: &clEnqueueSVMFree) -> Check {
        common::list("ptrs", free.num_ptrs.0 as usize, free.ptrs.0.is_null())?;
        // The application's own function may take any pointer.
        if !free.notify.0.is_null() {
            return Ok(());
        }
        // SAFETY: the module's contract.
        unsafe { reading::list("ptrs", free.ptrs.0, free.num_ptrs.0) }
            .try_for_each(|pointer| self.may_free(pointer?))
    }

    unsafe fn migrate_shared(self, migrate: &clEnqueueSVMMigrateMem) -> Check {
        let count = migrate.num_ptrs.0 as usize;
        common::filled_list("ptrs", count, migrate.ptrs.0.is_null())?;
        flags::migration(migrate.flags.0)?;
        for index in 0..count {
            // SAFETY: the module's contract.
            let (pointer, size) = unsafe {
                let size = if migrate.sizes.0.is_null() {
                    0
                } else {
                    reading::entry("sizes", migrate.sizes.0, index)?
                };
                (reading::entry("ptrs", migrate.ptrs.0.cast::<Pointer>(), index)?, size)
            };
            self.shared_range("an entry of ptrs", pointer, size)?;
        }
        Ok(())
    }

    /// For `lifetimes`.
    pub(super) unsafe fn pointers_live(self) -> Check {
        let name = || "the pointer".into();
        match self.call.arguments {
            Arguments::clSVMFree(it) => self.not_freed_before(it.ptr.addr(), None),
            Arguments::clMemFreeINTEL(it) => {
                self.not_freed_before(it.ptr.addr(), Some(Status::INVALID_VALUE))
            }
            Arguments::clMemBlockingFreeINTEL(it) => {
                self.not_freed_before(it.ptr.addr(), Some(Status::INVALID_VALUE))
            }
            Arguments::clEnqueueSVMFree(it) if it.notify.0.is_null() => {
                // SAFETY: the module's contract.
                let pointers = unsafe { reading::list("ptrs", it.ptrs.0, it.num_ptrs.0) };
                pointers
                    .map_while(Result::ok)
                    .try_for_each(|it| self.not_freed_before(it, Some(Status::INVALID_VALUE)))
            }
            Arguments::clEnqueueSVMMemFill(it) => self.not_freed(it.ptr, name, Status::INVALID_VALUE),
            Arguments::clEnqueueSVMMap(it) => self.not_freed(it.ptr, name, Status::INVALID_VALUE),
            Arguments::clEnqueueSVMUnmap(it) => self.not_freed(it.ptr, name, Status::INVALID_VALUE),
            _ => Ok(()),
        }
    }

    /// The allocation that last had `pointer`, if it is certainly freed.
    fn freed_at(self, pointer: usize) -> Option<Freed> {
        if !self.call.process.settings.checks.lifetimes || unseen::OBJECTS.are_possible() {
            return None;
        }
        Allocations::with(|all| match all.containing(pointer) {
            Some(_) => None,
            None => all.freed(|tombstone| pointer.wrapping_sub(tombstone.address) < tombstone.size),
        })
    }

    fn not_freed_before(self, pointer: usize, status: Option<Status>) -> Check {
        let Some(freed) = self.freed_at(pointer) else { return Ok(()) };
        let operand = Operand { name: "the pointer".into(), kind: Object::Allocation, status };
        Err(Box::new(operand.is_released_twice(&freed.tombstone, None)))
    }

    pub(super) fn not_freed(self, pointer: Pointer, name: impl FnOnce() -> String, status: Status) -> Check {
        let Some(freed) = self.freed_at(pointer.addr()).filter(|freed| !freed.is_enqueued) else {
            return Ok(());
        };
        // With system SVM, `malloc` may have returned the address since.
        if svm::may_have(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, self.devices()) {
            return Ok(());
        }
        let operand = Operand { name: name(), kind: Object::Allocation, status: Some(status) };
        Err(Box::new(operand.is_released(&freed.tombstone)))
    }
}
