//! Where an unknown value comes from. Without source a local hides its references, so the search
//! falls back on the blocks that the state says the resource depends on.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::analysis::groups::{Groups, by_key};
use crate::diff::{AttributeChange, ResourceDiff};
use crate::facts::Facts;
use crate::graph::{Block, Feeds};
use crate::path::{Pattern, PatternBuf};
use crate::plan::{Action, Address, ResourceChange};

/// The functions whose result is unknown in every plan.
pub(crate) const UNKNOWN_RESULTS: &[&str] = &["timestamp", "uuid", "bcrypt"];

/// The blocks that can make one argument unknown.
pub(crate) struct Sources<'a> {
    pub block: Block<'a>,
    pub feeds: Feeds<'a>,
    /// Those that it is known to read.
    pub read: Vec<Block<'a>>,
    /// Those that it may read through a local or a `dynamic` block.
    pub suspected: Vec<Block<'a>>,
}

impl<'a> Sources<'a> {
    pub fn all(&self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.read.iter().chain(&self.suspected).copied()
    }
}

/// Answers once for each block and argument.
pub(crate) struct Unknowns<'a, 'c> {
    facts: &'a Facts<'c>,
    pending: OnceCell<Groups<Block<'a>, &'a ResourceChange<'a>>>,
    relevant: OnceCell<HashSet<Block<'a>>>,
    answers: RefCell<HashMap<(Block<'a>, PatternBuf), Rc<Sources<'a>>>>,
}

impl<'a, 'c> Unknowns<'a, 'c> {
    pub fn new(facts: &'a Facts<'c>) -> Self {
        let (pending, relevant, answers) = Default::default();
        Self { facts, pending, relevant, answers }
    }

    /// The instances of `block` of which something is known only after apply.
    pub fn pending(&self, block: Block<'a>) -> &[&'a ResourceChange<'a>] {
        let build = || {
            let unknown = self.facts.pending().filter(|resource| resource.after().has_unknown());
            by_key(unknown.filter_map(|resource| Some((self.facts.graph().block(&resource.address)?, resource))))
        };
        self.pending.get_or_init(build).get(&block).map_or(&[], Vec::as_slice)
    }

    /// The blocks with an unknown attribute that, by `relevant_attributes`, feeds some change.
    pub fn relevant(&self) -> &HashSet<Block<'a>> {
        self.relevant.get_or_init(|| {
            let unknown = self.facts.plan.relevant_attributes.iter().filter(|relevant| {
                let attribute = relevant.attribute.and_then(|path| path.items().next()?.as_str());
                // A reference to all instances has no key, and so names none of them.
                match self.facts.index.resource(relevant.resource.as_str()) {
                    Some(resource) => has_unknown(resource, attribute.as_deref()),
                    None => self
                        .facts
                        .graph()
                        .block(&relevant.resource)
                        .is_some_and(|block| !self.pending(block).is_empty()),
                }
            });
            unknown.filter_map(|relevant| self.facts.graph().block(&relevant.resource)).collect()
        })
    }

    /// `None` if the plan has no configuration for the resource.
    pub fn sources(&self, resource: &ResourceChange, argument: &Pattern) -> Option<Rc<Sources<'a>>> {
        let block = self.facts.graph().block(&resource.address)?;
        let mut answers = self.answers.borrow_mut();
        let answer = answers.entry((block, (&**argument).into()));
        Some(answer.or_insert_with(|| Rc::new(self.search(resource, block, argument))).clone())
    }

    fn search(&self, resource: &ResourceChange, block: Block<'a>, argument: &Pattern) -> Sources<'a> {
        let feeds = block.feeds(argument);
        let unknown = feeds.origins.iter().filter(|origin| {
            (self.pending(origin.block).iter()).any(|instance| has_unknown(instance, origin.attribute.as_deref()))
        });
        let read: Vec<_> = unknown.map(|origin| origin.block).unique().collect();
        let mut suspected = Vec::new();
        if !feeds.complete {
            let lists_relevant = !self.facts.plan.relevant_attributes.is_empty();
            suspected = dependencies(resource, self.facts)
                .unwrap_or_else(|| self.relevant().iter().copied().sorted().collect());
            suspected.retain(|other| {
                let matters = !lists_relevant || self.relevant().contains(other);
                matters
                    && *other != block
                    && is_in_reach(*other, block)
                    && !read.contains(other)
                    && !self.pending(*other).is_empty()
            });
        }
        Sources { block, feeds, read, suspected }
    }
}

/// Whether a local beside `block` can read `other`: it sees its module and what is passed into that.
/// The state also lists what the `depends_on` of a module names, which no local can see.
fn is_in_reach<'a>(other: Block<'a>, block: Block<'a>) -> bool {
    for call in block.enclosing_calls() {
        if call.encloses(other) {
            return true;
        }
        let passed = call.feeds("");
        let is_passed = passed.origins.iter().any(|origin| origin.block == other);
        if is_passed || passed.hidden_locals.is_empty() {
            return is_passed;
        }
    }
    true
}

/// Every block that the state says `resource` depends on; `None` if it is not in the state.
pub(crate) fn dependencies<'a>(resource: &ResourceChange, facts: &'a Facts) -> Option<Vec<Block<'a>>> {
    let addresses = facts.index.state(resource.address.as_str())?.depends_on();
    Some(addresses.filter_map(|address| facts.graph().block(&Address::new(address))).collect())
}

/// The blocks that an argument reads or, behind a local, may read.
pub(crate) fn may_read<'a>(feeds: &Feeds<'a>, resource: Option<&ResourceChange>, facts: &'a Facts) -> Vec<Block<'a>> {
    let hidden = resource.filter(|_| !feeds.complete).and_then(|resource| dependencies(resource, facts));
    feeds.origins.iter().map(|origin| origin.block).chain(hidden.into_iter().flatten()).collect()
}

pub(crate) fn has_unknown(resource: &ResourceChange, attribute: Option<&str>) -> bool {
    let after = resource.after();
    // A name that the resource does not have is a key of something that a `for` made from it.
    match attribute.map(|name| after.get(name)).filter(|value| !value.is_absent()) {
        Some(value) => value.has_unknown(),
        // A splat hides which attribute is read, but it is hardly ever the tags.
        None => (after.entries().iter()).any(|(name, value)| value.has_unknown() && !name.starts_with("tags")),
    }
}

/// The path of a change as the graph takes it: up to the first key that would read as several.
pub(crate) fn argument(change: &AttributeChange) -> PatternBuf {
    change.path.keys().take_while(|key| !key.contains(['.', '[', '"', '*'])).join(".").into()
}

/// Whether `change` is an unknown that may be why its resource changes. In a replacement every
/// computed attribute is unknown, so there only one that forces it counts.
pub(crate) fn may_cause(diff: &ResourceDiff, change: &AttributeChange) -> bool {
    change.after.has_unknown() && (change.forces_replacement || diff.resource.action() == Action::Update)
}
