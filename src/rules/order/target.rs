//! The objects that arguments point at, known by reference or by name, and an index to join on them.

use foldhash::HashMap;
use itertools::{Itertools, chain};

use super::name::Name;
use crate::graph::{Block, Graph, Instance, Referent, Written};
use crate::plan::Value;

/// The attributes by which others name a resource.
const OWN_NAMES: [&str; 6] = ["id", "arn", "name", "bucket", "function_name", "project_id"];

/// How often `a.vpc_id = b.vpc_id` is followed on.
const MAX_RELAYS: usize = 3;

/// What an argument points at.
#[derive(Clone)]
pub struct Target<'g> {
    object: Option<Object<'g>>,
    names: Vec<Name>,
}

#[derive(Clone, Copy)]
struct Object<'g> {
    instance: Instance<'g>,
    /// False if it may be any instance of that block in that module instance.
    certain: bool,
}

impl<'g> Object<'g> {
    fn family(self) -> Family<'g> {
        (self.instance.block, self.instance.address().module())
    }
}

/// A block in one module instance.
type Family<'g> = (Block<'g>, &'g str);

impl<'g> Target<'g> {
    /// An object that is known only by a name.
    pub fn named(name: &str) -> Self {
        Self { object: None, names: vec![Name::new(name)] }
    }

    /// A resource of the plan.
    pub fn itself(instance: Instance<'g>) -> Self {
        let names = OWN_NAMES.iter().flat_map(|path| Name::all_at(instance.values(), path));
        Self { object: Some(Object { instance, certain: true }), names: names.collect() }
    }

    /// What the arguments at `paths` point at. `id` is the resource itself, and `a>b` is `b` of what `a` points at.
    pub fn all(graph: &'g Graph<'g>, from: Instance<'g>, paths: &[String]) -> Vec<Self> {
        paths.iter().flat_map(|path| Self::along(graph, from, path)).collect()
    }

    /// [`Target::all`] for one path.
    pub fn along(graph: &'g Graph<'g>, from: Instance<'g>, path: &str) -> Vec<Self> {
        let Some((first, rest)) = path.split_once('>') else {
            return Self::at(graph, from, path, MAX_RELAYS);
        };
        let objects = Self::at(graph, from, first, MAX_RELAYS).into_iter().filter_map(|target| target.object);
        objects.flat_map(|object| Self::along(graph, object.instance, rest)).collect()
    }

    fn at(graph: &'g Graph<'g>, from: Instance<'g>, path: &str, relays: usize) -> Vec<Self> {
        if path == "id" {
            return vec![Self::itself(from)];
        }
        let values = from.values().leaves(path);
        let mut names = Name::all_at(from.values(), path);
        let any_unknown = values.iter().any(|value| value.is_unknown());
        let Some(change) = from.change().filter(|_| any_unknown || !names.is_empty()) else {
            return Vec::new();
        };
        let mut targets = Vec::new();
        for referent in plausible(from.block, graph.referents(change, path).all) {
            let Referent { instance, certain, .. } = referent;
            let object = Some(Object { instance, certain });
            if let Some(copied) = copied_argument(&referent, path).filter(|_| any_unknown && relays > 0) {
                targets.extend(Self::at(graph, instance, copied, relays - 1));
            } else if let Some(at) = names.iter().position(|name| certain && bears(&referent, name)) {
                let names = chain!([names.swap_remove(at)], Self::itself(instance).names).collect();
                targets.push(Self { object, names });
            } else if any_unknown {
                targets.push(if certain { Self::itself(instance) } else { Self { object, names: Vec::new() } });
            }
        }
        targets.extend(names.into_iter().map(|name| Self { object: None, names: vec![name] }));
        targets
    }

