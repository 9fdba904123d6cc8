//! The limits of devices as the application is shown them, learnt when a check first needs them.

use super::plan::Treatment;
use super::{Device, Platform, World};
use crate::driver::{ENTRY_POINTS, Live, quietly};
use crate::os::{self, Lock, PerProcess};
use crate::spec::limits::{Limits, PlatformSupport};
use crate::spec::table::{CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, CL_PLATFORM_NAME};
use crate::spec::{Answer, Answers, Function, Query};
use crate::view::kernels::c_versions;

struct Shown<'a> {
    device: &'a Device,
    driver: Live<'a>,
}

impl Answers for Shown<'_> {
    fn answer(&self, query: u32) -> Option<Answer> {
        let row = Query::find(Function::Device, query)?;
        let levels = &self.device.scope.levels;
        match &self.device.scope.plans[row.index()].treatment {
            _ if !levels.shown.permits(row) => None,
            Treatment::Stored(stored) => Some(stored.answer.clone()),
            Treatment::Pass if levels.real.permits(row) => self.driver.answer(query),
            _ => None,
        }
    }
}

impl World {
    pub fn limits(&self, device: &Device) -> Option<&'static Limits> {
        if device.limits.get().is_none() {
            // Racing threads each learn the same, and one of them is kept.
            os::with_ample_stack(|| {
                let learnt = quietly(|| self.learn_limits(device));
                device.limits.replace(None, os::keep(Box::new(learnt)));
            });
        }
        device.limits.get()
    }

    fn learn_limits(&self, device: &Device) -> Limits {
        let platform = &self.platforms[device.platform];
        // SAFETY: it is a root device of that driver.
        let driver = unsafe { Live::new(platform.driver, Function::Device, device.handle) };
        // SAFETY: and this is its platform.
        let platform_name = unsafe { Live::new(platform.driver, Function::Platform, platform.handle) }
            .label(CL_PLATFORM_NAME);
        let (shown, level) = (Shown { device, driver }, &device.scope.levels.shown);
        let is_pocl = platform_name == "Portable Computing Language";
        let is_rusticl = platform_name == "rusticl";
        let is_intel = platform_name.starts_with("Intel(R)");
        Limits {
            name: device.scope.name.clone(),
            real_version: device.scope.levels.real.version,
            is_cpu: Limits::is_cpu(&shown.driver),
            c_versions: c_versions(&shown, level),
            platform: PlatformSupport {
                shown: platform.scope.levels.shown.version,
                real: platform.scope.levels.real.version,
                is_slot_empty: empty_slots(platform, device).unwrap_or_default(),
                aborts_past_local_memory: is_pocl,
                may_fail_with_argument_info: platform_name == "NVIDIA CUDA",
                mishandles_sub_buffers: is_pocl || is_rusticl,
                refuses_images_on_host_memory: is_rusticl
                    && shown.driver.int(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT).unwrap_or(0) == 0,
                completes_empty_flags: is_pocl || is_intel,
                uses_host_memory_in_place: is_pocl || is_rusticl || is_intel,
            },
            ..Limits::read(&shown, level)
        }
    }
}

/// `None` if there is no table, or if a loader does not go by it.
fn empty_slots(platform: &Platform, device: &Device) -> Option<Vec<bool>> {
    let table = os::word_at(platform.handle.address())?;
    if os::word_at(device.handle.address()) != Some(table) {
        return None;
    }
    // A `cl_khr_icd` 2.0 driver has a tag there, which is no address.
    os::word_at(os::word_at(table)?)?;
    let version = platform.scope.levels.real.version?;
    let entry = |index: usize| os::word_at(table + index * size_of::<usize>());
    Some(ENTRY_POINTS.iter().map(|slot| slot.since <= version && entry(slot.index) == Some(0)).collect())
}

/// A list that is never freed, so that objects can share it. There is one per set of root devices.
pub fn device_set(devices: &[&'static Limits]) -> &'static [&'static Limits] {
    static SETS: PerProcess<Lock<Vec<&'static [&'static Limits]>>> = PerProcess::new();
    let is_in = |list: &[&Limits], device: &Limits| list.iter().any(|&other| std::ptr::eq(other, device));
    let mut distinct = Vec::new();
    for &device in devices {
        if !is_in(&distinct, device) {
            distinct.push(device);
        }
    }
    let mut sets = SETS.get_or_make(Lock::default).lock();
    let is_same = |set: &&&[&Limits]| set.len() == distinct.len() && distinct.iter().all(|it| is_in(set, it));
    if let Some(set) = sets.iter().find(is_same) {
        return set;
    }
    let set = os::keep(Box::new(distinct));
    sets.push(set);
    set
}
