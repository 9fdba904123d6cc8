//! clguard checks, logs and clamps OpenCL info queries.
#![allow(dead_code, unused_imports)]
mod profile;
mod spec;
