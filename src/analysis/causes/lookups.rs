//! Values that change because a data source reads something else. The plan does not keep the earlier result, so
//! the sign is a new value that the result has, in place of an old one that it lacks.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;
use itertools::Itertools;

use super::upstream::attributes_read;
use super::{Explanation, Origin, Search, is_in, texts};
use crate::analysis::type_traits::is_local;
use crate::analysis::unknowns::dependencies;
use crate::diff::AttributeChange;
use crate::graph::{Block, BlockKind, Feeds, Instance, Referents, Written};
use crate::json::Json;
use crate::path::Pattern;
use crate::plan::{Action, Address, Reason, ResourceChange, Value};

/// The endings of data sources that only restate their arguments or the provider's settings.
const RESTATING: &[&str] = &[
    "_policy_document",
    "google_iam_policy",
    "_caller_identity",
    "_client_config",
    "aws_region",
    "aws_partition",
    "aws_service_principal",
    "aws_arn",
    "aws_default_tags",
    "helm_template",
    "_file_documents",
    "_path_documents",
];

/// A part of a text is looked for only in a result with this few values: in a longer one it may be there by chance.
const MOST_SEARCHED: usize = 64;

/// A shorter text can be part of a result by chance.
const SHORTEST_PART: usize = 8;

/// What one data source gave an argument.
#[derive(Clone)]
pub(super) struct Lookup<'a> {
    address: &'a Address,
    result: Arc<HashSet<Cow<'a, str>>>,
    /// False behind a local, where it is only among the dependencies.
    is_read: bool,
}

pub(super) fn is_lookup(block: Block) -> bool {
    let name = block.resource_type();
    block.kind() == BlockKind::Data
        && (!is_local(name) || name == "terraform_remote_state")
        && !RESTATING.iter().any(|ending| name.ends_with(ending))
}

impl<'a> Search<'a> {
    pub(super) fn lookups(
        &self,
        resource: &ResourceChange,
        referents: &Referents<'a>,
        feeds: &Feeds<'a>,
    ) -> Vec<Lookup<'a>> {
        let mut lookups = Vec::new();
        for referent in referents.all.iter().filter(|it| is_lookup(it.instance.block) && it.instance.change().is_none())
        {
            if feeds.origins.iter().any(|origin| origin.block == referent.instance.block && !origin.is_selector) {
                let names = attributes_read(referent, feeds).into_iter().unique().map(Some).collect_vec();
                let names = if names.is_empty() { vec![None] } else { names };
                lookups.extend(names.into_iter().map(|name| self.lookup(referent.instance, name, true)));
            }
        }
        if !feeds.complete {
            let blocks = dependencies(resource, self.facts).unwrap_or_default().into_iter().filter(|it| is_lookup(*it));
            let instances = blocks.filter_map(|block| block.instances().exactly_one().ok());
            lookups.extend(instances.filter(|it| it.change().is_none()).map(|it| self.lookup(it, None, false)));
        }
        lookups
    }

    /// What is written in the data block is an edit's to change, and no part of the result.
    fn lookup(&self, instance: Instance<'a>, attribute: Option<&str>, is_read: bool) -> Lookup<'a> {
        let result = self.results.get((instance.address(), attribute.map(str::to_owned)), || {
            let mut members = instance.values().entries();
            members.retain(|(name, _)| {
                attribute.is_none_or(|it| it == name) && instance.block.written(&**name) <= Written::CannotTell
            });
            Arc::new(members.into_iter().flat_map(|(_, value)| texts(value)).collect())
        });
        Lookup { address: instance.address(), result, is_read }
    }

    /// An instance that comes or goes because the `for_each` of its block is a lookup, and nothing else.
    pub(super) fn looked_up_key(&self, resource: &'a ResourceChange<'a>) -> Option<Explanation<'a>> {
        let key = resource.index.and_then(Json::as_str)?;
        self.facts.index.data_sources().next().filter(|_| {
            resource.action() == Action::Create || resource.action_reason == Some(Reason::DeleteBecauseEachKey)
        })?;
        let block = self.block(&resource.address)?;
        let lookup = self.keyed_by.get(block, || {
            let feeds = block.feeds("for_each");
            let origin = feeds.origins.iter().unique_by(|origin| origin.block).exactly_one().ok()?;
            let instance = origin.block.instances().exactly_one().ok().filter(|_| is_lookup(origin.block))?;
            let lookup = self.lookup(instance, origin.attribute.as_deref(), true);
            let changes = block.instances().filter_map(Instance::change);
            let is_new_block = changes.clone().all(|change| change.action() == Action::Create);
            let keys = changes.filter_map(|change| change.index?.as_str());
            let has_all = keys.into_iter().all(|key| lookup.result.contains(&key));
            (feeds.complete && feeds.variables.is_empty() && has_all && !is_new_block).then_some(lookup)
        })?;
        let has_moved = lookup.result.contains(&key) == (resource.action() == Action::Create);
        has_moved.then(|| Explanation { lookup: Some(lookup.address), ..Explanation::of(Origin::Lookup) })
    }
}

impl<'a> Lookup<'a> {
    pub fn address(&self) -> &'a Address {
        self.address
    }

    /// Whether the argument is a list that is made of the result alone.
    pub fn fills(&self, resource: &ResourceChange, argument: &Pattern) -> bool {
        let [old, new] = [resource.before(), resource.after()].map(|side| side.leaves(argument));
        let is_given = |value: Value| value.to_text().is_some_and(|text| self.result.contains(&*text));
        self.is_read && !old.is_empty() && new.len() == self.result.len() && new.into_iter().all(is_given)
    }

    /// Whether the new value comes from the result, and the old one cannot have.
    pub fn has_moved(&self, change: &AttributeChange) -> bool {
        let Some((old, new)) = change.before.to_text().filter(|old| !old.is_empty()).zip(change.after.to_text()) else {
            return false;
        };
        if self.result.contains(&*new) {
            // Behind a local, a common word or number proves nothing.
            return !self.result.contains(&*old) && (self.is_read || new.len() >= 8);
        }
        let has_part = |result: &Cow<str>| gives_part(result, &old, &new);
        self.is_read && self.result.len() <= MOST_SEARCHED && self.result.iter().any(has_part)
    }

    /// Whether the argument reads one value that shows on neither side, as in a hash, so that it may have moved or not.
    pub fn is_hidden_in(&self, change: &AttributeChange) -> bool {
        let is_digest = |text: Cow<str>| {
            text.len() >= 32 && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
        };
        let shows = |result: &Cow<str>| change.after.to_text().is_some_and(|new| is_in(result, &new));
        self.is_read
            && self.result.len() == 1
            && !self.result.iter().any(shows)
            && change.after.as_str().is_some_and(is_digest)
    }
}

/// Whether `new` is taken out of the result, as by `jsondecode()`, or is `old` with the result put in.
pub(crate) fn gives_part(result: &str, old: &str, new: &str) -> bool {
    let is_taken_out = || new.len() >= SHORTEST_PART && result.contains(new) && !result.contains(old);
    let is_put_in = || {
        let keeps_the_rest = |(start, end)| old.starts_with(start) && old.ends_with(end);
        result.len() >= SHORTEST_PART && !old.contains(result) && new.split_once(result).is_some_and(keeps_the_rest)
    };
    is_taken_out() || is_put_in()
}
