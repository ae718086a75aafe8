//! Which planned instances an argument of an instance refers to.

use foldhash::HashMap;
use itertools::Itertools;

use super::arguments::{find, names};
use super::eval::{Evaluator, Mix, Scope, Timing, Value};
use super::{Block, Graph, Instance};
use crate::plan::{self, Address, ResourceChange};
use crate::source::Step;

/// How often `a.vpc_id = b.vpc_id` is followed on to what `b` refers to.
const MAX_RELAYS: usize = 4;
/// Sifting a large collection anew for each of as many instances would be quadratic.
const MAX_CANDIDATES: usize = 512;

/// An instance that an argument may be made from.
#[derive(Debug, Clone)]
pub struct Referent<'g> {
    /// The resource or data source.
    pub instance: Instance<'g>,
    /// Its top-level attribute, where that shows.
    pub attribute: Option<String>,
    /// False if it is only one of several that a condition or an index picks among.
    pub certain: bool,
}

/// The instances that an argument may be made from.
#[derive(Debug, Clone, Default)]
pub struct Referents<'g> {
    /// Each once, in the order of the expression.
    pub all: Vec<Referent<'g>>,
    /// False if there may be others, behind a local or in a `dynamic` block without source.
    pub complete: bool,
    /// Whether a document that is written out, or text that was not followed, may be chosen in their place.
    pub beside_text: bool,
}

impl<'g> Referents<'g> {
    /// Those of one resource type, data sources included.
    pub fn of_type(&self, resource_type: &str) -> impl Iterator<Item = &Referent<'g>> {
        self.all.iter().filter(move |referent| referent.instance.block.resource_type() == resource_type)
    }
}

impl Graph<'_> {
    /// The one managed instance of `resource_type` that the argument at `path` refers to, if that is certain.
    /// An argument that copies another resource's (`vpc_id = aws_subnet.a.vpc_id`) is followed on.
    /// This reads references; an id that is written out refers to nothing.
    pub fn referent(&self, change: &ResourceChange, path: &str, resource_type: &str) -> Option<&ResourceChange<'_>> {
        let mut referents = self.referents(change, path);
        for _ in 0..MAX_RELAYS {
            match referents.of_type(resource_type).at_most_one().ok()? {
                Some(only) => {
                    return only.instance.change().filter(|change| only.certain && change.is_managed());
                }
                None => {
                    let relay = referents.all.iter().exactly_one().ok().filter(|relay| relay.certain)?;
                    let instance = relay.instance;
                    referents = self.referents_in(
                        instance.block,
                        instance.address(),
                        instance.values(),
                        relay.attribute.as_ref()?,
                    );
                }
            }
        }
        None
    }

    /// Every instance that the argument at `path` of this instance refers to, through variables, outputs,
    /// `each.value` and, with source, locals, conditions, indexes and `dynamic` blocks.
    ///
    /// Without source, `other[count.index]` and `other[each.key]` are taken to mean the instance with the same
    /// key, if `other` has that key or, for `count`, as many instances.
    pub fn referents(&self, change: &ResourceChange, path: &str) -> Referents<'_> {
        let found =
            self.block(&change.address).map(|block| self.referents_in(block, &change.address, change.after(), path));
        found.unwrap_or_default()
    }

    fn referents_in<'g>(
        &'g self,
        block: Block<'g>,
        address: &Address,
        planned: plan::Value,
        path: &str,
    ) -> Referents<'g> {
        let Some(scope) = Scope::of_instance(block, address) else {
            return Referents::default();
        };
        let (evaluator, names) = (Evaluator::new(self, Timing::Now), names(path));
        let mut leaves =
            Leaves { graph: self, found: Vec::new(), complete: !block.may_hide(&names), beside_text: false };
        for found in find(block.body(), &names) {
            evaluator.argument(&found, &scope).iter().for_each(|value| leaves.collect(value, true));
        }
        leaves.settle(&planned.leaves(path))
    }
}

struct Leaf<'g> {
    instance: Instance<'g>,
    steps: std::sync::Arc<[Step]>,
    certain: bool,
}

struct Leaves<'g> {
    graph: &'g Graph<'g>,
    found: Vec<Leaf<'g>>,
    complete: bool,
    beside_text: bool,
}

impl<'g> Leaves<'g> {
    fn collect(&mut self, value: &Value, certain: bool) {
        match value {
            _ if !certain && value.weight() > MAX_CANDIDATES => self.complete = false,
            Value::Attribute(id, steps) => {
                self.found.push(Leaf { instance: self.graph.instance_at(*id), steps: steps.clone(), certain })
            }
            Value::Text(text) => self.beside_text |= text.contains('{'),
            Value::Collection(all) => all.items.iter().for_each(|item| self.collect(item, certain)),
            Value::Derived(derived) => {
                self.complete &= derived.mix != Mix::Gap;
                self.beside_text |= derived.mix == Mix::All && derived.parts.is_empty();
                derived.parts.iter().for_each(|part| self.collect(part, certain && derived.mix == Mix::All));
            }
            _ => {}
        }
    }

    /// Narrows the candidates down by the argument's planned `elements`.
    fn settle(mut self, elements: &[plan::Value]) -> Referents<'g> {
        let any_unknown = elements.iter().any(|element| element.has_unknown());
        let texts = elements.iter().filter_map(|element| element.as_str()).collect_vec();
        let all_texts = texts.len() == elements.len();
        self.found.retain_mut(|leaf| {
            if leaf.certain {
                return true;
            }
            // A splat has lost its attribute, which is an id, an ARN or a name more often than not.
            let values = match &leaf.steps[..] {
                [] => ["id", "arn", "name"].map(|name| leaf.instance.values().get(name)).to_vec(),
                steps => vec![leaf.instance.value_at(steps)],
            };
            let own = values.iter().filter_map(|value| value.as_str()).filter(|text| !text.is_empty()).collect_vec();
            leaf.certain = own.iter().any(|own| texts.contains(own));
            let named = !leaf.steps.is_empty();
            let absent = named
                && all_texts
                && !own.is_empty()
                && !own.iter().any(|own| texts.iter().any(|text| text.contains(&**own)));
            let too_late = named && !any_unknown && values.iter().all(|value| value.is_unknown());
            !(absent || too_late || elements.iter().all(|element| element.is_null()))
        });
        let mut all: Vec<Referent> = Vec::new();
        let mut positions: HashMap<Instance, usize> = HashMap::default();
        for Leaf { instance, steps, certain } in self.found {
            let position = *positions.entry(instance).or_insert(all.len());
            match all.get_mut(position) {
                Some(known) => known.certain |= certain,
                None => all.push(Referent {
                    instance,
                    attribute: steps.first().and_then(Step::name).map(str::to_owned),
                    certain,
                }),
            }
        }
        // As many candidates of a type as there are places to fill leaves no choice, and nor do enough certain ones.
        let kind = |referent: &Referent<'g>| referent.instance.block.resource_type();
        let candidates = all.iter().map(kind).counts();
        let settled = all.iter().filter(|referent| referent.certain).map(kind).counts();
        let places = elements.len();
        all.retain(|referent| {
            referent.certain || !all_texts || settled.get(kind(referent)).is_none_or(|count| *count < places)
        });
        for referent in &mut all {
            referent.certain |= self.complete && candidates.get(kind(referent)).is_some_and(|count| *count <= places);
        }
        Referents { all, complete: self.complete, beside_text: self.beside_text }
    }
}
