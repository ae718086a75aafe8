//! The permissions and firewall rules that a step adds and removes.
//!
//! Grants are compared by holder, not by resource, so one that moves between statements or resources is no change.

mod concerns;
mod cover;
mod documents;
mod grant;
mod holders;
mod reader;
mod traffic;
mod unsettled;

use std::sync::Arc;

use foldhash::HashSet;
use foldhash::fast::RandomState;
use itertools::Itertools;

pub(crate) use concerns::{Concern, Widening};
pub(crate) use grant::{Grant, Terms, is_unknown};

use super::Lazy;
use super::transitions::Transitions;
use crate::diff::ResourceDiff;
use crate::facts::Facts;
use concerns::Judge;
use cover::{Cover, Test};

/// What one step does to access.
#[derive(Default)]
pub(crate) struct Access<'a> {
    pub added: Vec<Arc<Grant<'a>>>,
    pub removed: Vec<Arc<Grant<'a>>>,
    pub widenings: Vec<Widening<'a>>,
}

impl<'a> Facts<'a> {
    /// What the apply does to access. Takes the plan's own diffs.
    pub(crate) fn access(&'a self, diffs: &'a [ResourceDiff<'a>]) -> &'a Access<'a> {
        self.analyses.access.get(|| compare(&Transitions::planned(self, diffs)))
    }

    /// What was done to access outside Terraform, and outlasts the apply.
    pub(crate) fn outside_access(&'a self, diffs: &[ResourceDiff]) -> &'a Access<'a> {
        self.analyses.outside_access.get(|| compare(&Transitions::outside(self, diffs)))
    }
}

fn compare<'a>(step: &Transitions<'a>) -> Access<'a> {
    let [before, after] = reader::read(step);
    let [old, new] = [&before, &after].map(|side| Cover::new(side.moving.iter().chain(&side.standing), step.facts));
    let beyond = |grants: &[Arc<Grant<'a>>], cover: &Cover<'_, 'a>, test| {
        let distinct = grants.iter().unique_by_with_hasher(|it| (&it.holder.key, it.content()), RandomState::default());
        distinct.flat_map(|it| cover.beyond(it, test)).collect_vec()
    };
    let (mut added, removed) = (beyond(&after.moving, &old, Test::Same), beyond(&before.moving, &new, Test::MayBeSame));

    // Where the plan does not show who holds a grant on both sides, one that goes and comes unchanged has moved.
    let is_loose = |grant: &&Arc<Grant>| grant.holder.is_passing || grant.holder.noun == reader::UNATTACHED;
    let widenings = {
        let [came, went] =
            [&added, &removed].map(|it| it.iter().filter(is_loose).map(|it| it.content()).collect::<HashSet<_>>());
        let is_by_hand = step.is_outside;
        let gone = Cover::new(&removed, step.facts);
        let judge = Judge { facts: step.facts, removed: &gone, is_by_hand, own_accounts: Lazy::default() };
        let allowed = added.iter().filter(|it| !(it.denies || is_loose(it) && went.contains(&it.content())));
        let allowed = allowed.flat_map(|it| old.beyond(it, Test::Includes)).filter_map(|it| judge.allowance(&it));
        let denied = removed.iter().filter(|it| it.denies && !it.is_traffic() && !it.holder.is_passing);
        let denied = denied.filter(|it| !(is_loose(it) && came.contains(&it.content())));
        let lifted = denied.flat_map(|it| no_longer_denied(it, &new));
        let lifted = lifted.map(|grant| Widening {
            concern: Concern::DenyRemoved,
            grant: Arc::unwrap_or_clone(grant),
            replaces: Vec::new(),
        });
        allowed.chain(lifted).collect()
    };
    unsettled::drop_from(&mut added, || beyond(&before.moving, &new, Test::Same), step);
    Access { added, removed, widenings }
}

/// A Deny whose conditions only get other values still stands. One that gets further conditions forbids less.
fn no_longer_denied<'a>(old: &Arc<Grant<'a>>, new: &Cover<'_, 'a>) -> Vec<Arc<Grant<'a>>> {
    let is_as_wide = |it: &&Grant| it.conditions.len() <= old.conditions.len() && new.overlaps(it, old);
    let stands = new.about(old, Test::Includes).iter().any(is_as_wide);
    new.beyond(old, if stands { Test::IncludesUnconditionally } else { Test::Includes })
}
