//! What the specification prescribes for each object, given how `worker/create.rs` makes it.

use super::object_kind::{ARG_INFO_OPTION, ObjectKind, SOURCE};
use crate::event::Finding;
use crate::rules::audit as rules;
use crate::spec::context_properties::PLATFORM;
use crate::spec::features::Feature;
use crate::spec::query::{GROWS, MAY_BE_UNDEFINED, REVISED, VOLATILE};
use crate::spec::table::*;
use crate::spec::types::Element;
use crate::spec::version::*;
use crate::spec::{Answers, Function, Level, Query, Status};
use cl_sys as cl;

#[derive(Clone, Copy, Debug)]
pub enum ExpectedElement {
    Number(u64),
    Object(ObjectKind),
}

#[derive(Clone, Debug)]
pub enum ExpectedAnswer {
    /// Exactly these elements.
    Exactly(Vec<ExpectedElement>),
    /// No element, or a single 0.
    EmptyOrZero,
    /// So many elements, of any value.
    Length(usize),
    AtMost(u64),
    Text(&'static str),
    Fails(Status),
    /// Either is legal.
    FailsOrFalse(Status),
    /// The specification does not say, so even a refusal is legal.
    Unspecified,
}

#[derive(Clone, Debug)]
pub struct Expected {
    pub wanted: ExpectedAnswer,
    /// Another answer is only a warning: the specification's text has changed, or the CTS accepts more.
    pub weak: bool,
}

fn numbers<const N: usize>(values: [u64; N]) -> ExpectedAnswer {
    ExpectedAnswer::Exactly(values.map(ExpectedElement::Number).into())
}

fn number(value: impl Into<u64>) -> ExpectedAnswer {
    numbers([value.into()])
}

fn object(kind: ObjectKind) -> ExpectedAnswer {
    ExpectedAnswer::Exactly(vec![ExpectedElement::Object(kind)])
}

/// `context_devices` counts the devices of the shared context.
pub fn expected(
    kind: ObjectKind,
    row: &Query,
    device: &dyn Answers,
    level: &Level,
    context_devices: usize,
) -> Option<Expected> {
    use ObjectKind::*;
    let zero = number(0_u32);
    let empty = numbers([]);
    let weak_if = |weak: bool, wanted: ExpectedAnswer| Some(Expected { wanted, weak });
    let has = |name: &str| Feature::by_name(name).is_some_and(|feature| feature.present(device, level));
    let members = if matches!(kind, SharedContext | SharedProgram) { context_devices } else { 1 };
    let equally = cl::CL_DEVICE_PARTITION_EQUALLY as u64;
    let wanted = match (row.value, kind) {
        (CL_DEVICE_PLATFORM, _) => object(Platform),
        (CL_DEVICE_PARENT_DEVICE, Device) => zero,
        (CL_DEVICE_PARENT_DEVICE, _) => object(Device),
        (CL_DEVICE_REFERENCE_COUNT, Device) | (CL_DEVICE_MAX_COMPUTE_UNITS, SubDevice) => number(1_u32),
        (CL_DEVICE_PARTITION_TYPE, Device) => ExpectedAnswer::EmptyOrZero,
        (CL_DEVICE_PARTITION_TYPE, _) => numbers([equally, 1, 0]),

        (CL_CONTEXT_NUM_DEVICES | CL_PROGRAM_NUM_DEVICES, _) => number(members as u64),
        (CL_CONTEXT_DEVICES | CL_PROGRAM_DEVICES, _) if members == 1 => object(Device),
        (CL_CONTEXT_DEVICES | CL_PROGRAM_DEVICES | CL_PROGRAM_BINARY_SIZES | CL_PROGRAM_BINARIES, _) => {
            ExpectedAnswer::Length(members)
        }
        (CL_CONTEXT_PROPERTIES, ContextWithProperties) => ExpectedAnswer::Exactly(vec![
            ExpectedElement::Number(PLATFORM as u64),
            ExpectedElement::Object(Platform),
            ExpectedElement::Number(0),
        ]),
        (CL_CONTEXT_PROPERTIES, _) if level.below(V2_2) => ExpectedAnswer::EmptyOrZero,
        (CL_CONTEXT_PROPERTIES, _) => return weak_if(true, empty),
        (CL_PROGRAM_CONTEXT, SharedProgram) => object(SharedContext),
        (
            CL_QUEUE_CONTEXT
            | CL_MEM_CONTEXT
            | CL_SAMPLER_CONTEXT
            | CL_PROGRAM_CONTEXT
            | CL_KERNEL_CONTEXT
            | CL_EVENT_CONTEXT
            | CL_SEMAPHORE_CONTEXT_KHR
            | CL_COMMAND_BUFFER_CONTEXT_KHR,
            _,
        ) => object(Context),

        (CL_QUEUE_DEVICE, _) => object(Device),
        (CL_QUEUE_PROPERTIES, Queue | QueueWithProperties) => number(cl::CL_QUEUE_PROFILING_ENABLE),
        (CL_QUEUE_PROPERTIES_ARRAY, Queue) => empty,
        (CL_QUEUE_PROPERTIES_ARRAY, QueueWithProperties) => {
            numbers([CL_QUEUE_PROPERTIES.into(), cl::CL_QUEUE_PROFILING_ENABLE, 0])
        }
        (CL_QUEUE_SIZE, Queue | QueueWithProperties) => {
            return weak_if(level.below(V3_0), ExpectedAnswer::Fails(Status::INVALID_COMMAND_QUEUE));
        }
        (CL_QUEUE_DEVICE_DEFAULT, _) if has("device-enqueue") => ExpectedAnswer::Unspecified,
        (CL_QUEUE_DEVICE_DEFAULT, _) => zero,

        (CL_MEM_TYPE, _) => number(match kind {
            Image1d => cl::CL_MEM_OBJECT_IMAGE1D,
            Image2d => cl::CL_MEM_OBJECT_IMAGE2D,
            Image3d => cl::CL_MEM_OBJECT_IMAGE3D,
            ImageArray => cl::CL_MEM_OBJECT_IMAGE2D_ARRAY,
            Pipe => cl::CL_MEM_OBJECT_PIPE,
            _ => cl::CL_MEM_OBJECT_BUFFER,
        }),
        (CL_MEM_FLAGS, Buffer) => number(cl::CL_MEM_READ_WRITE),
        (CL_MEM_FLAGS, SubBuffer) => return weak_if(level.below(V1_2), number(cl::CL_MEM_READ_WRITE)),
        (CL_MEM_FLAGS, HostBuffer) => number(cl::CL_MEM_READ_WRITE | cl::CL_MEM_USE_HOST_PTR),
        (CL_MEM_FLAGS, Image1d | Image2d | Image3d | ImageArray) => number(cl::CL_MEM_READ_ONLY),
        (CL_MEM_SIZE, Buffer) => number(65536_u32),
        (CL_MEM_SIZE, SubBuffer) => number(1024_u32),
        (CL_MEM_HOST_PTR, HostBuffer) => object(HostMemory),
        (CL_MEM_ASSOCIATED_MEMOBJECT, SubBuffer) => object(Buffer),
        (CL_MEM_OFFSET, SubBuffer) => number(32768_u32),
        (
            CL_MEM_HOST_PTR
            | CL_MEM_ASSOCIATED_MEMOBJECT
            | CL_MEM_OFFSET
            | CL_MEM_MAP_COUNT
            | CL_MEM_USES_SVM_POINTER,
            _,
        ) => zero,
        (CL_MEM_PROPERTIES | CL_PIPE_PROPERTIES | CL_PROGRAM_IL, _) | (CL_SAMPLER_PROPERTIES, Sampler) => {
            empty
        }

        (CL_IMAGE_FORMAT, _) => numbers([cl::CL_RGBA.into(), cl::CL_UNORM_INT8.into()]),
        (CL_IMAGE_ELEMENT_SIZE | CL_PIPE_PACKET_SIZE, _) | (CL_IMAGE_DEPTH, Image3d) => number(4_u32),
        (CL_IMAGE_WIDTH | CL_PIPE_MAX_PACKETS, _) => number(16_u32),
        (CL_IMAGE_HEIGHT, Image2d | Image3d | ImageArray) => number(8_u32),
        (CL_IMAGE_ARRAY_SIZE, ImageArray) => number(2_u32),
        (
            CL_IMAGE_HEIGHT
            | CL_IMAGE_DEPTH
            | CL_IMAGE_ARRAY_SIZE
            | CL_IMAGE_BUFFER
            | CL_IMAGE_NUM_MIP_LEVELS
            | CL_IMAGE_NUM_SAMPLES,
            _,
        )
        | (CL_IMAGE_SLICE_PITCH, Image1d | Image2d) => zero,

        (CL_SAMPLER_NORMALIZED_COORDS, _) => number(kind == Sampler),
        (CL_SAMPLER_ADDRESSING_MODE, _) => number(cl::CL_ADDRESS_CLAMP),
        (CL_SAMPLER_FILTER_MODE, Sampler) => number(cl::CL_FILTER_LINEAR),
        (CL_SAMPLER_FILTER_MODE, _) => number(cl::CL_FILTER_NEAREST),
        (CL_SAMPLER_PROPERTIES, _) => numbers([CL_SAMPLER_NORMALIZED_COORDS.into(), 0, 0]),

        (CL_PROGRAM_SOURCE, _) => ExpectedAnswer::Text(SOURCE),
        (CL_PROGRAM_NUM_KERNELS | CL_PROGRAM_KERNEL_NAMES, UnbuiltProgram) => {
            ExpectedAnswer::Fails(Status(cl::CL_INVALID_PROGRAM_EXECUTABLE))
        }
        (CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, UnbuiltProgram) => {
            // Only 2.2 has such constructors, so any other version knows the answer before a build.
            let status = Status(cl::CL_INVALID_PROGRAM_EXECUTABLE);
            let wanted = if level.version == Some(V2_2) {
                ExpectedAnswer::Fails(status)
            } else {
                ExpectedAnswer::FailsOrFalse(status)
            };
            return weak_if(true, wanted);
        }
        (
            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE
            | CL_PROGRAM_NUM_HOST_PIPES_INTEL
            | CL_PROGRAM_HOST_PIPE_NAMES_INTEL,
            UnbuiltProgram,
        ) => ExpectedAnswer::Unspecified,
        (CL_PROGRAM_BUILD_STATUS, UnbuiltProgram) => number(cl::CL_BUILD_NONE as u32),
        (CL_PROGRAM_BUILD_OPTIONS | CL_PROGRAM_BUILD_LOG, UnbuiltProgram) => ExpectedAnswer::Text(""),
        (CL_PROGRAM_BINARY_TYPE, UnbuiltProgram) => zero,
        (CL_PROGRAM_NUM_KERNELS, _) => number(1_u32),
        (CL_PROGRAM_KERNEL_NAMES | CL_KERNEL_FUNCTION_NAME, _) => ExpectedAnswer::Text("probe"),
        (
            CL_PROGRAM_BUILD_STATUS
            | CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT
            | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT,
            _,
        ) => zero,
        (CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, _) if !has("global-variables") => zero,
        (CL_PROGRAM_BUILD_OPTIONS, _) if level.at_least(V1_2) => ExpectedAnswer::Text(ARG_INFO_OPTION),
        (CL_PROGRAM_BINARY_TYPE, _) => number(cl::CL_PROGRAM_BINARY_TYPE_EXECUTABLE as u32),

        (CL_KERNEL_NUM_ARGS, _) => number(2_u32),
        (CL_KERNEL_PROGRAM, _) => object(BuiltProgram),
        (CL_KERNEL_ATTRIBUTES, _) => ExpectedAnswer::Text(""),
        (CL_KERNEL_ARG_ADDRESS_QUALIFIER, _) => number(cl::CL_KERNEL_ARG_ADDRESS_GLOBAL),
        (CL_KERNEL_ARG_ACCESS_QUALIFIER, _) => number(cl::CL_KERNEL_ARG_ACCESS_NONE),
        (CL_KERNEL_ARG_TYPE_NAME, _) => ExpectedAnswer::Text("int*"),
        (CL_KERNEL_ARG_TYPE_QUALIFIER, _) => zero,
        (CL_KERNEL_ARG_NAME, _) => ExpectedAnswer::Text("out"),
        (CL_KERNEL_WORK_GROUP_SIZE, _) => ExpectedAnswer::AtMost(device.int(CL_DEVICE_MAX_WORK_GROUP_SIZE)?),
        (CL_KERNEL_COMPILE_WORK_GROUP_SIZE, _) => numbers([0; 3]),
        (CL_KERNEL_GLOBAL_WORK_SIZE, _) if !device.is_custom_device() => {
            ExpectedAnswer::Fails(Status::INVALID_VALUE)
        }
        _ if row.function == Function::KernelSubGroup && level.at_least(V3_0) && !has("subgroups") => {
            ExpectedAnswer::Fails(Status::INVALID_OPERATION)
        }
        (CL_KERNEL_COMPILE_NUM_SUB_GROUPS, _) => zero,

        (CL_EVENT_COMMAND_QUEUE, UserEvent) | (CL_EVENT_COMMAND_EXECUTION_STATUS, Event) => zero,
        (CL_EVENT_COMMAND_QUEUE | CL_COMMAND_BUFFER_QUEUES_KHR, _) => object(Queue),
        (CL_EVENT_COMMAND_TYPE, Event) => number(cl::CL_COMMAND_WRITE_BUFFER),
        (CL_EVENT_COMMAND_TYPE, _) => number(cl::CL_COMMAND_USER),
        (CL_EVENT_COMMAND_EXECUTION_STATUS, _) => number(cl::CL_SUBMITTED as u32),
        (_, UserEvent) if row.function == Function::EventProfiling => {
            ExpectedAnswer::Fails(Status(cl::CL_PROFILING_INFO_NOT_AVAILABLE))
        }
        (CL_COMMAND_BUFFER_NUM_QUEUES_KHR | CL_SEMAPHORE_TYPE_KHR, _) => number(1_u32),
        (CL_MEM_ALLOC_BASE_PTR_INTEL, _) => object(Allocation),
        _ => return None,
    };
    weak_if(row.is(REVISED), wanted)
}

/// Whether two reads must give the same value.
pub fn is_stable(row: &Query) -> bool {
    // Structures may have padding, and pointers to strings no stated lifetime.
    !row.is(VOLATILE | GROWS | MAY_BE_UNDEFINED)
        && !matches!(row.ty.element, Element::Opaque(2..))
        && !row.ty.c_name.starts_with("const char*")
}

/// The status that a call must give.
#[derive(Clone, Copy, Debug)]
pub struct ExpectedStatus {
    pub status: Status,
    /// Another status is only a warning.
    pub weak: bool,
}

impl ExpectedStatus {
    pub const SUCCESS: Self = Self::strict(Status::SUCCESS);

    pub const fn strict(status: Status) -> Self {
        Self { status, weak: false }
    }

    pub const fn weak(status: Status) -> Self {
        Self { status, weak: true }
    }

    pub fn check(self, status: Status) -> Option<Finding> {
        Some(rules::status(self.status, status)?.weakened_if(self.weak))
    }
}
