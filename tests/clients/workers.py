"""Lists the platforms, then has forked workers each run a command."""
import multiprocessing

import pyopencl as cl


def work(_):
    context = cl.Context(cl.get_platforms()[0].get_devices())
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
    cl.enqueue_copy(cl.CommandQueue(context), buffer, b"1234")
    return context.devices[0].version[:10]


print(cl.get_platforms()[0].version[:10])
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(*pool.map_async(work, range(2)).get(timeout=60), sep="\n")
