//! What waits for what, as in Terraform's own graph.

use std::sync::Arc;

use foldhash::HashSet;

use super::arguments::{SAMPLE, has_unlisted_blocks};
use super::block::BlockId;
use super::memo::Memo;
use super::{Answer, Block, BlockKind, Graph};
use crate::plan::Action;
use crate::plan::configuration::ModuleId;
use crate::source::{Body, Content, Reference, Step, Subject};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// A module call stands for everything inside it.
    Block(BlockId),
    /// The `count`, `for_each` and `depends_on` of a module's call, which all inside it waits for.
    Expansion(ModuleId),
    /// An entry of a module's call.
    Argument(ModuleId, usize),
    /// All arguments of a module's call.
    Arguments(ModuleId),
    Local(ModuleId, usize),
    /// Something in this module that only the source shows. It may refer to anything in reach there.
    Hidden(ModuleId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    to: Node,
    /// Whether the value that it feeds may be unknown. A local behind a known value is taken to hide nothing.
    pending: bool,
}

/// Everything that one node waits for.
struct Closure {
    blocks: Vec<u64>,
    /// Each module with something hidden, and the block that holds it.
    hidden: Vec<(ModuleId, Option<BlockId>)>,
}

impl Closure {
    fn contains(&self, BlockId(index): BlockId) -> bool {
        self.blocks
            .get(index / 64)
            .is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// Whether it is new.
    fn insert(&mut self, block: BlockId) -> bool {
        let new = !self.contains(block);
        self.blocks[block.0 / 64] |= 1 << (block.0 % 64);
        new
    }
}

#[derive(Default)]
pub(super) struct Cache {
    edges: Memo<Node, Arc<[Edge]>>,
    closures: Memo<Node, Arc<Closure>>,
    checked: std::sync::OnceLock<HashSet<BlockId>>,
}

/// A `depends_on` entry to add.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DependsOn<'g> {
    /// The block to write it on: the one that must wait, or a module call around it.
    pub holder: Block<'g>,
    /// What to name, by its [`Block::local_address`]: the block waited for, or a module call around it.
    pub target: Block<'g>,
}

impl<'g> Block<'g> {
    /// Whether Terraform finishes every instance of the resource `other` before it starts on this block.
    ///
    /// Without source, a local that feeds an unknown value, a `dynamic` block or a condition may hide the
    /// way. That gives `CannotTell` if `other` is in reach from there. `replace_triggered_by` leaves no trace.
    pub fn waits_for(self, other: Block<'g>) -> Answer {
        let graph = self.graph;
        let closure = graph.closure(Node::Block(self.id));
        if closure.contains(other.id) {
            return Answer::Yes;
        }
        if closure.hidden.is_empty() {
            return Answer::No;
        }
        // No block refers to one that waits for it.
        let theirs = graph.closure(Node::Block(other.id));
        let open = closure
            .hidden
            .iter()
            .filter(|(_, holder)| holder.is_none_or(|id| id != other.id && !theirs.contains(id)));
        let mut modules: Vec<ModuleId> = open
            .map(|(module, _)| *module)
            .filter(|_| !theirs.contains(self.id))
            .collect();
        let mut seen = HashSet::default();
        while let Some(module) = modules.pop() {
            if seen.insert(module) {
                let passed_in = graph.closure(Node::Arguments(module));
                if graph.tree().contains(module, other.module()) || passed_in.contains(other.id) {
                    return Answer::CannotTell;
                }
                modules.extend(passed_in.hidden.iter().map(|(module, _)| *module));
            }
        }
        Answer::No
    }

