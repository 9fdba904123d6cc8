//! A driver's platforms and devices as plain answers, and the way from any object to its device.

use super::{Arguments, Dispatch, Handle, Question, can_copy};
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
/// A list of one-letter names, split and copied a few times, grows by this much.
const GROWTH: usize = 128;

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
        unsafe { self.driver.question(self.function, self.handle, Arguments::None, name) }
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
        let mut is_whole = false;
        let fetched = question.whole(|fetched| {
            let Some(bytes) = fetched.reply.bytes else {
                is_whole = true;
                return Some(Err(fetched.reply.status));
            };
            let start = start_of(bytes, ty);
            if !can_copy(start, GROWTH) {
                return None;
            }
            is_whole = start.len() == bytes.len();
            Some(Ok(Value::decode(ty, start)))
        });
        let answer = fetched.flatten();
        match answer.clone() {
            Some(answer) if is_whole => _ = self.asked.borrow_mut().insert(query, answer),
            part => _ = self.oversized.borrow_mut().insert(query, part),
        }
        answer
    }
}

/// The whole entries, or words, among the first [`LEARNT_BYTES`].
fn start_of<'b>(bytes: &'b [u8], ty: &Type) -> &'b [u8] {
    if bytes.len() <= LEARNT_BYTES {
        return bytes;
    }
    let start = &bytes[..LEARNT_BYTES - LEARNT_BYTES % ty.element_size()];
    match ty.element {
        Element::Char => {
            &start[..start.iter().rposition(|byte| b" \0".contains(byte)).unwrap_or(start.len())]
        }
        _ => start,
    }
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
            fetched.reply.bytes.filter(|_| fetched.reply.unwritten.is_empty())?.get(..width).map(read_int)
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
        let listed = enumerate(count, list.as_mut_ptr(), &raw mut count).is_ok();
        list.retain(|handle| listed && !handle.is_null());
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
        arguments: Arguments,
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
        let question = unsafe { self.question(function, object, Arguments::None, name) };
        let word = super::quietly(|| question.first_word())?;
        Some(Handle::from_address(word as usize)).filter(|handle| !handle.is_null())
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
