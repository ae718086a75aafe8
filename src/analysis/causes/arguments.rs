//! Why each argument of an updated or replaced object differs.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;

use super::copies::Copies;
use super::lookups::{Lookup, is_lookup};
use super::upstream::Upstream;
use super::{Explanation, Node, Origin, Part, Search, is_in, whole_text};
use crate::analysis::pending_policy::PendingPolicy;
use crate::analysis::reverted_drift::reverted_drift;
use crate::analysis::unknowns::{UNKNOWN_RESULTS, argument};
use crate::diff::{AttributeChange, ResourceDiff};
use crate::graph::{Answer, Block, Written};
use crate::knowledge::schema;
use crate::path::Pattern;
use crate::plan::{Action, Address, ResourceChange, Value};

/// The attributes in which a provider merges its default tags with an object's own.
const MERGED: &[(&str, &str)] = &[
    ("tags_all", "tags"),
    ("effective_labels", "labels"),
    ("terraform_labels", "labels"),
    ("effective_annotations", "annotations"),
];

const EDIT: Part = Part::Reason(Origin::Configuration);
const KNOCK_ON: Part = Part::Reason(Origin::KnockOn);
const UNCLEAR: Part = Part::Reason(Origin::Unknown);

/// The work on one object.
struct Reading<'s, 'a> {
    search: &'s Search<'a>,
    diff: &'a ResourceDiff<'a>,
    resource: &'a ResourceChange<'a>,
    block: Option<Block<'a>>,
    schema: Option<schema::Block<'a>>,
    /// The positions of the changes that undo an outside change.
    reverting: HashSet<usize>,
    /// The new values of its own tags that change, by attribute and key.
    own_tags: HashMap<(&'a str, Option<Cow<'a, str>>), Value<'a>>,
    parts: Vec<Part>,
    /// Each with whether it leaves the object in place.
    parents: Vec<(bool, Node)>,
    lookup: Option<&'a Address>,
}

impl<'a> Search<'a> {
    pub(super) fn by_arguments(&self, diff: &'a ResourceDiff<'a>) -> Explanation<'a> {
        let reverting = reverted_drift(diff, self.facts, |_, _| true).into_iter().flat_map(|hit| hit.changes);
        let mut reading = Reading {
            search: self,
            diff,
            resource: diff.resource,
            block: self.block(&diff.resource.address),
            schema: self.facts.knowledge.schemas.of(diff.resource),
            reverting: reverting.filter_map(|change| diff.attributes.element_offset(change)).collect(),
            own_tags: own_tags(diff),
            parts: vec![Part::Computed; diff.attributes.len()],
            parents: Vec::new(),
            lookup: None,
        };
        let mut by_argument = IndexMap::<_, Vec<_>, RandomState>::default();
        let mut start = 0;
        for changes in diff.attributes.chunk_by(|a, b| a.path.attribute() == b.path.attribute()) {
            // Most attributes read no other change, and need not be traced key by key.
            let is_traced = reading.may_follow(changes);
            for (at, change) in (start..).zip(changes).filter(|(_, change)| !reading.is_computed(change)) {
                by_argument.entry(is_traced.then(|| argument(change))).or_default().push(at);
            }
            start += changes.len();
        }
        for (argument, positions) in by_argument {
            reading.argument(argument.as_deref(), &positions);
        }
        reading.conclude()
    }
}

fn own_tags<'a>(diff: &'a ResourceDiff<'a>) -> HashMap<(&'a str, Option<Cow<'a, str>>), Value<'a>> {
    let mut tags = HashMap::default();
    for change in diff.attributes.iter().filter(|it| MERGED.iter().any(|(_, own)| *own == it.path.attribute())) {
        let (name, key) = (change.path.attribute(), change.path.keys().nth(1).map(Cow::Borrowed));
        let gone = change.before.entries().into_iter().map(|(key, _)| (key, Value::default()));
        tags.extend(gone.chain(change.after.entries()).map(|(key, value)| ((name, Some(key)), value)));
        tags.insert((name, key), change.after);
    }
    tags
}

