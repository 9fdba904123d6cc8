//! Making images.

use super::{Check, as_trial, as_warning, broken, flags, require};
use crate::objects::{Devices, Facts};
use crate::rules::catalog::{
    ALLOCATION_SIZE, IMAGE_DESCRIPTOR, IMAGE_FORMAT, INVALID_ARGUMENT, OUT_OF_BOUNDS,
};
use crate::spec::image::{Descriptor, Format, Shape, format_name, type_name};
use crate::spec::limits::{Limits, most_generous};
use crate::spec::{Object, Status};
use cl_sys::*;

pub struct Request<'a> {
    pub flags: u64,
    pub format: Format,
    pub descriptor: Descriptor,
    pub has_host_pointer: bool,
    /// Whether the descriptor has a memory object, and that object if we know it.
    pub has_parent: bool,
    pub parent: Option<&'a Facts>,
    /// By `clCreateImage2D` or `clCreateImage3D`.
    pub is_legacy: bool,
    pub devices: Devices,
}

pub fn given(has_format: bool, has_descriptor: bool) -> Check {
    require!(has_format, IMAGE_FORMAT, Status::INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is NULL");
    require!(has_descriptor, IMAGE_DESCRIPTOR, Status::INVALID_IMAGE_DESCRIPTOR, "the descriptor is NULL");
    Ok(())
}

impl Request<'_> {
    pub fn check(&self) -> Check {
        flags::compatible(self.flags)?;
        if let Some(parent) = self.parent {
            flags::within_parent(self.flags, parent)?;
        }
        flags::host_pointer(self.flags, !self.has_host_pointer)?;
        valid_format(self.format)?;
        let Some(shape) = self.descriptor.shape(self.format) else {
            let message = format_args!("{} is no type of image", type_name(self.descriptor.image_type));
            return Err(broken(&IMAGE_DESCRIPTOR, Status::INVALID_IMAGE_DESCRIPTOR, message));
        };
        self.not_empty(&shape)?;
        self.levels_and_samples()?;
        self.pitches(&shape)?;
        self.memory_object(&shape)?;
        as_trial(self.within_limits(&shape))
    }

    fn any_device_lists(&self, extension: &str) -> bool {
        self.devices.is_empty() || self.devices.iter().any(|device| device.level.lists(extension))
    }

    fn not_empty(&self, shape: &Shape) -> Check {
        const STATUS: Status = Status::INVALID_IMAGE_SIZE;
        for (side, size) in sides(shape.image_type).iter().zip(shape.extent) {
            require!(size > 0, ALLOCATION_SIZE, STATUS, "the {} is 0", side.name);
        }
        let is_flat = self.is_legacy && shape.image_type == CL_MEM_OBJECT_IMAGE3D && shape.extent[2] == 1;
        require!(!is_flat, ALLOCATION_SIZE, STATUS, "the depth is 1, and clCreateImage3D needs more");
        Ok(())
    }

    fn within_limits(&self, shape: &Shape) -> Check {
        for (side, size) in sides(shape.image_type).iter().zip(shape.extent) {
            let Some((limit, device)) = most_generous(self.devices, side.limit) else { continue };
            require!(
                size as u64 <= limit,
                ALLOCATION_SIZE,
                Status::INVALID_IMAGE_SIZE,
                "the {} is {size}, and {}'s {} is {limit}",
                side.name,
                device.name,
                side.query
            );
        }
        Ok(())
    }

    fn levels_and_samples(&self) -> Check {
        const STATUS: Status = Status::INVALID_IMAGE_DESCRIPTOR;
        let Descriptor { mip_levels, samples, .. } = self.descriptor;
        require!(
            mip_levels == 0 || self.any_device_lists("cl_khr_mipmap_image"),
            IMAGE_DESCRIPTOR,
            STATUS,
            "num_mip_levels is {mip_levels}, without cl_khr_mipmap_image"
        );
        require!(samples == 0, IMAGE_DESCRIPTOR, STATUS, "num_samples is {samples}, not 0");
        Ok(())
    }

    fn pitches(&self, shape: &Shape) -> Check {
        let status =
            if self.is_legacy { Status::INVALID_IMAGE_SIZE } else { Status::INVALID_IMAGE_DESCRIPTOR };
        let Descriptor { width, row_pitch, slice_pitch, .. } = self.descriptor;
        if !self.has_host_pointer && !self.has_parent {
            require!(
                row_pitch == 0 && slice_pitch == 0,
                IMAGE_DESCRIPTOR,
                status,
                "the pitches are {row_pitch} and {slice_pitch}; without host_ptr they must be 0"
            );
        }
        let Some(pixel) = self.format.pixel_size() else { return Ok(()) };
        let row = width.saturating_mul(pixel);
        require!(
            row_pitch == 0 || (row_pitch >= row && row_pitch.is_multiple_of(pixel)),
            IMAGE_DESCRIPTOR,
            status,
            "the row pitch is {row_pitch}; it must be at least {row}, and a multiple of a pixel's {pixel} bytes"
        );
        let row_pitch = row_pitch.max(row);
        let slice = row_pitch.saturating_mul(shape.rows_per_slice(shape.extent));
        require!(
            !shape.has_slices()
                || slice_pitch == 0
                || (slice_pitch >= slice && slice_pitch.is_multiple_of(row_pitch)),
            IMAGE_DESCRIPTOR,
            status,
            "the slice pitch is {slice_pitch}; it must be at least {slice}, and a multiple of the row pitch {row_pitch}"
        );
        Ok(())
    }

    fn memory_object(&self, shape: &Shape) -> Check {
        const STATUS: Status = Status::INVALID_IMAGE_DESCRIPTOR;
        let kind = shape.image_type;
        require!(
            self.has_parent || kind != CL_MEM_OBJECT_IMAGE1D_BUFFER,
            IMAGE_DESCRIPTOR,
            STATUS,
            "a CL_MEM_OBJECT_IMAGE1D_BUFFER has no buffer"
        );
        let Some(parent) = self.parent else { return Ok(()) };
        let is_allowed = match parent.kind() {
            Object::Buffer if self.any_device_lists("cl_ext_image_from_buffer") => true,
            Object::Buffer => matches!(kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D),
            Object::Image => kind == CL_MEM_OBJECT_IMAGE2D,
            _ => false,
        };
        require!(is_allowed, IMAGE_DESCRIPTOR, STATUS, "a {} cannot be made from {parent}", type_name(kind));
        if parent.kind() == Object::Buffer { self.fits_buffer(shape, parent) } else { Ok(()) }
    }

    fn fits_buffer(&self, shape: &Shape, buffer: &Facts) -> Check {
        const STATUS: Status = Status::INVALID_IMAGE_DESCRIPTOR;
        let (Some(pixel), Some(memory)) = (self.format.pixel_size(), buffer.memory()) else { return Ok(()) };
        let [width, height, _] = shape.extent;
        let is_2d = shape.image_type == CL_MEM_OBJECT_IMAGE2D;
        let given_pitch = if is_2d { self.descriptor.row_pitch } else { 0 };
        let needed = given_pitch.max(width.saturating_mul(pixel)).saturating_mul(height);
        require!(
            memory.size == 0 || needed <= memory.size,
            OUT_OF_BOUNDS,
            STATUS,
            "the image takes {needed} bytes, and {buffer} has {}",
            memory.size
        );
        // With that extension, the alignment depends on the format.
        if self.any_device_lists("cl_ext_image_requirements_info") {
            return Ok(());
        }
        let Some((pixels, device)) = most_generous(self.devices, |device| device.pitch_alignment) else {
            return Ok(());
        };
        require!(
            (given_pitch as u64).is_multiple_of(pixels),
            IMAGE_DESCRIPTOR,
            STATUS,
            "the row pitch {given_pitch} is no multiple of {}'s CL_DEVICE_IMAGE_PITCH_ALIGNMENT of {pixels}",
            device.name
        );
        Ok(())
    }
}

