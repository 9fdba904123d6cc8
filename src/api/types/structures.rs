//! Parameters that point to what a trace shows: strings, arrays, structures and property lists.
//!
//! Every `unsafe` block here passes on the contract of [`Parameter::show`].
#![allow(clippy::undocumented_unsafe_blocks, reason = "they all have the one reason above")]

use crate::api::handle::{Handle, Pointer};
use crate::api::parameter::{Parameter, parameter};
use crate::api::show::Show;
use crate::spec::context_properties::{self, Property};
use crate::spec::types::Style;
use crate::spec::{Object, names, read_int, text};
use cl_sys::{
    CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_PARTITION_BY_COUNTS, CL_QUEUE_PROPERTIES,
    CL_QUEUE_SIZE, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE, CL_SAMPLER_NORMALIZED_COORDS,
    cl_image_desc,
};
use std::ffi::c_char;

/// A trace shows this much of a string, a value and a property list.
const TEXT_BYTES: usize = 4096;
const VALUE_BYTES: usize = 32;
const PROPERTY_PAIRS: usize = 32;

parameter!(Text(*const c_char) {
    unsafe fn show(self, show: &mut Show<'_>) {
        let mut bytes = Vec::new();
        while bytes.len() < TEXT_BYTES {
            match unsafe { show.read(self.0.cast::<u8>(), bytes.len()) } {
                Some(0) => break,
                Some(byte) => bytes.push(byte),
                None => return show.unreadable(self.0.addr()),
            }
        }
        show.put("\"");
        show.put(&text::unicode(&bytes));
        show.put(if bytes.len() < TEXT_BYTES { "\"" } else { "…\"" });
    }
});

parameter!(
    /// As many as the `Count` or `Dimensions` before it says.
    Sizes(*const usize) {
        unsafe fn show(self, show: &mut Show<'_>) {
            if self.0.is_null() {
                return show.address(0);
            }
            unsafe { show.list(self.0, Show::number) };
        }
    }
);

parameter!(
    /// An origin or a region.
    Triple(*const usize) {
        unsafe fn show(self, show: &mut Show<'_>) {
            show.expect(3);
            unsafe { Sizes(self.0).show(show) };
        }
    }
);

parameter!(Addresses(*const usize) {
    unsafe fn show(self, show: &mut Show<'_>) {
        unsafe { show.list(self.0, Show::address) };
    }
});

parameter!(SyncPoints(*const u32) {
    unsafe fn show(self, show: &mut Show<'_>) {
        unsafe { show.list(self.0, Show::number) };
    }
});

parameter!(
    /// The size of the `Value` that follows.
    ValueSize(usize) {
        unsafe fn show(self, show: &mut Show<'_>) {
            show.expect(self.0);
            show.number(self.0);
        }
    }
);

parameter!(
    /// Bytes of a type that only a kernel knows.
    Value(*const u8) {
        unsafe fn show(self, show: &mut Show<'_>) {
            if self.0.is_null() {
                return show.address(0);
            }
            let size = show.expected();
            let mut room = [0; VALUE_BYTES];
            let bytes = &mut room[..size.min(VALUE_BYTES)];
            for (index, byte) in bytes.iter_mut().enumerate() {
                match unsafe { show.read(self.0, index) } {
                    Some(read) => *byte = read,
                    None => return show.unreadable(self.0.addr()),
                }
            }
            if size == size_of::<Handle>() && show.known_object(Handle::from_address(read_int(bytes) as usize)) {
                return;
            }
            if matches!(size, 1 | 2 | 4 | 8) {
                return show.hex(read_int(bytes));
            }
            show.put("<");
            show.put(&text::hex(bytes));
            show.put(if size > VALUE_BYTES { "…>" } else { ">" });
        }
    }
);

parameter!(ImageFormat(*const [u32; 2]) {
    unsafe fn show(self, show: &mut Show<'_>) {
        let Some([order, data_type]) = (unsafe { show.read(self.0, 0) }) else {
            return show.unreadable(self.0.addr());
        };
        show.put("{");
        show.styled(Style::Enum(names::IMAGE_FORMATS), order.into());
        show.put(", ");
        show.styled(Style::Enum(names::IMAGE_FORMATS), data_type.into());
        show.put("}");
    }
});

