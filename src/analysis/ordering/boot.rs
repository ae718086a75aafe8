//! Machines that may boot before their network works, by a walk over the `network` table.

use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use super::{Blocks, MissingEdge, Ordering, created, is_absent};
use crate::analysis::references::{Target, TargetIndex};
use crate::graph::{Answer, Instance};
use crate::knowledge::network::{Links, Row};
use crate::redact::Words;

static SCRIPT_FAILS: Words = Words::literal("its boot script runs once, and may find no way out of the network");
static NODES_FAIL: Words = Words::literal("its nodes cannot join the cluster without a way out of the network");

pub fn edges<'g>(blocks: &Blocks<'g>) -> Vec<MissingEdge<'g>> {
    let rows = blocks
        .facts
        .index
        .types()
        .iter()
        .filter_map(|&name| Some((name, blocks.facts.knowledge.network.get(name)?)))
        .collect_vec();
    let machines = rows.iter().filter(|(name, row)| row.machine && blocks.creates_any(name)).collect_vec();
    if machines.is_empty() {
        return Vec::new();
    }
    let needed = blocks.absent(rows.iter().filter(|(_, row)| row.link || row.gives.is_some()).map(|(name, _)| name));
    let mut network = Network {
        blocks,
        rows: &rows,
        indexes: HashMap::default(),
        reached: HashMap::default(),
        behind: HashMap::default(),
    };
    let mut edges = Vec::new();
    for &(name, row) in machines {
        let suspects = blocks.suspects(name, &needed, &row.unless_after).into_iter();
        let booting = suspects.flat_map(created).filter(|machine| network.boots(*machine, row));
        for machine in booting.collect_vec() {
            let missing = missing(machine, &network.follow(machine, &row.uses));
            let because = if row.always_boots { &NODES_FAIL } else { &SCRIPT_FAILS };
            edges.extend((!missing.is_empty()).then_some(MissingEdge { waiter: machine, missing, because }));
        }
    }
    edges
}

fn missing<'g>(machine: Instance<'g>, parts: &[Part<'g>]) -> Vec<Instance<'g>> {
    let ordering = |instance| Ordering::of(instance, machine.block);
    let sufficient = parts.iter().filter(|part| part.enough && ordering(part.instance) == Ordering::Ready);
    let had = sufficient.map(|part| part.gives).collect_vec();
    let is_missing = |part: &&Part<'g>| {
        let is_link = part.instance != part.giver;
        ordering(part.instance) == Ordering::Racing
            && ordering(part.giver) != Ordering::Later
            && (is_link || !had.contains(&part.gives))
    };
    parts.iter().filter(is_missing).map(|part| part.instance).collect()
}

/// Something that a machine needs.
#[derive(Clone, Copy)]
struct Part<'g> {
    instance: Instance<'g>,
    /// The instance itself, or what it links to.
    giver: Instance<'g>,
    gives: &'g str,
    enough: bool,
}

/// How a resource relates to the objects of a kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    Is,
    Serves,
}

struct Network<'n, 'g> {
    blocks: &'n Blocks<'g>,
    /// The plan's types that have a row.
    rows: &'n [(&'g str, &'g Row)],
    indexes: HashMap<(Relation, &'g str), TargetIndex<'g>>,
    reached: HashMap<Instance<'g>, Rc<[Part<'g>]>>,
    behind: HashMap<(&'g str, Target<'g>), Vec<Part<'g>>>,
}

