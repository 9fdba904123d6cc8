//! clguard checks, logs and clamps the calls between an OpenCL application and its driver.
//!
//! The product is a C library and a command; this crate has no Rust API. `docs/architecture.md`
//! describes the modules.
#![cfg_attr(
    not(test),
    deny(clippy::unwrap_used, clippy::expect_used, clippy::print_stdout, clippy::print_stderr)
)]
// The library alone leaves out the command, the only user of some shared code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod append;
mod attach;
#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod driver;
mod event;
mod intercept;
mod objects;
mod order;
mod os;
mod profile;
mod report;
mod rules;
mod settings;
mod spec;
mod stack;
mod state;
mod view;
