//! The `lifetimes` group: dead and foreign handles, leaks, and what correct programs do.

use crate::harness::*;
use crate::mistakes::*;
use cl_sys::{
    CL_INVALID_COMMAND_QUEUE, CL_INVALID_CONTEXT, CL_INVALID_DEVICE, CL_INVALID_EVENT,
    CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_KERNEL, CL_INVALID_KERNEL_ARGS, CL_INVALID_MEM_OBJECT,
    CL_INVALID_PLATFORM, CL_INVALID_PROGRAM, CL_INVALID_SAMPLER, CL_INVALID_VALUE, CL_SUCCESS,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use std::collections::HashMap;

pub const SUBJECTS: &[Subject] = &[HANDLES, LEAKS];

/// The next buffer gets the address of the one released last.
fn recycling() -> Setup {
    on(&[Faulty]).faults("buffers:recycle")
}

fn two_platforms() -> Setup {
    on(&[Pocl, Rusticl])
}

#[rustfmt::skip]
const HANDLES: Subject = Subject { client: "lifetimes", checks: "calls,lifetimes", scenes: &[
    error("read_of_released_buffer", "app-use-after-release", &["buffer#1", "4096", "CL_INVALID_MEM_OBJECT"]).refused(CL_INVALID_MEM_OBJECT),
    error("query_of_released_buffer", "app-use-after-release", &["buffer#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("retain_of_released_buffer", "app-use-after-release", &["buffer#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("migration_of_released_buffer", "app-use-after-release", &["buffer#2"]).refused(CL_INVALID_MEM_OBJECT),
    error("released_buffer_as_argument", "app-use-after-release", &["buffer#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("argument_released_before_launch", "app-use-after-release", &["global float* out", "buffer#1"]).refused(CL_INVALID_KERNEL_ARGS),
    error("argument_released_and_address_reused", "app-use-after-release", &["global float* out", "buffer#1"]).on(recycling).refused(CL_INVALID_KERNEL_ARGS),
    error("argument_of_clone_released", "app-use-after-release", &["global float* out", "buffer#1"]).refused(CL_INVALID_KERNEL_ARGS),
    error("sampler_released_before_launch", "app-use-after-release", &["sampler_t how", "sampler#1"]).refused(CL_INVALID_KERNEL_ARGS),
    error("released_event_in_wait_list", "app-use-after-release", &["event#1"]).refused(CL_INVALID_EVENT_WAIT_LIST),
    error("wait_for_released_event", "app-use-after-release", &["event#1"]).refused(CL_INVALID_EVENT),
    error("finish_of_released_queue", "app-use-after-release", &["queue#2"]).refused(CL_INVALID_COMMAND_QUEUE),
    error("buffer_in_released_context", "app-use-after-release", &["context#2"]).refused(CL_INVALID_CONTEXT),
    error("build_of_released_program", "app-use-after-release", &["program#1"]).refused(CL_INVALID_PROGRAM),
    error("argument_of_released_kernel", "app-use-after-release", &["kernel#1"]).refused(CL_INVALID_KERNEL),
    error("parent_used_after_its_last_child", "app-use-after-release", &["buffer#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("fill_inside_freed_shared_memory", "app-use-after-release", &["allocation#1", "4096"]).refused(CL_INVALID_VALUE),
    error("fill_of_freed_shared_memory", "app-use-after-release", &["allocation#1", "4096"]).refused(CL_INVALID_VALUE),
    error("shared_memory_freed_long_before_launch", "app-use-after-release", &["allocation#1"]).refused(CL_INVALID_KERNEL_ARGS),
    error("shared_memory_freed_before_launch", "app-use-after-release", &["global float* out"]).refused(CL_INVALID_KERNEL_ARGS),
    error("buffer_released_twice", "app-double-release", &["buffer#1", "CL_INVALID_MEM_OBJECT"]).refused(CL_INVALID_MEM_OBJECT),
    error("released_more_than_retained", "app-double-release", &["buffer#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("event_released_twice", "app-double-release", &["event#1"]).refused(CL_INVALID_EVENT),
    error("sampler_released_twice", "app-double-release", &["sampler#1"]).refused(CL_INVALID_SAMPLER),
    error("kernel_released_twice", "app-double-release", &["kernel#1"]).refused(CL_INVALID_KERNEL),
    error("queue_released_twice", "app-double-release", &["queue#2"]).refused(CL_INVALID_COMMAND_QUEUE),
    error("context_released_twice", "app-double-release", &["context#2"]).refused(CL_INVALID_CONTEXT),
    error("sub_device_released_twice", "app-double-release", &["sub-device#1"]).refused(CL_INVALID_DEVICE),
    error("program_released_twice_under_its_kernel", "app-double-release", &["program#1"]).refused(CL_INVALID_PROGRAM),
    error("shared_memory_freed_twice", "app-double-release", &["allocation#1", "4096"]).refused(CL_SUCCESS),
    error("context_for_queue", "app-wrong-handle-kind", &["context#1"]).refused(CL_INVALID_COMMAND_QUEUE),
    error("event_released_as_buffer", "app-wrong-handle-kind", &["event#1"]).refused(CL_INVALID_MEM_OBJECT),
    error("buffer_in_wait_list", "app-wrong-handle-kind", &["buffer#1"]).refused(CL_INVALID_EVENT_WAIT_LIST),
    error("image_read_as_buffer", "app-wrong-handle-kind", &["image#1", "CL_INVALID_MEM_OBJECT"]),
    error("buffer_read_as_image", "app-wrong-handle-kind", &["buffer#1", "CL_INVALID_MEM_OBJECT"]),
    error("host_memory_for_buffer", "app-invalid-handle", &[]).refused(CL_INVALID_MEM_OBJECT),
    error("address_of_handle_for_handle", "app-invalid-handle", &[]).refused(CL_INVALID_MEM_OBJECT),
    error("unreadable_queue", "app-invalid-handle", &[]).refused(CL_INVALID_COMMAND_QUEUE),
    error("uninitialized_event_in_wait_list", "app-invalid-handle", &["0x2a2a2a2a2a2a2a2a"]).refused(CL_INVALID_EVENT_WAIT_LIST),
    error("count_past_the_array", "app-invalid-handle", &["0x2a2a2a2a2a2a2a2a"]).on(two_platforms).in_mode(Preload).refused(CL_INVALID_PLATFORM),
    note("program_kept_by_kernel", "app-handle-kept-alive", &["program#1"]),
    note("context_kept_by_queue", "app-handle-kept-alive", &["context#2"]),
    note("queue_kept_by_event", "app-handle-kept-alive", &["queue#2"]),
    note("buffer_kept_by_sub_buffer", "app-handle-kept-alive", &["buffer#1"]),
]};

#[rustfmt::skip]
const LEAKS: Subject = Subject { client: "leaks", checks: "calls,lifetimes", scenes: &[
    note("few_buffers", "app-leak", &["15"]),
    warning("many_buffers", "app-leak", &["16", "65536"]),
    warning("many_events", "app-leak", &["40"]),
    warning("many_shared_allocations", "app-leak", &["16", "65536"]),
    warning("retained_once_too_often", "app-leak", &["16", "65536"]),
    warning("growing_in_a_process_that_never_exits", "app-leak-growing", &[]),
    warning("left_to_exit_handler", "app-leak", &["16"]),
    warning("left_to_destructor", "app-leak", &["16"]),
    warning("several_places", "app-leak", &["40", "163840"]).raised_as(&["warning", "warning", "note"]),
]};

#[test]
fn mistakes_with_handles() {
    HANDLES.play();
}

#[test]
fn leaks() {
    LEAKS.play();
}

#[test]
fn lifetimes_are_tracked_on_every_driver_and_in_every_mode() {
    play_elsewhere(&[
        (&HANDLES, "argument_released_before_launch"),
        (&HANDLES, "released_event_in_wait_list"),
        (&HANDLES, "host_memory_for_buffer"),
        (&HANDLES, "program_kept_by_kernel"),
        (&LEAKS, "many_buffers"),
    ]);
}

/// In icd mode the loader reads the freed object to find its driver, before clguard sees the call.
#[test]
fn a_second_release_is_refused_on_every_driver() {
    let scene = HANDLES.scene("buffer_released_twice");
    let moved = [scene.on(rusticl), scene.on(oclgrind), scene.in_mode(Preload)];
    assert_no_faults(moved.iter().flat_map(|scene| HANDLES.faults(scene)));
}

#[test]
fn releases_during_exit_count_in_every_mode() {
    let scenes = ["left_to_exit_handler", "left_to_destructor"].map(|name| LEAKS.scene(name));
    let moved = scenes.iter().flat_map(|scene| [scene.in_mode(Preload), scene.in_mode(Icd)]);
    assert_no_faults(moved.flat_map(|scene| LEAKS.faults(&scene)));
}

#[test]
fn a_dead_handle_comes_with_where_it_was_released_and_created() {
    for (name, maker) in [
        ("read_of_released_buffer", "new_buffer"),
        ("buffer_released_twice", "new_buffer"),
        ("argument_released_and_address_reused", "new_buffer"),
        ("released_event_in_wait_list", "new_finished_event"),
        ("shared_memory_freed_twice", "new_shared_memory"),
    ] {
        let scene = HANDLES.scene(name);
        let outcome = HANDLES.run(&scene, "bad");
        let related = outcome.finding(scene.rule, "error", &[])["related"].as_array().unwrap();
        assert_eq!(related.iter().map(|place| &place["what"]).collect::<Vec<_>>(), ["released", "created"]);
        assert!(functions(&related[0]["stack"]).contains(&"drop"), "{name}: {}", related[0]);
        assert_eq!(functions(&related[1]["stack"])[..2], [maker, name]);
    }
}

#[test]
fn the_text_has_all_three_places() {
    let source = include_str!("../clients/mistakes/lifetimes.c");
    let line = source.lines().position(|line| line.contains("OK(release(object))")).unwrap() + 1;
    let arguments = ["check", "--", &client("lifetimes"), "read_of_released_buffer", "bad"];
    assert_has(
        &pocl().clguard(&arguments).exited(1).stderr,
        &[
            "clguard: error[app-use-after-release] clEnqueueReadBuffer(queue#1, buffer#1)\n",
            "\n  at read_all (scene.h:",
            &format!("\n  released at drop (lifetimes.c:{line})\n"),
            "\n  created at new_buffer (scene.h:",
        ],
    );
}

#[test]
fn leaks_are_listed_largest_first_and_the_small_ones_together() {
    let outcome = LEAKS.run(&LEAKS.scene("several_places"), "bad");
    let findings = outcome.of_kind("finding");
    assert_eq!(outcome.rules(), ["app-leak"; 3]);
    for (finding, count) in findings.iter().zip(["40 buffers", "16 buffers", "2 events, 1 buffer"]) {
        assert!(mentions(message(finding), count), "{count} is not in {finding}");
    }
    assert_eq!(functions(&findings[0]["stack"])[..2], ["new_buffer", "make_buffers"]);
}

#[test]
fn a_leak_does_not_fail_the_check() {
    let outcome = pocl().clguard(&["check", "--", &client("leaks"), "many_buffers", "bad"]).succeeded();
    assert_has(&outcome.stderr, &["warning[app-leak]"]);
}

#[test]
fn what_correct_programs_do_raises_nothing() {
    let program = client("correct");
    let listed = on(&[]).run(&program, &[]).succeeded();
    let mut faults = Vec::new();
    for name in listed.lines() {
        let needs_test_driver = name.contains("unknown_function");
        let modes: &[Mode] = if needs_test_driver { &MODES } else { &[Layer] };
        for &mode in modes {
            let machine = if needs_test_driver { recycling() } else { pocl() };
            // What they read is of no interest to them.
            let outcome =
                checking(machine, mode).set("mute", "app-uninitialized-read").run(&program, &[name, "good"]);
            faults.extend(fault_in_correct_run(&outcome).map(|why| format!("{name} ({mode:?}): {why}")));
        }
    }
    assert_no_faults(faults);
}

#[test]
fn a_late_use_that_is_correct_raises_nothing() {
    let program = client("late_uses");
    let mut faults = Vec::new();
    for name in on(&[]).run(&program, &[]).succeeded().lines() {
        // Without `calls` and the guard, the library has the fewest outputs of its own to go by.
        for (checks, guard) in [("calls,lifetimes", "on"), ("lifetimes", "off")] {
            let setup = checking(pocl(), Layer).set("checks", checks).set("guard", guard);
            let outcome = setup.set("mute", "app-leak-growing").run(&program, &[name, "good"]);
            faults.extend(fault_in_correct_run(&outcome).map(|why| format!("{name} ({checks}): {why}")));
        }
    }
    assert_no_faults(faults);
}

/// The number of buffers that `references.c` holds at once.
const SLOTS: usize = 4;

/// Steps for `references.c`. Each slot is filled first.
fn steps() -> impl Strategy<Value = Vec<(char, usize)>> {
    let action = prop::sample::select(&['c', 'k', 'u', 'u', 'r', 'r', 'r']);
    prop::collection::vec((action, 0..SLOTS), 1..60)
        .prop_map(|steps| (0..SLOTS).map(|slot| ('c', slot)).chain(steps).collect())
}

/// Counts references by address, since a stale handle whose address was reused is a live handle.
#[derive(Default)]
struct Model<'a> {
    references: HashMap<&'a str, u32>,
}

impl<'a> Model<'a> {
    /// The rule that the step breaks, if any.
    fn step(&mut self, action: char, address: &'a str) -> Option<&'static str> {
        let references = self.references.entry(address).or_default();
        match (action, *references) {
            ('c', _) => *references = 1,
            ('r', 0) => return Some("app-double-release"),
            (_, 0) => return Some("app-use-after-release"),
            ('k', _) => *references += 1,
            ('r', _) => *references -= 1,
            _ => {}
        }
        None
    }
}

#[test]
fn random_retains_and_releases_are_judged_as_a_model_does() {
    let config = Config { cases: 16, max_shrink_iters: 64, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let setup = checking(pocl(), Layer).set("repeat-limit", "1000").set("mute", "app-leak,app-call-failed");
    let verdict = runner.run(&steps(), |steps| {
        let words: Vec<String> = steps.iter().map(|(action, slot)| format!("{action}{slot}")).collect();
        let outcome = setup.run("references", &words.iter().map(String::as_str).collect::<Vec<_>>());
        prop_assert!(outcome.status.success(), "{}", outcome.status);
        let mut model = Model::default();
        let mut expected = Vec::new();
        for (&(action, _), line) in steps.iter().zip(outcome.lines()) {
            let (status, address) = line.split_once(' ').unwrap();
            let broken = model.step(action, address);
            let required = if broken.is_some() { CL_INVALID_MEM_OBJECT } else { CL_SUCCESS };
            prop_assert_eq!(status, required.to_string());
            expected.extend(broken);
        }
        prop_assert_eq!(outcome.rules(), expected);
        Ok(())
    });
    verdict.unwrap();
}
