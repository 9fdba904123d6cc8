//! An allocation that fails aborts the host, so large or doubtful ones are tried first.

pub fn can_allocate(bytes: usize) -> bool {
    let mut trial: Vec<u8> = Vec::new();
    let fits = trial.try_reserve_exact(bytes).is_ok();
    // The compiler may assume that an unused allocation succeeds.
    std::hint::black_box(trial);
    fits
}
