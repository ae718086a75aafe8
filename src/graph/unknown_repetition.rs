//! Whether a `count` or a `for_each` is unknown while Terraform plans, and what makes it so.

use std::rc::Rc;
use std::sync::Arc;

use super::eval::{Evaluator, Late, Mix, Place, Scope, Shape, Timing, Value};
use super::instances::Key;
use super::trace::{Reading, Tracer};
use super::{Block, BlockKind, Feeds, Hop, Instance, Origin, Repetition};
use crate::json::Kind;
use crate::plan::Action;
use crate::source::{Expr, Reference, Step, Subject};

/// How many instances of an origin are searched for an instance key.
const KEY_SEARCH: usize = 64;

/// A `count` or `for_each` that Terraform cannot evaluate.
#[derive(Debug, Clone)]
pub struct UnknownRepetition<'g> {
    /// `count` or `for_each`.
    pub argument: &'static str,
    /// The block that the unknown value comes from.
    pub origin: Block<'g>,
    /// The way there, such as `count <- var.x <- local.y <- aws_vpc.main.id`.
    pub chain: String,
    /// Whether that leads through a local, of which the plan has no record.
    pub through_local: bool,
    /// Whether the expression itself was evaluated. Otherwise this is inferred from references and instance keys.
    pub evaluated: bool,
}

enum Verdict {
    Known,
    Late(Late),
    Unsure,
}

impl<'g> Block<'g> {
    /// Why its `count` or `for_each` is unknown, now or in a new environment.
    ///
    /// Without source, [`Timing::Now`] only says that it has no instances and reads a pending value.
    /// That is a failure only in a plan that is known to have failed.
    pub fn unknown_repetition(self, timing: Timing) -> Option<UnknownRepetition<'g>> {
        let argument = if self.shows_repetition()? == Repetition::Count {
            "count"
        } else {
            "for_each"
        };
        let planned = Tracer::argument(self, argument, Reading::PlanOnly);
        if planned.origins.is_empty() && (planned.inputs.complete || !self.graph.source.is_used()) {
            return None;
        }
        let feeds = self.feeds(argument);
        if feeds.origins.is_empty() {
            return None;
        }
        let mut places = self.graph.places(self.module()).into_iter();
        places.find_map(|place| {
            Question {
                block: self,
                argument,
                timing,
                feeds: &feeds,
                place,
            }
            .answer()
        })
    }

    /// Whether the plan lacks an instance that it must have: the block, or else a module call around it,
    /// has no `count` or `for_each`, or one that is known not to be empty. Only the source can show that.
    pub fn is_left_out(self) -> bool {
        let is_constant = |name| {
            self.planned()
                .value(name)
                .is_none_or(|expr| !matches!(expr, Expr::Opaque(_)))
        };
        if self.kind() != BlockKind::Resource
            || self.has_instances()
            || !is_constant("count")
            || !is_constant("for_each")
        {
            return false;
        }
        let (graph, evaluator) = (self.graph, Evaluator::new(self.graph, Timing::Now));
        let lacks = |place: &Rc<Place>| {
            evaluator
                .keys(self, place)
                .is_some_and(|keys| !keys.is_empty())
        };
        let is_there = |call: Block| {
            call.has_instances() || call.has_source() && call.repetition() == Repetition::Single
        };
        self.has_source()
            && self.enclosing_calls().all(is_there)
            && graph.places(self.module()).iter().any(lacks)
    }
}

struct Question<'q, 'g> {
    block: Block<'g>,
    argument: &'static str,
    timing: Timing,
    feeds: &'q Feeds<'g>,
    place: Rc<Place>,
}

