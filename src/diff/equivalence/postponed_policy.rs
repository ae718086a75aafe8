//! A policy that is unknown only because its `aws_iam_policy_document` is read during apply. The
//! document's arguments are in the plan, so its result can be compared with the stored policy.

use super::place::Place;
use super::tree::Tree;
use super::{policy, policy_document};
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::graph::Referent;
use crate::plan::{Action, Value};

/// Functions that hand a document on as it is.
const PASS_THROUGH: &[&str] = &[
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "element",
    "join",
    "lookup",
    "nonsensitive",
    "one",
    "sensitive",
    "tostring",
    "trimspace",
    "try",
];

pub(super) fn explains(change: &AttributeChange, root: Place, facts: &Facts) -> bool {
    if !change.after.is_unknown() || change.path.0.len() != 1 || root.resource.action() != Action::Update {
        return false;
    }
    let stored = change.before.as_str().filter(|text| text.contains("Statement"));
    let Some(stored) = stored.and_then(|text| Tree::parse(&text)) else {
        return false;
    };
    let (graph, attribute) = (facts.graph(), change.path.attribute());
    let is_rewritten = graph.block(&root.resource.address).is_none_or(|block| {
        let feeds = block.feeds(attribute);
        feeds.functions.iter().any(|function| !function.steers && !PASS_THROUGH.contains(&&*function.name))
    });
    let referents = graph.referents(root.resource, attribute);
    let (unknown, known): (Vec<_>, Vec<_>) = referents.all.iter().partition(|referent| value(referent).has_unknown());
    let gives_stored = |referent: &&Referent| {
        referent.instance.block.resource_type() == "aws_iam_policy_document"
            && policy_document::render(referent.instance.values()).is_some_and(|new| policy::same(stored.clone(), new))
    };
    // `compact([var.override, data.x.json])[0]` is unknown too, and then comes out as the other policy.
    let is_policy = |referent: &&Referent| value(referent).json().is_some_and(|json| json.raw().contains("Statement"));
    let has_rival = referents.beside_text || known.iter().any(is_policy);
    !is_rewritten && referents.complete && !has_rival && !unknown.is_empty() && unknown.iter().all(gives_stored)
}

fn value<'g>(referent: &Referent<'g>) -> Value<'g> {
    let values = referent.instance.values();
    referent.attribute.as_ref().map_or(values, |name| values.get(name))
}
