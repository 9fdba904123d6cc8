//! The table of single calls and start-up, in each mode and beside other layers.

use crate::calls;
use crate::setups::Setup;
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

/// Milliseconds for `clinfo -l`, or NaN without it.
fn time_clinfo(setup: &Setup) -> f64 {
    let start = Instant::now();
    let status = setup.command(Path::new("clinfo")).arg("-l").stdout(Stdio::null()).status();
    if status.is_ok_and(|status| status.success()) { start.elapsed().as_secs_f64() * 1e3 } else { f64::NAN }
}

/// The first set-up is the bare one. `logs` is the folder that they log to.
pub fn print(setups: &[Setup], logs: &Path, rounds: u32) {
    let mut best = vec![[f64::NAN; calls::COLUMNS.len() + 2]; setups.len()];
    for _ in 0..rounds {
        for (setup, best) in setups.iter().zip(&mut best) {
            std::fs::create_dir(logs).expect("scratch is writable");
            best.iter_mut().zip(setup.client(&["calls"])).for_each(|(best, figure)| *best = best.min(figure));
            std::fs::remove_dir_all(logs).expect("scratch is writable");
        }
    }
    std::fs::create_dir(logs).expect("scratch is writable");
    // A start-up has lucky runs as well as slow ones, so these two columns take the median
    // difference from the bare run beside it.
    let start = |setup: &Setup| [time_clinfo(setup), setup.client(&["start"])[0]];
    let starts: Vec<Vec<[f64; 2]>> = (0..rounds * 10).map(|_| setups.iter().map(start).collect()).collect();
    for (index, best) in best.iter_mut().enumerate() {
        for column in 0..2 {
            let mut figures: Vec<f64> = starts
                .iter()
                .map(|round| round[index][column] - if index == 0 { 0.0 } else { round[0][column] })
                .collect();
            figures.sort_by(f64::total_cmp);
            best[calls::COLUMNS.len() + column] = figures[figures.len() / 2];
        }
    }
    println!("Nanoseconds per call, and the ratio to the bare driver. Best of {} rounds.\n", rounds);
    println!(
        "| | {} | `clinfo -l`, ms | resident, kB |\n{}|",
        calls::COLUMNS.join(" | "),
        "|---".repeat(best[0].len() + 1)
    );
    for (setup, figures) in setups.iter().zip(&best) {
        let cell = |(column, (figure, bare)): (usize, (&f64, &f64))| match column
            .checked_sub(calls::COLUMNS.len())
        {
            None => format!("{figure:.1} ({:.2})", figure / bare),
            Some(unit) if setup.name == "bare" => format!("{figure:.0$}", 1 - unit),
            Some(unit) => format!("{figure:+.0$}", 1 - unit),
        };
        println!(
            "| {} | {} |",
            setup.name,
            figures.iter().zip(&best[0]).enumerate().map(cell).collect::<Vec<_>>().join(" | ")
        );
    }
}
