//! The `ordering` group: races, maps, host memory, waits and shared kernels, and what correct programs do.

use crate::harness::*;
use crate::mistakes::*;
use serde_json::Value;

pub const SUBJECTS: &[Subject] = &[RACES, MAPS, HOST_MEMORY, WAITS, KERNEL_THREADS];

const WRITE: &str = "clEnqueueWriteBuffer";
const READ: &str = "clEnqueueReadBuffer";
const COPY: &str = "clEnqueueCopyBuffer";
const FILL: &str = "clEnqueueFillBuffer";
const LAUNCH: &str = "clEnqueueNDRangeKernel";
const ALL_BYTES: &str = "bytes 0 to 4095";
const SECOND_QUARTER: &str = "bytes 1024 to 2047";

/// A client can hold one of its threads inside a call on a kernel.
fn stalling() -> Setup {
    on(&[Faulty]).faults("kernels:stall")
}

#[rustfmt::skip]
const RACES: Subject = Subject { client: "races", checks: "all", scenes: &[
    error("read_overtakes_write", "app-race", &[WRITE, READ, ALL_BYTES, "event"]),
    error("write_overtakes_read", "app-race", &[READ, WRITE, ALL_BYTES, "event"]),
    error("writes_share_one_word", "app-race", &[WRITE, "bytes 1020 to 1023"]),
    error("wrong_queue_is_finished", "app-race", &[WRITE, READ, "event"]),
    error("earlier_command_is_awaited", "app-race", &[WRITE, READ, "event"]),
    error("marker_precedes_the_write", "app-race", &[WRITE, READ, "event"]),
    error("barrier_holds_only_its_own_queue", "app-race", &[WRITE, READ, "event"]),
    error("one_of_two_readers_is_awaited", "app-race", &[COPY, WRITE, "event"]),
    note("blocking_write_then_another_queue", "app-blocking-write-unordered", &[WRITE]),
    error("no_barrier", "app-race", &[WRITE, READ, ALL_BYTES, "barrier"]),
    error("barrier_lists_another_command", "app-race", &[WRITE, READ, "barrier"]),
    error("marker_is_taken_for_a_barrier", "app-race", &[WRITE, READ, "barrier"]),
    error("blocking_read_is_taken_for_a_finish", "app-race", &[WRITE, READ, "barrier"]),
    error("sub_buffer_and_parent", "app-race", &[WRITE, FILL, SECOND_QUARTER]),
    error("sub_buffers_overlap", "app-race", &[WRITE, SECOND_QUARTER]),
    error("rectangles_overlap", "app-race", &["clEnqueueWriteBufferRect"]),
    error("fill_hits_source_of_copy", "app-race", &[COPY, FILL, SECOND_QUARTER]),
    error("read_of_target_of_copy", "app-race", &[COPY, READ, ALL_BYTES]),
    error("image_regions_overlap", "app-race", &["clEnqueueWriteImage"]),
    error("read_overtakes_copy_to_image", "app-race", &["clEnqueueCopyBufferToImage", "clEnqueueReadImage"]),
    error("image_and_its_buffer", "app-race", &[WRITE, "clEnqueueReadImage"]),
    error("copy_overtakes_fill_of_shared_memory", "app-race", &["clEnqueueSVMMemFill", "clEnqueueSVMMemcpy"]),
    warning("read_overtakes_launch", "app-race", &[LAUNCH, READ, "event"]),
    warning("launch_overtakes_launch", "app-race", &[LAUNCH, "barrier"]),
    warning("pointer_is_not_const", "app-race", &[LAUNCH, READ]),
    warning("buffer_is_not_read_only", "app-race", &[LAUNCH, READ]),
    warning("write_hits_const_argument", "app-race", &[LAUNCH, WRITE]),
    warning("image_argument_is_written", "app-race", &[LAUNCH, "clEnqueueReadImage"]),
    warning("fill_hits_shared_argument", "app-race", &[LAUNCH, "clEnqueueSVMMemFill"]),
    error("gate_opens_before_the_write_is_complete", "app-race", &[READ, WRITE, ALL_BYTES]),
    error("two_gates_open_together", "app-race", &[WRITE, READ, ALL_BYTES]),
]};

