"""Makes a mistake through pyopencl's Python code and its extension module."""
import pyopencl as cl


def make_context():
    device = cl.get_platforms()[0].get_devices()[0]
    twice = [(cl.context_properties.PLATFORM, device.platform)] * 2
    cl.Context([device], twice)  # in make_context


def ask_too_much():
    device = cl.get_platforms()[0].get_devices()[0]
    return device.max_num_sub_groups  # in ask_too_much


for mistake in make_context, ask_too_much:
    try:
        mistake()  # in the module
    except cl.Error:
        pass