/// Values that we do not know may be an extension's, and pass.
fn valid_format(format: Format) -> Check {
    const STATUS: Status = Status::INVALID_IMAGE_FORMAT_DESCRIPTOR;
    const ORDERS: std::ops::Range<u32> = CL_R..CL_SNORM_INT8;
    const DATA_TYPES: std::ops::Range<u32> = CL_SNORM_INT8..CL_MEM_OBJECT_BUFFER;
    let Format { order, data_type } = format;
    require!(
        order >= ORDERS.start && !DATA_TYPES.contains(&order),
        IMAGE_FORMAT,
        STATUS,
        "{} is no channel order",
        format_name(order)
    );
    require!(
        data_type >= DATA_TYPES.start,
        IMAGE_FORMAT,
        STATUS,
        "{} is no data type",
        format_name(data_type)
    );
    // 5.3.1.1: a packed type fixes the channels.
    let allowed_orders: &[u32] = match data_type {
        CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010 => &[CL_RGB, CL_RGBx],
        CL_UNORM_INT_101010_2 => &[CL_RGBA],
        _ => return Ok(()),
    };
    require!(
        allowed_orders.contains(&order) || !ORDERS.contains(&order),
        IMAGE_FORMAT,
        STATUS,
        "{} needs the order {}, not {}",
        format_name(data_type),
        allowed_orders.iter().map(|&it| format_name(it)).collect::<Vec<_>>().join(" or "),
        format_name(order)
    );
    Ok(())
}

