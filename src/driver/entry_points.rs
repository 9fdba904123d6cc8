//! The ICD dispatch table: each slot's index, the version that added it, and its signature where
//! we hook or call it. This one list yields the table's methods, the hooks of every mode and the
//! exported symbols. `; error` is a last parameter, `errcode_ret`.

/// Passes the list to the macro `$apply`.
///
/// - `handled`: goes to that function of `intercept`, when the settings need it.
/// - `gated`: hooked only so that `enforce` can refuse it.
/// - `called`: only the audit calls it.
/// - `others`: known by name, for the audit's check of the table.
///
/// `on Kind argument` names the object that tells which platform a newer entry point is used on.
macro_rules! with_entry_points {
    ($apply:ident) => {
        $apply! {
            handled {
                0 V1_0 clGetPlatformIDs(capacity: u32, list: *mut Handle, count: *mut u32) -> Status, Always => platform_ids;
                1 V1_0 clGetPlatformInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => platform_info;
                2 V1_0 clGetDeviceIDs(platform: Handle, kind: u64, capacity: u32, list: *mut Handle, count: *mut u32) -> Status, Always => device_ids;
                3 V1_0 clGetDeviceInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => device_info;
                4 V1_0 clCreateContext(properties: *const usize, count: u32, devices: *const Handle, notify: Option<Notify>, user_data: Pointer; error) -> Handle, Always => create_context;
                5 V1_0 clCreateContextFromType(properties: *const usize, kind: u64, notify: Option<Notify>, user_data: Pointer; error) -> Handle, Always => create_context_from_type;
                8 V1_0 clGetContextInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => context_info;
                12 V1_0 clGetCommandQueueInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => queue_info;
                14 V1_0 clCreateBuffer(context: Handle, flags: u64, size: usize, host: Pointer; error) -> Handle, Enforced => create_buffer;
                15 V1_0 clCreateImage2D(context: Handle, flags: u64, format: *const [u32; 2], width: usize, height: usize, row: usize, host: Pointer; error) -> Handle, Enforced => create_image_2d;
                16 V1_0 clCreateImage3D(context: Handle, flags: u64, format: *const [u32; 2], width: usize, height: usize, depth: usize, row: usize, slice: usize, host: Pointer; error) -> Handle, Enforced => create_image_3d;
                19 V1_0 clGetSupportedImageFormats(context: Handle, flags: u64, kind: u32, capacity: u32, list: *mut [u32; 2], count: *mut u32) -> Status, Tailored => image_formats;
                20 V1_0 clGetMemObjectInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => mem_info;
                21 V1_0 clGetImageInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => image_info;
                25 V1_0 clGetSamplerInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => sampler_info;
                26 V1_0 clCreateProgramWithSource(context: Handle, count: u32, strings: *const *const c_char, lengths: *const usize; error) -> Handle, Enforced => create_program_with_source;
                27 V1_0 clCreateProgramWithBinary(context: Handle, count: u32, devices: Pointer, lengths: Pointer, binaries: Pointer, statuses: Pointer; error) -> Handle, Enforced => create_program_with_binary;
                30 V1_0 clBuildProgram(program: Handle, count: u32, devices: *const Handle, options: *const c_char, notify: Pointer, user_data: Pointer) -> Status, Enforced => build_program;
                32 V1_0 clGetProgramInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => program_info;
                33 V1_0 clGetProgramBuildInfo(object: Handle, device: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => build_info;
                39 V1_0 clGetKernelInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => kernel_info;
                40 V1_0 clGetKernelWorkGroupInfo(object: Handle, device: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => work_group_info;
                42 V1_0 clGetEventInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => event_info;
                45 V1_0 clGetEventProfilingInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => profiling_info;
                59 V1_0 clEnqueueNDRangeKernel(queue: Handle, kernel: Handle, dimensions: u32, offset: *const usize, global: *const usize, local: *const usize, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, Enforced => enqueue_kernel;
                60 V1_0 clEnqueueTask(queue: Handle, kernel: Handle, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, Enforced => enqueue_task;
                65 V1_0 clGetExtensionFunctionAddress(name: *const c_char) -> Pointer, Always => function_address;
                71 V1_0 clGetGLTextureInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => gl_texture_info;
                74 V1_0 clGetGLContextInfoKHR(properties: *const usize, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => gl_context_info;
                93 V1_2 clCreateSubDevices(device: Handle, properties: *const usize, capacity: u32, list: *mut Handle, count: *mut u32) -> Status, Always => create_sub_devices on Device device;
                96 V1_2 clCreateImage(context: Handle, flags: u64, format: *const [u32; 2], shape: *const cl_image_desc, host: Pointer; error) -> Handle, Enforced => create_image on Context context;
                98 V1_2 clCompileProgram(program: Handle, count: u32, devices: *const Handle, options: *const c_char, header_count: u32, headers: Pointer, names: Pointer, notify: Pointer, user_data: Pointer) -> Status, Enforced => compile_program on Program program;
                101 V1_2 clGetKernelArgInfo(object: Handle, index: u32, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => kernel_arg_info on Kernel object;
                107 V1_2 clGetExtensionFunctionAddressForPlatform(platform: Handle, name: *const c_char) -> Pointer, Always => function_address_for_platform on Platform platform;
                125 V2_0 clGetPipeInfo(object: Handle, name: u32, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => pipe_info on Mem object;
                126 V2_0 clSVMAlloc(context: Handle, flags: u64, size: usize, alignment: u32) -> Pointer, Enforced => svm_alloc on Context context;
                136 V2_0 clGetKernelSubGroupInfoKHR(object: Handle, device: Handle, name: u32, input_size: usize, input: Pointer, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => sub_group_info_khr;
                138 V2_1 clCreateProgramWithIL(context: Handle, il: Pointer, length: usize; error) -> Handle, Enforced => create_program_with_il on Context context;
                142 V2_1 clGetKernelSubGroupInfo(object: Handle, device: Handle, name: u32, input_size: usize, input: Pointer, size: usize, value: Pointer, size_ret: *mut usize) -> Status, Always => sub_group_info on Kernel object;
                146 V3_0 clCreateBufferWithProperties(context: Handle, properties: *const u64, flags: u64, size: usize, host: Pointer; error) -> Handle, Enforced => create_buffer_with_properties on Context context;
                147 V3_0 clCreateImageWithProperties(context: Handle, properties: *const u64, flags: u64, format: *const [u32; 2], shape: *const cl_image_desc, host: Pointer; error) -> Handle, Enforced => create_image_with_properties on Context context;
            }
            gated {
                81 V1_1 clSetEventCallback(event: Handle, state: i32, notify: Pointer, user_data: Pointer) -> Status, on Event event;
                82 V1_1 clCreateSubBuffer(mem: Handle, flags: u64, kind: u32, region: Pointer; error) -> Handle, on Mem mem;
                83 V1_1 clSetMemObjectDestructorCallback(mem: Handle, notify: Pointer, user_data: Pointer) -> Status, on Mem mem;
                84 V1_1 clCreateUserEvent(context: Handle; error) -> Handle, on Context context;
                85 V1_1 clSetUserEventStatus(event: Handle, state: i32) -> Status, on Event event;
                86 V1_1 clEnqueueReadBufferRect(queue: Handle, mem: Handle, blocking: u32, a_origin: Pointer, b_origin: Pointer, region: Pointer, a_row: usize, a_slice: usize, b_row: usize, b_slice: usize, host: Pointer, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                87 V1_1 clEnqueueWriteBufferRect(queue: Handle, mem: Handle, blocking: u32, a_origin: Pointer, b_origin: Pointer, region: Pointer, a_row: usize, a_slice: usize, b_row: usize, b_slice: usize, host: Pointer, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                88 V1_1 clEnqueueCopyBufferRect(queue: Handle, from: Handle, to: Handle, a_origin: Pointer, b_origin: Pointer, region: Pointer, a_row: usize, a_slice: usize, b_row: usize, b_slice: usize, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                94 V1_2 clRetainDevice(device: Handle) -> Status, on Device device;
                95 V1_2 clReleaseDevice(device: Handle) -> Status, on Device device;
                97 V1_2 clCreateProgramWithBuiltInKernels(context: Handle, count: u32, devices: Pointer, names: Pointer; error) -> Handle, on Context context;
                99 V1_2 clLinkProgram(context: Handle, count: u32, devices: Pointer, options: Pointer, input_count: u32, inputs: Pointer, notify: Pointer, user_data: Pointer; error) -> Handle, on Context context;
                100 V1_2 clUnloadPlatformCompiler(platform: Handle) -> Status, on Platform platform;
                102 V1_2 clEnqueueFillBuffer(queue: Handle, mem: Handle, pattern: Pointer, pattern_size: usize, offset: usize, size: usize, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                103 V1_2 clEnqueueFillImage(queue: Handle, mem: Handle, colour: Pointer, origin: Pointer, region: Pointer, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                104 V1_2 clEnqueueMigrateMemObjects(queue: Handle, count: u32, mems: Pointer, flags: u64, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                105 V1_2 clEnqueueMarkerWithWaitList(queue: Handle, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                106 V1_2 clEnqueueBarrierWithWaitList(queue: Handle, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                108 V1_2 clCreateFromGLTexture(context: Handle, flags: u64, target: u32, level: i32, texture: u32; error) -> Handle, on Context context;
                123 V2_0 clCreateCommandQueueWithProperties(context: Handle, device: Handle, properties: *const u64; error) -> Handle, on Context context;
                124 V2_0 clCreatePipe(context: Handle, flags: u64, packet_size: u32, packets: u32, properties: Pointer; error) -> Handle, on Context context;
                127 V2_0 clSVMFree(context: Handle, pointer: Pointer) -> (), on Context context;
                128 V2_0 clEnqueueSVMFree(queue: Handle, count: u32, pointers: Pointer, notify: Pointer, user_data: Pointer, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                129 V2_0 clEnqueueSVMMemcpy(queue: Handle, blocking: u32, to: Pointer, from: Pointer, size: usize, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                130 V2_0 clEnqueueSVMMemFill(queue: Handle, pointer: Pointer, pattern: Pointer, pattern_size: usize, size: usize, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                131 V2_0 clEnqueueSVMMap(queue: Handle, blocking: u32, flags: u64, pointer: Pointer, size: usize, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                132 V2_0 clEnqueueSVMUnmap(queue: Handle, pointer: Pointer, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                133 V2_0 clCreateSamplerWithProperties(context: Handle, properties: *const u64; error) -> Handle, on Context context;
                134 V2_0 clSetKernelArgSVMPointer(kernel: Handle, index: u32, pointer: Pointer) -> Status, on Kernel kernel;
                135 V2_0 clSetKernelExecInfo(kernel: Handle, name: u32, size: usize, value: Pointer) -> Status, on Kernel kernel;
                137 V2_1 clCloneKernel(kernel: Handle; error) -> Handle, on Kernel kernel;
                139 V2_1 clEnqueueSVMMigrateMem(queue: Handle, count: u32, pointers: Pointer, sizes: Pointer, flags: u64, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status, on Queue queue;
                140 V2_1 clGetDeviceAndHostTimer(device: Handle, on_device: Pointer, on_host: Pointer) -> Status, on Device device;
                141 V2_1 clGetHostTimer(device: Handle, on_host: Pointer) -> Status, on Device device;
                143 V2_1 clSetDefaultDeviceCommandQueue(context: Handle, device: Handle, queue: Handle) -> Status, on Context context;
                144 V2_2 clSetProgramReleaseCallback(program: Handle, notify: Pointer, user_data: Pointer) -> Status, on Program program;
                145 V2_2 clSetProgramSpecializationConstant(program: Handle, id: u32, size: usize, value: Pointer) -> Status, on Program program;
                148 V3_0 clSetContextDestructorCallback(context: Handle, notify: Pointer, user_data: Pointer) -> Status, on Context context;
                149 V3_1 clGetKernelSuggestedLocalWorkSize(queue: Handle, kernel: Handle, dimensions: u32, offset: Pointer, global: Pointer, local: Pointer) -> Status, on Queue queue;
            }
            called {
                7 V1_0 clReleaseContext(context: Handle) -> Status;
                9 V1_0 clCreateCommandQueue(context: Handle, device: Handle, flags: u64; error) -> Handle;
                22 V1_0 clCreateSampler(context: Handle, normalized: u32, addressing: u32, filter: u32; error) -> Handle;
                34 V1_0 clCreateKernel(program: Handle, name: *const c_char; error) -> Handle;
                47 V1_0 clFinish(queue: Handle) -> Status;
                49 V1_0 clEnqueueWriteBuffer(queue: Handle, mem: Handle, blocking: u32, offset: usize, size: usize, host: Pointer, waits: u32, wait_list: Pointer, event: *mut Handle) -> Status;
            }
            others {
                6 V1_0 clRetainContext; 10 V1_0 clRetainCommandQueue; 11 V1_0 clReleaseCommandQueue;
                13 V1_0 clSetCommandQueueProperty; 17 V1_0 clRetainMemObject; 18 V1_0 clReleaseMemObject;
                23 V1_0 clRetainSampler; 24 V1_0 clReleaseSampler; 28 V1_0 clRetainProgram;
                29 V1_0 clReleaseProgram; 31 V1_0 clUnloadCompiler; 35 V1_0 clCreateKernelsInProgram;
                36 V1_0 clRetainKernel; 37 V1_0 clReleaseKernel; 38 V1_0 clSetKernelArg;
                41 V1_0 clWaitForEvents;
                43 V1_0 clRetainEvent; 44 V1_0 clReleaseEvent; 46 V1_0 clFlush; 48 V1_0 clEnqueueReadBuffer;
                50 V1_0 clEnqueueCopyBuffer; 51 V1_0 clEnqueueReadImage; 52 V1_0 clEnqueueWriteImage;
                53 V1_0 clEnqueueCopyImage; 54 V1_0 clEnqueueCopyImageToBuffer;
                55 V1_0 clEnqueueCopyBufferToImage; 56 V1_0 clEnqueueMapBuffer; 57 V1_0 clEnqueueMapImage;
                58 V1_0 clEnqueueUnmapMemObject; 61 V1_0 clEnqueueNativeKernel; 62 V1_0 clEnqueueMarker;
                63 V1_0 clEnqueueWaitForEvents; 64 V1_0 clEnqueueBarrier; 66 V1_0 clCreateFromGLBuffer;
                67 V1_0 clCreateFromGLTexture2D; 68 V1_0 clCreateFromGLTexture3D;
                69 V1_0 clCreateFromGLRenderbuffer; 70 V1_0 clGetGLObjectInfo;
                72 V1_0 clEnqueueAcquireGLObjects; 73 V1_0 clEnqueueReleaseGLObjects;
                75 V1_0 clGetDeviceIDsFromD3D10KHR; 76 V1_0 clCreateFromD3D10BufferKHR;
                77 V1_0 clCreateFromD3D10Texture2DKHR; 78 V1_0 clCreateFromD3D10Texture3DKHR;
                79 V1_0 clEnqueueAcquireD3D10ObjectsKHR; 80 V1_0 clEnqueueReleaseD3D10ObjectsKHR;
                89 V1_1 clCreateSubDevicesEXT; 90 V1_1 clRetainDeviceEXT; 91 V1_1 clReleaseDeviceEXT;
                92 V1_1 clCreateEventFromGLsyncKHR; 109 V1_2 clGetDeviceIDsFromD3D11KHR;
                110 V1_2 clCreateFromD3D11BufferKHR; 111 V1_2 clCreateFromD3D11Texture2DKHR;
                112 V1_2 clCreateFromD3D11Texture3DKHR; 113 V1_2 clCreateFromDX9MediaSurfaceKHR;
                114 V1_2 clEnqueueAcquireD3D11ObjectsKHR; 115 V1_2 clEnqueueReleaseD3D11ObjectsKHR;
                116 V1_2 clGetDeviceIDsFromDX9MediaAdapterKHR; 117 V1_2 clEnqueueAcquireDX9MediaSurfacesKHR;
                118 V1_2 clEnqueueReleaseDX9MediaSurfacesKHR; 119 V1_2 clCreateFromEGLImageKHR;
                120 V1_2 clEnqueueAcquireEGLObjectsKHR; 121 V1_2 clEnqueueReleaseEGLObjectsKHR;
                122 V1_2 clCreateEventFromEGLSyncKHR;
            }
        }
    };
}
pub(crate) use with_entry_points;
