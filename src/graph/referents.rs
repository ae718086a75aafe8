//! Which planned instances an argument of an instance refers to.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::arguments::{Found, find};
use super::eval::{Contribution, Evaluator, Scope, Timing, Value};
use super::{Graph, Instance, Object};
use crate::path::Pattern;
use crate::plan::{self, ResourceChange};
use crate::source::{Content, Step};

/// Sifting a large collection anew for each of as many instances would be quadratic.
const MAX_CANDIDATES: usize = 512;

/// An instance that an argument may be made from.
#[derive(Debug, Clone)]
pub struct Referent<'g> {
    pub instance: Instance<'g>,
    /// Its top-level attribute, where that shows.
    pub attribute: Option<String>,
    /// False if it is only one of several that a condition or an index picks among.
    pub certain: bool,
    /// Whether the source shows that the attribute is passed on as it is, not inside a template or a function.
    pub exact: bool,
}

/// The instances that an argument may be made from.
#[derive(Debug, Clone, Default)]
pub struct Referents<'g> {
    /// Each once, in the order of the expression.
    pub all: Vec<Referent<'g>>,
    /// False if there may be others, behind a local or in a `dynamic` block without source.
    pub complete: bool,
}

impl<'g> Referents<'g> {
    /// Those of one resource type, data sources included.
    pub fn of_type(&self, resource_type: &str) -> impl Iterator<Item = &Referent<'g>> {
        self.all.iter().filter(move |referent| referent.instance.block.resource_type() == resource_type)
    }
}

impl Graph<'_> {
    /// Every instance that the argument at `path` of this instance refers to, through variables, outputs,
    /// `each.value` and, with source, locals, conditions, indexes and `dynamic` blocks.
    ///
    /// Without source, `other[count.index]` and `other[each.key]` are taken to mean the instance with the same
    /// key, if `other` has that key or, for `count`, as many instances.
    ///
    /// [`References`](crate::analysis::references::References) says which object the argument means.
    pub fn referents(&self, change: &ResourceChange, path: impl AsRef<Pattern>) -> Referents<'_> {
        let Some((block, scope)) = Scope::with_block(self, &change.address) else { return Referents::default() };
        let path = path.as_ref();
        let (evaluator, names, object) = (Evaluator::new(self, Timing::Now), path.names(), Object::Planned(change));
        let mut leaves =
            Leaves { graph: self, found: Vec::new(), seen: HashSet::default(), complete: !block.may_hide(&names) };
        let element = path.rfind("].").and_then(|end| Some((&path[..=end], object.leaves(&path[..=end]).pop()?)));
        let written = element.and_then(|(outer, element)| {
            let (outer, inner) = names.split_at(Pattern::new(outer).names().len().min(names.len()));
            in_element(&evaluator, &scope, find(block.body(), outer), element, inner)
        });
        match written {
            Some(written) => {
                leaves.complete &= !written.is_empty();
                let certain = leaves.complete && written.len() == 1 && !path.ends_with(']');
                written.iter().flatten().for_each(|value| leaves.collect(value, certain));
            }
            None => {
                // The references of all elements are mixed, so none can be picked by elimination.
                let is_mixed = path.contains('[') && object.leaves(names.join(".")).len() > 1;
                leaves.complete &= !is_mixed;
                let values = find(block.body(), &names).into_iter().flat_map(|it| evaluator.argument(&it, &scope));
                values.collect_vec().iter().for_each(|value| leaves.collect(value, !is_mixed));
            }
        }
        leaves.settle(&object.leaves(path))
    }
}

