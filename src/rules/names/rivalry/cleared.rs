//! An authoritative resource whose delete also clears what its rivals manage.

use foldhash::HashSet;
use itertools::Itertools;

use super::judgement::Listed;
use super::{Contest, contests};
use crate::plan::Action;
use crate::rules::groups::grouped;
use crate::rules::names::objects::{Objects, Resource};
use crate::rules::{Finding, Severity};

pub fn cleared(objects: &Objects) -> Vec<Finding> {
    let deleted =
        objects.changed().filter(|it| it.action() == Action::Delete).into_group_map_by(|it| &*it.resource_type);
    let mut harmed = Vec::new();
    for contest in if deleted.is_empty() { Vec::new() } else { contests(objects) } {
        let Some(owners) = deleted.get(contest.owner_type).filter(|_| contest.ownership.cleared_on_delete) else {
            continue;
        };
        let mut rivals = contest.by_parent(objects.survivors(contest.rival_type));
        // An owner that only changes its address is a missing `moved` block.
        let moved: HashSet<_> = objects.survivors(contest.owner_type).flat_map(|it| contest.owner_keys(it)).collect();
        for &owner in owners {
            let keys = contest.owner_keys(owner).into_iter().filter(|key| !moved.contains(key));
            let met = keys.filter_map(|key| rivals.remove(&key)).flatten();
            harmed.extend(unlisted(&contest, owner, met).map(|rival| (&owner.address, (owner, rival))));
        }
    }
    grouped(harmed).iter().filter_map(|group| finding(group)).collect()
}

/// A rival that the owner lists stands for the same object, which is reported as such.
fn unlisted<'a>(
    contest: &Contest<'_, '_, 'a>,
    owner: Resource<'a>,
    rivals: impl Iterator<Item = Resource<'a>>,
) -> impl Iterator<Item = Resource<'a>> {
    let ownership = contest.ownership;
    let listed = Listed::by_owner(ownership, owner.before()).keys;
    rivals.filter(move |&rival| Listed::by_rival(ownership, rival).keys.is_disjoint(&listed))
}

fn finding(group: &[(Resource, Resource)]) -> Option<Finding> {
    let &(owner, rival) = group.iter().min_by_key(|(_, rival)| rival.action() != Action::NoOp)?;
    let (severity, message) = match rival.action() {
        Action::NoOp => (Severity::Error, format!("this delete also removes what {} manages", rival.address)),
        _ => (Severity::Warning, format!("this delete may come last, and remove what {} writes", rival.address)),
    };
    let finding = Finding::new(severity, &owner.address, message)
        .related(group.iter().map(|(_, rival)| &rival.address))
        .cause(format!("{} is authoritative: its delete clears entries that it does not list", owner.resource_type))
        .fix("drop it from the state instead, with a removed block or terraform state rm");
    Some(finding)
}
