//! A finding's stack leads to the programmer's line.

use crate::harness::*;
use serde_json::Value;

const PYTHON: &str = "/usr/bin/python3";

fn source(name: &str) -> String {
    format!("{ROOT}/tests/clients/stacks/{name}")
}

/// The frame of `function` at the line of `file` that has `comment`, as [`frames`] spells it.
fn at(function: &str, file: &str, comment: &str) -> String {
    let text = std::fs::read_to_string(source(file)).unwrap();
    let line = text.lines().position(|line| line.trim_end_matches(" */").ends_with(comment)).unwrap() + 1;
    format!("{function} {}:{line}", source(file))
}

/// Each is `function file:line`, or `function module` if it has an offset in place of a line.
fn frames(record: &Value) -> Vec<String> {
    let spell = |frame: &Value| {
        let text = |field: &str| frame[field].as_str().unwrap_or("?").to_owned();
        assert_ne!(frame["line"].is_null(), frame["offset"].is_null(), "{frame}");
        match frame["line"].as_u64() {
            Some(line) => format!("{} {}:{line}", text("function"), text("file")),
            None => format!("{} {}", text("function"), text("module")),
        }
    };
    record["stack"].as_array().unwrap_or_else(|| panic!("no stack in {record}")).iter().map(spell).collect()
}

fn stacks(outcome: &Outcome) -> Vec<Vec<String>> {
    outcome.of_kind("finding").into_iter().map(frames).collect()
}

fn pocl(mode: Mode) -> Setup {
    on(&[Pocl]).attach(mode).set("clamp", "off")
}

/// Builds `output` in the set-up's folder.
fn build(setup: &Setup, file: &str, output: &str, flags: &str) -> String {
    let compiler = if file.ends_with(".cpp") { "c++" } else { "cc" };
    shell(setup, &format!("{compiler} '{}' -o {output} {flags} -lOpenCL -pthread -ldl", source(file)));
    setup.path(output)
}

fn shell(setup: &Setup, script: &str) -> String {
    setup.run("sh", &["-ec", script]).succeeded().stdout
}

fn nested_frames() -> Vec<String> {
    ["inner", "outer", "main"].map(|function| at(function, "nested.c", &format!("in {function}"))).into()
}

#[test]
fn c_has_the_same_frames_however_it_is_built() {
    let setup = pocl(Layer);
    for flags in ["-g -O0", "-g -O2", "-g -O2 -no-pie", "-g -O2 -gz", "-gdwarf-4 -O2", "-g -O2 -flto"] {
        let outcome = setup.run(&build(&setup, "nested.c", "app", flags), &[]).succeeded();
        assert_eq!(stacks(&outcome), [nested_frames()], "{flags}");
        assert_eq!(outcome.records[0]["stack"][0]["module"], "app");
    }
}

#[test]
fn every_mode_shows_the_stack_as_text() {
    let builder = on(&[]);
    let app = build(&builder, "nested.c", "app", "-g");
    let shown = "\n  at inner (nested.c:17)\n     outer (nested.c:22)\n     main (nested.c:31)\n  help: ";
    for mode in RUN_MODES {
        assert_has(&on(&[Pocl]).clguard(&["run", "--mode", mode, "--", &app]).succeeded().stderr, &[shown]);
    }
}

#[test]
fn a_program_without_lines_has_names_and_a_stripped_one_offsets() {
    let setup = pocl(Layer);
    for flags in ["-g -O2", "-g -O2 -no-pie"] {
        build(&setup, "nested.c", "app", flags);
        shell(&setup, "strip --strip-debug app -o named; strip app -o bare");
        assert_eq!(stacks(&setup.run("./named", &[])), [["outer named", "main named"]]);
        let outcome = setup.run("./bare", &[]);
        assert_eq!(stacks(&outcome), [["? bare", "? bare"]]);
        let offset = outcome.records[0]["stack"][0]["offset"].as_str().unwrap();
        assert_has(&shell(&setup, &format!("addr2line -e app {offset}")), &["nested.c:17"]);
        assert!(outcome.records[0]["caller"].as_str().unwrap().starts_with("0x"));
    }
}

