//! One call into a driver, as data: the worker announces it, a report names it, and a reproducer
//! spells it in C.

use super::object_kind::ObjectKind;
use crate::event::{Finding, Severity};
use crate::rules::audit as rules;
use crate::spec::context_properties::Property;
use crate::spec::table::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES};
use crate::spec::text::type_name;
use crate::spec::{Function, Query, Status};
use serde::{Deserialize, Serialize};

/// A platform or device, by its position in its own driver's lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub platform: usize,
    pub device: Option<usize>,
}

/// The last three arguments of an info call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub size: usize,
    pub buffer: bool,
    pub size_ret: bool,
}

impl Offer {
    pub const PROBE: Self = Self { size: 0, buffer: false, size_ret: true };

    pub fn of(size: usize) -> Self {
        Self { size, buffer: true, size_ret: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct InfoCall {
    /// The object that is asked.
    pub subject: ObjectKind,
    pub function: Function,
    pub name: u32,
    /// The argument's index, for `clGetKernelArgInfo`.
    pub index: u32,
    pub offer: Offer,
}

impl InfoCall {
    pub fn new(subject: ObjectKind, function: Function, name: u32) -> Self {
        Self { subject, function, name, index: 0, offer: Offer::PROBE }
    }

    pub fn row(self) -> Option<&'static Query> {
        Query::find(self.function, self.name)
    }

    pub fn offering(self, offer: Offer) -> Self {
        Self { offer, ..self }
    }

    fn arguments(self) -> String {
        let object = self.subject.name();
        let index =
            if self.function == Function::KernelArg { format!("{}, ", self.index) } else { String::new() };
        let query = Query::name_of(self.name);
        let buffer = or_null(self.offer.buffer, "buffer");
        let size_ret = or_null(self.offer.size_ret, "&size");
        format!("{object}, {index}{query}, {}, {buffer}, {size_ret}", self.offer.size)
    }
}

/// `clGetDeviceIDs`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enumeration {
    /// The device type.
    pub kind: u64,
    pub capacity: u32,
    /// Whether `devices` is given, and not NULL.
    pub list: bool,
    /// Likewise `num_devices`.
    pub count: bool,
}

impl Enumeration {
    fn arguments(self) -> String {
        let list = or_null(self.list, "list");
        let count = or_null(self.count, "&count");
        format!("platform, {}, {}, {list}, {count}", type_name(self.kind), self.capacity)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ContextDevices {
    /// Each entry is the device, or else NULL.
    Listed(Vec<bool>),
    OfType(u64),
}

/// `clCreateContext` or `clCreateContextFromType`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContextCreation {
    /// A value of `None` is the platform. No entry at all is a NULL list.
    pub properties: Vec<(usize, Option<usize>)>,
    pub members: ContextDevices,
    /// Whether `user_data` is given, and not NULL.
    pub user_data: bool,
    /// Likewise `errcode_ret`.
    pub errcode: bool,
}

impl ContextCreation {
    fn arguments(&self) -> String {
        let mut pairs = String::new();
        for &(name, value) in &self.properties {
            let value = value.map_or_else(|| "platform".into(), |value| (value as isize).to_string());
            pairs += &format!("{}, {value}, ", Property::name_of(name));
        }
        let properties = if pairs.is_empty() { "NULL".into() } else { format!("{{{pairs}0}}") };
        let devices = match &self.members {
            ContextDevices::OfType(bits) => type_name(*bits),
            ContextDevices::Listed(entries) => {
                let names: Vec<&str> =
                    entries.iter().map(|&is_device| or_null(is_device, "device")).collect();
                format!("{}, {{{}}}", names.len(), names.join(", "))
            }
        };
        let user_data = or_null(self.user_data, "user_data");
        let errcode = or_null(self.errcode, "&status");
        format!("{properties}, {devices}, NULL, {user_data}, {errcode}")
    }
}

/// A step that ICD loaders take, and that a driver must pass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LoaderStep {
    ExactName,
    ListByLookup,
    ListWithoutCount,
    InfoByName,
    BothTags,
    Icd2Functions,
    Extension,
    Suffix,
    Unloadable,
}

impl LoaderStep {
    pub fn function(self) -> &'static str {
        match self {
            Self::ExactName => "dlopen",
            Self::ListByLookup | Self::InfoByName | Self::Icd2Functions => "clGetExtensionFunctionAddress",
            Self::ListWithoutCount | Self::BothTags => "clIcdGetPlatformIDsKHR",
            Self::Extension | Self::Suffix | Self::Unloadable => "clGetPlatformInfo",
        }
    }

