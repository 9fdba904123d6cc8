//! Finds and loads vendors' ICDs, as a loader does.

use super::{Dispatch, ENTRY_POINTS, EntryPoint, Handle, Live, Pointer};
use crate::os::Module;
use crate::spec::table::CL_PLATFORM_VERSION;
use crate::spec::version::V1_0;
use crate::spec::{Answers, Function, Status, Version};
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL};
use std::error::Error;
use std::ffi::{CStr, CString, c_char};
use std::io::Read;
use std::mem::transmute;
use std::path::{Path, PathBuf};

type Lookup = unsafe extern "system" fn(*const c_char) -> Pointer;
pub type ListPlatforms = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> Status;
type PlatformLookup = unsafe extern "system" fn(Handle, *const c_char) -> Pointer;
type SetDispatchData = unsafe extern "system" fn(Handle, Pointer) -> Status;

const LOOKUP: &CStr = c"clGetExtensionFunctionAddress";
/// What a `cl_khr_icd` 2.0 driver has in its table's first slot, and in that of `clUnloadCompiler`.
const ICD2_TAG: usize =
    if size_of::<usize>() == 8 { 0x4F50_454E_434C_3331_u64 as usize } else { 0x434C_3331 };

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Entry {
    /// The `.icd` file, or the library itself.
    pub file: PathBuf,
    pub library: PathBuf,
}

/// Errors name the file and the cause.
pub fn expand(sources: &[PathBuf]) -> Vec<Result<Entry, String>> {
    let is_icd = |path: &Path| path.extension().is_some_and(|extension| extension == "icd");
    let read = |file: PathBuf| Entry::read(&file).map_err(|cause| format!("{}: {cause}", file.display()));
    let mut entries = Vec::new();
    for source in sources {
        match std::fs::read_dir(source) {
            Ok(folder) => {
                // Unsorted, as loaders read it, so that the application sees the same order.
                let files = folder.flatten().map(|file| file.path());
                entries.extend(files.filter(|path| is_icd(path)).map(read));
            }
            Err(_) if is_icd(source) => entries.push(read(source.clone())),
            Err(_) => entries.push(Ok(Entry { file: source.clone(), library: source.clone() })),
        }
    }
    entries
}

impl Entry {
    pub fn read(file: &Path) -> Result<Self, Box<dyn Error>> {
        let mut bytes = Vec::new();
        std::fs::File::open(file)?.take(libc::PATH_MAX as u64).read_to_end(&mut bytes)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let library =
            text.lines().map(str::trim).find(|line| !line.is_empty()).ok_or("it names no library")?;
        Ok(Self { file: file.into(), library: library.into() })
    }

    /// `None` if the library was named directly.
    pub fn icd_file(&self) -> Option<&Path> {
        (self.file != self.library).then_some(&self.file)
    }

    /// The `.icd` file's content, if it has more than the name and one line feed. Loaders strip
    /// nothing else.
    pub fn padded_content(&self) -> Option<Vec<u8>> {
        let content = std::fs::read(self.icd_file().filter(|file| file.is_file())?).ok()?;
        let name = content.strip_suffix(b"\n").unwrap_or(&content);
        (name != self.library.as_os_str().as_encoded_bytes()).then_some(content)
    }

    /// By its name alone. [`Vendor::load`] knows a copy under any name.
    pub fn names_clguard(&self) -> bool {
        self.library.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"libclguard"))
    }

    /// Whether this is the library of `vendor`, under any name.
    pub fn is(&self, vendor: &Vendor) -> bool {
        loaded_symbol(&self.library, LOOKUP) == Some(vendor.lookup_address())
    }
}

/// What `dlsym` finds in a library, if that is loaded already.
fn loaded_symbol(library: &Path, name: &CStr) -> Option<Pointer> {
    // SAFETY: with RTLD_NOLOAD no initialiser runs, and nothing is read from the address.
    unsafe {
        let library = Library::open(Some(library), RTLD_LAZY | libc::RTLD_NOLOAD).ok()?;
        Some(library.get::<Pointer>(name).ok()?.into_raw())
    }
}

/// Never unloaded: we may have written into its tables, and drivers rarely survive it.
pub struct Vendor {
    /// Where the dynamic linker found it.
    pub path: PathBuf,
    /// Private, since [`Vendor::table`] reads through whatever is listed here.
    platforms: Vec<Handle>,
    lookup: Lookup,
    list: ListPlatforms,
}

