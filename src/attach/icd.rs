//! icd mode: the loader takes us for a driver, and we load the real ones.
//!
//! We replace entries of each vendor's dispatch table in place. Handles stay native, so extension
//! functions keep working and unhooked calls cost nothing.

use super::hooks::{self, FIRST_PLATFORM, NEXT};
use super::mode::Mode;
use crate::api::Id;
use crate::driver::loader::{self, Loader};
use crate::driver::vendors::{self, Vendor};
use crate::driver::{Dispatch, EntryPoint, Handle, Live, Pointer, SLOTS};
use crate::event::Severity;
use crate::intercept;
use crate::os;
use crate::spec::table::CL_PLATFORM_ICD_SUFFIX_KHR;
use crate::spec::{Answers, Function, Status};
use crate::state::{self, Depth, Listing, PROCESS, World, shield};
use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

struct VendorPlatform {
    platform: Handle,
    vendor: &'static Vendor,
    next: &'static Dispatch,
    /// Empty if another mode or copy owns the calls.
    hooks: Box<Dispatch>,
    suffix: Vec<u8>,
    /// False if the loader has this driver from its own vendor file too.
    listed: bool,
}

impl VendorPlatform {
    /// Ours for a function that the driver has.
    fn hook(&self, name: &CStr) -> Option<Pointer> {
        let slot = EntryPoint::by_name(name.to_str().ok()?)?.index;
        let hook = self.hooks.get(slot);
        (!hook.is_null() && !self.next.get(slot).is_null()).then_some(hook)
    }
}

static ALL_ROUTES: OnceLock<Vec<VendorPlatform>> = OnceLock::new();

fn all_routes() -> Option<&'static [VendorPlatform]> {
    let routes = ALL_ROUTES.get()?;
    os::sanitizer::acquired(&ALL_ROUTES);
    Some(routes)
}

fn route_of(platform: Handle) -> Option<&'static VendorPlatform> {
    all_routes()?.iter().find(|route| route.platform == platform)
}

/// What a loader asks of an ICD by name. `None` for what it would not ask.
pub fn function_address(name: &CStr) -> Option<Pointer> {
    Some(match name.to_bytes() {
        b"clIcdGetPlatformIDsKHR" => platform_ids as Pointer,
        b"clGetPlatformInfo" => platform_info as Pointer,
        b"clIcdGetFunctionAddressForPlatformKHR" => function_for_platform as Pointer,
        b"clIcdSetPlatformDispatchDataKHR" => set_dispatch_data as Pointer,
        // Loaders route the rest by each platform's suffix.
        bytes => {
            let route = all_routes()?.iter().find(|route| route.listed && bytes.ends_with(&route.suffix))?;
            let hooked = !route.hooks.get(lookup_slot()).is_null();
            if hooked {
                // SAFETY: the name ends in NUL, and the hook forwards to this vendor's own lookup.
                unsafe { route.hooks.clGetExtensionFunctionAddress(name.as_ptr()) }
            } else {
                route.vendor.address(name)
            }
        }
    })
}

fn lookup_slot() -> usize {
    Id::clGetExtensionFunctionAddress.row().slot.unwrap_or_default()
}

unsafe extern "system" fn platform_ids(capacity: u32, list: *mut Handle, count: *mut u32) -> Status {
    thread_local!(static STARTING: Cell<bool> = const { Cell::new(false) });
    // A driver that is itself built on OpenCL may start another loader, and so reach us again.
    os::unless_inside(&STARTING, || os::uncancellable(|| shield(|| ALL_ROUTES.get_or_init(start))));
    let routes = all_routes().unwrap_or_default();
    let listed: Vec<Handle> =
        routes.iter().filter(|route| route.listed).map(|route| route.platform).collect();
    let world = if Mode::Icd.owns() { World::current() } else { None };
    // SAFETY: the loader passes outputs as for `clGetPlatformIDs`.
    match shield(|| unsafe { intercept::serve_platforms(world, &listed, capacity, list, count) }) {
        Some((status, _)) => status,
        None => Status::PLATFORM_NOT_FOUND_KHR,
    }
}

