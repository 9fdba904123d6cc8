//! What a row says about its function, besides the parameters.

use super::results::Returns;
use super::rows::{Id, ROWS};
use crate::spec::version::V1_0;
use crate::spec::{Function, Version};

/// How applications reach a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Core,
    TableExtension,
    TableOnly,
    Extension,
    CommandsWithProperties,
    CommandsWithoutProperties,
}

/// What a function does that its parameters' types do not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Other,
    Query(Function),
    /// Of its first handle.
    Retain,
    Release,
    /// It enqueues a kernel, or a command buffer.
    Launch,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub id: Id,
    pub name: &'static str,
    pub group: Group,
    /// Its place in the ICD dispatch table.
    pub slot: Option<usize>,
    /// Tables of earlier versions end before that slot.
    pub since: Version,
    /// The optional feature that it serves. A device without it returns `CL_INVALID_OPERATION`.
    pub feature: Option<&'static str>,
    pub role: Role,
    pub returns: Returns,
}

impl Row {
    pub(super) const fn new(id: Id, name: &'static str, group: Group, returns: Returns) -> Self {
        Self { id, name, group, slot: None, since: V1_0, feature: None, role: Role::Other, returns }
    }

    pub(super) const fn in_slot(self, slot: usize, since: Version) -> Self {
        Self { slot: Some(slot), since, ..self }
    }

    pub(super) const fn needing(self, feature: &'static str) -> Self {
        Self { feature: Some(feature), ..self }
    }

    pub(super) const fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub(super) const fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn is_query(&self) -> bool {
        matches!(self.role, Role::Query(_))
    }

    pub const fn is_found_by_name(&self) -> bool {
        !matches!(self.group, Group::Core | Group::TableOnly)
    }
}

impl Id {
    #[inline(always)]
    pub const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }
}
