//! Tags or labels that move between a resource and the provider's defaults, while the effective set,
//! which is all that the cloud sees, stays as it is.

use foldhash::HashMap;

use super::place::Place;
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::graph::Answer;
use crate::json::Kind;
use crate::plan::Value;

/// The attribute beside `attribute` that holds its effective set.
pub(super) fn effective_attribute<'p>(attribute: &str, place: Place<'p>) -> Option<&'p str> {
    let mut rows = place.rows.iter().filter(|_| !place.in_map());
    rows.find_map(|row| row.merged.get(attribute)).map(String::as_str)
}

/// Whether the effective set has every planned entry. One that does not was not recomputed.
pub(super) fn covers(effective: Value, own: Value) -> bool {
    let (Some(effective), Some(own)) = (effective.known(), own.known()) else {
        return false;
    };
    let entries: HashMap<_, _> = effective.entries().collect();
    effective.kind() == Kind::Object
        && matches!(own.kind(), Kind::Object | Kind::Null)
        && own.entries().all(|(key, value)| entries.get(&key) == Some(&value))
}

/// Whether a tag that goes may only seem to stay, because the provider does not work the effective set out again.
pub(super) fn may_be_stale(change: &AttributeChange, root: Place, facts: &Facts) -> bool {
    let is_ignored = |effective: &str| {
        let block = facts.graph().block(&root.resource.address);
        block.is_some_and(|block| block.ignores_changes(effective) == Answer::Yes)
    };
    // AWS does so only for a resource's own tags, not for those of its volumes.
    change.after.is_blank() && effective_attribute(change.path.attribute(), root).is_none_or(is_ignored)
}
