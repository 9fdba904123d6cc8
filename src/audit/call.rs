//! One call into a driver, as data: the worker announces it, a report names it, and a reproducer
//! spells it in C.

use super::object_kind::ObjectKind;
use crate::event::{Finding, Severity};
use crate::rules::catalog::REFUSED_BY_LOADER;
use crate::spec::context_properties::Property;
use crate::spec::table::CL_PROGRAM_BINARIES;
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
}

/// `clGetDeviceIDs`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enumeration {
    pub kind: u64,
    pub capacity: u32,
    pub list: bool,
    pub count: bool,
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
    pub user_data: bool,
    pub errcode: bool,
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
    /// The loader's call that shows it: the function, and the arguments.
    pub fn call(self) -> (&'static str, &'static str) {
        match self {
            Self::ExactName => ("dlopen", "the text of the .icd file"),
            Self::ListByLookup => ("clGetExtensionFunctionAddress", "clIcdGetPlatformIDsKHR"),
            Self::ListWithoutCount => ("clIcdGetPlatformIDsKHR", "count, list, NULL"),
            Self::InfoByName => ("clGetExtensionFunctionAddress", "clGetPlatformInfo"),
            Self::BothTags => ("clIcdGetPlatformIDsKHR", "the platform's dispatch table"),
            Self::Icd2Functions => ("clGetExtensionFunctionAddress", "the functions of cl_khr_icd 2.0"),
            Self::Extension => ("clGetPlatformInfo", "platform, CL_PLATFORM_EXTENSIONS"),
            Self::Suffix => ("clGetPlatformInfo", "platform, CL_PLATFORM_ICD_SUFFIX_KHR"),
            Self::Unloadable => ("clGetPlatformInfo", "platform, CL_PLATFORM_UNLOADABLE_KHR"),
        }
    }

    pub fn fault(self, platform: usize, message: impl Into<String>) -> Fault {
        let step = Step { place: Place { platform, device: None }, call: DriverCall::Loader(self) };
        Fault::new(step, REFUSED_BY_LOADER.found(message), Vec::new())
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
            Self::Loader(need) => need.call().0,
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

    /// Whether it may start a driver or run a compiler, which takes far longer than a query.
    pub fn is_slow(&self) -> bool {
        use ObjectKind::*;
        let fetches_binaries =
            matches!(self.query(), Some(CL_PROGRAM_BINARIES | crate::spec::table::CL_PROGRAM_BINARY_SIZES));
        fetches_binaries || matches!(self, Self::Load | Self::Make(BuiltProgram | SharedProgram | Kernel))
    }

    /// The arguments, much as C would spell them.
    pub fn arguments(&self) -> String {
        match self {
            Self::Load | Self::EntryPoint(_) => String::new(),
            Self::Loader(need) => need.call().1.into(),
            Self::List => "platform".into(),
            Self::Make(subject) => format!("to make the {}", subject.name()),
            Self::Query(InfoCall { subject, function, name, index, offer }) => {
                let index =
                    if *function == Function::KernelArg { format!("{index}, ") } else { String::new() };
                let (buffer, size_ret) = (or_null(offer.buffer, "buffer"), or_null(offer.size_ret, "&size"));
                format!(
                    "{}, {index}{}, {}, {buffer}, {size_ret}",
                    subject.name(),
                    Query::name_of(*name),
                    offer.size
                )
            }
            Self::Binaries { subject, null_entries } => {
                format!("{}, CL_PROGRAM_BINARIES, {{{}}}", subject.name(), or_null(!null_entries, "binary"))
            }
            Self::Devices(Enumeration { kind, capacity, list, count }) => {
                format!(
                    "platform, {}, {capacity}, {}, {}",
                    type_name(*kind),
                    or_null(*list, "list"),
                    or_null(*count, "&count")
                )
            }
            Self::Context(ContextCreation { properties, members, user_data, errcode }) => {
                let pair = |&(name, value): &(usize, Option<usize>)| {
                    let value = value.map_or_else(|| "platform".into(), |value| (value as isize).to_string());
                    format!("{}, {value}, ", Property::name_of(name))
                };
                let list = format!("{{{}0}}", properties.iter().map(pair).collect::<String>());
                let members = match members {
                    ContextDevices::OfType(kind) => type_name(*kind),
                    ContextDevices::Listed(devices) => {
                        let names: Vec<&str> = devices.iter().map(|&real| or_null(real, "device")).collect();
                        format!("{}, {{{}}}", names.len(), names.join(", "))
                    }
                };
                let (user_data, errcode) = (or_null(*user_data, "user_data"), or_null(*errcode, "&status"));
                format!("{}, {members}, NULL, {user_data}, {errcode}", or_null(!properties.is_empty(), &list))
            }
        }
    }
}

impl std::fmt::Display for DriverCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}({})", self.function(), self.arguments())
    }
}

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
