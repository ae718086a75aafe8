//! Finds the pairs of the `ownership` table that meet on one parent.

mod judgement;
mod strangers;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

pub use judgement::Harm;
use judgement::Owner;
pub use strangers::strangers;

use super::objects::terms::{self, Key, Term};
use super::objects::{Objects, Resource, configured, same};
use crate::knowledge::identity::{Comparison, Conditions, Identity, Part};
use crate::knowledge::ownership::Ownership;
use crate::plan::Action;

/// One finding on a parent is enough, and judging every owner of one parent would be quadratic.
const MOST_OWNERS_JUDGED: usize = 8;

/// An owner that removes, or will remove, what its rivals manage.
pub struct Rivalry<'a> {
    pub owner: Resource<'a>,
    pub ownership: &'a Ownership,
    /// Never empty.
    pub rivals: Vec<Resource<'a>>,
    pub harm: Harm,
}

/// The rivalries in which this plan writes one side.
pub fn find<'a>(objects: &Objects<'_, 'a>) -> Vec<Rivalry<'a>> {
    let table = &objects.cx.knowledge.ownership;
    let written: HashSet<&str> = objects
        .changed()
        .filter(|it| it.action().writes())
        .map(|it| &*it.resource_type)
        .collect();
    let patterns = table
        .keys()
        .filter_map(|key| Some((key, key.split_once('*')?)))
        .collect_vec();
    let mut found = Vec::new();
    for &owner_type in objects.cx.index.types() {
        let by_pattern = patterns.iter().filter_map(|&(key, (start, end))| {
            Some((
                table.get(key)?,
                owner_type.strip_prefix(start)?.strip_suffix(end)?,
            ))
        });
        let Some((row, star)) = table
            .get(owner_type)
            .map(|row| (row, ""))
            .into_iter()
            .chain(by_pattern)
            .next()
        else {
            continue;
        };
        for ownership in &row.0 {
            for rival_type in ownership
                .rivals
                .iter()
                .map(|rival| rival.replace('*', star))
            {
                let rival_writes = written.contains(rival_type.as_str());
                if (rival_writes || written.contains(owner_type))
                    && !objects.cx.index.of_type(&rival_type).is_empty()
                {
                    let identity = objects.identities(owner_type).first();
                    found.extend(
                        Contest {
                            objects,
                            ownership,
                            identity,
                        }
                        .judge(owner_type, &rival_type, rival_writes),
                    );
                }
            }
        }
    }
    found
}

/// One entry of the table, on one plan.
struct Contest<'o, 'c, 'a> {
    objects: &'o Objects<'c, 'a>,
    ownership: &'a Ownership,
    /// The owner's, which says where a parent that goes by name is.
    identity: Option<&'a Identity>,
}

impl<'a> Contest<'_, '_, 'a> {
    fn judge(&self, owner_type: &str, rival_type: &str, rival_writes: bool) -> Vec<Rivalry<'a>> {
        let candidates = self
            .objects
            .survivors(owner_type)
            .filter(|it| rival_writes || it.action().writes());
        let mut owners = candidates
            .filter_map(|it| Owner::new(self.objects, self.ownership, it))
            .collect_vec();
        if owners.is_empty() {
            return Vec::new();
        }
        owners.sort_by_key(|owner| {
            (
                owner.resource.action() != Action::Update,
                owner.resource.action() == Action::NoOp,
            )
        });
        let mut rivals = HashMap::<_, Vec<_>>::default();
        let no_conditions = Conditions::new();
        for rival in self.objects.survivors(rival_type) {
            if terms::satisfies(rival.after(), &self.ownership.when, &no_conditions) {
                self.rival_keys(rival, owner_type)
                    .into_iter()
                    .for_each(|key| rivals.entry(key).or_default().push(rival));
            }
        }
        let mut judged = HashMap::<_, usize>::default();
        let mut found = Vec::new();
        for owner in owners {
            for key in self.owner_keys(owner.resource) {
                let Some((key, met)) = rivals.get_key_value(&key) else {
                    continue;
                };
                let times = judged.entry(key).or_default();
                if *times < MOST_OWNERS_JUDGED {
                    let verdict = owner.against(
                        met.iter()
                            .copied()
                            .filter(|rival| !same(rival, owner.resource)),
                    );
                    *times += if verdict.is_some() {
                        MOST_OWNERS_JUDGED
                    } else {
                        1
                    };
                    found.extend(verdict.map(|(harm, rivals)| Rivalry {
                        owner: owner.resource,
                        ownership: self.ownership,
                        rivals,
                        harm,
                    }));
                }
            }
        }
        found
    }

    /// The parts that tie the two: the owner's, and the rival's.
    fn ties(&self) -> Vec<(&'a Part, &'a Part)> {
        match self.identity.filter(|_| self.ownership.parent.is_empty()) {
            Some(identity) => identity
                .name
                .iter()
                .chain(&identity.within)
                .map(|part| (part, part))
                .collect(),
            None => self.ownership.parent.iter().collect(),
        }
    }

    /// A new owner is known both by its name and as the target of a reference.
    fn owner_keys(&self, owner: Resource<'a>) -> Vec<Key<'a>> {
        let mut keys = self.keys(owner, self.ties().into_iter().map(|(own, _)| own));
        keys.extend(
            owner
                .action()
                .creates()
                .then(|| vec![Term::IdOf(owner.address.as_str()), Term::Untold]),
        );
        keys
    }

    fn rival_keys(&self, rival: Resource<'a>, owner_type: &str) -> Vec<Key<'a>> {
        let theirs = self.ties().into_iter().map(|(_, theirs)| theirs);
        let mut unknown = theirs
            .clone()
            .flat_map(Part::paths)
            .filter(|path| rival.after().at(path).is_unknown());
        let referent = unknown.find_map(|path| {
            configured::referent(self.objects.cx, rival, path)
                .filter(|it| it.resource_type == owner_type)
        });
        match referent {
            Some(owner) => vec![vec![Term::IdOf(owner.address.as_str()), Term::Untold]],
            None => self.keys(rival, theirs),
        }
    }

    fn keys(&self, resource: Resource<'a>, parts: impl Iterator<Item = &'a Part>) -> Vec<Key<'a>> {
        let values = resource.after();
        let compare = self
            .identity
            .map_or(Comparison::Exact, |identity| identity.compare);
        let mut choices = parts
            .map(|part| self.objects.parent_terms(resource, values, part, compare))
            .collect_vec();
        if choices
            .first()
            .is_some_and(|terms| terms.contains(&Term::UNSET))
        {
            return Vec::new();
        }
        let is_by_id = self
            .ownership
            .parent
            .keys()
            .flat_map(Part::paths)
            .any(|path| matches!(path, "id" | "arn" | "url"));
        if let Some(identity) = self
            .identity
            .filter(|identity| !is_by_id && identity.scope.is_some())
        {
            match self
                .objects
                .place(resource, values, identity)
                .filter(|place| !place.contains(&Term::Untold))
            {
                Some(place) => choices.extend(place.into_iter().map(|term| vec![term])),
                None => return Vec::new(),
            }
        }
        terms::combinations(choices)
    }
}