    /// The `depends_on` that makes this block wait for `other`, in the innermost module that has both in it.
    /// `None` if it would make a cycle; the way then is an output with a `depends_on` of its own.
    pub fn depends_on_for(self, other: Block<'g>) -> Option<DependsOn<'g>> {
        let outwards = |block: Block<'g>| std::iter::once(block).chain(block.enclosing_calls());
        let beside = |holder: Block<'g>| {
            Some((
                holder,
                outwards(other).find(|target| target.module() == holder.module())?,
            ))
        };
        let (holder, target) = outwards(self).find_map(beside)?;
        let theirs = self.graph.closure(Node::Block(target.id));
        let in_holder = |block: Block<'g>| block == holder || holder.encloses(block);
        let cycles = holder == target
            || self
                .graph
                .blocks()
                .any(|block| theirs.contains(block.id) && in_holder(block));
        (!cycles).then_some(DependsOn { holder, target })
    }
}

impl Graph<'_> {
    fn closure(&self, start: Node) -> Arc<Closure> {
        self.order.closures.get(start, || {
            let mut closure = Closure {
                blocks: vec![0; self.blocks.len() / 64 + 1],
                hidden: Vec::new(),
            };
            let mut seen = HashSet::default();
            let mut stack = vec![Edge {
                to: start,
                pending: true,
            }];
            while let Some(from) = stack.pop() {
                let holder = match from.to {
                    Node::Block(id) => Some(id),
                    _ => None,
                };
                for edge in self
                    .order
                    .edges
                    .get(from.to, || self.edges(from.to).into())
                    .iter()
                {
                    let edge = Edge {
                        pending: from.pending && edge.pending,
                        ..*edge
                    };
                    match edge.to {
                        Node::Hidden(module) => closure
                            .hidden
                            .extend(edge.pending.then_some((module, holder))),
                        Node::Block(id) if self.at(id).kind() != BlockKind::Output => {
                            stack.extend(closure.insert(id).then_some(Edge {
                                pending: true,
                                ..edge
                            }));
                        }
                        to => {
                            if let Node::Block(output) = to {
                                closure.insert(output);
                            }
                            stack.extend(seen.insert(edge).then_some(edge));
                        }
                    }
                }
            }
            closure.hidden.dedup();
            Arc::new(closure)
        })
    }

    fn edges(&self, node: Node) -> Vec<Edge> {
        let mut edges = Edges {
            graph: self,
            found: Vec::new(),
        };
        match node {
            Node::Block(id) => edges.of_block(self.at(id)),
            Node::Expansion(module) => {
                if let Some(call) = self.call_of(module) {
                    edges.add(Node::Expansion(call.module()), true);
                    for name in ["count", "for_each", "depends_on", "lifecycle"] {
                        call.body().named(name).for_each(|entry| {
                            edges.of_content(call, &entry.content, name == "depends_on")
                        });
                    }
                }
            }
            Node::Argument(module, index) => {
                let argument = self
                    .call_of(module)
                    .and_then(|call| Some((call, call.body().entries.get(index)?)));
                argument
                    .into_iter()
                    .for_each(|(call, entry)| edges.of_content(call, &entry.content, true));
            }
            Node::Arguments(module) => {
                let count = self
                    .call_of(module)
                    .map_or(0, |call| call.body().entries.len());
                (0..count).for_each(|index| edges.add(Node::Argument(module, index), true));
            }
            Node::Local(module, index) => {
                if let Some((_, expr)) = self
                    .source
                    .module(module)
                    .and_then(|source| source.locals.get(index))
                {
                    expr.each_reference(&mut |reference| {
                        edges.of_reference(module, reference, true)
                    });
                }
            }
            Node::Hidden(_) => {}
        }
        itertools::Itertools::unique(edges.found.into_iter()).collect()
    }

    /// The plan omits preconditions and postconditions, but lists their results.
    fn has_conditions(&self, block: Block) -> bool {
        let checked = || {
            self.plan
                .checks
                .iter()
                .filter_map(|check| Some(self.block(&check.address.to_display)?.id))
                .collect()
        };
        self.order.checked.get_or_init(checked).contains(&block.id)
    }
}

struct Edges<'g> {
    graph: &'g Graph<'g>,
    found: Vec<Edge>,
}

