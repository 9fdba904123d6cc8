//! Our own questions about an application's objects, which its context's callback does not hear of.

use super::call::Call;
use crate::api::Handle;
use crate::driver::{QueryInputs, quietly};
use crate::spec::{Function, Value, text};

#[derive(Clone, Copy)]
pub struct Asker<'a> {
    call: &'a Call<'a>,
    function: Function,
    object: Handle,
    inputs: QueryInputs,
}

impl<'a> Asker<'a> {
    /// # Safety
    /// `object` is alive while this is, and of the kind that `function` takes.
    pub unsafe fn new(call: &'a Call<'a>, function: Function, object: Handle) -> Self {
        Self { call, function, object, inputs: QueryInputs::None }
    }

    /// # Safety
    /// They are those of the function, and valid for the object.
    pub unsafe fn with(self, inputs: QueryInputs) -> Self {
        Self { inputs, ..self }
    }

    fn value(self, name: u32) -> Option<Value> {
        // SAFETY: the contracts of `new` and `with`.
        let question =
            unsafe { self.call.route.next.question(self.function, self.object, self.inputs, name) };
        quietly(|| question.answer())?.ok()
    }

    pub fn number(self, name: u32) -> Option<u64> {
        // SAFETY: as above.
        let question =
            unsafe { self.call.route.next.question(self.function, self.object, self.inputs, name) };
        quietly(|| question.first_word())
    }

    pub fn numbers(self, name: u32) -> Option<Vec<u64>> {
        match self.value(name)? {
            Value::Ints(numbers) => Some(numbers),
            _ => None,
        }
    }

    pub fn handles(self, name: u32) -> Option<Vec<Handle>> {
        Some(self.numbers(name)?.into_iter().map(|address| Handle::from_address(address as usize)).collect())
    }

    pub fn text(self, name: u32) -> Option<String> {
        match self.value(name)? {
            Value::Text(bytes) => Some(text::unicode(&bytes)),
            _ => None,
        }
    }
}
