//! Which planned changes undo a change that was made outside Terraform.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::diff::{AttributeChange, Hit, ResourceDiff};
use crate::facts::Facts;
use crate::json::{Json, Kind};
use crate::plan::{Action, ResourceChange, Value};

/// The changes of `diff` that restore what the last apply left, where the drift is one that `counts`.
pub(crate) fn reverted_drift<'a>(
    diff: &'a ResourceDiff<'a>,
    facts: &'a Facts<'a>,
    mut counts: impl FnMut(&AttributeChange<'a>, &'a ResourceChange<'a>) -> bool,
) -> Option<Hit<'a>> {
    if diff.attributes.is_empty() || diff.spurious || diff.resource.deposed.is_some() {
        return None;
    }
    let drift = facts.index.drift(diff.resource.address.as_str());
    let drift = ResourceDiff::of(drift.filter(|drift| drift.action() == Action::Update)?);
    // Positions in a set shift, so an outside change is found by its names and by the value that it left.
    let mut applied = HashMap::<_, Earlier>::default();
    let by_attribute = drift.attributes.chunk_by(|a, b| a.path.attribute() == b.path.attribute());
    let drifted = by_attribute.filter(|changes| !is_copied_default(&changes[0], &drift, facts)).flatten();
    for part in drifted.filter(|change| counts(change, drift.resource)).flat_map(parts) {
        applied.entry((part.names, content(part.after))).or_default().add(part.before);
    }
    let goes_back = |part: Part<'a>| {
        applied.get(&(part.names, content(part.before))).is_some_and(|earlier| earlier.has(part.after, facts))
    };
    let is_replaced = diff.resource.action() != Action::Update;
    Hit::of(diff, |change| {
        // A new object starts without whatever the API had filled in.
        let is_fresh = is_replaced && !change.forces_replacement && change.after.is_blank();
        change.equivalence.is_none()
            && !change.after.is_unknown()
            && !is_fresh
            && parts(change).into_iter().any(goes_back)
    })
}

/// What the last apply left where an outside change has put one value, or removed elements.
#[derive(Default)]
struct Earlier<'a> {
    first_few: Vec<Value<'a>>,
    others: HashSet<Json<'a>>,
}

impl<'a> Earlier<'a> {
    /// Comparing each removed element with each restored one is quadratic, so past this many they must be equal.
    const MOST_COMPARED: usize = 32;

    fn add(&mut self, value: Value<'a>) {
        match self.first_few.len() < Self::MOST_COMPARED {
            true => self.first_few.push(value),
            false => self.others.extend(value.known()),
        }
    }

    fn has(&self, value: Value<'a>, facts: &Facts) -> bool {
        let is_found = value.known().is_some_and(|json| self.others.contains(&json))
            || self.first_few.iter().any(|&old| is_restored(old, value));
        if !is_found && !self.others.is_empty() {
            facts.plan.caps.reached(Self::MOST_COMPARED, "elements that were removed from one list outside Terraform");
        }
        is_found
    }
}

/// A refresh can copy default tags into `tags`. If the effective set did not drift, nothing did.
pub(super) fn is_copied_default(change: &AttributeChange, drift: &ResourceDiff, facts: &Facts) -> bool {
    let mut rows = facts.knowledge.spelling.covering(&drift.resource.resource_type);
    let effective = rows.find_map(|row| row.merged.get(change.path.attribute()));
    effective.is_some_and(|name| {
        let (applied, live) = (drift.resource.before().get(name), drift.resource.after().get(name));
        !live.is_blank() && applied.same_as(live)
    })
}

/// A piece of a change, by its attribute names without positions.
pub(super) struct Part<'a> {
    pub names: String,
    pub before: Value<'a>,
    pub after: Value<'a>,
}

/// The change itself; or one for each member, where a whole map or list comes or goes.
pub(super) fn parts<'a>(change: &AttributeChange<'a>) -> Vec<Part<'a>> {
    let (names, before, after) = (change.path.keys().join("."), change.before, change.after);
    if before.is_null() == after.is_null() || before.is_unset() == after.is_unset() {
        let is_noise = before.is_unset() && after.is_unset();
        return Vec::from_iter((!is_noise).then_some(Part { names, before, after }));
    }
    let part = |names, value| match before.is_null() {
        true => Part { names, before: Value::default(), after: value },
        false => Part { names, before: value, after: Value::default() },
    };
    let value = if before.is_null() { after } else { before };
    match value.kind() {
        Some(Kind::Object) => {
            (value.entries().into_iter()).map(|(key, member)| part(format!("{names}.{key}"), member)).collect()
        }
        Some(Kind::Array) => (value.items().into_iter()).map(|item| part(names.clone(), item)).collect(),
        _ => vec![part(names, value)],
    }
}

/// The JSON of a value that is set.
pub(crate) fn content(value: Value<'_>) -> Option<Json<'_>> {
    value.json().filter(|_| !value.is_unset())
}

/// A block that is put back has its computed attributes unknown, and nulls where the API gave zeros.
fn is_restored<'a>(old: Value<'a>, new: Value<'a>) -> bool {
    match (old.kind(), new.kind()) {
        (Some(Kind::Object), Some(Kind::Object)) => {
            old.members_apart(new).all(|(_, old, new)| new.is_unknown() || is_restored(old, new))
        }
        (Some(Kind::Array), Some(Kind::Array)) => {
            let (old, new) = (old.items(), new.items());
            old.len() == new.len() && old.into_iter().zip(new).all(|(old, new)| is_restored(old, new))
        }
        _ => old.stays(new),
    }
}
