//! Before Terraform 0.15 a plan does not say what forces a replacement. Nor was there `-replace`, so
//! if the object is not tainted and only one attribute is edited, it is that one.

use itertools::Itertools;

use super::{AttributeChange, ResourceDiff};
use crate::facts::Facts;
use crate::graph::Written;
use crate::plan::Version;

const FIRST_WITH_OTHER_CAUSES: Version = Version(0, 15, 0);

pub(super) fn applies(facts: &Facts) -> bool {
    facts.plan.version().is_some_and(|version| version < FIRST_WITH_OTHER_CAUSES)
}

pub(super) fn mark_forcing(diff: &mut ResourceDiff, facts: &Facts) {
    let address = &diff.resource.address;
    if !diff.resource.action().is_replace() || facts.index.state(address.as_str()).is_none_or(|old| old.tainted) {
        return;
    }
    let Some(block) = facts.graph().block(address) else {
        return;
    };
    // A new object lacks what the provider and the API had filled in.
    let is_edit = |change: &AttributeChange| match change.after.is_unknown() {
        true => block.written(change.path.attribute()) != Written::No,
        false => !(change.before.is_blank() && change.after.is_blank()),
    };
    let edited = diff.attributes.iter().filter(|change| is_edit(change));
    if edited.map(|change| change.path.attribute()).all_equal() {
        for change in &mut diff.attributes {
            change.forces_replacement |= is_edit(change);
        }
    }
}