impl<'g> Network<'_, 'g> {
    /// Whether it starts machines that use the network at once.
    fn boots(&mut self, machine: Instance<'g>, row: &'g Row) -> bool {
        if is_void(machine, row) || !is_active(machine, row) {
            return false;
        }
        if row.always_boots || self.has_script(machine, row) {
            return true;
        }
        let rows = self.rows;
        let holds_scripts =
            |kind: &String| rows.iter().any(|(_, row)| row.is.as_ref() == Some(kind) && !row.script.is_empty());
        row.uses.iter().filter(|(kind, _)| holds_scripts(kind)).any(|(kind, paths)| {
            let targets = Target::all(self.blocks.graph, machine.object(), paths);
            let templates = targets.iter().flat_map(|target| self.find(Relation::Is, kind, target)).collect_vec();
            templates.into_iter().any(|(template, row)| self.has_script(template, row))
        })
    }

    fn has_script(&self, holder: Instance<'g>, row: &Row) -> bool {
        row.script.iter().any(|path| match holder.values().at(path) {
            // Providers also mark these unknown when they are not set.
            script if script.is_unknown() => {
                holder.change().is_some_and(|change| self.blocks.graph.is_set(change, path) != Answer::No)
            }
            script => !script.is_blank(),
        })
    }

    /// The parts behind the objects that `from` points at.
    fn follow(&mut self, from: Instance<'g>, links: &'g Links) -> Vec<Part<'g>> {
        let mut parts = Vec::new();
        for (kind, paths) in links {
            for target in Target::all(self.blocks.graph, from.object(), paths) {
                // Many machines point at one subnet, or at any of many.
                let key = (kind.as_str(), target);
                if !self.behind.contains_key(&key) {
                    let mut next = self.find(Relation::Is, kind, &key.1);
                    if next.is_empty() {
                        next = self.find(Relation::Serves, kind, &key.1);
                    }
                    let found = next.into_iter().flat_map(|(instance, row)| self.visit(instance, row).to_vec());
                    let found = Some(distinct(found).collect_vec()).filter(|it| self.blocks.can_judge(it.len()));
                    self.behind.insert(key.clone(), found.unwrap_or_default());
                }
                parts.extend(self.behind.get(&key).into_iter().flatten());
            }
        }
        parts
    }

    /// The parts that a resource is or leads to.
    fn visit(&mut self, instance: Instance<'g>, row: &'g Row) -> Rc<[Part<'g>]> {
        if let Some(parts) = self.reached.get(&instance) {
            return Rc::clone(parts);
        }
        // Rows may form a loop.
        self.reached.insert(instance, Rc::new([]));
        if is_void(instance, row) {
            return Rc::new([]);
        }
        let mut parts = self.follow(instance, &row.uses);
        let servers = row
            .is
            .as_ref()
            .map(|kind| self.find(Relation::Serves, kind, &Target::itself(instance.object())))
            .unwrap_or_default();
        if !servers.iter().any(|(_, server)| server.link) {
            parts.extend(self.follow(instance, &row.otherwise));
        }
        servers.into_iter().for_each(|(server, row)| parts.extend(self.visit(server, row).iter()));
        if let Some(&linked) = parts.first().filter(|_| row.link) {
            parts.push(Part { instance, enough: false, ..linked });
        }
        if let Some(gives) = row.gives.as_deref().filter(|_| is_active(instance, row)) {
            let enough = row.enough || row.enough_when.iter().any(|when| when.holds(instance.values()));
            parts.push(Part { instance, giver: instance, gives, enough });
        }
        let parts: Rc<[_]> = distinct(parts.into_iter()).collect();
        self.reached.insert(instance, Rc::clone(&parts));
        parts
    }

    fn find(&mut self, relation: Relation, kind: &'g str, target: &Target<'g>) -> Vec<(Instance<'g>, &'g Row)> {
        let (blocks, rows) = (self.blocks, self.rows);
        let with_row = |instance: Instance<'g>| {
            Some((instance, blocks.facts.knowledge.network.get(instance.block.resource_type())?))
        };
        let is_kind = |(_, row): &(_, &Row)| relation == Relation::Is && row.is.as_deref() == Some(kind);
        if let Some(itself) =
            target.resource().and_then(|it| with_row(blocks.graph.instance(it.address())?)).filter(is_kind)
        {
            return vec![itself];
        }
        let build = || {
            let mut index = TargetIndex::default();
            for (name, row) in rows {
                let itself = ["id".into()];
                let paths = match relation {
                    Relation::Is => (row.is.as_deref() == Some(kind)).then_some(&itself[..]),
                    Relation::Serves => row.serves.get(kind).map(Vec::as_slice),
                };
                let Some(paths) = paths else { continue };
                for instance in blocks.instances(name) {
                    Target::all(blocks.graph, instance.object(), paths)
                        .into_iter()
                        .for_each(|target| index.insert(target, instance));
                }
            }
            index
        };

        self.indexes
            .entry((relation, kind))
            .or_insert_with(build)
            .find(target)
            .into_iter()
            .filter_map(with_row)
            .collect()
    }
}

/// One for all of a block that are alike.
fn distinct<'g>(parts: impl Iterator<Item = Part<'g>>) -> impl Iterator<Item = Part<'g>> {
    parts.unique_by(|part| (part.instance.block, part.giver.block, is_absent(part.instance), part.enough))
}

fn is_void(instance: Instance, row: &Row) -> bool {
    row.unless.iter().any(|unless| unless.may_hold(instance.values()))
}

fn is_active(instance: Instance, row: &Row) -> bool {
    row.when.iter().all(|when| when.holds(instance.values()))
}
