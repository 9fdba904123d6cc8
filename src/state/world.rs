//! Every platform and device, with its view.

use super::PROCESS;
use super::learn::{Depth, Listing};
use super::plan::{Plan, ScalarCheck, Scope};
use super::scopes::{device_scope, platform_scope};
use crate::driver::{Dispatch, Handle, Live, LivePlatform};
use crate::os::Forever;
use crate::report::tally::Tally;
use crate::spec::limits::Limits;
use crate::spec::query::{Combine, ROW_COUNT};
use crate::spec::table::*;
use crate::spec::{Answers, Function, Object, Query, Snapshot};
use crate::view::{Arrangement, DeviceView, Policy, kernels};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64};

pub struct Device {
    pub handle: Handle,
    pub platform: usize,
    pub scope: Scope,
    /// Its type, as shown.
    pub kind: u64,
    pub in_all: bool,
    pub hidden: Option<String>,
    pub kernels: kernels::Limits,
    /// For the device that carries a profile: the profile's answers and the hardware's own.
    pub profile: Option<(Snapshot, Snapshot)>,
    pub(super) limits: Forever<Limits>,
}

pub struct Platform {
    pub handle: Handle,
    pub driver: &'static Dispatch,
    pub scope: Scope,
    pub hidden: Option<String>,
    /// Indices into [`World::devices`], as are `shown` and `default`.
    pub devices: Range<usize>,
    pub shown: Vec<usize>,
    pub default: Option<usize>,
    pub overrides_device_list: bool,
    /// The device types whose emptiness has been explained in the log.
    pub explained: AtomicU64,
    /// In icd mode, how often the loader has yet to count devices, to sort its platforms.
    pub loader_will_count: AtomicU32,
}

pub struct World {
    pub(super) depth: Depth,
    /// `None` if we lie below the loader.
    pub(super) loader: Option<&'static Dispatch>,
    /// The answers that it was made from, by platform and device.
    evidence: Vec<(Handle, Snapshot)>,
    pub platforms: Vec<Platform>,
    pub devices: Vec<Device>,
    pub shown: Vec<usize>,
    /// The platform that NULL stands for.
    pub null_platform: Option<usize>,
    /// Whether that differs from the loader's own choice.
    pub redirects_null: bool,
    /// For rows that every platform with a device treats alike, one of those platforms.
    representatives: Vec<Option<usize>>,
    /// For objects other than platforms and devices.
    pub scalar_checks: Box<[ScalarCheck]>,
    pub tally: Option<&'static Tally>,
    pub traces: bool,
    /// Either of those, so that the fast path has one test.
    pub is_observed: bool,
}

impl World {
    /// `found` and the arrangement are in the order of the listing.
    pub(super) fn new(
        listing: &Listing,
        depth: Depth,
        found: &[LivePlatform<'_>],
        arrangement: &Arrangement,
    ) -> Box<Self> {
        let (policy, views) = (&PROCESS.settings.view, &arrangement.platforms);
        let (mut platforms, mut devices) = (Vec::new(), Vec::new());
        for ((&(driver, handle), live), view) in listing.platforms.iter().zip(found).zip(views) {
            let first = devices.len();
            let earlier: usize = views
                .iter()
                .filter(|other| other.number < view.number)
                .map(|other| other.devices.len())
                .sum();
            for (d, (answers, device)) in live.devices.iter().zip(&view.devices).enumerate() {
                devices.push(Device {
                    handle: answers.handle,
                    platform: platforms.len(),
                    scope: device_scope(policy, earlier + d, &device.view, view, answers.is_custom_device()),
                    kind: device.view.over(answers).int(CL_DEVICE_TYPE).unwrap_or(0),
                    in_all: d < live.in_all,
                    hidden: device.hidden.clone(),
                    kernels: device.kernels.clone(),
                    profile: policy
                        .profile_answers()
                        .filter(|_| device.carries_profile)
                        .map(|profile| with_hardware(profile, answers, device)),
                    limits: Forever::empty(),
                });
            }
            // The numbers go by the devices, so several platforms have none before those are known.
            let name = match depth == Depth::Platforms && found.len() > 1 {
                true => format!("platform#0x{:x}", handle.address()),
                false => format!("platform#{}", view.number),
            };
            platforms.push(Platform {
                handle,
                driver,
                scope: platform_scope(policy, name, view),
                hidden: view.hidden.clone(),
                devices: first..devices.len(),
                shown: view.shown.iter().map(|d| first + d).collect(),
                default: view.default.map(|d| first + d),
                overrides_device_list: view.overrides_device_list,
                explained: AtomicU64::new(0),
                loader_will_count: AtomicU32::new(0),
            });
        }
        let representatives: Vec<Option<usize>> = (0..ROW_COUNT)
            .map(|row| {
                let mut owners =
                    platforms.iter().enumerate().filter(|(_, platform)| !platform.shown.is_empty());
                let (index, first) = owners.clone().next()?;
                let same = |plan: &Plan| {
                    plan.is_plain()
                        && plan.obligation.must_answer == first.scope.plans[row].obligation.must_answer
                };
                owners.all(|(_, platform)| same(&platform.scope.plans[row])).then_some(index)
            })
            .collect();
        // The fast path does not look its object up.
        let looks_up_objects = PROCESS.settings.checks.hooks_every_call();
        let scalar_checks =
            ScalarCheck::table(|row| representatives[row.index()].is_some() && !looks_up_objects);
        let mut world = Box::new(Self {
            depth,
            loader: listing.loader,
            evidence: Vec::new(),
            platforms,
            devices,
            shown: arrangement.shown.clone(),
            null_platform: None,
            redirects_null: false,
            representatives,
            scalar_checks,
            tally: PROCESS.reporter.tally.as_ref(),
            traces: PROCESS.reporter.traces,
            is_observed: PROCESS.reporter.traces || PROCESS.reporter.tally.is_some(),
        });
        world.resolve_null(policy, found);
        let objects = found.iter().flat_map(|live| live.devices.iter().chain([&live.platform]));
        world.evidence = objects.map(|object| (object.handle, object.asked())).collect();
        world
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.evidence == other.evidence
            && self.shown == other.shown
            && self.null_platform == other.null_platform
    }

    /// The loader's own choice stands, unless we hide it or are asked for an order.
    fn resolve_null(&mut self, policy: &Policy, found: &[LivePlatform<'_>]) {
        let loader = self.loader;
        // SAFETY: a NULL platform is legal, and a loader resolves or refuses it.
        let null = loader
            .filter(|_| found.len() > 1)
            .map(|loader| unsafe { Live::new(loader, Function::Platform, Handle::NULL) });
        let is_null = |live: &Live<'_>| {
            null.as_ref().is_some_and(|null| {
                [CL_PLATFORM_NAME, CL_PLATFORM_VERSION]
                    .iter()
                    .all(|&query| null.answer(query) == live.answer(query))
            })
        };
        let loaders_choice = found.iter().position(|live| is_null(&live.platform)).unwrap_or(0);
        self.redirects_null = !found.is_empty() && (policy.orders() || !self.shown.contains(&loaders_choice));
        self.null_platform = if self.redirects_null {
            self.shown.first().copied()
        } else {
            (!found.is_empty()).then_some(loaders_choice)
        };
    }

    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.platforms
            .iter()
            .map(|platform| &platform.scope)
            .chain(self.devices.iter().map(|device| &device.scope))
    }