    fn arguments(self) -> &'static str {
        match self {
            Self::ExactName => "the text of the .icd file",
            Self::ListByLookup => "clIcdGetPlatformIDsKHR",
            Self::ListWithoutCount => "count, list, NULL",
            Self::InfoByName => "clGetPlatformInfo",
            Self::BothTags => "the platform's dispatch table",
            Self::Icd2Functions => "the functions of cl_khr_icd 2.0",
            Self::Extension => "platform, CL_PLATFORM_EXTENSIONS",
            Self::Suffix => "platform, CL_PLATFORM_ICD_SUFFIX_KHR",
            Self::Unloadable => "platform, CL_PLATFORM_UNLOADABLE_KHR",
        }
    }

    pub fn fault(self, platform: usize, message: impl Into<String>) -> Fault {
        let step = Step { place: Place { platform, device: None }, call: DriverCall::Loader(self) };
        Fault::new(step, rules::refused_by_loader(message.into()), Vec::new())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DriverCall {
    Load,
    /// Finding a platform's functions and devices.
    List,
    Make(ObjectKind),
    Query(InfoCall),
    /// `CL_PROGRAM_BINARIES` with room for each binary, or with NULL entries.
    Binaries {
        subject: ObjectKind,
        null_entries: bool,
    },
    Devices(Enumeration),
    Context(ContextCreation),
    EntryPoint(String),
    /// A step that a loader takes.
    Loader(LoaderStep),
}

pub fn or_null(given: bool, name: &str) -> &str {
    if given { name } else { "NULL" }
}

impl DriverCall {
    pub fn function(&self) -> &str {
        match self {
            Self::Load => "clIcdGetPlatformIDsKHR",
            Self::List | Self::Devices(_) => "clGetDeviceIDs",
            Self::Make(subject) => subject.creator(),
            Self::Query(ask) => ask.function.name(),
            Self::Binaries { .. } => Function::Program.name(),
            Self::Context(ContextCreation { members: ContextDevices::Listed(_), .. }) => "clCreateContext",
            Self::Context(_) => "clCreateContextFromType",
            Self::EntryPoint(name) => name,
            Self::Loader(step) => step.function(),
        }
    }

    pub fn query(&self) -> Option<u32> {
        match self {
            Self::Query(ask) => Some(ask.name),
            Self::Binaries { .. } => Some(CL_PROGRAM_BINARIES),
            _ => None,
        }
    }

    pub fn subject(&self) -> ObjectKind {
        match self {
            Self::Make(subject) | Self::Binaries { subject, .. } | Self::Query(InfoCall { subject, .. }) => {
                *subject
            }
            Self::Context(ContextCreation { members: ContextDevices::Listed(_), .. }) => ObjectKind::Device,
            _ => ObjectKind::Platform,
        }
    }

    /// Whether it comes before the driver has named a platform.
    pub fn is_start_up(&self) -> bool {
        matches!(self, Self::Load | Self::List)
    }

    /// Whether it may start a driver or run a compiler, which takes far longer than a query.
    pub fn is_slow(&self) -> bool {
        use ObjectKind::*;
        let fetches_binaries = matches!(self.query(), Some(CL_PROGRAM_BINARIES | CL_PROGRAM_BINARY_SIZES));
        fetches_binaries || matches!(self, Self::Load | Self::Make(BuiltProgram | SharedProgram | Kernel))
    }

    /// The arguments, much as C would spell them.
    pub fn arguments(&self) -> String {
        match self {
            Self::Load | Self::EntryPoint(_) => String::new(),
            Self::Loader(step) => step.arguments().into(),
            Self::List => "platform".into(),
            Self::Make(subject) => format!("to make the {}", subject.name()),
            Self::Query(ask) => ask.arguments(),
            Self::Binaries { subject, null_entries } => {
                format!("{}, CL_PROGRAM_BINARIES, {{{}}}", subject.name(), or_null(!null_entries, "binary"))
            }
            Self::Devices(enumeration) => enumeration.arguments(),
            Self::Context(creation) => creation.arguments(),
        }
    }
}

impl std::fmt::Display for DriverCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({})", self.function(), self.arguments())
    }
}

/// A call, and where it is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub place: Place,
    pub call: DriverCall,
}

/// A call and what came of it. For an enumeration, the size is the count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observed {
    pub call: DriverCall,
    pub status: Status,
    pub size: Option<usize>,
    pub bytes: Option<Vec<u8>>,
    pub overrun: usize,
}

impl Observed {
    pub fn new(call: DriverCall, status: Status, size: Option<usize>) -> Self {
        Self { call, status, size, bytes: None, overrun: 0 }
    }
}

/// A finding, with what a reproducer needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub step: Step,
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    /// Other queries that the rule compares.
    pub related: Vec<u32>,
    /// The calls that show it, the step's own first. None for a crash or a hang.
    pub evidence: Vec<Observed>,
    /// For a rule about values: what it asks for, as a C condition.
    pub requirement: Option<String>,
}

impl Fault {
    pub fn new(step: Step, finding: Finding, evidence: Vec<Observed>) -> Self {
        let Finding { rule, severity, message, queries, .. } = finding;
        let related = queries.into_iter().skip(1).collect();
        Self { step, rule: rule.id.into(), severity, message, related, evidence, requirement: None }
    }
}
