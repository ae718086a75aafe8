//! What the constraints on a resource's type say of its change. There is one rule for each outcome.

mod harmful_configuration;
mod invalid_document;
mod never_settles;
mod refused_configuration;
mod retired_feature;
mod unlisted_value;
mod wrong_identifier;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Context, Finding, Severity};
use crate::analysis::groups::grouped;
use crate::conditions::{Breach, Case};
use crate::diff::ResourceDiff;
use crate::knowledge::constraints::{Constraint, Operation, Outcome};
use crate::path::Pattern;
use crate::plan::ResourceChange;

pub(super) const RULES: &[&super::Rule] = &[
    &refused_configuration::RULE,
    &invalid_document::RULE,
    &wrong_identifier::RULE,
    &harmful_configuration::RULE,
    &never_settles::RULE,
    &retired_feature::RULE,
    &unlisted_value::RULE,
];

/// So that the threads can share a large block.
const SIBLINGS_AT_ONCE: usize = 256;

/// What siblings have in common: their block, their action and, in an update, the attributes that change.
fn likeness<'d>(diff: &'d ResourceDiff) -> impl Eq + std::hash::Hash + 'd {
    let changes = diff.attributes.iter().filter(|it| !(it.before.is_unset() && it.after.is_unset()));
    let names = changes.map(|change| change.path.attribute()).dedup().collect_vec();
    (diff.resource.address.block(), Operation::of(diff.resource.action()).map(Operation::name), names)
}

fn breaches(cx: &Context, outcome: Outcome) -> Vec<Finding> {
    let all = cx.breaches.get(|| all_breaches(cx)).iter();
    all.filter(|(own, _)| *own == outcome).map(|(_, finding)| finding.clone()).collect()
}

fn all_breaches(cx: &Context) -> Vec<(Outcome, Finding)> {
    let current = cx.diffs.iter().filter(|diff| diff.resource.is_managed() && diff.resource.deposed.is_none());
    let groups = grouped(current.map(|diff| (likeness(diff), diff.resource)));
    let judged = groups.par_iter().flat_map(|group| group.par_chunks(SIBLINGS_AT_ONCE)).flat_map_iter(|siblings| {
        let constraints = cx.knowledge.constraints.covering(&siblings[0].resource_type).flatten().collect_vec();
        let broken = cx.conditions.breaches(siblings, &constraints);
        broken
            .into_iter()
            .map(|Breach { change, constraint, case }| (constraint.outcome, finding(cx, change, constraint, &case)))
    });
    judged.collect()
}

/// Whether a written constraint with one of these outcomes already reports the attribute at a dotted path.
pub(super) fn reports<'a>(
    cx: &Context<'a>,
    resource: &'a ResourceChange<'a>,
    attribute: &Pattern,
    outcomes: &[Outcome],
) -> bool {
    let constraints = cx.knowledge.constraints.covering(&resource.resource_type).flatten();
    let is_about_it = |it: &&Constraint| outcomes.contains(&it.outcome) && *attribute == *it.path();
    let constraints = constraints.filter(is_about_it).collect_vec();
    !constraints.is_empty() && !cx.conditions.breaches(&[resource], &constraints).is_empty()
}

/// Judges each resource that is created or updated, and whose type has a row.
fn judge_written<'a, R: Sync>(
    cx: &Context<'a>,
    row_of: impl Fn(&str) -> Option<R>,
    judge: impl Fn(&'a ResourceChange<'a>, &R) -> Vec<Finding> + Sync,
) -> Vec<Finding> {
    let written = cx.diffs.iter().map(|diff| diff.resource).filter(|it| it.is_managed() && it.action().writes());
    let mut rows = HashMap::default();
    let judged =
        written.filter(|it| rows.entry(&it.resource_type).or_insert_with(|| row_of(&it.resource_type)).is_some());
    let judged = judged.collect_vec().into_par_iter();
    judged.flat_map_iter(|change| rows[&change.resource_type].iter().flat_map(|row| judge(change, row))).collect()
}

fn finding<'c>(cx: &Context, change: &ResourceChange, constraint: &'c Constraint, case: &Case<'c, '_>) -> Finding {
    let severity = Severity::error_if(constraint.is_certain());
    let finding = Finding::new(severity, &change.address, cx.fill(&constraint.message, case))
        .fix(cx.fill(&constraint.fix, case))
        .constraint(format!("{}/{}", change.resource_type, constraint.id));
    cx.with_readings(
        finding,
        case,
        constraint.when.iter().chain([&constraint.require]),
        constraint.attribute.as_deref(),
    )
}
