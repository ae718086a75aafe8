//! Pairs what leaves the state at one address with what arrives at another.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{labels, modules, twins};
use crate::knowledge::identity::{Identity, OnDuplicate};
use crate::plan::Action;
use crate::rules::Severity;
use crate::rules::names::objects::{Claim, Likeness, Objects, Resource, Side, likeness};

/// Where places are not spelt alike, only this many objects of one name are compared one by one.
const MOST_PLACES_COMPARED: usize = 8;

/// One object at two addresses.
pub struct Pair<'a> {
    /// Deleted or forgotten.
    pub old: Resource<'a>,
    /// Created or imported.
    pub new: Resource<'a>,
    pub proof: Proof<'a>,
    /// `None` if it is worth mending only along with others.
    pub severity: Option<Severity>,
    /// The earlier pair whose move is the reason for this one.
    pub follows: Option<usize>,
}

/// What shows that the two are one.
pub enum Proof<'a> {
    /// They have one name; this is the new resource's claim.
    Name(Claim<'a>),
    /// The import has the old resource's id.
    Id,
    /// All their known settings are equal.
    Settings,
    /// They have one `Name` tag, and other settings.
    Label,
    /// They have one address inside a module that moved.
    Module,
}

impl<'a> Pair<'a> {
    /// How the new resource names the object.
    pub fn identity(&self) -> Option<&'a Identity> {
        match &self.proof {
            Proof::Name(claim) => Some(claim.identity),
            _ => None,
        }
    }
}

/// The pairs so far, and who is still alone.
pub struct Pairing<'a> {
    pub pairs: Vec<Pair<'a>>,
    leaving: Vec<Resource<'a>>,
    arriving: Vec<Resource<'a>>,
    /// The first pair of each address.
    paired: HashMap<&'a str, usize>,
    /// New resources whose name is known, and says that they are new.
    pub named: HashSet<&'a str>,
}

impl<'a> Pairing<'a> {
    pub fn add(&mut self, pair: Pair<'a>) {
        for resource in [pair.old, pair.new] {
            self.paired.entry(resource.address.as_str()).or_insert(self.pairs.len());
        }
        self.pairs.push(pair);
    }

    pub fn pair_of(&self, resource: Resource<'a>) -> Option<usize> {
        self.paired.get(resource.address.as_str()).copied()
    }

    /// The deletes that have no pair yet.
    pub fn lone_deletes(&self) -> Vec<Resource<'a>> {
        let deletes = self.leaving.iter().copied().filter(|it| it.action() == Action::Delete);
        deletes.filter(|it| self.pair_of(it).is_none()).collect()
    }

    /// The creates that have no pair yet, and no name that rules one out.
    pub fn lone_creates(&self) -> Vec<Resource<'a>> {
        self.arriving.iter().copied().filter(|it| self.is_lone_create(it)).collect()
    }

    pub fn is_lone_create(&self, resource: Resource<'a>) -> bool {
        resource.action() == Action::Create
            && self.pair_of(resource).is_none()
            && !self.named.contains(resource.address.as_str())
    }
}

/// The pairs of one plan, the surest proofs first.
pub fn find<'a>(objects: &Objects<'_, 'a>) -> Vec<Pair<'a>> {
    let leaving = objects.changed().filter(|it| matches!(it.action(), Action::Delete | Action::Forget)).collect_vec();
    if leaving.is_empty() {
        return Vec::new();
    }
    let created = objects.changed().filter(|it| it.action() == Action::Create);
    let arriving = objects.imported().chain(created).collect_vec();
    if arriving.is_empty() {
        return Vec::new();
    }
    let mut pairing =
        Pairing { pairs: Vec::new(), leaving, arriving, paired: HashMap::default(), named: HashSet::default() };
    by_name(objects, &mut pairing);
    by_imported_id(objects, &mut pairing);
    twins::pair(objects, &mut pairing);
    labels::pair(objects, &mut pairing);
    modules::pair(objects, &mut pairing);
    pairing.pairs
}

fn by_name<'a>(objects: &Objects<'_, 'a>, pairing: &mut Pairing<'a>) {
    let old = pairing.leaving.iter().flat_map(|it| objects.claims(it, Side::Before)).collect_vec();
    let (mut by_object, mut by_name) = (HashMap::<_, VecDeque<_>>::default(), HashMap::<_, Vec<_>>::default());
    for claim in &old {
        by_object.entry((&claim.name, claim.place.clone())).or_default().push_back(claim);
        by_name.entry(&claim.name).or_default().push(claim);
    }
    let mut seen = HashSet::default();
    for new in pairing.arriving.clone() {
        for claim in objects.claims(new, Side::After) {
            if claim.is_known() {
                pairing.named.insert(new.address.as_str());
            }
            let Some(namesakes) = by_name.get(&claim.name) else {
                continue;
            };
            let nearby = namesakes
                .iter()
                .take(MOST_PLACES_COMPARED)
                .copied()
                .filter(|old| pairing.pair_of(old.resource).is_none());
            let exact = namesakes
                .first()
                .and_then(|known| by_object.get_mut(&(&known.name, claim.place.clone())))
                .and_then(VecDeque::pop_front);
            let Some(old) = exact.or_else(|| nearby.max_by_key(|old| likeness(&old.place, &claim.place))) else {
                continue;
            };
            let place = likeness(&old.place, &claim.place);
            if place != Likeness::Different && seen.insert((&old.resource.address, &new.address)) {
                let severity = severity(old, &claim, place);
                pairing.add(Pair { old: old.resource, new, proof: Proof::Name(claim), severity, follows: None });
            }
        }
    }
}

fn severity(old: &Claim, new: &Claim, place: Likeness) -> Option<Severity> {
    let old_object_stays = old.resource.action() == Action::Forget || old.held().is_some();
    let is_imported = new.resource.change.importing.is_some();
    match new.identity.on_duplicate {
        _ if is_imported && old.resource.action() == Action::Forget => None,
        OnDuplicate::Adopted | OnDuplicate::Overwritten if old_object_stays => None,
        OnDuplicate::Allowed if old_object_stays => Some(Severity::Warning),
        _ if new.identity.routine || place == Likeness::Maybe => Some(Severity::Warning),
        _ => Some(Severity::Error),
    }
}

/// An instance or a volume has no name, but once imported it has its id.
fn by_imported_id<'a>(objects: &Objects<'_, 'a>, pairing: &mut Pairing<'a>) {
    let key =
        |it: Resource<'a>| Some((&it.resource_type, it.before().get("id").as_str()?, it.before().get("arn").json()));
    let is_nameless = |it: &Resource<'a>| pairing.pair_of(it).is_none() && !pairing.named.contains(it.address.as_str());
    let imported: HashMap<_, _> =
        objects.imported().filter(is_nameless).filter_map(|it| Some((key(it)?, it))).collect();
    for old in pairing.lone_deletes().into_iter().filter(|_| !imported.is_empty()) {
        if let Some(&new) = key(old).and_then(|key| imported.get(&key)) {
            let severity = Some(if objects.is_routine(old) { Severity::Info } else { Severity::Error });
            pairing.add(Pair { old, new, proof: Proof::Id, severity, follows: None });
        }
    }
}