parameter!(ImageDesc(*const cl_image_desc) {
    unsafe fn show(self, show: &mut Show<'_>) {
        let Some(desc) = (unsafe { show.read(self.0, 0) }) else {
            return show.unreadable(self.0.addr());
        };
        show.put("{");
        show.styled(Style::Enum(names::MEM_TYPES), desc.image_type.into());
        let sizes = [
            (", width=", desc.image_width),
            (", height=", desc.image_height),
            (", depth=", desc.image_depth),
            (", array_size=", desc.image_array_size),
            (", row_pitch=", desc.image_row_pitch),
            (", slice_pitch=", desc.image_slice_pitch),
        ];
        for (label, size) in sizes.into_iter().filter(|&(_, size)| size != 0) {
            show.put(label);
            show.number(size);
        }
        if !desc.buffer.is_null() {
            show.put(", mem=");
            show.object(Object::Mem, Handle::from_address(desc.buffer.addr()));
        }
        show.put("}");
    }
});

parameter!(
    /// A `cl_buffer_region`.
    Region(Pointer) {
        unsafe fn show(self, show: &mut Show<'_>) {
            let Some([origin, size]) = (unsafe { show.read(self.0.cast::<[usize; 2]>(), 0) }) else {
                return show.unreadable(self.0.addr());
            };
            show.put(&format!("{{origin={origin}, size={size}}}"));
        }
    }
);

parameter!(
    /// Those of a queue, a sampler, a memory object or an extension's object.
    Properties(*const u64) {
        unsafe fn show(self, show: &mut Show<'_>) {
            unsafe { show_pairs(show, self.0, show_property) };
        }
    }
);

parameter!(ContextProperties(*const usize) {
    unsafe fn show(self, show: &mut Show<'_>) {
        unsafe { show_pairs(show, self.0, show_context_property) };
    }
});

parameter!(
    /// How to split a device.
    Partition(*const usize) {
        unsafe fn show(self, show: &mut Show<'_>) {
            let Some(scheme) = (unsafe { show.read(self.0, 0) }) else {
                return show.unreadable(self.0.addr());
            };
            let value_style = match u32::try_from(scheme) {
                Ok(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN) => Style::Flags(names::AFFINITY_DOMAINS),
                _ => Style::Plain,
            };
            let most_values = match u32::try_from(scheme) {
                Ok(0) => 0,
                Ok(CL_DEVICE_PARTITION_BY_COUNTS) => PROPERTY_PAIRS,
                _ => 1,
            };
            show.put("{");
            show.styled(Style::Enum(names::PARTITIONS), scheme as u64);
            for index in 1..=most_values {
                let Some(value @ 1..) = (unsafe { show.read(self.0, index) }) else { break };
                show.put(", ");
                show.styled(value_style, value as u64);
            }
            show.put("}");
        }
    }
);

/// Names and values, up to a name of 0.
unsafe fn show_pairs<T: Default + PartialEq>(
    show: &mut Show<'_>,
    list: *const T,
    show_pair: fn(&mut Show<'_>, T, T),
) {
    if unsafe { show.read(list, 0) }.is_none() {
        return show.unreadable(list.addr());
    }
    show.put("{");
    for pair in 0..PROPERTY_PAIRS {
        let Some(name) = unsafe { show.read(list, 2 * pair) }.filter(|name| *name != T::default()) else {
            break;
        };
        let Some(value) = (unsafe { show.read(list, 2 * pair + 1) }) else { break };
        if pair > 0 {
            show.put(", ");
        }
        show_pair(show, name, value);
    }
    show.put("}");
}

fn show_property(show: &mut Show<'_>, name: u64, value: u64) {
    let style = match u32::try_from(name) {
        Ok(CL_QUEUE_PROPERTIES) => Style::Flags(names::QUEUE_FLAGS),
        Ok(CL_QUEUE_SIZE) => Style::Plain,
        Ok(CL_SAMPLER_NORMALIZED_COORDS) => Style::Enum(names::BOOLS),
        Ok(CL_SAMPLER_ADDRESSING_MODE) => Style::Enum(names::ADDRESSING_MODES),
        Ok(CL_SAMPLER_FILTER_MODE) => Style::Enum(names::FILTER_MODES),
        _ => Style::Enum(&[]),
    };
    show.styled(Style::Enum(names::PROPERTY_NAMES), name);
    show.put("=");
    show.styled(style, value);
}

fn show_context_property(show: &mut Show<'_>, name: usize, value: usize) {
    show.put(&Property::name_of(name));
    show.put("=");
    if name == context_properties::PLATFORM {
        show.object(Object::Platform, Handle::from_address(value));
    } else {
        show.hex(value as u64);
    }
}