impl<'g> Question<'_, 'g> {
    fn evaluator(&self) -> Evaluator<'g> {
        Evaluator::new(self.block.graph, self.timing)
    }

    fn keys(&self) -> Vec<&'g Key> {
        let (block, graph) = (self.block, self.block.graph);
        match block.called() {
            Some(_) => graph
                .module_keys(&self.place.call_address(block.name()))
                .iter()
                .take(KEY_SEARCH)
                .collect(),
            None => block
                .instances_in(&self.place.address)
                .take(KEY_SEARCH)
                .map(Instance::key)
                .collect(),
        }
    }

    fn answer(&self) -> Option<UnknownRepetition<'g>> {
        if self.timing == Timing::Now && !self.keys().is_empty() {
            return None;
        }
        let (origin, attribute, evaluated) = match (self.verdict(), self.timing) {
            (Verdict::Known, _) => return None,
            (Verdict::Late(late), _) => self
                .origin_of(&late)
                .map(|(origin, attribute)| (origin, attribute, true))?,
            (Verdict::Unsure, Timing::Now) => (self.pending_origin()?.clone(), None, false),
            (Verdict::Unsure, Timing::FromScratch) if self.argument == "count" => {
                (self.tested_origin()?, None, false)
            }
            (Verdict::Unsure, Timing::FromScratch) => self
                .origin_of_keys()
                .map(|(origin, name)| (origin, Some(name), false))?,
        };
        let added = attribute
            .filter(|_| origin.attribute.is_none())
            .map(|name| format!(".{name}"))
            .unwrap_or_default();
        Some(UnknownRepetition {
            argument: self.argument,
            origin: origin.block,
            chain: format!("{} <- {}{added}", self.argument, origin.chain()),
            through_local: origin.via.iter().any(|hop| hop.text.starts_with("local.")),
            evaluated,
        })
    }

    fn verdict(&self) -> Verdict {
        let evaluator = self.evaluator();
        let Some(value) = evaluator.repetition(self.block, self.argument, &self.place) else {
            return Verdict::Unsure;
        };
        let forced = evaluator.force(&value);
        match (&forced, forced.as_collection()) {
            (_, Some(all)) if all.shape == Shape::Map => Verdict::Known,
            (_, _) if let Some(late) = evaluator.late_within(&forced) => Verdict::Late(late),
            (_, Some(all))
                if all
                    .items
                    .iter()
                    .any(|item| matches!(evaluator.force(item), Value::Derived(_))) =>
            {
                Verdict::Unsure
            }
            (Value::Derived(_), _) => Verdict::Unsure,
            _ => Verdict::Known,
        }
    }

    /// The origin that is the late attribute, or else the nearest that passes it on.
    fn origin_of(&self, late: &Late) -> Option<(Origin<'g>, Option<String>)> {
        let block = self.block.graph.instance_at(late.instance).block;
        let attribute = late.steps.first().and_then(Step::name);
        let origins = || self.feeds.origins.iter();
        let own = || origins().filter(|origin| origin.block == block);
        match own()
            .find(|origin| origin.attribute.as_deref() == attribute)
            .or_else(|| own().find(|origin| origin.attribute.is_none()))
        {
            Some(origin) => Some((origin.clone(), attribute.map(str::to_owned))),
            None => origins()
                .find(|origin| origin.block.waits_for(block) == super::Answer::Yes)
                .map(|origin| (origin.clone(), None)),
        }
    }

    fn pending_origin(&self) -> Option<&Origin<'g>> {
        let is_pending = |origin: &Origin| {
            origin
                .block
                .instances()
                .any(|instance| match &origin.attribute {
                    Some(name) => instance.values().get(name).has_unknown(),
                    None => instance.change().is_some_and(|change| {
                        change.action().creates() || change.action() == Action::Read
                    }),
                })
        };
        let pending = || {
            self.feeds
                .origins
                .iter()
                .filter(|origin| is_pending(origin))
        };
        pending()
            .find(|origin| origin.attribute.is_some())
            .or_else(|| pending().next())
    }

    /// An instance key that is a generated attribute of an origin, and nothing that the configuration says.
    fn origin_of_keys(&self) -> Option<(Origin<'g>, String)> {
        let keys: Vec<Arc<str>> = self
            .keys()
            .into_iter()
            .filter_map(|key| Value::of_key(key).to_text())
            .collect();
        let evaluator = self.evaluator();
        let in_instance = |instance: Instance<'g>| {
            let is_own_key =
                |text: &str| matches!(instance.key(), Key::Name(name) if **name == *text);
            let is_key = |text: &str| {
                !is_own_key(text)
                    && keys
                        .iter()
                        .any(|key| **key == *text || text.len() >= 12 && key.contains(text))
            };
            let matching = instance
                .values()
                .entries()
                .into_iter()
                .filter(|(_, value)| {
                    value
                        .items()
                        .into_iter()
                        .chain([*value])
                        .any(|item| item.as_str().is_some_and(|text| is_key(&text)))
                });
            let is_late = |name: &str| {
                evaluator
                    .force(&Value::Attribute(
                        instance.id(),
                        Arc::new([Step::Attribute(name.to_owned())]),
                    ))
                    .late()
                    .is_some()
            };
            let (late, known): (Vec<_>, Vec<_>) = matching
                .map(|(name, _)| name.into_owned())
                .partition(|name| is_late(name));
            // Of equal attributes, `id` is the one that people use.
            late.into_iter()
                .filter(|_| known.is_empty())
                .max_by_key(|name| name == "id")
        };
        self.feeds.origins.iter().find_map(|origin| {
            let name = origin
                .block
                .instances()
                .take(KEY_SEARCH)
                .find_map(in_instance)?;
            Some((origin.clone(), name))
        })
    }

    /// Without source: a reference of `count` that comes down to one late attribute and is not a collection
    /// around it. `x != ""` fails and `length([x])` does not, and the plan shows both alike.
    fn tested_origin(&self) -> Option<Origin<'g>> {
        let Some(Expr::Opaque(references)) = self.block.body().value("count") else {
            return None;
        };
        let instances = self.keys().len();
        // Beside other references it may be in the branch that is not taken.
        if instances == 0
            && references
                .iter()
                .any(|reference| reference.subject != references[0].subject)
        {
            return None;
        }
        references.iter().find_map(|reference| {
            let feeds = Feeds::new(
                self.block.graph,
                Arc::new(Tracer::reference(self.block, reference)),
            );
            let [origin] = &feeds.origins[..] else {
                return None;
            };
            let evaluator = self.evaluator();
            let value = passed_on(evaluator.reference(reference, &Scope::at(&self.place)));
            let Value::Attribute(id, steps) = &value else {
                return None;
            };
            let is_list =
                self.block.graph.instance_at(*id).value_at(steps).kind() == Some(Kind::Array);
            let is_wrapped = !is_list
                && (instances > 1
                    || origin
                        .via
                        .iter()
                        .any(|hop| self.is_collection(hop, reference)));
            (feeds.complete && !is_wrapped && evaluator.force(&value).late().is_some())
                .then(|| origin.clone())
        })
    }

    /// Whether a variable or output is a collection, going by its name, its default and its other uses.
    fn is_collection(&self, hop: &Hop, tested: &Reference) -> bool {
        let graph = self.block.graph;
        let is_plural = hop.text.ends_with('s')
            && !["ss", "us", "dns", "alias"]
                .iter()
                .any(|end| hop.text.ends_with(end));
        let named_so = is_plural
            || ["_list", "_map", "_set", "config", "configuration"]
                .iter()
                .any(|end| hop.text.ends_with(end));
        let Some(name) = hop.text.strip_prefix("var.") else {
            return named_so;
        };
        let declared = graph.tree()[hop.module].module.variables.get(name);
        if let Some(constraint) = declared
            .and_then(|variable| variable.constraint)
            .filter(|json| json.raw() != "\"dynamic\"")
        {
            return constraint.kind() != Kind::String;
        }
        if let Some(default) = declared
            .and_then(|variable| variable.default)
            .filter(|json| !json.is_null())
        {
            return matches!(default.kind(), Kind::Array | Kind::Object);
        }
        let subject = Subject::Variable(name.to_owned());
        named_so
            || !tested.steps.is_empty() && tested.subject == subject
            || graph
                .blocks_in(hop.module)
                .any(|block| uses_as_collection(block, &subject))
    }
}

/// What a chain of lone references comes down to.
fn passed_on(value: Value) -> Value {
    match &value {
        Value::Derived(derived)
            if let (Mix::Planned, [only]) = (derived.mix, &derived.parts[..]) =>
        {
            passed_on(only.clone())
        }
        _ => value,
    }
}

fn uses_as_collection(block: Block, variable: &Subject) -> bool {
    block.planned().entries.iter().any(|entry| {
        let mut references = Vec::new();
        entry
            .content
            .each_reference(&mut |reference| references.push(reference));
        let own = || {
            references
                .iter()
                .filter(|reference| reference.subject == *variable)
        };
        let is_indexed = || {
            references.len() == 2
                && references
                    .iter()
                    .any(|reference| reference.subject == Subject::CountIndex)
        };
        own().next().is_some()
            && (entry.name == "for_each"
                || own().any(|reference| !reference.steps.is_empty())
                || is_indexed())
    })
}