/// The values at `path` in each of the nested `blocks` that may have become the planned `element`. The blocks of a
/// set are not planned in the order written, so their other arguments tell. `None` if they do not line up.
fn in_element<'g>(
    evaluator: &Evaluator<'g>,
    scope: &Scope<'g>,
    blocks: Vec<Found<'g, '_>>,
    element: plan::Value,
    path: &[&str],
) -> Option<Vec<Vec<Value>>> {
    let mut candidates = Vec::new();
    for Found { content, mut within, .. } in blocks {
        let body = content.body()?;
        // One value for each block that `content` makes.
        let made = evaluator.argument(&Found { content, rest: &[], within: within.clone() }, scope).len();
        if let Content::Dynamic(dynamic) = content {
            within.push(dynamic);
        }
        let column = |found: Found<'g, '_>| {
            evaluator.argument(&Found { within: [&within[..], &found.within].concat(), ..found }, scope)
        };
        let mut fits = vec![true; made];
        for entry in body.entries.iter().filter(|entry| entry.content.body().is_none()) {
            let values = column(Found { content: &entry.content, rest: &[], within: Vec::new() });
            let planned = element.get(&entry.name);
            let text = planned.as_str().or_else(|| planned.as_number().and(planned.json()).map(|it| it.raw().into()));
            for (fits, value) in fits.iter_mut().zip(values) {
                let differs =
                    |own: &str| text.as_ref().map_or(planned.is_unknown(), |it| !it.eq_ignore_ascii_case(own));
                *fits &= !evaluator.force(&value).to_text().is_some_and(|own| differs(&own));
            }
        }
        let columns = find(body, path).into_iter().map(column).collect_vec();
        if made > 1 && columns.iter().any(|column| column.len() != made) {
            return None;
        }
        let row =
            |at: usize| columns.iter().flat_map(|it| if made > 1 { &it[at..=at] } else { &it[..] }).cloned().collect();
        candidates.extend(fits.iter().positions(|fits| *fits).map(row));
    }
    Some(candidates)
}

struct Leaf<'g> {
    instance: Instance<'g>,
    steps: Arc<[Step]>,
    certain: bool,
    exact: bool,
}

struct Leaves<'g> {
    graph: &'g Graph<'g>,
    found: Vec<Leaf<'g>>,
    /// By their addresses in memory, so the values must outlive the walk.
    seen: HashSet<(usize, bool)>,
    complete: bool,
}

impl<'g> Leaves<'g> {
    fn collect(&mut self, value: &Value, certain: bool) {
        let width = match value {
            Value::Collection(all) => all.items.len(),
            Value::Derived(derived) => derived.parts.len(),
            _ => 0,
        };
        match value {
            // A value that many others are made from counts once.
            Value::Collection(all) if !self.seen.insert((Arc::as_ptr(all).addr(), certain)) => {}
            Value::Derived(derived) if !self.seen.insert((Arc::as_ptr(derived).addr(), certain)) => {}
            _ if !certain && width + self.found.len() > MAX_CANDIDATES => {
                self.graph.plan.caps.reached(MAX_CANDIDATES, "objects that one argument picks among");
                self.complete = false;
            }
            Value::Attribute(id, steps) => self.found.push(Leaf {
                instance: self.graph.instance_at(*id),
                steps: steps.clone(),
                certain,
                exact: true,
            }),
            Value::Collection(all) => all.items.iter().for_each(|item| self.collect(item, certain)),
            Value::Derived(derived) => {
                self.complete &= derived.contribution != Contribution::Gap;
                let first = self.found.len();
                derived
                    .parts
                    .iter()
                    .for_each(|part| self.collect(part, certain && derived.contribution == Contribution::All));
                self.found[first..].iter_mut().for_each(|leaf| leaf.exact = false);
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
        for Leaf { instance, steps, certain, exact } in self.found {
            let position = *positions.entry(instance).or_insert(all.len());
            match all.get_mut(position) {
                Some(known) => known.certain |= certain,
                None => all.push(Referent {
                    instance,
                    attribute: steps.first().and_then(Step::name).map(str::to_owned),
                    certain,
                    exact: exact && steps.len() == 1,
                }),
            }
        }
        if all.iter().all(|referent| referent.certain) {
            return Referents { all, complete: self.complete };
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
        Referents { all, complete: self.complete }
    }
}
