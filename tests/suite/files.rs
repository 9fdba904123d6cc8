//! What `-o` does to the thing that it names.

use crate::harness::*;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

/// Runs `script`, in which `save PATH` writes a profile of over 1 KiB with `-o PATH`.
fn shell(setup: &Setup, script: &str) -> Outcome {
    let save = format!("save() {{ '{COMMAND}' profile import minimum-1.2 -o \"$1\"; }}");
    setup.run("sh", &["-c", &format!("{save}\n{script}")])
}

fn profile() -> String {
    on(&[]).clguard(&["profile", "import", "minimum-1.2"]).succeeded().stdout
}

fn content(setup: &Setup, name: &str) -> String {
    fs::read_to_string(setup.path(name)).unwrap()
}

#[test]
fn a_descriptor_is_written_where_the_shell_left_it() {
    let (setup, profile) = (on(&[]), profile());
    symlink("/dev/stdout", setup.path("link")).unwrap();
    let paths =
        [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7), ("/proc/self/fd/1", 1), ("link", 1)];
    for (path, number) in paths {
        let script = format!("{{ echo before >&{number}; save {path}; echo after >&{number}; }} {number}");
        setup.write("job.log", "earlier\n");
        shell(&setup, &format!("{script}>> job.log")).succeeded();
        assert_eq!(content(&setup, "job.log"), format!("earlier\nbefore\n{profile}after\n"), "{path}");
        shell(&setup, &format!("{script}> job.log")).succeeded();
        assert_eq!(content(&setup, "job.log"), format!("before\n{profile}after\n"), "{path}");
    }
}

#[test]
fn another_processs_log_is_appended_to() {
    let setup = on(&[]);
    setup.write("job.log", "earlier\n");
    shell(&setup, "exec 7>> job.log; save /proc/$$/fd/7 && echo after >&7").succeeded();
    assert_eq!(content(&setup, "job.log"), format!("earlier\n{}after\n", profile()));
}

#[test]
fn a_descriptor_that_is_open_for_reading_keeps_its_file() {
    let setup = on(&[]);
    setup.write("input", "old");
    assert_has(&shell(&setup, "save /dev/stdin < input").exited(2).stderr, &["cannot write `/dev/stdin`"]);
    assert_eq!(content(&setup, "input"), "old");
}

#[test]
fn a_pipe_and_a_device_are_written_and_stay() {
    let setup = on(&[]);
    let piped = shell(&setup, "mkfifo pipe; cat pipe & save pipe; wait; test -p pipe").succeeded();
    assert_eq!(piped.stdout, profile());
    assert_has(&shell(&setup, "save /dev/full").exited(2).stderr, &["No space left"]);
}

#[test]
fn a_read_only_file_is_refused() {
    let setup = on(&[]);
    fs::set_permissions(setup.write("kept", "old"), Permissions::from_mode(0o444)).unwrap();
    assert_has(&shell(&setup, "save kept").exited(2).stderr, &["cannot write `kept`"]);
    assert_eq!(content(&setup, "kept"), "old");
}

#[test]
fn links_stay_links() {
    let (setup, profile) = (on(&[]), profile());
    for old in ["shorter".into(), "longer".repeat(10_000)] {
        setup.write("first", old);
        shell(&setup, "ln -f first second; save second").succeeded();
        assert_eq!([content(&setup, "first"), content(&setup, "second")], [&*profile; 2]);
    }
    setup.write("present", "old");
    for target in ["present", "absent"] {
        shell(&setup, &format!("ln -sf ../{target} vendors/link; save vendors/link && test -L vendors/link"))
            .succeeded();
        assert_eq!(content(&setup, target), profile);
    }
    assert_has(&shell(&setup, "ln -s loop loop; save loop").exited(2).stderr, &["symbolic links"]);
}

#[test]
fn a_file_keeps_its_owner_and_mode_and_a_new_one_follows_the_umask() {
    let setup = on(&[]);
    let path = setup.write("shared", "old");
    fs::set_permissions(&path, Permissions::from_mode(0o664)).unwrap();
    // Only root can give a file away. For anyone else, the test covers the mode.
    let _ = chown(&path, Some(12345), Some(12345));
    let identity =
        |name| fs::metadata(setup.path(name)).map(|file| (file.mode(), file.uid(), file.gid())).unwrap();
    let before = identity("shared");
    shell(&setup, "umask 077; save shared; umask 002; save new").succeeded();
    assert_eq!((identity("shared"), content(&setup, "shared")), (before, profile()));
    assert_eq!(identity("new").0 & 0o777, 0o664);
}

#[test]
fn a_write_that_runs_out_of_room_changes_nothing() {
    let setup = on(&[]);
    setup.write("plain", "old");
    fs::hard_link(setup.write("linked", "old"), setup.path("other name")).unwrap();
    let before = files_under(setup.folder.path());
    for name in ["plain", "linked", "new"] {
        let outcome = shell(&setup, &format!("trap '' XFSZ; ulimit -f 1; save {name}")).exited(2);
        assert_has(&outcome.stderr, &["File too large"]);
    }
    assert_eq!([content(&setup, "plain"), content(&setup, "linked")], ["old"; 2]);
    assert_eq!(files_under(setup.folder.path()), before);
}

#[test]
fn the_next_write_removes_what_an_interrupted_one_left_but_not_one_under_way() {
    let setup = on(&[]);
    let under_way = setup.write(".clguard-partial-busy", "");
    let lock = fs::File::open(&under_way).unwrap();
    lock.lock().unwrap();
    let before = files_under(setup.folder.path());
    shell(&setup, "ulimit -c 0; ulimit -f 1; save profile");
    assert_eq!(files_under(setup.folder.path()).len(), before.len() + 1);
    shell(&setup, "save profile && rm profile").succeeded();
    assert_eq!(files_under(setup.folder.path()), before);
}
