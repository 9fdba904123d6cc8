//! Parameters that are shown without following a pointer: numbers, names, flags and addresses.

use crate::api::decoded::Decoded;
use crate::api::handle::{Notify, Pointer};
use crate::api::parameter::{Parameter, parameter};
use crate::api::show::Show;
use crate::api::visitor::Visitor;
use crate::spec::names::{self, Names};
use crate::spec::text::type_name;
use crate::spec::types::Style;

/// For a C type that needs no wrapper.
macro_rules! is_its_own_raw_form {
    () => {
        type Raw = Self;

        #[inline(always)]
        fn from_raw(raw: Self) -> Self {
            raw
        }

        #[inline(always)]
        fn raw(self) -> Self {
            self
        }
    };
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Parameter for $integer {
            is_its_own_raw_form!();

            unsafe fn show(self, show: &mut Show<'_>) {
                show.number(self);
            }
        }
    )*};
}

integers!(i32, u32, u64, usize);

impl<T> Parameter for *const T {
    is_its_own_raw_form!();

    unsafe fn show(self, show: &mut Show<'_>) {
        show.address(self.addr());
    }
}

impl<T> Parameter for *mut T {
    is_its_own_raw_form!();

    unsafe fn show(self, show: &mut Show<'_>) {
        show.address(self.addr());
    }
}

impl Parameter for Option<Notify> {
    is_its_own_raw_form!();

    unsafe fn show(self, show: &mut Show<'_>) {
        show.address(self.map_or(0, |function| function as usize));
    }
}

parameter!(
    /// The length of the lists that follow, which show it.
    Count(u32) {
        #[inline(always)]
        fn decode(&mut self, decoded: &mut Decoded) {
            decoded.list_length = self.0;
        }

        #[inline(always)]
        fn visit(self, _name: &'static str, visitor: &mut dyn Visitor) {
            visitor.count(self.0);
        }

        unsafe fn show(self, show: &mut Show<'_>) {
            show.expect(self.0 as usize);
        }
    }
);

parameter!(
    /// A launch's `work_dim`: the length of the `Sizes` that follow.
    Dimensions(u32) {
        unsafe fn show(self, show: &mut Show<'_>) {
            show.expect(self.0 as usize);
            show.number(self.0);
        }
    }
);

parameter!(
    /// Which of a kernel's arguments, or of a program's constants.
    Index(u32) {
        const IDENTIFIES: bool = true;

        unsafe fn show(self, show: &mut Show<'_>) {
            show.number(self.0);
        }
    }
);

parameter!(
    /// A function of the application's, which the driver may call before it returns.
    Callback(Pointer) {
        fn decode(&mut self, decoded: &mut Decoded) {
            decoded.has_callback |= !self.0.is_null();
        }

        unsafe fn show(self, show: &mut Show<'_>) {
            show.address(self.0.addr());
        }
    }
);

parameter!(DeviceType(u64) {
    unsafe fn show(self, show: &mut Show<'_>) {
        show.put(&type_name(self.0));
    }
});

macro_rules! named {
    ($($(#[$doc:meta])* $name:ident($raw:ty) $style:expr;)*) => {$(
        parameter!($(#[$doc])* $name($raw) {
            unsafe fn show(self, show: &mut Show<'_>) {
                show.styled($style, self.0 as u64);
            }
        });
    )*};
}

named! {
    Bool(u32) Style::Enum(names::BOOLS);
    MemFlags(u64) Style::Flags(names::MEM_FLAGS);
    MemType(u32) Style::Enum(names::MEM_TYPES);
    MapFlags(u64) Style::Flags(names::MAP_FLAGS);
    MigrationFlags(u64) Style::Flags(names::MIGRATION_FLAGS);
    QueueFlags(u64) Style::Flags(names::QUEUE_FLAGS);
    AddressingMode(u32) Style::Enum(names::ADDRESSING_MODES);
    FilterMode(u32) Style::Enum(names::FILTER_MODES);
    SubBufferType(u32) Style::Enum(SUB_BUFFER_TYPES);
    ExecInfo(u32) Style::Enum(EXEC_INFO_NAMES);
    ExecutionStatus(i32) Style::ExecutionStatus;
    /// One whose names belong to another API, or to a vendor.
    Enum(u32) Style::Enum(&[]);
}

const SUB_BUFFER_TYPES: Names = &[(0x1220, "CL_BUFFER_CREATE_TYPE_REGION")];

const EXEC_INFO_NAMES: Names = &[
    (0x11B6, "CL_KERNEL_EXEC_INFO_SVM_PTRS"),
    (0x11B7, "CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM"),
    (0x4200, "CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL"),
    (0x4201, "CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL"),
    (0x4202, "CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL"),
    (0x4203, "CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL"),
];
