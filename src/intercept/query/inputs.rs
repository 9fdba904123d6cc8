//! What an info function takes besides its object, the name and the buffer.

use crate::api::Arguments;
use crate::driver::QueryInputs;

#[inline(always)]
pub fn of(arguments: &Arguments) -> QueryInputs {
    match *arguments {
        Arguments::clGetProgramBuildInfo(info) => QueryInputs::Device(info.device.0),
        Arguments::clGetKernelWorkGroupInfo(info) => QueryInputs::Device(info.device.0),
        Arguments::clGetKernelArgInfo(info) => QueryInputs::Index(info.index.0),
        Arguments::clGetKernelSubGroupInfo(info) => {
            QueryInputs::SubGroup { device: info.device.0, input_size: info.input_size, input: info.input }
        }
        Arguments::clGetKernelSubGroupInfoKHR(info) => {
            QueryInputs::SubGroup { device: info.device.0, input_size: info.input_size, input: info.input }
        }
        Arguments::clGetMemAllocInfoINTEL(info) => QueryInputs::Pointer(info.ptr),
        Arguments::clGetSVMPointerInfoKHR(info) => QueryInputs::DeviceAndPointer(info.device.0, info.ptr),
        Arguments::clGetImageRequirementsInfoEXT(info) => QueryInputs::ImageRequirements {
            properties: info.properties.0.cast_mut().cast(),
            flags: info.flags.0,
            format: info.format.0.cast_mut().cast(),
            shape: info.desc.0.cast_mut().cast(),
        },
        Arguments::clGetDeviceImageInfoQCOM(info) => QueryInputs::ImageSize {
            width: info.width,
            height: info.height,
            format: info.format.0.cast_mut().cast(),
        },
        Arguments::clGetICDLoaderInfoOCLICD(_) => QueryInputs::NameOnly,
        _ => QueryInputs::None,
    }
}
