//! Where in a resource a change is.

use std::borrow::Cow;
use std::fmt;

use crate::json::{Json, Kind};

/// One step down into a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// An attribute or map key.
    Key(Cow<'a, str>),
    /// An element of a list or set, by its position on each side. The positions differ when other
    /// elements came or went, and when an edited element also moved.
    Element {
        /// `None` if it was added.
        before: Option<usize>,
        /// `None` if it was removed.
        after: Option<usize>,
    },
}

/// Prints as `ingress[2].cidr_blocks` or `tags["kubernetes.io/role"]`. Keys are plan text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path<'a>(pub Vec<Step<'a>>);

impl Step<'_> {
    /// Whether this is the step that an entry of `replace_paths` names.
    pub(super) fn is_named_by(&self, step: Json) -> bool {
        match self {
            Self::Key(key) => step.as_str().is_some_and(|name| name == *key),
            // A set's element is named by its own value, which says nothing about a position.
            Self::Element { .. } if step.kind() != Kind::Number => true,
            Self::Element { before, after } => [*before, *after].contains(&position(step)),
        }
    }
}

pub(super) fn position(step: Json) -> Option<usize> {
    step.as_number()?.text().parse().ok()
}

impl Path<'_> {
    /// The top-level attribute; empty for the whole value.
    pub fn attribute(&self) -> &str {
        self.keys().next().unwrap_or_default()
    }

    /// The attribute names and map keys on the way, without positions.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.0.iter().filter_map(|step| match step {
            Step::Key(key) => Some(&**key),
            Step::Element { .. } => None,
        })
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if is_identifier(key) => write!(f, "{}{key}", if depth == 0 { "" } else { "." })?,
                Step::Key(key) => write!(f, "[{}]", serde_json::Value::from(&**key))?,
                Step::Element { before, after } => write!(f, "[{}]", after.or(*before).unwrap_or_default())?,
            }
        }
        Ok(())
    }
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
