//! The manual is true: generated pages are fresh, and the guides' commands do what they show.

use crate::harness::*;

#[test]
fn generated_pages_are_fresh() {
    for page in ["rules", "settings"] {
        let stored = std::fs::read_to_string(format!("{ROOT}/docs/{page}.md")).unwrap();
        assert!(
            on(&[]).clguard(&["generate", page]).stdout == stored,
            "run `clguard generate {page} > docs/{page}.md`"
        );
    }
}

/// In a `console` block, each `$ ` line is run. Each line under it must be in its output, where
/// `…` stands for any text, and `[exit N]` is its status.
fn run_guide(page: &str) {
    let setup = on(&[Pocl]);
    let bin = std::path::Path::new(COMMAND).parent().unwrap().display().to_string();
    std::os::unix::fs::symlink(format!("{ROOT}/docs"), setup.path("docs")).unwrap();
    let setup = setup.env("PATH", &format!("{bin}:{}", std::env::var("PATH").unwrap()));
    let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let steps: Vec<&str> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(!steps.is_empty(), "{page} has no command");
    for step in steps {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let status =
            shown.lines().find_map(|line| line.strip_prefix("[exit ")?.trim_end_matches(']').parse().ok());
        let output =
            setup.run("sh", &["-c", &format!("exec 2>&1; {command}")]).exited(status.unwrap_or(0)).stdout;
        for line in shown.lines().filter(|line| !line.starts_with("[exit ")) {
            let pattern = wildmatch::WildMatch::new(&line.trim().replace('…', "*"));
            assert!(
                line.is_empty() || output.lines().any(|own| pattern.matches(own.trim())),
                "{page}: `{command}` did not print `{line}`:\n{output}"
            );
        }
    }
}

#[test]
fn the_guides_commands_do_what_they_show() {
    for page in [
        "README.md",
        "docs/checking.md",
        "docs/lifetimes.md",
        "docs/ordering.md",
        "docs/memory.md",
        "docs/debugging.md",
        "docs/auditing.md",
        "docs/reproducing.md",
        "docs/ci.md",
        "docs/view.md",
        "docs/installing.md",
    ] {
        run_guide(page);
    }
}
