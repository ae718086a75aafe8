//! What changed outside Terraform, without the providers' noise, and what the apply does about it.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::echoes::Echoes;
use super::reverted_drift::{Part, content, is_copied_default, parts};
use crate::diff::{AttributeChange, ResourceDiff, equivalence};
use crate::facts::Facts;
use crate::json::{Json, Kind};
use crate::plan::{Action, ResourceChange, Value};

/// The outside changes to one object that share a fate.
pub(crate) struct Drift<'a> {
    /// The entry of `resource_drift`.
    pub resource: &'a ResourceChange<'a>,
    pub outcome: DriftOutcome,
    /// From what the last apply left to what is there now. An object that is gone has none.
    pub changes: Vec<AttributeChange<'a>>,
}

/// What the apply does about an outside change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DriftOutcome {
    /// The object is gone, and the apply does not create it again.
    Deleted,
    /// The object is gone, and the apply creates it again.
    Recreated,
    /// The apply overwrites the change, or destroys the object.
    Reverted,
    /// The apply leaves the change as it is.
    Kept,
    /// The provider reads the object back differently, but nobody changed it.
    Noise,
}

impl<'a> Facts<'a> {
    /// In the plan's order. Takes the plan's own diffs.
    pub(crate) fn drift(&'a self, diffs: &[ResourceDiff]) -> &'a [Drift<'a>] {
        self.analyses.drift.get(|| find(self, diffs))
    }

    /// Whether the plan only reads what is there. Any other plan lists every object, changed or not.
    pub(crate) fn is_refresh_only(&self) -> bool {
        !self.plan.resource_drift.is_empty() && self.index.types().is_empty() && self.plan.errored != Some(true)
    }
}

fn find<'a>(facts: &'a Facts<'a>, diffs: &[ResourceDiff]) -> Vec<Drift<'a>> {
    let drifted = facts.plan.resource_drift.iter().filter(|it| it.is_managed() && it.deposed.is_none());
    let current = diffs.iter().filter(|it| it.resource.deposed.is_none() && !facts.plan.resource_drift.is_empty());
    let planned: HashMap<_, _> = current.map(|it| (it.resource.address.as_str(), it)).collect();
    let (mut echoes, mut found) = (Echoes::default(), Vec::new());
    for resource in drifted {
        let planned = planned.get(resource.address.as_str()).copied();
        let mut add = |outcome, changes| found.push(Drift { resource, outcome, changes });
        if resource.action() == Action::Delete {
            let is_back = planned.is_some_and(|it| it.resource.action().creates());
            add(if is_back { DriftOutcome::Recreated } else { DriftOutcome::Deleted }, Vec::new());
            continue;
        }
        let mut diff = ResourceDiff::of(resource);
        equivalence::explain(&mut diff, facts);
        let is_real =
            |change: &&AttributeChange<'a>| !is_noise(change, &diff, facts) && !echoes.explain(change, resource, facts);
        let mut changes = diff.attributes.iter().filter(is_real).cloned().collect_vec();
        drop_merged_copies(&mut changes, resource, facts);
        if changes.is_empty() {
            // An object that only moves is listed as drift too.
            if resource.action() == Action::Update {
                add(DriftOutcome::Noise, changes);
            }
            continue;
        }
        let planned_changes = planned.map_or(&[][..], |it| &it.attributes);
        let real = planned_changes.iter().filter(|it| it.equivalence.is_none());
        let undone: HashSet<_> =
            real.flat_map(parts).map(|part| (part.names, content(part.before).map(Json::raw))).collect();
        let names_undone: HashSet<_> = undone.iter().map(|(names, _)| names.as_str()).collect();
        let destroys = planned.is_some_and(|it| it.resource.action().destroys());
        // Positions in a set shift, so an element is found by its names and by the value that the outside change left.
        let is_undone = |part: Part| match part.after.kind() {
            Some(Kind::Object) => undone.contains(&(part.names, content(part.after).map(Json::raw))),
            _ => names_undone.contains(&*part.names),
        };
        let secret: HashSet<_> = (planned_changes.iter())
            .filter(|it| it.before.has_sensitive() || it.after.has_sensitive())
            .map(|it| it.path.attribute())
            .collect();
        let (mut reverted, mut kept) = (Vec::new(), Vec::new());
        for mut change in changes {
            let outcome = if destroys || parts(&change).into_iter().any(is_undone) { &mut reverted } else { &mut kept };
            if secret.contains(change.path.attribute()) {
                (change.before, change.after) = (change.before.marked(), change.after.marked());
            }
            outcome.push(change);
        }
        [(DriftOutcome::Reverted, reverted), (DriftOutcome::Kept, kept)]
            .into_iter()
            .filter(|it| !it.1.is_empty())
            .for_each(|it| add(it.0, it.1));
    }
    found
}

fn is_noise(change: &AttributeChange, drift: &ResourceDiff, facts: &Facts) -> bool {
    let resource = drift.resource;
    let schema = facts.knowledge.schemas.of(resource);
    let keys = change.path.keys().collect_vec();
    let mut on_the_way = (1..=keys.len()).filter_map(|length| schema?.at(keys[..length].iter().copied()));
    // The provider fills in what it did not read when it created the object, or what its last release did not have.
    let is_filled_in = || {
        change.before.is_null()
            && schema.and_then(|it| it.at(keys.iter().copied())).is_some_and(|it| it.is_computed())
            && !matches!(change.after.kind(), Some(Kind::Array | Kind::Object))
    };
    let mut rows = facts.knowledge.switches.covering(&resource.resource_type);
    change.equivalence.is_some()
        || is_hollow(change.before) && is_hollow(change.after)
        || on_the_way.any(|it| it.is_read_only())
        || is_filled_in()
        || is_copied_default(change, drift, facts)
        || rows.any(|row| row.written_by_others.iter().any(|it| it.covers(&change.path)))
}

/// Whether it is unset, or holds only what is.
fn is_hollow(value: Value) -> bool {
    match value.kind() {
        Some(Kind::Array) => value.items().into_iter().all(|it| it.kind() == Some(Kind::Object) && is_hollow(it)),
        Some(Kind::Object) => value.entries().into_iter().all(|(_, it)| is_hollow(it)),
        _ => value.is_unset(),
    }
}

/// A tag that is set by hand shows in `tags` and again in `tags_all`.
fn drop_merged_copies(changes: &mut Vec<AttributeChange>, resource: &ResourceChange, facts: &Facts) {
    for (own, merged) in facts.knowledge.spelling.covering(&resource.resource_type).flat_map(|row| &row.merged) {
        if changes.iter().any(|it| it.path.attribute() == own) {
            let members = [resource.before(), resource.after()].into_iter().flat_map(|side| side.get(own).entries());
            let keys: foldhash::HashSet<_> = members.map(|(key, _)| key).collect();
            let is_own = |key: &str| keys.contains(key);
            changes.retain(|it| it.path.attribute() != merged || !it.path.keys().nth(1).is_none_or(is_own));
        }
    }
}
