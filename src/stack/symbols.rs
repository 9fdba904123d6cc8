//! The functions in an ELF file's symbol table.

use elf::{ElfBytes, abi, endian::NativeEndian};
use std::borrow::Cow;
use std::ffi::CStr;

pub type Elf<'a> = ElfBytes<'a, NativeEndian>;

pub struct Function<'a> {
    /// Mangled.
    pub name: Cow<'a, str>,
    pub start: u64,
}

struct Entry {
    start: u64,
    size: u64,
    /// An index into `names`.
    name: usize,
}

pub struct Symbols {
    entries: Vec<Entry>,
    /// Each ends in NUL.
    names: Vec<u8>,
}

impl Symbols {
    pub fn read(file: &[u8]) -> Option<Self> {
        let elf = Elf::minimal_parse(file).ok()?;
        // The dynamic table lacks a program's own functions, but survives stripping.
        let (table, names) = match elf.symbol_table().ok()? {
            Some(full) => full,
            None => elf.dynamic_symbol_table().ok()??,
        };
        let mut symbols = Self { entries: Vec::new(), names: Vec::new() };
        for symbol in table.iter().filter(|symbol| symbol.st_symtype() == abi::STT_FUNC) {
            let Ok(name) = names.get_raw(symbol.st_name as usize) else { continue };
            symbols.entries.try_reserve(1).ok()?;
            symbols.names.try_reserve(name.len() + 1).ok()?;
            symbols.entries.push(Entry {
                start: symbol.st_value,
                size: symbol.st_size,
                name: symbols.names.len(),
            });
            symbols.names.extend_from_slice(name);
            symbols.names.push(0);
        }
        Some(symbols)
    }

    pub fn function_at(&self, address: u64) -> Option<Function<'_>> {
        let entry = self.entries.iter().find(|entry| address.wrapping_sub(entry.start) < entry.size)?;
        let name = CStr::from_bytes_until_nul(&self.names[entry.name..]).ok()?;
        Some(Function { name: name.to_string_lossy(), start: entry.start })
    }
}
