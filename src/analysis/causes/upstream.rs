//! The changes that make a value unknown, postpone a read or trigger a replacement.

use std::borrow::Cow;
use std::iter::repeat;

use itertools::Itertools;

use super::roots::MOST_ROOTS;
use super::{Explanation, Node, Origin, Search, is_in, texts, whole_text};
use crate::analysis::groups::by_key;
use crate::analysis::unknowns::{dependencies, has_unknown};
use crate::graph::{Block, Feeds, Referent, Written};
use crate::path::Pattern;
use crate::plan::{Action, Reason, ResourceChange, Value};

/// A value that more objects had than this names none of them.
const MOST_GIVERS: usize = 8;

/// Where an unknown value comes from.
pub(super) enum Upstream {
    /// `grows` if these are new instances beside ones that the argument read before.
    Changes {
        parents: Vec<Node>,
        grows: bool,
    },
    /// From no other resource.
    Nothing,
    CannotTell,
}

/// The top-level attributes of `referent` that are read; none if that does not show.
pub(super) fn attributes_read<'f, 'a>(referent: &'f Referent<'a>, feeds: &'f Feeds<'a>) -> Vec<&'f str> {
    let origins = feeds.origins.iter().filter(|origin| origin.block == referent.instance.block);
    referent.attribute.as_deref().into_iter().chain(origins.filter_map(|origin| origin.attribute.as_deref())).collect()
}

