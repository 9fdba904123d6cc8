//! `clguard check`: `run` with other defaults, and an exit code that a CI job can trust.

use super::run::{self, Args};
use crate::settings::Resolved;
use anyhow::Result;

const APPLICATION_ERRED: u8 = 1;
const NOT_CHECKED: u8 = 2;

pub fn main(args: Args) -> Result<u8> {
    let mut resolved = args.flags.resolve()?;
    set_defaults(&mut resolved);
    let Ok(summary) = run::supervise(&args, &resolved)? else { return Ok(NOT_CHECKED) };
    if summary.application_errors > 0 {
        return Ok(args.error_exitcode.unwrap_or(APPLICATION_ERRED));
    }
    Ok(if summary.is_conclusive { 0 } else { NOT_CHECKED })
}

fn set_defaults(resolved: &mut Resolved) {
    resolved.set_default("checks", "all");
    let view = &resolved.settings.view;
    // Without a clamp, `enforce` alone would have nothing to enforce.
    if !view.is_tailored() && !view.enforce {
        resolved.set_default("clamp", "off");
    }
}
