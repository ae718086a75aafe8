//! Finds who stands for some objects after the apply, without reading every unchanged resource.

use foldhash::{HashMap, HashSet};
use memchr::memmem::Finder;

use super::terms::{Key, Term};
use super::{Claim, Name, Objects, Resource, Side};
use crate::json::Json;
use crate::knowledge::identity::{Attribute, Comparison, Identity, Part};
use crate::plan::Action;

/// The claims on each sought object, in the plan's order for each type.
pub struct Holders<'a>(HashMap<Name<'a>, HashMap<Key<'a>, Vec<Claim<'a>>>>);

impl<'a> Holders<'a> {
    pub fn of(objects: &Objects<'_, 'a>, sought: &[Claim<'a>]) -> Self {
        let mut holders = Self(HashMap::default());
        // By kind: the first terms of all that is sought, and those that an existing object can have.
        let mut first_terms = HashMap::<_, (HashSet<_>, HashSet<_>)>::default();
        for claim in sought.iter().filter(|claim| !claim.place.contains(&Term::Untold)) {
            holders.0.entry(claim.name.clone()).or_default().entry(claim.place.clone()).or_default();
            let (all, existing) = first_terms.entry(claim.name.kind).or_default();
            let first = claim.name.key.first().unwrap_or(&Term::UNSET);
            all.insert(first);
            existing.extend(first.text().filter(|_| claim.is_known()));
        }
        for &resource_type in objects.cx.index.types().iter().filter(|_| !sought.is_empty()) {
            for identity in objects.identities(resource_type) {
                let Some((all, existing)) = first_terms.get(identity.kind.as_deref().unwrap_or(resource_type)) else {
                    continue;
                };
                let sieve = Sieve::new(identity, existing);
                let candidates =
                    objects.survivors(resource_type).filter(|it| it.action() != Action::NoOp || sieve.passes(it));
                for claim in
                    candidates.flat_map(|it| objects.claims_as(it, Side::After, identity, |term| all.contains(term)))
                {
                    holders.claims_mut(&claim).into_iter().for_each(|claims| claims.push(claim.clone()));
                }
            }
        }
        holders
    }

    /// The claims on the object that `claim` is on.
    pub fn claims_mut(&mut self, claim: &Claim<'a>) -> Option<&mut Vec<Claim<'a>>> {
        self.0.get_mut(&claim.name)?.get_mut(&claim.place)
    }
}

/// A text search that rules most unchanged resources out by the first part of their name.
struct Sieve<'s> {
    wanted: &'s HashSet<&'s str>,
    compare: Comparison,
    /// The attribute, and its key as JSON text. `None` where a part is not one attribute.
    search: Option<(&'s Attribute, Finder<'static>)>,
}

impl<'s> Sieve<'s> {
    fn new(identity: &'s Identity, wanted: &'s HashSet<&'s str>) -> Self {
        let search = match identity.name.iter().chain(&identity.within).next().map(Part::attributes) {
            Some([only]) => {
                let key = format!("\"{}\"", only.path.rsplit('.').next().unwrap_or_default());
                Some((only, Finder::new(&key).into_owned()))
            }
            _ => None,
        };
        Self { wanted, compare: identity.compare, search }
    }

    /// False only if the resource cannot have a wanted name.
    fn passes(&self, resource: Resource) -> bool {
        let (Some((attribute, finder)), false) = (&self.search, self.wanted.is_empty()) else {
            return !self.wanted.is_empty();
        };
        let raw = resource.after().json().map_or("", Json::raw);
        finder.find_iter(raw.as_bytes()).any(|at| {
            let rest = raw.get(at + finder.needle().len()..).unwrap_or_default();
            let value = rest.trim_ascii_start().strip_prefix(':').map(str::trim_ascii_start);
            match value.and_then(|value| value.strip_prefix('"')?.split_once('"')) {
                Some((text, _)) if !text.contains('\\') => {
                    self.wanted.contains(&*super::terms::normalized(text.into(), attribute, self.compare))
                }
                _ => value.is_some_and(|value| !value.starts_with("null")),
            }
        })
    }
}