#[test]
fn a_separate_debug_file_is_used_only_if_it_is_of_the_same_build() {
    let setup = pocl(Layer);
    build(&setup, "nested.c", "app", "-g -O2 -Wl,--build-id");
    build(&setup, "nested.c", "other", "-g -O2 -Wl,--build-id -DOUTER=other");
    shell(&setup, "objcopy --only-keep-debug app app.debug; objcopy -S --add-gnu-debuglink=app.debug app");
    assert_eq!(stacks(&setup.run("./app", &[])), [nested_frames()]);
    shell(&setup, "objcopy --only-keep-debug other app.debug");
    assert_eq!(stacks(&setup.run("./app", &[])), [["? app", "? app"]]);
}

#[test]
fn damaged_debug_information_leaves_the_names() {
    let setup = pocl(Layer);
    build(&setup, "nested.c", "app", "-g -O2");
    setup.write("garbage", [0xF5; 999]);
    for section in [".debug_info", ".debug_abbrev", ".debug_line"] {
        shell(&setup, &format!("objcopy --update-section {section}=garbage app damaged"));
        assert_eq!(stacks(&setup.run("./damaged", &[]).succeeded()), [["outer damaged", "main damaged"]]);
    }
}

fn assert_binding_is_skipped(file: &str) {
    let setup = pocl(Layer);
    let expected = [[at("Blur::apply", file, "in apply"), at("main", file, "in main")]];
    for flags in ["-g -O2", "-g -O0"] {
        let app = build(&setup, file, "app", flags);
        assert_eq!(stacks(&setup.run(&app, &[]).succeeded()), expected, "{flags}");
    }
    shell(&setup, "strip --strip-debug app");
    let outcome = setup.run("./app", &[]).succeeded();
    assert_eq!(stacks(&outcome), [["Blur::apply app", "main app"]]);
    let caller = outcome.records[0]["caller"].as_str().unwrap();
    assert!(caller.starts_with("_ZN") && caller.contains("+0x") && caller.ends_with(" (app)"), "{caller}");
}

#[test]
fn opencl_hpp_is_skipped() {
    assert_binding_is_skipped("khronos.cpp");
}

#[test]
fn boost_compute_is_skipped() {
    assert_binding_is_skipped("boost.cpp");
}

#[test]
fn a_rust_binding_and_rusts_start_up_are_skipped() {
    let setup = pocl(Layer);
    let rustc = format!("rustc --edition 2024 -g '{}'", source("binding.rs"));
    shell(&setup, &format!("{rustc} --cfg binding --crate-type lib --crate-name cl3"));
    shell(&setup, &format!("{rustc} --crate-name app --extern cl3=libcl3.rlib"));
    assert_eq!(stacks(&setup.run("./app", &[]).succeeded()), [[at("app::main", "binding.rs", "in main")]]);
}

/// A host of plugins, with `first.so` and `other.so`, which differ only in their function's name.
fn with_plugins() -> Setup {
    let setup = pocl(Layer);
    build(&setup, "plugins.c", "app", "-g");
    for name in ["first", "other"] {
        build(&setup, "nested.c", &format!("{name}.so"), &format!("-g -shared -fPIC -DOUTER={name}"));
    }
    setup
}

#[test]
fn a_plugin_is_not_taken_for_the_one_that_had_its_address_and_name() {
    let steps = [
        "open:./first.so",
        "call:first",
        "close",
        "sh:mv other.so first.so",
        "open:./first.so",
        "call:other",
    ];
    let outcome = with_plugins().run("./app", &steps).succeeded();
    assert_eq!(outcome.lines()[0], outcome.lines()[1], "the address was not used again");
    let callers: Vec<String> = stacks(&outcome).iter().map(|stack| stack[1].clone()).collect();
    assert_eq!(callers, ["first", "other"].map(|function| at(function, "nested.c", "in outer")));
}

#[test]
fn an_unloaded_plugins_file_is_not_read_for_its_copy() {
    let steps = [
        "open:./first.so",
        "call:first",
        "close",
        "sh:cp first.so copy.so; : >first.so",
        "open:./copy.so",
        "call:again",
    ];
    let outcome = with_plugins().run("./app", &steps).succeeded();
    assert_eq!(stacks(&outcome)[1][2], at("again", "nested.c", "in again"));
}

#[test]
fn a_library_with_opencl_stubs_is_no_loader() {
    let setup = with_plugins();
    build(&setup, "nested.c", "engine.so", "-g -shared -fPIC -DWITH_STUB");
    let outcome = setup.run("./app", &["open:./engine.so", "call:outer"]).succeeded();
    assert_eq!(stacks(&outcome)[0][..2], nested_frames()[..2]);
}

