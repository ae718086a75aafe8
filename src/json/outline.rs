//! Finds a member of an object without a scan, for objects that are asked for many.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;

use super::Json;
use super::scan::Members;

/// For each member of one object, its key's hash and how far from the end it starts. The input's
/// size limit keeps that within 32 bits.
#[derive(Debug, Default)]
pub(crate) struct Outline(OnceLock<Box<[(u32, u32)]>>);

impl Outline {
    /// Like [`Json::get`]. Every call must pass the same `object`.
    pub fn get<'a>(&self, object: Json<'a>, key: &str) -> Option<Json<'a>> {
        let (inside, wanted) = (object.members().0, hash(key));
        let starts = self.0.get_or_init(|| starts(object)).iter().filter(|(hash, _)| *hash == wanted);
        let mut members =
            starts.filter_map(|&(_, from_end)| Members(inside.get(inside.len() - from_end as usize..)?).next());
        members.find_map(|(name, value)| (name == key).then_some(value))
    }
}

fn starts(object: Json) -> Box<[(u32, u32)]> {
    let mut members = object.members();
    let next = || {
        let from_end = members.0.len() as u32;
        Some((hash(&members.next()?.0), from_end))
    };
    std::iter::from_fn(next).collect()
}

fn hash(key: &str) -> u32 {
    FixedState::default().hash_one(key) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_scan_finds() {
        let object = Json::parse(r#"{ "b" : {"c":1}, "\u0061":"x", "b":2, "":[] }"#).unwrap();
        let outline = Outline::default();
        for key in ["a", "b", "c", ""] {
            assert_eq!(outline.get(object, key).map(Json::raw), object.get(key).map(Json::raw), "{key}");
        }
    }
}
