//! The formats and shapes of images.

use super::names::{IMAGE_FORMATS, MEM_TYPES};
use super::text::render_int;
use super::types::Style;
use cl_sys::*;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub order: u32,
    pub data_type: u32,
}

impl Format {
    /// In bytes. `None` for an extension's format.
    pub fn pixel_size(self) -> Option<usize> {
        let channel_size = match self.data_type {
            CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => return Some(2),
            CL_UNORM_INT_101010 | CL_UNORM_INT_101010_2 => return Some(4),
            CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => 1,
            CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT => 2,
            CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => 4,
            _ => return None,
        };
        let channels = match self.order {
            CL_R | CL_A | CL_DEPTH | CL_LUMINANCE | CL_INTENSITY => 1,
            CL_RG | CL_RA => 2,
            CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR => 4,
            order if [CL_sRGBA, CL_sBGRA].contains(&order) => 4,
            _ => return None,
        };
        Some(channels * channel_size)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}, {}}}", format_name(self.order), format_name(self.data_type))
    }
}

/// Of a channel order or a data type.
pub fn format_name(value: u32) -> String {
    render_int(Style::Enum(IMAGE_FORMATS), value.into())
}

pub fn type_name(image_type: u32) -> String {
    render_int(Style::Enum(MEM_TYPES), image_type.into())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub image_type: u32,
    pub format: Format,
    /// As a region counts it: an array's layers follow its last side, and the rest is 1.
    pub extent: [usize; 3],
}

impl Shape {
    /// Whether a transfer has a slice pitch.
    pub fn has_slices(&self) -> bool {
        matches!(
            self.image_type,
            CL_MEM_OBJECT_IMAGE1D_ARRAY | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE3D
        )
    }

    /// How many rows of `region` make one slice.
    pub fn rows_per_slice(&self, region: [usize; 3]) -> usize {
        if self.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY { 1 } else { region[1] }
    }

    pub fn bytes_in(&self, region: [usize; 3]) -> Option<usize> {
        Some(region.iter().fold(self.format.pixel_size()?, |bytes, &side| bytes.saturating_mul(side)))
    }
}

/// A `cl_image_desc`, without its memory object.
#[derive(Clone, Copy, Debug, Default)]
pub struct Descriptor {
    pub image_type: u32,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub layers: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
    pub mip_levels: u32,
    pub samples: u32,
}

impl Descriptor {
    /// `None` if the type is no image's.
    pub fn shape(&self, format: Format) -> Option<Shape> {
        let extent = match self.image_type {
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => [self.width, 1, 1],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [self.width, self.layers, 1],
            CL_MEM_OBJECT_IMAGE2D => [self.width, self.height, 1],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [self.width, self.height, self.layers],
            CL_MEM_OBJECT_IMAGE3D => [self.width, self.height, self.depth],
            _ => return None,
        };
        Some(Shape { image_type: self.image_type, format, extent })
    }
}