    /// NULL stands for the default platform.
    pub fn platform(&self, handle: Handle) -> Option<&Platform> {
        match handle.is_null() {
            true => self.platforms.get(self.null_platform?),
            false => self.platforms.iter().find(|platform| platform.handle == handle),
        }
    }

    /// The handle to give the driver. `None` if NULL stands for a platform of our choice, and none is shown.
    pub fn resolve_platform(&self, handle: Handle) -> Option<Handle> {
        if handle.is_null() && self.redirects_null {
            return Some(self.platform(handle)?.handle);
        }
        Some(handle)
    }

    #[inline(always)]
    pub fn root_device(&self, handle: Handle) -> Option<&Device> {
        self.devices.iter().find(|device| device.handle == handle)
    }

    /// The root device that `object` is, was split from, or belongs to.
    ///
    /// # Safety
    /// `object` is NULL or a valid object of that kind, reached through `driver`.
    pub unsafe fn device_of(&self, driver: &Dispatch, kind: Object, object: Handle) -> Option<&Device> {
        const DEEPEST_PARTITION: usize = 16;
        // SAFETY: the caller's contract; each parent is the driver's own answer.
        unsafe {
            let parent = |&device: &Handle| {
                [CL_DEVICE_PARENT_DEVICE, CL_DEVICE_PARENT_DEVICE_EXT]
                    .into_iter()
                    .find_map(|name| driver.related(Function::Device, device, name))
            };
            let mut device = driver.device_of(kind, object)?;
            for _ in 0..DEEPEST_PARTITION {
                match self.root_device(device) {
                    None => device = parent(&device)?,
                    root => return root,
                }
            }
            None
        }
    }

    /// # Safety
    /// As for [`World::device_of`].
    pub unsafe fn platform_of(&self, driver: &Dispatch, kind: Object, object: Handle) -> Option<&Platform> {
        if kind == Object::Platform {
            return self.platform(object);
        }
        if let [only] = &self.platforms[..] {
            return (!object.is_null()).then_some(only);
        }
        // The object's owner may be released already, so it is asked only if platforms share a table.
        // SAFETY: the caller's contract. Several platforms mean a loader, and so ICDs' objects.
        unsafe {
            let table = (kind.is_dispatchable() && !object.is_null()).then(|| object.table())?;
            let mut sharing = self.platforms.iter().filter(|platform| platform.handle.table() == table);
            match (sharing.next(), sharing.next()) {
                (Some(platform), None) => Some(platform),
                _ => self.device_of(driver, kind, object).map(|device| &self.platforms[device.platform]),
            }
        }
    }

    /// A platform whose plan for `row` holds for any object, which saves finding the object's own.
    pub fn any_platform_for(&self, row: &Query) -> Option<&Platform> {
        self.platforms.get(self.representatives[row.index()]?)
    }
}

fn with_hardware(profile: Snapshot, device: &Live<'_>, view: &DeviceView) -> (Snapshot, Snapshot) {
    let limits = profile
        .keys()
        .filter_map(|&query| Query::find(Function::Device, query))
        .filter(|row| row.combine == Combine::Minimum && view.view.real.permits(row));
    let hardware = limits.filter_map(|row| Some((row.value, device.answer(row.value)?))).collect();
    (profile, hardware)
}
