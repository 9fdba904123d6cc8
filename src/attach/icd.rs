//! icd mode: the loader takes us for a driver, and we load the real ones.
//!
//! We replace entries of each vendor's dispatch table in place. Handles stay native, so extension
//! functions keep working and unhooked calls cost nothing.

use super::hooks::{self, FIRST_PLATFORM, NEXT, ROUTES};
use super::mode::Mode;
use crate::driver::loader::{self, Loader};
use crate::driver::vendors::{self, Vendor};
use crate::driver::{Dispatch, ENTRY_POINTS, EntryPoint, Handle, Live, Pointer};
use crate::event::Severity;
use crate::intercept;
use crate::os;
use crate::spec::table::CL_PLATFORM_ICD_SUFFIX_KHR;
use crate::spec::{Answers, Function, Status};
use crate::state::{self, Depth, Listing, PROCESS, World, shield};
use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

struct Route {
    platform: Handle,
    vendor: &'static Vendor,
    next: &'static Dispatch,
    /// Empty if another mode or copy owns the calls.
    hooks: Box<Dispatch>,
    suffix: Vec<u8>,
    /// False if the loader has this driver from its own vendor file too.
    listed: bool,
}

static ALL_ROUTES: OnceLock<Vec<Route>> = OnceLock::new();

fn route_of(platform: Handle) -> Option<&'static Route> {
    ALL_ROUTES.get()?.iter().find(|route| route.platform == platform)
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
            let route =
                ALL_ROUTES.get()?.iter().find(|route| route.listed && bytes.ends_with(&route.suffix))?;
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
    EntryPoint::by_name("clGetExtensionFunctionAddress").map_or(0, |entry| entry.index)
}

unsafe extern "system" fn platform_ids(capacity: u32, list: *mut Handle, count: *mut u32) -> Status {
    thread_local!(static STARTING: Cell<bool> = const { Cell::new(false) });
    // A driver that is itself built on OpenCL may start another loader, and so reach us again.
    if !STARTING.replace(true) {
        os::uncancellable(|| shield(|| ALL_ROUTES.get_or_init(start)));
        STARTING.set(false);
    }
    let listed: Vec<Handle> = ALL_ROUTES
        .get()
        .into_iter()
        .flatten()
        .filter(|route| route.listed)
        .map(|route| route.platform)
        .collect();
    let world = World::current().filter(|_| Mode::Icd.owns());
    // SAFETY: the loader passes outputs as for `clGetPlatformIDs`.
    shield(|| unsafe { intercept::serve_platforms(world, &listed, capacity, list, count) })
        .map_or(Status::PLATFORM_NOT_FOUND_KHR, |served| served.0)
}

unsafe extern "system" fn platform_info(
    platform: Handle,
    name: u32,
    size: usize,
    value: Pointer,
    size_ret: *mut usize,
) -> Status {
    // Only a loader calls this, while it starts. That is no call of the application's.
    // SAFETY: the platform is this route's, and the buffer is as for any info query.
    route_of(platform).map_or(Status::INVALID_PLATFORM, |route| unsafe {
        route.next.clGetPlatformInfo(platform, name, size, value, size_ret)
    })
}

unsafe extern "system" fn function_for_platform(platform: Handle, name: *const c_char) -> Pointer {
    let found = shield(|| {
        // SAFETY: the loader passes a name that ends in NUL.
        let (route, name) =
            (route_of(platform)?, (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?);
        let entry =
            EntryPoint::by_name(name.to_str().ok()?).filter(|entry| !route.next.get(entry.index).is_null());
        entry
            .map(|entry| route.hooks.get(entry.index))
            .filter(|hook| !hook.is_null())
            .or(Some(route.vendor.platform_address(platform, name)))
    });
    found.flatten().unwrap_or_default()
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
        // Devices that we listed before the loader came have copied the platform's old value.
        let devices = World::current().into_iter().flat_map(|world| {
            world.devices.iter().filter(|device| world.platforms[device.platform].handle == platform)
        });
        devices
            .map(|device| data_of(device.handle))
            .filter(|slot| before.is_some_and(|before| slot.read() == before))
            .for_each(|slot| slot.write(data));
        status
    }
}

/// Whether the loader is about to attach this same library as a layer, which sees more.
fn layer_will_attach(loader: &Loader) -> bool {
    let layers = loader::variable("OPENCL_LAYERS").filter(|_| loader.has_layers).unwrap_or_default();
    os::own_path().is_some_and(|own| {
        std::env::split_paths(&layers).any(|layer| layer.canonicalize().is_ok_and(|layer| layer == own))
    })
}

