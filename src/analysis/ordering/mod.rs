//! The new resources that are not ordered after what they need.

mod boot;
mod prerequisites;
mod public_policy;
mod spelled_out;

use foldhash::{HashMap, HashSet};
use itertools::{Itertools, chain};

use super::groups::{Groups, by_key};
use crate::facts::Facts;
use crate::glob;
use crate::graph::{Answer, Block, BlockKind, Graph, Instance};
use crate::plan::Action;
use crate::redact::Words;

/// With more blocks than this to wait for, joining on instances is cheaper than asking about each pair.
const MOST_PAIRS: usize = 32;

/// Each of the blocks around one object is compared with each that needs the object, and may be named in its finding.
const MOST_BLOCKS_AROUND: usize = 256;

/// One resource that may be created too early.
pub struct MissingEdge<'g> {
    pub waiter: Instance<'g>,
    pub missing: Vec<Instance<'g>>,
    /// What goes wrong, as a clause.
    pub because: &'g Words,
}

/// Every edge that the `network`, `ordering` and `attachment` tables call for and the configuration lacks.
pub fn missing_edges<'g>(facts: &'g Facts<'g>) -> Vec<MissingEdge<'g>> {
    let blocks = Blocks::new(facts);
    let mut edges =
        chain!(boot::edges(&blocks), prerequisites::edges(&blocks), spelled_out::edges(&blocks)).collect_vec();
    // Only the source shows `replace_triggered_by`, and these types exist to be named in it.
    let triggers = chain!(blocks.of_type("terraform_data"), blocks.of_type("null_resource")).copied();
    let triggers = triggers.filter(|it| it.has_instances()).into_group_map_by(|it| it.enclosing_calls().next());
    let mut may_be_hidden = HashMap::default();
    edges.retain_mut(|edge| {
        let waiter = edge.waiter.block;
        let beside = triggers.get(&waiter.enclosing_calls().next()).filter(|_| !waiter.has_source());
        let leads_to = |needed| {
            beside
                .into_iter()
                .flatten()
                .any(|it| it.waits_for(needed) == Answer::Yes && it.waits_for(waiter) != Answer::Yes)
        };
        edge.missing.retain(|it| !*may_be_hidden.entry((waiter, it.block)).or_insert_with(|| leads_to(it.block)));
        !edge.missing.is_empty()
    });
    edges
}

/// Where something that is needed stands when the block that needs it is created.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ordering {
    /// It exists already, or is or may be waited for.
    Ready,
    /// It waits for the block that needs it, so the order is the author's choice.
    Later,
    /// Nothing orders the two.
    Racing,
}

impl Ordering {
    pub fn of<'g>(needed: Instance<'g>, waiter: Block<'g>) -> Self {
        if is_absent(needed) { Self::of_new(needed.block, waiter) } else { Self::Ready }
    }

    fn of_new<'g>(needed: Block<'g>, waiter: Block<'g>) -> Self {
        if waiter.waits_for(needed) != Answer::No {
            Self::Ready
        } else if needed == waiter || needed.waits_for(waiter) == Answer::Yes {
            Self::Later
        } else {
            Self::Racing
        }
    }
}

/// Whether there is a time in the apply when it does not exist.
pub fn is_absent(instance: Instance) -> bool {
    instance.change().is_some_and(|change| leaves_absent(change.action()))
}

fn leaves_absent(action: Action) -> bool {
    matches!(action, Action::Create | Action::DeleteThenCreate)
}

/// The instances of a block that this plan creates.
pub fn created(block: Block<'_>) -> impl Iterator<Item = Instance<'_>> {
    block.instances().filter(|instance| instance.change().is_some_and(|change| change.action().creates()))
}

/// The plan's `resource` blocks by type, and what is known about those types.
pub struct Blocks<'g> {
    pub graph: &'g Graph<'g>,
    pub facts: &'g Facts<'g>,
    by_type: Groups<&'g str, Block<'g>>,
    created_types: HashSet<&'g str>,
}

impl<'g> Blocks<'g> {
    pub fn new(facts: &'g Facts<'g>) -> Self {
        let graph = facts.graph();
        let resources = graph.blocks().filter(|block| block.kind() == BlockKind::Resource);
        let by_type = by_key(resources.map(|block| (block.resource_type(), block)));
        let creates = facts.index.changed().iter().filter(|change| change.action().creates());
        let created_types = creates.map(|change| &*change.resource_type).collect();
        Self { graph, facts, by_type, created_types }
    }

    /// Whether the plan creates a resource of this type.
    pub fn creates_any(&self, resource_type: &str) -> bool {
        self.created_types.contains(resource_type)
    }

    /// Whether so many blocks around one object can be judged. If not, the report says so.
    fn can_judge(&self, blocks_around: usize) -> bool {
        if blocks_around > MOST_BLOCKS_AROUND {
            self.graph.caps().reached(MOST_BLOCKS_AROUND, "blocks that set up one object for others");
        }
        blocks_around <= MOST_BLOCKS_AROUND
    }

    pub fn of_type(&self, resource_type: &str) -> &[Block<'g>] {
        self.by_type.get(resource_type).map_or(&[], Vec::as_slice)
    }

    /// The type with this name, or those that fit it if it is a pattern.
    fn types(&self, name: &str) -> Vec<&'g str> {
        match name.contains(['*', '?']) {
            true => self.by_type.keys().copied().filter(|own| glob::fits(name, own)).collect(),
            false => Vec::from_iter(self.by_type.get_key_value(name).map(|(own, _)| *own)),
        }
    }

    /// The instances of a type that remain after the apply.
    pub fn instances(&self, resource_type: &str) -> impl Iterator<Item = Instance<'g>> {
        self.types(resource_type).into_iter().flat_map(|name| self.of_type(name)).flat_map(|block| block.instances())
    }

    /// The blocks of these types with an instance that does not exist yet.
    pub fn absent(&self, types: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Block<'g>> {
        let types = types.into_iter().flat_map(|name| self.types(name.as_ref())).filter(|name| self.creates_any(name));
        let blocks = types.flat_map(|name| self.of_type(name).iter().copied());
        blocks.filter(|block| block.instances().any(is_absent)).collect()
    }

    /// The blocks of a type that create something and may race one of `needed`, unless they wait for a new
    /// resource of a `slow` type. Only their instances need to be read.
    pub fn suspects(&self, resource_type: &str, needed: &[Block<'g>], slow: &[String]) -> Vec<Block<'g>> {
        if needed.is_empty() {
            return Vec::new();
        }
        let slow = self.absent(slow);
        let may_race = |waiter: &Block<'g>| {
            let races = |needed: &Block<'g>| Ordering::of_new(*needed, *waiter) == Ordering::Racing;
            created(*waiter).next().is_some()
                && (needed.len() > MOST_PAIRS || needed.iter().any(races))
                && slow.iter().all(|slow| waiter.waits_for(*slow) == Answer::No)
        };
        self.of_type(resource_type).iter().copied().filter(may_race).collect()
    }
}
