//! What arguments point at, whether or not the plan has that object, and an index to join on it.

use foldhash::HashMap;
use itertools::{Itertools, chain};

use super::name::{Name, OWN_NAMES};
use crate::graph::{Block, Graph, Instance, Object, Referent, Written};
use crate::path::{Pattern, PatternBuf};
use crate::plan::{Action, Address, provider_of};

/// How often `a.vpc_id = b.vpc_id` is followed on. Each link of a longer chain would walk all of it.
const MOST_RELAYS: usize = 8;

/// What one value points at.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Target<'g> {
    /// The resource that a reference leads to.
    resource: Option<Object<'g>>,
    /// Whether it may as well be any other instance of that resource's block in that module instance.
    any_instance: bool,
    /// The data source that a reference leads to. It only looks an object up, so two may show the same one.
    lookup: Option<Object<'g>>,
    /// The name that the value holds, then the other names of the resource.
    names: Vec<Name>,
    is_unknown: bool,
}

impl<'g> Target<'g> {
    /// An object that is known only by a name.
    pub fn named(name: Name) -> Self {
        Self { names: vec![name], ..Self::default() }
    }

    pub fn itself(resource: Object<'g>) -> Self {
        Self { resource: Some(resource), names: Name::of(resource.values()), ..Self::default() }
    }

    /// [`Target::along`] for several paths.
    pub fn all(graph: &'g Graph<'g>, from: Object<'g>, paths: &[PatternBuf]) -> Vec<Self> {
        paths.iter().flat_map(|path| Self::along(graph, from, path)).collect()
    }

    /// What the argument at `path` is known to point at. `id` is the resource itself, and `a>b` is `b` of what
    /// `a` points at. A path with braces is a template for [`Name::composed`].
    pub fn along(graph: &'g Graph<'g>, from: Object<'g>, path: impl AsRef<Pattern>) -> Vec<Self> {
        let path = path.as_ref();
        if path.contains('{') {
            let name_at =
                |path: &str| Self::at(graph, from, Pattern::new(path)).into_iter().next()?.names.into_iter().next();
            return Name::composed(path, name_at).map(Self::named).into_iter().collect();
        }
        let (first, rest) = crate::path::first_hop(path);
        let mut targets = Self::at(graph, from, first);
        targets.retain(|target| target.is_referenced() || !target.names.is_empty());
        let Some(rest) = rest else { return targets };
        targets.iter().filter_map(|target| target.resource).flat_map(|next| Self::along(graph, next, rest)).collect()
    }

