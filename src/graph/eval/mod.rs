//! Evaluates expressions as far as the plan and the source allow, for one instance at a time.
//!
//! It serves two questions: which instance a value comes from, and whether Terraform knows the value
//! while it plans. Whatever is not modelled comes out as "unsure", which never causes a finding.

mod arguments;
mod attributes;
mod collections;
mod convert;
mod functions;
mod operators;
mod references;
mod scope;
mod steps;
mod value;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(super) use attributes::looks_like_id;
pub(super) use scope::{Place, Scope};
pub(super) use value::{Late, Mix, Shape, Value};
use value::{Reading, Refinement};

use super::Graph;
use super::memo::Memo;
use crate::plan::Version;
use crate::source::{Expr, For, Subject};

/// The steps allowed for one question or one named value.
const FUEL: usize = 100_000;
const MAX_DEPTH: usize = 120;

/// Which plan a value is unknown in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Timing {
    /// This one.
    Now,
    /// The first plan of a new environment with the same variables.
    FromScratch,
}

/// Values by module instance and by the address in memory of what defines them.
#[derive(Default)]
pub(super) struct Cache(Memo<(Timing, Arc<str>, usize), Value>);

pub(super) struct Evaluator<'g> {
    graph: &'g Graph<'g>,
    timing: Timing,
    fuel: Cell<usize>,
    depth: Cell<usize>,
}

impl<'g> Evaluator<'g> {
    pub fn new(graph: &'g Graph<'g>, timing: Timing) -> Self {
        Self { graph, timing, fuel: Cell::new(FUEL), depth: Cell::new(0) }
    }

    fn is_before(&self, version: Version) -> bool {
        self.graph.plan.version().is_some_and(|own| own < version)
    }

    /// Whether there was that much fuel left.
    fn burn(&self, steps: usize) -> bool {
        let left = self.fuel.get().checked_sub(steps);
        self.fuel.set(left.unwrap_or(0));
        left.is_some()
    }

    fn deeper(&self, compute: impl FnOnce() -> Value) -> Value {
        if self.depth.get() >= MAX_DEPTH || !self.burn(1) {
            return Value::gap();
        }
        self.depth.update(|depth| depth + 1);
        let value = compute();
        self.depth.update(|depth| depth - 1);
        value
    }

    /// Computes what `definition` comes to at `address` only once, and on fuel of its own.
    fn once<T>(&self, address: &Arc<str>, definition: &T, compute: impl FnOnce() -> Value) -> Value {
        self.graph.values.0.get((self.timing, Arc::clone(address), std::ptr::from_ref(definition).addr()), || {
            let fuel = self.fuel.replace(FUEL);
            let value = self.deeper(compute);
            self.fuel.set(fuel);
            value
        })
    }

    pub fn evaluate(&self, expr: &'g Expr, scope: &Scope<'g>) -> Value {
        // `aws_subnet.all[*].id` is the same for each of a thousand instances.
        let repeated = scope.instance.is_some() || scope.binds_names();
        if repeated && matches!(expr, Expr::Access(..) | Expr::Call(_)) && is_same_for_all(expr) {
            return self.shared(expr, &Scope::at(&scope.place));
        }
        self.deeper(|| self.compute(expr, scope))
    }

    /// An expression that has one value in a module instance.
    fn shared(&self, expr: &'g Expr, scope: &Scope<'g>) -> Value {
        self.once(&scope.place.address, expr, || self.compute(expr, scope))
    }

    fn all(&self, exprs: &'g [Expr], scope: &Scope<'g>) -> Vec<Value> {
        exprs.iter().map(|expr| self.evaluate(expr, scope)).collect()
    }

