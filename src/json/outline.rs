//! Finds a member of an object without a scan, for objects that are asked for many.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use wide::u16x8;

use super::Json;
use super::scan::{Members, past_separators};

/// The members of an object and of its mask, which are asked for together.
#[derive(Debug, Default)]
pub(crate) struct Outline(OnceLock<Table>);

/// A look-up costs what it must fetch from memory, so the hashes lie apart and close together.
#[derive(Debug)]
struct Table {
    /// Of each key, with the number of its object in the lowest bit. The last eight are filled up with zeros.
    hashes: Box<[[u16; 8]]>,
    /// Where each member starts and ends. The input's size limit keeps that within 32 bits.
    places: Box<[[u32; 2]]>,
}

impl Outline {
    /// Like [`Json::get`] on each. Every call must pass the same `objects`.
    pub fn get<'a>(&self, objects: [Json<'a>; 2], key: &str) -> [Option<Json<'a>>; 2] {
        let (table, wanted, mut found) = (self.0.get_or_init(|| Table::of(objects)), hash(key), [None; 2]);
        for (at, which) in table.matches(wanted) {
            let [start, end] = table.places[at].map(|at| at as usize);
            found[which] = found[which].or_else(|| {
                let (name, rest) = Members(objects[which].inside().get(start..end)?).next_key()?;
                (name == key).then_some(Json(past_separators(rest)?))
            });
        }
        found
    }
}

impl Table {
    /// The members with this hash, each with the number of its object.
    fn matches(&self, wanted: u16) -> impl Iterator<Item = (usize, usize)> {
        let (mut read, mut hits) = (0, 0);
        std::iter::from_fn(move || {
            while hits == 0 {
                hits = (u16x8::from_array(*self.hashes.get(read)?) | u16x8::splat(1)).simd_eq(wanted | 1).to_bitmask();
                read += 1;
            }
            let at = (read - 1) * 8 + hits.trailing_zeros() as usize;
            hits &= hits - 1;
            (at < self.places.len()).then(|| (at, usize::from(self.hashes.as_flattened()[at] & 1)))
        })
    }

    fn of(objects: [Json; 2]) -> Self {
        const USUAL_MEMBERS: usize = 64;
        let (mut hashes, mut places) = (Vec::with_capacity(USUAL_MEMBERS), Vec::with_capacity(USUAL_MEMBERS));
        for (object, which) in objects.into_iter().zip(0..) {
            let mut members = object.members();
            let (length, mut start) = (members.0.len(), 0);
            while let Some((key, _)) = members.next() {
                let end = (length - members.0.len()) as u32;
                hashes.push(hash(&key) | which);
                places.push([std::mem::replace(&mut start, end), end]);
            }
        }
        hashes.resize(hashes.len().next_multiple_of(8), 0);
        Self { hashes: hashes.as_chunks().0.into(), places: places[..].into() }
    }
}

fn hash(key: &str) -> u16 {
    FixedState::default().hash_one(key) as u16 & !1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_scan_finds() {
        let objects = [r#"{ "b" : {"c":1} , "\u0061":"x", "b":2, "":[] }"#, r#"{"b":true,"d":[true]}"#];
        let (objects, outline) = (objects.map(|text| Json::parse(text).unwrap()), Outline::default());
        for key in ["a", "b", "c", "d", ""] {
            let raw = |found: [Option<Json<'static>>; 2]| found.map(|it| it.map(Json::raw));
            assert_eq!(raw(outline.get(objects, key)), raw(objects.map(|it| it.get(key))), "{key}");
        }
    }
}
