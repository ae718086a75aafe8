//! The functions that conditions have beyond Terraform's. Most ask about the place of a value, not the value.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::Itertools;

use super::world::{Evaluator, Scope, Spot};
use crate::analysis::references::{Meaning, Target};
use crate::expr::{self, Contribution, Stop, Value};
use crate::graph::{Answer, Object};
use crate::knowledge::catalogues::Catalogue;
use crate::plan::Side;
use crate::source::Call;

/// Their names, and how many arguments each takes.
pub(super) const FUNCTIONS: &[(&str, RangeInclusive<usize>)] = &[
    ("address_of", 1..=1),
    ("changed", 1..=1),
    ("changed_attributes", 0..=0),
    ("cidr_contains", 2..=2),
    ("cidr_overlaps", 2..=2),
    ("compare_versions", 2..=2),
    ("is_cidr", 1..=1),
    ("is_ip", 1..=1),
    ("is_known", 1..=1),
    ("is_new", 1..=1),
    ("is_set", 1..=1),
    ("listed_as", 2..=2),
    ("matches", 2..=2),
    ("referrers", 3..=3),
    ("refers_to", 1..=1),
    ("region", 1..=1),
    ("resources", 1..=1),
    ("same", 2..=2),
    ("target", 2..=usize::MAX),
    ("targets", 2..=usize::MAX),
    ("waits_for", 2..=2),
];

/// Those that can differ between two resources with the same values.
const LOOK_AROUND: &[&str] =
    &["address_of", "changed_attributes", "referrers", "refers_to", "region", "same", "target", "targets", "waits_for"];

/// Each of them may look at all the others, as the records of a zone do.
const MOST_REFERRERS: usize = 500;

fn undecided() -> Value {
    Value::undecided(Contribution::Some, Vec::new())
}

fn of_answer(answer: Answer) -> Value {
    match answer {
        Answer::CannotTell => undecided(),
        _ => Value::Bool(answer == Answer::Yes),
    }
}

impl<'c, 'g> Evaluator<'c, 'g> {
    /// `None` if the call is of another function.
    pub(super) fn plan_function(&self, call: &'c Call, scope: &Scope<'c>) -> Option<Value> {
        let name = call.function.as_str();
        FUNCTIONS.iter().find(|(own, _)| *own == name)?;
        let given = self.all(&call.arguments, scope);
        // Where an argument is not set, it refers to nothing in any instance.
        let argument = given.first().and_then(|value| self.spot(value));
        match (name, &argument) {
            ("is_known", Some(spot)) => self.depend_on(spot),
            ("target" | "targets" | "refers_to", Some(spot)) if spot.planned().is_blank() => self.depend_on(spot),
            _ if LOOK_AROUND.contains(&name) => self.depends_on_everything(),
            _ => {}
        }
        let value = match (name, &given[..]) {
            ("is_set", [value]) => Some(self.is_set(value)),
            _ if given.iter().any(Value::is_error) => Some(Value::Error),
            ("is_known", [value]) => self.is_known(value),
            ("changed", [value]) => self.changed(value),
            ("changed_attributes", []) => self.changed_attributes(),
            ("target" | "targets", [argument, types @ ..]) => self.targets(argument, types, name == "target"),
            ("referrers", [object, resource_type, path]) => self.referrers(object, resource_type, path),
            ("resources", [resource_type]) => self.text(resource_type).map(|name| self.conditions.resources(&name)),
            ("refers_to", [argument]) => self.refers_to(argument),
            ("same", [left, right]) => self.same(left, right).map(Value::Bool),
            ("waits_for", [later, earlier]) => self.waits_for(later, earlier).map(of_answer),
            ("is_new", [object]) => self.spot(object).map(|spot| Value::Bool(is_new(spot.object))),
            ("address_of", [object]) => self.spot(object).map(|spot| Value::text(spot.object.address().as_str())),
            ("region", [object]) => self.region(object),
            _ => Some(self.on_texts(name, &given)),
        };
        Some(value.unwrap_or_else(undecided))
    }

    fn text(&self, value: &Value) -> Option<Arc<str>> {
        self.force(value).to_text()
    }

    fn is_set(&self, value: &Value) -> Value {
        if let Some(spot) = self.spot(value) {
            self.note(&spot);
            return of_answer(self.conditions.is_set(&spot));
        }
        match self.force(value) {
            Value::Derived(_) => undecided(),
            forced => Value::Bool(!forced.is_error() && !forced.is_blank()),
        }
    }

    fn is_known(&self, value: &Value) -> Option<Value> {
        match self.spot(value) {
            Some(spot) => Some(Value::Bool(!spot.planned().has_unknown())),
            None if self.unknown_within(value).is_some() => Some(Value::Bool(false)),
            None => self.wholly_known(value).map(|_| Value::Bool(true)),
        }
    }