impl Vendor {
    /// `None` for clguard itself. The error is the cause.
    pub fn load(entry: &Entry) -> Result<Option<Self>, String> {
        let cause =
            |error: libloading::Error| error.source().map_or_else(|| error.to_string(), ToString::to_string);
        // SAFETY: the user or the system named this library as a driver, and loading runs its
        // initialisers as a loader would. The signatures are those of `cl_khr_icd`.
        unsafe {
            let library = Library::open(Some(&entry.library), RTLD_LAZY | RTLD_LOCAL).map_err(cause)?;
            let lookup = *library
                .get::<Lookup>(LOOKUP)
                .map_err(|_| "it does not export clGetExtensionFunctionAddress, so it is no ICD")?;
            let module = Module::containing(lookup as Pointer);
            if module.as_ref().is_some_and(Module::is_clguard) {
                return Ok(None);
            }
            // Its functions would come straight back to us.
            if module.as_ref().is_some_and(Module::is_named_as_loader) {
                return Err("it is a loader, not a driver".into());
            }
            let name = c"clIcdGetPlatformIDsKHR";
            let exported = library.get::<ListPlatforms>(name).ok().map(|symbol| *symbol);
            library.into_raw();
            let list = transmute::<Pointer, Option<ListPlatforms>>(lookup(name.as_ptr()))
                .or(exported)
                .ok_or("it has no clIcdGetPlatformIDsKHR, so it is no ICD")?;
            let mut platforms = Handle::list(|capacity, platforms, count| list(capacity, platforms, count));
            platforms.retain(|&platform| !platform.table().is_null());
            Ok(Some(Self {
                path: module.map_or_else(|| entry.library.clone(), |module| module.path),
                platforms,
                lookup,
                list,
            }))
        }
    }

    pub fn platforms(&self) -> &[Handle] {
        &self.platforms
    }

    pub fn lookup_address(&self) -> Pointer {
        self.lookup as Pointer
    }

    pub fn address(&self, name: &CStr) -> Pointer {
        // SAFETY: the library is loaded for good, and the name ends in NUL.
        unsafe { (self.lookup)(name.as_ptr()) }
    }

    /// Whether `dlsym` finds `name` in the library.
    pub fn exports(&self, name: &CStr) -> bool {
        loaded_symbol(&self.path, name).is_some()
    }

    /// Whether it lists its platforms without a `num_platforms`, as loaders ask it to.
    pub fn lists_without_count(&self) -> bool {
        let mut platforms = self.platforms.clone();
        // SAFETY: the list has the stated room, and the count may be NULL.
        unsafe { (self.list)(platforms.len() as u32, platforms.as_mut_ptr(), std::ptr::null_mut()) }.is_ok()
    }

    /// The dispatch table that `platform`'s objects point to.
    pub fn table(&self, platform: Handle) -> *mut Pointer {
        assert!(self.platforms.contains(&platform));
        // SAFETY: it is one of this driver's platforms.
        unsafe { platform.table() }
    }

    pub fn is_icd2(&self, platform: Handle) -> bool {
        // SAFETY: `load` kept only platforms with a table, which has a first slot.
        unsafe { self.table(platform).read() }.addr() == ICD2_TAG
    }

    pub fn has_second_tag(&self, platform: Handle) -> bool {
        EntryPoint::by_name("clUnloadCompiler").is_some_and(|entry| {
            // SAFETY: every table has the slots of OpenCL 1.0.
            unsafe { self.table(platform).add(entry.index).read() }.addr() == ICD2_TAG
        })
    }

    /// The `cl_khr_icd` 2.0 way to a function; NULL on other drivers.
    pub fn platform_address(&self, platform: Handle, name: &CStr) -> Pointer {
        // SAFETY: the signature is the extension's, and the platform is this driver's.
        unsafe {
            let address = self.address(c"clIcdGetFunctionAddressForPlatformKHR");
            match transmute::<Pointer, Option<PlatformLookup>>(address) {
                Some(lookup) if self.is_icd2(platform) => lookup(platform, name.as_ptr()),
                _ => std::ptr::null_mut(),
            }
        }
    }

    /// # Safety
    /// `data` is what the loader passed for this platform.
    pub unsafe fn set_dispatch_data(&self, platform: Handle, data: Pointer) -> Status {
        // SAFETY: the signature is the extension's; the rest is the caller's contract.
        unsafe {
            let address = self.address(c"clIcdSetPlatformDispatchDataKHR");
            match transmute::<Pointer, Option<SetDispatchData>>(address) {
                Some(set) => set(platform, data),
                None => Status::INVALID_PLATFORM,
            }
        }
    }

    /// Copies `platform`'s functions, up to its version: older tables are shorter.
    pub fn copy_functions(&self, platform: Handle, into: &Dispatch) {
        // SAFETY: it is this driver's platform, every table has the slots of 1.0, and with those
        // `into` can ask the platform for its own version.
        unsafe {
            self.copy_slots(platform, V1_0, into);
            if let Some(version) = Live::new(into, Function::Platform, platform).version(CL_PLATFORM_VERSION)
            {
                self.copy_slots(platform, version, into);
            }
        }
    }

    /// # Safety
    /// `platform`'s table has the slots of `version`.
    unsafe fn copy_slots(&self, platform: Handle, version: Version, into: &Dispatch) {
        for entry in ENTRY_POINTS.iter().filter(|entry| entry.since <= version) {
            let function = if self.is_icd2(platform)
                && let Ok(name) = CString::new(entry.name)
            {
                self.platform_address(platform, &name)
            } else {
                // SAFETY: the caller's contract.
                unsafe { self.table(platform).add(entry.index).read() }
            };
            // SAFETY: it is NULL, or a function of that slot's signature in a library that stays loaded.
            unsafe { into.set(entry.index, function) };
        }
    }
}