impl<'g> Edges<'g> {
    fn add(&mut self, to: Node, pending: bool) {
        self.found.push(Edge { to, pending });
    }

    fn of_block(&mut self, block: Block<'g>) {
        if let Some(module) = block.called() {
            self.graph
                .blocks_in(module)
                .for_each(|inner| self.add(Node::Block(inner.id), true));
            self.add(Node::Arguments(module), true);
            return self.add(Node::Expansion(module), true);
        }
        self.add(Node::Expansion(block.module()), true);
        if let Some(provider) = block.provider() {
            for entry in &provider.body().entries {
                entry.content.each_reference(&mut |reference| {
                    self.of_reference(provider.module(), reference, false)
                });
            }
        }
        match block.source() {
            Some(body) => self.of_body(block, body, |_| true),
            None => self.of_planned(block),
        }
    }

    fn of_planned(&mut self, block: Block<'g>) {
        let changes = block.instances().filter_map(|instance| instance.change());
        let changes: Vec<_> = changes
            .filter(|change| change.action() != Action::NoOp)
            .take(SAMPLE)
            .collect();
        let mut unknown = HashSet::default();
        let mut hides = self.graph.has_conditions(block);
        for change in &changes {
            for (name, value) in change.after().entries() {
                hides = hides
                    || change.action().creates()
                        && has_unlisted_blocks(block.planned(), &name, value);
                unknown.extend(value.has_unknown().then_some(name));
            }
        }
        if hides {
            self.add(Node::Hidden(block.module()), true);
        }
        let is_output = block.kind() == BlockKind::Output;
        let pending = |name: &str| {
            is_output || matches!(name, "depends_on" | "provisioner") || unknown.contains(name)
        };
        self.of_body(block, block.planned(), pending);
    }

    fn of_body(&mut self, block: Block<'g>, body: &Body, pending: impl Fn(&str) -> bool) {
        for entry in body.entries.iter().filter(|entry| entry.name != "provider") {
            self.of_content(block, &entry.content, pending(&entry.name));
        }
    }

    fn of_content(&mut self, block: Block<'g>, content: &Content, pending: bool) {
        let mut uses_each = false;
        content.each_reference(&mut |reference| {
            uses_each |= reference.subject == Subject::EachValue;
            self.of_reference(block.module(), reference, pending);
        });
        if let Some(for_each) = block.body().value("for_each").filter(|_| uses_each) {
            for_each.each_reference(&mut |reference| {
                self.of_reference(block.module(), reference, pending)
            });
        }
    }

    fn of_reference(&mut self, module: ModuleId, reference: &Reference, pending: bool) {
        let graph = self.graph;
        let to = match &reference.subject {
            Subject::Variable(name) => {
                let position = |call: Block| {
                    call.body()
                        .entries
                        .iter()
                        .position(|entry| entry.name == *name)
                };
                graph
                    .call_of(module)
                    .and_then(position)
                    .map(|index| Node::Argument(module, index))
            }
            Subject::Local(name) => Some(
                graph
                    .local_in(module, name)
                    .map_or(Node::Hidden(module), |(index, _)| {
                        Node::Local(module, index)
                    }),
            ),
            Subject::Resource(local) => {
                let unlisted = || {
                    local
                        .starts_with("ephemeral.")
                        .then_some(Node::Hidden(module))
                };
                graph
                    .resource_in(module, local)
                    .map(|block| Node::Block(block.id))
                    .or_else(unlisted)
            }
            // Only a reference that names one output waits for less than the whole module.
            Subject::Module(name) => graph.tree().child(module, name).and_then(|child| {
                let output = match &reference.steps[..] {
                    [Step::Attribute(name), ..] | [_, Step::Attribute(name), ..] => {
                        graph.output_in(child, name)
                    }
                    _ => None,
                };
                output
                    .or_else(|| graph.call_of(child))
                    .map(|block| Node::Block(block.id))
            }),
            _ => None,
        };
        to.into_iter().for_each(|to| self.add(to, pending));
    }
}
