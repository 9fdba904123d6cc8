//! What an info function takes besides its object, the name and the buffer.

use crate::api::Arguments;
use crate::driver::Arguments as Inputs;

#[inline(always)]
pub fn of(arguments: &Arguments) -> Inputs {
    match *arguments {
        Arguments::clGetProgramBuildInfo(info) => Inputs::Device(info.device.0),
        Arguments::clGetKernelWorkGroupInfo(info) => Inputs::Device(info.device.0),
        Arguments::clGetKernelArgInfo(info) => Inputs::Index(info.index.0),
        Arguments::clGetKernelSubGroupInfo(info) => {
            Inputs::SubGroup { device: info.device.0, input_size: info.input_size, input: info.input }
        }
        Arguments::clGetKernelSubGroupInfoKHR(info) => {
            Inputs::SubGroup { device: info.device.0, input_size: info.input_size, input: info.input }
        }
        Arguments::clGetMemAllocInfoINTEL(info) => Inputs::Pointer(info.ptr),
        Arguments::clGetSVMPointerInfoKHR(info) => Inputs::DeviceAndPointer(info.device.0, info.ptr),
        Arguments::clGetImageRequirementsInfoEXT(info) => Inputs::ImageRequirements {
            properties: info.properties.0.cast_mut().cast(),
            flags: info.flags.0,
            format: info.format.0.cast_mut().cast(),
            shape: info.desc.0.cast_mut().cast(),
        },
        Arguments::clGetDeviceImageInfoQCOM(info) => Inputs::ImageSize {
            width: info.width,
            height: info.height,
            format: info.format.0.cast_mut().cast(),
        },
        Arguments::clGetICDLoaderInfoOCLICD(_) => Inputs::NameOnly,
        _ => Inputs::None,
    }
}