unsafe extern "system" fn platform_info(
    platform: Handle,
    name: u32,
    size: usize,
    value: Pointer,
    size_ret: *mut usize,
) -> Status {
    // Only a loader calls this, while it starts. That is no call of the application's.
    let Some(route) = route_of(platform) else { return Status::INVALID_PLATFORM };
    // SAFETY: the platform is this route's, and the buffer is as for any info query.
    unsafe { route.next.clGetPlatformInfo(platform, name, size, value, size_ret) }
}

unsafe extern "system" fn function_for_platform(platform: Handle, name: *const c_char) -> Pointer {
    let Some(route) = route_of(platform).filter(|_| !name.is_null()) else { return std::ptr::null_mut() };
    // SAFETY: the loader passes a name that ends in NUL.
    let name = unsafe { CStr::from_ptr(name) };
    shield(|| route.hook(name).unwrap_or_else(|| route.vendor.platform_address(platform, name)))
        .unwrap_or_default()
}

unsafe extern "system" fn set_dispatch_data(platform: Handle, data: Pointer) -> Status {
    let Some(route) = route_of(platform) else { return Status::INVALID_PLATFORM };
    let data_of =
        |object: Handle| std::ptr::with_exposed_provenance_mut::<Pointer>(object.address()).wrapping_add(1);
    // SAFETY: `cl_khr_icd` 2.0 puts the loader's data in the second word of each object, which the
    // driver itself writes, and the loader has not yet handed these objects out.
    unsafe {
        let before = route.vendor.is_icd2(platform).then(|| data_of(platform).read());
        let status = route.vendor.set_dispatch_data(platform, data);
        let (Some(before), Some(world)) = (before, World::current()) else { return status };
        // Devices that we listed before the loader came have copied the platform's old value.
        for device in &world.devices {
            if world.platforms[device.platform].handle == platform && data_of(device.handle).read() == before
            {
                data_of(device.handle).write(data);
            }
        }
        status
    }
}

/// Whether the loader is about to attach this same library as a layer, which sees more.
fn layer_will_attach(loader: &Loader) -> bool {
    let (Some(layers), Some(own)) = (loader::variable("OPENCL_LAYERS"), os::own_path()) else { return false };
    let is_own = |layer: std::path::PathBuf| layer.canonicalize().is_ok_and(|layer| layer == own);
    loader.has_layers && std::env::split_paths(&layers).any(is_own)
}

fn warn(message: String) {
    PROCESS.reporter.message(Severity::Warning, &message);
}

fn start() -> Vec<VendorPlatform> {
    // Another copy among the vendors has listed the same platforms already.
    if os::other_copies().contains(&(Mode::Icd as u32)) {
        return Vec::new();
    }
    state::quieten_panics();
    let loader = Loader::calling();
    let is_owner = !layer_will_attach(&loader) && Mode::Icd.claim();
    let routes = make_routes(&loader, is_owner);
    if loader.is_ocl_icd && !routes.is_empty() && routes.iter().all(|route| !route.listed) {
        warn("clguard is registered beside the vendors' own files, and so lists no platform. ocl-icd may crash \
              after such an ICD; `clguard install --mode icd` gives it a folder of its own.".into());
    }
    if is_owner {
        take_over(&loader, &routes);
    }
    os::sanitizer::releasing(&ALL_ROUTES);
    routes
}

