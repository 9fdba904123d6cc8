//! One platform of a loaded driver.

use super::announcer::Announcer;
use crate::audit::call::{DriverCall, Place};
use crate::driver::vendors::Vendor;
use crate::driver::{Dispatch, Handle, LivePlatform, Pointer, SLOTS};
use crate::spec::Status;
use std::ffi::CString;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct OpenPlatform<'a> {
    pub announcer: &'a Announcer<'a>,
    pub index: usize,
    pub handle: Handle,
    pub dispatch: Dispatch,
    pub devices: Vec<Handle>,
    pub default: Option<usize>,
}

impl<'a> OpenPlatform<'a> {
    /// `None` if the driver has no such platform, or has crashed on listing it.
    pub fn open(announcer: &'a Announcer<'a>, vendor: &Vendor, index: usize) -> Option<Self> {
        let handle = *vendor.platforms().get(index)?;
        announcer.attempt(Place { platform: index, device: None }, DriverCall::List, || {
            let dispatch = Dispatch::empty();
            vendor.copy_functions(handle, &dispatch);
            // SAFETY: the platform is this vendor's, and those are its functions.
            let LivePlatform { devices, default, .. } = unsafe { LivePlatform::new(&dispatch, handle) };
            let devices = devices.iter().map(|device| device.handle).collect();
            Self { announcer, index, handle, dispatch, devices, default }
        })
    }

    /// From now on, calls go through the library's own layer, as an application's would.
    pub fn attach_view(&self) {
        static LISTED: AtomicUsize = AtomicUsize::new(0);
        unsafe extern "system" fn list_platform(capacity: u32, list: *mut Handle, count: *mut u32) -> Status {
            let only = [Handle::from_address(LISTED.load(Relaxed))];
            // SAFETY: the layer passes outputs as for `clGetPlatformIDs`.
            unsafe { crate::intercept::serve_platforms(None, &only, capacity, list, count) }.0
        }
        LISTED.store(self.handle.address(), Relaxed);
        let mut below: Vec<Pointer> = (0..SLOTS).map(|slot| self.dispatch.get(slot)).collect();
        below[0] = list_platform as Pointer;
        // SAFETY: the driver stays loaded, and each hook has its slot's signature.
        unsafe {
            let hooks = crate::attach::layer::attach(&below);
            for slot in (0..SLOTS).filter(|&slot| !hooks.get(slot).is_null()) {
                self.dispatch.set(slot, hooks.get(slot));
            }
        }
    }

    /// An extension function; NULL if the driver has none.
    pub fn address(&self, name: &str) -> Pointer {
        // SAFETY: the platform is this driver's, and the name ends in NUL.
        CString::new(name).map_or(null_mut(), |name| unsafe {
            self.dispatch.clGetExtensionFunctionAddressForPlatform(self.handle, name.as_ptr())
        })
    }
}
