//! Parts of messages.

/// `1 error`, `2 errors`, `3 queries`.
pub fn counted(count: u64, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None => format!("{count} {noun}s"),
    }
}

/// `; did you mean X?`, for the candidate nearest to `word`; empty if none is near.
pub fn did_you_mean<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> String {
    let word = word.to_ascii_lowercase();
    let max_distance = if word.len() > 4 { (word.len() / 4).max(2) } else { 1 };
    let distance =
        |candidate: &S| strsim::damerau_levenshtein(&word, &candidate.as_ref().to_ascii_lowercase());
    match candidates.into_iter().min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= max_distance => {
            format!("; did you mean {}?", nearest.as_ref())
        }
        _ => String::new(),
    }
}
