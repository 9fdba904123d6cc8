// Makes a mistake through Boost.Compute.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/system.hpp>

struct Blur {
    __attribute__((noinline)) void apply(const boost::compute::device &device, int radius) const;
};

void Blur::apply(const boost::compute::device &device, int radius) const {
    device.get_info<cl_uint>(CL_DEVICE_GLOBAL_MEM_SIZE); /* in apply */
}

int main() {
    try {
        Blur().apply(boost::compute::system::devices().at(0), 3); /* in main */
    } catch (const boost::compute::opencl_error &) {
        return 0;
    }
    return 1;
}
