//! Equality and hashing by meaning.

use std::hash::{Hash, Hasher};

use itertools::{EitherOrBoth, Itertools};

use super::{Json, Kind};

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        if self.0 == other.0 {
            return true;
        }
        match (self.kind(), other.kind()) {
            (Kind::Number, Kind::Number) => self.as_number() == other.as_number(),
            (Kind::String, Kind::String) => self.as_str() == other.as_str(),
            (Kind::Array, Kind::Array) => self.items().eq(other.items()),
            (Kind::Object, Kind::Object) => same_members(*self, *other),
            _ => false,
        }
    }
}

impl Eq for Json<'_> {}

/// Sorts only if the keys come in different orders.
fn same_members(one: Json, other: Json) -> bool {
    let mut pairs = one.entries().zip_longest(other.entries());
    match pairs.find(|pair| pair.as_ref().both().is_none_or(|(own, others)| own != others)) {
        None => true,
        Some(EitherOrBoth::Both(own, others)) if own.0 != others.0 => one.sorted_entries() == other.sorted_entries(),
        Some(_) => false,
    }
}

impl Hash for Json<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind().hash(state);
        match self.kind() {
            Kind::Null | Kind::Bool => self.0.hash(state),
            Kind::Number => self.as_number().hash(state),
            Kind::String => self.as_str().hash(state),
            Kind::Array => self.items().for_each(|item| item.hash(state)),
            Kind::Object => self.sorted_entries().hash(state),
        }
    }
}