#[test]
fn files_may_move_or_go_before_the_first_finding() {
    let stack_after = |step: &str| {
        stacks(&with_plugins().run("./app", &["open:./first.so", step, "call:first"]).succeeded()).remove(0)
    };
    let first = at("first", "nested.c", "in outer");
    for step in ["chdir:/", "sh:mv first.so moved.so", "sh:rm app"] {
        let stack = stack_after(step);
        assert_eq!([&stack[1], &stack[2]], [&first, &at("call", "plugins.c", " function();")], "{step}");
    }
    // Only a privileged process can still read a library that has no name any more.
    for step in ["sh:rm first.so", "sh:mv other.so first.so", "sh:rm first.so; mkfifo first.so"] {
        let stack = stack_after(step);
        assert!(stack[1] == first || stack[1] == "? first.so", "{step}: {stack:?}");
    }
}

#[test]
fn a_noisy_place_does_not_hide_another() {
    for mode in MODES {
        let setup = pocl(mode).set("repeat-limit", "2");
        let outcome = setup.run(&build(&setup, "hosts.c", "app", "-g"), &["noisy"]).succeeded();
        let [first, second] =
            ["first place", "second place"].map(|place| at("two_noisy_places", "hosts.c", place));
        assert_eq!(innermost(&outcome), [first.as_str(), &first, &second, &second]);
        let totals: Vec<_> =
            outcome.of_kind("repeats").iter().map(|total| (frames(total), total["count"].as_u64())).collect();
        assert_eq!(totals.len(), 2);
        assert!(totals.contains(&(vec![first], Some(2000))) && totals.contains(&(vec![second], Some(30))));
    }
}

fn innermost(outcome: &Outcome) -> Vec<String> {
    stacks(outcome).into_iter().map(|mut stack| stack.remove(0)).collect()
}

fn count_in(function: &str, outcome: &Outcome) -> usize {
    outcome.of_kind("finding").iter().filter(|finding| finding["stack"][0]["function"] == function).count()
}

#[test]
fn a_child_has_a_stack_though_its_parents_threads_were_reading_theirs() {
    let setup = pocl(Layer);
    let outcome = setup.run(&build(&setup, "hosts.c", "app", "-g"), &["fork"]).succeeded();
    assert_eq!(count_in("in_child", &outcome), 20);
}

#[test]
fn cancelled_threads_destructors_and_exit_handlers_have_stacks() {
    for mode in MODES {
        let setup = pocl(mode);
        let outcome = setup.run(&build(&setup, "hosts.c", "app", "-g"), &["end"]).succeeded();
        let counts =
            ["cancelled_thread", "thread_destructor", "exit_handler"].map(|name| count_in(name, &outcome));
        assert_eq!(counts, [1, 1, 1]);
    }
}

#[test]
fn no_descriptor_stays_open() {
    let setup = pocl(Layer);
    let outcome = setup.run(&build(&setup, "hosts.c", "app", "-g"), &["descriptors"]).succeeded();
    assert_eq!(count_in("keeps_descriptors", &outcome), 1);
}

#[test]
fn thread_sanitizer_finds_no_race_between_stacks() {
    let setup = pocl(Layer);
    let app = build(&setup, "hosts.c", "app", "-g -fsanitize=thread");
    let outcome = setup.run("setarch", &["-R", &app, "threads"]).succeeded();
    assert!(!outcome.stderr.contains("ThreadSanitizer"), "{}", outcome.stderr);
    assert_eq!(stacks(&outcome)[0], [at("keep_failing", "hosts.c", "do MISTAKE();")]);
}

/// The system's, pyenv's, and those that `CLGUARD_TEST_PYTHONS` lists as `PATH` would.
fn pythons() -> Vec<String> {
    let mut pythons = vec![PYTHON.to_owned()];
    let pyenv = std::env::home_dir().unwrap_or_default().join(".pyenv/versions");
    for version in std::fs::read_dir(pyenv).into_iter().flatten().flatten() {
        if version.file_name().to_string_lossy().starts_with("3.") {
            pythons.push(format!("{}/bin/python3", version.path().display()));
        }
    }
    let listed = std::env::var("CLGUARD_TEST_PYTHONS").unwrap_or_default();
    pythons.extend(listed.split_terminator(':').map(String::from));
    pythons
}

fn ctypes(setup: &Setup, python: &str, arguments: &[&str]) -> Outcome {
    println!("{python} {arguments:?}");
    setup.run(python, &[&[source("through_ctypes.py").as_str()], arguments].concat()).succeeded()
}

