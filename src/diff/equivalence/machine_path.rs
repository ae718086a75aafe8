//! A file to upload that is only in another folder, as on another machine.

use super::place::Place;
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::graph::{Answer, Block, Written};

pub(super) fn explains(change: &AttributeChange, root: Place, facts: &Facts) -> bool {
    let Some(hashes) = root.rows.iter().find_map(|row| row.upload.get(change.path.attribute())) else {
        return false;
    };
    let (Some(before), Some(after)) = (change.before.as_str(), change.after.as_str()) else {
        return false;
    };
    file_name(&before).is_some_and(|name| Some(name) == file_name(&after))
        && hashes.iter().any(|hash| vouches(hash, change.path.attribute(), root, facts))
}

fn file_name(path: &str) -> Option<&str> {
    path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty())
}

/// Whether `hash` is unchanged and was computed for this plan. One that the provider fills in, a
/// literal and an ignored one stay the same whatever the file holds.
fn vouches(hash: &str, path: &str, root: Place, facts: &Facts) -> bool {
    let is_computed_now = |block: Block| {
        block.written(hash) == Written::Expression
            && block.ignores_changes(hash) != Answer::Yes
            && match facts.graph().is_set(root.resource, hash) {
                Answer::CannotTell => may_read_file(block, hash, path),
                answer => answer == Answer::Yes,
            }
    };
    root.unchanged(hash).is_some()
        && !root.resource.after().get(hash).is_unknown()
        && facts.graph().block(&root.resource.address).is_some_and(is_computed_now)
}

/// Tells `filemd5(var.file)` from `var.etag`, which a module's caller may have left null.
fn may_read_file(block: Block, hash: &str, path: &str) -> bool {
    let (feeds, reference) = (block.feeds(hash), block.sole_reference(hash));
    feeds.hidden_call
        || !feeds.complete
        || !feeds.origins.is_empty()
        || !feeds.environment.is_empty()
        || feeds.functions.iter().any(|function| function.name.starts_with("file"))
        || (reference.is_some() && reference == block.sole_reference(path))
}
