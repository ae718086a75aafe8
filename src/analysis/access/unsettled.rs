//! Grants that look new only because a part of them is not known until the apply.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;

use super::cover::{Cover, Test, may_be_same};
use super::grant::{Grant, Terms};
use crate::analysis::transitions::Transitions;
use crate::graph::Answer;
use crate::plan::Action;
use crate::redact::UNKNOWN;

/// Drops the actions of `added` whose unknown parts stand where its resource had known ones, unless they may come from a new
/// object. `vanished` gives the grants that the step no longer spells out.
pub(super) fn drop_from<'a>(
    added: &mut Vec<Arc<Grant<'a>>>,
    vanished: impl FnOnce() -> Vec<Arc<Grant<'a>>>,
    step: &Transitions<'a>,
) {
    if !added.iter().any(|grant| has_unknown(grant)) {
        return;
    }
    let vanished = vanished();
    let (vanished, graph) = (Cover::new(&vanished, step.facts), || step.facts.graph());
    let (mut created, mut verdicts) = (None, HashMap::default());
    let mut reads_nothing_new = |grant: &Grant| {
        let created = created.get_or_insert_with(|| {
            let new = step.changed.iter().filter(|it| it.action == Action::Create);
            new.filter_map(|it| graph().block(it.address)).unique().collect_vec()
        });
        graph().block(grant.address).is_some_and(|block| {
            *verdicts.entry(block).or_insert_with(|| created.iter().all(|new| block.waits_for(*new) == Answer::No))
        })
    };
    added.retain_mut(|grant| {
        if !has_unknown(grant) || vanished.of_resource(grant).is_empty() || !reads_nothing_new(grant) {
            return true;
        }
        let mut actions = grant.may.texts.clone();
        for old in vanished.of_resource(grant) {
            let left = vanished.beyond(&Arc::new(settled(grant, old)), Test::Same);
            actions.retain(|action| left.iter().any(|part| part.may.texts.contains(action)));
            if left.is_empty() || actions.is_empty() && !grant.may.texts.is_empty() {
                return false;
            }
        }
        *grant = Arc::new(Grant { may: grant.may.with(actions), ..Grant::clone(grant) });
        true
    });
}

fn has_unknown(grant: &Grant) -> bool {
    !grant.holder.is_passing
        && (grant.who.texts.iter().chain(&grant.on.texts).any(|text| text == UNKNOWN)
            || grant.conditions.iter().any(|it| it.values.has_unknown))
}

/// The grant if its unknown parts come out as `old` had them.
fn settled<'a>(grant: &Grant<'a>, old: &Grant<'a>) -> Grant<'a> {
    let terms = |own: &Terms<'a>, old: &Terms| {
        let texts =
            own.texts.iter().flat_map(|it| if it == UNKNOWN { &old.texts[..] } else { std::slice::from_ref(it) });
        own.with(texts.cloned().collect())
    };
    let may_stay =
        grant.conditions.len() == old.conditions.len() && grant.conditions.iter().zip(&old.conditions).all(may_be_same);
    let conditions = if may_stay { &old.conditions } else { &grant.conditions }.clone();
    Grant { who: terms(&grant.who, &old.who), on: terms(&grant.on, &old.on), conditions, ..grant.clone() }
}
