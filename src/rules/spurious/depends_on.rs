//! Which `depends_on` makes a read wait.

use foldhash::{HashMap, HashSet};

use crate::graph::{Block, ExplicitDependency};
use crate::plan::Address;
use crate::rules::Context;

/// The blocks and module calls in which something changes, each with the types that are replaced there.
pub(super) struct Pending<'a>(HashMap<Block<'a>, HashSet<&'a str>>);

impl<'a> Pending<'a> {
    pub fn new(cx: &'a Context) -> Self {
        let mut pending = HashMap::<_, HashSet<_>>::default();
        for resource in cx.index.changed().iter().copied().chain(cx.index.postponed_reads()) {
            let replaced = resource.action().is_replace().then_some(&*resource.resource_type);
            // A resource that is deleted has no block any more, but its module may.
            let module = || cx.graph().block(&Address::new(resource.address.module()));
            let Some(block) = cx.graph().block(&resource.address).or_else(module) else {
                continue;
            };
            for around in std::iter::once(block).chain(block.enclosing_calls()) {
                pending.entry(around).or_default().extend(replaced);
            }
        }
        Self(pending)
    }

    /// The entries of `depends_on`, on `block` and around it, that name something with a change.
    pub fn dependencies(&self, block: Block<'a>) -> Vec<ExplicitDependency<'a>> {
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
