//! Objects with their values on both sides of a step: the apply, or what happened outside Terraform.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::drift::DriftOutcome;
use crate::diff::{AttributeChange, ResourceDiff};
use crate::facts::Facts;
use crate::glob;
use crate::path::Pattern;
pub(crate) use crate::plan::Side;
use crate::plan::{Action, Address, Mode, ResourceChange, Value};

/// One object. A side on which it does not exist is null.
#[derive(Clone, Copy)]
pub(crate) struct Transition<'a> {
    pub address: &'a Address,
    pub resource_type: &'a str,
    pub before: Value<'a>,
    pub after: Value<'a>,
    /// `NoOp` also where the object only leaves the state.
    pub action: Action,
    /// What differs, if it has both sides and is among [`Transitions::changed`].
    pub changes: &'a [AttributeChange<'a>],
    /// Its entry in the plan, which leads to its configuration.
    pub planned: Option<&'a ResourceChange<'a>>,
}

impl<'a> Transition<'a> {
    fn of(resource: &'a ResourceChange<'a>, changes: &'a [AttributeChange<'a>]) -> Self {
        let (action, after) = match resource.action() {
            Action::Forget => (Action::NoOp, resource.before()),
            action => (action, resource.after()),
        };
        let (address, resource_type, planned) = (&resource.address, &*resource.resource_type, Some(resource));
        Self { address, resource_type, before: resource.before(), after, action, changes, planned }
    }

    pub fn side(self, side: Side) -> Value<'a> {
        if side == Side::Before { self.before } else { self.after }
    }

    pub fn exists(self, side: Side) -> bool {
        self.action != if side == Side::Before { Action::Create } else { Action::Delete }
    }

    /// Whether the step may change the top-level attribute that `path` starts with.
    pub fn touches(self, path: &Pattern) -> bool {
        let name = path.attribute();
        matches!(self.action, Action::Create | Action::Delete)
            || self.changes.iter().any(|change| glob::fits(name, change.path.attribute()))
    }
}

/// All objects of one step.
pub(crate) struct Transitions<'a> {
    pub facts: &'a Facts<'a>,
    /// Whether the step happened outside Terraform.
    pub is_outside: bool,
    /// Those that the step changes, in the plan's order.
    pub changed: Vec<Transition<'a>>,
}

impl<'a> Transitions<'a> {
    /// What the apply does.
    pub fn planned(facts: &'a Facts<'a>, diffs: &'a [ResourceDiff<'a>]) -> Self {
        let real = diffs.iter().filter(|diff| diff.resource.deposed.is_none() && !diff.spurious);
        let all = real.map(|diff| Transition::of(diff.resource, &diff.attributes));
        Self { facts, is_outside: false, changed: all.filter(|it| it.action != Action::NoOp).collect() }
    }

    /// What happened outside Terraform and outlasts the apply.
    pub fn outside(facts: &'a Facts<'a>, diffs: &[ResourceDiff]) -> Self {
        let lasting =
            facts.drift(diffs).iter().filter(|it| matches!(it.outcome, DriftOutcome::Kept | DriftOutcome::Deleted));
        let changed = lasting.map(|it| Transition { planned: None, ..Transition::of(it.resource, &it.changes) });
        Self { facts, is_outside: true, changed: changed.collect() }
    }

    /// The objects of the wanted types, changed or not, by type.
    pub fn by_type(&self, is_wanted: impl Fn(&str) -> bool) -> HashMap<&'a str, Vec<Transition<'a>>> {
        let mut verdicts = HashMap::<&str, bool>::default();
        let mut is_wanted = |name: &'a str| *verdicts.entry(name).or_insert_with(|| is_wanted(name));
        let mut all = self.changed.iter().copied().filter(|it| is_wanted(it.resource_type)).collect_vec();
        let changed: HashSet<_> = all.iter().map(|it| it.address).collect();
        let resting = |address, resource_type, values| {
            let (before, after, action) = (values, values, Action::NoOp);
            Transition { address, resource_type, before, after, action, changes: &[], planned: None }
        };
        if self.is_outside {
            let state = self.facts.plan.prior_state.iter().filter(|it| it.mode == Mode::Managed);
            let others = state.filter(|it| is_wanted(&it.resource_type) && !changed.contains(&it.address));
            all.extend(others.map(|it| resting(&it.address, &it.resource_type, it.values())));
        } else {
            let types = self.facts.index.types().iter().filter(|name| is_wanted(name));
            let others = types.flat_map(|name| self.facts.index.of_type(name));
            let others = others.filter(|it| it.deposed.is_none() && !changed.contains(&it.address));
            all.extend(others.map(|it| resting(&it.address, &it.resource_type, it.before())));
        }
        let mut by_type = HashMap::<_, Vec<_>>::default();
        all.into_iter().for_each(|it| by_type.entry(it.resource_type).or_default().push(it));
        by_type
    }
}
