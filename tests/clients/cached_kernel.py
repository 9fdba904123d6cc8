"""Prints the device's version, and whether a kernel built through pyopencl's cache sees cl_khr_fp64."""

import sys

import numpy
import pyopencl

SOURCE = """
__kernel void k(__global int *out) {
#ifdef cl_khr_fp64
    out[0] = 1;
#else
    out[0] = 0;
#endif
}
"""

device = pyopencl.get_platforms()[0].get_devices()[0]
context = pyopencl.Context([device])
queue = pyopencl.CommandQueue(context)
out = numpy.zeros(1, numpy.int32)
buffer = pyopencl.Buffer(context, pyopencl.mem_flags.WRITE_ONLY, out.nbytes)
pyopencl.Program(context, SOURCE).build(cache_dir=sys.argv[1]).k(queue, (1,), None, buffer)
pyopencl.enqueue_copy(queue, out, buffer)
print(device.version[:10], out[0])
