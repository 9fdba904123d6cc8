//! Every call passes through the library unchanged and once, and a trace has them all.

use crate::harness::*;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};

fn checking(driver: Driver, mode: Mode) -> Setup {
    on(&[driver]).attach(mode).set("checks", "all").set("clamp", "off")
}

fn traced(mode: Mode, scenes: &[&str]) -> Outcome {
    checking(Pocl, mode).set("log", "info").run("scenes", scenes).succeeded()
}

fn calls_of<'a>(outcome: &'a Outcome, function: &str) -> Vec<&'a Value> {
    outcome.of_kind("call").into_iter().filter(|call| call["function"] == function).collect()
}

/// `object | arguments | value` of each call of `function`.
fn shown(outcome: &Outcome, function: &str) -> Vec<String> {
    let show = |call: &Value| {
        ["object", "arguments", "value"].map(|field| call[field].as_str().unwrap_or_default()).join(" | ")
    };
    calls_of(outcome, function).into_iter().map(show).collect()
}

#[test]
fn every_core_call_gives_the_same_result_and_is_traced() {
    let mut all_called = BTreeSet::new();
    for driver in REAL_DRIVERS {
        let bare = on(&[driver]).run("every_call", &["unsupported"]).succeeded();
        let made = bare.lines().into_iter().filter(|line| !line.ends_with("skipped"));
        let called: BTreeSet<String> = made.map(|line| line.split(' ').next().unwrap().into()).collect();
        for mode in MODES {
            println!("{driver:?} in {mode:?} mode");
            let by_default = on(&[driver]).attach(mode).set("clamp", "off");
            assert_eq!(by_default.run("every_call", &["unsupported"]).succeeded().stdout, bare.stdout);
            let checked =
                checking(driver, mode).set("log", "info").run("every_call", &["unsupported"]).succeeded();
            assert_eq!(checked.stdout, bare.stdout);
            let untraced: Vec<_> = called.iter().filter(|name| calls_of(&checked, name).is_empty()).collect();
            // A loader answers these without asking any driver.
            let loaders_own = ["clGetPlatformIDs", "clUnloadCompiler", "clGetExtensionFunctionAddress"];
            assert!(
                untraced.iter().all(|name| mode == Icd && loaders_own.contains(&name.as_str())),
                "{untraced:?}"
            );
        }
        all_called.extend(called);
    }
    let header = std::fs::read_to_string("/usr/include/CL/cl.h").unwrap();
    let declared: Vec<&str> =
        header.lines().filter_map(|line| line.split_once('(')).map(|(name, _)| name).collect();
    let declared: Vec<&str> = declared.into_iter().filter(|name| name.starts_with("cl")).collect();
    assert!(declared.len() > 110);
    assert_eq!(declared.into_iter().filter(|name| !all_called.contains(*name)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_correct_program_gets_no_finding_of_its_own() {
    for driver in REAL_DRIVERS {
        let outcome = checking(driver, Layer).run("every_call", &[]).succeeded();
        let own: Vec<_> =
            outcome.of_kind("finding").into_iter().filter(|found| found["blame"] != "driver").collect();
        assert_eq!(own, [&Value::Null; 0], "{driver:?}");
    }
}

#[test]
fn a_planted_panic_leaves_each_call_made_once() {
    let counter = compile("counting_layer", "counting_layer.so", &["-shared", "-fPIC"]);
    let counted = on(&[Pocl]).env("OPENCL_LAYERS", &counter).run("every_call", &[]).succeeded();
    let (results, counts) = counted.stdout.trim_end().rsplit_once('\n').unwrap();
    assert!(counts.starts_with("contexts") && !counts.contains(" 0"), "{counts}");
    for planted in ["*", "after:*"] {
        for mode in MODES {
            println!("{planted} in {mode:?} mode");
            let mut setup = checking(Pocl, mode).env("CLGUARD_PANIC_ON", planted);
            // The first layer is the nearest to the driver. In icd mode none is below us.
            match mode {
                Layer => setup = setup.env("OPENCL_LAYERS", &format!("{counter}:{}", library())),
                Preload => setup = setup.env("OPENCL_LAYERS", &counter),
                Icd => {}
            }
            let outcome = setup.run("every_call", &[]).succeeded();
            assert_has(&outcome.messages(), &["a bug in clguard"]);
            assert_eq!(
                outcome.stdout.trim_end(),
                if mode == Icd { results } else { counted.stdout.trim_end() }
            );
        }
    }
}

/// `FUNCTION:HEX` for each row of the functions that have a fast path and an object on these drivers.
fn queries_with_a_fast_path() -> Vec<String> {
    const FUNCTIONS: &str = "Platform Device Context CommandQueue MemObject Image Sampler Program ProgramBuild \
                             Kernel KernelArg KernelWorkGroup Event EventProfiling";
    let mut function = "";
    let mut queries = Vec::new();
    for line in include_str!("../../src/spec/table.rs").lines().map(str::trim) {
        function = line.strip_suffix(" {").unwrap_or(function);
        let Some((name, rest)) = line.split_once(" = 0x") else { continue };
        // Its buffer is a list of pointers for the driver to write through.
        if FUNCTIONS.split_whitespace().any(|known| known == function) && name != "CL_PROGRAM_BINARIES" {
            queries.push(format!("{function}:{}", rest.split(':').next().unwrap()));
        }
    }
    queries
}

/// The calls and findings, without what differs from run to run.
fn comparable(outcome: &Outcome) -> Vec<String> {
    let is_variable = |word: &str| word.len() >= 10 && word.starts_with(|c: char| c.is_ascii_digit());
    let records =
        outcome.records.iter().filter(|record| record["kind"] == "call" || record["kind"] == "finding");
    let describe = |record: &Value| {
        let fields =
            ["function", "query", "size", "size_ret", "status", "value", "driver_value", "rule", "message"];
        let text = fields.map(|field| record[field].to_string()).join(" ");
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_variable(word));
        words.collect::<Vec<_>>().join(" ")
    };
    records.map(describe).collect()
}

#[test]
fn the_fast_path_agrees_with_the_full_one_on_every_query() {
    let queries = queries_with_a_fast_path();
    let queries: Vec<&str> = queries.iter().map(String::as_str).collect();
    assert!(queries.len() > 300);
    for driver in REAL_DRIVERS {
        for clamp in ["angle", "off"] {
            println!("{driver:?} with clamp {clamp}");
            // Logging a call before it is made takes the full path.
            let [fast, full] = ["info", "debug"].map(|level| {
                let setup = on(&[driver]).attach(Layer).set("clamp", clamp).set("repeat-limit", "0");
                setup.set("log", level).run("every_query", &queries).succeeded()
            });
            assert!(!full.of_kind("enter").is_empty());
            for (fast, full) in fast.lines().into_iter().zip(full.lines()) {
                assert_eq!(fast, full);
            }
            let (fast, full) = (comparable(&fast), comparable(&full));
            assert_eq!(fast.iter().zip(&full).find(|(fast, full)| fast != full), None);
            assert_eq!(fast.len(), full.len());
        }
    }
}

#[test]
fn a_trace_decodes_arguments_and_names_objects() {
    for mode in MODES {
        let outcome = traced(mode, &["launch"]);
        assert_eq!(outcome.lines(), ["item 6"]);
        assert_eq!(
            shown(&outcome, "clCreateCommandQueue"),
            ["context#1 | device=device#0, properties=CL_QUEUE_PROFILING_ENABLE | queue#1"]
        );
        assert_has(
            &shown(&outcome, "clCreateBuffer")[0],
            &[
                "context#1 | flags=CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size=64, host_ptr=0x",
                "| buffer#1",
            ],
        );
        assert_has(&shown(&outcome, "clBuildProgram")[0], &["program#1 | options=\"-w -DUNUSED=1\t\""]);
        assert_eq!(
            shown(&outcome, "clSetKernelArg"),
            [
                "kernel#1 \"add\" | index=0, size=8, value=buffer#1 | ",
                "kernel#1 \"add\" | index=1, size=4, value=0x3 | "
            ]
        );
        let launch = "queue#1 | kernel=kernel#1 \"add\", work_dim=1, offset=NULL, global=[16], local=NULL";
        assert_eq!(
            shown(&outcome, "clEnqueueNDRangeKernel"),
            [format!("{launch} | event#1"), format!("{launch}, waits=[event#1] | ")]
        );
        let mut clock = 0;
        for call in outcome.of_kind("call") {
            let start = call["start_ns"].as_u64().unwrap();
            assert!(start >= clock, "{call}");
            clock = start + call["duration_ns"].as_u64().unwrap();
        }
    }
}

#[test]
fn a_trace_shows_the_event_that_a_command_has_replaced() {
    let outcome = checking(Oclgrind, Layer).set("log", "info").run("scenes", &["chain"]).succeeded();
    assert_eq!(shown(&outcome, "clEnqueueMarkerWithWaitList")[1], "queue#1 | waits=[event#1] | event#2");
}

#[test]
fn a_trace_shows_what_a_callback_has_freed() {
    assert_has(&shown(&traced(Layer, &["callback-frees"]), "clBuildProgram")[1], &["options=\"-DFREED\""]);
}

#[test]
fn a_trace_shows_a_querys_other_inputs() {
    let outcome = traced(Layer, &["ask"]);
    assert_eq!(outcome.calls("CL_KERNEL_ARG_NAME")[0]["arguments"], "index=1");
    assert_eq!(outcome.calls("CL_KERNEL_WORK_GROUP_SIZE")[0]["arguments"], "device=device#0");
}

#[test]
fn a_text_trace_keeps_each_call_on_one_line() {
    let stderr = on(&[Pocl]).clguard(&["check", "--trace", &program("scenes"), "launch"]).succeeded().stderr;
    assert_has(
        &stderr,
        &[
            r#"] clBuildProgram(program#1, options="-w -DUNUSED=1\t", notify=NULL, user_data=NULL) = CL_SUCCESS start_ns="#,
            "] clEnqueueReadBuffer(queue#1, buffer=buffer#1, blocking=CL_TRUE, offset=0, size=4, ptr=0x",
            " duration_ns=",
        ],
    );
}

#[test]
fn by_default_only_queries_and_contexts_are_traced_and_no_failure_is_a_finding() {
    for enforce in ["off", "on"] {
        let setup = on(&[Pocl]).attach(Preload).set("log", "info").set("enforce", enforce);
        let outcome = setup.run("scenes", &["launch", "argument-size", "build"]).succeeded();
        let calls = outcome.of_kind("call");
        let functions: Vec<&Value> = calls.iter().map(|call| &call["function"]).collect();
        assert_eq!(functions, ["clGetPlatformIDs", "clGetDeviceIDs", "clCreateContext"]);
        assert_has(calls[2]["value"].as_str().unwrap(), &["context#0x"]);
        assert!(calls[2].get("start_ns").is_none());
        assert_eq!(outcome.rules(), [""; 0]);
    }
}

#[test]
fn an_object_keeps_its_name_and_its_address_does_not_pass_it_on() {
    let outcome = traced(Layer, &["reuse"]);
    assert_eq!(outcome.calls("CL_KERNEL_PROGRAM")[0]["object"], "kernel#1 \"add\"");
    assert_eq!(shown(&outcome, "clRetainProgram"), ["program#1 |  | "]);
    assert_eq!(shown(&outcome, "clReleaseMemObject"), ["buffer#2 |  | ", "buffer#3 |  | "]);
    assert_eq!(
        shown(&outcome, "clCreateKernelsInProgram"),
        ["program#1 | num_entries=1 | [kernel#2 \"add\"]"]
    );
    assert_eq!(outcome.rules(), ["app-leak"]);
}

#[test]
fn each_thread_releases_the_object_that_it_made() {
    let outcome = traced(Layer, &["threads"]);
    let mut last_made = HashMap::new();
    let mut released = BTreeSet::new();
    for call in outcome.of_kind("call") {
        if call["function"] == "clCreateUserEvent" {
            last_made.insert(&call["thread"], &call["value"]);
        } else if call["function"] == "clReleaseEvent" {
            assert_eq!(last_made[&call["thread"]], &call["object"]);
            released.insert(call["object"].as_str().unwrap());
        }
    }
    assert_eq!(released.len(), 800);
}

#[test]
fn a_forked_child_meets_no_held_lock_and_knows_no_inherited_object() {
    let outcome = checking(Pocl, Layer).run("scenes", &["fork"]).succeeded();
    let objects: Vec<&str> =
        outcome.of_kind("finding").iter().map(|found| found["object"].as_str().unwrap()).collect();
    assert_eq!(objects.iter().filter(|object| object.starts_with("kernel#0x")).count(), 20);
}

#[test]
fn a_thread_can_be_cancelled_inside_the_driver() {
    on(&[Pocl]).run("scenes", &["cancel"]).succeeded();
    for mode in MODES {
        checking(Pocl, mode).run("scenes", &["cancel"]).succeeded();
    }
}

#[test]
fn extension_functions_join_the_pipeline() {
    for mode in MODES {
        let outcome = traced(mode, &["command-buffer"]);
        assert_eq!(outcome.lines(), ["item 43"]);
        assert_eq!(
            shown(&outcome, "clCreateCommandBufferKHR"),
            [" | queues=[queue#1], properties=NULL | command-buffer#1"]
        );
        assert_has(
            &shown(&outcome, "clCommandFillBufferKHR")[0],
            &["command-buffer#1 | queue=NULL, buffer=buffer#1, ", "pattern_size=4, offset=0, size=16"],
        );
        outcome.finding(
            "app-call-failed",
            "error",
            &["clFinalizeCommandBufferKHR", "CL_INVALID_COMMAND_BUFFER_KHR"],
        );
    }
}
