//! A "most recent" lookup that moved, and so replaces something whose code did not change.

use std::borrow::Cow;
use std::cell::LazyCell;

use foldhash::HashMap;
use wildmatch::WildMatch;

use super::grouping::{Hit, is_forced};
use super::unknowns::{argument, dependencies};
use crate::diff::{AttributeChange, ResourceDiff};
use crate::graph::{Block, Written};
use crate::knowledge::volatility::Row;
use crate::plan::{StateResource, Value};
use crate::rules::groups::by_key;
use crate::rules::{Context, Finding, Role, Rule, Severity};

pub(super) const RULE: Rule = Rule {
    id: "floating-lookup",
    severity: Severity::Warning,
    role: Role::Cause,
    summary: "a lookup of the most recent image, snapshot or version moved, and replaces something",
    explanation: "\
Warns when a replacement is forced by a value from a data source that returns the newest match:
`most_recent = true`, an image family, a `latest` parameter of Systems Manager.

Nobody edited the resource. Someone published a newer image, and the next apply, whatever it is for,
destroys the machine. The plan cannot show whether the lookup's filter was edited too, so this is
never an error.

It stays quiet when the lookup only updates something, and when another attribute forces the
replacement anyway.

Pin the id in a variable and raise it on purpose. If only new objects should get the newest, put the
argument in `ignore_changes`.",
    check,
};

/// The strings that floating lookups returned, each with the blocks that returned it.
type Results<'a> = HashMap<Cow<'a, str>, Vec<Block<'a>>>;

fn check(cx: &Context) -> Vec<Finding> {
    let results = LazyCell::new(|| results(cx));
    let hits = cx.diffs.iter().filter(|diff| is_forced(diff)).filter_map(|diff| {
        let mut lookup = None;
        let hit = Hit::of(diff, |change| {
            let found = (change.forces_replacement && change.equivalence.is_none())
                .then(|| lookup_of(diff, change, &results, cx));
            found.flatten().map(|block| lookup.get_or_insert(block)).is_some()
        })?;
        // What the new image brings along, such as its disks, is unknown.
        let edits = diff.forcing().filter(|change| change.equivalence.is_none() && !change.after.has_unknown());
        (edits.count() == hit.changes.len()).then_some((lookup?, hit))
    });
    let finding = |(lookup, hits): (Block, Vec<Hit>)| {
        let (first, attribute) = (&hits[0], hits[0].attribute());
        let message = format!("a lookup found a newer {attribute}, which replaces this");
        (first.with_changes(first.finding(Severity::Warning, message, &hits), cx))
            .cause(format!("{lookup} returns the newest match, so it moves without a change of code"))
            .fix(format!("pin the value and raise it on purpose, or add {attribute} to lifecycle.ignore_changes so that only new objects get the newest"))
    };
    by_key(hits).into_iter().map(finding).collect()
}

fn lookup_of<'a>(
    diff: &ResourceDiff,
    change: &AttributeChange,
    results: &Results<'a>,
    cx: &'a Context,
) -> Option<Block<'a>> {
    let (_, new) = (change.before.as_str().filter(|old| !old.is_empty())?, change.after.as_str()?);
    let candidates = results.get(&*new)?;
    let feeds = cx.graph().block(&diff.resource.address)?.feeds(&argument(change));
    let mut read: Vec<_> = feeds.origins.iter().map(|origin| origin.block).collect();
    if !feeds.complete {
        read.extend(dependencies(diff.resource, cx).unwrap_or_default());
    }
    read.into_iter().find(|block| candidates.contains(block))
}

fn results<'a>(cx: &'a Context) -> Results<'a> {
    let mut results = Results::default();
    for lookup in cx.index.data_sources() {
        let rows: Vec<_> = cx.knowledge.volatility.covering(&format!("data.{}", lookup.resource_type)).collect();
        let values = floating_values(lookup, &rows, cx);
        let Some(block) = values.first().and_then(|_| cx.graph().block(&lookup.address)) else {
            continue;
        };
        for text in values.into_iter().flat_map(strings) {
            let blocks = results.entry(text).or_default();
            if blocks.last() != Some(&block) {
                blocks.push(block);
            }
        }
    }
    results
}

fn floating_values<'a>(lookup: &StateResource<'a>, rows: &[&Row], cx: &Context) -> Vec<Value<'a>> {
    let values = lookup.values();
    let is_unset =
        |name: &String| cx.graph().block(&lookup.address).is_some_and(|block| block.written(name) == Written::No);
    let is_like = |(name, patterns): (&String, &Vec<String>)| {
        let text = values.get(name).as_str();
        text.is_some_and(|text| patterns.iter().any(|pattern| WildMatch::new(pattern).matches(&text)))
    };
    let floats = rows.iter().any(|row| {
        row.newest_if_true.iter().any(|name| values.get(name).as_bool() == Some(true))
            || row.newest_if_like.iter().any(is_like)
            || (!row.newest_unless_set.is_empty() && row.newest_unless_set.iter().all(is_unset))
    });
    match floats {
        true => values.entries().into_iter().map(|(_, value)| value).collect(),
        false => rows.iter().flat_map(|row| &row.newest_results).map(|name| values.get(name)).collect(),
    }
}

/// The value itself, or those directly inside it.
fn strings(value: Value<'_>) -> impl Iterator<Item = Cow<'_, str>> {
    let members = value.entries().into_iter().map(|(_, member)| member);
    [value].into_iter().chain(value.items()).chain(members).filter_map(Value::as_str)
}
