//! A block of the configuration, and what is written on it.

pub(super) mod resolve;

use std::sync::OnceLock;

use super::Graph;
use super::instances::Slot;
use crate::plan::configuration::{ModuleId, Output, Resource};
use crate::plan::{Address, Mode};
use crate::source::{Body, Expr, Reference};
use resolve::{Definition, Reading};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BlockId(pub usize);

#[derive(Clone, Copy)]
pub(super) enum Declared<'a> {
    Resource(&'a Resource<'a>),
    Output(&'a str, &'a Output<'a>),
    /// The call of this module.
    Call(ModuleId),
}

pub(super) struct BlockNode<'a> {
    module: ModuleId,
    pub declared: Declared<'a>,
    planned: OnceLock<Body>,
    pub slots: OnceLock<Vec<Slot>>,
}

impl<'a> BlockNode<'a> {
    pub fn new(module: ModuleId, declared: Declared<'a>) -> Self {
        Self { module, declared, planned: OnceLock::new(), slots: OnceLock::new() }
    }
}

/// A `resource`, `data`, `module` or `output` block, standing for all its instances. It is cheap to copy,
/// compare, hash and sort, and prints as its address.
#[derive(Clone, Copy, derive_more::Debug, derive_more::Display, derive_more::PartialEq, derive_more::Eq)]
#[debug("{self}")]
#[display("{}", self.address())]
pub struct Block<'g> {
    #[eq(skip)]
    pub(crate) graph: &'g Graph<'g>,
    pub(super) id: BlockId,
}

/// The keyword of a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Resource,
    /// Also an `ephemeral` block, where the plan lists those.
    Data,
    Module,
    Output,
}

/// One entry of a `depends_on`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DependsOn<'g> {
    /// The block that it is written on: the one that waits, or a module call around it.
    pub holder: Block<'g>,
    /// What it names, by its [`Block::local_address`]: a resource, a data source or a module call.
    pub target: Block<'g>,
}

impl<'g> Block<'g> {
    pub(super) fn node(self) -> &'g BlockNode<'g> {
        &self.graph.blocks[self.id.0]
    }

    pub(super) fn module(self) -> ModuleId {
        self.node().module
    }

    /// The module that a `module` block calls.
    pub(super) fn called(self) -> Option<ModuleId> {
        match self.node().declared {
            Declared::Call(module) => Some(module),
            _ => None,
        }
    }

    pub fn kind(self) -> BlockKind {
        match self.node().declared {
            Declared::Resource(resource) if resource.mode == Mode::Managed => BlockKind::Resource,
            Declared::Resource(_) => BlockKind::Data,
            Declared::Output(..) => BlockKind::Output,
            Declared::Call(_) => BlockKind::Module,
        }
    }

    /// Such as `aws_instance`; empty for an output or a module call.
    pub fn resource_type(self) -> &'g str {
        match self.node().declared {
            Declared::Resource(resource) => &resource.resource_type,
            _ => "",
        }
    }

    /// Its last label.
    pub fn name(self) -> &'g str {
        match self.node().declared {
            Declared::Resource(resource) => &resource.name,
            Declared::Output(name, _) => name,
            Declared::Call(module) => self.graph.tree()[module].name,
        }
    }

    /// Its address inside its module: `aws_vpc.main`, `data.aws_ami.base`, `module.network` or `output.id`.
    pub fn local_address(self) -> String {
        match self.node().declared {
            Declared::Resource(resource) => resource.address.clone(),
            Declared::Output(name, _) => format!("output.{name}"),
            Declared::Call(_) => format!("module.{}", self.name()),
        }
    }

    /// Its full address, which has no instance keys.
    pub fn address(self) -> Address {
        Address::within(self.graph.module(self.module()).address.as_str(), &self.local_address())
    }

    /// The module calls around it, innermost first.
    pub fn enclosing_calls(self) -> impl Iterator<Item = Block<'g>> {
        self.graph.tree().ancestry(self.module()).filter_map(|module| self.graph.call_of(module))
    }

    /// The block itself, then the module calls around it.
    pub fn outwards(self) -> impl Iterator<Item = Block<'g>> {
        std::iter::once(self).chain(self.enclosing_calls())
    }

    /// The block itself, and for a module call all blocks inside it.
    pub(super) fn inwards(self) -> Vec<Block<'g>> {
        let inside = self.called().into_iter().flat_map(|module| self.graph.blocks_in(module));
        std::iter::once(self).chain(inside.flat_map(Block::inwards)).collect()
    }

    /// The blocks of its module, itself included.
    pub fn siblings(self) -> impl Iterator<Item = Block<'g>> {
        self.graph.blocks_in(self.module())
    }

    /// Whether this is a module call with `inner` somewhere inside it.
    pub fn encloses(self, inner: Block<'g>) -> bool {
        self.called().is_some_and(|module| self.graph.tree().contains(module, inner.module()))
    }

    /// Whether the source of its module is at hand. Asking reads that module.
    pub fn has_source(self) -> bool {
        self.source().is_some()
    }

    pub(super) fn source(self) -> Option<&'g Body> {
        let module = self.graph.source.module(self.module())?;
        match self.node().declared {
            Declared::Resource(resource) => module.resources.get(&resource.address),
            Declared::Output(name, _) => module.outputs.get(name),
            Declared::Call(_) => module.calls.get(self.name()),
        }
    }

    /// What the plan shows of it.
    pub(crate) fn planned(self) -> &'g Body {
        self.node().planned.get_or_init(|| match self.node().declared {
            Declared::Resource(resource) => Body::of_resource(resource),
            Declared::Output(_, output) => Body::of_output(output),
            Declared::Call(module) => self.graph.tree()[module].call.map(Body::of_call).unwrap_or_default(),
        })
    }

    pub(crate) fn body(self) -> &'g Body {
        self.source().unwrap_or_else(|| self.planned())
    }

    /// The entries of its own `depends_on`, then of those of the calls around it, innermost first.
    pub fn explicit_dependencies(self) -> Vec<DependsOn<'g>> {
        let of = |holder: Block<'g>| {
            let references = holder.planned().value("depends_on").map(Expr::references).unwrap_or_default();
            let targets = references.into_iter().filter_map(move |reference| holder.named_by(reference));
            targets.map(move |target| DependsOn { holder, target })
        };
        self.outwards().flat_map(of).collect()
    }

    /// The resource or module call beside this block that a reference starts from.
    pub(super) fn named_by(self, reference: &Reference) -> Option<Block<'g>> {
        match self.graph.resolve(self.module(), &reference.subject, Reading::PlanOnly) {
            Definition::Resource(block) | Definition::Call(block) => Some(block),
            _ => None,
        }
    }
}

impl PartialOrd for Block<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Block<'_> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.id.cmp(&other.id)
    }
}

impl std::hash::Hash for Block<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}