    /// The one resource that the argument at `path` certainly refers to.
    pub fn sole(graph: &'g Graph<'g>, from: impl Into<Object<'g>>, path: impl AsRef<Pattern>) -> Option<Object<'g>> {
        Self::along(graph, from.into(), path).into_iter().exactly_one().ok()?.resource()
    }

    /// One for each value at `path`, with neither a reference nor a name where the plan does not show them.
    pub(super) fn at(graph: &'g Graph<'g>, from: Object<'g>, path: &Pattern) -> Vec<Self> {
        if path == "id" { vec![Self::itself(from)] } else { Self::follow(graph, from, path, &mut Vec::new()) }
    }

    /// `relays` are the resources on the way here, so that a loop in a broken configuration ends.
    fn follow(graph: &'g Graph<'g>, from: Object<'g>, path: &Pattern, relays: &mut Vec<&'g Address>) -> Vec<Self> {
        let values = from.leaves(path);
        let mut names = Name::all_in(&values);
        let unknowns = values.iter().filter(|value| value.is_unknown()).count();
        let referents = match from {
            Object::Planned(change) if unknowns > 0 || !names.is_empty() => graph.referents(change, path),
            _ => Default::default(),
        };
        let mut targets = Vec::new();
        for referent in plausible(from, referents.all) {
            let object = referent.instance.object();
            let own = if referent.certain { Name::of(object.values()) } else { Vec::new() };
            let mut target = match object.managed() {
                Some(_) => Self { resource: Some(object), any_instance: !referent.certain, ..Self::default() },
                None => Self { lookup: Some(object), ..Self::default() },
            };
            let copied = copied_argument(&referent, path).filter(|_| unknowns > 0 && target.is_referenced());
            if let Some(copied) = copied.filter(|_| !relays.contains(&object.address())) {
                if relays.len() >= MOST_RELAYS {
                    graph.caps().reached(MOST_RELAYS, "resources that copy one argument from each other");
                    continue;
                }
                relays.push(object.address());
                targets.extend(Self::follow(graph, object, Pattern::new(copied), relays));
                relays.pop();
                continue;
            }
            // A known name is the referent's only if the referent bears it; it may be just made from it.
            match names.iter().position(|name| own.iter().any(|own| own.short == name.short)) {
                Some(at) => target.names.push(names.swap_remove(at)),
                None if unknowns > 0 => target.is_unknown = true,
                None => continue,
            }
            target.names.extend(own.into_iter().filter(|_| object.managed().is_some()));
            targets.push(target);
        }
        let explained = targets.iter().filter(|target| target.is_unknown).count();
        if unknowns > 0 && (explained < unknowns || !referents.complete) {
            targets.push(Self { is_unknown: true, ..Self::default() });
        }
        chain!(targets, names.into_iter().map(Self::named)).collect()
    }

    /// The resource that it certainly is.
    pub fn resource(&self) -> Option<Object<'g>> {
        self.resource.filter(|_| !self.any_instance)
    }

    pub(super) fn lookup(&self) -> Option<Object<'g>> {
        self.lookup
    }

    /// The name that the value holds, if it is known.
    pub fn name(&self) -> Option<&Name> {
        self.names.first().filter(|_| !self.is_unknown)
    }

    /// Whether a reference to a resource, not just a name, leads to it.
    pub fn is_referenced(&self) -> bool {
        self.resource.is_some()
    }

    /// Whether both may be one object. References decide where both have one.
    pub fn may_be(&self, other: &Self) -> bool {
        let covers = |a: &Self, b: &Self| a.names.iter().any(|name| name.is_among(&b.names));
        match self.resource.zip(other.resource) {
            Some((a, b)) if self.any_instance || other.any_instance => block_of(a) == block_of(b),
            Some((a, b)) => a == b,
            None => covers(self, other) && covers(other, self),
        }
    }

    /// The keys to file it under, or to look for.
    fn keys(&self, filing: bool) -> Vec<Key<'g>> {
        let mut keys = match self.resource.map(|resource| (Key::Resource(resource), block_of(resource))) {
            Some((_, block)) if self.any_instance && filing => vec![Key::AnyInstance(block)],
            Some((_, block)) if self.any_instance => vec![Key::AnyInstance(block), Key::OneInstance(block)],
            Some((own, block)) if filing => vec![own, Key::OneInstance(block)],
            Some((own, block)) => vec![own, Key::AnyInstance(block)],
            None => Vec::new(),
        };
        for short in self.names.iter().map(|name| &name.short).unique() {
            match (self.is_referenced(), filing) {
                (true, true) => keys.push(Key::NameOfResource(short.clone())),
                (false, false) => keys.extend([Key::Name(short.clone()), Key::NameOfResource(short.clone())]),
                _ => keys.push(Key::Name(short.clone())),
            }
        }
        keys
    }
}

/// Its block in its module instance.
fn block_of(resource: Object<'_>) -> &str {
    resource.address().without_key()
}

