//! Which `depends_on` makes a read wait, and what changes because its result is unknown.

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use itertools::Itertools;

use super::unknowns::{Sources, Unknowns, argument, may_cause};
use crate::diff::{Hit, ResourceDiff};
use crate::facts::Facts;
use crate::graph::{Answer, Block, BlockKind, DependsOn};
use crate::plan::{Action, Address, Reason};

/// One `depends_on` that postpones reads, and what their unknown results change.
pub(crate) struct DeferredRead {
    /// The data source or the module call that has it.
    pub holder: Address,
    pub is_on_module: bool,
    /// What it names that has a pending change.
    pub targets: Vec<Address>,
    pub reads: Vec<Address>,
    pub victims: Vec<Victim>,
}

/// An object that changes because of it, by its position among the diffs.
pub(crate) struct Victim {
    diff: usize,
    changes: Vec<usize>,
    /// False if a local leaves open which unknown is to blame.
    pub is_certain: bool,
}

impl Victim {
    pub fn hit<'a>(&self, diffs: &'a [ResourceDiff<'a>]) -> Hit<'a> {
        let diff = &diffs[self.diff];
        Hit { diff, changes: self.changes.iter().map(|&at| &diff.attributes[at]).collect() }
    }
}

impl Facts<'_> {
    /// Takes the plan's own diffs.
    pub(crate) fn deferred_reads(&self, diffs: &[ResourceDiff]) -> &[DeferredRead] {
        self.analyses.deferred_reads.get(|| find(self, diffs))
    }
}

/// A chain of replacements is followed this far.
const MOST_STEPS: usize = 16;

/// Finding the nearest of several suspects is quadratic, and any of them is a fair answer.
const MOST_SUSPECTS: usize = 8;

/// The block whose `depends_on` is to blame.
#[derive(Clone, Copy)]
struct Blame<'a> {
    holder: Block<'a>,
    is_certain: bool,
}

struct Search<'a, 'c> {
    unknowns: Unknowns<'a, 'c>,
    pending: Pending<'a>,
    /// The blocks that are unknown only because of a `depends_on`: reads first, then what they change.
    blamed: HashMap<Block<'a>, Blame<'a>>,
}

fn find<'a>(facts: &'a Facts, diffs: &'a [ResourceDiff<'a>]) -> Vec<DeferredRead> {
    if facts.index.postponed_reads().next().is_none() || diffs.iter().all(|diff| diff.attributes.is_empty()) {
        return Vec::new();
    }
    let reads = facts.index.postponed_reads().filter_map(|read| facts.graph().block(&read.address));
    let reads: Vec<_> = reads.unique().collect();
    if reads.iter().all(|read| read.explicit_dependencies().is_empty()) {
        return Vec::new();
    }
    let mut search =
        Search { unknowns: Unknowns::new(facts), pending: Pending::new(facts), blamed: HashMap::default() };
    search.blame_reads(&reads);
    if search.blamed.is_empty() {
        return Vec::new();
    }
    let mut victims = Vec::new();
    for step in 1..=MOST_STEPS {
        victims = diffs.iter().filter_map(|diff| search.victim(diff)).collect();
        if !search.spread(&victims, &reads, facts) {
            break;
        } else if step == MOST_STEPS {
            facts.plan.caps.reached(MOST_STEPS, "replacements in a chain");
        }
    }
    let reads = reads.into_iter().filter_map(|read| Some((search.blamed.get(&read)?.holder, read.address())));
    let (mut reads, mut found) = (reads.into_group_map(), IndexMap::<_, _, RandomState>::default());
    for (blame, hit) in victims {
        let holder = blame.holder;
        let dependencies = || search.pending.dependencies(holder).into_iter().filter(|it| it.holder == holder);
        let read = found.entry(holder).or_insert_with(|| DeferredRead {
            holder: holder.address(),
            is_on_module: holder.kind() == BlockKind::Module,
            targets: dependencies().map(|dependency| dependency.target.address()).collect(),
            reads: reads.remove(&holder).unwrap_or_default(),
            victims: Vec::new(),
        });
        let changes = hit.changes.iter().filter_map(|change| hit.diff.attributes.element_offset(change)).collect();
        let victim = |diff| Victim { diff, changes, is_certain: blame.is_certain };
        read.victims.extend(diffs.element_offset(hit.diff).map(victim));
    }
    found.into_values().collect()
}

