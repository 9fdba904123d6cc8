//! The tables of launch loops and long runs.

use crate::launches;
use crate::setups::Setup;

fn print_head(columns: &[&str]) {
    println!("| | {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len() + 1));
}

fn with_ratio(figure: f64, bare: f64) -> String {
    format!("{figure:.1} ({:.2})", figure / bare)
}

fn print_launches(setups: &[Setup], rounds: u32) {
    // Every set-up gets the work that was calibrated on the bare driver.
    let work = setups[0].client(&["calibrate"]);
    let (items, steps) = (work[0].to_string(), work[1].to_string());
    let measure = |setup: &Setup| setup.client(&["launches", &items, &steps]);
    // By round, set-up and column.
    let figures: Vec<Vec<Vec<f64>>> = (0..rounds).map(|_| setups.iter().map(measure).collect()).collect();
    println!("Microseconds per launch, and the ratio to the bare run beside it. Medians of {rounds} rounds.");
    println!("The kernel of 0.4 ms makes {steps} steps on each of {items} items.\n");
    print_head(&launches::COLUMNS);
    for (index, setup) in setups.iter().enumerate() {
        let cell = |column: usize| {
            let time = median(figures.iter().map(|round| round[index][column]));
            let ratio = median(figures.iter().map(|round| round[index][column] / round[0][column]));
            format!("{time:.1} ({ratio:.2})")
        };
        let cells: Vec<String> = (0..launches::COLUMNS.len()).map(cell).collect();
        println!("| {} | {} |", setup.name, cells.join(" | "));
    }
}

/// A virtual machine's speed may swing twofold within seconds, so the best of all rounds is mostly luck.
fn median(figures: impl Iterator<Item = f64>) -> f64 {
    let mut sorted: Vec<f64> = figures.collect();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len() / 2).copied().unwrap_or(f64::NAN)
}

fn print_long_runs(setups: &[Setup], commands: u32) {
    println!(
        "\nOne run of {commands} commands. Microseconds per command, and the ratio to the bare driver.\n"
    );
    print_head(&[
        "first tenth",
        "last tenth",
        "last / first",
        "growth in the first tenth, kB",
        "after it, kB",
    ]);
    for program in ["waiting", "never waiting"] {
        let mut bare = None;
        for setup in setups {
            let [first, last, early, late] = setup.client(&[program, &commands.to_string()])[..] else {
                panic!("a long run gives four figures");
            };
            let (bare_first, bare_last) = *bare.get_or_insert((first, last));
            println!(
                "| {program}, {} | {} | {} | {:.2} | {early:+} | {late:+} |",
                setup.name,
                with_ratio(first, bare_first),
                with_ratio(last, bare_last),
                last / first
            );
        }
    }
}

/// The first set-up is the bare one.
pub fn print(setups: &[Setup], rounds: u32, commands: u32) {
    print_launches(setups, rounds);
    if commands > 0 {
        print_long_runs(setups, commands);
    }
}
