//! Images.

use super::Checker;
use crate::api::rows::*;
use crate::api::types::{ImageDesc, ImageFormat, Mem, Triple};
use crate::api::{Arguments, Handle, Pointer};
use crate::intercept::handles::{Position, resolve};
use crate::intercept::reading;
use crate::rules::calls::flags::Access;
use crate::rules::calls::image::{self, Request};
use crate::rules::calls::image_transfer::{self, Area};
use crate::rules::calls::{Check, common, flags};
use crate::spec::Object;
use crate::spec::image::{Descriptor, Format};
use cl_sys::{CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D};

/// What the four functions that make an image share.
pub struct NewImage {
    pub flags: u64,
    pub format: Format,
    pub descriptor: Descriptor,
    /// The memory object that it is made from, or NULL.
    pub parent: Handle,
    has_host_pointer: bool,
    is_legacy: bool,
}

impl NewImage {
    /// `None` for another function, and with an extension's properties, which may change the rules.
    pub unsafe fn read(arguments: &Arguments) -> Check<Option<Self>> {
        // SAFETY: the module's contract.
        unsafe {
            let image = match arguments {
                Arguments::clCreateImage(it) => Self::described(it.flags.0, it.format, it.desc, it.host_ptr)?,
                Arguments::clCreateImageWithProperties(it)
                    if reading::properties(it.properties.0)?.is_empty() =>
                {
                    Self::described(it.flags.0, it.format, it.desc, it.host_ptr)?
                }
                Arguments::clCreateImage2D(it) => {
                    let &clCreateImage2D { width, height, row_pitch, .. } = it;
                    let image_type = CL_MEM_OBJECT_IMAGE2D;
                    let descriptor =
                        Descriptor { image_type, width, height, row_pitch, ..Descriptor::default() };
                    Self::legacy(it.flags.0, it.format, descriptor, it.host_ptr)?
                }
                Arguments::clCreateImage3D(it) => {
                    let &clCreateImage3D { width, height, depth, row_pitch, slice_pitch, .. } = it;
                    let sizes =
                        Descriptor { width, height, depth, row_pitch, slice_pitch, ..Descriptor::default() };
                    let descriptor = Descriptor { image_type: CL_MEM_OBJECT_IMAGE3D, ..sizes };
                    Self::legacy(it.flags.0, it.format, descriptor, it.host_ptr)?
                }
                _ => return Ok(None),
            };
            Ok(Some(image))
        }
    }

    unsafe fn legacy(
        flags: u64,
        format: ImageFormat,
        descriptor: Descriptor,
        host_ptr: Pointer,
    ) -> Check<Self> {
        image::given(!format.0.is_null(), true)?;
        // SAFETY: the module's contract.
        let [order, data_type] = unsafe { reading::entry("format", format.0, 0) }?;
        let (format, has_host_pointer) = (Format { order, data_type }, !host_ptr.is_null());
        Ok(Self { flags, format, descriptor, parent: Handle::NULL, has_host_pointer, is_legacy: true })
    }

    unsafe fn described(flags: u64, format: ImageFormat, desc: ImageDesc, host_ptr: Pointer) -> Check<Self> {
        image::given(!format.0.is_null(), !desc.0.is_null())?;
        // SAFETY: the module's contract.
        let desc = unsafe { reading::entry("desc", desc.0, 0) }?;
        let descriptor = Descriptor {
            image_type: desc.image_type,
            width: desc.image_width,
            height: desc.image_height,
            depth: desc.image_depth,
            layers: desc.image_array_size,
            row_pitch: desc.image_row_pitch,
            slice_pitch: desc.image_slice_pitch,
            mip_levels: desc.num_mip_levels,
            samples: desc.num_samples,
        };
        // SAFETY: as above.
        let image = unsafe { Self::legacy(flags, format, descriptor, host_ptr) }?;
        Ok(Self { parent: Handle::from_address(desc.buffer.expose_provenance()), is_legacy: false, ..image })
    }
}

