//! Which constraints a change breaks.
//!
//! The instances of one block are mostly alike. A constraint that was quiet on the first is evaluated for another
//! only if that differs in an attribute that the evaluation looked at.

use indexmap::IndexSet;

use super::judge::{Case, Conditions, Verdict, changed_attributes};
use super::world::{Input, Spot};
use crate::graph::{Answer, Written};
use crate::knowledge::constraints::{Constraint, Operation, Outcome};
use crate::path::Step;
use crate::plan::{ResourceChange, Side, Value};

/// A constraint, and the first place in a resource that breaks it.
pub(crate) struct Breach<'c, 'g> {
    pub change: &'g ResourceChange<'g>,
    pub constraint: &'c Constraint,
    pub case: Case<'c, 'g>,
}

impl<'g> Conditions<'g> {
    /// `siblings` are instances of one block with one action; if that is an update, of the same attributes.
    pub fn breaches<'c>(
        &'c self,
        siblings: &[&'g ResourceChange<'g>],
        constraints: &[&'c Constraint],
    ) -> Vec<Breach<'c, 'g>> {
        let Some((first, others)) = siblings.split_first().filter(|_| !constraints.is_empty()) else {
            return Vec::new();
        };
        let Some(operation) = Operation::of(first.action()) else { return Vec::new() };
        // An update is judged only where it changes something that the constraint names.
        let changed = (operation == Operation::Update).then(|| changed_attributes(first));
        let is_touched = |constraint: &Constraint| {
            let mut names = changed.iter().flatten().map(|name| &**name).chain(["changed_attributes"]);
            changed.is_none() || names.any(|name| constraint.mentions(name))
        };
        let constraints =
            constraints.iter().copied().filter(|it| is_touched(it) && it.operations().contains(&operation));
        let (mut found, mut names) = (Vec::new(), IndexSet::new());
        let judge = Judge::new(self, first, operation);
        let mut of_first = |constraint: &'c Constraint| {
            let (breach, read) = judge.whole.with_inputs(|| judge.breach(constraint));
            let inputs = read
                .filter(|_| breach.is_none())
                .map(|read| read.into_iter().map(|it| names.insert_full(it).0).collect());
            found.extend(breach);
            (constraint, inputs)
        };
        let judged: Vec<(_, Option<Vec<usize>>)> = constraints.map(&mut of_first).collect();
        if others.is_empty() || judged.is_empty() {
            return found;
        }
        // Two unknowns may differ in whether anything feeds them.
        let block = self.facts.graph().block(&first.address);
        let is_open =
            |name: &str| block.is_none_or(|it| matches!(it.written(name), Written::Expression | Written::CannotTell));
        let sides = |change: &'g ResourceChange<'g>, name: &str| [change.after().get(name), change.before().get(name)];
        let firsts: Vec<_> = names.iter().map(|input: &Input| sides(first, &input.name)).collect();
        // What an unknown argument shows of itself is whether it is set, and how long it is.
        let presence = |change: &'g ResourceChange<'g>, name: &str| {
            let spot = Spot::whole(self, change, Side::After).inner(Step::Attribute(name.to_owned().into()));
            let is_set = self.is_set(&spot);
            (is_set, (is_set == Answer::Yes).then(|| self.written_length(&spot)))
        };
        let varying = |(Input { name, is_inside }, [new, _]): (&Input, &[Value; 2])| {
            (new.is_unknown() && is_open(name)).then(|| (!is_inside).then(|| presence(first, name)))
        };
        let varies: Vec<_> = names.iter().zip(&firsts).map(varying).collect();
        for change in others {
            let differs = |at: usize| {
                let name = &names[at].name;
                sides(change, name).into_iter().zip(firsts[at]).any(|(a, b)| !is_alike(a, b))
                    || varies[at].is_some_and(|firsts| firsts.is_none_or(|it| it != presence(change, name)))
            };
            let differing: Vec<bool> = (0..names.len()).map(differs).collect();
            let judge = Judge::new(self, change, operation);
            let open = judged
                .iter()
                .filter(|(_, inputs)| inputs.as_ref().is_none_or(|read| read.iter().any(|at| differing[*at])));
            found.extend(open.filter_map(|(constraint, _)| judge.breach(constraint)));
        }
        found
    }
}

/// An unknown part of a value that is otherwise known may be fed by anything.
fn is_alike(own: Value, other: Value) -> bool {
    let known = |value: Value| value.is_unknown() || !value.has_unknown();
    own.is_unknown() == other.is_unknown()
        && known(own)
        && known(other)
        && own.json().map(|it| it.raw()) == other.json().map(|it| it.raw())
}

struct Judge<'c, 'g> {
    conditions: &'c Conditions<'g>,
    change: &'g ResourceChange<'g>,
    operation: Operation,
    whole: Case<'c, 'g>,
}

impl<'c, 'g> Judge<'c, 'g> {
    fn new(conditions: &'c Conditions<'g>, change: &'g ResourceChange<'g>, operation: Operation) -> Self {
        Self { conditions, change, operation, whole: conditions.about(change) }
    }

    fn breach(&self, constraint: &'c Constraint) -> Option<Breach<'c, 'g>> {
        let mut broken = breaking(&self.whole, constraint);
        // The service accepted the old values, so a fault that they had too is not this plan's, or none at all.
        let is_made_anew = self.operation == Operation::Replace && constraint.outcome == Outcome::Retired;
        if !broken.is_empty() && self.change.action().has_both_sides() && !constraint.compares_sides() && !is_made_anew
        {
            let old = breaking(&self.conditions.with_new_side(self.change, Side::Before), constraint);
            let is_old = |case: &Case| old.iter().any(|old| old.value().same_as(case.value()));
            let is_worse = broken.len() > old.len();
            broken.retain(|case| is_worse && !is_old(case));
            self.whole.depends_on_everything();
        }
        let case = broken.into_iter().next()?;
        let is_ignored = || {
            let block = self.conditions.facts.graph().block(&self.change.address);
            block.is_some_and(|block| block.ignores_changes(constraint.path()) == Answer::Yes)
        };
        // A diff that is ignored does not come back.
        (constraint.outcome != Outcome::Unsettled || !is_ignored()).then_some(Breach {
            change: self.change,
            constraint,
            case,
        })
    }
}

fn breaking<'c, 'g>(whole: &Case<'c, 'g>, constraint: &'c Constraint) -> Vec<Case<'c, 'g>> {
    let is_broken = |case: &Case<'c, 'g>| {
        constraint.when.iter().all(|when| case.test(when) == Verdict::True)
            && case.test(&constraint.require) == Verdict::False
    };
    match &constraint.for_each {
        Some(path) => whole.elements(path).into_iter().filter(is_broken).collect(),
        None if is_broken(whole) => vec![whole.clone()],
        None => Vec::new(),
    }
}