    /// The resource that it certainly is.
    pub fn instance(&self) -> Option<Instance<'g>> {
        self.object.filter(|object| object.certain).map(|object| object.instance)
    }

    /// Whether a reference, not just a name, leads to it.
    pub fn is_referenced(&self) -> bool {
        self.object.is_some()
    }

    /// Whether both may be one object. References decide where both have one.
    pub fn may_be(&self, other: &Self) -> bool {
        match (self.object, other.object) {
            (Some(a), Some(b)) if a.certain && b.certain => a.instance == b.instance,
            (Some(a), Some(b)) => a.family() == b.family(),
            _ => {
                let covers = |a: &Self, b: &Self| a.names.iter().any(|name| name.is_among(&b.names));
                covers(self, other) && covers(other, self)
            }
        }
    }

    /// The keys to file it under, or to look for.
    fn keys(&self, filing: bool) -> Vec<Key<'g>> {
        let mut keys = Vec::new();
        match self.object {
            Some(object) if object.certain => keys.extend([
                Key::Instance(object.instance),
                if filing { Key::MemberOf(object.family()) } else { Key::AnyOf(object.family()) },
            ]),
            Some(object) => {
                keys.push(Key::AnyOf(object.family()));
                keys.extend((!filing).then(|| Key::MemberOf(object.family())));
            }
            None => {}
        }
        for short in self.names.iter().map(|name| &name.short).unique() {
            match (self.is_referenced(), filing) {
                (true, true) => keys.push(Key::NameOfObject(short.clone())),
                (false, false) => keys.extend([Key::Name(short.clone()), Key::NameOfObject(short.clone())]),
                _ => keys.push(Key::Name(short.clone())),
            }
        }
        keys
    }
}

/// The referents that can be the object meant: resources of the same provider, so not a `random_id` in a name.
/// Of those that an index picks among, one stands for its block; a choice between blocks would be a guess.
fn plausible<'g>(from: Block<'g>, mut referents: Vec<Referent<'g>>) -> Vec<Referent<'g>> {
    let provider = |block: Block<'g>| crate::plan::provider_of(block.resource_type());
    referents.retain(|referent| {
        let managed = referent.instance.change().is_some_and(|change| change.is_managed());
        managed && provider(referent.instance.block) == provider(from)
    });
    let (mut kept, unsure): (Vec<_>, Vec<_>) = referents.into_iter().partition(|referent| referent.certain);
    let unsure = unsure.into_iter().unique_by(|referent| referent.instance.block).collect_vec();
    let blocks = unsure.iter().counts_by(|referent| referent.instance.block.resource_type());
    kept.extend(unsure.into_iter().filter(|referent| blocks.get(referent.instance.block.resource_type()) == Some(&1)));
    kept
}

/// The referent's own argument, if `path` only copies that: `vpc_id = aws_subnet.a.vpc_id`.
fn copied_argument<'r>(referent: &'r Referent, path: &str) -> Option<&'r str> {
    let attribute = referent.attribute.as_deref()?;
    let is_copy = path.rsplit('.').next() == Some(attribute)
        && referent.instance.block.written(attribute) == Written::Expression
        && !OWN_NAMES.contains(&attribute);
    is_copy.then_some(attribute)
}

/// Whether a known name is the referent's, not just made from one of its values.
fn bears(referent: &Referent, name: &Name) -> bool {
    let is_it = |value: Value| value.as_str().is_some_and(|text| Name::new(&text).short == name.short);
    let values = referent.instance.values();
    OWN_NAMES.iter().any(|attribute| is_it(values.get(attribute)))
}

#[derive(PartialEq, Eq, Hash)]
enum Key<'g> {
    Instance(Instance<'g>),
    /// Those who point at one certain member of a family.
    MemberOf(Family<'g>),
    /// Those who point at some member.
    AnyOf(Family<'g>),
    /// Those who have only a name.
    Name(String),
    /// Those who have a reference too.
    NameOfObject(String),
}

/// Resources by what they point at.
#[derive(Default)]
pub struct TargetIndex<'g> {
    entries: Vec<(Target<'g>, Instance<'g>)>,
    positions: HashMap<Key<'g>, Vec<usize>>,
}

impl<'g> TargetIndex<'g> {
    pub fn insert(&mut self, target: Target<'g>, holder: Instance<'g>) {
        for key in target.keys(true) {
            self.positions.entry(key).or_default().push(self.entries.len());
        }
        self.entries.push((target, holder));
    }

    /// The resources that may point at `target`, each with the way it does, in the order of insertion.
    pub fn find(&self, target: &Target<'g>) -> Vec<(&Target<'g>, Instance<'g>)> {
        let under = |key: Key<'g>| self.positions.get(&key).into_iter().flatten();
        let positions = target.keys(false).into_iter().flat_map(under).sorted().dedup();
        let entries = positions.filter_map(|&at| self.entries.get(at));
        entries.filter(|(theirs, _)| target.may_be(theirs)).map(|(theirs, holder)| (theirs, *holder)).collect()
    }
}