/// The referents that can be the object meant: those of the same provider, so not a `random_id` in a name.
/// Of the resources that an index picks among, one stands for its block; a choice between blocks would be a guess.
fn plausible<'g>(from: Object, mut referents: Vec<Referent<'g>>) -> Vec<Referent<'g>> {
    let type_of = |referent: &Referent<'g>| referent.instance.block.resource_type();
    referents.retain(|referent| provider_of(type_of(referent)) == provider_of(from.resource_type()));
    let (kept, unsure): (Vec<_>, Vec<_>) = referents.into_iter().partition(|referent| referent.certain);
    let unsure = unsure.into_iter().filter(|referent| referent.instance.object().managed().is_some());
    let unsure = unsure.unique_by(|referent| referent.instance.block).collect_vec();
    let blocks = unsure.iter().counts_by(type_of);
    chain!(kept, unsure.into_iter().filter(|referent| blocks.get(type_of(referent)) == Some(&1))).collect()
}

/// The referent's own argument, if `path` only copies that: `vpc_id = aws_subnet.a.vpc_id`.
fn copied_argument<'r>(referent: &'r Referent, path: &Pattern) -> Option<&'r str> {
    referent.attribute.as_deref().filter(|attribute| {
        path.rsplit('.').next() == Some(attribute)
            && referent.instance.block.written(attribute) == Written::Expression
            && !OWN_NAMES.contains(attribute)
    })
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'g> {
    Resource(Object<'g>),
    /// Those who point at one certain instance of a block.
    OneInstance(&'g str),
    /// Those who point at some instance of it.
    AnyInstance(&'g str),
    /// Those who have only a name.
    Name(String),
    /// Those who have a reference too.
    NameOfResource(String),
}

/// Resources by what they point at.
#[derive(Default)]
pub struct TargetIndex<'g> {
    entries: Vec<(Target<'g>, Instance<'g>)>,
    /// The positions of the entries of each sort: one block, and one action.
    sorts: HashMap<Key<'g>, Vec<(Sort<'g>, Vec<usize>)>>,
}

type Sort<'g> = (Block<'g>, Option<Action>);

impl<'g> TargetIndex<'g> {
    /// Files `holder` as one that points at `target`. The instances of a block are to be filed together.
    pub fn insert(&mut self, target: Target<'g>, holder: Instance<'g>) {
        let (at, sort) = (self.entries.len(), (holder.block, holder.change().map(|change| change.action())));
        for key in target.keys(true) {
            let sorts = self.sorts.entry(key).or_default();
            match sorts.iter_mut().rev().take_while(|(own, _)| own.0 == sort.0).find(|(own, _)| *own == sort) {
                Some((_, positions)) => positions.push(at),
                None => sorts.push((sort, vec![at])),
            }
        }
        self.entries.push((target, holder));
    }

    /// The resources that may point at `target`, in the order of insertion.
    pub fn find(&self, target: &Target<'g>) -> Vec<Instance<'g>> {
        self.holders(self.sorts_at(target).flatten())
    }

    /// The same, but only the first that is accepted of each block and action, which are ordered alike.
    pub fn find_one_of_each_sort(
        &self,
        target: &Target<'g>,
        accepts: impl Fn(&Target<'g>, Instance<'g>) -> bool,
    ) -> Vec<Instance<'g>> {
        let is_accepted = |at: &usize| accepts(&self.entries[*at].0, self.entries[*at].1);
        self.holders(self.sorts_at(target).filter_map(|mut positions| positions.find(is_accepted)))
    }

    /// How many blocks and actions may point at `target`.
    pub fn sorts(&self, target: &Target<'g>) -> usize {
        target.keys(false).iter().filter_map(|key| self.sorts.get(key)).map(Vec::len).max().unwrap_or_default()
    }

    fn sorts_at(&self, target: &Target<'g>) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let sorts = target.keys(false).into_iter().filter_map(|key| self.sorts.get(&key)).flatten();
        sorts.map(move |(_, positions)| positions.iter().copied().filter(move |at| target.may_be(&self.entries[*at].0)))
    }

    fn holders(&self, positions: impl Iterator<Item = usize>) -> Vec<Instance<'g>> {
        positions.sorted().dedup().map(|at| self.entries[at].1).collect()
    }
}
