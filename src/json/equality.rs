//! Equality and hashing by meaning.

use std::hash::{Hash, Hasher};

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
            (Kind::Object, Kind::Object) => self.sorted_entries() == other.sorted_entries(),
            _ => false,
        }
    }
}

impl Eq for Json<'_> {}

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
