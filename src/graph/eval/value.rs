//! The values of a partial evaluation. They remember which instances they were made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::graph::instances::{InstanceId, Key};
use crate::source::Step;

/// A value past these limits is given up on, so that every walk over one is short and shallow.
const MAX_WEIGHT: usize = 200_000;
const MAX_DEPTH: usize = 48;
const MAX_TEXT: usize = 1 << 12;

#[derive(Clone)]
pub(in crate::graph) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    Collection(Arc<Collection>),
    /// An instance or something in it, which has not been looked at yet.
    Attribute(InstanceId, Arc<[Step]>),
    Derived(Arc<Derived>),
    /// What `try` and `can` catch.
    Error,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::graph) enum Shape {
    List,
    Set,
    Map,
}

pub(in crate::graph) struct Collection {
    pub shape: Shape,
    /// Those of a map, sorted.
    pub keys: Vec<Arc<str>>,
    pub items: Vec<Value>,
    weight: usize,
    depth: usize,
}

/// A value made from others in a way that was not followed to the end.
pub(in crate::graph) struct Derived {
    pub reading: Reading,
    pub mix: Mix,
    pub parts: Vec<Value>,
    weight: usize,
    depth: usize,
}

#[derive(Clone)]
pub(in crate::graph) enum Reading {
    Known(Value),
    Late(Late),
    Unsure,
}

/// How much of its parts is in a derived value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::graph) enum Mix {
    All,
    Some,
    /// They are the references of an expression that only the source would show.
    Planned,
    /// Even what the parts are is not known.
    Gap,
}

/// A value that Terraform does not know while it plans.
#[derive(Clone)]
pub(in crate::graph) struct Late {
    /// The attribute that makes it so.
    pub instance: InstanceId,
    pub steps: Arc<[Step]>,
    pub refinement: Refinement,
}

/// What Terraform knows of an unknown value, since 1.6.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::graph) enum Refinement {
    Nothing,
    NotNull,
    /// A string with a known start, or a length of at least 1.
    NotEmpty,
}

impl Value {
    pub fn text(text: &str) -> Self {
        if text.len() > MAX_TEXT { Self::unsure(Mix::All, Vec::new()) } else { Self::Text(text.into()) }
    }

    pub fn count(number: usize) -> Self {
        Self::Number(number as f64)
    }

    pub fn of_key(key: &Key) -> Self {
        match key {
            Key::None => Self::gap(),
            Key::Index(index) => Self::count(*index),
            Key::Name(name) => Self::Text(Arc::clone(name)),
        }
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Self {
        Self::collection(Shape::List, Vec::new(), items.into_iter().collect())
    }

    /// Of equal keys the last wins.
    pub fn map(entries: impl IntoIterator<Item = (Arc<str>, Value)>) -> Self {
        let (keys, items) = entries.into_iter().collect::<BTreeMap<_, _>>().into_iter().unzip();
        Self::collection(Shape::Map, keys, items)
    }

    pub fn collection(shape: Shape, keys: Vec<Arc<str>>, items: Vec<Value>) -> Self {
        size_of_all(&items).map_or_else(Self::gap, |(weight, depth)| {
            Self::Collection(Arc::new(Collection { shape, keys, items, weight, depth }))
        })
    }

    pub fn derived(reading: Reading, mix: Mix, parts: Vec<Value>) -> Self {
        let known = match &reading {
            Reading::Known(value) => std::slice::from_ref(value),
            _ => &[],
        };
        match (size_of_all(&parts), size_of_all(known)) {
            (Some(own), Some(known)) => Self::Derived(Arc::new(Derived {
                reading,
                mix,
                parts,
                weight: own.0 + known.0,
                depth: own.1.max(known.1),
            })),
            _ => Self::gap(),
        }
    }

    pub fn unsure(mix: Mix, parts: Vec<Value>) -> Self {
        Self::derived(Reading::Unsure, mix, parts)
    }

    pub fn gap() -> Self {
        Self::unsure(Mix::Gap, Vec::new())
    }

    /// `self`, remembering what it was computed from.
    pub fn made_from(self, parts: &[Value]) -> Self {
        let is_plain = |part: &Value| matches!(part, Self::Null | Self::Bool(_) | Self::Number(_) | Self::Text(_));
        if parts.iter().all(is_plain) { self } else { Self::derived(Reading::Known(self), Mix::All, parts.to_vec()) }
    }

    /// How many values a walk over it visits.
    pub fn weight(&self) -> usize {
        self.size().0
    }

    fn size(&self) -> (usize, usize) {
        match self {
            Self::Collection(collection) => (collection.weight, collection.depth),
            Self::Derived(derived) => (derived.weight, derived.depth),
            _ => (1, 0),
        }
    }

    pub fn late(&self) -> Option<&Late> {
        match self {
            Self::Derived(derived) if let Reading::Late(late) = &derived.reading => Some(late),
            _ => None,
        }
    }

    pub fn as_collection(&self) -> Option<&Collection> {
        match self {
            Self::Collection(collection) => Some(collection),
            _ => None,
        }
    }

    /// The elements of a list or a set.
    pub fn as_sequence(&self) -> Option<&[Value]> {
        self.as_collection().filter(|collection| collection.shape != Shape::Map).map(|collection| &collection.items[..])
    }

    pub fn as_map(&self) -> Option<&Collection> {
        self.as_collection().filter(|collection| collection.shape == Shape::Map)
    }

    /// With Terraform's conversions, here and in the next three.
    pub fn to_text(&self) -> Option<Arc<str>> {
        match self {
            Self::Text(text) => Some(Arc::clone(text)),
            Self::Number(number) => Some(number.to_string().into()),
            Self::Bool(flag) => Some(flag.to_string().into()),
            _ => None,
        }
    }

    pub fn to_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn to_index(&self) -> Option<usize> {
        self.to_number().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }

    pub fn to_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Text(text) => text.parse().ok(),
            _ => None,
        }
    }
}

fn size_of_all(values: &[Value]) -> Option<(usize, usize)> {
    let sizes = values.iter().map(Value::size);
    let size = sizes.fold((1, 1), |(weight, depth), own| (weight + own.0, depth.max(own.1 + 1)));
    (size.0 <= MAX_WEIGHT && size.1 <= MAX_DEPTH).then_some(size)
}

impl Collection {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.items.get(self.keys.binary_search_by(|own| (**own).cmp(key)).ok()?)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Arc<str>, Value)> {
        self.keys.iter().cloned().zip(self.items.iter().cloned())
    }

    /// Each element with the key that a `for` gives it.
    pub fn pairs(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.items.iter().enumerate().map(|(index, item)| match (self.shape, self.keys.get(index)) {
            (Shape::Set, _) => (item.clone(), item),
            (_, Some(key)) => (Value::Text(Arc::clone(key)), item),
            (_, None) => (Value::count(index), item),
        })
    }
}
