//! Appending to a string, for a trace's hot path.

/// As `String::push_str`. Optimised for size, that makes two calls even for a literal.
#[inline(always)]
pub fn append(out: &mut String, text: &str) {
    let length = out.len();
    if out.capacity() - length < text.len() {
        return out.push_str(text);
    }
    // SAFETY: there is room, `text` is not part of `out`, and two strings in a row are valid UTF-8.
    unsafe {
        let bytes = out.as_mut_vec();
        bytes.as_mut_ptr().add(length).copy_from_nonoverlapping(text.as_ptr(), text.len());
        bytes.set_len(length + text.len());
    }
}

#[test]
fn it_appends_with_and_without_room() {
    let mut out = String::with_capacity(4);
    for part in ["ab", "", "é", "cd"] {
        append(&mut out, part);
    }
    assert_eq!(out, "abécd");
}