/// What reading and writing an image share.
pub struct Transfer {
    pub image: Mem,
    pub origin: Triple,
    pub region: Triple,
    pub row_pitch: usize,
    pub slice_pitch: usize,
    pub ptr: Pointer,
}

/// From the arguments of either function.
macro_rules! transfer {
    ($arguments:ident) => {
        images::Transfer {
            image: $arguments.image,
            origin: $arguments.origin,
            region: $arguments.region,
            row_pitch: $arguments.row_pitch,
            slice_pitch: $arguments.slice_pitch,
            ptr: $arguments.ptr,
        }
    };
}
pub(super) use transfer;

impl<'a> Checker<'a> {
    pub(super) unsafe fn create_image(self) -> Check {
        // SAFETY: the module's contract.
        let Some(image) = unsafe { NewImage::read(self.call.arguments) }? else { return Ok(()) };
        let mut parent = None;
        if !image.parent.is_null() {
            parent = resolve(self.call, Position::Parameter("desc.mem_object"), Object::Mem, image.parent)?;
        }
        if let (Some(context), Some(parent)) = (self.subject(), &parent) {
            common::same_context(context, parent)?;
        }
        let request = Request {
            flags: image.flags,
            format: image.format,
            descriptor: image.descriptor,
            has_host_pointer: image.has_host_pointer,
            has_parent: !image.parent.is_null(),
            parent: parent.as_ref(),
            is_legacy: image.is_legacy,
            devices: self.devices(),
        };
        request.check()
    }

    /// Pixels that the image has. `None` if we do not know the image.
    unsafe fn area(self, image: Mem, origin: Triple, region: Triple) -> Check<Option<Area<'a>>> {
        // SAFETY: the module's contract.
        let (origin, region) =
            unsafe { (reading::triple("origin", origin.0)?, reading::triple("region", region.0)?) };
        let Some(image) = self.known.get(image.0) else { return Ok(None) };
        let area = Area { image, origin, region };
        area.within_image()?;
        Ok(Some(area))
    }

    pub(super) unsafe fn transfer_image(self, transfer: &Transfer, access: Access) -> Check {
        // SAFETY: the module's contract.
        let area = unsafe { self.area(transfer.image, transfer.origin, transfer.region) }?;
        common::not_null("ptr", transfer.ptr.is_null())?;
        let Some(area) = area else { return Ok(()) };
        area.host_pitches(transfer.row_pitch, transfer.slice_pitch)?;
        flags::host_access(area.image, access)
    }

    pub(super) unsafe fn copy_image(self, copy: &clEnqueueCopyImage) -> Check {
        // SAFETY: the module's contract.
        let areas = unsafe {
            (
                self.area(copy.src, copy.src_origin, copy.region)?,
                self.area(copy.dst, copy.dst_origin, copy.region)?,
            )
        };
        let (Some(source), Some(destination)) = areas else { return Ok(()) };
        image_transfer::copy(&source, &destination)
    }

    pub(super) unsafe fn copy_with_buffer(
        self,
        image: Mem,
        origin: Triple,
        region: Triple,
        buffer: Mem,
        offset: usize,
    ) -> Check {
        // SAFETY: the module's contract.
        let area = unsafe { self.area(image, origin, region) }?;
        let (Some(area), Some(buffer)) = (area, self.buffer(buffer)?) else { return Ok(()) };
        area.fits_buffer(buffer, offset)
    }

    pub(super) unsafe fn fill_image(self, fill: &clEnqueueFillImage) -> Check {
        // SAFETY: the module's contract.
        unsafe { self.area(fill.image, fill.origin, fill.region) }?;
        common::not_null("color", fill.color.is_null())
    }

    pub(super) unsafe fn map_image(self, map: &clEnqueueMapImage) -> Check {
        // SAFETY: the module's contract.
        let area = unsafe { self.area(map.image, map.origin, map.region) }?;
        flags::map(map.flags.0, area.map(|area| area.image))?;
        area.map_or(Ok(()), |area| area.map_outputs(!map.row_pitch.is_null(), !map.slice_pitch.is_null()))
    }
}
