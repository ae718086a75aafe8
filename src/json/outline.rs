//! Finds a member of an object without a scan, for objects that are asked for many.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use itertools::Itertools;

use super::Json;
use super::scan::{Members, past_separators};

/// For each member of one object, its key's hash and how far from the end it starts. The input's
/// size limit keeps that within 32 bits.
#[derive(Debug, Default)]
pub(crate) struct Outline(OnceLock<Box<[(u32, u32)]>>);

impl Outline {
    /// Like [`Json::get`]. Every call must pass the same `object`.
    pub fn get<'a>(&self, object: Json<'a>, key: &str) -> Option<Json<'a>> {
        let (inside, wanted) = (object.members().0, hash(key));
        let starts = self.0.get_or_init(|| starts(object));
        starts.iter().positions(|(hash, _)| *hash == wanted).find_map(|at| {
            let offset = |at: usize| inside.len() - starts.get(at).map_or(0, |(_, from_end)| *from_end as usize);
            let (name, rest) = Members(inside.get(offset(at)..offset(at + 1))?).next_key()?;
            (name == key).then_some(Json(past_separators(rest)?.trim_ascii_end()))
        })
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
