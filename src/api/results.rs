//! What functions return, and how each kind of result reports a failure.

use super::handle::{Handle, Pointer};
use crate::spec::{Object, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    Status,
    /// A new one, or NULL.
    Object(Object),
    /// Memory or a function, or NULL.
    Address,
    Nothing,
}

/// Any function's result. Its row says how to read it.
#[derive(Clone, Copy)]
pub struct Returned(Pointer);

impl Returned {
    const NULL: Self = Self(std::ptr::null_mut());

    /// What a function returns when it fails with `status`.
    #[inline(always)]
    pub fn failure(returns: Returns, status: Status) -> Self {
        match returns {
            Returns::Status => Self::of_status(status),
            _ => Self::NULL,
        }
    }

    #[inline(always)]
    pub fn of_status(status: Status) -> Self {
        Self(std::ptr::without_provenance_mut(status.0 as usize))
    }

    #[inline(always)]
    pub fn of_address(address: Pointer) -> Self {
        Self(address)
    }

    #[inline(always)]
    pub fn status(self) -> Status {
        Status(self.0.addr() as i32)
    }

    #[inline(always)]
    pub fn address(self) -> Pointer {
        self.0
    }

    #[inline(always)]
    pub fn handle(self) -> Handle {
        Handle::from_address(self.0.expose_provenance())
    }
}

/// A type in a row's result column.
pub trait ResultType {
    /// The C function's own return type.
    type Raw;
    const RETURNS: Returns;

    fn wrap(raw: Self::Raw) -> Returned;
    fn unwrap(returned: Returned) -> Self::Raw;
}

pub type RawResult<T> = <T as ResultType>::Raw;

impl ResultType for Status {
    type Raw = Self;
    const RETURNS: Returns = Returns::Status;

    #[inline(always)]
    fn wrap(status: Self) -> Returned {
        Returned::of_status(status)
    }

    #[inline(always)]
    fn unwrap(returned: Returned) -> Self {
        returned.status()
    }
}

impl ResultType for Pointer {
    type Raw = Self;
    const RETURNS: Returns = Returns::Address;

    fn wrap(address: Self) -> Returned {
        Returned::of_address(address)
    }

    fn unwrap(returned: Returned) -> Self {
        returned.address()
    }
}

impl ResultType for () {
    type Raw = ();
    const RETURNS: Returns = Returns::Nothing;

    fn wrap((): ()) -> Returned {
        Returned::NULL
    }

    fn unwrap(_: Returned) {}
}

/// An object that a call makes, for the registry.
pub trait NewObject: Copy {
    const KIND: Object;
}

impl<T: NewObject> ResultType for T {
    type Raw = Handle;
    const RETURNS: Returns = Returns::Object(T::KIND);

    fn wrap(handle: Handle) -> Returned {
        Returned(std::ptr::with_exposed_provenance_mut(handle.address()))
    }

    fn unwrap(returned: Returned) -> Handle {
        returned.handle()
    }
}

macro_rules! new_objects {
    ($($name:ident $kind:ident,)*) => {$(
        #[derive(Clone, Copy)]
        pub struct $name;

        impl NewObject for $name {
            const KIND: Object = Object::$kind;
        }
    )*};
}

new_objects! {
    NewSubDevice SubDevice,
    NewContext Context,
    NewQueue Queue,
    NewBuffer Buffer,
    NewImage Image,
    NewPipe Pipe,
    NewSampler Sampler,
    NewProgram Program,
    NewKernel Kernel,
    NewEvent Event,
    NewSemaphore Semaphore,
    NewCommandBuffer CommandBuffer,
}
