//! Link settings for the library, and the copy of it that the command carries.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    println!("cargo:rerun-if-changed=build.rs");

    // cl-sys asks for -lOpenCL. We call none of its functions, so an empty archive will do.
    for archive in ["libOpenCL.a", "OpenCL.lib"] {
        fs::write(out.join(archive), "!<arch>\n").expect("OUT_DIR is writable");
    }
    println!("cargo:rustc-link-search=native={}", out.display());

    if variable("CARGO_CFG_TARGET_OS") == "linux" {
        // Drivers' tables and callbacks point into the library, so it must never be unloaded.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");
        // The address of one of our exports must never become the loader's.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-Bsymbolic-functions");
        // This keeps each crate's code together, so a host maps less of those that it never runs.
        println!("cargo:rustc-cdylib-link-arg=-Wl,--sort-section=name");
    }
    if env::var_os("CARGO_FEATURE_EMBED").is_some() {
        build_embedded_library(&out);
    }
}

fn build_embedded_library(out: &Path) {
    println!("cargo:rerun-if-changed=src");
    println!("cargo:rerun-if-changed=Cargo.toml");
    let (target, profile) = (variable("TARGET"), variable("PROFILE"));
    let mut cargo = Command::new(variable("CARGO"));
    cargo
        .args(["build", "--lib", "--no-default-features", "--target", &target])
        .args((profile == "release").then_some("--release"))
        .arg("--target-dir")
        .arg(out.join("library"));
    for inherited in
        ["CARGO_FEATURE_CLI", "CARGO_FEATURE_EMBED", "CARGO_FEATURE_DEFAULT", "RUSTC_WORKSPACE_WRAPPER"]
    {
        cargo.env_remove(inherited);
    }
    let built = cargo.status().expect("cargo can be started").success();
    assert!(built, "the library to embed did not build");
    let library = out.join("library").join(target).join(profile).join("libclguard.so");
    println!("cargo:rustc-env=CLGUARD_EMBEDDED_LIBRARY={}", library.display());
}
