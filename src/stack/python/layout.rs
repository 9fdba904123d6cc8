//! Where each version of CPython keeps what a traceback needs. The numbers are `offsetof` in its
//! headers, for a 64-bit build with the GIL. Other builds fail the check of a code object's type.
//!
//! CPython's own functions will not do: the public ones need the GIL, and 3.9, 3.10 and 3.13 do not
//! export the one that `faulthandler` uses.

use super::lines;

/// `ob_type`
pub const OBJECT_TYPE: usize = 8;
/// `ob_size` of a `bytes`, and `length` of a `str`
pub const OBJECT_LENGTH: usize = 16;
/// `ob_sval`
pub const BYTES_DATA: usize = 32;
/// `state`
pub const TEXT_STATE: usize = 32;
/// The values of `owner` from this one on mark a frame that runs no Python code.
pub const FIRST_INTERNAL_OWNER: u8 = 3;

/// How a frame says which instruction it is running.
pub enum Position {
    /// `f_lasti`, in units of so many bytes
    Index { field: usize, unit: usize },
    /// `prev_instr` or `instr_ptr`, which points into the code object's `co_code_adaptive`
    Pointer { field: usize, bytecode: usize },
}

pub struct Layout {
    /// The pointers to follow from the thread state: `frame`, or `cframe` and `current_frame`.
    pub path_to_frame: &'static [usize],
    /// `f_back` or `previous`
    pub frame_previous: usize,
    /// `f_code` or `f_executable`
    pub frame_code: usize,
    pub frame_owner: Option<usize>,
    pub position: Position,
    /// `co_name`, or `co_qualname` where there is one
    pub code_name: usize,
    pub code_file: usize,
    pub code_first_line: usize,
    /// `co_lnotab` or `co_linetable`
    pub code_lines: usize,
    pub line_delta: fn(&[u8], usize) -> Option<i64>,
    /// The size of `PyASCIIObject`
    pub ascii_data: usize,
    /// The size of `PyCompactUnicodeObject`
    pub wide_data: usize,
}

impl Layout {
    pub fn of(minor_version: u32) -> Option<Self> {
        if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
            return None;
        }
        match minor_version {
            6 => Some(V3_6),
            7 => Some(V3_7),
            8 | 9 => Some(V3_8),
            10 => Some(V3_10),
            11 => Some(V3_11),
            12 => Some(V3_12),
            13 => Some(V3_13),
            14 | 15 => Some(V3_14),
            _ => None,
        }
    }

    /// A `str` keeps its characters after its header, in 1, 2 or 4 bytes each. Gives both sizes.
    pub fn characters(&self, state: u8) -> Option<(usize, usize)> {
        let (width, is_compact, is_ascii) = (usize::from(state >> 2 & 7), state & 32 != 0, state & 64 != 0);
        if !is_compact || !matches!(width, 1 | 2 | 4) {
            return None;
        }
        Some((if is_ascii { self.ascii_data } else { self.wide_data }, width))
    }
}

const V3_6: Layout = Layout {
    path_to_frame: &[24],
    frame_previous: 24,
    frame_code: 32,
    frame_owner: None,
    position: Position::Index { field: 120, unit: 1 },
    code_name: 104,
    code_file: 96,
    code_first_line: 36,
    code_lines: 112,
    line_delta: lines::in_lnotab,
    ascii_data: 48,
    wide_data: 72,
};

const V3_7: Layout = Layout { position: Position::Index { field: 104, unit: 1 }, ..V3_6 };

const V3_8: Layout = Layout { code_name: 112, code_file: 104, code_first_line: 40, code_lines: 120, ..V3_7 };

const V3_10: Layout =
    Layout { position: Position::Index { field: 96, unit: 2 }, line_delta: lines::in_line_table, ..V3_8 };

const V3_11: Layout = Layout {
    path_to_frame: &[56, 8],
    frame_previous: 48,
    frame_owner: Some(69),
    position: Position::Pointer { field: 56, bytecode: 184 },
    code_name: 128,
    code_file: 112,
    code_first_line: 72,
    code_lines: 136,
    line_delta: lines::in_location_table,
    ..V3_10
};

const V3_12: Layout = Layout {
    path_to_frame: &[56, 0],
    frame_previous: 8,
    frame_code: 0,
    frame_owner: Some(70),
    position: Position::Pointer { field: 56, bytecode: 192 },
    code_first_line: 68,
    ascii_data: 40,
    wide_data: 56,
    ..V3_11
};

const V3_13: Layout =
    Layout { path_to_frame: &[72], position: Position::Pointer { field: 56, bytecode: 200 }, ..V3_12 };

const V3_14: Layout =
    Layout { frame_owner: Some(74), position: Position::Pointer { field: 56, bytecode: 208 }, ..V3_13 };
