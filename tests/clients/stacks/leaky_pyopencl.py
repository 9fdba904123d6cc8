"""Leaks buffers from two lines, which have the same native stack."""
import ctypes

import pyopencl as cl

BUFFERS = 16
BUFFER_BYTES = 64


def keep_forever(buffer):
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(buffer))


def leak(context):
    for _ in range(BUFFERS):
        keep_forever(cl.Buffer(context, cl.mem_flags.READ_ONLY, BUFFER_BYTES))  # the inputs
        keep_forever(cl.Buffer(context, cl.mem_flags.WRITE_ONLY, BUFFER_BYTES))  # the outputs


leak(cl.Context(cl.get_platforms()[0].get_devices()[:1]))  # in the module
