//! What an ICD loader can do, and where it looks for drivers. Loaders have no call that tells,
//! so we search their files for variable names and the default path.

use super::vendors::{self, Entry};
use crate::os::{self, Module};
use libloading::os::unix::Library;
use std::ffi::{OsStr, OsString};
use std::mem::ManuallyDrop;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub const SONAME: &str = "libOpenCL.so.1";
const DEFAULT_FOLDER: &str = "/etc/OpenCL/vendors";
pub const VENDORS_VARIABLE: &str = "OCL_ICD_VENDORS";
pub const FILENAMES_VARIABLE: &str = "OCL_ICD_FILENAMES";
pub const SORT_VARIABLE: &str = "OCL_ICD_PLATFORM_SORT";
/// When `clguard run` points the first two at us, it saves their old values under this prefix.
pub const SAVED_PREFIX: &str = "CLGUARD_RUN_";

#[derive(Clone, Debug)]
pub struct Loader {
    pub has_layers: bool,
    pub reads_lay_files: bool,
    pub is_ocl_icd: bool,
    pub default_folder: PathBuf,
}

/// A variable that is set, not empty, and can be trusted.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty() && !os::is_privileged())
}

impl Loader {
    /// An unreadable file, or none, counts as a loader without optional features.
    pub fn inspect(path: Option<&Path>) -> Self {
        let mut loader = Self {
            has_layers: false,
            reads_lay_files: false,
            is_ocl_icd: false,
            default_folder: DEFAULT_FOLDER.into(),
        };
        let bytes = path.and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        for string in bytes.split(|&byte| byte == 0).filter(|string| string.len() > 12) {
            loader.has_layers |= string.ends_with(b"OPENCL_LAYERS");
            loader.reads_lay_files |= string.ends_with(b"OPENCL_LAYER_PATH");
            loader.is_ocl_icd |= string.ends_with(b"OPENCL_VENDOR_PATH");
            let path = Path::new(OsStr::from_bytes(string));
            if path.is_absolute() && path.ends_with("OpenCL/vendors") {
                loader.default_folder = path.into();
            }
        }
        loader
    }

    /// Where a linked application would find its loader. Opening one does not start it.
    pub fn system_path() -> Option<PathBuf> {
        // SAFETY: this runs only what linking to the loader would, and the address is not called.
        let library = unsafe { Library::new(SONAME) }.ok()?;
        let library = ManuallyDrop::new(library);
        // SAFETY: as above.
        let function = unsafe { library.get::<super::Pointer>(c"clGetPlatformIDs") }.ok()?;
        Some(Module::containing(function.into_raw())?.path)
    }

    pub fn system() -> Self {
        Self::inspect(Self::system_path().as_deref())
    }

    /// The loader that is calling us as an ICD.
    pub fn calling() -> Self {
        let own = Module::own();
        let mut loaders: Vec<Module> = Module::all().into_iter().filter(Module::is_named_as_loader).collect();
        // Walking the stack costs a quarter of a megabyte of unwinding tables.
        let caller = match loaders.len() {
            1 => loaders.pop(),
            _ => Module::on_stack().map(|(module, _)| module).find(|module| Some(module) != own.as_ref()),
        };
        Self::inspect(caller.as_ref().map(|module| module.path.as_path()))
    }

    /// Whether it sorts several platforms, for which it lists their devices by itself.
    pub fn sorts_platforms(&self) -> bool {
        self.is_ocl_icd && std::env::var_os(SORT_VARIABLE).is_none_or(|order| order != "none")
    }

    /// The libraries, `.icd` files and folders that this loader reads itself.
    pub fn registered(&self) -> Vec<PathBuf> {
        self.registered_by(variable(VENDORS_VARIABLE), variable(FILENAMES_VARIABLE))
    }

    /// Those that it would read if clguard were not in the way.
    pub fn real_vendors(&self) -> Vec<PathBuf> {
        let saved = |name: &str| variable(&format!("{SAVED_PREFIX}{name}"));
        let is_redirected = std::env::var_os(format!("{SAVED_PREFIX}{VENDORS_VARIABLE}")).is_some();
        let sources = if is_redirected {
            self.registered_by(saved(VENDORS_VARIABLE), saved(FILENAMES_VARIABLE))
        } else {
            self.registered()
        };
        if names_only_clguard(&sources) { self.registered_by(None, None) } else { sources }
    }

    /// `vendors` and `filenames` are the values of those two variables.
    fn registered_by(&self, vendors: Option<OsString>, filenames: Option<OsString>) -> Vec<PathBuf> {
        let mut sources = Vec::new();
        if let Some(list) = filenames
            && !self.is_ocl_icd
        {
            sources.extend(std::env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()));
        }
        let folder = self.vendors_folder();
        match vendors {
            // ocl-icd looks for a bare `.icd` name in its folder first.
            Some(name) if self.is_ocl_icd && folder.join(&name).is_file() => sources.push(folder.join(name)),
            Some(name) => sources.push(name.into()),
            None if folder.is_dir() => sources.push(folder),
            None => {}
        }
        sources
    }

    fn vendors_folder(&self) -> PathBuf {
        match variable("OPENCL_VENDOR_PATH") {
            Some(folder) if self.is_ocl_icd => folder.into(),
            _ => self.default_folder.clone(),
        }
    }
}

fn names_only_clguard(sources: &[PathBuf]) -> bool {
    let entries = vendors::expand(sources);
    !entries.is_empty() && entries.iter().all(|entry| entry.as_ref().is_ok_and(Entry::names_clguard))
}
