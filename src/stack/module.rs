//! Whose a module is, and what is at an address in it.

use super::demangle::{demangle, is_mangled};
use super::dwarf::Dwarf;
use super::symbols::{Function, Symbols};
use super::{Frame, bindings, debug_file};
use crate::os::{Image, ImageId, SeenModule};
use std::path::Path;

/// Beyond this many in a module, they are all forgotten.
const MAX_PLACES: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    Own,
    LoaderOrLayer,
    Binding,
    Interpreter,
    CLibrary,
    #[default]
    Program,
}

impl Origin {
    fn of(image: &Image) -> Self {
        if image.is_ours {
            Self::Own
        } else if image.is_loader_or_layer {
            Self::LoaderOrLayer
        } else {
            Self::by_name(&image.path)
        }
    }

    fn by_name(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if bindings::is_binding_module(path) {
            Self::Binding
        } else if name.starts_with("libpython3") || name.starts_with("python3.") {
            Self::Interpreter
        } else if is_c_library(&name) {
            Self::CLibrary
        } else {
            Self::Program
        }
    }
}

fn is_opencl_name(symbol: &str) -> bool {
    symbol.strip_prefix("cl").is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_uppercase()))
}

/// The sanitizers' runtimes count, since they start each thread.
fn is_c_library(name: &str) -> bool {
    let prefixes = ["libc.so", "libc-2.", "libpthread", "ld-linux", "ld-2.", "libasan.", "libtsan."];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

/// What is known of one return address.
#[derive(Clone, Default)]
pub struct Place {
    pub origin: Origin,
    /// Inlined functions first.
    pub frames: Vec<Frame>,
    /// `symbol+0xNN (module)`.
    pub caller: Option<String>,
    pub is_entry_point: bool,
}

impl Place {
    /// Its file is not read, as another may have taken its name.
    pub fn in_unloaded(module: &SeenModule, address: usize) -> Self {
        if module.is_loader() {
            return Self { origin: Origin::LoaderOrLayer, ..Self::default() };
        }
        let name = module.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let caller = format!("{:#x} ({name})", address - module.id.base());
        let offset = format!("{:#x}", module.id.file_address(address).saturating_sub(1));
        Self {
            origin: Origin::by_name(module.path()),
            frames: vec![Frame { module: Some(name), offset: Some(offset), ..Frame::default() }],
            caller: Some(caller),
            is_entry_point: false,
        }
    }

    /// A program that embeds Python may have the interpreter linked in.
    pub fn is_interpreter(&self) -> bool {
        let name = self.function().trim_start_matches('_');
        let is_in_api =
            ["PyEval_", "PyObject_", "PyCFunction_"].iter().any(|prefix| name.starts_with(prefix));
        self.origin == Origin::Interpreter || is_in_api
    }

    /// Whether this and all below it is start-up code.
    pub fn starts_program(&self) -> bool {
        self.is_entry_point || self.function().contains("__rust_begin_short_backtrace")
    }

    fn function(&self) -> &str {
        self.frames.last().and_then(|frame| frame.function.as_deref()).unwrap_or_default()
    }
}

pub struct KnownModule {
    image: Image,
    origin: Origin,
    symbols: Option<Symbols>,
    dwarf: Option<Dwarf>,
    /// Sorted by address.
    places: Vec<(usize, Place)>,
}

impl KnownModule {
    pub fn new(image: Image) -> Self {
        let origin = Origin::of(&image);
        let mut module = Self { image, origin, symbols: None, dwarf: None, places: Vec::new() };
        if !matches!(origin, Origin::Own | Origin::LoaderOrLayer) {
            module.read_files();
        }
        module
    }

    fn read_files(&mut self) {
        let Some(contents) = self.image.contents() else { return };
        self.symbols = Symbols::read(&contents);
        // The others' lines are rarely shown, and the C library's alone take megabytes.
        if self.origin != Origin::Program {
            return;
        }
        let Some(separate) = debug_file::find(&contents, &self.image.path) else {
            self.dwarf = Dwarf::read(Box::new(contents));
            return;
        };
        if let Some(symbols) = Symbols::read(&separate) {
            self.symbols = Some(symbols);
        }
        self.dwarf = Dwarf::read(Box::new(separate));
    }

    pub fn id(&self) -> &ImageId {
        &self.image.id
    }

    pub fn inode(&self) -> Option<u64> {
        self.image.inode
    }

    pub fn has_files(&self) -> bool {
        self.symbols.is_some() || self.dwarf.is_some()
    }

    pub fn known_place(&self, address: usize) -> Option<Place> {
        let index = self.places.binary_search_by_key(&address, |(known, _)| *known).ok()?;
        Some(self.places[index].1.clone())
    }

    pub fn look_up(&mut self, address: usize) -> Place {
        if let Some(place) = self.known_place(address) {
            return place;
        }
        if self.places.len() == MAX_PLACES {
            self.places.clear();
        }
        let place = self.describe(address);
        let index = self.places.partition_point(|(known, _)| *known < address);
        self.places.insert(index, (address, place.clone()));
        place
    }

    fn describe(&self, address: usize) -> Place {
        if matches!(self.origin, Origin::Own | Origin::LoaderOrLayer) {
            return Place { origin: self.origin, ..Place::default() };
        }
        // A return address may be on the next line, or past its function's end.
        let call = self.id().file_address(address).saturating_sub(1);
        let function = self.symbols.as_ref().and_then(|symbols| symbols.function_at(call));
        if self.image.defines_opencl
            && function.as_ref().is_some_and(|function| is_opencl_name(&function.name))
        {
            return Place { origin: Origin::LoaderOrLayer, ..Place::default() };
        }
        Place {
            origin: self.origin,
            frames: self.frames_at(call, function.as_ref()),
            caller: self.caller(address, function.as_ref()),
            is_entry_point: self.image.is_entry_point(address),
        }
    }

    fn frames_at(&self, call: u64, function: Option<&Function<'_>>) -> Vec<Frame> {
        let mut frames = self.dwarf.as_ref().map(|dwarf| dwarf.frames_at(call)).unwrap_or_default();
        if frames.is_empty() {
            frames.push(Frame::default());
        }
        if let (Some(outermost), Some(function)) = (frames.last_mut(), function) {
            // DWARF may give a local function's name without its class and namespace.
            let is_qualified = outermost.function.as_deref().is_some_and(is_mangled);
            if outermost.function.is_none() || (!is_qualified && is_mangled(&function.name)) {
                outermost.function = Some(function.name.to_string());
            }
        }
        for frame in &mut frames {
            frame.function = frame.function.as_deref().map(demangle);
            frame.module = self.image.name.clone();
            frame.offset = frame.line.is_none().then(|| format!("{call:#x}"));
        }
        frames
    }

    fn caller(&self, address: usize, function: Option<&Function<'_>>) -> Option<String> {
        let module = self.image.name.as_ref()?;
        let Some(function) = function else {
            return Some(format!("{:#x} ({module})", address - self.id().base()));
        };
        let offset = self.id().file_address(address).saturating_sub(function.start);
        Some(format!("{}+{offset:#x} ({module})", function.name))
    }
}