fn start() -> Vec<Route> {
    // Another copy among the vendors has listed the same platforms already.
    if os::other_copies().contains(&(Mode::Icd as u32)) {
        return Vec::new();
    }
    state::quieten_panics();
    let loader = Loader::calling();
    let owner = !layer_will_attach(&loader) && Mode::Icd.claim();
    let warn = |message: String| PROCESS.reporter.message(Severity::Warning, &message);
    let loaders_own: Vec<_> = vendors::expand(&loader.registered()).into_iter().flatten().collect();
    let mut routes: Vec<Route> = Vec::new();
    for vendor in load_vendors(&loader, &warn) {
        let listed = !loaders_own.iter().any(|entry| entry.is(vendor));
        for &platform in vendor.platforms() {
            let index = FIRST_PLATFORM + routes.len();
            if routes.iter().any(|route| route.platform == platform) {
                continue;
            }
            let Some(next) = NEXT.get(index) else {
                warn(format!(
                    "{}: a platform is left out, as icd mode takes {} at most",
                    vendor.path.display(),
                    ROUTES - FIRST_PLATFORM
                ));
                continue;
            };
            vendor.copy_functions(platform, next);
            // SAFETY: the platform is this vendor's, whose lookup has the slot's signature.
            let suffix = unsafe {
                next.set(lookup_slot(), vendor.lookup_address());
                Live::new(next, Function::Platform, platform)
                    .bytes(CL_PLATFORM_ICD_SUFFIX_KHR)
                    .unwrap_or_default()
            };
            if owner && !listed && vendor.is_icd2(platform) {
                warn(format!(
                    "{}: the loader has this cl_khr_icd 2.0 driver from its own file too, and may bypass clguard. Use a vendors folder that names only clguard.",
                    vendor.path.display()
                ));
            }
            routes.push(Route {
                platform,
                vendor,
                next,
                hooks: if owner { hooks::table(index) } else { Box::new(Dispatch::empty()) },
                suffix,
                listed,
            });
        }
    }
    if loader.is_ocl_icd && !routes.is_empty() && routes.iter().all(|route| !route.listed) {
        warn("clguard is registered beside the vendors' own files, and so lists no platform. ocl-icd may crash \
              after such an ICD; `clguard install --mode icd` gives it a folder of its own.".into());
    }
    if owner {
        let platforms = routes.iter().map(|route| (route.next, route.platform)).collect();
        shield(|| World::learn(Depth::Platforms, || Listing { platforms, loader: None }));
        for route in routes.iter().filter(|_| World::current().is_some()) {
            patch(route).unwrap_or_else(|error| {
                warn(format!("{}: cannot hook its dispatch table: {error}", route.vendor.path.display()))
            });
        }
    }
    routes
}

fn load_vendors(loader: &Loader, warn: &dyn Fn(String)) -> Vec<&'static Vendor> {
    let chosen = &PROCESS.settings.vendors;
    let sources = if chosen.is_empty() { loader.real_vendors() } else { chosen.clone() };
    let load = |entry: vendors::Entry| match Vendor::load(&entry) {
        // A system has drivers for hardware that it lacks; a user who names one expects more.
        Ok(Some(vendor)) if vendor.platforms().is_empty() && !chosen.is_empty() => {
            Err(format!("{}: it lists no platform", entry.file.display()))
        }
        loaded => loaded.map_err(|cause| format!("{}: {cause}", entry.file.display())),
    };
    let loaded = vendors::expand(&sources).into_iter().map(|entry| entry.and_then(load));
    loaded
        .filter_map(|vendor| vendor.map_err(|cause| warn(format!("skipping the vendor {cause}"))).ok()?)
        .map(|vendor| os::keep(Box::new(vendor)))
        .collect()
}

/// Hooks no empty slot and none past the platform's version: `next` is NULL for both.
fn patch(route: &Route) -> std::io::Result<()> {
    let table = route.vendor.table(route.platform);
    // The first slot is the loader's to answer, and may hold a tag. The lookup never goes through a table.
    let hooked =
        ENTRY_POINTS.iter().map(|entry| entry.index).filter(|&index| index != 0 && index != lookup_slot());
    let slots: Vec<usize> = hooked
        .filter(|&index| !route.hooks.get(index).is_null() && !route.next.get(index).is_null())
        .collect();
    let end = slots.iter().max().map_or(0, |last| last + 1);
    // SAFETY: the table has these slots, and each hook has its slot's signature. A slot that does
    // not hold the function that we forward to belongs to a platform that shares the table.
    unsafe {
        os::with_write_access(table.addr()..table.add(end).addr(), || {
            for index in slots.into_iter().filter(|&index| table.add(index).read() == route.next.get(index)) {
                table.add(index).write_volatile(route.hooks.get(index));
            }
        })
    }
}