    fn changed(&self, value: &Value) -> Option<Value> {
        let spot = self.spot(value)?;
        if !spot.object.managed().is_some_and(|change| !change.before().is_null() && !change.after().is_null()) {
            return Some(Value::Bool(false));
        }
        let sides = [Side::Before, Side::After].map(|side| spot.on(side));
        sides.iter().for_each(|side| self.note(side));
        let [before, after] = sides.map(|side| side.planned());
        // The state holds `""`, `false` or `0` where a plan has null.
        let is_same = before.same_as(after) || before.is_unset() && after.is_unset();
        (!after.has_unknown()).then_some(Value::Bool(!is_same))
    }

    fn changed_attributes(&self) -> Option<Value> {
        Some(Value::list(super::judge::changed_attributes(self.subject?).iter().map(|name| Value::text(name))))
    }

    /// An object that was reached from the old side is looked at as it was, too.
    fn reached(&self, object: Object<'g>, side: Side) -> Value {
        let existed = object.managed().is_some_and(|change| !change.before().is_null());
        Spot::whole(self.conditions, object, if existed { side } else { Side::After }).value()
    }

    /// Without source, `other[count.index]` and `other[1 - count.index]` look alike, and no id tells them apart yet.
    fn is_guess(&self, from: Object<'g>, to: Object<'g>) -> bool {
        let block = |object: Object| self.conditions.facts.graph().block(object.address());
        let is_counted = |object: Object| !object.address().key().is_empty() && !object.address().key().contains('"');
        is_new(to)
            && is_counted(from)
            && is_counted(to)
            && block(from).is_none_or(|block| !block.has_source())
            && block(to).is_none_or(|block| block.instances_in(to.address().module().as_ref()).len() > 1)
    }

    fn targets(&self, argument: &Value, types: &[Value], is_one: bool) -> Option<Value> {
        let spot = self.spot(argument)?;
        let path = spot.as_configured()?.path().to_string();
        let of_type = |resource_type: &Value| {
            Some(self.conditions.references.each(spot.object, &path, &self.text(resource_type)?))
        };
        let by_type: Vec<Vec<Meaning>> = types.iter().map(of_type).collect::<Option<_>>()?;
        let objects = by_type.iter().flatten().filter_map(|meaning| meaning.object());
        let objects = objects.filter(|object| !self.is_guess(spot.object, *object)).unique().collect_vec();
        if is_one && objects.is_empty() {
            // An object of another provider, such as a random_password, is never named; it is referred to.
            let (object, _) = self.exact_reference(&spot)?;
            let is_wanted =
                types.iter().any(|name| self.text(name).is_some_and(|name| *name == *object.resource_type()));
            return is_wanted.then(|| self.reached(object, spot.side));
        }
        if is_one {
            let is_alone = by_type.iter().all(|meanings| meanings.iter().all_equal());
            return Some(self.reached(objects.into_iter().exactly_one().ok().filter(|_| is_alone)?, spot.side));
        }
        let length = match self.force(argument) {
            Value::Null => 0,
            Value::Collection(all) => all.items.len(),
            _ => return None,
        };
        let found = objects.into_iter().map(|object| self.reached(object, spot.side));
        Some(Value::list(found.pad_using(length, |_| undecided())))
    }

    fn referrers(&self, object: &Value, resource_type: &Value, path: &Value) -> Option<Value> {
        let spot = self.spot(object)?;
        let found = self.conditions.references.referrers(spot.object, &self.text(resource_type)?, &*self.text(path)?);
        if found.certain.len() > MOST_REFERRERS {
            self.plan().caps.reached(MOST_REFERRERS, "resources that refer to one object in a condition");
            return None;
        }
        (!found.certain.iter().any(|from| self.is_guess(*from, spot.object))).then_some(())?;
        let existed = |object: &Object| spot.side == Side::After || !is_new(*object);
        let objects = found.certain.into_iter().filter(existed).map(|object| self.reached(object, spot.side));
        found.complete.then(|| Value::list(objects))
    }

    /// The object and the attribute that an argument is a plain reference to.
    fn exact_reference(&self, spot: &Spot<'c, 'g>) -> Option<(Object<'g>, String)> {
        let change = spot.object.managed()?;
        let referents = self.conditions.facts.graph().referents(change, spot.as_configured()?.path().to_string());
        let only = referents.all.into_iter().exactly_one().ok().filter(|only| only.certain && only.exact)?;
        Some((only.instance.object(), only.attribute?))
    }

