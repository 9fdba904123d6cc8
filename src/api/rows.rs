//! Every function that we know, one row each:
//!
//! ```text
//! NAME [@SLOT since VERSION] [needs "FEATURE"] [named "C NAME"] (PARAMETERS) -> RESULT [, ROLE];
//! ```
//!
//! The parameters are the C function's, in order. A list takes its length from the `Count` or
//! `Dimensions` before it. [`Row`] explains the other columns.
#![allow(non_camel_case_types, non_snake_case, clippy::too_many_arguments)]

use super::decoded::{Decoded, Redirects};
use super::dispatch::Dispatch;
#[cfg(unix)]
pub(crate) use super::generate::export;
use super::generate::{Handler, Parameters, rows};
use super::handle::{Handle, Notify, Pointer};
use super::results::*;
use super::row::Role::{Launch, Query, Release, Retain};
use super::row::{Group, Row};
use super::show::Show;
use super::types::*;
use super::visitor::Visitor;
use crate::spec::version::*;
use crate::spec::{Function, Status};
use std::ffi::c_char;

rows! {
    // In the dispatch table, and exported by every loader.
    Core {
        // Platforms and devices
        clGetPlatformIDs @0 since V1_0 (
            num_entries: u32, platforms: *mut Handle, num_platforms: *mut u32,
        ) -> Status;
        clGetPlatformInfo @1 since V1_0 (
            platform: PlatformId, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Platform);
        clGetDeviceIDs @2 since V1_0 (
            platform: PlatformId, device_type: DeviceType, num_entries: u32, devices: *mut Handle,
            num_devices: *mut u32,
        ) -> Status;
        clGetDeviceInfo @3 since V1_0 (
            device: DeviceId, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Device);
        clCreateSubDevices @93 since V1_2 (
            device: DeviceId, properties: Partition, num_entries: Capacity, devices: ListOut<NewSubDevice>,
            num_devices: CountOut,
        ) -> Status;
        clRetainDevice @94 since V1_2 (device: DeviceId) -> Status, Retain;
        clReleaseDevice @95 since V1_2 (device: DeviceId) -> Status, Release;
        clGetDeviceAndHostTimer @140 since V2_1 needs "timers" (
            device: DeviceId, device_time: *mut u64, host_time: *mut u64,
        ) -> Status;
        clGetHostTimer @141 since V2_1 needs "timers" (device: DeviceId, host_time: *mut u64) -> Status;
        clGetExtensionFunctionAddressForPlatform @107 since V1_2 (
            platform: PlatformId, name: Text,
        ) -> Pointer;

        // Contexts
        clCreateContext @4 since V1_0 (
            properties: ContextProperties, num_devices: Count, devices: List<DeviceId>,
            notify: Option<Notify>, user_data: Pointer, error: ErrorOut,
        ) -> NewContext;
        clCreateContextFromType @5 since V1_0 (
            properties: ContextProperties, device_type: DeviceType, notify: Option<Notify>,
            user_data: Pointer, error: ErrorOut,
        ) -> NewContext;
        clRetainContext @6 since V1_0 (context: Context) -> Status, Retain;
        clReleaseContext @7 since V1_0 (context: Context) -> Status, Release;
        clGetContextInfo @8 since V1_0 (
            context: Context, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Context);
        clSetContextDestructorCallback @148 since V3_0 (
            context: Context, notify: Callback, user_data: Pointer,
        ) -> Status;

        // Queues
        clCreateCommandQueue @9 since V1_0 (
            context: Context, device: DeviceId, properties: QueueFlags, error: ErrorOut,
        ) -> NewQueue;
        clCreateCommandQueueWithProperties @123 since V2_0 (
            context: Context, device: DeviceId, properties: Properties, error: ErrorOut,
        ) -> NewQueue;
        clRetainCommandQueue @10 since V1_0 (queue: Queue) -> Status, Retain;
        clReleaseCommandQueue @11 since V1_0 (queue: Queue) -> Status, Release;
        clGetCommandQueueInfo @12 since V1_0 (
            queue: Queue, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::CommandQueue);
        clSetCommandQueueProperty @13 since V1_0 needs "changeable-queues" (
            queue: Queue, properties: QueueFlags, enable: Bool, old_properties: *mut u64,
        ) -> Status;
        clSetDefaultDeviceCommandQueue @143 since V2_1 needs "device-enqueue" (
            context: Context, device: DeviceId, queue: Queue,
        ) -> Status;
        clFlush @46 since V1_0 (queue: Queue) -> Status;
        clFinish @47 since V1_0 (queue: Queue) -> Status;

        // Buffers
        clCreateBuffer @14 since V1_0 (
            context: Context, flags: MemFlags, size: usize, host_ptr: Pointer, error: ErrorOut,
        ) -> NewBuffer;
        clCreateBufferWithProperties @146 since V3_0 (
            context: Context, properties: Properties, flags: MemFlags, size: usize, host_ptr: Pointer,
            error: ErrorOut,
        ) -> NewBuffer;
        clCreateSubBuffer @82 since V1_1 (
            buffer: Mem, flags: MemFlags, create_type: SubBufferType, region: Region, error: ErrorOut,
        ) -> NewBuffer;
        clEnqueueReadBuffer @48 since V1_0 (
            queue: Queue, buffer: Mem, blocking: Bool, offset: usize, size: usize, ptr: Pointer,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueWriteBuffer @49 since V1_0 (
            queue: Queue, buffer: Mem, blocking: Bool, offset: usize, size: usize, ptr: Pointer,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueReadBufferRect @86 since V1_1 (
            queue: Queue, buffer: Mem, blocking: Bool, buffer_origin: Triple, host_origin: Triple,
            region: Triple, buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize,
            host_slice_pitch: usize, ptr: Pointer, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueWriteBufferRect @87 since V1_1 (
            queue: Queue, buffer: Mem, blocking: Bool, buffer_origin: Triple, host_origin: Triple,
            region: Triple, buffer_row_pitch: usize, buffer_slice_pitch: usize, host_row_pitch: usize,
            host_slice_pitch: usize, ptr: Pointer, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueCopyBuffer @50 since V1_0 (
            queue: Queue, src: Mem, dst: Mem, src_offset: usize, dst_offset: usize, size: usize,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueCopyBufferRect @88 since V1_1 (
            queue: Queue, src: Mem, dst: Mem, src_origin: Triple, dst_origin: Triple, region: Triple,
            src_row_pitch: usize, src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueFillBuffer @102 since V1_2 (
            queue: Queue, buffer: Mem, pattern: Pointer, pattern_size: usize, offset: usize, size: usize,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueMapBuffer @56 since V1_0 (
            queue: Queue, buffer: Mem, blocking: Bool, flags: MapFlags, offset: usize, size: usize,
            num_events: Count, waits: WaitList, event: EventOut, error: ErrorOut,
        ) -> Pointer;

        // Images
        clCreateImage @96 since V1_2 needs "images" (
            context: Context, flags: MemFlags, format: ImageFormat, desc: ImageDesc, host_ptr: Pointer,
            error: ErrorOut,
        ) -> NewImage;
        clCreateImageWithProperties @147 since V3_0 needs "images" (
            context: Context, properties: Properties, flags: MemFlags, format: ImageFormat, desc: ImageDesc,
            host_ptr: Pointer, error: ErrorOut,
        ) -> NewImage;
        clCreateImage2D @15 since V1_0 needs "images" (
            context: Context, flags: MemFlags, format: ImageFormat, width: usize, height: usize,
            row_pitch: usize, host_ptr: Pointer, error: ErrorOut,
        ) -> NewImage;
        clCreateImage3D @16 since V1_0 needs "images" (
            context: Context, flags: MemFlags, format: ImageFormat, width: usize, height: usize, depth: usize,
            row_pitch: usize, slice_pitch: usize, host_ptr: Pointer, error: ErrorOut,
        ) -> NewImage;
        clGetSupportedImageFormats @19 since V1_0 (
            context: Context, flags: MemFlags, image_type: MemType, num_entries: u32, formats: *mut [u32; 2],
            num_formats: *mut u32,
        ) -> Status;
        clGetImageInfo @21 since V1_0 (
            image: Mem, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Image);
        clEnqueueReadImage @51 since V1_0 (
            queue: Queue, image: Mem, blocking: Bool, origin: Triple, region: Triple, row_pitch: usize,
            slice_pitch: usize, ptr: Pointer, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueWriteImage @52 since V1_0 (
            queue: Queue, image: Mem, blocking: Bool, origin: Triple, region: Triple, row_pitch: usize,
            slice_pitch: usize, ptr: Pointer, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueCopyImage @53 since V1_0 (
            queue: Queue, src: Mem, dst: Mem, src_origin: Triple, dst_origin: Triple, region: Triple,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueCopyImageToBuffer @54 since V1_0 (
            queue: Queue, src: Mem, dst: Mem, src_origin: Triple, region: Triple, dst_offset: usize,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueCopyBufferToImage @55 since V1_0 (
            queue: Queue, src: Mem, dst: Mem, src_offset: usize, dst_origin: Triple, region: Triple,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueFillImage @103 since V1_2 (
            queue: Queue, image: Mem, color: Pointer, origin: Triple, region: Triple, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueMapImage @57 since V1_0 (
            queue: Queue, image: Mem, blocking: Bool, flags: MapFlags, origin: Triple, region: Triple,
            row_pitch: *mut usize, slice_pitch: *mut usize, num_events: Count, waits: WaitList,
            event: EventOut, error: ErrorOut,
        ) -> Pointer;

        // Pipes
        clCreatePipe @124 since V2_0 needs "pipes" (
            context: Context, flags: MemFlags, packet_size: u32, max_packets: u32, properties: *const usize,
            error: ErrorOut,
        ) -> NewPipe;
        clGetPipeInfo @125 since V2_0 (
            pipe: Mem, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Pipe);

        // Any memory object
        clRetainMemObject @17 since V1_0 (mem: Mem) -> Status, Retain;
        clReleaseMemObject @18 since V1_0 (mem: Mem) -> Status, Release;
        clGetMemObjectInfo @20 since V1_0 (
            mem: Mem, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::MemObject);
        clSetMemObjectDestructorCallback @83 since V1_1 (
            mem: Mem, notify: Callback, user_data: Pointer,
        ) -> Status;
        clEnqueueUnmapMemObject @58 since V1_0 (
            queue: Queue, mem: Mem, ptr: Pointer, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueMigrateMemObjects @104 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, flags: MigrationFlags, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;

        // Shared virtual memory
        clSVMAlloc @126 since V2_0 needs "svm" (
            context: Context, flags: MemFlags, size: usize, alignment: u32,
        ) -> Pointer;
        clSVMFree @127 since V2_0 needs "svm" (context: Context, ptr: Pointer) -> ();
        clEnqueueSVMFree @128 since V2_0 needs "svm" (
            queue: Queue, num_ptrs: Count, ptrs: Addresses, notify: Callback, user_data: Pointer,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueSVMMemcpy @129 since V2_0 needs "svm" (
            queue: Queue, blocking: Bool, dst: Pointer, src: Pointer, size: usize, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueSVMMemFill @130 since V2_0 needs "svm" (
            queue: Queue, ptr: Pointer, pattern: Pointer, pattern_size: usize, size: usize, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueSVMMap @131 since V2_0 needs "svm" (
            queue: Queue, blocking: Bool, flags: MapFlags, ptr: Pointer, size: usize, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueSVMUnmap @132 since V2_0 needs "svm" (
            queue: Queue, ptr: Pointer, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueSVMMigrateMem @139 since V2_1 needs "svm" (
            queue: Queue, num_ptrs: Count, ptrs: Addresses, sizes: Sizes, flags: MigrationFlags,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;

        // Samplers
        clCreateSampler @22 since V1_0 needs "images" (
            context: Context, normalized_coords: Bool, addressing: AddressingMode, filter: FilterMode,
            error: ErrorOut,
        ) -> NewSampler;
        clCreateSamplerWithProperties @133 since V2_0 needs "images" (
            context: Context, properties: Properties, error: ErrorOut,
        ) -> NewSampler;
        clRetainSampler @23 since V1_0 (sampler: Sampler) -> Status, Retain;
        clReleaseSampler @24 since V1_0 (sampler: Sampler) -> Status, Release;
        clGetSamplerInfo @25 since V1_0 (
            sampler: Sampler, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Sampler);

        // Programs
        clCreateProgramWithSource @26 since V1_0 (
            context: Context, count: u32, strings: *const *const c_char, lengths: *const usize,
            error: ErrorOut,
        ) -> NewProgram;
        clCreateProgramWithBinary @27 since V1_0 (
            context: Context, num_devices: Count, devices: List<DeviceId>, lengths: Sizes,
            binaries: Addresses, statuses: *mut Status, error: ErrorOut,
        ) -> NewProgram;
        clCreateProgramWithBuiltInKernels @97 since V1_2 (
            context: Context, num_devices: Count, devices: List<DeviceId>, names: Text, error: ErrorOut,
        ) -> NewProgram;
        clCreateProgramWithIL @138 since V2_1 needs "il" (
            context: Context, il: Pointer, length: usize, error: ErrorOut,
        ) -> NewProgram;
        clRetainProgram @28 since V1_0 (program: Program) -> Status, Retain;
        clReleaseProgram @29 since V1_0 (program: Program) -> Status, Release;
        clBuildProgram @30 since V1_0 (
            program: Program, num_devices: Count, devices: List<DeviceId>, options: Text, notify: Callback,
            user_data: Pointer,
        ) -> Status;
        clCompileProgram @98 since V1_2 (
            program: Program, num_devices: Count, devices: List<DeviceId>, options: Text, num_headers: Count,
            headers: List<Program>, header_names: *const *const c_char, notify: Callback, user_data: Pointer,
        ) -> Status;
        clLinkProgram @99 since V1_2 (
            context: Context, num_devices: Count, devices: List<DeviceId>, options: Text, num_programs: Count,
            programs: List<Program>, notify: Callback, user_data: Pointer, error: ErrorOut,
        ) -> NewProgram;
        clSetProgramReleaseCallback @144 since V2_2 needs "program-destructors" (
            program: Program, notify: Callback, user_data: Pointer,
        ) -> Status;
        clSetProgramSpecializationConstant @145 since V2_2 needs "il" (
            program: Program, id: Index, size: ValueSize, value: Value,
        ) -> Status;
        clUnloadCompiler @31 since V1_0 () -> Status;
        clUnloadPlatformCompiler @100 since V1_2 (platform: PlatformId) -> Status;
        clGetProgramInfo @32 since V1_0 (
            program: Program, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Program);
        clGetProgramBuildInfo @33 since V1_0 (
            program: Program, device: DeviceId, name: QueryName, size: AnswerSize, value: AnswerOut,
            size_ret: SizeOut,
        ) -> Status, Query(Function::ProgramBuild);

        // Kernels
        clCreateKernel @34 since V1_0 (program: Program, name: Text, error: ErrorOut) -> NewKernel;
        clCreateKernelsInProgram @35 since V1_0 (
            program: Program, num_entries: Capacity, kernels: ListOut<NewKernel>, num_kernels: CountOut,
        ) -> Status;
        clCloneKernel @137 since V2_1 (kernel: Kernel, error: ErrorOut) -> NewKernel;
        clRetainKernel @36 since V1_0 (kernel: Kernel) -> Status, Retain;
        clReleaseKernel @37 since V1_0 (kernel: Kernel) -> Status, Release;
        clSetKernelArg @38 since V1_0 (kernel: Kernel, index: Index, size: ValueSize, value: Value) -> Status;
        clSetKernelArgSVMPointer @134 since V2_0 needs "svm" (
            kernel: Kernel, index: Index, ptr: Pointer,
        ) -> Status;
        clSetKernelExecInfo @135 since V2_0 (
            kernel: Kernel, name: ExecInfo, size: ValueSize, value: Value,
        ) -> Status;
        clGetKernelInfo @39 since V1_0 (
            kernel: Kernel, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Kernel);
        clGetKernelArgInfo @101 since V1_2 (
            kernel: Kernel, index: Index, name: QueryName, size: AnswerSize, value: AnswerOut,
            size_ret: SizeOut,
        ) -> Status, Query(Function::KernelArg);
        clGetKernelWorkGroupInfo @40 since V1_0 (
            kernel: Kernel, device: DeviceId, name: QueryName, size: AnswerSize, value: AnswerOut,
            size_ret: SizeOut,
        ) -> Status, Query(Function::KernelWorkGroup);
        clGetKernelSubGroupInfo @142 since V2_1 needs "subgroups" (
            kernel: Kernel, device: DeviceId, name: QueryName, input_size: usize, input: Pointer,
            size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::KernelSubGroup);
        clGetKernelSuggestedLocalWorkSize @149 since V3_1 (
            queue: Queue, kernel: Kernel, work_dim: Dimensions, offset: Sizes, global: Sizes,
            suggested: *mut usize,
        ) -> Status;

        // Launches
        clEnqueueNDRangeKernel @59 since V1_0 (
            queue: Queue, kernel: Kernel, work_dim: Dimensions, offset: Sizes, global: Sizes, local: Sizes,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status, Launch;
        clEnqueueTask @60 since V1_0 (
            queue: Queue, kernel: Kernel, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status, Launch;
        clEnqueueNativeKernel @61 since V1_0 needs "native-kernels" (
            queue: Queue, function: Callback, args: Pointer, args_size: usize, num_objects: Count,
            objects: List<Mem>, locations: Addresses, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status, Launch;

        // Events, markers and barriers
        clCreateUserEvent @84 since V1_1 (context: Context, error: ErrorOut) -> NewEvent;
        clSetUserEventStatus @85 since V1_1 (event: Event, status: ExecutionStatus) -> Status;
        clWaitForEvents @41 since V1_0 (num_events: Count, events: List<Event>) -> Status;
        clRetainEvent @43 since V1_0 (event: Event) -> Status, Retain;
        clReleaseEvent @44 since V1_0 (event: Event) -> Status, Release;
        clSetEventCallback @81 since V1_1 (
            event: Event, status: ExecutionStatus, notify: Callback, user_data: Pointer,
        ) -> Status;
        clGetEventInfo @42 since V1_0 (
            event: Event, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::Event);
        clGetEventProfilingInfo @45 since V1_0 (
            event: Event, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::EventProfiling);
        clEnqueueMarker @62 since V1_0 (queue: Queue, event: EventOut) -> Status;
        clEnqueueWaitForEvents @63 since V1_0 (
            queue: Queue, num_events: Count, events: List<Event>,
        ) -> Status;
        clEnqueueBarrier @64 since V1_0 (queue: Queue) -> Status;
        clEnqueueMarkerWithWaitList @105 since V1_2 (
            queue: Queue, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueBarrierWithWaitList @106 since V1_2 (
            queue: Queue, num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;

        // OpenGL sharing
        clCreateFromGLBuffer @66 since V1_0 needs "gl-sharing" (
            context: Context, flags: MemFlags, gl_buffer: u32, error: ErrorOut,
        ) -> NewBuffer;
        clCreateFromGLTexture @108 since V1_2 needs "gl-sharing" (
            context: Context, flags: MemFlags, target: Enum, mip_level: i32, texture: u32, error: ErrorOut,
        ) -> NewImage;
        clCreateFromGLTexture2D @67 since V1_0 needs "gl-sharing" (
            context: Context, flags: MemFlags, target: Enum, mip_level: i32, texture: u32, error: ErrorOut,
        ) -> NewImage;
        clCreateFromGLTexture3D @68 since V1_0 needs "gl-sharing" (
            context: Context, flags: MemFlags, target: Enum, mip_level: i32, texture: u32, error: ErrorOut,
        ) -> NewImage;
        clCreateFromGLRenderbuffer @69 since V1_0 needs "gl-sharing" (
            context: Context, flags: MemFlags, renderbuffer: u32, error: ErrorOut,
        ) -> NewImage;
        clGetGLObjectInfo @70 since V1_0 needs "gl-sharing" (
            mem: Mem, gl_type: *mut u32, gl_name: *mut u32,
        ) -> Status;
        clGetGLTextureInfo @71 since V1_0 needs "gl-sharing" (
            mem: Mem, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::GlTexture);
        clEnqueueAcquireGLObjects @72 since V1_0 needs "gl-sharing" (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueReleaseGLObjects @73 since V1_0 needs "gl-sharing" (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
    }

    // In the dispatch table. Some loaders export them, and applications also ask for them by name.
    TableExtension {
        clGetGLContextInfoKHR @74 since V1_0 (
            properties: ContextProperties, name: QueryName, size: AnswerSize, value: AnswerOut,
            size_ret: SizeOut,
        ) -> Status, Query(Function::GlContextKhr);
        clGetKernelSubGroupInfoKHR @136 since V2_0 (
            kernel: Kernel, device: DeviceId, name: QueryName, input_size: usize, input: Pointer,
            size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::KernelSubGroupKhr);
        clCreateSubDevicesEXT @89 since V1_1 (
            device: DeviceId, properties: *const u64, num_entries: Capacity, devices: ListOut<NewSubDevice>,
            num_devices: CountOut,
        ) -> Status;
        clRetainDeviceEXT @90 since V1_1 (device: DeviceId) -> Status, Retain;
        clReleaseDeviceEXT @91 since V1_1 (device: DeviceId) -> Status, Release;
        clCreateEventFromGLsyncKHR @92 since V1_1 (
            context: Context, sync: Pointer, error: ErrorOut,
        ) -> NewEvent;
        clCreateFromEGLImageKHR @119 since V1_2 (
            context: Context, display: Pointer, image: Pointer, flags: MemFlags, properties: *const usize,
            error: ErrorOut,
        ) -> NewImage;
        clEnqueueAcquireEGLObjectsKHR @120 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueReleaseEGLObjectsKHR @121 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clCreateEventFromEGLSyncKHR @122 since V1_2 (
            context: Context, sync: Pointer, display: Pointer, error: ErrorOut,
        ) -> NewEvent;
    }

    // In the dispatch table, with no export made for them here.
    TableOnly {
        // `attach` exports this one itself, since it is also how a loader reaches an ICD.
        clGetExtensionFunctionAddress @65 since V1_0 (name: Text) -> Pointer;

        // Direct3D sharing
        clGetDeviceIDsFromD3D10KHR @75 since V1_0 (
            platform: PlatformId, source: Enum, d3d_object: Pointer, set: Enum, num_entries: u32,
            devices: *mut Handle, num_devices: *mut u32,
        ) -> Status;
        clCreateFromD3D10BufferKHR @76 since V1_0 (
            context: Context, flags: MemFlags, resource: Pointer, error: ErrorOut,
        ) -> NewBuffer;
        clCreateFromD3D10Texture2DKHR @77 since V1_0 (
            context: Context, flags: MemFlags, resource: Pointer, subresource: u32, error: ErrorOut,
        ) -> NewImage;
        clCreateFromD3D10Texture3DKHR @78 since V1_0 (
            context: Context, flags: MemFlags, resource: Pointer, subresource: u32, error: ErrorOut,
        ) -> NewImage;
        clEnqueueAcquireD3D10ObjectsKHR @79 since V1_0 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueReleaseD3D10ObjectsKHR @80 since V1_0 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clGetDeviceIDsFromD3D11KHR @109 since V1_2 (
            platform: PlatformId, source: Enum, d3d_object: Pointer, set: Enum, num_entries: u32,
            devices: *mut Handle, num_devices: *mut u32,
        ) -> Status;
        clCreateFromD3D11BufferKHR @110 since V1_2 (
            context: Context, flags: MemFlags, resource: Pointer, error: ErrorOut,
        ) -> NewBuffer;
        clCreateFromD3D11Texture2DKHR @111 since V1_2 (
            context: Context, flags: MemFlags, resource: Pointer, subresource: u32, error: ErrorOut,
        ) -> NewImage;
        clCreateFromD3D11Texture3DKHR @112 since V1_2 (
            context: Context, flags: MemFlags, resource: Pointer, subresource: u32, error: ErrorOut,
        ) -> NewImage;
        clEnqueueAcquireD3D11ObjectsKHR @114 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueReleaseD3D11ObjectsKHR @115 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clGetDeviceIDsFromDX9MediaAdapterKHR @116 since V1_2 (
            platform: PlatformId, num_adapters: u32, adapter_types: *mut u32, adapters: Pointer, set: Enum,
            num_entries: u32, devices: *mut Handle, num_devices: *mut u32,
        ) -> Status;
        clCreateFromDX9MediaSurfaceKHR @113 since V1_2 (
            context: Context, flags: MemFlags, adapter_type: Enum, surface: Pointer, plane: u32,
            error: ErrorOut,
        ) -> NewImage;
        clEnqueueAcquireDX9MediaSurfacesKHR @117 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueReleaseDX9MediaSurfacesKHR @118 since V1_2 (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
    }

    // Found only by name, on a platform.
    Extension {
        // Forms of core functions
        clCreateCommandQueueWithPropertiesKHR (
            context: Context, device: DeviceId, properties: Properties, error: ErrorOut,
        ) -> NewQueue;
        clCreateProgramWithILKHR (
            context: Context, il: Pointer, length: usize, error: ErrorOut,
        ) -> NewProgram;
        clGetKernelSuggestedLocalWorkSizeKHR (
            queue: Queue, kernel: Kernel, work_dim: Dimensions, offset: Sizes, global: Sizes,
            suggested: *mut usize,
        ) -> Status;
        clEnqueueMigrateMemObjectEXT (
            queue: Queue, num_objects: Count, objects: List<Mem>, flags: MigrationFlags, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clCreateBufferWithPropertiesINTEL (
            context: Context, properties: Properties, flags: MemFlags, size: usize, host_ptr: Pointer,
            error: ErrorOut,
        ) -> NewBuffer;
        clCreateBufferNV (
            context: Context, flags: MemFlags, nv_flags: u64, size: usize, host_ptr: Pointer, error: ErrorOut,
        ) -> NewBuffer;

        // Intel's unified shared memory
        clHostMemAllocINTEL (
            context: Context, properties: Properties, size: usize, alignment: u32, error: ErrorOut,
        ) -> Pointer;
        clDeviceMemAllocINTEL (
            context: Context, device: DeviceId, properties: Properties, size: usize, alignment: u32,
            error: ErrorOut,
        ) -> Pointer;
        clSharedMemAllocINTEL (
            context: Context, device: DeviceId, properties: Properties, size: usize, alignment: u32,
            error: ErrorOut,
        ) -> Pointer;
        clMemFreeINTEL (context: Context, ptr: Pointer) -> Status;
        clMemBlockingFreeINTEL (context: Context, ptr: Pointer) -> Status;
        clGetMemAllocInfoINTEL (
            context: Context, ptr: Pointer, name: QueryName, size: AnswerSize, value: AnswerOut,
            size_ret: SizeOut,
        ) -> Status, Query(Function::MemAllocIntel);
        clSetKernelArgMemPointerINTEL (kernel: Kernel, index: Index, ptr: Pointer) -> Status;
        clEnqueueMemFillINTEL (
            queue: Queue, ptr: Pointer, pattern: Pointer, pattern_size: usize, size: usize, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueMemsetINTEL (
            queue: Queue, ptr: Pointer, value: i32, size: usize, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueMemcpyINTEL (
            queue: Queue, blocking: Bool, dst: Pointer, src: Pointer, size: usize, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueMemAdviseINTEL (
            queue: Queue, ptr: Pointer, size: usize, advice: Enum, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueMigrateMemINTEL (
            queue: Queue, ptr: Pointer, size: usize, flags: MigrationFlags, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status;

        // Command buffers
        clCreateCommandBufferKHR (
            num_queues: Count, queues: List<Queue>, properties: Properties, error: ErrorOut,
        ) -> NewCommandBuffer;
        clRemapCommandBufferKHR (
            command_buffer: CommandBuffer, automatic: Bool, num_queues: Count, queues: List<Queue>,
            num_commands: Count, commands: List<Command>, new_commands: *mut Handle, error: ErrorOut,
        ) -> NewCommandBuffer;
        clRetainCommandBufferKHR (command_buffer: CommandBuffer) -> Status, Retain;
        clReleaseCommandBufferKHR (command_buffer: CommandBuffer) -> Status, Release;
        clFinalizeCommandBufferKHR (command_buffer: CommandBuffer) -> Status;
        clEnqueueCommandBufferKHR (
            num_queues: Count, queues: List<Queue>, command_buffer: CommandBuffer, num_events: Count,
            waits: WaitList, event: EventOut,
        ) -> Status, Launch;
        clCommandNDRangeKernelKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, kernel: Kernel,
            work_dim: Dimensions, offset: Sizes, global: Sizes, local: Sizes, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clGetCommandBufferInfoKHR (
            command_buffer: CommandBuffer, name: QueryName, size: AnswerSize, value: AnswerOut,
            size_ret: SizeOut,
        ) -> Status, Query(Function::CommandBufferKhr);
        clGetMutableCommandInfoKHR (
            command: Command, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::MutableCommandKhr);

        // Semaphores and external memory
        clCreateSemaphoreWithPropertiesKHR (
            context: Context, properties: Properties, error: ErrorOut,
        ) -> NewSemaphore;
        clRetainSemaphoreKHR (semaphore: Semaphore) -> Status, Retain;
        clReleaseSemaphoreKHR (semaphore: Semaphore) -> Status, Release;
        clEnqueueWaitSemaphoresKHR (
            queue: Queue, num_semaphores: Count, semaphores: List<Semaphore>, payloads: *const u64,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clEnqueueSignalSemaphoresKHR (
            queue: Queue, num_semaphores: Count, semaphores: List<Semaphore>, payloads: *const u64,
            num_events: Count, waits: WaitList, event: EventOut,
        ) -> Status;
        clGetSemaphoreInfoKHR (
            semaphore: Semaphore, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::SemaphoreKhr);
        clGetSemaphoreHandleForTypeKHR (
            semaphore: Semaphore, device: DeviceId, handle_type: Enum, size: usize, handle: Pointer,
            size_ret: *mut usize,
        ) -> Status;
        clReImportSemaphoreSyncFdKHR (semaphore: Semaphore, properties: Properties, fd: i32) -> Status;
        clEnqueueAcquireExternalMemObjectsKHR (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;
        clEnqueueReleaseExternalMemObjectsKHR (
            queue: Queue, num_objects: Count, objects: List<Mem>, num_events: Count, waits: WaitList,
            event: EventOut,
        ) -> Status;

        // Others
        clSetContentSizeBufferPoCL (buffer: Mem, content_size: Mem) -> Status;
        clSetKernelArgDevicePointerEXT (kernel: Kernel, index: Index, address: u64) -> Status;
        clGetImageRequirementsInfoEXT (
            context: Context, properties: Properties, flags: MemFlags, format: ImageFormat, desc: ImageDesc,
            name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::ImageRequirementsExt);
        clGetSVMPointerInfoKHR (
            context: Context, device: DeviceId, ptr: Pointer, name: QueryName, size: AnswerSize,
            value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::SvmPointerKhr);
        clGetICDLoaderInfoOCLICD (
            name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::IcdLoader);
        clGetAcceleratorInfoINTEL (
            accelerator: Accelerator, name: QueryName, size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::AcceleratorIntel);
        clGetDeviceImageInfoQCOM (
            device: DeviceId, width: usize, height: usize, format: ImageFormat, name: QueryName,
            size: AnswerSize, value: AnswerOut, size_ret: SizeOut,
        ) -> Status, Query(Function::DeviceImageQcom);
    }

    // cl_khr_command_buffer from revision 0.9.5, which gave every command a property list.
    CommandsWithProperties {
        clCommandBarrierWithWaitListKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyBufferKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, src: Mem, dst: Mem,
            src_offset: usize, dst_offset: usize, size: usize, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyBufferRectKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, src: Mem, dst: Mem,
            src_origin: Triple, dst_origin: Triple, region: Triple, src_row_pitch: usize,
            src_slice_pitch: usize, dst_row_pitch: usize, dst_slice_pitch: usize, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyBufferToImageKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, src: Mem, dst: Mem,
            src_offset: usize, dst_origin: Triple, region: Triple, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyImageKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, src: Mem, dst: Mem,
            src_origin: Triple, dst_origin: Triple, region: Triple, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyImageToBufferKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, src: Mem, dst: Mem,
            src_origin: Triple, region: Triple, dst_offset: usize, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandFillBufferKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, buffer: Mem,
            pattern: Pointer, pattern_size: usize, offset: usize, size: usize, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandFillImageKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, image: Mem, color: Pointer,
            origin: Triple, region: Triple, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandSVMMemcpyKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, dst: Pointer, src: Pointer,
            size: usize, num_sync_points: Count, sync_points: SyncPoints, sync_point: *mut u32,
            command: *mut Handle,
        ) -> Status;
        clCommandSVMMemFillKHR (
            command_buffer: CommandBuffer, queue: Queue, properties: Properties, ptr: Pointer,
            pattern: Pointer, pattern_size: usize, size: usize, num_sync_points: Count,
            sync_points: SyncPoints, sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clUpdateMutableCommandsKHR (
            command_buffer: CommandBuffer, num_configs: Count, config_types: *const u32, configs: Addresses,
        ) -> Status;
    }

    // The same names in earlier revisions.
    CommandsWithoutProperties {
        clCommandBarrierWithWaitListEarly named "clCommandBarrierWithWaitListKHR" (
            command_buffer: CommandBuffer, queue: Queue, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyBufferEarly named "clCommandCopyBufferKHR" (
            command_buffer: CommandBuffer, queue: Queue, src: Mem, dst: Mem, src_offset: usize,
            dst_offset: usize, size: usize, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyBufferRectEarly named "clCommandCopyBufferRectKHR" (
            command_buffer: CommandBuffer, queue: Queue, src: Mem, dst: Mem, src_origin: Triple,
            dst_origin: Triple, region: Triple, src_row_pitch: usize, src_slice_pitch: usize,
            dst_row_pitch: usize, dst_slice_pitch: usize, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyBufferToImageEarly named "clCommandCopyBufferToImageKHR" (
            command_buffer: CommandBuffer, queue: Queue, src: Mem, dst: Mem, src_offset: usize,
            dst_origin: Triple, region: Triple, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyImageEarly named "clCommandCopyImageKHR" (
            command_buffer: CommandBuffer, queue: Queue, src: Mem, dst: Mem, src_origin: Triple,
            dst_origin: Triple, region: Triple, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandCopyImageToBufferEarly named "clCommandCopyImageToBufferKHR" (
            command_buffer: CommandBuffer, queue: Queue, src: Mem, dst: Mem, src_origin: Triple,
            region: Triple, dst_offset: usize, num_sync_points: Count, sync_points: SyncPoints,
            sync_point: *mut u32, command: *mut Handle,
        ) -> Status;
        clCommandFillBufferEarly named "clCommandFillBufferKHR" (
            command_buffer: CommandBuffer, queue: Queue, buffer: Mem, pattern: Pointer, pattern_size: usize,
            offset: usize, size: usize, num_sync_points: Count, sync_points: SyncPoints, sync_point: *mut u32,
            command: *mut Handle,
        ) -> Status;
        clCommandFillImageEarly named "clCommandFillImageKHR" (
            command_buffer: CommandBuffer, queue: Queue, image: Mem, color: Pointer, origin: Triple,
            region: Triple, num_sync_points: Count, sync_points: SyncPoints, sync_point: *mut u32,
            command: *mut Handle,
        ) -> Status;
    }
}
