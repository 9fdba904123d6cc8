//! A kernel's parameters, from what `clGetKernelArgInfo` tells.

use cl_sys::*;

/// The answers about one parameter.
#[derive(Clone, Copy, Debug, Default)]
pub struct ArgumentInfo<'a> {
    pub name: &'a str,
    pub type_name: &'a str,
    pub address_space: u32,
    pub access: u32,
    pub qualifiers: u64,
}

/// What `clSetKernelArg` must be given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Takes {
    /// There is no declaration, or a typedef hides whether it is a buffer or an image.
    #[default]
    Unknown,
    Buffer {
        is_constant: bool,
    },
    Local,
    /// The type is `None` behind a typedef.
    Image {
        image_type: Option<u32>,
        access: u32,
    },
    Pipe,
    Sampler,
    Queue,
    /// The size is `None` for a struct or a typedef, which may also name a sampler.
    Value {
        size: Option<usize>,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declaration {
    pub takes: Takes,
    /// Such as `global const float* in`. Empty if unknown.
    pub text: String,
    /// Whether the kernel has promised not to write through it.
    pub is_read_only: bool,
    /// Of what a pointer points to, if that is a built-in type.
    pub element_size: Option<usize>,
}

impl Declaration {
    pub fn new(info: &ArgumentInfo<'_>) -> Self {
        let takes = Takes::of(info);
        let prefix = match takes {
            Takes::Buffer { is_constant: true } => "constant ",
            Takes::Buffer { .. } if info.qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0 => "global const ",
            Takes::Buffer { .. } => "global ",
            Takes::Local => "local ",
            Takes::Image { access: CL_KERNEL_ARG_ACCESS_READ_ONLY, .. } => "read_only ",
            Takes::Image { access: CL_KERNEL_ARG_ACCESS_WRITE_ONLY, .. } => "write_only ",
            Takes::Image { access: CL_KERNEL_ARG_ACCESS_READ_WRITE, .. } => "read_write ",
            Takes::Pipe => "pipe ",
            _ => "",
        };
        let is_read_only = match takes {
            Takes::Buffer { is_constant } => is_constant || info.qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0,
            Takes::Image { access, .. } => access == CL_KERNEL_ARG_ACCESS_READ_ONLY,
            _ => false,
        };
        let element_size =
            info.type_name.trim().strip_suffix('*').and_then(|name| built_in_size(name.trim()));
        let text = format!("{prefix}{} {}", info.type_name, info.name).trim().into();
        Self { takes, text, is_read_only, element_size }
    }
}

impl Takes {
    fn of(info: &ArgumentInfo<'_>) -> Self {
        let type_name = info.type_name.trim();
        if info.qualifiers & CL_KERNEL_ARG_TYPE_PIPE != 0 {
            return Self::Pipe;
        }
        if let Some(image_type) = image_type(type_name) {
            return Self::Image { image_type: Some(image_type), access: info.access };
        }
        let is_pointer = type_name.ends_with('*');
        let has_access =
            (CL_KERNEL_ARG_ACCESS_READ_ONLY..=CL_KERNEL_ARG_ACCESS_READ_WRITE).contains(&info.access);
        match info.address_space {
            _ if type_name == "sampler_t" => Self::Sampler,
            _ if type_name == "queue_t" => Self::Queue,
            CL_KERNEL_ARG_ADDRESS_LOCAL => Self::Local,
            CL_KERNEL_ARG_ADDRESS_GLOBAL if is_pointer => Self::Buffer { is_constant: false },
            CL_KERNEL_ARG_ADDRESS_CONSTANT if is_pointer => Self::Buffer { is_constant: true },
            CL_KERNEL_ARG_ADDRESS_GLOBAL if has_access && type_name.starts_with("image") => {
                Self::Image { image_type: None, access: info.access }
            }
            CL_KERNEL_ARG_ADDRESS_PRIVATE if !is_pointer && !has_access => {
                Self::Value { size: built_in_size(type_name) }
            }
            _ => Self::Unknown,
        }
    }

    pub fn is_object(self) -> bool {
        matches!(self, Self::Buffer { .. } | Self::Image { .. } | Self::Pipe | Self::Sampler | Self::Queue)
    }
}

fn image_type(type_name: &str) -> Option<u32> {
    Some(match type_name {
        "image1d_t" => CL_MEM_OBJECT_IMAGE1D,
        "image1d_buffer_t" => CL_MEM_OBJECT_IMAGE1D_BUFFER,
        "image1d_array_t" => CL_MEM_OBJECT_IMAGE1D_ARRAY,
        "image2d_t" | "image2d_depth_t" => CL_MEM_OBJECT_IMAGE2D,
        "image2d_array_t" | "image2d_array_depth_t" => CL_MEM_OBJECT_IMAGE2D_ARRAY,
        "image3d_t" => CL_MEM_OBJECT_IMAGE3D,
        _ => return None,
    })
}

/// Of a scalar or vector type of OpenCL C.
fn built_in_size(type_name: &str) -> Option<usize> {
    let scalar = type_name.trim_end_matches(|c: char| c.is_ascii_digit());
    let scalar_size = match scalar {
        "char" | "uchar" | "unsigned char" => 1,
        "short" | "ushort" | "unsigned short" | "half" => 2,
        "int" | "uint" | "unsigned int" | "float" => 4,
        "long" | "ulong" | "unsigned long" | "double" => 8,
        _ => return None,
    };
    let lanes = match &type_name[scalar.len()..] {
        "" => 1,
        "2" => 2,
        "3" | "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    };
    Some(scalar_size * lanes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declared(address_space: u32, type_name: &str) -> Declaration {
        let access = CL_KERNEL_ARG_ACCESS_NONE;
        Declaration::new(&ArgumentInfo { name: "x", type_name, address_space, access, qualifiers: 0 })
    }

    #[test]
    fn only_built_in_types_have_a_known_size() {
        let size_of = |type_name| declared(CL_KERNEL_ARG_ADDRESS_PRIVATE, type_name).takes;
        assert_eq!(size_of("uint"), Takes::Value { size: Some(4) });
        assert_eq!(size_of("float3"), Takes::Value { size: Some(16) });
        assert_eq!(size_of("double16"), Takes::Value { size: Some(128) });
        for typedef in ["real", "int32", "uint8_t", "struct pair"] {
            assert_eq!(size_of(typedef), Takes::Value { size: None }, "{typedef}");
        }
    }

    #[test]
    fn a_pointer_is_spelt_with_its_address_space() {
        assert_eq!(declared(CL_KERNEL_ARG_ADDRESS_GLOBAL, "float*").text, "global float* x");
        assert_eq!(declared(CL_KERNEL_ARG_ADDRESS_LOCAL, "float*").takes, Takes::Local);
    }

    #[test]
    fn a_typedef_in_global_memory_may_be_anything() {
        assert_eq!(declared(CL_KERNEL_ARG_ADDRESS_GLOBAL, "picture").takes, Takes::Unknown);
    }
}
