//! Drift that is none: an object shows what other resources of the state did to it.

use std::iter::repeat;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::groups::{Groups, by_key};
use super::reverted_drift::content;
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::graph::Answer;
use crate::json::{Json, Kind};
use crate::knowledge::ownership::Ownership;
use crate::path::{self, Step};
use crate::plan::{Address, Mode, ResourceChange, Value};

type ByParent<'a> = Groups<Vec<Json<'a>>, Value<'a>>;

/// The state's objects that manage a part of another, by claim, type and the parent that they name.
#[derive(Default)]
pub(crate) struct Echoes<'a> {
    state: Option<Groups<&'a str, Value<'a>>>,
    rivals: HashMap<(*const Ownership, &'a str), ByParent<'a>>,
    /// Each list is read once, however many of its elements drifted.
    elements: HashMap<(&'a Address, String), Vec<Value<'a>>>,
}

impl<'a> Echoes<'a> {
    /// Whether the object only shows what other resources of the state did to it, as a role shows its attachments.
    pub fn explain(
        &mut self,
        change: &AttributeChange<'a>,
        owner: &'a ResourceChange<'a>,
        facts: &'a Facts<'a>,
    ) -> bool {
        let claims = facts.knowledge.ownership.get(&owner.resource_type).into_iter().flat_map(|row| &row.0);
        let claims = claims.filter(|claim| claim.attribute.covers(&change.path)).collect_vec();
        if claims.is_empty() {
            return false;
        }
        let rivals = claims
            .iter()
            .flat_map(|&claim| self.rivals(claim, owner, facts).into_iter().map(move |it| (claim, it)))
            .collect_vec();
        if rivals.iter().any(|(claim, _)| claim.entry.is_empty()) {
            return true;
        }
        let (old, new) = (owner.before().get(change.path.attribute()), owner.after().get(change.path.attribute()));
        if new.kind() == Some(Kind::Object) || old.kind() == Some(Kind::Object) {
            let key = change.path.keys().nth(1);
            let named = rivals.iter().flat_map(|(claim, rival)| claim.entry.values().flat_map(|it| texts(*rival, it)));
            return named.into_iter().any(|it| Some(&*it) == key);
        }
        let is_made = |entry: Value| is_made_by(entry, &rivals);
        match change.path.0.get(1) {
            // What an owner does not list itself is another resource's to lose, and that one's drift says so.
            _ if change.after.is_blank() => facts.graph().is_set(owner, change.path.attribute()) == Answer::No,
            Some(Step::Index(at)) => {
                let list = (&owner.address, change.path.attribute().to_owned());
                is_made(self.elements.entry(list).or_insert_with(|| new.items()).get(*at).copied().unwrap_or_default())
            }
            Some(step) => is_made(new.step(step)),
            None => new.kind() == Some(Kind::Array) && new.items().into_iter().all(is_made),
        }
    }

    fn rivals(&mut self, claim: &'a Ownership, owner: &'a ResourceChange<'a>, facts: &'a Facts<'a>) -> Vec<Value<'a>> {
        let state = self.state.get_or_insert_with(|| {
            let managed = facts.plan.prior_state.iter().filter(|it| it.mode == Mode::Managed);
            by_key(managed.map(|it| (&*it.resource_type, it.values())))
        });
        let mut found = Vec::new();
        for name in &claim.rivals {
            let by_parent = self.rivals.entry((claim, name)).or_insert_with(|| {
                let rivals = state.get(&**name).into_iter().flatten().copied().filter(|it| claim.when.holds(*it));
                by_key(rivals.flat_map(|it| parents(it, claim.parent.values()).into_iter().zip(repeat(it))))
            });
            let own = parents(owner.after(), claim.parent.keys());
            found.extend(own.iter().filter_map(|it| by_parent.get(it)).flatten());
        }
        found
    }
}

/// Whether rivals account for all of an entry. The service merges rules that differ only in their sources.
fn is_made_by(entry: Value, rivals: &[(&Ownership, Value)]) -> bool {
    let (mut own, mut made) = (HashSet::default(), HashSet::default());
    for (claim, rival) in rivals {
        let pairs = claim.entry.iter().map(|(ours, theirs)| (texts(entry, ours), texts(*rival, theirs))).collect_vec();
        own.extend(pairs.iter().flat_map(|(ours, _)| ours.clone()));
        if pairs.iter().all(|(ours, theirs)| ours.is_empty() || ours.iter().any(|it| theirs.contains(it))) {
            made.extend(pairs.into_iter().flat_map(|(_, theirs)| theirs));
        }
    }
    !rivals.is_empty() && own.is_subset(&made)
}

fn texts(values: Value, part: &path::Part) -> Vec<String> {
    let found = part.paths().flat_map(|path| if path == "." { vec![values] } else { values.leaves(path) });
    found.filter_map(content).map(|json| json.raw().trim_matches('"').to_owned()).collect()
}

/// Each way in which the attributes in `parts` name a parent.
fn parents<'a>(values: Value<'a>, parts: impl Iterator<Item = &'a path::Part>) -> Vec<Vec<Json<'a>>> {
    let values =
        |part: &'a path::Part| part.paths().flat_map(|path| values.leaves(path)).filter_map(content).collect_vec();
    parts.map(values).filter(|values| !values.is_empty()).multi_cartesian_product().collect()
}
