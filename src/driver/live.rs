//! A driver's platforms and devices as plain answers, and the way from any object to its device.

use super::{Dispatch, Handle, QueryInputs, Question, can_copy};
use crate::event::Reply;
use crate::spec::table::*;
use crate::spec::types::{Element, POINTER};
use crate::spec::version::V1_2;
use crate::spec::{Answer, Answers, Function, Object, Snapshot, Status, Type, Value, read_int};
use cl_sys::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CUSTOM, CL_DEVICE_TYPE_DEFAULT};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// No machine has more platforms or devices, so a larger count is a driver's fault.
const LIST_LIMIT: u32 = 4096;

/// The view is made from this much of an answer. Real ones have a few thousand bytes.
const LEARNT_BYTES: usize = 4 << 20;
/// A list of one-letter names, split and copied a few times, takes this many times its size.
const WORST_CASE_COPIES: usize = 128;

/// A platform or device that is asked each query at most once.
pub struct Live<'a> {
    driver: &'a Dispatch,
    function: Function,
    pub handle: Handle,
    asked: RefCell<Snapshot>,
    /// The queries whose answer is too large, each with as much of it as we have.
    oversized: RefCell<BTreeMap<u32, Option<Answer>>>,
}

impl<'a> Live<'a> {
    /// # Safety
    /// `handle` is a platform or device of `driver`, as `function` says, and outlives this.
    pub unsafe fn new(driver: &'a Dispatch, function: Function, handle: Handle) -> Self {
        Self { driver, function, handle, asked: RefCell::default(), oversized: RefCell::default() }
    }

    pub fn question(&self, name: u32) -> Question {
        // SAFETY: `new`'s contract.
        unsafe { self.driver.question(self.function, self.handle, QueryInputs::None, name) }
    }

    pub fn asked(&self) -> Snapshot {
        self.asked.borrow().clone()
    }

    /// The queries whose answer is known only in part, or not at all.
    pub fn oversized(&self) -> Vec<u32> {
        self.oversized.borrow().keys().copied().collect()
    }

    fn learn(&self, query: u32) -> Option<Answer> {
        let question = self.question(query);
        let ty = question.query()?.ty;
        match question.whole(|fetched| decode_start(&fetched.reply, ty)).flatten() {
            Some(Decoded { answer, is_whole: true }) => {
                self.asked.borrow_mut().insert(query, answer.clone());
                Some(answer)
            }
            decoded => {
                let part = decoded.map(|decoded| decoded.answer);
                self.oversized.borrow_mut().insert(query, part.clone());
                part
            }
        }
    }
}

struct Decoded {
    answer: Answer,
    is_whole: bool,
}

/// `None` if there is no memory even for the start.
fn decode_start(reply: &Reply<'_>, ty: &Type) -> Option<Decoded> {
    let Some(bytes) = reply.bytes else {
        return Some(Decoded { answer: Err(reply.status), is_whole: true });
    };
    let start = start_of(bytes, ty);
    if !can_copy(start, WORST_CASE_COPIES) {
        return None;
    }
    Some(Decoded { answer: Ok(Value::decode(ty, start)), is_whole: start.len() == bytes.len() })
}

/// The whole entries, or words, among the first [`LEARNT_BYTES`].
fn start_of<'b>(bytes: &'b [u8], ty: &Type) -> &'b [u8] {
    if bytes.len() <= LEARNT_BYTES {
        return bytes;
    }
    let start = &bytes[..LEARNT_BYTES - LEARNT_BYTES % ty.element_size()];
    if ty.element == Element::Char
        && let Some(word_end) = start.iter().rposition(|byte| b" \0".contains(byte))
    {
        return &start[..word_end];
    }
    start
}

impl Question {
    pub fn answer(&self) -> Option<Answer> {
        const COPIES: usize = 4;
        let ty = self.query()?.ty;
        self.whole(|fetched| match fetched.reply.bytes {
            Some(bytes) => can_copy(bytes, COPIES).then(|| Ok(Value::decode(ty, bytes))),
            None => Some(Err(fetched.reply.status)),
        })?
    }

    /// A scalar, or the first entry of a list of handles. Allocates nothing.
    pub fn first_word(&self) -> Option<u64> {
        let width = self.query().map_or(POINTER, |query| query.ty.element_size());
        self.whole(|fetched| {
            if !fetched.reply.unwritten.is_empty() {
                return None;
            }
            fetched.reply.bytes?.get(..width).map(read_int)
        })?
    }
}

impl Answers for Live<'_> {
    fn answer(&self, query: u32) -> Option<Answer> {
        if let Some(known) = self.asked.borrow().get(&query) {
            return Some(known.clone());
        }
        if let Some(part) = self.oversized.borrow().get(&query) {
            return part.clone();
        }
        self.learn(query)
    }
}

