//! The two checks that serde_json leaves out when it skips over a value.

use super::scan;

/// The deepest nesting of arrays and objects that is read. It bounds every recursive walk.
pub const MAX_DEPTH: usize = 128;

pub(super) fn is_too_deep(text: &str) -> bool {
    text.len() > 2 * MAX_DEPTH
        && opening_brackets(text.as_bytes()) > MAX_DEPTH
        && scan::container(text.as_bytes()).depth > MAX_DEPTH
}

/// An upper bound on the depth, summed in bytes so that the compiler vectorises it.
fn opening_brackets(text: &[u8]) -> usize {
    let in_chunk = |chunk: &[u8]| -> u8 { chunk.iter().map(|byte| u8::from(byte | 0x20 == b'{')).sum() };
    text.chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

/// The offset of a `\u` escape that is half a surrogate pair, and so names no character.
pub(crate) fn find_lone_surrogate(text: &str) -> Option<usize> {
    let unit_at = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let is_escaped = |at: usize| {
        let before = text.as_bytes()[..at].iter().rev();
        before.take_while(|&&byte| byte == b'\\').count() % 2 == 1
    };
    let mut paired_low = None;
    memchr::memmem::find_iter(text.as_bytes(), b"\\u").find(|&at| match unit_at(at) {
        Some(0xD800..=0xDFFF) if is_escaped(at) || paired_low == Some(at) => false,
        Some(0xD800..=0xDBFF) => {
            paired_low = Some(at + 6);
            !matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF))
        }
        Some(0xDC00..=0xDFFF) => true,
        _ => false,
    })
}
