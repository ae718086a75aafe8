//! Finds where a value ends, in text that serde_json has already accepted.

use super::Json;

/// The values in the inside of an array or object. An object gives key, value, key, value.
#[derive(Clone)]
pub(super) struct Values<'a>(pub &'a str);

impl<'a> Iterator for Values<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let start = self.0.bytes().position(|byte| !is_separator(byte))?;
        let rest = self.0.get(start..)?;
        let (value, rest) = rest.split_at_checked(value_length(rest.as_bytes()))?;
        self.0 = rest;
        Some(Json(value))
    }
}

fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b':'
}

#[inline]
fn value_length(text: &[u8]) -> usize {
    match text.first() {
        Some(b'"') => string_end(text, 1),
        Some(b'{' | b'[') => container(text).length,
        _ => text.iter().position(|&byte| is_separator(byte)).unwrap_or(text.len()),
    }
}

/// The offset just past the closing quote of the string whose content starts at `at`.
#[inline]
fn string_end(text: &[u8], mut at: usize) -> usize {
    while let Some(step) = text.get(at..).and_then(next_quote_or_backslash) {
        at += step + 1;
        if text[at - 1] == b'"' {
            return at;
        }
        at += 1;
    }
    text.len()
}

/// Whether the inside of a string has an escape in it.
#[inline]
pub(super) fn has_escape(inside: &str) -> bool {
    next_quote_or_backslash(inside.as_bytes()).is_some()
}

/// Tests eight bytes at a time. Most strings in a plan end before a call to `memchr` would pay off.
#[inline]
fn next_quote_or_backslash(text: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let zero_bytes = |word: u64| word.wrapping_sub(ONES) & !word & (ONES << 7);
    let (words, tail) = text.as_chunks::<8>();
    for (at, word) in words.iter().map(|word| u64::from_le_bytes(*word)).enumerate() {
        let hits = zero_bytes(word ^ (ONES * u64::from(b'"'))) | zero_bytes(word ^ (ONES * u64::from(b'\\')));
        if hits != 0 {
            return Some(at * 8 + hits.trailing_zeros() as usize / 8);
        }
    }
    let in_tail = tail.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
    Some(text.len() - tail.len() + in_tail)
}

pub(super) struct Extent {
    pub length: usize,
    pub depth: usize,
}

/// Measures the array or object that `text` starts with.
#[inline]
pub(super) fn container(text: &[u8]) -> Extent {
    let (mut at, mut open, mut depth) = (0, 0usize, 0);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'"' => at = string_end(text, at),
            b'{' | b'[' => {
                open += 1;
                depth = depth.max(open);
            }
            b'}' | b']' if open <= 1 => break,
            b'}' | b']' => open -= 1,
            _ => {}
        }
    }
    Extent { length: at, depth }
}
