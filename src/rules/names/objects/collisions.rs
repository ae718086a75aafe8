//! Several resources that stand for one object after the apply.

use foldhash::HashSet;
use itertools::Itertools;

use super::holders::{Holder, Holders};
use super::settings::{Settings, agrees};
use super::{Claim, Objects, Resource, Side, configured, same};
use crate::knowledge::identity::{Identity, OnDuplicate};
use crate::plan::{Action, Address};

/// The resources that claim one object.
pub struct Collision<'a> {
    /// The first whose change brings the collision about, or rewrites the object.
    pub subject: Claim<'a>,
    /// The others; never empty.
    pub others: Vec<Resource<'a>>,
}

/// The collisions that this plan has a part in, among the identities that `concerns` accepts.
pub fn find<'a>(objects: &Objects<'_, 'a>, concerns: impl Fn(&Identity) -> bool) -> Vec<Collision<'a>> {
    let mut subjects = Vec::new();
    let is_setting = |it: &Resource| objects.identities(&it.resource_type).iter().any(Identity::is_setting);
    let rewritten = objects.changed().filter(is_setting);
    let renamed = objects.changed_in_name().filter(|it| !is_setting(it));
    let active = rewritten
        .chain(renamed)
        .filter(|it| it.action().writes() && (it.change.importing.is_none() || it.action().creates()));
    for resource in active.chain(objects.imported()) {
        if !objects.identities(&resource.resource_type).iter().any(&concerns) {
            continue;
        }
        let mut claims = objects.claims(resource, Side::After);
        if resource.action().has_both_sides() && resource.change.importing.is_none() {
            let before = objects.claims(resource, Side::Before);
            let kept: HashSet<_> = before.iter().map(|claim| &claim.name).collect();
            claims.retain(|claim| claim.identity.is_setting() || !kept.contains(&claim.name));
        }
        subjects.extend(claims.into_iter().filter(|claim| concerns(claim.identity) && !is_listing(claim.identity)));
    }
    let mut holders = Holders::of(objects, &subjects);
    let collide = |subject: &'_ Claim<'a>, holders: Vec<Holder<'a>>| {
        let others = holders.iter().filter(|it| !is_listing(it.identity) && !same(it.resource, subject.resource));
        let others = others.map(|it| it.resource).dedup_by(|a, b| same(a, b)).collect_vec();
        (!others.is_empty()).then(|| Collision { subject: subject.clone(), others })
    };
    subjects.iter().filter_map(|subject| collide(subject, std::mem::take(holders.of_object(subject)?))).collect()
}

/// A grant that an authoritative list repeats, or a service that is enabled twice: no fault.
fn is_listing(identity: &Identity) -> bool {
    identity.repeatable && identity.on_duplicate == OnDuplicate::Adopted
}

impl<'a> Collision<'a> {
    pub fn addresses(&self) -> impl Iterator<Item = &'a Address> {
        std::iter::once(self.subject.resource).chain(self.others.iter().copied()).map(|it| &it.address)
    }

    /// Whether all are instances of one block.
    pub fn is_in_one_block(&self) -> bool {
        self.addresses().map(Address::block).all_equal()
    }

    /// Whether all are known to write the same settings.
    pub fn agrees(&self, objects: &Objects<'_, 'a>) -> bool {
        let subject = self.subject.resource;
        let names = |argument: &str| self.subject.identity.parts().any(|part| part.paths().contains(&argument));
        let is_settled = |resource: Resource<'a>| {
            let mut unknown = resource.after().entries().into_iter().filter(|(_, value)| value.is_unknown());
            unknown.all(|(argument, _)| names(&argument) || !configured::may_set(objects.cx, resource, &argument))
        };
        let writes_the_same = |other: &Resource<'a>| {
            let theirs = Settings::of(other.after());
            let mut ours = subject.after().entries().into_iter();
            is_settled(other)
                && ours.all(|(argument, value)| {
                    argument == "id" || names(&argument) || agrees(value, theirs.get(&argument))
                })
        };
        is_settled(subject) && self.others.iter().all(writes_the_same)
    }

    /// Whether the fault is that settings overwrite each other, rather than that a name repeats.
    pub fn is_between_owners(&self, objects: &Objects<'_, 'a>) -> bool {
        let identity = self.subject.identity;
        let is_rewrite = self.subject.resource.action() == Action::Update;
        identity.is_setting()
            && (identity.name.is_empty() || ((is_rewrite || !self.is_in_one_block()) && !self.agrees(objects)))
    }
}