    fn refers_to(&self, argument: &Value) -> Option<Value> {
        let (object, attribute) = self.exact_reference(&self.spot(argument)?)?;
        Some(Value::text(&format!("{}.{attribute}", object.resource_type())))
    }

    fn same(&self, left: &Value, right: &Value) -> Option<bool> {
        let spots = self.spot(left).zip(self.spot(right));
        if let Some((left, right)) =
            spots.as_ref().filter(|(left, right)| left.steps.is_empty() && right.steps.is_empty())
        {
            return Some(left.object == right.object);
        }
        let by_value = self.equal(&self.force(left), &self.force(right));
        let Some((left, right)) = spots.filter(|_| by_value.is_none()) else { return by_value };
        // An id is one object's alone, so another object's differs even while both are unknown.
        let owner = |spot: &Spot<'c, 'g>| {
            let path = spot.as_configured()?.path().to_string();
            let is_id =
                path == "id" || self.exact_reference(spot).is_some_and(|(_, name)| name == "id" || name == path);
            Target::sole(self.conditions.facts.graph(), spot.object, &path)
                .map(|owner| (owner, is_id && path.ends_with("id")))
        };
        match (owner(&left), owner(&right)) {
            (Some(left), Some(right)) if left.0 == right.0 => Some(true),
            (Some((left, true)), Some((right, true))) if left.resource_type() == right.resource_type() => Some(false),
            (Some((new, true)), None) if is_new(new) && right.planned().as_str().is_some() => Some(false),
            (None, Some((new, true))) if is_new(new) && left.planned().as_str().is_some() => Some(false),
            _ => None,
        }
    }

    fn waits_for(&self, later: &Value, earlier: &Value) -> Option<Answer> {
        let (later, earlier) = (self.spot(later)?, self.spot(earlier)?);
        self.note(&earlier);
        if !is_new(earlier.object) {
            return Some(Answer::Yes);
        }
        let block = |spot: Spot<'c, 'g>| self.conditions.facts.graph().block(spot.object.address());
        Some(block(later)?.waits_for(block(earlier)?))
    }

    fn region(&self, object: &Value) -> Option<Value> {
        let spot = self.spot(object)?;
        let (object, values) = (spot.object, spot.outer(0).planned());
        let region = self.conditions.facts.place_at(object.address(), object.resource_type(), values).region()?;
        Some(Value::text(region.as_str()))
    }

    fn on_texts(&self, name: &str, given: &[Value]) -> Value {
        let forced = self.force_all(given);
        let Some(texts) = forced.iter().map(Value::to_text).collect::<Option<Vec<_>>>() else {
            return self.not_converted(&forced, Contribution::All, Vec::new());
        };
        let networks = |a: &str, b: &str| expr::network(a).zip(expr::network(b));
        let result = match (name, &texts[..]) {
            ("matches", [text, pattern]) => match expr::with_pattern(pattern, text, |regex| Ok(regex.is_match(text))) {
                Ok(found) => Some(Value::Bool(found)),
                Err(Stop::TooMuchWork) if !self.burn(usize::MAX) => return undecided(),
                Err(_) => return undecided(),
            },
            ("is_cidr", [text]) => Some(Value::Bool(text.contains('/') && expr::network(text).is_some())),
            ("is_ip", [text]) => Some(Value::Bool(!text.contains('/') && expr::network(text).is_some())),
            ("cidr_contains", [a, b]) => networks(a, b).map(|(a, b)| Value::Bool(a.contains(&b))),
            ("cidr_overlaps", [a, b]) => networks(a, b).map(|(a, b)| Value::Bool(a.contains(&b) || b.contains(&a))),
            ("listed_as", [text, catalogue]) => {
                Catalogue::named(catalogue).map(|names| Value::text(names.spelling_of(text).unwrap_or_default()))
            }
            ("compare_versions", [a, b]) => compare_versions(a, b).map(|order| Value::Number((order as i8).into())),
            _ => None,
        };
        result.unwrap_or(Value::Error)
    }
}

fn is_new(object: Object) -> bool {
    object.managed().is_some_and(|change| change.action().creates())
}

/// By their leading dotted numbers, of which a missing one is 0.
fn compare_versions(left: &str, right: &str) -> Option<Ordering> {
    let numbers = |text: &str| {
        let dotted = text.trim_start_matches('v').split(|one: char| !one.is_ascii_digit() && one != '.').next()?;
        Some(dotted.split('.').map_while(|part| part.parse::<u64>().ok()).collect_vec()).filter(|all| !all.is_empty())
    };
    let pairs = numbers(left)?.into_iter().zip_longest(numbers(right)?).map(|pair| pair.or(0, 0));
    Some(pairs.fold(Ordering::Equal, |order, (left, right)| order.then(left.cmp(&right))))
}
