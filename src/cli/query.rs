//! `clguard query`.

use super::isolation::IsolationFlags;
use super::machine::{Devices, Selected};
use super::output;
use super::settings::Flags;
use crate::audit::call::{InfoCall, Observed, Offer, Place};
use crate::audit::object_kind::ObjectKind;
use crate::audit::protocol::{Task, WorkerEvent};
use crate::driver::ANSWER_LIMIT;
use crate::spec::table::{CL_PROGRAM_BINARIES, ROWS};
use crate::spec::text::{self, escaped};
use crate::spec::{Function, Query, Value};
use anyhow::{Context, Result, bail, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// The device, as in `clguard list`; or P alone for a platform
    #[arg(value_name = "P:D")]
    device: String,
    /// The query's name, or its value in hex. For another kind of object, a plain one is made
    #[arg(value_name = "NAME|0xHEX")]
    name: String,
    /// The buffer's size. The default is what the driver's size probe says
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Pass NULL as param_value_size_ret
    #[arg(long)]
    null_size_ret: bool,
    /// Pass NULL as param_value: the size probe
    #[arg(long)]
    null_value: bool,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    flags: Flags,
}

/// A query by name, or by its value in hex.
pub fn parse_name(name: &str) -> Result<u32> {
    if let Some(digits) = name.trim().to_lowercase().strip_prefix("0x")
        && let Ok(value) = u32::from_str_radix(digits, 16)
    {
        return Ok(value);
    }
    if let Some(row) = Query::by_name(name.trim()) {
        return Ok(row.value);
    }
    let suggestion = text::did_you_mean(name, ROWS.iter().map(|row| row.name));
    bail!("`{name}` is neither a query's name nor a value such as 0x102B{suggestion}")
}

pub fn main(args: Args) -> Result<u8> {
    let name = parse_name(&args.name)?;
    let isolation = args.isolation.into();
    ensure!(
        args.size.is_none_or(|size| size <= ANSWER_LIMIT),
        "--size is over the limit of {ANSWER_LIMIT} bytes"
    );
    ensure!(
        name != CL_PROGRAM_BINARIES || args.null_value,
        "CL_PROGRAM_BINARIES reads its buffer; try `clguard audit --only CL_PROGRAM_BINARIES`"
    );
    let devices = Devices::find(&args.flags.resolve()?.settings, isolation)?;
    let Selected { platform, device } = devices.select(&args.device)?[0];
    let unknown = if device.is_some() { Function::Device } else { Function::Platform };
    let function =
        Query::by_name(args.name.trim()).or(Query::by_value(name)).map_or(unknown, |row| row.function);
    let kind = ObjectKind::for_function(function)
        .with_context(|| format!("clguard makes no object for {}", function.name()))?;
    ensure!(
        device.is_some() || kind == ObjectKind::Platform,
        "{} needs a device: give P:D",
        Query::name_of(name)
    );

    let offer = Offer { size: 0, buffer: !args.null_value, size_ret: !args.null_size_ret };
    let ask = InfoCall::new(kind, function, name).offering(offer);
    let task = Task::Query {
        place: Place { platform: platform.real.index, device },
        ask,
        size: args.size.or(args.null_value.then_some(0)),
    };
    let mut out = String::new();
    let mut answered = false;
    isolation.run(&platform.driver.entry, task, &[], &mut |event| match event {
        WorkerEvent::Reply(seen) => {
            out += &describe(&seen, ask);
            answered = true;
        }
        WorkerEvent::Fault(fault) => {
            out += &format!("{}\n  {}: {}\n", fault.step.call, fault.rule, escaped(&fault.message))
        }
        _ => {}
    })?;
    ensure!(!out.is_empty(), "the driver has no {}", function.name());
    output::print(&out)?;
    Ok((!answered).into())
}

fn describe(seen: &Observed, ask: InfoCall) -> String {
    let size = match seen.size {
        Some(size) => size.to_string(),
        None if ask.offer.size_ret => "not written".into(),
        None => "not asked for".into(),
    };
    let mut out = format!("{}\n  status: {} ({})\n  size:   {size}\n", seen.call, seen.status, seen.status.0);
    if let Some(bytes) = &seen.bytes {
        out += &format!("  bytes:  {}\n", text::hex(bytes));
        if let Some(row) = ask.row() {
            let value = text::render(row.ty, &Value::decode(row.ty, bytes));
            out += &format!("  value:  {}\n", escaped(&value));
        }
    }
    if seen.overrun > 0 {
        out += &format!("  the driver wrote at least {} bytes past the buffer\n", seen.overrun);
    }
    out
}
