//! Ids given in one argument that the provider reads back under another, so that the first never settles.

use foldhash::HashSet;

use super::place::Place;
use crate::diff::AttributeChange;
use crate::json::Json;
use crate::plan::Value;

pub(super) fn explains(change: &AttributeChange, root: Place) -> bool {
    let attribute = change.path.attribute();
    let Some(other) = root.rows.iter().find_map(|row| row.read_back.get(attribute)) else {
        return false;
    };
    let (before, after) = (root.resource.before(), root.resource.after());
    let (held, given) = (ids(before.get(other)), ids(after.get(attribute)));
    let other_agrees = after.get(other).is_unknown() || ids(after.get(other)) == held;
    held.as_ref().is_some_and(|held| !held.is_empty()) && held == given && other_agrees
}

fn ids<'a>(list: Value<'a>) -> Option<HashSet<Json<'a>>> {
    Some(list.known()?.items().collect())
}
