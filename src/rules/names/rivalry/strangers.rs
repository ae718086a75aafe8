//! An account-wide owner that removes entries which are not this configuration's.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::plan::{Action, Value};
use crate::rules::names::objects::terms::Term;
use crate::rules::names::objects::{Objects, Resource, Side, terms};
use crate::rules::{Finding, Severity};
use crate::wording::some_of;

/// Reports owners that detach something from an object that no resource of the plan manages.
pub fn strangers(objects: &Objects) -> Vec<Finding> {
    let mut managed_by_type = HashMap::default();
    let mut findings = Vec::new();
    for owner in objects.changed().filter(|it| it.action() == Action::Update || it.action().destroys()) {
        let row = objects.cx.knowledge.ownership.get(&owner.resource_type);
        for ownership in row.into_iter().flat_map(|row| &row.0) {
            if let Some(member_type) = &ownership.members {
                let managed = managed_by_type.entry(member_type).or_insert_with(|| names(objects, member_type));
                findings.extend(judge(objects, owner, &ownership.attribute, managed));
            }
        }
    }
    findings
}

fn names<'a>(objects: &Objects<'_, 'a>, resource_type: &str) -> HashSet<Term<'a>> {
    let parts = objects.identities(resource_type).iter().flat_map(|identity| &identity.name).collect_vec();
    let resources = objects.cx.index.of_type(resource_type).iter();
    let values = resources.flat_map(|it| [Side::Before.of(it), Side::After.of(it)]);
    values
        .cartesian_product(parts)
        .flat_map(|(values, part)| terms::read(values, part, Default::default()).terms)
        .collect()
}

fn judge<'a>(
    objects: &Objects<'_, 'a>,
    owner: Resource<'a>,
    attribute: &str,
    managed: &HashSet<Term<'a>>,
) -> Option<Finding> {
    let cx = objects.cx;
    let entries =
        |values: Value<'a>| values.get(attribute).items().into_iter().filter_map(Value::json).collect::<HashSet<_>>();
    let is_managed = |entry: &Value<'a>| entry.as_str().is_some_and(|name| managed.contains(&Term::Text(name)));
    if owner.after().get(attribute).has_unknown() {
        return None;
    }
    let kept = entries(owner.after());
    let (own, mut dropped): (Vec<_>, Vec<_>) = owner.before().get(attribute).items().into_iter().partition(is_managed);
    dropped.retain(|entry| entry.json().is_some_and(|json| !kept.contains(&json)));
    let last_applied = cx.index.drift(owner.address.as_str()).map(|drift| entries(drift.before()));
    let came_from_outside =
        |entry: &Value<'a>| last_applied.as_ref().zip(entry.json()).is_some_and(|(known, json)| !known.contains(&json));
    let severity = if dropped.iter().any(came_from_outside) {
        Severity::Error
    } else if !dropped.is_empty() && !own.is_empty() && kept.len() <= own.len() {
        // The list is otherwise this configuration's own, but the name may have been taken off it on purpose.
        Severity::Warning
    } else {
        return None;
    };
    let names = some_of(dropped.iter().map(|entry| cx.quote(*entry)), 5);
    let finding = Finding::new(
        severity,
        &owner.address,
        format!("this also takes away the access of {names}, which no resource here manages"),
    );
    Some(
        finding
            .attribute(attribute)
            .cause(format!("{} is exclusive across the whole account", owner.resource_type))
            .fix("use one additive attachment for each, and drop this one from the state with a removed block"),
    )
}
