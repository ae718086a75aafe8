//! A policy that is unknown only because its `aws_iam_policy_document` is read during apply. The
//! document's arguments are in the plan, so its result can be compared with the stored policy.

use super::place::Place;
use super::tree::Tree;
use super::{policy, policy_document};
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::graph::Referent;
use crate::plan::Action;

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
    let mut unknown = referents.all.iter().filter(|referent| is_unknown(referent)).peekable();
    let gives_stored = |referent: &Referent| {
        referent.instance.block.resource_type() == "aws_iam_policy_document"
            && policy_document::render(referent.instance.values()).is_some_and(|new| policy::same(stored.clone(), new))
    };
    !is_rewritten && referents.complete && unknown.peek().is_some() && unknown.all(gives_stored)
}

fn is_unknown(referent: &Referent) -> bool {
    let values = referent.instance.values();
    referent.attribute.as_ref().map_or(values, |name| values.get(name)).has_unknown()
}
