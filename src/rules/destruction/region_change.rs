//! A new resource goes to another region than something that it refers to.

use std::cell::LazyCell;

use foldhash::HashMap;
use itertools::Itertools;

use super::elements;
use super::links;
use super::places::Region;
use crate::plan::{Action, Address, ResourceChange, Value, provider_of, segments};
use crate::rules::{Context, Finding, Role, Rule, Severity};

pub const RULE: Rule = Rule {
    id: "region-change",
    severity: Severity::Error,
    role: Role::Standalone,
    summary: "new resources go to another region than those they refer to",
    explanation: "\
From version 6 of the AWS provider, a changed provider region moves nothing and shows no diff: what
exists stays where it is, and only new resources go to the new region. The rule reports a new
resource that refers to an existing one in another region, when both have the same provider
configuration and neither sets `region`.

On AWS, Azure and Google it also reports the references that can never cross regions, whatever put
them apart: a subnet and its VPC, a network interface and its virtual network, an address and its
subnetwork. A forgotten `provider` argument is the usual cause.

There is one finding for each pair of regions. Quiet: replicas, peerings and other resources that
are placed by a `region` argument or a provider alias, and new resources that refer to nothing in
another region. With older AWS providers a changed region shows as `vanished-resource`.

Restore the provider's region, or give the new resource the region or provider of what it refers to.",
    check,
};

/// A reference from a new resource into another region.
struct Crossing<'a> {
    resource: &'a ResourceChange<'a>,
    attribute: String,
    from: Region<'a>,
    to: Region<'a>,
    target: Option<&'a ResourceChange<'a>>,
}

type ById<'a> = HashMap<String, &'a ResourceChange<'a>>;

fn check(cx: &Context) -> Vec<Finding> {
    let created = cx.index.changed().iter().filter(|resource| resource.action().creates());
    let created: Vec<_> = created.filter_map(|&resource| Some((resource, Region::of(cx, resource)?))).collect();
    if created.is_empty() {
        return Vec::new();
    }
    let spans_regions = !created.iter().map(|(_, region)| region.clone()).chain(existing_regions(cx)).all_equal();
    let by_id = LazyCell::new(|| existing_by_id(cx));
    let suspects = created.into_iter().filter(|(resource, _)| spans_regions || Region::may_be_in(resource.after()));
    let crossings = suspects.filter_map(|(resource, region)| {
        let by_id = spans_regions.then_some(&by_id).map(|by_id| &**by_id);
        impossible_reference(cx, resource, &region, by_id)
            .or_else(|| by_id.and_then(|_| left_behind(cx, resource, &region)))
    });
    let by_regions =
        crossings.into_group_map_by(|crossing| (crossing.from.show(cx).to_owned(), crossing.to.show(cx).to_owned()));
    by_regions.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).filter_map(|(_, crossings)| report(cx, &crossings)).collect()
}

fn exists(resource: &ResourceChange) -> bool {
    resource.is_managed() && matches!(resource.action(), Action::NoOp | Action::Update)
}

/// One instance speaks for its block, so that a plan in one region costs little.
fn existing_regions<'a>(cx: &'a Context) -> impl Iterator<Item = Region<'a>> {
    let existing = cx.plan.resource_changes.iter().filter(|resource| exists(resource));
    let first_call = |address: &'a Address| segments(address.as_str()).nth(1).map(|segment| segment.name);
    let samples =
        existing.unique_by(move |resource| (&resource.resource_type, &resource.name, first_call(&resource.address)));
    samples.filter_map(|resource| Region::of(cx, resource))
}

fn existing_by_id<'a>(cx: &'a Context) -> ById<'a> {
    let existing = cx.plan.resource_changes.iter().filter(|resource| exists(resource));
    existing.filter_map(|resource| Some((resource.after().get("id").as_str()?.to_lowercase(), resource))).collect()
}

/// Without `by_id` the plan is all in one region, and only a value that names its own region can cross.
fn impossible_reference<'a>(
    cx: &'a Context,
    resource: &'a ResourceChange<'a>,
    from: &Region<'a>,
    by_id: Option<&ById<'a>>,
) -> Option<Crossing<'a>> {
    cx.knowledge.regions.covering(&resource.resource_type).flat_map(|row| &row.local).find_map(|attribute| {
        let mut values = elements(resource.after(), attribute);
        let (to, target) = values.find_map(|value| {
            let targets = by_id.map(|by_id| referents(cx, resource, attribute, value, by_id)).unwrap_or_default();
            match Region::in_reference(value) {
                Some(to) => (to != *from).then(|| (to, targets.first().copied())),
                None => targets.into_iter().find_map(|target| {
                    Some((region_or_parents(cx, target, by_id?).filter(|to| to != from)?, Some(target)))
                }),
            }
        })?;
        Some(Crossing { resource, attribute: attribute.clone(), from: from.clone(), to, target })
    })
}

