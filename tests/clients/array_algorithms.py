"""PyOpenCL's array algorithms, checked against NumPy."""
import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel
from pyopencl.scan import InclusiveScanKernel

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
numbers = np.random.default_rng(1).integers(0, 1000, 4096).astype(np.int32)
array = cla.to_device(queue, numbers)

tripled = cla.empty_like(array)
ElementwiseKernel(context, "int k, int *a, int *b", "b[i] = k * a[i]")(3, array, tripled)
np.testing.assert_array_equal(tripled.get(), 3 * numbers)

np.testing.assert_equal(cla.sum(array).get(), numbers.sum())

InclusiveScanKernel(context, np.int32, "a + b", neutral="0")(array)
np.testing.assert_array_equal(array.get(), np.cumsum(numbers))