/// For an image that the driver has refused with `status`. It has `supported` for these flags and this type.
pub fn format_is_listed(format: Format, supported: &[Format], status: Status) -> Check {
    if supported.contains(&format) {
        return Ok(());
    }
    let same_order = supported.iter().filter(|other| other.order == format.order);
    let data_types: Vec<String> = same_order.map(|other| format_name(other.data_type)).collect();
    let offered = if data_types.is_empty() { "none".into() } else { data_types.join(", ") };
    let message = format_args!(
        "the context does not support {format} here, and returned {status}. With this order it has {offered}"
    );
    as_warning(Err(broken(&IMAGE_FORMAT, Status::IMAGE_FORMAT_NOT_SUPPORTED, message)))
}

pub fn list_formats(flags: u64, image_type: u32, capacity: u32, has_list: bool) -> Check {
    const STATUS: Status = Status::INVALID_VALUE;
    flags::compatible(flags & flags::KERNEL_ACCESS)?;
    require!(
        !sides(image_type).is_empty(),
        INVALID_ARGUMENT,
        STATUS,
        "{} is no type of image",
        type_name(image_type)
    );
    require!(capacity > 0 || !has_list, INVALID_ARGUMENT, STATUS, "the list has room for 0 formats");
    Ok(())
}

/// One entry of a [`Shape`]'s extent.
struct Side {
    name: &'static str,
    query: &'static str,
    limit: fn(&Limits) -> Option<u64>,
}

const fn side(name: &'static str, query: &'static str, limit: fn(&Limits) -> Option<u64>) -> Side {
    Side { name, query, limit }
}

fn sides(image_type: u32) -> &'static [Side] {
    const WIDTH: Side = side("width", "CL_DEVICE_IMAGE2D_MAX_WIDTH", |device| device.image_2d[0]);
    const HEIGHT: Side = side("height", "CL_DEVICE_IMAGE2D_MAX_HEIGHT", |device| device.image_2d[1]);
    const LAYERS: Side = side("array size", "CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", |device| device.image_layers);
    const LENGTH: Side = side("width", "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", |device| device.image_buffer);
    const VOLUME: [Side; 3] = [
        side("width", "CL_DEVICE_IMAGE3D_MAX_WIDTH", |device| device.image_3d[0]),
        side("height", "CL_DEVICE_IMAGE3D_MAX_HEIGHT", |device| device.image_3d[1]),
        side("depth", "CL_DEVICE_IMAGE3D_MAX_DEPTH", |device| device.image_3d[2]),
    ];
    match image_type {
        CL_MEM_OBJECT_IMAGE1D => &[WIDTH],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => &[LENGTH],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => &[WIDTH, LAYERS],
        CL_MEM_OBJECT_IMAGE2D => &[WIDTH, HEIGHT],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => &[WIDTH, HEIGHT, LAYERS],
        CL_MEM_OBJECT_IMAGE3D => &VOLUME,
        _ => &[],
    }
}
