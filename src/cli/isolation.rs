//! The flags of the commands that load drivers.

use crate::audit::supervisor::Isolation;
use std::time::Duration;

#[derive(clap::Args)]
pub struct IsolationFlags {
    /// How long one call may take (default 10). Loading a driver and building a kernel get ten times as long
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Load the driver into this process, so that a debugger stops inside it. A crash then ends the command
    #[arg(long)]
    in_process: bool,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse::<f64>().ok().filter(|seconds| (0.001..=86400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it takes a number of seconds from 0.001 to 86400")
}

impl From<IsolationFlags> for Isolation {
    fn from(flags: IsolationFlags) -> Self {
        Self { timeout: flags.timeout.unwrap_or(Self::default().timeout), in_process: flags.in_process }
    }
}
