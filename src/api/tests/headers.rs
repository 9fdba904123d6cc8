//! Compares the rows with Khronos's headers. `CLGUARD_TEST_HEADERS` may name another `CL` folder.

use crate::api::rows::signatures;
use crate::api::{ENTRY_POINTS, Group, Id, Pointer, ROWS, SLOTS};

pub struct Signature {
    pub id: Id,
    pub parameters: Vec<RustType>,
    pub result: RustType,
}

pub struct RustType {
    /// As the row spells it.
    written: &'static str,
    raw: &'static str,
    size: usize,
}

impl RustType {
    pub fn of<Raw>(written: &'static str) -> Self {
        Self { written, raw: std::any::type_name::<Raw>(), size: size_of::<Raw>() }
    }

    fn shape(&self) -> Shape {
        let handle = HANDLES.iter().find(|(_, spellings)| spellings.contains(&self.written));
        match handle {
            Some((c_name, _)) => Shape::Handle(c_name),
            None if self.raw.starts_with('*') || self.raw.contains("fn(") => Shape::Pointer,
            None => Shape::Integer(self.size),
        }
    }
}

#[derive(Debug, PartialEq)]
enum Shape {
    Handle(&'static str),
    Pointer,
    /// Its size; 0 for `void`.
    Integer(usize),
}

const HANDLES: &[(&str, &[&str])] = &[
    ("cl_platform_id", &["PlatformId"]),
    ("cl_device_id", &["DeviceId"]),
    ("cl_context", &["Context", "NewContext"]),
    ("cl_command_queue", &["Queue", "NewQueue"]),
    ("cl_mem", &["Mem", "NewBuffer", "NewImage", "NewPipe"]),
    ("cl_sampler", &["Sampler", "NewSampler"]),
    ("cl_program", &["Program", "NewProgram"]),
    ("cl_kernel", &["Kernel", "NewKernel"]),
    ("cl_event", &["Event", "NewEvent"]),
    ("cl_semaphore_khr", &["Semaphore", "NewSemaphore"]),
    ("cl_command_buffer_khr", &["CommandBuffer", "NewCommandBuffer"]),
    ("cl_mutable_command_khr", &["Command"]),
    ("cl_accelerator_intel", &["Accelerator"]),
];

/// Functions that Debian 12's headers are too old for, or that Khronos has no header for.
const MAY_BE_UNDECLARED: &[&str] = &[
    "clGetKernelSuggestedLocalWorkSize",
    "clCreateBufferNV",
    "clRemapCommandBufferKHR",
    "clReImportSemaphoreSyncFdKHR",
    "clSetContentSizeBufferPoCL",
    "clSetKernelArgDevicePointerEXT",
    "clGetSVMPointerInfoKHR",
    "clGetICDLoaderInfoOCLICD",
];

/// The headers' text, without comments or preprocessor lines, and with single spaces.
struct Headers(String);

impl Headers {
    fn read() -> Self {
        let folder = std::env::var("CLGUARD_TEST_HEADERS").unwrap_or("/usr/include/CL".into());
        let mut code = String::new();
        for name in ["cl", "cl_gl", "cl_egl", "cl_ext", "cl_d3d10", "cl_d3d11", "cl_dx9_media_sharing"] {
            let text = std::fs::read_to_string(format!("{folder}/{name}.h"))
                .expect("the OpenCL headers are missing: run scripts/install-deps test");
            for (index, part) in text.split("/*").enumerate() {
                code += if index == 0 { part } else { part.split_once("*/").map_or("", |(_, rest)| rest) };
            }
        }
        let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
        Self(lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace("_fn) (", "_fn)("))
    }

    /// The shapes of the parameters, and of the result.
    fn prototype(&self, name: &str) -> Option<(Vec<Shape>, Shape)> {
        let openings = [format!(" {name}("), format!("{name}_fn)(")];
        let (before, after) = openings.iter().find_map(|opening| self.0.split_once(opening))?;
        let declaration = before.rsplit(';').next()?.rsplit_once("CL_API_CALL")?.0;
        let words = declaration.trim_end_matches([' ', '(']).rsplit("extern").next()?;
        let result = words.rsplit("typedef").next()?.replace("CL_API_ENTRY", "");
        let result = result.split_whitespace().filter(|word| !word.starts_with("CL_")).collect::<Vec<_>>();
        let parameters = split_parameters(after).into_iter().filter(|parameter| *parameter != "void");
        Some((parameters.map(|parameter| self.shape(parameter)).collect(), self.shape(&result.join(" "))))
    }

