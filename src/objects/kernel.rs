//! A kernel's parameters, and what the application has set them to.

use super::{AddedOption, Devices, Identity, Users};
use crate::spec::declaration::{Declaration, Takes};
use crate::spec::limits::Limits;
use crate::stack::StackId;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Kernel {
    pub signature: Arc<Signature>,
    /// One for each of the signature's parameters.
    pub bindings: Vec<Binding>,
    pub users: Users,
}

/// What never changes.
#[derive(Debug, Default)]
pub struct Signature {
    /// Escaped for printing.
    pub name: String,
    /// `None` if the driver does not tell how many there are.
    pub parameters: Option<Vec<Declaration>>,
    /// As its program's.
    pub built_only_for: Devices,
    pub on_devices: Vec<OnDevice>,
    pub needs_uniform_groups: bool,
    pub added_option: Option<AddedOption>,
}

/// The kernel as it was built for one device.
#[derive(Clone, Copy, Debug, Default)]
pub struct OnDevice {
    /// The handle's address.
    pub device: usize,
    pub lacks_executable: bool,
    pub max_work_group: Option<u64>,
    pub required_work_group: Option<[usize; 3]>,
    /// In bytes, without the arguments'.
    pub local_memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    Unset,
    /// `clSetKernelArg` failed, and the argument was unset before.
    Rejected,
    /// A value, NULL, or an object that we do not know.
    Other,
    Local {
        bytes: usize,
    },
    /// The address finds it, and the identity tells whether it is still the same.
    Object {
        address: usize,
        identity: Identity,
        created: Option<StackId>,
    },
    /// A pointer into the allocation that starts at `address`.
    Pointer {
        address: usize,
        identity: Identity,
        offset: usize,
    },
    /// To memory that is no allocation we know, as system SVM allows.
    UnknownPointer,
}

impl Kernel {
    pub fn new(signature: Signature) -> Self {
        let count = signature.parameters.as_ref().map_or(0, Vec::len);
        Self {
            signature: Arc::new(signature),
            bindings: vec![Binding::Unset; count],
            users: Users::default(),
        }
    }

    /// No thread has used the copy. `None` if there is no memory for it.
    pub fn try_clone(&self) -> Option<Self> {
        let mut bindings = Vec::new();
        bindings.try_reserve_exact(self.bindings.len()).ok()?;
        bindings.extend_from_slice(&self.bindings);
        Some(Self { signature: self.signature.clone(), bindings, users: Users::default() })
    }

    /// Returns whether the argument was set before. `None` if there is no such argument.
    #[inline(always)]
    pub fn bind(&mut self, index: u32, binding: Binding) -> Option<bool> {
        let bound = self.bindings.get_mut(index as usize)?;
        let was_set = bound.is_set();
        *bound = binding;
        Some(was_set)
    }
}

impl Binding {
    #[inline(always)]
    pub fn is_set(self) -> bool {
        !matches!(self, Self::Unset | Self::Rejected)
    }
}

impl Signature {
    /// For a device with that handle's address and root. Empty if the driver has not told.
    pub fn on_device(&self, device: usize, root: &Limits) -> OnDevice {
        if !root.may_be_among(self.built_only_for) {
            return OnDevice { device, lacks_executable: true, ..OnDevice::default() };
        }
        self.on_devices.iter().copied().find(|built| built.device == device).unwrap_or_default()
    }

    #[inline(always)]
    pub fn parameter(&self, index: u32) -> Option<&Declaration> {
        self.parameters.as_ref()?.get(index as usize)
    }

    #[inline(always)]
    pub fn takes(&self, index: u32) -> Takes {
        self.parameter(index).map_or(Takes::Unknown, |declared| declared.takes)
    }

    /// ``argument 2, `int radius`,`` to start a sentence with, or only the index.
    pub fn argument(&self, index: u32) -> String {
        match self.parameter(index) {
            Some(declared) if !declared.text.is_empty() => format!("argument {index}, `{}`,", declared.text),
            _ => format!("argument {index}"),
        }
    }
}
