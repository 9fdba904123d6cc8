//! Turns the objects, pointers and regions of a call into the bytes that its command touches.

use crate::api::Pointer;
use crate::api::types::{Mem, Triple};
use crate::intercept::handles::Known;
use crate::intercept::reading;
use crate::objects::{Allocation, Allocations, Facts, Memory, Sharing};
use crate::order::{Command, Effect, MapStep, Span, Store, Touch};
use crate::spec::Object;
use cl_sys::CL_MEM_OBJECT_IMAGE1D_ARRAY;

/// In bytes, or for an image in pixels.
#[derive(Clone, Copy)]
pub struct Area {
    origin: [usize; 3],
    region: [usize; 3],
}

impl Area {
    pub unsafe fn read(origin: Triple, region: Triple) -> Option<Self> {
        // SAFETY: the module's contract.
        unsafe {
            let (origin, region) = (reading::triple("origin", origin.0), reading::triple("region", region.0));
            Some(Self { origin: origin.ok()?, region: region.ok()? })
        }
    }

    pub fn span(self, base: usize, pitches: [usize; 2]) -> Option<Span> {
        Span::rectangle(base, self.origin, self.region, pitches)
    }

    fn in_bytes(mut self, image: &Memory) -> Option<Self> {
        let pixel_size = image.shape?.format.pixel_size()?;
        self.origin[0] = self.origin[0].checked_mul(pixel_size)?;
        self.region[0] = self.region[0].checked_mul(pixel_size)?;
        Some(self)
    }

    fn in_image(self, image: &Memory) -> Option<Span> {
        let extent = Self { origin: [0; 3], region: image.shape?.extent }.in_bytes(image)?.region;
        let row_pitch = image.row_pitch.max(extent[0]);
        self.in_bytes(image)?.span(image.origin, [row_pitch, row_pitch.checked_mul(extent[1])?])
    }
}

pub fn store_of(object: &Facts) -> Store {
    Store::Owner(object.memory().and_then(|memory| memory.owner).unwrap_or(object.identity))
}

/// All of a buffer or an image, within its owner.
pub fn whole_span(memory: &Memory) -> Option<Span> {
    match memory.shape {
        Some(shape) => Area { origin: [0; 3], region: shape.extent }.in_image(memory),
        None => Span::linear(memory.origin, memory.size),
    }
}

pub struct Toucher<'a> {
    pub command: &'a mut Command,
    pub known: &'a Known,
}