    fn shape(&self, declaration: &str) -> Shape {
        if declaration.contains(['*', '[']) {
            return Shape::Pointer;
        }
        let name = declaration.split(' ').find(|word| *word != "const").unwrap();
        if let Some((c_name, _)) = HANDLES.iter().find(|(c_name, _)| *c_name == name) {
            return Shape::Handle(c_name);
        }
        match name {
            "void" => Shape::Integer(0),
            "cl_int" | "cl_uint" | "int" | "unsigned" | "UINT" | "cl_GLint" | "cl_GLuint" | "cl_GLenum" => {
                Shape::Integer(4)
            }
            "cl_ulong" => Shape::Integer(8),
            "size_t" => Shape::Integer(size_of::<usize>()),
            _ => self.shape(self.definition(name)),
        }
    }

    fn definition(&self, name: &str) -> &str {
        let mut statements = self.0.split(';').filter_map(|statement| statement.rsplit_once("typedef "));
        let found = statements.find_map(|(_, statement)| {
            statement.trim().strip_suffix(name).filter(|definition| definition.ends_with([' ', '*']))
        });
        found.unwrap_or_else(|| panic!("no typedef of {name}")).trim()
    }
}

/// Up to the parenthesis that closes the list. A callback has a list of its own.
fn split_parameters(text: &str) -> Vec<&str> {
    let mut parameters = Vec::new();
    let (mut depth, mut start) = (0, 0);
    for (at, character) in text.char_indices() {
        if depth == 0 && matches!(character, ',' | ')') {
            parameters.push(text[start..at].trim());
            start = at + 1;
        }
        match character {
            '(' => depth += 1,
            ')' if depth == 0 => break,
            ')' => depth -= 1,
            _ => {}
        }
    }
    parameters
}

#[test]
fn rows_have_the_signatures_of_the_headers() {
    let headers = Headers::read();
    // The headers have one revision of the command buffers.
    let has_properties = headers.0.contains("cl_command_properties_khr");
    let other_revision =
        if has_properties { Group::CommandsWithoutProperties } else { Group::CommandsWithProperties };
    for Signature { id, parameters, result } in signatures() {
        let row = id.row();
        if row.group == other_revision {
            continue;
        }
        let Some(declared) = headers.prototype(row.name) else {
            assert!(MAY_BE_UNDECLARED.contains(&row.name), "no header declares {}", row.name);
            continue;
        };
        let ours = (parameters.iter().map(RustType::shape).collect(), result.shape());
        assert_eq!(ours, declared, "{}", row.name);
    }
}

#[test]
fn slots_are_where_the_headers_put_them() {
    let text = std::fs::read_to_string("/usr/include/CL/cl_icd.h").expect("run scripts/install-deps test");
    let table =
        text.split_once("struct _cl_icd_dispatch {").unwrap().1.split_once("} cl_icd_dispatch").unwrap().0;
    let mut members: Vec<&str> =
        table.split(';').filter_map(|member| member.rsplit([' ', '*']).next()).collect();
    members.retain(|member| member.starts_with("cl"));
    // Newer headers declare a member twice, on either side of an `#else`.
    let mut seen = std::collections::HashSet::new();
    members.retain(|member| seen.insert(*member));
    let ours: Vec<&str> = ENTRY_POINTS.iter().map(|entry| entry.name).collect();
    assert!(members.len() >= SLOTS - 1, "only the slot of OpenCL 3.1 may be missing");
    assert_eq!(ours[..SLOTS - 1], members[..SLOTS - 1]);
    assert_eq!(ours[SLOTS - 1], "clGetKernelSuggestedLocalWorkSize");
    assert_eq!(size_of::<crate::api::Dispatch>(), SLOTS * size_of::<Pointer>());
}

#[test]
fn a_row_has_a_slot_unless_it_is_found_only_by_name() {
    for row in &ROWS {
        let is_in_table = matches!(row.group, Group::Core | Group::TableExtension | Group::TableOnly);
        assert_eq!(row.slot.is_some(), is_in_table, "{}", row.name);
    }
}
