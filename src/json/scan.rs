//! Finds where a value ends, in text that serde_json has already accepted.

use std::borrow::Cow;

use super::Json;
use super::blocks::{BLOCK, Block, after_odd, next_quote_or_backslash};

/// The values in the inside of an array.
#[derive(Clone)]
pub(super) struct Values<'a>(pub &'a str);

impl<'a> Iterator for Values<'a> {
    type Item = Json<'a>;

    #[inline]
    fn next(&mut self) -> Option<Json<'a>> {
        let rest = past_separators(self.0)?;
        let (value, rest) = rest.split_at_checked(value_length(rest.as_bytes()))?;
        self.0 = rest;
        Some(Json(value))
    }
}

/// The members in the inside of an object.
#[derive(Clone)]
pub(super) struct Members<'a>(pub &'a str);

impl<'a> Iterator for Members<'a> {
    type Item = (Cow<'a, str>, Json<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (key, rest) = self.next_key()?;
        let mut values = Values(rest);
        let value = values.next()?;
        self.0 = values.0;
        Some((key, value))
    }
}

impl<'a> Members<'a> {
    /// The key that comes next, and the text after it.
    #[inline]
    pub fn next_key(&self) -> Option<(Cow<'a, str>, &'a str)> {
        let text = past_separators(self.0)?;
        let end = 1 + next_quote_or_backslash(text.as_bytes().get(1..)?)?;
        if text.as_bytes()[end] == b'"' {
            return Some((Cow::Borrowed(text.get(1..end)?), text.get(end + 1..)?));
        }
        let (key, rest) = text.split_at_checked(string_end(text.as_bytes(), end))?;
        Some((Json(key).as_str()?, rest))
    }

    /// Passes over the next member if it is written as `member`, without scanning it.
    #[inline]
    pub fn skip_written_as(&mut self, member: &str) -> bool {
        let rest =
            past_separators(self.0).zip(past_separators(member)).and_then(|(own, member)| own.strip_prefix(member));
        // `1` is a prefix of `12`.
        rest.filter(|rest| rest.bytes().next().is_none_or(is_separator)).map(|rest| self.0 = rest).is_some()
    }
}

#[inline]
pub(super) fn past_separators(text: &str) -> Option<&str> {
    text.get(text.bytes().position(|byte| !is_separator(byte))?..)
}

#[inline]
fn is_separator(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b':'
}

#[inline]
fn value_length(text: &[u8]) -> usize {
    match text {
        [b'"', ..] => string_end(text, 1),
        [b'n' | b't', ..] => "null".len(),
        [b'f', ..] => "false".len(),
        [b'{' | b'[', b'}' | b']', ..] => "[]".len(),
        [b'{' | b'[', ..] => container(text).length,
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

/// What stands between the quotes of each string in `text` that is not a key.
pub(super) fn string_values(text: &str) -> impl Iterator<Item = &str> {
    strings(text)
        .filter_map(|(inside, rest)| (!matches!(rest.as_bytes().trim_ascii_start(), [b':', ..])).then_some(inside))
}

/// Each string and key without its quotes, and all the text after it.
pub(super) fn strings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut quotes = Quotes { text: text.as_bytes(), read: 0, left: 0, is_escaped: false };
    std::iter::from_fn(move || {
        let (start, end) = (quotes.next()?, quotes.next()?);
        Some((text.get(start + 1..end)?, text.get(end + 1..)?))
    })
}

/// The offsets of the quotes that start or end a string.
struct Quotes<'a> {
    text: &'a [u8],
    read: usize,
    /// Those of the last block that are yet to come.
    left: u64,
    is_escaped: bool,
}

impl Iterator for Quotes<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.left == 0 {
            self.left = Block::of(self.text.get(self.read..)?).quotes(&mut self.is_escaped);
            self.read += BLOCK;
        }
        let at = self.read - BLOCK + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some(at)
    }
}

/// Whether the inside of a string has an escape in it.
#[inline]
pub(super) fn has_escape(inside: &str) -> bool {
    next_quote_or_backslash(inside.as_bytes()).is_some()
}

pub(super) struct Extent {
    pub length: usize,
    pub depth: usize,
}

/// Measures the array or object that `text` starts with.
pub(super) fn container(text: &[u8]) -> Extent {
    let (mut open, mut depth, mut is_escaped, mut in_string) = (0usize, 0, false, 0u64);
    for start in (0..text.len()).step_by(BLOCK) {
        let block = Block::of(&text[start..]);
        let in_strings = after_odd(block.quotes(&mut is_escaped)) ^ in_string;
        in_string = (in_strings >> (BLOCK - 1)).wrapping_neg();
        let mut brackets = block.brackets() & !in_strings;
        while brackets != 0 {
            let at = start + brackets.trailing_zeros() as usize;
            open = if matches!(text[at], b'{' | b'[') { open + 1 } else { open.saturating_sub(1) };
            depth = depth.max(open);
            if open == 0 {
                return Extent { length: at + 1, depth };
            }
            brackets &= brackets - 1;
        }
    }
    Extent { length: text.len(), depth }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        // Runs of escapes, quotes and brackets that fall on every side of a block's end.
        #[test]
        fn finds_what_serde_wrote(texts in prop::collection::vec(r#"[\\"\[\]{}aé]{0,70}"#, 0..12)) {
            let nested: Vec<_> = texts.iter().map(|text| json!([{ text: [text] }])).collect();
            let written = json!(nested).to_string();
            let items: Vec<_> = Json(&written).items().map(Json::raw).collect();
            prop_assert_eq!(items, nested.iter().map(ToString::to_string).collect::<Vec<_>>());
            prop_assert_eq!(container(written.as_bytes()).depth, if texts.is_empty() { 1 } else { 4 });
            let found: Vec<_> = string_values(&written).map(|inside| format!("\"{inside}\"")).collect();
            prop_assert_eq!(found, texts.iter().map(|text| json!(text).to_string()).collect::<Vec<_>>());
        }
    }
}
