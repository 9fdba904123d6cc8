//! Where a call puts its results: a status, an event, new objects, or a query's answer.

use crate::api::decoded::Decoded;
use crate::api::handle::{Handle, Pointer};
use crate::api::parameter::{Parameter, parameter};
use crate::api::results::NewObject;
use crate::api::show::Show;
use crate::spec::Status;
use std::marker::PhantomData;

parameter!(
    /// `errcode_ret`.
    ErrorOut(*mut Status) {
        #[inline(always)]
        fn decode(&mut self, decoded: &mut Decoded) {
            decoded.error = Some(self.0);
            if self.0.is_null() || !decoded.redirects.keeps_own_status {
                self.0 = decoded.redirects.status;
            }
        }
    }
);

parameter!(EventOut(*mut Handle) {
    #[inline(always)]
    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.can_give_event = true;
        decoded.event = self.0;
    }
});

parameter!(
    /// The room in the `ListOut` that follows.
    Capacity(u32) {
        fn decode(&mut self, decoded: &mut Decoded) {
            decoded.new_objects.capacity = self.0;
        }

        unsafe fn show(self, show: &mut Show<'_>) {
            show.number(self.0);
        }
    }
);

/// Takes the objects that the call makes. It comes between a `Capacity` and a `CountOut`.
#[derive(Clone, Copy)]
pub struct ListOut<T>(*mut Handle, PhantomData<T>);

impl<T: NewObject> Parameter for ListOut<T> {
    type Raw = *mut Handle;

    fn from_raw(list: *mut Handle) -> Self {
        Self(list, PhantomData)
    }

    fn raw(self) -> *mut Handle {
        self.0
    }

    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.new_objects.kind = T::KIND;
        decoded.new_objects.list = self.0;
    }
}

parameter!(CountOut(*mut u32) {
    fn decode(&mut self, decoded: &mut Decoded) {
        // Without the count, we could not tell how much of the list was filled.
        if self.0.is_null() && !decoded.new_objects.list.is_null() {
            self.0 = decoded.redirects.count;
        }
        decoded.new_objects.count = self.0;
    }
});

parameter!(QueryName(u32) {
    #[inline(always)]
    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.query.name = self.0;
    }
});

parameter!(AnswerSize(usize) {
    #[inline(always)]
    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.query.size = self.0;
    }
});

parameter!(AnswerOut(Pointer) {
    #[inline(always)]
    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.query.value = self.0;
    }
});

parameter!(SizeOut(*mut usize) {
    #[inline(always)]
    fn decode(&mut self, decoded: &mut Decoded) {
        decoded.query.size_ret = self.0;
    }
});