fn in_script(function: &str, comment: &str) -> String {
    at(function, "through_ctypes.py", comment)
}

#[test]
fn ctypes_shows_the_script_in_every_mode() {
    let expected =
        [in_script("ask", "in ask"), in_script("work", "in work"), in_script("<module>", "in the module")];
    for mode in MODES {
        let outcome = ctypes(&pocl(mode), PYTHON, &["plain"]);
        assert_eq!(stacks(&outcome), [expected.as_slice()]);
        assert_has(outcome.records[0]["caller"].as_str().unwrap(), &["(libffi.so"]);
    }
}

#[test]
fn each_python_shows_its_own_threads_frames_without_the_gil() {
    let setup = pocl(Layer);
    let expected = [in_script("ask", "in ask"), in_script("work", "in work")];
    for python in pythons() {
        for scenario in ["thread", "finalising"] {
            assert_eq!(stacks(&ctypes(&setup, &python, &[scenario]))[0][..2], expected);
        }
        assert_eq!(
            stacks(&ctypes(&setup, &python, &["unicode"]))[0][1..3],
            ["größe 模糊.py:1", "<module> 模糊.py:2"]
        );
    }
}

#[test]
fn c_under_python_keeps_its_frames() {
    let setup = pocl(Layer);
    let plugin = build(&setup, "nested.c", "plugin.so", "-g -shared -fPIC");
    let native = &nested_frames()[..2];
    assert_eq!(stacks(&ctypes(&setup, PYTHON, &["native-thread", &plugin])), [native]);
    let stack = stacks(&ctypes(&setup, PYTHON, &["extension", &plugin])).remove(0);
    assert_eq!(stack, [native, &[in_script("<module>", "into C")]].concat());
}

#[test]
fn pyopencl_is_skipped() {
    let file = "through_pyopencl.py";
    let outcome = on(&[Oclgrind]).attach(Layer).run(PYTHON, &[&source(file)]).succeeded();
    let expected = ["make_context", "ask_too_much"].map(|function| {
        [at(function, file, &format!("in {function}")), at("<module>", file, "in the module")]
    });
    assert_eq!(stacks(&outcome), expected);
}

/// The stacks of the findings of one rule and of their related places, in sorted order.
fn stacks_of(rule: &str, outcome: &Outcome) -> Vec<Vec<String>> {
    let mut stacks = Vec::new();
    for finding in outcome.of_kind("finding").into_iter().filter(|finding| finding["rule"] == rule) {
        let places = finding["related"].as_array().into_iter().flatten().chain([finding]);
        stacks.extend(places.filter(|place| place["stack"].is_array()).map(frames));
    }
    stacks.sort();
    stacks
}

#[test]
fn a_leak_under_pyopencl_names_the_scripts_line() {
    let file = "leaky_pyopencl.py";
    let expected = ["the inputs", "the outputs"]
        .map(|comment| [at("leak", file, comment), at("<module>", file, "in the module")]);
    for mode in MODES {
        let outcome = pocl(mode).set("checks", "all").run(PYTHON, &[&source(file)]).succeeded();
        assert_eq!(stacks_of("app-leak", &outcome), expected, "{mode:?}");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_coroutine_with_a_dummy_return_address_has_its_innermost_frames() {
    let setup = pocl(Layer).set("checks", "all").set("log", "info");
    let outcome = setup.run(&build(&setup, "fibers.c", "app", "-g -O0"), &[]).succeeded();
    for (rule, comment) in [("app-buffer-too-small", "the mistake"), ("app-leak", "the leak")] {
        let expected = [at("work", "fibers.c", comment), at("entry", "fibers.c", "in entry")];
        let stacks = stacks_of(rule, &outcome);
        assert!(stacks.iter().any(|stack| *stack == expected), "{rule}: {stacks:?}");
    }
}

#[test]
fn a_plugins_constructor_and_destructor_may_wait_for_threads_that_use_opencl() {
    let builder = on(&[]);
    let app = build(&builder, "waiting_plugin.c", "app", "-rdynamic");
    let plugin = build(&builder, "waiting_plugin.c", "plugin.so", "-shared -fPIC -DPLUGIN");
    for mode in MODES {
        let outcome = pocl(mode).set("checks", "all").run(&app, &[&plugin]).succeeded();
        assert!(outcome.rules().is_empty(), "{mode:?}: {}", outcome.messages());
    }
}