/// What one element of an argument may point to.
fn referents<'a>(
    cx: &'a Context,
    resource: &'a ResourceChange<'a>,
    attribute: &str,
    value: Value,
    by_id: &ById<'a>,
) -> Vec<&'a ResourceChange<'a>> {
    if let Some(id) = value.as_str().filter(|id| is_unique_across_regions(id)) {
        return by_id.get(&id.to_lowercase()).copied().into_iter().collect();
    }
    let gives_value = |target: &&ResourceChange| match value.is_unknown() {
        true => target.action().creates(),
        false => !value.is_blank() && target.after().get("name").same_as(value),
    };
    links::targets(cx, resource, attribute).into_iter().filter(gives_value).collect()
}

/// A path or a random id is; a name, a key's alias and the id of a multi-region key are not.
fn is_unique_across_regions(id: &str) -> bool {
    let is_random = |tail: &str| tail.len() >= 8 && tail.bytes().all(|byte| byte.is_ascii_hexdigit());
    !id.starts_with("alias/")
        && !id.starts_with("mrk-")
        && (id.contains('/') || id.rsplit_once('-').is_some_and(|(_, tail)| is_random(tail)))
}

fn region_or_parents<'a>(cx: &'a Context, resource: &'a ResourceChange<'a>, by_id: &ById<'a>) -> Option<Region<'a>> {
    Region::of(cx, resource).or_else(|| {
        let attribute = cx.knowledge.regions.get(&resource.resource_type)?.parent.as_ref()?;
        // A child's id is its parent's, a type and a name.
        let in_id = || by_id.get(resource.after().get("id").as_str()?.to_lowercase().rsplitn(3, '/').nth(2)?).copied();
        Region::of(cx, in_id().or_else(|| links::target(cx, resource, attribute))?)
    })
}

/// Two resources that both follow one provider's region can differ only if that region changed.
fn left_behind<'a>(cx: &'a Context, resource: &'a ResourceChange<'a>, from: &Region<'a>) -> Option<Crossing<'a>> {
    let arguments = resource.after().entries().into_iter().filter(|(_, value)| !value.is_blank());
    let mut references = arguments.flat_map(|(name, _)| {
        links::targets(cx, resource, &name).into_iter().map(move |target| (name.to_string(), target))
    });
    references.find_map(|(attribute, target)| {
        let to = Region::of(cx, target).filter(|to| to != from && is_left_behind(cx, resource, target))?;
        Some(Crossing { resource, attribute, from: from.clone(), to, target: Some(target) })
    })
}

/// Other providers replace an object whose region changes, or have no region of their own.
fn is_left_behind(cx: &Context, new: &ResourceChange, old: &ResourceChange) -> bool {
    provider_of(&new.resource_type) == "aws"
        && exists(old)
        && links::provider(cx, &new.address).is_some_and(|key| Some(key) == links::provider(cx, &old.address))
        && [new, old].iter().all(|resource| links::follows_provider_region(cx, resource))
}

fn report(cx: &Context, crossings: &[Crossing]) -> Option<Finding> {
    let Crossing { resource, attribute, from, to, target } = crossings.first()?;
    let message = format!("this goes to {}, but its {attribute} refers to something in {}", from.show(cx), to.show(cx));
    let mut finding = Finding::new(Severity::Error, &resource.address, message)
        .attribute(attribute)
        .related(crossings.iter().map(|crossing| &crossing.resource.address))
        .related(crossings.iter().filter_map(|crossing| Some(&crossing.target?.address)));
    finding.evidence.extend(target.map(|target| format!("{} is in {}", target.address, to.show(cx))));
    if crossings.len() > 1 {
        finding = finding.evidence(format!("{} new resources cross between these regions", crossings.len()));
    }
    Some(match target.is_some_and(|target| is_left_behind(cx, resource, target)) {
        true => finding.cause("the provider's region changed, and what exists stays where it was made").fix(format!(
            "set the provider's region back to {}; to move, build in the new region from a new state",
            to.show(cx)
        )),
        false => finding.fix("give it the region, or the provider, of what it refers to"),
    })
}
