//! The old value of a rotated secret. A plan knows only today's value of a variable, so yesterday's has no mark left.

use foldhash::HashSet;

use super::Redactor;
use super::encodings::any_reading;
use super::locators::is_locator;
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::plan::{Address, Value};

impl Redactor<'_> {
    /// Marks what gives way in each attribute that gains a secret: it may hold the one before.
    pub fn mark_rotated(&self, owner: &Address, changes: &mut [AttributeChange], facts: &Facts) {
        let mut is_rotated = false;
        for of_attribute in changes.chunk_by_mut(|a, b| a.path.attribute() == b.path.attribute()) {
            let new = self.held_by(of_attribute.iter().map(|change| change.after));
            let gains =
                !new.is_empty() && !new.is_subset(&self.held_by(of_attribute.iter().map(|change| change.before)));
            if gains || of_attribute.iter().any(|change| self.awaits_secret(owner, change, facts)) {
                of_attribute.iter_mut().for_each(mark_old);
                is_rotated = true;
            }
        }
        // What the provider computes, such as an id, may repeat the old value.
        changes.iter_mut().filter(|change| is_rotated && change.after.is_unknown()).for_each(mark_old);
    }

    /// Whether the new value is not known yet, and is made from a variable that holds a secret.
    fn awaits_secret(&self, owner: &Address, change: &AttributeChange, facts: &Facts) -> bool {
        let is_secret = |variable: &String| self.secret_variables.contains(variable.as_str());
        !self.secret_variables.is_empty()
            && change.after.is_unknown()
            && !change.before.is_sensitive()
            && (facts.graph().block(owner))
                .is_some_and(|block| block.feeds(change.path.attribute()).variables.iter().any(is_secret))
    }

    /// The secrets of which these values hold an unmarked copy.
    fn held_by<'v>(&self, values: impl Iterator<Item = Value<'v>>) -> HashSet<&str> {
        let mut held = HashSet::default();
        let unmarked = values.filter(|value| self.knows_secrets() && !value.has_sensitive());
        for text in unmarked.filter_map(Value::json).flat_map(|json| json.raw_strings()) {
            any_reading(text.as_bytes(), &mut |reading| {
                held.extend(self.secrets.copies(reading).map(|(secret, _)| &*secret.text));
                false
            });
        }
        held.retain(|text| !is_locator(text));
        held
    }
}

fn mark_old(change: &mut AttributeChange) {
    if !change.before.is_blank() {
        change.before = change.before.marked();
    }
}
