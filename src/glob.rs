//! A pattern over addresses, types and plan names.

use derive_more::{Deref, Display};
use schemars::JsonSchema;
use serde::Deserialize;
use wildmatch::WildMatch;

/// `*` matches any text and `?` one character; all else, brackets too, matches as typed.
#[derive(Clone, Debug, Deref, Display, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline, description = "")]
pub(crate) struct Glob(#[schemars(with = "String")] WildMatch);

impl From<String> for Glob {
    fn from(pattern: String) -> Self {
        Self(WildMatch::new(&pattern))
    }
}

/// Whether `text` fits a pattern that is used once. Nearly all have one `*` at most, which needs no matcher to be built.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let is_wild = |byte: u8| matches!(byte, b'*' | b'?');
    if pattern.bytes().next().is_some_and(|first| !is_wild(first) && text.bytes().next() != Some(first)) {
        return false;
    }
    let Some(at) = pattern.bytes().position(is_wild) else { return pattern == text };
    match pattern[at..].strip_prefix('*').filter(|end| !end.bytes().any(is_wild)) {
        Some(end) => text.strip_prefix(&pattern[..at]).is_some_and(|rest| rest.ends_with(end)),
        None => {
            text.starts_with(&pattern[..at])
                && pattern[at..].split(['*', '?']).all(|part| text.contains(part))
                && WildMatch::new(pattern).matches(text)
        }
    }
}
