//! Handles, each of its own type, and lists of them.

use crate::api::decoded::Decoded;
use crate::api::handle::Handle;
use crate::api::parameter::{Parameter, parameter};
use crate::api::show::Show;
use crate::api::visitor::Visitor;
use crate::spec::Object;
use std::marker::PhantomData;

pub trait HandleType: Copy {
    const KIND: Object;
}

macro_rules! handles {
    ($($name:ident $kind:ident,)*) => {$(
        parameter!($name(Handle) {
            const IDENTIFIES: bool = true;

            #[inline(always)]
            fn decode(&mut self, decoded: &mut Decoded) {
                if decoded.subject.is_none() {
                    decoded.subject = Some((Object::$kind, self.0));
                }
            }

            #[inline(always)]
            fn visit(self, name: &'static str, visitor: &mut dyn Visitor) {
                visitor.handle(name, Object::$kind, self.0);
            }

            unsafe fn show(self, show: &mut Show<'_>) {
                show.handle(Object::$kind, self.0);
            }
        });

        impl HandleType for $name {
            const KIND: Object = Object::$kind;
        }
    )*};
}

handles! {
    PlatformId Platform,
    DeviceId Device,
    Context Context,
    Queue Queue,
    Mem Mem,
    Sampler Sampler,
    Program Program,
    Kernel Kernel,
    Event Event,
    Semaphore Semaphore,
    CommandBuffer CommandBuffer,
    Command Command,
    Accelerator Accelerator,
}

/// As many handles as the `Count` before it says.
#[derive(Clone, Copy)]
pub struct List<T>(pub *const Handle, PhantomData<T>);

impl<T: HandleType> Parameter for List<T> {
    type Raw = *const Handle;

    fn from_raw(list: *const Handle) -> Self {
        Self(list, PhantomData)
    }

    fn raw(self) -> *const Handle {
        self.0
    }

    #[inline(always)]
    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.list = self.0;
    }

    #[inline(always)]
    fn visit(self, name: &'static str, visitor: &mut dyn Visitor) {
        visitor.list(name, T::KIND, self.0);
    }

    unsafe fn show(self, show: &mut Show<'_>) {
        // SAFETY: the same contract.
        unsafe { show.handles(T::KIND, self.0) };
    }
}

parameter!(
    /// The events that a command waits for. Unlike another list's, its faults have their own status.
    WaitList(*const Handle) {
        #[inline(always)]
        fn decode(&mut self, decoded: &mut Decoded) {
            decoded.list = self.0;
        }

        #[inline(always)]
        fn visit(self, _name: &'static str, visitor: &mut dyn Visitor) {
            visitor.wait_list(self.0);
        }

        unsafe fn show(self, show: &mut Show<'_>) {
            // SAFETY: the same contract.
            unsafe { show.handles(Object::Event, self.0) };
        }
    }
);