pub struct LivePlatform<'a> {
    pub platform: Live<'a>,
    pub devices: Vec<Live<'a>>,
    /// How many of them `CL_DEVICE_TYPE_ALL` gives. Older drivers leave custom devices out.
    pub in_all: usize,
    pub default: Option<usize>,
}

impl<'a> LivePlatform<'a> {
    /// # Safety
    /// `handle` is a platform of `driver`.
    pub unsafe fn without_devices(driver: &'a Dispatch, handle: Handle) -> Self {
        // SAFETY: the caller's contract.
        let platform = unsafe { Live::new(driver, Function::Platform, handle) };
        Self { platform, devices: Vec::new(), in_all: 0, default: None }
    }

    /// # Safety
    /// `handle` is a platform of `driver`.
    pub unsafe fn new(driver: &'a Dispatch, handle: Handle) -> Self {
        // SAFETY: the caller's contract; the devices are the driver's own, and live as long.
        unsafe {
            let platform = Live::new(driver, Function::Platform, handle);
            let mut devices = driver.devices(handle, CL_DEVICE_TYPE_ALL);
            let in_all = devices.len();
            if platform.version(CL_PLATFORM_VERSION) >= Some(V1_2) {
                let mut custom = driver.devices(handle, CL_DEVICE_TYPE_CUSTOM);
                custom.retain(|device| !devices.contains(device));
                devices.extend(custom);
            }
            let named = driver.devices(handle, CL_DEVICE_TYPE_DEFAULT);
            let default = devices.iter().position(|device| named.first() == Some(device));
            let devices =
                devices.into_iter().map(|device| Live::new(driver, Function::Device, device)).collect();
            Self { platform, devices, in_all, default }
        }
    }
}

impl Handle {
    /// The two calls of an enumeration. Empty if either fails.
    pub fn list(enumerate: impl Fn(u32, *mut Self, *mut u32) -> Status) -> Vec<Self> {
        let mut count = 0;
        if !enumerate(0, std::ptr::null_mut(), &raw mut count).is_ok() || !(1..=LIST_LIMIT).contains(&count) {
            return Vec::new();
        }
        let mut list = vec![Self::NULL; count as usize];
        if !enumerate(count, list.as_mut_ptr(), &raw mut count).is_ok() {
            return Vec::new();
        }
        list.retain(|handle| !handle.is_null());
        list
    }
}

impl Dispatch {
    /// # Safety
    /// As for [`Question::new`].
    pub unsafe fn question(
        &self,
        function: Function,
        object: Handle,
        arguments: QueryInputs,
        name: u32,
    ) -> Question {
        // SAFETY: the entry is that of `function`; the rest is the caller's contract.
        unsafe { Question::new(self.info_entry(function), function, object, arguments, name) }
    }

    /// # Safety
    /// `platform` is one of this driver's.
    pub unsafe fn devices(&self, platform: Handle, kind: u64) -> Vec<Handle> {
        // SAFETY: the caller's contract, and `list` passes valid outputs.
        Handle::list(|capacity, list, count| unsafe {
            self.clGetDeviceIDs(platform, kind, capacity, list, count)
        })
    }

    /// The handle that a query gives, or the first of its list.
    ///
    /// # Safety
    /// `object` is valid for `function`.
    pub unsafe fn related(&self, function: Function, object: Handle, name: u32) -> Option<Handle> {
        // SAFETY: the caller's contract.
        let question = unsafe { self.question(function, object, QueryInputs::None, name) };
        let handle = Handle::from_address(super::quietly(|| question.first_word())? as usize);
        if handle.is_null() { None } else { Some(handle) }
    }

    /// A device that `object` belongs to. The driver is asked each time: with nothing kept per
    /// object, nothing grows and a reused handle inherits nothing.
    ///
    /// # Safety
    /// `object` is NULL or a valid object of that kind.
    pub unsafe fn device_of(&self, kind: Object, object: Handle) -> Option<Handle> {
        let (function, name, owner) = match kind {
            _ if object.is_null() => return None,
            Object::Device => return Some(object),
            Object::Context => (Function::Context, CL_CONTEXT_DEVICES, Object::Device),
            Object::Queue => (Function::CommandQueue, CL_QUEUE_DEVICE, Object::Device),
            Object::Mem => (Function::MemObject, CL_MEM_CONTEXT, Object::Context),
            Object::Sampler => (Function::Sampler, CL_SAMPLER_CONTEXT, Object::Context),
            Object::Program => (Function::Program, CL_PROGRAM_CONTEXT, Object::Context),
            Object::Kernel => (Function::Kernel, CL_KERNEL_CONTEXT, Object::Context),
            Object::Event => (Function::Event, CL_EVENT_CONTEXT, Object::Context),
            _ => return None,
        };
        // SAFETY: the caller's contract; the owner is the driver's own answer.
        unsafe { self.device_of(owner, self.related(function, object, name)?) }
    }
}