#[rustfmt::skip]
const MAPS: Subject = Subject { client: "maps", checks: "all", scenes: &[
    error("write_under_read_map", "app-use-while-mapped", &["mapped"]),
    error("read_under_write_map", "app-use-while-mapped", &["mapped"]),
    error("copy_under_invalidating_map", "app-use-while-mapped", &["mapped"]),
    error("fill_reaches_into_map", "app-use-while-mapped", &["mapped"]),
    error("sub_buffer_written_under_map_of_parent", "app-use-while-mapped", &["mapped"]),
    error("mapped_twice_and_unmapped_once", "app-use-while-mapped", &["mapped"]),
    warning("launch_writes_under_read_map", "app-use-while-mapped", &["mapped"]),
    warning("launch_reads_under_write_map", "app-use-while-mapped", &["mapped"]),
    error("image_written_under_map", "app-use-while-mapped", &["mapped"]),
    error("shared_memory_filled_under_map", "app-use-while-mapped", &["mapped"]),
    warning("launch_under_map_of_shared_memory", "app-use-while-mapped", &["mapped"]),
    error("write_maps_overlap", "app-map-overlap", &[SECOND_QUARTER]),
    warning("write_map_inside_read_map", "app-map-overlap", &[SECOND_QUARTER]),
    error("maps_of_sub_buffer_and_parent_overlap", "app-map-overlap", &[SECOND_QUARTER]),
    error("unmapped_twice", "app-unmap-not-mapped", &["not mapped"]),
    error("unmap_of_advanced_pointer", "app-unmap-not-mapped", &["not mapped"]),
    error("unmap_from_another_buffer", "app-unmap-not-mapped", &["not mapped"]),
    error("unmap_of_shared_memory_never_mapped", "app-unmap-not-mapped", &["not mapped"]),
    warning("buffer_released_while_mapped", "app-release-while-mapped", &["buffer#1", "mapped"]),
    warning("image_released_while_mapped", "app-release-while-mapped", &["image#1", "mapped"]),
]};

#[rustfmt::skip]
const HOST_MEMORY: Subject = Subject { client: "host_memory", checks: "all", scenes: &[
    error("source_changed", "app-write-source-changed", &["changed"]),
    error("source_refilled_for_the_next_write", "app-write-source-changed", &["changed"]),
    error("source_changed_before_a_blocking_read", "app-write-source-changed", &["changed"]),
    error("source_changed_after_the_driver_took_it", "app-write-source-changed", &["changed"]),
    error("source_changed_after_an_unrelated_map", "app-write-source-changed", &["changed"]),
    error("source_goes_out_of_scope", "app-write-source-changed", &["changed"]),
    error("source_of_rectangle_changed", "app-write-source-changed", &["changed"]),
    error("source_of_image_changed", "app-write-source-changed", &["changed"]),
    error("source_of_shared_copy_changed", "app-write-source-changed", &["changed"]),
    warning("source_of_gated_write_changed", "app-write-source-changed", &["changed"]),
    error("source_unmapped", "app-write-source-changed", &["freed"]),
    error("source_made_unreadable", "app-write-source-changed", &["freed"]),
    warning("read_is_only_flushed", "app-read-not-awaited", &["never"]),
    warning("only_the_first_read_is_awaited", "app-read-not-awaited", &["never"]),
    error("reads_share_a_target", "app-host-race", &[READ]),
    error("write_overtakes_the_read_that_feeds_it", "app-host-race", &[READ, WRITE]),
    error("read_lands_on_source_of_write", "app-host-race", &[WRITE, READ]),
]};

#[rustfmt::skip]
const WAITS: Subject = Subject { client: "waits", checks: "all", scenes: &[
    warning("wait_for_unflushed_queue", "app-missing-flush", &["clFlush"]),
    warning("flush_precedes_the_command", "app-missing-flush", &["clFlush"]),
    warning("unflushed_command_is_polled", "app-missing-flush", &["clFlush"]),
    error("user_event_released_unset", "app-user-event-abandoned", &["never set", "waits"]),
    error("retained_user_event_released_unset", "app-user-event-abandoned", &["never set", "waits"]),
    error("finish_in_callback", "app-blocking-in-callback", &["callback"]),
    error("wait_in_callback", "app-blocking-in-callback", &["callback"]),
    error("blocking_read_in_callback", "app-blocking-in-callback", &["callback"]),
    error("blocking_map_in_callback", "app-blocking-in-callback", &["callback"]),
    error("blocking_build_in_callback", "app-blocking-in-callback", &["callback"]),
    error("blocking_write_in_destructor", "app-blocking-in-callback", &["callback"]),
]};

#[rustfmt::skip]
const KERNEL_THREADS: Subject = Subject { client: "kernel_threads", checks: "all", scenes: &[
    warning("value_overwritten", "app-kernel-arg-overwritten", &["argument 1", "thread"]),
    warning("buffer_overwritten", "app-kernel-arg-overwritten", &["argument 0", "thread"]),
    warning("shared_pointer_overwritten", "app-kernel-arg-overwritten", &["argument 0", "thread"]),
    error("set_during_set", "app-kernel-shared", &["thread"]).on(stalling),
    error("launch_during_set", "app-kernel-shared", &["thread"]).on(stalling),
    error("set_during_launch", "app-kernel-shared", &["thread"]).on(stalling),
]};

#[test]
fn races() {
    RACES.play();
}

#[test]
fn mistakes_with_maps() {
    MAPS.play();
}

#[test]
fn mistakes_with_host_memory() {
    HOST_MEMORY.play();
}

