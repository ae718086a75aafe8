//! All that a rule may look at.

use crate::diff::{AttributeChange, ResourceDiff};
use crate::facts::Facts;
use crate::plan::Value;
use crate::redact::{Redactor, Shown};

/// A value in a message is cut to this length.
const LONGEST_QUOTE: usize = 80;

/// The [`Facts`] of one plan, which it dereferences to, and its diffs.
pub struct Context<'a> {
    facts: &'a Facts<'a>,
    /// One for each entry of `index.changed()`, in that order.
    pub diffs: &'a [ResourceDiff<'a>],
    /// The plan's secrets.
    pub redactor: &'a Redactor<'a>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(facts: &'a Facts<'a>, diffs: &'a [ResourceDiff<'a>], redactor: &'a Redactor<'a>) -> Self {
        Self { facts, diffs, redactor }
    }

    /// A value as a message may show it: `"web"`, `8`, `(sensitive)`, `(known after apply)`.
    pub fn quote(&self, value: Value) -> String {
        self.redactor.for_values(&[]).show(value).0.brief(LONGEST_QUOTE).into_owned()
    }

    /// A line of evidence: `size: 100 -> 50`.
    pub fn quote_change(&self, diff: &ResourceDiff, change: &AttributeChange) -> String {
        let redactor = self.redactor.for_values(&[diff.resource.before(), diff.resource.after()]);
        let (old, new) = (redactor.show(change.before).0, redactor.show(change.after).0);
        let [old, new] = Shown::brief_pair(&old, &new, LONGEST_QUOTE);
        format!("{}: {old} -> {new}", change.path)
    }

    /// Whether all of a value may be shown. Ask before printing anything made from it, such as an
    /// import id or a part of a name.
    pub fn can_show(&self, value: Value) -> bool {
        !self.redactor.for_values(&[]).show(value).1
    }
}

impl<'a> std::ops::Deref for Context<'a> {
    type Target = Facts<'a>;

    fn deref(&self) -> &Facts<'a> {
        self.facts
    }
}
