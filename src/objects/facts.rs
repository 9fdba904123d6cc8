//! What is known of one object. It is copied out of the registry, so that no rule runs under a lock.

use crate::spec::Object;
use crate::spec::image::Shape;
use crate::spec::limits::Limits;
use crate::stack::StackId;
use cl_sys::CL_MEM_USE_HOST_PTR;
use std::fmt;
use std::ops::Range;

/// Unlike its address, this is never another object's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub kind: Object,
    /// Counts from 1 within the kind.
    pub serial: u64,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.kind.name(), self.serial)
    }
}

/// Root devices. A sub-device counts as its root. Empty if they are not known.
pub type Devices = &'static [&'static Limits];

#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub identity: Identity,
    /// A context's is itself.
    pub context: Option<Identity>,
    /// What it keeps alive besides its context: a kernel's program, an event's queue, or the memory
    /// object that it was made from.
    pub parent: Option<Identity>,
    /// A queue's own device, and otherwise its context's.
    pub devices: Devices,
    pub created: Option<StackId>,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Detail {
    /// The kind has none, or the object was made in a way that does not tell it.
    #[default]
    None,
    Queue(Queue),
    Memory(Memory),
    Program(Program),
    Event(Event),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Queue {
    /// The handle's address, which may be a sub-device's.
    pub device: usize,
    pub properties: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Memory {
    /// In bytes. 0 if unknown.
    pub size: usize,
    /// With those that it has inherited.
    pub flags: u64,
    /// The object that owns its bytes, if that is another.
    pub owner: Option<Identity>,
    /// Where it starts in that object.
    pub origin: usize,
    /// The `host_ptr` that a buffer was made with. 0 for none, and for any other object.
    pub host: usize,
    /// Of an image in that object. 0 stands for the tightest.
    pub row_pitch: usize,
    /// `None` for a buffer, and for an image with mipmaps.
    pub shape: Option<Shape>,
}

impl Memory {
    /// With `CL_MEM_USE_HOST_PTR`, the addresses that it uses; all of them where that is not known.
    pub fn host_memory(&self) -> Option<Range<usize>> {
        let addresses =
            if self.host == 0 { 0..usize::MAX } else { self.host..self.host.saturating_add(self.size) };
        (self.flags & CL_MEM_USE_HOST_PTR != 0).then_some(addresses)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Source,
    Il,
    Binary,
    BuiltIn,
    Link,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Program {
    pub origin: Origin,
    pub last_step: Step,
    /// Empty unless every build has named its devices. PoCL's build status does not tell.
    pub built_only_for: Devices,
    /// Whether the language or an option certainly rules out non-uniform work-groups.
    pub needs_uniform_groups: bool,
    pub added_option: Option<AddedOption>,
}

/// The last that the application has tried with a program, whatever came of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Step {
    #[default]
    Created,
    Compiled,
    Built,
}

/// We have asked the compiler for argument information, and the application has not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AddedOption {
    /// Whether its own options were not NULL. PoCL gives the information if they were NULL.
    pub had_options: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Command { has_profiling: bool },
    User { is_set: bool },
}

impl Facts {
    /// An object that belongs to nothing. The registry gives it its serial number.
    pub fn new(kind: Object) -> Self {
        let identity = Identity { kind, serial: 0 };
        Self { identity, context: None, parent: None, devices: &[], created: None, detail: Detail::None }
    }

    #[inline(always)]
    pub fn kind(&self) -> Object {
        self.identity.kind
    }

    #[inline(always)]
    pub fn queue(&self) -> Option<&Queue> {
        match &self.detail {
            Detail::Queue(queue) => Some(queue),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn memory(&self) -> Option<&Memory> {
        match &self.detail {
            Detail::Memory(memory) => Some(memory),
            _ => None,
        }
    }

    pub fn shape(&self) -> Option<&Shape> {
        self.memory()?.shape.as_ref()
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.detail {
            Detail::Program(program) => Some(program),
            _ => None,
        }
    }

    pub fn event(&self) -> Option<Event> {
        match self.detail {
            Detail::Event(event) => Some(event),
            _ => None,
        }
    }

    /// The bytes that it holds itself.
    pub fn own_bytes(&self) -> usize {
        self.memory().filter(|memory| memory.owner.is_none()).map_or(0, |memory| memory.size)
    }

    /// Whether a driver keeps `other` for as long as this object.
    pub fn keeps_alive(&self, other: Identity) -> bool {
        let owner = self.memory().and_then(|memory| memory.owner);
        self.identity != other && [self.context, self.parent, owner].contains(&Some(other))
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.identity.fmt(f)
    }
}

/// What is kept of an object that the application has released, or of memory that it has freed.
#[derive(Clone, Copy, Debug)]
pub struct Tombstone {
    pub address: usize,
    pub identity: Identity,
    /// 0 if it has none, or that is unknown.
    pub size: usize,
    pub created: Option<StackId>,
    pub released: Option<StackId>,
}
