//! A standalone resource that is deleted because its entry moved into the parent's own list.

use itertools::Itertools;

use super::judgement::{Listed, declares_inline};
use super::{Contest, contests};
use crate::graph::Answer;
use crate::knowledge::ownership::Style;
use crate::plan::Action;
use crate::rules::names::objects::terms::Term;
use crate::rules::names::objects::{Objects, Resource};

/// The parent shows no change, since the entry exists. The delete then removes it.
pub struct Absorbed<'a> {
    pub owner: Resource<'a>,
    pub attribute: &'a str,
    pub deleted: Vec<Resource<'a>>,
    /// False if `ignore_changes` could be why the parent lists the entry.
    pub is_certain: bool,
}

pub fn absorbed<'a>(objects: &Objects<'_, 'a>) -> Vec<Absorbed<'a>> {
    let deleted =
        objects.changed().filter(|it| it.action() == Action::Delete).into_group_map_by(|it| &*it.resource_type);
    let mut found = Vec::new();
    for contest in if deleted.is_empty() { Vec::new() } else { contests(objects) } {
        let Some(deleted) = deleted
            .get(contest.rival_type)
            .filter(|_| contest.ownership.style == Style::Inline && contest.may_be_declared())
        else {
            continue;
        };
        let (deleted, staying) =
            (contest.by_parent(deleted.iter().copied()), contest.by_parent(objects.survivors(contest.rival_type)));
        for owner in objects.survivors(contest.owner_type).filter(|it| !it.action().creates()) {
            // Other rivals that stay show `ignore_changes` at work.
            let keys = contest.owner_keys(owner).into_iter().filter(|key| !staying.contains_key(key));
            found.extend(keys.filter_map(|key| judge(&contest, owner, deleted.get(&key)?)));
        }
    }
    found
}

fn judge<'a>(contest: &Contest<'_, '_, 'a>, owner: Resource<'a>, deleted: &[Resource<'a>]) -> Option<Absorbed<'a>> {
    let (cx, ownership) = (contest.objects.cx, contest.ownership);
    let attribute = ownership.attribute.as_str();
    if owner.after().at(attribute).is_unset() || !declares_inline(cx, ownership, owner) {
        return None;
    }
    let listed = Listed::by_owner(ownership, owner.after()).keys;
    let entries = |rival| Listed::by_rival(ownership, rival).keys;
    let deleted = deleted
        .iter()
        .copied()
        .filter(|&it| ownership.entry.is_empty() || !entries(it).is_disjoint(&listed))
        .collect_vec();
    let first = entries(deleted.first()?);
    let is_referred_to = || {
        let referents = cx.graph().referents(owner, attribute).all;
        let mut arns = referents.iter().filter_map(|it| it.instance.values().get("arn").as_str());
        arns.any(|arn| first.contains(&vec![Term::Text(arn.to_ascii_lowercase().into())]))
    };
    let is_certain = cx.graph().block(&owner.address)?.ignores_changes(attribute) == Answer::No || is_referred_to();
    Some(Absorbed { owner, attribute, deleted, is_certain })
}