impl<'a> Reading<'_, 'a> {
    fn is_replaced(&self) -> bool {
        self.resource.action() != Action::Update
    }

    fn is_unwritten(&self, path: &Pattern) -> bool {
        self.block.is_some_and(|block| block.written(path) == Written::No)
    }

    fn may_follow(&self, changes: &[AttributeChange]) -> bool {
        let reads_change = |block: Block<'a>| {
            let name = changes[0].path.attribute();
            block.written(name) > Written::No && {
                let feeds = block.feeds(name);
                let matters = |block| is_lookup(block) || !self.search.pending(block).is_empty();
                !feeds.complete || feeds.origins.iter().any(|origin| matters(origin.block))
            }
        };
        changes.iter().any(|change| change.after.has_unknown()) || self.block.is_some_and(reads_change)
    }

    /// Whether the provider, and not the configuration, is behind the difference.
    fn is_computed(&self, change: &AttributeChange) -> bool {
        let (name, attribute) = (change.path.attribute(), self.schema.and_then(|it| it.at(change.path.keys())));
        if let Some((_, own)) = MERGED.iter().find(|(merged, _)| *merged == name) {
            let key = change.path.keys().nth(1).map(Cow::Borrowed);
            let is_repeat = self.own_tags.get(&(*own, None)).is_some_and(|all| all.is_unknown())
                || self.own_tags.get(&(*own, key)).is_some_and(|new| new.has_unknown() || new.same_as(change.after));
            return is_repeat || change.after.is_unknown() || (change.before.is_blank() && change.after.is_blank());
        }
        if change.after.is_unknown() {
            return attribute.is_some_and(|it| it.is_read_only())
                || self.is_unwritten(&argument(change))
                || (self.block.is_none() && self.is_replaced() && !change.forces_replacement);
        }
        // A new object starts without what the service had filled in.
        let is_filled_in =
            || attribute.is_some_and(|it| it.is_computed() || it.is_block()) && self.is_unwritten(&argument(change));
        self.is_replaced()
            && !change.forces_replacement
            && ((change.after.is_unset() && change.before.is_unset())
                || ((change.after.is_blank() || change.after.has_unknown()) && is_filled_in()))
    }

    /// `argument` is `None` for changes that read no other.
    fn argument(&mut self, argument: Option<&Pattern>, positions: &[usize]) {
        let attributes = &self.diff.attributes;
        let (unknown, mut known): (Vec<usize>, Vec<_>) =
            positions.iter().partition(|&&at| attributes[at].after.has_unknown());
        if let Some(argument) = argument.filter(|_| !unknown.is_empty()) {
            let removed = known.iter().copied().filter(|&at| attributes[at].after.is_absent()).collect_vec();
            let gave_way = self.unknown(argument, &unknown, &removed);
            known.retain(|&at| !(gave_way && attributes[at].after.is_absent()));
        }
        let (mut copies, mut lookups) = (Copies::default(), Vec::new());
        if let Some((argument, block)) = argument.zip(self.block).filter(|_| !known.is_empty()) {
            let (feeds, referents) =
                (block.feeds(argument), self.search.facts.graph().referents(self.resource, argument));
            copies = self.search.copies(&referents, &feeds);
            lookups = self.search.lookups(self.resource, &referents, &feeds);
        }
        let filling = lookups.iter().find(|lookup| argument.is_some_and(|it| lookup.fills(self.resource, it)));
        for at in known {
            self.parts[at] = self.known(at, &copies, &lookups, filling);
        }
    }

    /// Says whether the `removed` elements gave way to the unknown ones.
    fn unknown(&mut self, argument: &Pattern, unknown: &[usize], removed: &[usize]) -> bool {
        let (search, attributes) = (self.search, &self.diff.attributes);
        let old = unknown.iter().chain(removed).map(|&at| attributes[at].before).collect_vec();
        let upstream = search.upstream(self.resource, argument, &old);
        let added = unknown.iter().filter(|&&at| attributes[at].before.is_absent()).count();
        for &at in unknown {
            let change = &attributes[at];
            self.parts[at] = match &upstream {
                Upstream::Changes { parents, .. } if change.equivalence.is_some() && !parents.is_empty() => KNOCK_ON,
                _ if self.reverting.contains(&at) => Part::Reason(Origin::Drift),
                Upstream::Changes { parents, grows } => {
                    let is_more = change.before.is_absent() && added > removed.len();
                    if !grows && (is_more || (at == unknown[0] && self.is_edited(change, parents))) {
                        EDIT
                    } else {
                        KNOCK_ON
                    }
                }
                // A new block, of which the provider fills in a part.
                _ if !change.after.is_unknown() && change.before.is_blank() && removed.is_empty() => EDIT,
                Upstream::Nothing if self.is_always_unknown(argument) || !change.after.is_unknown() => EDIT,
                Upstream::Nothing => Part::Computed,
                Upstream::CannotTell if self.is_replaced() && !change.forces_replacement => Part::Computed,
                Upstream::CannotTell
                    if self.schema.and_then(|it| it.at(change.path.keys())).is_some_and(|it| it.is_computed()) =>
                {
                    Part::Incidental
                }
                Upstream::CannotTell => UNCLEAR,
            };
        }
        let Upstream::Changes { parents, .. } = upstream else { return false };
        let stays = !unknown.iter().any(|&at| attributes[at].forces_replacement);
        self.parents.extend(parents.iter().map(|&parent| (stays, parent)));
        let gave_way = removed.len() <= added;
        removed.iter().filter(|_| gave_way).for_each(|&at| self.parts[at] = KNOCK_ON);
        gave_way
    }

    fn is_always_unknown(&self, argument: &Pattern) -> bool {
        self.block
            .map(|block| block.feeds(argument))
            .is_some_and(|it| it.hidden_call || it.call_of(UNKNOWN_RESULTS).is_some())
    }

    /// Whether an argument that its `parents` make unknown was edited too.
    fn is_edited(&self, change: &'a AttributeChange<'a>, parents: &[Node]) -> bool {
        let search = self.search;
        // Nothing could refer to a new object before.
        let is_new = |node: &Node| {
            let parent = search.resource(*node);
            parent.action() == Action::Create && !search.has_vanished(parent)
        };
        if let Some(policy) = PendingPolicy::of(self.resource, change, search.facts) {
            let reads = parents.iter().filter_map(|parent| search.reads.get(parent));
            let read = reads.flat_map(|read| &read.parents).copied().collect_vec();
            let copies = search.copies_from(&read);
            let is_own = |edit: &AttributeChange| copies.explain(edit).is_none_or(|copied| copied.is_edited);
            return policy.edits().iter().any(is_own)
                || (read.iter().any(is_new)
                    && policy.changes().iter().any(|it| it.after.is_unknown() && it.path.0.len() > 2));
        }
        parents.iter().any(is_new) || self.points_elsewhere(change, parents)
    }

    /// Whether an argument that is just another object's attribute had a value that the object never had.
    fn points_elsewhere(&self, change: &AttributeChange, parents: &[Node]) -> bool {
        let (&[parent], Some(old), 1) = (parents, change.before.as_str(), change.path.0.len()) else { return false };
        let parent = self.search.resource(parent);
        let copied = self.search.facts.graph().copied_from(self.resource, change.path.attribute());
        copied.filter(|_| parent.action().has_both_sides() && !old.is_empty()).is_some_and(|(_, name)| {
            // A provider may store another spelling, such as a link for an id.
            let [old, had] = [old, whole_text(parent.before())].map(|text| text.to_lowercase());
            let own = parent.before().get(&name).as_str().map(|own| own.to_lowercase());
            own.is_some_and(|own| !own.is_empty() && !is_in(&own, &old))
                && !had.contains(&old)
                && self.search.facts.index.drift(parent.address.as_str()).is_none()
                && matches!(&*name, "id" | "arn")
        })
    }

    fn known(&mut self, at: usize, copies: &Copies, lookups: &[Lookup<'a>], filling: Option<&Lookup<'a>>) -> Part {
        let change = &self.diff.attributes[at];
        if self.reverting.contains(&at) {
            return Part::Reason(Origin::Drift);
        }
        if let Some(copied) = copies.explain(change) {
            self.parents.extend(copied.parents.iter().map(|&parent| (!change.forces_replacement, parent)));
            return if copied.is_edited { EDIT } else { KNOCK_ON };
        }
        let is_element = change.before.is_absent() || change.after.is_absent();
        if let Some(lookup) = lookups.iter().find(|it| it.has_moved(change)).or(filling.filter(|_| is_element)) {
            self.lookup.get_or_insert(lookup.address());
            return Part::Reason(Origin::Lookup);
        }
        if lookups.iter().any(|lookup| lookup.is_hidden_in(change)) {
            return UNCLEAR;
        }
        if self.is_incidental(change) { Part::Incidental } else { EDIT }
    }

    fn is_incidental(&self, change: &AttributeChange) -> bool {
        let attribute = self.schema.and_then(|it| it.at(change.path.keys()));
        let is_merged = MERGED.iter().any(|(merged, _)| *merged == change.path.attribute());
        let is_derived =
            || !is_merged && attribute.is_some_and(|it| it.is_computed()) && self.is_unwritten(&argument(change));
        // A new object takes the configured value where the old one had one that was ignored.
        let is_ignored =
            || self.is_replaced() && self.block.is_some_and(|it| it.ignores_changes(argument(change)) == Answer::Yes);
        let is_dropped = || self.is_replaced() && attribute.is_none() && change.after.is_null();
        !change.forces_replacement
            && (change.equivalence.is_some()
                || (change.before.is_unset() && change.after.is_blank() && change.before.is_blank())
                || is_derived()
                || is_ignored()
                || is_dropped())
    }

    fn conclude(mut self) -> Explanation<'a> {
        // What forces a replacement is its reason, whatever else changes with it.
        let own = self.parts.iter().zip(&self.diff.attributes).filter_map(|(part, change)| match *part {
            Part::Reason(origin) if origin != Origin::KnockOn => {
                Some((origin == Origin::Unknown, !change.forces_replacement, origin))
            }
            _ => None,
        });
        let is_known_difference =
            |(part, change): (&Part, &AttributeChange)| *part == Part::Incidental && !change.after.has_unknown();
        let origin = match own.min() {
            Some((_, _, origin)) => origin,
            None if !self.parents.is_empty() => Origin::KnockOn,
            None if self.parts.iter().zip(&self.diff.attributes).any(is_known_difference) => Origin::Configuration,
            // Only a mark or the provider's record of the object changes.
            None if self.parts.is_empty() && !self.is_replaced() => Origin::Configuration,
            None => Origin::Unknown,
        };
        self.parents.sort_by_key(|(stays, _)| *stays);
        let own = self.search.node(self.resource);
        let parents =
            self.parents.into_iter().map(|(_, parent)| parent).filter(|parent| *parent != own).unique().collect();
        Explanation { origin, parents, parts: self.parts, lookup: self.lookup }
    }
}
