//! The `memory` group: guard zones, read-only buffers, and reads of what nothing has written.

use crate::harness::*;
use crate::mistakes::*;

pub const SUBJECTS: &[Subject] = &[OVERRUNS, CONTENTS];

const OUT_OF_BOUNDS: &str = "app-kernel-out-of-bounds";
const READ_ONLY_WRITTEN: &str = "app-read-only-written";
const UNINITIALIZED: &str = "app-uninitialized-read";

const ONE_PAST_THE_END: &[&str] = &["store", "argument 0", "4000 bytes", "bytes 4000 to 4003"];
const ONE_BEFORE_THE_START: &[&str] = &["store", "argument 0", "4000 bytes", "bytes -4 to -1"];
const UNWRITTEN: &[&str] = &["nothing has written"];

#[rustfmt::skip]
const OVERRUNS: Subject = Subject { client: "overruns", checks: "all", scenes: &[
    error("global_size_rounded_up", OUT_OF_BOUNDS, &["unbounded", "argument 0", "4000 bytes", "bytes 4000 to 4095", "rounded up"]),
    error("before_the_start", OUT_OF_BOUNDS, ONE_BEFORE_THE_START),
    error("one_byte_past_an_odd_size", OUT_OF_BOUNDS, &["store_bytes", "argument 0", "1001 bytes", "bytes 1001 to 1001"]),
    error("far_end_of_the_zone_after", OUT_OF_BOUNDS, &["4000 bytes", "bytes 8092 to 8095"]),
    error("far_end_of_the_zone_before", OUT_OF_BOUNDS, &["4000 bytes", "bytes -4096 to -4093"]),
    error("one_row_too_many", OUT_OF_BOUNDS, &["store_rows", "argument 0", "4000 bytes", "bytes 4000 to 4159"]),
    error("second_of_three_arguments", OUT_OF_BOUNDS, &["split", "argument 1", "4000 bytes", "bytes 4000 to 4003"]),
    error("out_of_the_last_sub_buffer", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("zeros_past_the_end", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("copy_past_both_buffers", OUT_OF_BOUNDS, &["copy", "argument 1", "4000 bytes"]),
    error("addition_past_the_end", OUT_OF_BOUNDS, &["add", "argument 0", "4000 bytes", "bytes 4000 to 4003"]),
    error("past_a_buffer_hidden_from_the_host", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("past_a_buffer_in_host_memory", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("past_coarse_shared_memory", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("before_fine_shared_memory", OUT_OF_BOUNDS, ONE_BEFORE_THE_START),
    error("past_the_end_from_an_interior_pointer", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("buffer_released_after_the_launch", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("last_of_ten_arguments", OUT_OF_BOUNDS, &["ten", "argument 9", "bytes 4000 to 4003"]),
    error("all_but_the_event_released_before_the_wait", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("shared_memory_freed_in_a_callback", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("on_an_out_of_order_queue", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("held_back_by_a_user_event", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("among_correct_launches", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("awaited_by_finish", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("awaited_by_event", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("awaited_by_blocking_read", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("awaited_by_blocking_map", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("awaited_by_polling", OUT_OF_BOUNDS, ONE_PAST_THE_END),
    error("awaited_through_another_queue", OUT_OF_BOUNDS, ONE_PAST_THE_END),
]};

#[rustfmt::skip]
const CONTENTS: Subject = Subject { client: "contents", checks: "all", scenes: &[
    error("flags_chosen_from_the_hosts_side", READ_ONLY_WRITTEN, &["store", "CL_MEM_READ_ONLY"]),
    error("last_element_of_an_input_changed", READ_ONLY_WRITTEN, &["consume", "CL_MEM_READ_ONLY"]),
    error("input_changed_after_refills", READ_ONLY_WRITTEN, &["consume", "CL_MEM_READ_ONLY"]),
    error("input_hidden_from_the_host_changed", READ_ONLY_WRITTEN, &["consume", "CL_MEM_READ_ONLY"]),
    error("read_only_sub_buffer_changed", READ_ONLY_WRITTEN, &["consume", "CL_MEM_READ_ONLY"]),
    warning("unwritten_buffer_read_twice", UNINITIALIZED, UNWRITTEN),
    warning("unwritten_buffer_copied", UNINITIALIZED, UNWRITTEN),
    warning("unwritten_const_argument", UNINITIALIZED, UNWRITTEN),
    warning("unwritten_constant_argument", UNINITIALIZED, UNWRITTEN),
    warning("unwritten_image_argument", UNINITIALIZED, UNWRITTEN),
    warning("write_left_out", UNINITIALIZED, UNWRITTEN),
    warning("rectangle_left_out", UNINITIALIZED, UNWRITTEN),
    warning("map_left_out", UNINITIALIZED, UNWRITTEN),
    warning("copy_left_out", UNINITIALIZED, UNWRITTEN),
    warning("launch_left_out", UNINITIALIZED, UNWRITTEN),
    warning("write_to_sub_buffer_left_out", UNINITIALIZED, UNWRITTEN),
    warning("write_to_parent_left_out", UNINITIALIZED, UNWRITTEN),
    warning("copy_of_host_memory_left_out", UNINITIALIZED, UNWRITTEN),
    warning("use_of_host_memory_left_out", UNINITIALIZED, UNWRITTEN),
    warning("drawing_left_out", UNINITIALIZED, UNWRITTEN),
    warning("copy_to_image_left_out", UNINITIALIZED, UNWRITTEN),
    warning("write_to_buffer_of_image_left_out", UNINITIALIZED, UNWRITTEN),
]};

#[test]
fn writes_out_of_bounds() {
    OVERRUNS.play();
}

#[test]
fn mistakes_with_contents() {
    CONTENTS.play();
}

#[test]
fn memory_is_checked_on_every_driver_and_in_every_mode() {
    play_elsewhere(&[
        (&OVERRUNS, "global_size_rounded_up"),
        (&OVERRUNS, "before_the_start"),
        (&OVERRUNS, "one_byte_past_an_odd_size"),
        (&OVERRUNS, "out_of_the_last_sub_buffer"),
        (&OVERRUNS, "buffer_released_after_the_launch"),
        (&CONTENTS, "last_element_of_an_input_changed"),
        (&CONTENTS, "unwritten_const_argument"),
    ]);
}

#[test]
fn an_overrun_comes_with_where_the_memory_was_made() {
    for (name, maker) in [("before_the_start", "numbers"), ("past_coarse_shared_memory", "shared_numbers")] {
        let outcome = OVERRUNS.run(&OVERRUNS.scene(name), "bad");
        let related = outcome.finding(OUT_OF_BOUNDS, "error", &[])["related"].as_array().unwrap();
        let created = related.iter().find(|place| place["what"] == "created").unwrap();
        assert!(functions(&created["stack"]).windows(2).any(|pair| pair == [maker, name]), "{created}");
    }
}

#[test]
fn the_global_size_is_not_blamed_for_a_wrong_index() {
    for name in ["before_the_start", "zeros_past_the_end", "far_end_of_the_zone_after"] {
        let outcome = OVERRUNS.run(&OVERRUNS.scene(name), "bad");
        let text = message(outcome.finding(OUT_OF_BOUNDS, "error", &[]));
        assert!(!text.contains("rounded up"), "{name}: {text}");
    }
}

#[test]
fn an_overrun_is_logged_before_the_wait_returns() {
    let mut faults = Vec::new();
    for driver in REAL_DRIVERS {
        let setup = checking(on(&[driver]), Layer).env("LEAVE_AFTER_WAIT", "1");
        for scene in OVERRUNS.scenes.iter().filter(|scene| scene.name.starts_with("awaited_")) {
            let outcome = setup.run(&client(OVERRUNS.client), &[scene.name, "bad"]).succeeded();
            assert_eq!(outcome.lines().last(), Some(&"left"));
            if !outcome.rules().contains(&OUT_OF_BOUNDS) {
                faults.push(format!("{} on {driver:?}: only {:?}", scene.name, outcome.rules()));
            }
        }
    }
    assert_no_faults(faults);
}

/// How many of the lines that differ a failure shows.
const SHOWN_DIFFERENCES: usize = 20;

/// What `invisible.c` prints differently under the checks, if anything.
fn differences(bare: &Outcome, guarded: &Outcome) -> Option<String> {
    if guarded.status.success() && guarded.stdout == bare.stdout {
        return None;
    }
    let changed = bare.lines().into_iter().zip(guarded.lines()).filter(|(was, is)| was != is);
    let shown = changed.take(SHOWN_DIFFERENCES).map(|(was, is)| format!("  - {was}\n  + {is}\n"));
    Some(format!("{}, after {:?}\n{}", guarded.status, guarded.lines().last(), shown.collect::<String>()))
}

#[track_caller]
fn assert_invisible_on(driver: Driver) {
    let bare = on(&[driver]).run("invisible", &[]).succeeded();
    let mut faults = Vec::new();
    for mode in MODES {
        let guarded = checking(on(&[driver]), mode).run("invisible", &[]);
        faults.extend(differences(&bare, &guarded).map(|lines| format!("{mode:?}: {lines}")));
        // A driver's own faults are no false alarms.
        let alarms =
            guarded.of_kind("finding").into_iter().filter(|finding| finding["blame"] == "application");
        faults.extend(alarms.map(|finding| format!("{mode:?}: {}: {}", finding["rule"], message(finding))));
    }
    assert_no_faults(faults);
}

#[test]
fn zones_are_invisible_on_pocl() {
    assert_invisible_on(Pocl);
}

#[test]
fn zones_are_invisible_on_rusticl() {
    assert_invisible_on(Rusticl);
}

#[test]
fn zones_are_invisible_on_oclgrind() {
    assert_invisible_on(Oclgrind);
}

#[test]
fn a_guarded_buffer_is_aligned_at_least_as_well() {
    let alignments = |setup: Setup| -> Vec<usize> {
        let outcome = setup.run("invisible", &["alignment"]).succeeded();
        outcome.lines().iter().filter_map(|line| line.split_once(": ")?.1.parse().ok()).collect()
    };
    for driver in REAL_DRIVERS {
        let (bare, guarded) = (alignments(on(&[driver])), alignments(checking(on(&[driver]), Layer)));
        assert!(guarded[0] >= bare[0] && guarded[1] >= bare[1], "{driver:?}: {guarded:?}, bare {bare:?}");
    }
}

#[test]
fn a_bad_call_gets_the_status_that_it_gets_without_zones() {
    let runs =
        REAL_DRIVERS.map(|driver| (driver, "bad_calls")).into_iter().chain([(Pocl, "bad_image_copies")]);
    assert_no_faults(runs.filter_map(|(driver, section)| {
        let bare = on(&[driver]).run("invisible", &[section]).succeeded();
        let guarded = checking(on(&[driver]), Layer).run("invisible", &[section]);
        differences(&bare, &guarded).map(|lines| format!("{section} on {driver:?}: {lines}"))
    }));
}

fn summary(flags: &[&str], section: &str) -> String {
    pocl().clguard(&[&["check"], flags, &["--", &program("invisible"), section]].concat()).succeeded().stderr
}

#[test]
fn the_summary_counts_what_was_and_was_not_guarded() {
    let guarded = "guard zones: 3 allocations guarded";
    let left_alone = "not guarded: 2 with CL_MEM_USE_HOST_PTR, 1 at the allocation limit\n";
    assert_has(&summary(&[], "partly_guardable"), &[guarded, left_alone]);
    let text = summary(&[], "guardable");
    assert_has(&text, &[guarded]);
    assert!(!text.contains("not guarded"), "{text}");
    let text = summary(&["--checks", "calls,lifetimes"], "partly_guardable");
    assert!(!text.contains("guarded"), "{text}");
}

#[test]
fn our_kernels_make_no_compiler_warn() {
    let setup = checking(rusticl(), Layer).env("MESA_SHADER_CACHE_DISABLE", "true");
    let outcome =
        setup.run(&client(CONTENTS.client), &["last_element_of_an_input_changed", "good"]).succeeded();
    assert!(!outcome.stderr.contains("MESA"), "{}", outcome.stderr);
}

#[test]
fn an_overrun_fails_the_check() {
    let arguments = ["check", "--", &client(OVERRUNS.client), "global_size_rounded_up", "bad"];
    assert_has(
        &pocl().clguard(&arguments).exited(1).stderr,
        &[
            "clguard: error[app-kernel-out-of-bounds] ",
            "\n  at global_size_rounded_up (overruns.c:",
            "\n  created at buffer_in (scene.h:",
            "\n  error app-kernel-out-of-bounds: 1 time\n",
        ],
    );
}
