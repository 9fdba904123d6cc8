use crate::api::types::*;
use crate::api::{Detail, Handle, Memory, Namer, Show};
use crate::spec::Object;
use std::ptr::null;

/// Calls the object at address N `kind#N`. Only 7 is known to be one.
struct ByAddress;

impl Namer for ByAddress {
    fn push_name(&self, out: &mut String, kind: Object, handle: Handle) {
        *out += &format!("{}#{}", kind.name(), handle.address());
    }

    fn push_name_if_known(&self, out: &mut String, handle: Handle) -> bool {
        if handle.address() == 7 {
            self.push_name(out, Object::Buffer, handle);
        }
        handle.address() == 7
    }
}

/// `value` as a trace shows it, after a count or size of `length`.
fn shown(length: usize, value: impl Parameter) -> String {
    let mut show = Show::new(&ByAddress, Memory::Doubtful, Detail::All);
    show.expect(length);
    // SAFETY: doubtful memory is tested before it is read.
    unsafe { show.parameter("x", value) };
    show.into_text()
}

fn events(list: *const usize) -> WaitList {
    Parameter::from_raw(list.cast())
}

#[test]
fn flags_and_enums_go_by_name() {
    assert_eq!(
        shown(0, MemFlags(0x24 | 1 << 40)),
        "x=CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 0x10000000000"
    );
    assert_eq!(shown(0, Bool(1)), "x=CL_TRUE");
    assert_eq!(shown(0, ExecutionStatus(-5)), "x=CL_OUT_OF_RESOURCES");
    assert_eq!(shown(0, ImageFormat(&[0x10B5, 0x10DE])), "x={CL_RGBA, CL_FLOAT}");
    let queue = [0x1093, 2, 0x7777, 1, 0];
    assert_eq!(
        shown(0, Properties(queue.as_ptr())),
        "x={CL_QUEUE_PROPERTIES=CL_QUEUE_PROFILING_ENABLE, 0x7777=1}"
    );
    assert_eq!(shown(0, Partition([0x1087, 1, 2, 0, 0].as_ptr())), "x={CL_DEVICE_PARTITION_BY_COUNTS, 1, 2}");
}

#[test]
fn a_list_shows_how_it_differs_from_its_count() {
    assert_eq!(shown(2, events([4, 5].as_ptr())), "x=[event#4, event#5]");
    assert_eq!(shown(0, events(null())), "");
    assert_eq!(shown(0, events([4].as_ptr())), "x=[]");
    assert_eq!(shown(2, events(null())), "x=NULL (with a count of 2)");
    assert!(shown(1000, Sizes([1; 1000].as_ptr())).ends_with("1, … (1000 in all)]"));
}

#[test]
fn a_value_is_an_object_a_number_or_bytes() {
    let value = |bytes: &[u8]| shown(bytes.len(), Value(bytes.as_ptr()));
    assert_eq!(value(&7_usize.to_ne_bytes()), "x=buffer#7");
    assert_eq!(value(&8_usize.to_ne_bytes()), "x=0x8");
    assert_eq!(value(&0_u32.to_ne_bytes()), "x=0x0");
    assert_eq!(value(&[1, 2, 3]), "x=<010203>");
    assert_eq!(shown(64, Value(null())), "x=NULL");
}

#[test]
fn a_wild_pointer_is_not_followed() {
    for address in [8, usize::MAX - 3] {
        let wild: *const usize = std::ptr::without_provenance(address);
        let texts = [
            shown(3, events(wild)),
            shown(3, Triple(wild)),
            shown(4, Value(wild.cast())),
            shown(0, Text(wild.cast())),
            shown(0, Properties(wild.cast())),
            shown(0, Partition(wild)),
            shown(0, ImageFormat(wild.cast())),
            shown(0, ImageDesc(wild.cast())),
            shown(0, Region(wild.cast_mut().cast())),
        ];
        for text in texts {
            assert!(text.contains(&format!("{address:#x} (unreadable)")), "{text}");
        }
    }
}
