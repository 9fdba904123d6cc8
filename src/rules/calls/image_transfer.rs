//! Reading, writing, copying, filling and mapping images.

use super::{Check, broken, buffer, common, rectangle, require};
use crate::objects::Facts;
use crate::rules::catalog::{COPY_OVERLAP, IMAGE_FORMAT, INVALID_ARGUMENT, OUT_OF_BOUNDS, REGION};
use crate::spec::image::type_name;
use crate::spec::{Object, Status};

const STATUS: Status = Status::INVALID_VALUE;

/// Pixels of one image.
#[derive(Clone, Copy)]
pub struct Area<'a> {
    pub image: &'a Facts,
    pub origin: [usize; 3],
    pub region: [usize; 3],
}

impl Area<'_> {
    pub fn within_image(&self) -> Check {
        let &Self { image, origin, region } = self;
        common::memory_kind(image, Object::Image)?;
        rectangle::not_empty(region)?;
        let Some(shape) = image.shape() else { return Ok(()) };
        let extent = shape.extent;
        if (0..3).all(|axis| origin[axis].saturating_add(region[axis]) <= extent[axis]) {
            return Ok(());
        }
        let message = format_args!(
            "the region {region:?} at {origin:?} reaches past {image}, a {} of {extent:?} pixels",
            type_name(shape.image_type)
        );
        Err(Box::new(broken(&OUT_OF_BOUNDS, STATUS, message).related_to("created", image.created)))
    }

    /// The layout of the host's side of a read or a write.
    pub fn host_pitches(&self, row_pitch: usize, slice_pitch: usize) -> Check {
        let Some(shape) = self.image.shape() else { return Ok(()) };
        require!(
            shape.has_slices() || slice_pitch == 0,
            REGION,
            STATUS,
            "the slice pitch is {slice_pitch}; for a {} it must be 0",
            type_name(shape.image_type)
        );
        let Some(row) = shape.bytes_in([self.region[0], 1, 1]) else { return Ok(()) };
        require!(
            row_pitch == 0 || row_pitch >= row,
            REGION,
            STATUS,
            "the row pitch is {row_pitch}, and a row of {} pixels has {row} bytes",
            self.region[0]
        );
        let slice = row.max(row_pitch).saturating_mul(shape.rows_per_slice(self.region));
        require!(
            slice_pitch == 0 || slice_pitch >= slice,
            REGION,
            STATUS,
            "the slice pitch is {slice_pitch}, and a slice has {slice} bytes"
        );
        Ok(())
    }

    pub fn map_outputs(&self, has_row_pitch: bool, has_slice_pitch: bool) -> Check {
        common::not_null("row_pitch", !has_row_pitch)?;
        common::not_null(
            "slice_pitch",
            !has_slice_pitch && self.image.shape().is_some_and(|it| it.has_slices()),
        )
    }

    /// The buffer's side of a copy to or from this area.
    pub fn fits_buffer(&self, other: &Facts, offset: usize) -> Check {
        require!(
            self.image.parent != Some(other.identity),
            INVALID_ARGUMENT,
            Status::INVALID_MEM_OBJECT,
            "{} was made from {other}",
            self.image
        );
        match self.image.shape().and_then(|shape| shape.bytes_in(self.region)) {
            Some(size) => buffer::within(other, offset, size),
            None => Ok(()),
        }
    }
}

pub fn copy(source: &Area<'_>, destination: &Area<'_>) -> Check {
    let (Some(from), Some(to)) = (source.image.shape(), destination.image.shape()) else { return Ok(()) };
    require!(
        from.format == to.format,
        IMAGE_FORMAT,
        Status::IMAGE_FORMAT_MISMATCH,
        "{} has the format {}, and {} has {}",
        source.image,
        from.format,
        destination.image,
        to.format
    );
    let is_apart =
        |axis: usize| source.origin[axis].abs_diff(destination.origin[axis]) >= source.region[axis];
    require!(
        source.image.identity != destination.image.identity || (0..3).any(is_apart),
        COPY_OVERLAP,
        Status::MEM_COPY_OVERLAP,
        "the region {:?} at {:?} overlaps that at {:?}, both of {}",
        source.region,
        source.origin,
        destination.origin,
        source.image
    );
    Ok(())
}