fn make_routes(loader: &Loader, is_owner: bool) -> Vec<VendorPlatform> {
    let loaders_own: Vec<_> = vendors::expand(&loader.registered()).into_iter().flatten().collect();
    let mut routes: Vec<VendorPlatform> = Vec::new();
    for vendor in load_vendors(loader) {
        let listed = !loaders_own.iter().any(|entry| entry.is(vendor));
        let path = vendor.path.display();
        for &platform in vendor.platforms() {
            if routes.iter().any(|route| route.platform == platform) {
                continue;
            }
            let index = FIRST_PLATFORM + routes.len();
            let Some(next) = NEXT.get(index) else {
                warn(format!("{path}: a platform is left out, as icd mode takes {} at most", routes.len()));
                continue;
            };
            if is_owner && !listed && vendor.is_icd2(platform) {
                PROCESS.reporter.blind_spot(&format!(
                    "{path}: the loader has this cl_khr_icd 2.0 driver from its own file too, and may bypass clguard. \
                     Use a vendors folder that names only clguard."
                ));
            }
            vendor.copy_functions(platform, next);
            // SAFETY: the platform is this vendor's, whose lookup has the slot's signature.
            let suffix = unsafe {
                next.set(lookup_slot(), vendor.lookup_address());
                Live::new(next, Function::Platform, platform).bytes(CL_PLATFORM_ICD_SUFFIX_KHR)
            };
            let hooks = if is_owner { hooks::table(index) } else { Box::new(Dispatch::empty()) };
            routes.push(VendorPlatform {
                platform,
                vendor,
                next,
                hooks,
                suffix: suffix.unwrap_or_default(),
                listed,
            });
        }
    }
    routes
}

fn take_over(loader: &Loader, routes: &[VendorPlatform]) {
    /// ocl-icd asks each platform how many GPUs, CPUs and devices it has.
    const COUNTS_TO_SORT: u32 = 3;
    let platforms = routes.iter().map(|route| (route.next, route.platform)).collect();
    shield(|| World::learn(Depth::Platforms, || Listing { platforms, loader: None }));
    let Some(world) = World::current() else { return };
    if loader.sorts_platforms() && world.shown.len() > 1 {
        for platform in &world.platforms {
            platform.loader_will_count.store(COUNTS_TO_SORT, Relaxed);
        }
    }
    if let Some(tally) = world.tally
        && !routes.is_empty()
        && PROCESS.settings.checks.calls
    {
        tally.add_facts(&["attached as an ICD, so a NULL handle that the loader refuses is not seen".into()]);
    }
    for route in routes {
        if let Err(error) = patch(route) {
            let path = route.vendor.path.display();
            PROCESS.reporter.blind_spot(&format!("{path}: cannot hook its dispatch table: {error}"));
        }
    }
}

fn load_vendors(loader: &Loader) -> Vec<&'static Vendor> {
    let chosen = &PROCESS.settings.vendors;
    let sources = if chosen.is_empty() { loader.real_vendors() } else { chosen.clone() };
    let mut loaded = Vec::new();
    for entry in vendors::expand(&sources) {
        match entry.and_then(|entry| load_vendor(&entry, !chosen.is_empty())) {
            Ok(Some(vendor)) => loaded.push(os::keep(Box::new(vendor))),
            Ok(None) => {}
            Err(cause) => warn(format!("skipping the vendor {cause}")),
        }
    }
    loaded
}

/// `None` for clguard itself.
fn load_vendor(entry: &vendors::Entry, is_chosen: bool) -> Result<Option<Vendor>, String> {
    let file = entry.file.display();
    match Vendor::load(entry) {
        // A system has drivers for hardware that it lacks; a user who names one expects more.
        Ok(Some(vendor)) if vendor.platforms().is_empty() && is_chosen => {
            Err(format!("{file}: it lists no platform"))
        }
        Ok(vendor) => Ok(vendor),
        Err(cause) => Err(format!("{file}: {cause}")),
    }
}

/// Hooks no empty slot and none past the platform's version: `next` is NULL for both.
fn patch(route: &VendorPlatform) -> std::io::Result<()> {
    let table = route.vendor.table(route.platform);
    // The first slot is the loader's to answer, and may hold a tag. The lookup never goes through a table.
    let is_hooked = |&slot: &usize| {
        slot != lookup_slot() && !route.hooks.get(slot).is_null() && !route.next.get(slot).is_null()
    };
    let slots: Vec<usize> = (1..SLOTS).filter(is_hooked).collect();
    let end = slots.last().map_or(0, |last| last + 1);
    // SAFETY: the table has these slots, and each hook has its slot's signature.
    unsafe {
        os::with_write_access(table.addr()..table.add(end).addr(), || {
            for slot in slots {
                // Any other function there belongs to a platform that shares the table, or is a tag.
                if table.add(slot).read() == route.next.get(slot) {
                    table.add(slot).write_volatile(route.hooks.get(slot));
                }
            }
        })
    }
}