impl<'a> Search<'a, '_> {
    fn blame_reads(&mut self, reads: &[Block<'a>]) {
        for &read in reads {
            let waits = self.unknowns.pending(read).iter().all(|instance| match instance.action_reason {
                Some(reason) => reason == Reason::ReadBecauseDependencyPending,
                // Before 1.2 no reason is given.
                None => {
                    self.unknowns.sources(instance, Default::default()).is_some_and(|sources| sources.read.is_empty())
                }
            });
            if let Some(holder) = waits.then(|| self.pending.needless_holder(read)).flatten() {
                self.blamed.insert(read, Blame { holder, is_certain: true });
            }
        }
    }

    /// Who is to blame for an unknown with these sources. One real source that it surely reads clears them all.
    fn blame(&self, sources: &Sources<'a>) -> Option<Blame<'a>> {
        if !sources.read.iter().all(|block| self.blamed.contains_key(block)) {
            return None;
        }
        let suspects = sources.all().filter(|block| self.blamed.contains_key(block)).take(MOST_SUSPECTS);
        let is_upstream =
            |block: &Block<'a>| suspects.clone().any(|other| other != *block && other.waits_for(*block) == Answer::Yes);
        let nearest = (sources.read.first().copied()).or_else(|| suspects.clone().find(|block| !is_upstream(block)))?;
        Some(Blame {
            holder: self.blamed.get(&nearest)?.holder,
            is_certain: sources.all().all(|block| self.blamed.get(&block).is_some_and(|blame| blame.is_certain)),
        })
    }

    fn victim(&self, diff: &'a ResourceDiff<'a>) -> Option<(Blame<'a>, Hit<'a>)> {
        let mut blames = Vec::new();
        let hit = Hit::of(diff, |change| {
            let sources = may_cause(diff, change).then(|| self.unknowns.sources(diff.resource, &argument(change)));
            let blame = sources.flatten().and_then(|sources| self.blame(&sources));
            blames.extend(blame);
            blame.is_some()
        })?;
        let blame = blames.into_iter().min_by_key(|blame| blame.is_certain)?;
        (hit.replaces() || diff.resource.action() == Action::Update).then_some((blame, hit))
    }

    /// Blames the blocks that change only as victims, and the reads that wait only for those.
    fn spread(&mut self, victims: &[(Blame<'a>, Hit<'a>)], reads: &[Block<'a>], facts: &'a Facts) -> bool {
        let known = self.blamed.len();
        let has_no_edit = |hit: &Hit| hit.diff.attributes.iter().all(|change| change.after.has_unknown());
        let innocent = victims.iter().filter(|(_, hit)| hit.replaces() || has_no_edit(hit));
        let addresses: HashSet<&Address> = innocent.clone().map(|(_, hit)| hit.address()).collect();
        let blocks = innocent.filter_map(|(blame, hit)| Some((facts.graph().block(hit.address())?, *blame)));
        for (block, blame) in blocks.unique_by(|(block, _)| *block) {
            if self.unknowns.pending(block).iter().all(|instance| addresses.contains(&instance.address)) {
                self.blamed.entry(block).or_insert(blame);
            }
        }
        for &read in reads {
            let sources = self
                .unknowns
                .pending(read)
                .first()
                .and_then(|instance| self.unknowns.sources(instance, Default::default()));
            if let Some(blame) =
                sources.filter(|sources| !sources.read.is_empty()).and_then(|sources| self.blame(&sources))
            {
                self.blamed.entry(read).or_insert(blame);
            }
        }
        self.blamed.len() > known
    }
}

/// The blocks and module calls in which something changes, each with the types that are replaced there.
struct Pending<'a>(HashMap<Block<'a>, HashSet<&'a str>>);

impl<'a> Pending<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        let mut pending = HashMap::<_, HashSet<_>>::default();
        for resource in facts.pending() {
            let replaced = resource.action().is_replace().then_some(&*resource.resource_type);
            // A resource that is deleted has no block any more, but its module may.
            let module = || facts.graph().block(&resource.address.module().into());
            let Some(block) = facts.graph().block(&resource.address).or_else(module) else {
                continue;
            };
            for around in block.outwards() {
                pending.entry(around).or_default().extend(replaced);
            }
        }
        Self(pending)
    }

    /// The entries of `depends_on`, on `block` and around it, that name something with a change.
    pub fn dependencies(&self, block: Block<'a>) -> Vec<DependsOn<'a>> {
        let mut all = block.explicit_dependencies();
        all.retain(|dependency| self.0.contains_key(&dependency.target));
        all
    }

    /// The block whose `depends_on` postpones `read`, unless what it waits for replaces the very
    /// type that is looked up: then the result may well be another.
    pub fn needless_holder(&self, read: Block<'a>) -> Option<Block<'a>> {
        let looked_up = read.resource_type();
        let singular = looked_up.strip_suffix("_ids").or(looked_up.strip_suffix('s')).unwrap_or(looked_up);
        let dependencies = self.dependencies(read);
        let mut replaced = dependencies.iter().filter_map(|dependency| self.0.get(&dependency.target));
        let is_meant = replaced.any(|types| types.contains(looked_up) || types.contains(singular));
        dependencies.first().filter(|_| !is_meant).map(|dependency| dependency.holder)
    }
}
