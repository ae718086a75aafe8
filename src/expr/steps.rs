//! Steps into values: attributes, indexes and splats.

use super::{Contribution, Evaluator, Knownness, Refinement, Scope, Shape, Value, World};
use crate::source::{Access, Expr, Step};

/// No provider nests its blocks deeper.
const MAX_STEPS: usize = 64;

impl<'e, W: World<'e>> Evaluator<'e, W> {
    pub(super) fn access(&self, base: Value, steps: &'e [Access], scope: &Scope<'e, W::Site>) -> Value {
        steps.iter().fold(base, |value, step| match step {
            Access::Key(Expr::Text(name)) if name.is_ascii() => self.step(&value, &Step::Key(name.to_string().into())),
            Access::Key(key) => self.index(&value, &self.evaluate(key, scope)),
            Access::Splat(inner) => match self.force(&value) {
                Value::Null => Value::list([]),
                forced @ (Value::Derived(_) | Value::Error) => {
                    self.not_decided(&[forced], Contribution::Some, vec![value])
                }
                forced => {
                    let items = forced.as_sequence().unwrap_or(std::slice::from_ref(&value));
                    Value::list(items.iter().map(|item| self.deeper(|| self.access(item.clone(), inner, scope))))
                        .or_its_error()
                }
            },
        })
    }

    pub fn steps(&self, value: Value, steps: &[Step]) -> Value {
        steps.iter().fold(value, |value, step| self.step(&value, step))
    }

    pub fn index(&self, value: &Value, key: &Value) -> Value {
        match self.force(key) {
            Value::Text(name) => self.step(value, &Step::Key(name.to_string().into())),
            ref number if let Some(index) = number.to_index() => self.step(value, &Step::Index(index)),
            Value::Null | Value::Collection(_) => Value::Error,
            key if let Some(name) = key.to_text() => self.step(value, &Step::Key(name.to_string().into())),
            other => {
                self.nullable(self.not_decided(&[other, self.force(value)], Contribution::Some, vec![value.clone()]))
            }
        }
    }

    pub fn step(&self, value: &Value, step: &Step) -> Value {
        match value {
            Value::Attribute(object, steps) if steps.len() < MAX_STEPS => {
                Value::Attribute(*object, steps.iter().chain([step]).cloned().collect())
            }
            Value::Attribute(..) => Value::gap(),
            Value::Collection(collection) => {
                let found = match (collection.shape, step) {
                    (Shape::Map, Step::Index(index)) => collection.get(&index.to_string()),
                    (Shape::Map, Step::Attribute(name) | Step::Key(name)) => collection.get(name),
                    (Shape::List, Step::Index(index)) => collection.items.get(*index),
                    (Shape::List, Step::Key(key)) => {
                        Value::text(key).to_index().and_then(|index| collection.items.get(index))
                    }
                    _ => None,
                };
                found.cloned().unwrap_or(Value::Error)
            }
            Value::Derived(derived) => match (&derived.knownness, derived.contribution, &derived.parts[..]) {
                (Knownness::Known(known), ..) => self.step(known, step),
                (Knownness::Unknown(unknown), ..) => {
                    self.unknown_value(unknown, Refinement::Nothing, Contribution::Some, vec![value.clone()])
                }
                // A lone reference is most likely passed on as it is; a splat has lost its attribute.
                (_, Contribution::Planned, [only]) if let Some(inner) = self.likely_step(only, step) => {
                    Value::undecided(Contribution::Planned, vec![inner])
                }
                _ => Value::undecided(Contribution::Some, vec![value.clone()]),
            },
            _ => Value::Error,
        }
    }

    fn likely_step(&self, value: &Value, step: &Step) -> Option<Value> {
        let inner = self.step(value, step);
        let fits = match (&inner, value) {
            (_, Value::Attribute(..)) => !matches!(self.force(&inner), Value::Error),
            (inner, _) => !matches!(inner, Value::Error),
        };
        fits.then_some(inner)
    }

    /// An element of something unknown may well be null.
    pub(super) fn nullable(&self, value: Value) -> Value {
        match value.unknown() {
            Some(unknown) => self.unknown_value(unknown, Refinement::Nothing, Contribution::All, vec![value.clone()]),
            None => value,
        }
    }
}
