//! The process's own memory use.

pub fn resident_kilobytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("/proc is mounted");
    let line = status.lines().find(|line| line.starts_with("VmRSS")).expect("it has VmRSS");
    line.trim_matches(|c: char| !c.is_ascii_digit()).parse().expect("a number")
}
