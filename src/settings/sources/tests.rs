use super::*;
use crate::settings::{OnError, Resolved, resolve};
use crate::spec::table::*;
use crate::spec::version::V3_0;
use crate::spec::{Answers, Version};
use tempfile::{TempDir, tempdir};

fn save(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    path
}

fn variables(pairs: &[(&str, &str)]) -> Sources {
    let variables = pairs.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Sources { variables, ..Sources::default() }
}

fn flag(key: &str, value: &str) -> Given {
    Given { setting: Setting::by_key(key).unwrap(), value: value.into(), origin: Origin::Flag }
}

/// With the file's path spelt `FILE` in the messages.
fn resolve_config(content: impl AsRef<[u8]>) -> Resolved {
    let folder = tempdir().unwrap();
    let path = save(&folder, "config.toml", content);
    let mut resolved = resolve(Sources { config: Some(path.clone()), ..Sources::default() });
    for (_, message) in &mut resolved.messages {
        *message = message.replace(path.to_str().unwrap(), "FILE");
    }
    resolved
}

#[track_caller]
fn assert_message(resolved: &Resolved, severity: Severity, start: &str) {
    let is_expected =
        matches!(&resolved.messages[..], [only] if only.0 == severity && only.1.starts_with(start));
    assert!(is_expected, "expected only `{start}`, got {:?}", resolved.messages);
}

#[test]
fn flag_beats_variable_beats_config_file_beats_system_file() {
    let folder = tempdir().unwrap();
    let config = save(&folder, "config.toml", "repeat-limit = 3");
    let system = save(&folder, "system.toml", "repeat-limit = 4\nrepair = true");
    let strongest_first = [
        (1, Origin::Flag),
        (2, Origin::Variable("CLGUARD_REPEAT_LIMIT".into())),
        (3, Origin::File(config.clone())),
        (4, Origin::File(system.clone())),
    ];
    for (limit, origin) in strongest_first {
        let mut sources = Sources { system_file: Some(system.clone()), ..Sources::default() };
        if limit <= 1 {
            sources.flags.push(flag("repeat-limit", "1"));
        }
        if limit <= 2 {
            sources.variables.push(("CLGUARD_REPEAT_LIMIT".into(), "2".into()));
        }
        if limit <= 3 {
            sources.config = Some(config.clone());
        }
        let resolved = resolve(sources);
        assert_eq!(resolved.settings.log.repeat_limit, limit);
        assert_eq!(resolved.given.last().unwrap().origin, origin);
        assert!(resolved.settings.repair, "the system file's other setting stays");
    }
}

#[test]
fn the_config_flag_replaces_the_config_variable() {
    let folder = tempdir().unwrap();
    let named = save(&folder, "named.toml", "repair = true");
    let by_variable = || variables(&[("CLGUARD_CONFIG", named.to_str().unwrap())]);
    assert!(resolve(by_variable()).settings.repair);
    let by_flag = Sources { config: Some(save(&folder, "empty.toml", "")), ..by_variable() };
    assert!(!resolve(by_flag).settings.repair);
}

#[test]
fn an_empty_flag_restores_the_default_and_an_empty_variable_is_unset() {
    let folder = tempdir().unwrap();
    let config = Some(save(&folder, "config.toml", "repeat-limit = 3"));
    let by_flag =
        Sources { config: config.clone(), flags: vec![flag("repeat-limit", "")], ..Sources::default() };
    let by_variable = Sources { config, ..variables(&[("CLGUARD_REPEAT_LIMIT", "")]) };
    for (sources, limit) in [(by_flag, 10), (by_variable, 3)] {
        let resolved = resolve(sources);
        assert_eq!(resolved.settings.log.repeat_limit, limit);
        assert_eq!(resolved.messages, []);
    }
}

#[test]
fn a_bad_value_is_named_with_its_source_and_costs_only_its_setting() {
    let resolved = resolve(variables(&[("CLGUARD_ON_ERROR", "crash"), ("CLGUARD_MAX_VERSION", " 3.0\r")]));
    assert_message(
        &resolved,
        Severity::Error,
        "bad value `crash` for on-error (from CLGUARD_ON_ERROR): it takes one of log, reject, trap, abort",
    );
    assert_eq!(resolved.settings.on_error, OnError::Log);
    assert_eq!(resolved.settings.view.max_version, Some(V3_0));
}

#[cfg(unix)]
#[test]
fn a_variable_that_is_not_utf_8_is_named() {
    let value = std::os::unix::ffi::OsStringExt::from_vec(b"caf\xE9".to_vec());
    let resolved =
        resolve(Sources { variables: vec![("CLGUARD_DEVICES".into(), value)], ..Sources::default() });
    assert_message(
        &resolved,
        Severity::Error,
        "bad value for devices (from CLGUARD_DEVICES): it is not UTF-8",
    );
}

