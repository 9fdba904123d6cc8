//! What every parameter type can do.

use super::decoded::Decoded;
use super::show::Show;
use super::visitor::Visitor;

pub trait Parameter: Copy {
    /// The C function's own type.
    type Raw;
    /// Whether it tells a call from its neighbours, so that a finding's heading shows it.
    const IDENTIFIES: bool = false;

    fn from_raw(raw: Self::Raw) -> Self;
    fn raw(self) -> Self::Raw;

    /// Fills in its part of `decoded`, without following any pointer.
    #[inline(always)]
    fn decode(&mut self, _decoded: &mut Decoded) {}

    /// Tells `visitor` of the handles that it holds or points to, without following any pointer.
    #[inline(always)]
    fn visit(self, _name: &'static str, _visitor: &mut dyn Visitor) {}

    /// Writes its value for a trace. One that writes nothing, as an output does, is left out.
    ///
    /// # Safety
    /// What it points to is as readable as `show` was told.
    unsafe fn show(self, _show: &mut Show<'_>) {}
}

pub type Raw<T> = <T as Parameter>::Raw;

/// Declares a parameter type that wraps its C form. The braces hold the rest of its [`Parameter`].
macro_rules! parameter {
    ($(#[$doc:meta])* $name:ident($raw:ty) { $($item:item)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(pub $raw);

        impl Parameter for $name {
            type Raw = $raw;

            #[inline(always)]
            fn from_raw(raw: $raw) -> Self {
                Self(raw)
            }

            #[inline(always)]
            fn raw(self) -> $raw {
                self.0
            }

            $($item)*
        }
    };
}
pub(super) use parameter;