impl<'a> Search<'a> {
    /// `old` are the values that the argument had where it now differs.
    pub(super) fn upstream(&self, resource: &ResourceChange<'a>, argument: &Pattern, old: &[Value<'a>]) -> Upstream {
        let changes = |parents| Upstream::Changes { parents, grows: false };
        let by_old_value = || Some(self.givers_of(resource, old)).filter(|givers| !givers.is_empty());
        let Some(block) = self.block(&resource.address) else {
            return by_old_value().map_or(Upstream::CannotTell, changes);
        };
        let feeds = block.feeds(argument);
        if feeds.complete && feeds.origins.iter().all(|origin| self.pending(origin.block).is_empty()) {
            return Upstream::Nothing;
        }
        let referents = self.facts.graph().referents(resource, argument);
        let mut unknown = referents
            .all
            .iter()
            .filter_map(|referent| {
                let change = referent.instance.change().filter(|change| change.action() != Action::NoOp)?;
                let names = attributes_read(referent, &feeds);
                let is_unknown = names.iter().any(|name| has_unknown(change, Some(name)))
                    || (names.is_empty() && has_unknown(change, None));
                is_unknown.then_some((referent, change))
            })
            .collect_vec();
        if unknown.len() > 1 && unknown.iter().any(|(referent, _)| !referent.certain) {
            // The value that it had shows which of them it picks.
            let old = old.iter().map(|value| whole_text(*value)).join("\n");
            let gave = |change| self.given_out(change).any(|text| is_in(&text, &old));
            let per_block = unknown.iter().counts_by(|(referent, _)| referent.instance.block);
            let has_giver = unknown.iter().any(|(_, change)| gave(self.node(change)));
            unknown.retain(|(referent, change)| match has_giver {
                _ if referent.certain => true,
                true => gave(self.node(change)),
                false => per_block.get(&referent.instance.block) == Some(&1),
            });
            if unknown.is_empty() {
                return Upstream::CannotTell;
            }
        }
        let mut parents = unknown.iter().map(|(_, change)| self.node(change)).collect_vec();
        if !referents.complete {
            parents = parents.into_iter().chain(by_old_value().unwrap_or_default()).unique().collect();
        }
        if parents.is_empty() {
            return match referents.complete {
                true => Upstream::Nothing,
                false => self.sole_suspect(resource).map_or(Upstream::CannotTell, |only| changes(vec![only])),
            };
        }
        let existing =
            referents.all.iter().filter(|it| it.instance.change().is_some_and(|it| it.action() != Action::Create));
        let existing = existing.filter(|it| it.certain).map(|it| it.instance.block).unique().collect_vec();
        let mut new = unknown.iter().filter(|(_, change)| change.action() == Action::Create).peekable();
        let grows = new.peek().is_some() && new.all(|(referent, _)| existing.contains(&referent.instance.block));
        Upstream::Changes { parents, grows }
    }

    /// The old values of the attributes that become unknown. Those that the object only copies are not its own.
    pub(super) fn given_out(&self, node: Node) -> impl Iterator<Item = Cow<'a, str>> {
        let (resource, block) = (self.resource(node), self.block(&self.resource(node).address));
        let is_own = move |name: &str| match block {
            Some(block) => block.written(name) == Written::No,
            None => matches!(name, "id" | "arn" | "self_link"),
        };
        let changes = self.diff(node).into_iter().flat_map(|diff| &diff.attributes);
        let renewed =
            changes.filter(move |it| it.after.is_unknown() && it.path.0.len() == 1 && is_own(it.path.attribute()));
        let vanished = self.has_vanished(resource).then(|| self.facts.index.drift(resource.address.as_str())).flatten();
        let vanished = vanished.into_iter().flat_map(|drift| ["id", "arn"].map(|name| drift.before().get(name)));
        renewed
            .map(|change| change.before)
            .chain(vanished)
            .filter_map(Value::as_str)
            .filter(|text| is_distinctive(text))
    }

    /// Behind a local: the changes that gave out one of the old values, and that the state says it depends on.
    fn givers_of(&self, resource: &ResourceChange<'a>, old: &[Value<'a>]) -> Vec<Node> {
        let givers = self.givers.get(|| {
            let nodes = self.diffs.iter().map(|diff| self.node(diff.resource));
            by_key(nodes.flat_map(|node| self.given_out(node).unique().zip(repeat(node))))
        });
        let known = dependencies(resource, self.facts).filter(|_| self.block(&resource.address).is_some());
        let is_dependency = |node: &Node| {
            let block = self.block(&self.resource(*node).address);
            *node != self.node(resource)
                && known.as_ref().is_none_or(|known| block.is_some_and(|it| known.contains(&it)))
        };
        let giver = |text: &str| {
            let all = givers.get(text).filter(|all| all.len() <= MOST_GIVERS)?;
            all.iter().copied().filter(is_dependency).exactly_one().ok()
        };
        let old = old.iter().flat_map(|value| texts(*value)).collect_vec();
        let words = old.iter().flat_map(|text| text.split(['"', ' ', '\n', ',', '=']).chain([&**text]));
        words.filter_map(giver).unique().collect()
    }

    /// The only change with an unknown value among all that the state says `resource` depends on.
    fn sole_suspect(&self, resource: &ResourceChange<'a>) -> Option<Node> {
        let blocks = dependencies(resource, self.facts)?;
        let pending = blocks.iter().flat_map(|block| self.pending(*block)).copied();
        pending.filter(|node| has_unknown(self.resource(*node), None)).exactly_one().ok()
    }

    /// Why a data source is read only during the apply.
    pub(super) fn read(&self, read: &'a ResourceChange<'a>) -> Explanation<'a> {
        let Some(block) = self.block(&read.address) else { return Explanation::of(Origin::Unknown) };
        if read.action_reason == Some(Reason::ReadBecauseCheckNested) {
            return Explanation::of(Origin::Configuration);
        }
        let arguments = read
            .after()
            .entries()
            .into_iter()
            .filter(|(name, value)| !value.is_blank() && block.written(&**name) != Written::No);
        let (unknown, known): (Vec<_>, Vec<_>) = arguments.partition(|(_, value)| value.has_unknown());
        let mut parents = Vec::new();
        for (name, _) in &unknown {
            if let Upstream::Changes { parents: more, .. } = self.upstream(read, Pattern::new(name), &[]) {
                parents.extend(more);
            }
        }
        if parents.is_empty() && read.action_reason != Some(Reason::ReadBecauseConfigUnknown) {
            let referents =
                known.iter().chain(&unknown).flat_map(|(name, _)| self.facts.graph().referents(read, &**name).all);
            let changes = referents.filter(|it| it.certain).filter_map(|it| it.instance.change());
            parents.extend(changes.filter(|it| it.action() != Action::NoOp).map(|it| self.node(it)));
            let awaited = block.explicit_dependencies().into_iter().flat_map(|it| self.pending(it.target));
            parents.extend(awaited.take(MOST_ROOTS + 1));
        }
        Explanation::following(parents.into_iter().filter(|node| *node != self.node(read)).unique().collect())
    }

    /// The changes that set off `replace_triggered_by`. Only the source names them.
    pub(super) fn triggers(&self, resource: &'a ResourceChange<'a>) -> Vec<Node> {
        let block = self.block(&resource.address);
        if block.is_some_and(Block::has_source) {
            let named = self.facts.graph().referents(resource, "lifecycle.replace_triggered_by").all;
            let fired = named.iter().filter(|it| it.certain).filter_map(|referent| {
                let change = referent.instance.change()?;
                let fires = match &referent.attribute {
                    Some(name) => !change.before().get(name).same_as(change.after().get(name)),
                    None => change.action().writes(),
                };
                fires.then(|| self.node(change))
            });
            return fired.collect();
        }
        // It can name only resources of its own module, and the state lists those among the dependencies.
        let blocks = dependencies(resource, self.facts).unwrap_or_default();
        let pending = blocks.iter().flat_map(|block| self.pending(*block)).copied();
        let is_beside =
            |other: &ResourceChange| other.is_managed() && other.address.module() == resource.address.module();
        pending.filter(|node| is_beside(self.resource(*node))).exactly_one().into_iter().collect()
    }
}

/// An id, an address or a name, rather than a setting such as `default` or `running`.
fn is_distinctive(text: &str) -> bool {
    text.len() >= 6 && text.contains(|character: char| character.is_ascii_digit() || matches!(character, ':' | '/'))
}
