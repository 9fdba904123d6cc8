//! A table of OpenCL functions, laid out as the ICD dispatch table is.

use super::entry_points::with_entry_points;
use super::{Handle, Notify, Pointer};
use crate::spec::version::*;
use crate::spec::{Status, Version};
use cl_sys::cl_image_desc;
use std::ffi::c_char;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

pub const SLOTS: usize = 150;

/// Atomic, so that a reloaded loader can replace the entries in place.
#[repr(C)]
pub struct Dispatch([AtomicPtr<std::ffi::c_void>; SLOTS]);

#[derive(Debug)]
pub struct EntryPoint {
    pub index: usize,
    /// Tables of earlier versions end before this slot.
    pub since: Version,
    pub name: &'static str,
}

impl EntryPoint {
    pub fn by_name(name: &str) -> Option<&'static Self> {
        ENTRY_POINTS.iter().find(|entry| entry.name == name)
    }
}

impl Dispatch {
    pub const fn empty() -> Self {
        Self([const { AtomicPtr::new(std::ptr::null_mut()) }; SLOTS])
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Pointer {
        self.0[index].load(Relaxed)
    }

    /// # Safety
    /// `function` is NULL, or has that slot's signature and stays loaded while it is in use.
    pub unsafe fn set(&self, index: usize, function: Pointer) {
        self.0[index].store(function, Relaxed);
    }
}

/// How a function reports an error, by its return type.
pub trait Failure {
    /// # Safety
    /// `error` is NULL or writable.
    unsafe fn failure(status: Status, error: *mut Status) -> Self;
}

impl Failure for Status {
    unsafe fn failure(status: Status, _: *mut Status) -> Self {
        status
    }
}

impl Failure for Handle {
    unsafe fn failure(status: Status, error: *mut Status) -> Self {
        if !error.is_null() {
            // SAFETY: the caller's contract.
            unsafe { error.write_unaligned(status) };
        }
        Self::NULL
    }
}

impl Failure for Pointer {
    unsafe fn failure(_: Status, _: *mut Status) -> Self {
        std::ptr::null_mut()
    }
}

impl Failure for () {
    unsafe fn failure(_: Status, _: *mut Status) {}
}

macro_rules! method {
    ($(#[$attribute:meta])* $index:literal $name:ident($($argument:ident: $ty:ty),* $(; $error:ident)?) -> $result:ty) => {
        /// An empty slot gives `CL_INVALID_OPERATION`.
        ///
        /// # Safety
        /// The arguments are valid for the OpenCL function of this name.
        #[inline(always)]
        $(#[$attribute])*
        pub unsafe fn $name(&self, $($argument: $ty,)* $($error: *mut Status)?) -> $result {
            type Function = unsafe extern "system" fn($($ty,)* $($error: *mut Status)?) -> $result;
            // SAFETY: `set` admits only NULL or this signature, and the caller vouches for the arguments.
            unsafe {
                match std::mem::transmute::<Pointer, Option<Function>>(self.get($index)) {
                    Some(function) => function($($argument,)* $($error)?),
                    None => Failure::failure(Status::INVALID_OPERATION, [$($error,)? std::ptr::null_mut()][0]),
                }
            }
        }
    };
}

macro_rules! table {
    (
        handled { $($h_index:literal $h_since:ident $h_name:ident $h_arguments:tt -> $h_result:ty, $when:ident => $handler:ident $(on $h_kind:ident $h_subject:ident)?;)* }
        gated { $($g_index:literal $g_since:ident $g_name:ident $g_arguments:tt -> $g_result:ty, on $g_kind:ident $g_subject:ident;)* }
        called { $($c_index:literal $c_since:ident $c_name:ident $c_arguments:tt -> $c_result:ty;)* }
        others { $($o_index:literal $o_since:ident $o_name:ident;)* }
    ) => {
        #[allow(non_snake_case, clippy::too_many_arguments)]
        impl Dispatch {
            $(method!($h_index $h_name $h_arguments -> $h_result);)*
            $(method!($g_index $g_name $g_arguments -> $g_result);)*
            $(method!(#[cfg(feature = "cli")] $c_index $c_name $c_arguments -> $c_result);)*
        }

        pub static ENTRY_POINTS: [EntryPoint; SLOTS] = [
            $(EntryPoint { index: $h_index, since: $h_since, name: stringify!($h_name) },)*
            $(EntryPoint { index: $g_index, since: $g_since, name: stringify!($g_name) },)*
            $(EntryPoint { index: $c_index, since: $c_since, name: stringify!($c_name) },)*
            $(EntryPoint { index: $o_index, since: $o_since, name: stringify!($o_name) },)*
        ];

        /// Slot numbers by name.
        #[allow(non_upper_case_globals, dead_code)]
        pub(super) mod slot {
            $(pub const $h_name: usize = $h_index;)*
        }

        #[test]
        fn slots_are_where_the_khronos_headers_put_them() {
            macro_rules! check {
                (clGetKernelSuggestedLocalWorkSize, $index:literal) => {};
                ($name:ident, $index:literal) => {
                    let offset = std::mem::offset_of!(opencl_sys::cl_icd::cl_icd_dispatch, $name);
                    assert_eq!(offset, $index * size_of::<Pointer>(), stringify!($name));
                };
            }
            $(check!($h_name, $h_index);)*
            $(check!($g_name, $g_index);)*
            $(check!($c_name, $c_index);)*
            $(check!($o_name, $o_index);)*
        }
    };
}

with_entry_points!(table);
