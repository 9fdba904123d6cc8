// Makes a mistake through opencl.hpp.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

struct Blur {
    __attribute__((noinline)) bool apply(const cl::Device &device, int radius) const;
};

bool Blur::apply(const cl::Device &device, int radius) const {
    cl_uint too_narrow;
    return device.getInfo(CL_DEVICE_GLOBAL_MEM_SIZE, &too_narrow) == CL_SUCCESS; /* in apply */
}

int main() {
    std::vector<cl::Device> devices;
    cl::Platform::get().getDevices(CL_DEVICE_TYPE_ALL, &devices);
    return Blur().apply(devices.at(0), 3) ? 1 : 0; /* in main */
}
