//! Chooses the frames to show.

use super::module::{Origin, Place};
use super::{DEPTH, Frame, bindings};

#[derive(Debug, Default)]
pub struct Trace {
    /// From the programmer's first frame outwards.
    pub frames: Vec<Frame>,
    /// The function that called OpenCL, even if it is a binding's: `symbol+0xNN (module)`.
    pub caller: Option<String>,
}

impl Trace {
    /// Takes no more of `places` than it needs, since each may read a file.
    pub(super) fn new(places: impl Iterator<Item = Place>, script: &[Frame]) -> Self {
        // A sanitizer may wrap the unwinder, so our own frames may not be the first.
        let mut places = places
            .skip_while(|place| place.origin != Origin::Own)
            .filter(|place| !matches!(place.origin, Origin::Own | Origin::LoaderOrLayer))
            .peekable();
        let caller = places.peek().and_then(|place| place.caller.clone());
        let mut selection = Selection::default();
        for place in places {
            if !script.is_empty() && place.is_interpreter() {
                selection.frames.extend_from_slice(script);
                break;
            }
            if place.starts_program() || selection.frames.len() >= DEPTH {
                break;
            }
            selection.add(place);
        }
        // Unwinding stops short of the interpreter at code without tables, such as a JIT compiler's.
        if selection.frames.is_empty() {
            selection.frames.extend_from_slice(script);
        }
        Self { frames: selection.finish(), caller }
    }
}

#[derive(Default)]
struct Selection {
    frames: Vec<Frame>,
    /// The frames of bindings and runtimes since the programmer's last. They are shown only between
    /// two of the programmer's, which leaves out the way into OpenCL and the start-up code.
    others: Vec<Frame>,
}

impl Selection {
    fn add(&mut self, place: Place) {
        let is_other_module = matches!(place.origin, Origin::Binding | Origin::CLibrary);
        for frame in place.frames {
            if is_other_module || bindings::is_binding(&frame) || bindings::is_standard_library(&frame) {
                self.others.push(frame);
                continue;
            }
            if self.frames.is_empty() {
                self.others.clear();
            }
            self.frames.append(&mut self.others);
            self.frames.push(frame);
        }
    }

    /// With no frame of the programmer's, a binding's are better than none.
    fn finish(self) -> Vec<Frame> {
        let mut frames = if self.frames.is_empty() { self.others } else { self.frames };
        frames.truncate(DEPTH);
        frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Origin::*;

    fn frame(function: &str) -> Frame {
        Frame { function: Some(function.into()), ..Frame::default() }
    }

    fn shown(stack: &[(Origin, &str)], script: &[Frame]) -> Vec<String> {
        let places = [(Program, "sanitizer"), (Own, "hook")]
            .iter()
            .chain(stack)
            .map(|&(origin, function)| Place { origin, frames: vec![frame(function)], ..Place::default() });
        Trace::new(places, script).frames.into_iter().filter_map(|frame| frame.function).collect()
    }

    #[test]
    fn the_runtime_is_shown_only_between_the_programs_frames() {
        let stack = [
            (LoaderOrLayer, "clFinish"),
            (Program, "cl::Event::wait"),
            (Program, "std::for_each"),
            (Program, "compare"),
            (CLibrary, "qsort"),
            (Program, "work"),
            (Program, "std::thread::_State_impl"),
            (CLibrary, "start_thread"),
        ];
        assert_eq!(shown(&stack, &[]), ["compare", "qsort", "work"]);
    }

    #[test]
    fn a_script_replaces_the_interpreter_but_not_an_extension() {
        let stack = [(Program, "extension"), (Binding, "ffi_call"), (Interpreter, "eval"), (Program, "main")];
        assert_eq!(shown(&stack, &[frame("<module>")]), ["extension", "<module>"]);
        assert_eq!(shown(&stack, &[]), ["extension", "ffi_call", "eval", "main"]);
    }

    #[test]
    fn a_stack_is_neither_empty_nor_long() {
        assert_eq!(shown(&[(Binding, "ffi_call")], &[]), ["ffi_call"]);
        assert_eq!(shown(&[(Program, "recurse"); 20], &[]).len(), DEPTH);
    }
}
