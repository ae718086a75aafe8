//! Reads one top-level JSON object into a [`Plan`].
//!
//! The top level is walked here and each field is left to serde, so that the few fields that make up
//! nearly all of a large plan can be read at the same time.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::state::{State, StateValues};
use super::{Plan, ResourceChange, SyntaxError};
use crate::json::find_lone_surrogate;

/// Below this size, starting threads costs more than it saves.
const READ_AHEAD_FROM_BYTES: usize = 2 << 20;

/// An object that may or may not be a plan.
pub(crate) struct Document<'a> {
    pub plan: Plan<'a>,
    /// Its top-level keys, which tell what it is.
    pub keys: BTreeSet<String>,
    /// How many bytes of the text it takes up.
    pub length: usize,
    planned_values: &'a str,
}

impl<'a> Document<'a> {
    /// Reads the object that `text` starts with. `alone` says that it is probably all of the text.
    pub fn read(text: &'a str, alone: bool) -> Result<Self, SyntaxError> {
        let mut ahead = match alone && text.len() >= READ_AHEAD_FROM_BYTES {
            true => ReadAhead::of(text),
            false => ReadAhead::default(),
        };
        let mut document = Self { plan: Plan::default(), keys: BTreeSet::new(), length: 0, planned_values: "{}" };
        let mut cursor = Cursor { text, at: 0 };
        cursor.expect('{')?;
        while !cursor.take('}') {
            if !document.keys.is_empty() {
                cursor.expect(',')?;
            }
            let key: String = cursor.value("a key")?;
            cursor.expect(':')?;
            if document.keys.contains(&key) {
                return Err(SyntaxError::at(text, cursor.at, "a top-level key is repeated"));
            }
            document.read_field(&key, &mut cursor, &mut ahead)?;
            document.keys.insert(key);
        }
        document.length = cursor.at;
        let surrogate = ahead.lone_surrogate.unwrap_or_else(|| find_lone_surrogate(&text[..cursor.at]));
        if let Some(at) = surrogate.filter(|&at| at < cursor.at) {
            return Err(SyntaxError::at(text, at, "invalid JSON (a \\u escape names no character)"));
        }
        let plan = &mut document.plan;
        let resources = plan.resource_changes.iter_mut().chain(&mut plan.resource_drift);
        let mut types = HashMap::default();
        for resource in resources {
            resource.complete_from_address();
            // Every rule reads every type. One copy of each stays in the cache; thousands do not.
            if let Cow::Borrowed(name) = &mut resource.resource_type {
                *name = *types.entry(*name).or_insert(*name);
            }
        }
        Ok(document)
    }

    /// Whether `planned_values` has a resource that is to be managed after the apply.
    pub fn plans_resources(&self) -> bool {
        let values: Result<StateValues, _> = serde_json::from_str(self.planned_values);
        values.map_or(true, |values| values.into_resources().iter().any(|r| r.mode == super::Mode::Managed))
    }

