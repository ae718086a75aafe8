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
        _ => text
            .iter()
            .position(|&byte| is_separator(byte))
            .unwrap_or(text.len()),
    }
}

/// The offset just past the closing quote of the string whose content starts at `at`.
#[inline]
fn string_end(text: &[u8], mut at: usize) -> usize {
    while let Some(step) = text
        .get(at..)
        .and_then(|rest| memchr::memchr2(b'"', b'\\', rest))
    {
        at += step + 1;
        if text[at - 1] == b'"' {
            return at;
        }
        at += 1;
    }
    text.len()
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