impl Toucher<'_> {
    /// `span_in` gives `None` if the bytes are not known. `argument` is a kernel's.
    pub fn object(
        &mut self,
        object: Option<&Facts>,
        effect: Effect,
        argument: Option<u32>,
        span_in: impl FnOnce(&Memory) -> Option<Span>,
    ) {
        let memory = object.and_then(Facts::memory);
        if effect != Effect::Reads {
            self.allow_for_host_pointer(memory);
        }
        let (Some(object), Some(memory), Some(span)) = (object, memory, memory.and_then(span_in)) else {
            self.command.has_unknown_writes |= effect != Effect::Reads;
            return;
        };
        let whole_object = whole_span(memory).filter(|_| effect == Effect::Reads);
        let (store, object, is_certain) = (store_of(object), Some(object.identity), argument.is_none());
        self.command.touches.push(Touch { store, span, effect, object, whole_object, argument, is_certain });
    }

    /// A driver may write such an object's host memory whenever it writes the object.
    fn allow_for_host_pointer(&mut self, written: Option<&Memory>) {
        match written.map(Memory::host_memory) {
            Some(Some(addresses)) => self.command.may_write_host(addresses),
            Some(None) => {}
            None => self.command.may_write_any_host_memory(),
        }
    }

    fn operand(&mut self, handle: Mem, effect: Effect, span_in: impl FnOnce(&Memory) -> Option<Span>) {
        self.object(self.known.get(handle.0), effect, None, span_in);
    }

    pub fn range(&mut self, buffer: Mem, effect: Effect, offset: usize, size: usize) {
        self.operand(buffer, effect, |memory| Span::linear(memory.origin.checked_add(offset)?, size));
    }

    pub fn rectangle(&mut self, buffer: Mem, effect: Effect, area: Option<Area>, pitches: [usize; 2]) {
        self.operand(buffer, effect, |memory| area?.span(memory.origin, pitches));
    }

    pub fn pixels(&mut self, image: Mem, effect: Effect, area: Option<Area>) {
        self.operand(image, effect, |memory| area?.in_image(memory));
    }

    /// 0 if it is not known.
    pub fn bytes_in(&self, image: Mem, area: Option<Area>) -> usize {
        let shape = self.known.get(image.0).and_then(Facts::shape);
        shape.zip(area).and_then(|(shape, area)| shape.bytes_in(area.region)).unwrap_or(0)
    }

    /// Makes the command a map of what it touches.
    fn as_map(&mut self) {
        if self.command.touches.is_empty() {
            self.command.has_unknown_writes = true;
            self.command.may_write_any_host_memory();
        }
        if let Some(touch) = self.command.touches.first_mut() {
            touch.whole_object = None;
            self.command.map_step = Some(MapStep::Map);
        }
    }

    /// Any map of an object that uses host memory may write that.
    pub fn as_map_of(&mut self, object: Mem) {
        self.allow_for_host_pointer(self.known.get(object.0).and_then(Facts::memory));
        self.as_map();
    }

    pub fn unmap(&mut self, object: Mem, pointer: Pointer) {
        let buffer = self.known.get(object.0).filter(|object| object.kind() == Object::Buffer);
        let size = buffer.and_then(Facts::memory).map_or(usize::MAX, |memory| memory.size);
        self.command.may_write_host(pointer.addr()..pointer.addr().saturating_add(size));
        let is_followed = |object: &&Facts| object.memory().and_then(whole_span).is_some();
        // `calls` reports a NULL.
        if let Some(object) = self.known.get(object.0).filter(is_followed).filter(|_| !pointer.is_null()) {
            let (store, pointer) = (store_of(object), pointer.addr());
            self.command.map_step = Some(MapStep::Unmap { store, object: object.identity, pointer });
        }
    }

    /// The host's side of a transfer. Coarse-grained SVM may serve as that while it is mapped.
    pub fn host(&mut self, pointer: Pointer, effect: Effect, span_at: impl FnOnce(usize) -> Option<Span>) {
        match Allocations::at(pointer.addr()) {
            Some(allocation) if allocation.sharing == Sharing::ByMapping => {}
            allocation => self.pointer(allocation, pointer.addr(), effect, None, span_at),
        }
    }

    pub fn host_pixels(
        &mut self,
        pointer: Pointer,
        effect: Effect,
        image: Mem,
        area: Option<Area>,
        pitches: [usize; 2],
    ) {
        let memory = self.known.get(image.0).and_then(Facts::memory);
        self.host(pointer, effect, |base| {
            let [row_pitch, slice_pitch] = pitches;
            let pitches = match memory?.shape? {
                // Each layer is a row.
                shape if shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY => [slice_pitch.max(row_pitch), 0],
                shape if shape.has_slices() => pitches,
                _ => [row_pitch, 0],
            };
            Area { origin: [0; 3], ..area? }.in_bytes(memory?)?.span(base, pitches)
        });
    }

    /// `allocation` is the one that `pointer` leads into, if any.
    pub fn pointer(
        &mut self,
        allocation: Option<Allocation>,
        pointer: usize,
        effect: Effect,
        argument: Option<u32>,
        span_at: impl FnOnce(usize) -> Option<Span>,
    ) {
        let object = allocation.map(|allocation| allocation.identity);
        let store = object.map_or(Store::Host, Store::Owner);
        let Some(span) = span_at(pointer - allocation.map_or(0, |allocation| allocation.address)) else {
            return self.command.may_write_any_host_memory();
        };
        let is_certain = argument.is_none();
        self.command.touches.push(Touch {
            store,
            span,
            effect,
            object,
            whole_object: None,
            argument,
            is_certain,
        });
    }

    pub fn shared(&mut self, pointer: Pointer, effect: Effect, size: usize) {
        let allocation = Allocations::at(pointer.addr());
        self.pointer(allocation, pointer.addr(), effect, None, |start| Span::linear(start, size));
    }

    pub fn copy_shared(&mut self, to: Pointer, from: Pointer, size: usize) {
        self.shared(from, Effect::Reads, size);
        self.shared(to, Effect::Writes, size);
    }

    /// Mapping fine-grained memory is optional, and forbids nothing.
    pub fn map_shared(&mut self, pointer: Pointer, effect: Effect, size: usize) {
        if coarse_grained(pointer).is_some() {
            self.shared(pointer, effect, size);
            self.as_map();
        }
    }

    pub fn unmap_shared(&mut self, pointer: Pointer) {
        if let Some(Allocation { identity, .. }) = coarse_grained(pointer) {
            let (store, pointer) = (Store::Owner(identity), pointer.addr());
            self.command.map_step = Some(MapStep::Unmap { store, object: identity, pointer });
        }
    }
}

fn coarse_grained(pointer: Pointer) -> Option<Allocation> {
    Allocations::at(pointer.addr()).filter(|allocation| allocation.sharing == Sharing::ByMapping)
}
