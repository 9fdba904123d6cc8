# -*- coding: utf-8 -*-
"""Makes mistakes through ctypes, in any version of Python. The argument names the scenario."""
import ctypes
import sys
import threading
import time

CL_DEVICE_TYPE_ALL, CL_DEVICE_NAME, CL_INVALID_VALUE = 0xFFFFFFFF, 0x102B, -30

cl = ctypes.CDLL("libOpenCL.so.1")
platform, device = ctypes.c_void_p(), ctypes.c_void_p()
# A preloaded library comes before the loader only in the global scope.
process = ctypes.CDLL(None)
if hasattr(process, "clGetPlatformIDs"):
    cl = process
assert cl.clGetPlatformIDs(1, ctypes.byref(platform), None) == 0
assert cl.clGetDeviceIDs(platform, ctypes.c_uint64(CL_DEVICE_TYPE_ALL), 1, ctypes.byref(device), None) == 0
arguments = (device, CL_DEVICE_NAME, ctypes.c_size_t(1), ctypes.create_string_buffer(1), None)


def ask():
    status = cl.clGetDeviceInfo(*arguments)  # in ask
    assert status == CL_INVALID_VALUE


def work(count):
    for _ in range(count):
        ask()  # in work


def while_the_gil_is_held():
    thread = threading.Thread(target=work, args=(50,))
    thread.start()
    while thread.is_alive():
        pass


def while_finalising():
    for _ in range(4):
        thread = threading.Thread(target=work, args=(10**9,))
        thread.daemon = True
        thread.start()
    work(1)
    time.sleep(0.05)


def on_a_native_thread():
    plugin, thread = ctypes.CDLL(sys.argv[2]), ctypes.c_void_p()
    # This keeps the GIL until the thread has ended.
    libc = ctypes.PyDLL(None)
    assert libc.pthread_create(ctypes.byref(thread), None, plugin.outer, None) == 0
    assert libc.pthread_join(thread, None) == 0


scenario = sys.argv[1]
if scenario == "plain":
    work(1)  # in the module
if scenario == "thread":
    while_the_gil_is_held()
if scenario == "finalising":
    while_finalising()
if scenario == "native-thread":
    on_a_native_thread()
if scenario == "extension":
    ctypes.CDLL(sys.argv[2]).outer()  # into C
if scenario == "unicode":
    exec(compile(u"def größe(): ask()\ngröße()", u"模糊.py", "exec"))