#[test]
fn mistakes_with_waits() {
    WAITS.play();
}

#[test]
fn kernels_shared_by_threads() {
    KERNEL_THREADS.play();
}

#[test]
fn order_is_tracked_on_every_driver_and_in_every_mode() {
    play_elsewhere(&[
        (&RACES, "earlier_command_is_awaited"),
        (&RACES, "sub_buffers_overlap"),
        (&RACES, "pointer_is_not_const"),
        (&MAPS, "write_under_read_map"),
        (&HOST_MEMORY, "source_changed"),
        (&WAITS, "user_event_released_unset"),
        (&WAITS, "finish_in_callback"),
        (&KERNEL_THREADS, "value_overwritten"),
    ]);
}

/// Whether one of the finding's related places is a call that `function` made.
fn relates_to(finding: &Value, function: &str) -> bool {
    let mut places = finding["related"].as_array().into_iter().flatten();
    places.any(|place| functions(&place["stack"]).first() == Some(&function))
}

#[test]
fn a_conflict_comes_with_both_places() {
    for (subject, name, earlier, later) in [
        (&RACES, "read_overtakes_write", "write_from", "read_into"),
        (&RACES, "read_overtakes_launch", "run", "read_blocking"),
        (&MAPS, "write_under_read_map", "map_blocking", "write_from"),
        (&HOST_MEMORY, "write_overtakes_the_read_that_feeds_it", "read_into", "write_from"),
    ] {
        let outcome = subject.run(&subject.scene(name), "bad");
        let finding = outcome.of_kind("finding")[0];
        assert_eq!(functions(&finding["stack"])[0], later, "{name}");
        assert!(relates_to(finding, earlier), "{name}: {finding}");
    }
}

#[test]
fn a_transfer_that_is_judged_later_is_reported_at_its_own_place() {
    for (name, function) in [("source_changed", "write_from"), ("read_is_only_flushed", "read_into")] {
        let outcome = HOST_MEMORY.run(&HOST_MEMORY.scene(name), "bad");
        assert_eq!(functions(&outcome.of_kind("finding")[0]["stack"])[0], function, "{name}");
    }
}

const NO_SHARED_MEMORY: &str = "it has no shared virtual memory";
const NO_OUT_OF_ORDER: &str = "it has no out-of-order queues";

/// The scenes of `ordered.c` that a driver cannot play even without clguard, and why.
#[rustfmt::skip]
const UNPLAYABLE: &[(Driver, &str, &str)] = &[
    (Rusticl, "learnt_from_marker_on_out_of_order_queue", NO_OUT_OF_ORDER),
    (Rusticl, "old_barrier_on_out_of_order_queue", NO_OUT_OF_ORDER),
    (Rusticl, "diamond_on_out_of_order_queue", NO_OUT_OF_ORDER),
    (Rusticl, "read_is_sent_back_on_a_crowded_queue", NO_OUT_OF_ORDER),
    (Oclgrind, "empty_launch_touches_nothing", "OpenCL 1.2 has no empty launch"),
    (Oclgrind, "released_queue_comes_back_through_an_event", "an event does not keep its queue alive"),
    (Rusticl, "fine_grained_memory_needs_no_map", NO_SHARED_MEMORY),
    (Rusticl, "shared_memory_as_source_of_copy", NO_SHARED_MEMORY),
    (Oclgrind, "fine_grained_memory_needs_no_map", NO_SHARED_MEMORY),
    (Oclgrind, "shared_memory_as_source_of_copy", NO_SHARED_MEMORY),
    (Oclgrind, "learnt_from_marker_on_out_of_order_queue", "its marker does not wait for earlier commands"),
    (Oclgrind, "threads_share_a_queue", "it is not thread-safe"),
    (Oclgrind, "user_event_fails", "flushing a command that waits for a user event never returns"),
];

#[track_caller]
fn play_correct_programs(driver: Driver) {
    let program = client("ordered");
    let listed = on(&[]).run(&program, &[]).succeeded();
    let mut names = listed.lines();
    for (_, unplayable, why) in UNPLAYABLE.iter().filter(|row| row.0 == driver) {
        assert!(names.contains(unplayable), "{unplayable} is no scene");
        names.retain(|name| name != unplayable);
        println!("{unplayable} is not played on {driver:?}: {why}");
    }
    assert_no_faults(names.into_iter().filter_map(|name| {
        let outcome = checking(on(&[driver]), Layer).run(&program, &[name, "good"]);
        fault_in_correct_run(&outcome).map(|why| format!("{name}: {why}"))
    }));
}

#[test]
fn ordered_programs_raise_nothing_on_pocl() {
    play_correct_programs(Pocl);
}

#[test]
fn ordered_programs_raise_nothing_on_rusticl() {
    play_correct_programs(Rusticl);
}

#[test]
fn ordered_programs_raise_nothing_on_oclgrind() {
    play_correct_programs(Oclgrind);
}