    fn compute(&self, expr: &'g Expr, scope: &Scope<'g>) -> Value {
        match expr {
            Expr::List(items) => Value::list(self.all(items, scope)),
            Expr::Object(pairs) => self.object(
                pairs.iter().map(|(key, value)| (self.evaluate(key, scope), self.evaluate(value, scope))).collect(),
            ),
            Expr::Template(parts) => self.template(self.all(parts, scope)),
            Expr::Reference(reference) => self.reference(reference, scope),
            Expr::Opaque(references) => self.planned_expression(references, scope),
            Expr::Name(name) => scope.bound(name).cloned().unwrap_or_else(Value::gap),
            Expr::Access(base, steps) => self.access(self.evaluate(base, scope), steps, scope),
            Expr::Call(call) => self.call(call, scope),
            Expr::Unary(operator, operand) => self.unary(*operator, self.evaluate(operand, scope)),
            Expr::Binary(operator, operands) => {
                self.binary(*operator, operands.each_ref().map(|side| self.evaluate(side, scope)))
            }
            Expr::Conditional(parts) => self.conditional(parts, scope),
            Expr::For(each) => self.for_expr(each, scope),
            Expr::Null => Value::Null,
            Expr::Bool(flag) => Value::Bool(*flag),
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text) => Value::text(text),
        }
    }

    fn for_expr(&self, each: &'g For, scope: &Scope<'g>) -> Value {
        let collection = self.evaluate(&each.collection, scope);
        let bind = |key: Value, value: Value| {
            let inside = scope.binding(&each.value_name, value);
            each.key_name.as_ref().map_or(inside.clone(), |name| inside.binding(name, key))
        };
        let forced = self.force(&collection);
        let Some(all) = forced.as_collection().filter(|all| self.burn(all.items.len())) else {
            let any = self.evaluate(&each.value, &bind(Value::gap(), Value::unsure(Mix::Some, vec![collection])));
            return self.undecided(&[forced], Mix::Some, vec![any]);
        };
        let (mut conditions, mut pairs) = (Vec::new(), Vec::new());
        for (key, value) in all.pairs() {
            let inside = bind(key, value.clone());
            let condition =
                each.condition.as_ref().map_or(Value::Bool(true), |test| self.force(&self.evaluate(test, &inside)));
            if condition.to_bool() != Some(false) {
                conditions.extend(condition.to_bool().is_none().then_some(condition));
                let key = each.key.as_ref().map_or(Value::Null, |key| self.evaluate(key, &inside));
                pairs.push((key, self.evaluate(&each.value, &inside)));
            }
        }
        match (&each.key, each.groups) {
            _ if !conditions.is_empty() => {
                self.undecided(&conditions, Mix::Some, pairs.into_iter().map(|pair| pair.1).collect())
            }
            (None, _) => Value::list(pairs.into_iter().map(|pair| pair.1)),
            (Some(_), false) => self.object(pairs),
            (Some(_), true) => self.keyed(pairs, |entries| {
                let mut groups: BTreeMap<Arc<str>, Vec<Value>> = BTreeMap::new();
                entries.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
                Value::map(groups.into_iter().map(|(key, values)| (key, Value::list(values))))
            }),
        }
    }

    fn object(&self, pairs: Vec<(Value, Value)>) -> Value {
        self.keyed(pairs, Value::map)
    }

    /// One key that is not known leaves the whole of a map unknown.
    fn keyed(&self, pairs: Vec<(Value, Value)>, build: impl FnOnce(Vec<(Arc<str>, Value)>) -> Value) -> Value {
        let (keys, values): (Vec<Value>, Vec<Value>) =
            pairs.into_iter().map(|(key, value)| (self.force(&key), value)).unzip();
        match keys.iter().map(Value::to_text).collect::<Option<Vec<_>>>() {
            Some(keys) => build(keys.into_iter().zip(values).collect()),
            None => self.undecided(&keys, Mix::Some, values),
        }
    }

    /// The result of an operation that needs all of `needed`, which are forced, and was not computed.
    fn undecided(&self, needed: &[Value], mix: Mix, parts: Vec<Value>) -> Value {
        if needed.iter().any(|value| matches!(value, Value::Error)) {
            return Value::Error;
        }
        match needed.iter().find_map(Value::late) {
            Some(late) => self.late_value(late, Refinement::NotNull, mix, parts),
            None => Value::unsure(mix, parts),
        }
    }

    fn late_value(&self, cause: &Late, refinement: Refinement, mix: Mix, parts: Vec<Value>) -> Value {
        let refinement = if self.is_before(Version(1, 6, 0)) { Refinement::Nothing } else { refinement };
        Value::derived(Reading::Late(Late { refinement, ..cause.clone() }), mix, parts)
    }
}

fn is_same_for_all(expr: &Expr) -> bool {
    let mut same = true;
    match expr {
        Expr::Name(_) | Expr::Opaque(_) => return false,
        Expr::Reference(reference) => {
            return !matches!(reference.subject, Subject::EachKey | Subject::EachValue | Subject::CountIndex);
        }
        _ => expr.each_operand(&mut |operand| same = same && is_same_for_all(operand)),
    }
    same
}
