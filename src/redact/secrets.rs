//! Finds copies of a plan's secrets in any text.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};

use super::collect::Secret;
use super::encodings::any_reading;

/// A long secret is known by this many bytes from its middle, where formats put no fixed header.
/// That keeps the automaton small, and still finds a copy whose ends were edited.
const LONGEST_PATTERN: usize = 192;

/// The secrets of one plan.
pub(super) struct Secrets<'a> {
    all: Vec<Secret<'a>>,
    matcher: Option<AhoCorasick>,
}

/// More distinct secrets than the matcher can index.
#[derive(Debug, thiserror::Error)]
#[error("the plan holds too many secrets to keep track of, so nothing of it is shown")]
pub struct TooManySecrets;

impl<'a> Secrets<'a> {
    pub fn new(all: Vec<Secret<'a>>) -> Result<Self, TooManySecrets> {
        let patterns = all.iter().map(|secret| &secret.text.as_bytes()[pattern_range(&secret.text)]);
        let mut builder = AhoCorasick::builder();
        // `lower()` of a secret is still the secret.
        builder.ascii_case_insensitive(true).match_kind(MatchKind::Standard);
        // The prefilter guesses that `v` or `-` is rare, and in a plan no letter is.
        builder.prefilter(false);
        let matcher = (!all.is_empty()).then(|| builder.build(patterns)).transpose();
        Ok(Self { matcher: matcher.map_err(|_| TooManySecrets)?, all })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Each verbatim copy, with all the bytes that it would cover.
    pub fn copies<'s>(&'s self, text: &'s [u8]) -> impl Iterator<Item = (&'s Secret<'a>, Range<usize>)> {
        let matches = self.matcher.iter().flat_map(move |matcher| matcher.find_overlapping_iter(text));
        matches.map(move |found| {
            let secret = &self.all[found.pattern()];
            let start = found.start().saturating_sub(pattern_range(&secret.text).start);
            let end = found.end() + (secret.text.len() - pattern_range(&secret.text).end);
            (secret, start..end.min(text.len()))
        })
    }

    /// Whether there is a copy, verbatim or encoded.
    pub fn occur_in(&self, text: &str) -> bool {
        let Some(matcher) = &self.matcher else {
            return false;
        };
        any_reading(text.as_bytes(), &mut |reading| matcher.is_match(reading))
    }
}

fn pattern_range(secret: &str) -> Range<usize> {
    let start = secret.len().saturating_sub(LONGEST_PATTERN) / 2;
    start..secret.len().min(start + LONGEST_PATTERN)
}
