//! The pairs of the `ordering` table: two new resources that share an object, and nothing between them.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use itertools::{Itertools, chain};

use super::public_policy::may_be_public;
use super::{Blocks, MissingEdge, Ordering, created, is_absent};
use crate::analysis::references::{Name, Target, TargetIndex};
use crate::facts::Facts;
use crate::graph::{Answer, Graph, Instance};
use crate::knowledge::ordering::Prerequisite;
use crate::redact::Words;

const API_SWITCH: &str = "google_project_service";
static API_IS_OFF: Words = Words::literal("its API refuses calls until it is enabled");

pub fn edges<'g>(blocks: &Blocks<'g>) -> Vec<MissingEdge<'g>> {
    let (mut edges, mut apis) = (Vec::new(), HashMap::default());
    for &resource_type in blocks.facts.index.types().iter().filter(|name| blocks.creates_any(name)) {
        for row in blocks.facts.knowledge.ordering.covering(resource_type).flatten() {
            let needed =
                blocks.absent(chain!(row.needs.iter().map(String::as_str), row.api.as_ref().map(|_| API_SWITCH)));
            let suspects = blocks.suspects(resource_type, &needed, &row.unless_after);
            let mut pairs = None;
            for waiter in suspects.into_iter().flat_map(created).filter(|waiter| applies(blocks.graph, row, *waiter)) {
                let (index, because) = match &row.api {
                    Some(api) => (apis.entry(api).or_insert_with(|| enablers(blocks, api)), &API_IS_OFF),
                    None => (pairs.get_or_insert_with(|| candidates(blocks, row)), &row.because),
                };
                let missing = missing(blocks, row, waiter, index);
                edges.extend((!missing.is_empty()).then_some(MissingEdge { waiter, missing, because }));
            }
        }
    }
    edges
}

fn applies<'g>(graph: &'g Graph<'g>, row: &Prerequisite, waiter: Instance<'g>) -> bool {
    row.when.iter().all(|when| when.holds(waiter.values()))
        && !row.unless.iter().any(|unless| unless.may_hold(waiter.values()))
        && row.public_policy.iter().all(|path| may_be_public(graph, waiter, path))
}

/// The resources that `row` needs, old and new, by the object that they share with those that need them.
pub fn candidates<'g>(blocks: &Blocks<'g>, row: &Prerequisite) -> TargetIndex<'g> {
    let needed = row.needs.iter().flat_map(|name| blocks.instances(name));
    let needed = needed.filter(|needed| row.with.iter().all(|with| with.holds(needed.values())));
    if row.via.is_empty() {
        return by_account(blocks.graph, needed);
    }
    let mut index = TargetIndex::default();
    for needed in needed {
        Target::all(blocks.graph, needed.object(), &row.on).into_iter().for_each(|target| index.insert(target, needed));
    }
    index
}

/// What enables a Google API, and the resources whose existence shows that it is on, by project.
fn enablers<'g>(blocks: &Blocks<'g>, api: &str) -> TargetIndex<'g> {
    let enables = |switch: &Instance| switch.values().get("service").as_str().is_some_and(|service| service == api);
    let switches = blocks.instances(API_SWITCH).filter(enables).collect_vec();
    let uses_api = |name: &&&'g str| {
        !switches.is_empty()
            && blocks.facts.knowledge.ordering.covering(name).flatten().any(|row| row.api.as_deref() == Some(api))
    };
    let users = blocks.facts.index.types().iter().filter(uses_api).flat_map(|name| blocks.instances(name));
    let existing = users.filter(|user| !is_absent(*user));
    by_account(blocks.graph, switches.iter().copied().chain(existing))
}

/// Files one instance for all of a block that are alike, since a whole account may point here.
fn by_account<'g>(graph: &'g Graph<'g>, instances: impl Iterator<Item = Instance<'g>>) -> TargetIndex<'g> {
    let (mut index, mut seen) = (TargetIndex::default(), HashSet::default());
    for instance in instances {
        let place = ["project", "region"].map(|name| instance.values().get(name).as_str());
        if instance.values().get("project").is_unknown() || seen.insert((instance.block, is_absent(instance), place)) {
            index.insert(account(graph, instance), instance);
        }
    }
    index
}

/// A resource's Google project, or else its provider configuration.
fn account<'g>(graph: &'g Graph<'g>, instance: Instance<'g>) -> Target<'g> {
    let of_provider = || {
        let provider = instance.block.provider();
        let name = provider.map(|provider| provider.text("project").unwrap_or_else(|| provider.key().to_owned()));
        Target::named(Name::new(&name.unwrap_or_default()))
    };
    Target::along(graph, instance.object(), "project").pop().unwrap_or_else(of_provider)
}

pub fn missing<'g>(
    blocks @ Blocks { graph, facts, .. }: &Blocks<'g>,
    row: &Prerequisite,
    waiter: Instance<'g>,
    index: &TargetIndex<'g>,
) -> Vec<Instance<'g>> {
    let targets =
        if row.via.is_empty() { vec![account(graph, waiter)] } else { Target::all(graph, waiter.object(), &row.via) };
    let mut missing = Vec::new();
    let own = LazyCell::new(|| row.also.keys().map(|path| Target::along(graph, waiter.object(), path)).collect_vec());
    for target in targets.iter().filter(|target| row.also.is_empty() || blocks.can_judge(index.sorts(target))) {
        let is_tied = |theirs: &Target, needed: Instance<'g>| {
            let by_reference = !row.via.is_empty() && target.is_referenced() && theirs.is_referenced();
            (!row.same_module || waiter.address().module() == needed.address().module())
                && (row.api.is_some() || by_reference || in_one_place(facts, waiter, needed))
                && (own.iter().zip(row.also.values()))
                    .all(|(ours, theirs)| may_agree(ours, &Target::along(graph, needed.object(), theirs)))
        };
        let tied = index.find_one_of_each_sort(target, is_tied).into_iter();
        let orderings = tied.map(|needed| (needed, Ordering::of(needed, waiter.block))).collect_vec();
        if row.each || orderings.iter().all(|(_, ordering)| *ordering != Ordering::Ready) {
            missing.extend(
                orderings.iter().filter(|(_, ordering)| *ordering == Ordering::Racing).map(|(needed, _)| *needed),
            );
        }
    }
    missing
}

/// Whether nothing shows that a name means different things to the two. The arguments of two providers, such as
/// Helm and Kubernetes, do not compare, so their aliases must do.
fn in_one_place<'g>(facts: &Facts, a: Instance<'g>, b: Instance<'g>) -> bool {
    let providers = a.block.provider().zip(b.block.provider());
    match facts.place_of_instance(a).same(facts.place_of_instance(b)) {
        Answer::CannotTell => providers.is_none_or(|(a, b)| a.alias() == b.alias() && !a.repeats()),
        same => same == Answer::Yes,
    }
}

fn may_agree<'g>(ours: &[Target<'g>], theirs: &[Target<'g>]) -> bool {
    ours.is_empty() || theirs.is_empty() || ours.iter().cartesian_product(theirs).any(|(a, b)| a.may_be(b))
}