    fn read_field(&mut self, key: &str, cursor: &mut Cursor<'a>, ahead: &mut ReadAhead<'a>) -> Result<(), SyntaxError> {
        let plan = &mut self.plan;
        match key {
            "format_version" => plan.format_version = cursor.field(key)?,
            "terraform_version" => plan.terraform_version = cursor.field(key)?,
            "variables" => plan.variables = cursor.field(key)?,
            "planned_values" => {
                let start = cursor.at;
                cursor.large_field(key, ahead.planned_values.take())?;
                self.planned_values = &cursor.text[start..cursor.at];
            }
            "resource_drift" => plan.resource_drift = cursor.large_field(key, ahead.resource_drift.take())?,
            "resource_changes" => plan.resource_changes = cursor.large_field(key, ahead.resource_changes.take())?,
            "deferred_changes" => plan.deferred_changes = cursor.field(key)?,
            "output_changes" => plan.output_changes = cursor.field(key)?,
            "action_invocations" => plan.action_invocations = cursor.field(key)?,
            "prior_state" => {
                let mut state = cursor.large_field(key, ahead.prior_state.take())?.values;
                plan.prior_outputs = std::mem::take(&mut state.outputs);
                plan.prior_state = state.into_resources();
            }
            "configuration" => plan.configuration = cursor.field(key)?,
            "relevant_attributes" => plan.relevant_attributes = cursor.field(key)?,
            "checks" => plan.checks = cursor.field(key)?,
            "timestamp" => plan.timestamp = cursor.field(key)?,
            "applyable" => plan.applyable = cursor.field(key)?,
            "complete" => plan.complete = cursor.field(key)?,
            "errored" => plan.errored = cursor.field(key)?,
            _ => _ = cursor.value::<IgnoredAny>("a field")?,
        }
        Ok(())
    }
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, punctuation: char) -> bool {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t', '\r', '\n']);
        let found = rest.starts_with(punctuation);
        self.at = self.text.len() - rest.len() + usize::from(found);
        found
    }

    fn expect(&mut self, punctuation: char) -> Result<(), SyntaxError> {
        match self.take(punctuation) {
            true => Ok(()),
            false => Err(SyntaxError::at(self.text, self.at, format!("invalid JSON (expected `{punctuation}`)"))),
        }
    }

    fn value<T: Deserialize<'a>>(&mut self, name: &str) -> Result<T, SyntaxError> {
        let mut values = serde_json::Deserializer::from_str(&self.text[self.at..]).into_iter();
        let value = values.next().ok_or(SyntaxError::CutOff)?;
        let value = value.map_err(|error| SyntaxError::in_field(self.text, self.at, name, &error))?;
        self.at += values.byte_offset();
        Ok(value)
    }

    fn field<T: Deserialize<'a> + Default>(&mut self, key: &str) -> Result<T, SyntaxError> {
        self.value(key).map(Option::unwrap_or_default)
    }

    /// Takes the value that was read ahead, if it really starts here.
    fn large_field<T: Deserialize<'a> + Default>(
        &mut self,
        key: &str,
        guess: Option<Guess<T>>,
    ) -> Result<T, SyntaxError> {
        match guess.filter(|guess| guess.start == self.at) {
            Some(guess) => {
                self.at = guess.end;
                Ok(guess.value)
            }
            None => self.field(key),
        }
    }
}

/// A field read from the first place where its key occurs, which may turn out not to be the top level.
struct Guess<T> {
    start: usize,
    end: usize,
    value: T,
}

impl<'a, T: Deserialize<'a> + Default> Guess<T> {
    fn find(text: &'a str, key: &str) -> Option<Self> {
        let label = format!("\"{key}\":");
        let start = memchr::memmem::find(text.as_bytes(), label.as_bytes())? + label.len();
        let mut cursor = Cursor { text, at: start };
        let value = cursor.field(key).ok()?;
        Some(Self { start, end: cursor.at, value })
    }
}

#[derive(Default)]
struct ReadAhead<'a> {
    planned_values: Option<Guess<IgnoredAny>>,
    resource_drift: Option<Guess<Vec<ResourceChange<'a>>>>,
    resource_changes: Option<Guess<Vec<ResourceChange<'a>>>>,
    prior_state: Option<Guess<State<'a>>>,
    lone_surrogate: Option<Option<usize>>,
}

impl<'a> ReadAhead<'a> {
    fn of(text: &'a str) -> Self {
        let mut ahead = Self::default();
        rayon::scope_fifo(|scope| {
            scope.spawn_fifo(|_| ahead.resource_changes = Guess::find(text, "resource_changes"));
            scope.spawn_fifo(|_| ahead.prior_state = Guess::find(text, "prior_state"));
            scope.spawn_fifo(|_| ahead.planned_values = Guess::find(text, "planned_values"));
            scope.spawn_fifo(|_| ahead.resource_drift = Guess::find(text, "resource_drift"));
            scope.spawn_fifo(|_| ahead.lone_surrogate = Some(find_lone_surrogate(text)));
        });
        ahead
    }
}
