//! One topic's rows by resource type: those compiled in, and the user's.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use itertools::Itertools;
use serde::de::DeserializeOwned;

use crate::glob::fits;

/// A topic's row.
pub trait Row: DeserializeOwned {
    /// The resource types and attributes that the row under `key` names, its own type included, so
    /// that they can be checked against the providers' schemas.
    fn mentions(&self, key: &str) -> Vec<Mention>;

    /// What it lacks to have any effect, to follow "has".
    fn gap(&self) -> Option<&'static str> {
        None
    }
}

impl<R: Row> Row for Vec<R> {
    fn mentions(&self, key: &str) -> Vec<Mention> {
        self.iter().flat_map(|entry| entry.mentions(key)).collect()
    }

    fn gap(&self) -> Option<&'static str> {
        self.iter().find_map(Row::gap)
    }
}

/// A resource type, or one of its attributes, that a row relies on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    /// Such as `aws_instance`, or `data.aws_ami` for a data source.
    pub resource_type: String,
    /// A dotted path through nested blocks, without indexes.
    pub attribute: Option<String>,
}

impl Mention {
    pub fn of_type(resource_type: &str) -> Self {
        Self { resource_type: resource_type.to_owned(), attribute: None }
    }

    /// The type and each of `attributes` on it.
    pub fn all(resource_type: &str, attributes: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Self> {
        let attributes = attributes
            .into_iter()
            .map(|attribute| Self { attribute: Some(attribute.as_ref().to_owned()), ..Self::of_type(resource_type) });
        std::iter::once(Self::of_type(resource_type)).chain(attributes).collect()
    }
}

/// Where a row's topic and key lie in [`NAMES`], and its JSON in [`ROWS`]. Pointers would have to be fixed up at every start.
struct BuiltinRow([Range<u32>; 3]);

/// Sorted by topic, then key.
static BUILTIN: &[BuiltinRow] = include!(concat!(env!("OUT_DIR"), "/knowledge.rs"));
static NAMES: &str = include_str!(concat!(env!("OUT_DIR"), "/names.txt"));
static ROWS: &str = include_str!(concat!(env!("OUT_DIR"), "/rows.txt"));

impl BuiltinRow {
    fn part(&self, at: usize, text: &'static str) -> &'static str {
        &text[self.0[at].start as usize..self.0[at].end as usize]
    }

    fn topic(&self) -> &'static str {
        self.part(0, NAMES)
    }

    fn key(&self) -> &'static str {
        self.part(1, NAMES)
    }
}

/// The rows of one topic. A user's row replaces the built-in one with the same key.
pub struct Table<R> {
    builtin: &'static [BuiltinRow],
    positions: OnceLock<HashMap<&'static str, usize>>,
    /// The keys with a `*` or a `?` in them, longest first.
    patterns: OnceLock<Vec<String>>,
    parsed: OnceLock<Vec<OnceLock<Box<R>>>>,
    added: BTreeMap<String, R>,
}

impl<R: Row> Table<R> {
    pub(super) fn new(topic: &str, added: BTreeMap<String, R>) -> Self {
        let start = BUILTIN.partition_point(|row| row.topic() < topic);
        let builtin = &BUILTIN[start..BUILTIN.partition_point(|row| row.topic() <= topic)];
        Self { builtin, positions: OnceLock::new(), patterns: OnceLock::new(), parsed: OnceLock::new(), added }
    }

    /// The row for a resource type: its own, or else that of the longest pattern that fits it.
    pub fn get(&self, resource_type: &str) -> Option<&R> {
        self.covering(resource_type).next()
    }

    /// The row with this very key.
    pub fn own(&self, key: &str) -> Option<&R> {
        self.added.get(key).or_else(|| Some(self.builtin_row(self.position(key)?)))
    }

    /// The rows that cover a type: its own, then those of patterns such as `aws_*`, longest first.
    pub fn covering<'t>(&'t self, resource_type: &str) -> impl Iterator<Item = &'t R> + Clone {
        let patterns = self.patterns.get_or_init(|| {
            let patterns =
                self.keys().filter(|key| memchr::memchr2(b'*', b'?', key.as_bytes()).is_some()).map(str::to_owned);
            patterns.sorted_by_key(|pattern| Reverse(pattern.len())).collect()
        });
        let fitting = patterns.iter().filter(|pattern| fits(pattern, resource_type));
        self.own(resource_type).into_iter().chain(fitting.filter_map(|pattern| self.own(pattern)))
    }

    /// Those of them that the user added.
    pub fn added_covering(&self, resource_type: &str) -> impl Iterator<Item = &R> {
        self.covering(resource_type).filter(|row| self.added.values().any(|added| std::ptr::eq(added, *row)))
    }

    /// The user's rows that cannot take effect whole, and what each has that keeps it from that.
    pub(super) fn gaps(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.added.iter().filter_map(|(key, row)| {
            let has_position =
                row.mentions(key).iter().any(|it| it.attribute.as_ref().is_some_and(|it| it.contains('[')));
            let position = "a position such as `[0]` in a path, which goes through every element without one";
            Some((&**key, row.gap().or(has_position.then_some(position))?))
        })
    }

    /// Every key in order, without parsing a row.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        let builtin = self.builtin.iter().map(|row| -> &str { row.key() });
        self.added.keys().map(String::as_str).merge_by(builtin, |a, b| a <= b).dedup()
    }

    /// Every row in order. This parses them all: in a rule, look up the plan's types instead.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &R)> {
        self.keys().filter_map(|key| Some((key, self.own(key)?)))
    }

    /// The keys of the user's rows.
    pub(super) fn added_keys(&self) -> impl Iterator<Item = &str> {
        self.added.keys().map(String::as_str)
    }

    fn position(&self, key: &str) -> Option<usize> {
        let index = || self.builtin.iter().map(BuiltinRow::key).zip(0..).collect();
        self.positions.get_or_init(index).get(key).copied()
    }

    fn builtin_row(&self, at: usize) -> &R {
        let row = &self.builtin[at];
        // A test parses every built-in row, so this cannot fail in a release.
        let parse = || {
            serde_json::from_str(row.part(2, ROWS))
                .unwrap_or_else(|error| panic!("{} row {}: {error}", row.topic(), row.key()))
        };
        self.parsed.get_or_init(|| self.builtin.iter().map(|_| OnceLock::new()).collect())[at].get_or_init(parse)
    }
}

#[cfg(test)]
pub(super) fn builtin_row_count() -> usize {
    BUILTIN.len()
}