#[test]
fn a_misspelt_variable_is_an_error_and_an_unrelated_one_a_warning() {
    assert_message(
        &resolve(variables(&[("CLGUARD_MAX_VERSON", "1.2")])),
        Severity::Error,
        "unknown variable CLGUARD_MAX_VERSON; did you mean CLGUARD_MAX_VERSION?",
    );
    assert_message(
        &resolve(variables(&[("CLGUARD_HOME", "/opt")])),
        Severity::Warning,
        "unknown variable CLGUARD_HOME is ignored",
    );
    let others =
        variables(&[("HOME", "/"), ("CLGUARD_LIBRARY", "x"), ("CLGUARD_RUN_X", "x"), ("CLGUARD_CONFIG", "")]);
    assert_eq!(resolve(others).messages, []);
}

#[test]
fn a_file_is_read_as_editors_save_it() {
    let unix = "# mine\nmax-version = \"1.1\"\n\nhide-extensions = [\n  \"cl_a\",\n  \"cl_b\",\n]\n";
    let windows = unix.replace('\n', "\r\n");
    let with_bom = format!("\u{FEFF}{windows}");
    let forms: [Vec<u8>; 7] = [
        unix.into(),
        unix.trim_end().into(),
        unix.replace('\n', "\r").into(),
        windows.into(),
        with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        with_bom.into(),
    ];
    for content in forms {
        let resolved = resolve_config(&content);
        assert_eq!(resolved.messages, [], "{content:?}");
        assert_eq!(resolved.settings.view.max_version, Some(Version::new(1, 1)), "{content:?}");
        assert_eq!(resolved.settings.view.hide_extensions.len(), 2, "{content:?}");
    }
}

#[test]
fn a_file_may_use_the_types_of_toml() {
    let resolved = resolve_config(
        "max-version = 3.0\nguard = false\n[set]\nCL_DEVICE_NAME = 'a, b'\nCL_DEVICE_MAX_WORK_ITEM_SIZES = [8, 4, 2]",
    );
    assert_eq!(resolved.messages, []);
    assert!(!resolved.settings.guard);
    let view = resolved.settings.view;
    assert_eq!(view.max_version, Some(V3_0));
    assert_eq!(view.set.label(CL_DEVICE_NAME), "a, b");
    assert_eq!(view.set.ints(CL_DEVICE_MAX_WORK_ITEM_SIZES).unwrap(), [8, 4, 2]);
}

#[test]
fn a_bad_file_or_key_is_named_with_its_cause() {
    let cases: [(&[u8], &str); 5] = [
        (b"# mine\r\n\r\nlog = info\r\n", "bad config file `FILE`: line 3: not valid TOML"),
        (b"devices = 'caf\xE9'", "bad config file `FILE`: its encoding is not valid UTF-8"),
        (b"max_version = '1.2'", "unknown key `max_version` in FILE; did you mean max-version?"),
        (b"max-version = 2024-01-01", "bad value `2024-01-01` for max-version (from FILE): it takes X.Y"),
        (b"[log]\nlevel = 1", "bad value `{ level = 1 }` for log (from FILE): it takes FILTER"),
    ];
    for (content, message) in cases {
        assert_message(&resolve_config(content), Severity::Error, message);
    }
}

#[test]
fn only_the_system_file_may_be_missing() {
    let folder = tempdir().unwrap();
    let missing = folder.path().join("missing.toml");
    assert_eq!(resolve(Sources { system_file: Some(missing.clone()), ..Sources::default() }).messages, []);
    let message = format!("bad config file `{}`: ", missing.display());
    assert_message(
        &resolve(Sources { config: Some(missing), ..Sources::default() }),
        Severity::Error,
        &message,
    );
}

#[cfg(unix)]
#[test]
fn relative_paths_start_from_the_files_folder() {
    let folder = tempdir().unwrap();
    let beside = save(&folder, "beside.icd", "");
    let content = "log-file = 'cl.log'\nprofile = 'minimum-1.2'\n\
        vendors = ['beside.icd', 'sub/a.icd', '/opt/b.icd', 'libpocl.so.2']";
    let resolved =
        resolve(Sources { config: Some(save(&folder, "config.toml", content)), ..Sources::default() });
    assert_eq!(resolved.settings.log.file, Some(folder.path().join("cl.log")));
    assert_eq!(
        resolved.settings.vendors,
        [beside, folder.path().join("sub/a.icd"), "/opt/b.icd".into(), "libpocl.so.2".into()]
    );
    assert!(resolved.settings.view.profile.is_some());
}

#[test]
fn the_system_file_is_under_the_librarys_own_prefix() {
    for (library, file) in [
        ("/opt/env/lib/clguard/libclguard.so", "/opt/env/etc/clguard/config.toml"),
        ("/usr/lib/clguard/libclguard.so", "/etc/clguard/config.toml"),
        ("/usr/local/lib/clguard/libclguard.so", "/etc/clguard/config.toml"),
        ("/home/me/target/release/libclguard.so", "/etc/clguard/config.toml"),
    ] {
        assert_eq!(system_file(Path::new(library)), Path::new(file));
    }
}
