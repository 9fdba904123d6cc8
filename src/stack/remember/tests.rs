//! All of this program counts as our own code, so the frames to show come from a C library.

use super::{StackId, remember};
use crate::stack::{self, Frame};
use libloading::os::unix::Library;
use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

/// The tests share a signal's handler, and one needs an address to be used again.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

thread_local! {
    static TAKEN: RefCell<Option<(StackId, Vec<Frame>)>> = const { RefCell::new(None) };
    pub(super) static UNWINDS: Cell<usize> = const { Cell::new(0) };
}

extern "C" fn take() {
    TAKEN.set(Some((remember().unwrap(), stack::current().frames)));
}

struct Shapes(Library);

impl Shapes {
    fn build(path: &Path, flags: &str) {
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients/stacks/shapes.c");
        let mut compiler = Command::new("cc");
        compiler.args(["-g", "-shared", "-fPIC", "-Wl,--build-id", source]).args(flags.split(' '));
        assert!(compiler.arg("-o").arg(path).status().unwrap().success());
    }

    fn open(path: &Path) -> Self {
        // SAFETY: the library has no initialisers.
        Self(unsafe { Library::new(path) }.unwrap())
    }

    /// Also compares the stored stack with the current one.
    #[inline(never)]
    fn id(&self, function: &str, argument: c_int) -> StackId {
        // SAFETY: all the library's functions have this signature.
        unsafe {
            self.0.get::<unsafe extern "C" fn(extern "C" fn(), c_int)>(function).unwrap()(take, argument)
        };
        let (id, frames) = TAKEN.take().unwrap();
        assert!(frames.iter().any(|frame| frame.module.as_deref() == Some("shapes.so")), "{frames:?}");
        assert_eq!(id.trace().frames, frames, "{function}({argument})");
        id
    }

    /// Makes all the calls from one place.
    #[inline(never)]
    fn ids(&self, calls: &[(&str, c_int)]) -> Vec<StackId> {
        let mut ids = Vec::new();
        for &(function, argument) in std::hint::black_box(calls) {
            ids.push(self.id(function, argument));
        }
        ids
    }
}

fn in_each_build(test: impl Fn(&Shapes)) {
    let _alone = ONE_AT_A_TIME.lock();
    for flags in ["-O0", "-O2", "-O2 -fno-omit-frame-pointer"] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("shapes.so");
        Shapes::build(&path, flags);
        test(&Shapes::open(&path));
    }
}

fn distinct(ids: &[StackId]) -> usize {
    ids.iter().collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn each_place_has_one_id_and_is_unwound_once() {
    let places = [
        ("plain", 0),
        ("two_sites", 0),
        ("two_sites", 1),
        ("recurse", 0),
        ("recurse", 1),
        ("recurse", 2),
        ("variable", 100),
        ("realigned", 100),
        ("large", 0),
        ("coroutine", 1 << 20),
    ];
    in_each_build(|shapes| {
        UNWINDS.set(0);
        let ids = shapes.ids(&places.repeat(3));
        assert_eq!(distinct(&ids), places.len());
        assert_eq!(ids, ids[..places.len()].repeat(3));
        if crate::os::can_inspect_frames() {
            assert!(UNWINDS.get() <= places.len(), "{}", UNWINDS.get());
        }
    });
}

#[test]
fn frames_too_deep_to_be_shown_do_not_count() {
    in_each_build(|shapes| assert_eq!(distinct(&shapes.ids(&[("recurse", 30), ("recurse", 500)])), 1));
}

#[test]
fn the_size_of_a_frame_does_not_count() {
    in_each_build(|shapes| {
        for function in ["variable", "realigned"] {
            let calls = [500_000, 16, 32, 48, 4096, 16, 500_000].map(|size| (function, size));
            assert_eq!(distinct(&shapes.ids(&calls)), 1);
        }
    });
}

#[test]
fn a_signals_handler_has_a_stack() {
    in_each_build(|shapes| assert_eq!(distinct(&shapes.ids(&[("interrupted", 0); 2])), 1));
}

#[test]
fn threads_share_ids_which_outlive_them() {
    in_each_build(|shapes| {
        let work = || shapes.ids(&[("two_sites", 0), ("two_sites", 1), ("large", 0)]);
        let lists =
            std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(work)).map(|it| it.join().unwrap()));
        assert!(lists.iter().all(|list| *list == lists[0]));
        assert_eq!(lists[0][0].trace().frames[1].function.as_deref(), Some("two_sites"));
    });
}

#[test]
fn a_replaced_module_has_offsets_and_not_the_new_ones_names() {
    let _alone = ONE_AT_A_TIME.lock();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shapes.so");
    let mut ids: Vec<StackId> = Vec::new();
    let assert_has_no_name = |id: StackId| {
        let frame = id.trace().frames.remove(0);
        assert_eq!((frame.function, frame.module.as_deref()), (None, Some("shapes.so")));
        assert!(frame.offset.is_some());
    };
    // The builds differ only in a name, so their return addresses are the same.
    for flags in std::hint::black_box(&["-O2 -Dplain=first", "-O2 -Dplain=other"][..]) {
        Shapes::build(&path, flags);
        let shapes = Shapes::open(&path);
        ids.iter().copied().for_each(assert_has_no_name);
        ids.push(shapes.id("two_sites", 0));
    }
    assert_ne!(ids[0], ids[1]);
    ids.into_iter().for_each(assert_has_no_name);
}
