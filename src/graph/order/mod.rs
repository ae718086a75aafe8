//! What waits for what, as in Terraform's own graph.

mod edges;

use std::sync::Arc;

use foldhash::HashSet;

use super::block::BlockId;
use super::memo::Memo;
use super::{Answer, Block, BlockKind, DependsOn, Graph};
use crate::plan::configuration::ModuleId;
use edges::{Edge, Node};

/// Everything that one node waits for.
struct Closure {
    blocks: Vec<u64>,
    /// Each module with something hidden, and the block that holds it.
    hidden: Vec<(ModuleId, Option<BlockId>)>,
}

impl Closure {
    fn contains(&self, BlockId(index): BlockId) -> bool {
        self.blocks.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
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
        let open =
            closure.hidden.iter().filter(|(_, holder)| holder.is_none_or(|id| id != other.id && !theirs.contains(id)));
        let mut modules: Vec<ModuleId> =
            open.map(|(module, _)| *module).filter(|_| !theirs.contains(self.id)).collect();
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
        let beside =
            |holder: Block<'g>| Some((holder, other.outwards().find(|target| target.module() == holder.module())?));
        let (holder, target) = self.outwards().find_map(beside)?;
        let theirs = self.graph.closure(Node::Block(target.id));
        let cycles = holder == target || holder.inwards().iter().any(|block| theirs.contains(block.id));
        (!cycles).then_some(DependsOn { holder, target })
    }
}

impl Graph<'_> {
    fn closure(&self, start: Node) -> Arc<Closure> {
        self.order.closures.get(start, || {
            let mut closure = Closure { blocks: vec![0; self.blocks.len() / 64 + 1], hidden: Vec::new() };
            let mut seen = HashSet::default();
            let mut stack = vec![Edge { to: start, pending: true }];
            while let Some(from) = stack.pop() {
                let holder = match from.to {
                    Node::Block(id) => Some(id),
                    _ => None,
                };
                for edge in self.order.edges.get(from.to, || self.edges(from.to).into()).iter() {
                    let edge = Edge { pending: from.pending && edge.pending, ..*edge };
                    match edge.to {
                        Node::KnownDynamic(_) if from.to != start => {}
                        Node::Hidden(module) | Node::KnownDynamic(module) => {
                            closure.hidden.extend(edge.pending.then_some((module, holder)))
                        }
                        Node::Block(id) if self.at(id).kind() != BlockKind::Output => {
                            stack.extend(closure.insert(id).then_some(Edge { pending: true, ..edge }));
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
}
