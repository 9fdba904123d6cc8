//! A walk over the handles among a call's arguments.

use super::handle::Handle;
use crate::spec::Object;

/// It hears of the parameters in order, each by its name in the row.
pub trait Visitor {
    fn handle(&mut self, name: &'static str, kind: Object, handle: Handle);

    /// The length of the lists that follow.
    fn count(&mut self, count: u32);

    fn list(&mut self, name: &'static str, kind: Object, list: *const Handle);

    fn wait_list(&mut self, list: *const Handle);
}
