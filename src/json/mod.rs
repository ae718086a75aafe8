//! A cursor over JSON text that is known to be valid.
//!
//! Nothing is parsed until it is looked at, and numbers stay text. A look-up scans its object,
//! so walk a wide object with [`Json::entries`] instead of calling [`Json::get`] for each key.

mod blocks;
mod capture;
mod equality;
mod number;
mod outline;
mod scan;
mod validate;

use std::borrow::Cow;
use std::cmp::Ordering;

pub use number::Number;
pub(crate) use outline::Outline;
pub use validate::MAX_DEPTH;
pub(crate) use validate::find_lone_surrogate;

/// One JSON value. `==` and `Hash` go by meaning: key order, white space, escapes and the spelling
/// of a number do not count. Array order does, and so does the order of a repeated key's values.
#[derive(Clone, Copy, derive_more::Debug)]
#[debug("Json({:?}, {} bytes)", self.kind(), _0.len())]
pub struct Json<'a>(&'a str);

/// The six kinds of JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

impl<'a> Json<'a> {
    /// `null`.
    pub const NULL: Json<'static> = Json("null");
    pub(crate) const TRUE: Json<'static> = Json("true");

    /// Reads text such as a policy held in a string. `None` if it is not JSON or is nested deeper
    /// than [`MAX_DEPTH`].
    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|_| find_lone_surrogate(text).is_none())
    }

    /// Like [`Json::parse`], but only an object or an array counts.
    pub fn parse_document(text: &'a str) -> Option<Self> {
        let starts_like_one = text.trim_ascii_start().starts_with(['{', '[']);
        starts_like_one.then(|| Self::parse(text)).flatten()
    }

    /// The text as it stands in the input, for a quick search. It may hold secrets.
    pub fn raw(self) -> &'a str {
        self.0
    }

    /// The same for each string in here, at any depth, without its quotes. Keys are left out.
    pub fn raw_strings(self) -> impl Iterator<Item = &'a str> {
        scan::string_values(self.0)
    }

    /// The same with the keys, and with the text that follows each, which tells a key from a value.
    pub fn raw_strings_and_keys(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        scan::strings(self.0)
    }

    /// Whether a search of [`Json::raw`] could miss a character that Terraform writes as itself,
    /// because a tool that saved the plan again has escaped it.
    pub fn has_needless_escapes(self) -> bool {
        const TERRAFORMS_OWN: [&[u8]; 3] = [b"u003c", b"u003e", b"u0026"];
        let text = self.0.as_bytes();
        let Some(first) = memchr::memchr(b'\\', text) else { return false };
        let mut suspects = memchr::memchr2_iter(b'u', b'/', &text[first..]).map(|at| first + at);
        suspects.any(|at| text[at - 1] == b'\\' && !TERRAFORMS_OWN.iter().any(|own| text[at..].starts_with(own)))
    }

    /// Which kind of value this is.
    pub fn kind(self) -> Kind {
        match self.0.as_bytes().first() {
            Some(b'"') => Kind::String,
            Some(b'{') => Kind::Object,
            Some(b'[') => Kind::Array,
            Some(b't' | b'f') => Kind::Bool,
            Some(b'n') | None => Kind::Null,
            Some(_) => Kind::Number,
        }
    }

    /// Whether this is `null`.
    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    /// Whether this is `""`, `[]` or `{}`.
    pub fn is_empty(self) -> bool {
        match self.kind() {
            Kind::String => self.0.len() == 2,
            Kind::Array | Kind::Object => self.inside().trim_ascii_start().is_empty(),
            _ => false,
        }
    }

    /// The value of a boolean.
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.0 == "true")
    }

    /// The value of a number, exactly.
    pub fn as_number(self) -> Option<Number<'a>> {
        (self.kind() == Kind::Number).then_some(Number(self.0))
    }

    /// The value of a string, with its escapes decoded.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        if self.kind() != Kind::String {
            return None;
        }
        let inside = self.inside();
        if scan::has_escape(inside) {
            serde_json::from_str(self.0).ok().map(Cow::Owned)
        } else {
            Some(Cow::Borrowed(inside))
        }
    }

    /// The elements of an array; nothing for any other kind.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> + Clone {
        scan::Values(self.inside_of(Kind::Array))
    }

    /// The members of an object in the order written; nothing for any other kind.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> + Clone {
        self.members()
    }

    /// The members of an object by key. A repeated key stays repeated.
    pub fn sorted_entries(self) -> Vec<(Cow<'a, str>, Json<'a>)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_by(|a, b| key_order(&a.0, &b.0));
        entries
    }

    /// One member of an object.
    pub fn get(self, key: &str) -> Option<Json<'a>> {
        self.entries().find_map(|(name, value)| (name == key).then_some(value))
    }

    /// The members of this object and of `other`, in one pass. A member that both write alike is left
    /// out unless it is `wanted`; where their keys are not in order, it may stay.
    pub(crate) fn entries_apart(self, other: Self, wanted: impl Fn(&str) -> bool) -> [Vec<(Cow<'a, str>, Self)>; 2] {
        let (mut ours, mut theirs) = (self.members(), other.members());
        let [mut own_apart, mut others_apart] = [Vec::new(), Vec::new()];
        let mut rest = ours.0;
        'ours: while let Some((key, value)) = ours.next() {
            let member = &std::mem::replace(&mut rest, ours.0);
            let (member, may_skip) = (&member[..member.len() - rest.len()], !wanted(&key));
            loop {
                if may_skip && theirs.skip_written_as(member) {
                    continue 'ours;
                }
                let order = theirs.next_key().map_or(Ordering::Greater, |(their_key, _)| key_order(&their_key, &key));
                if order.is_le() {
                    others_apart.extend(theirs.next());
                }
                if order.is_ge() {
                    break;
                }
            }
            own_apart.push((key, value));
        }
        others_apart.extend(theirs);
        [own_apart, others_apart]
    }

    fn members(self) -> scan::Members<'a> {
        scan::Members(self.inside_of(Kind::Object))
    }

    fn inside_of(self, kind: Kind) -> &'a str {
        if self.kind() == kind { self.inside() } else { "" }
    }

    /// What stands between the quotes or brackets.
    fn inside(self) -> &'a str {
        self.0.get(1..self.0.len() - 1).unwrap_or_default()
    }
}

/// The order of `str`. Keys are short and mostly differ early, so this is faster than a call of `memcmp`.
#[inline]
pub(crate) fn key_order(one: &str, other: &str) -> Ordering {
    let differing = one.bytes().zip(other.bytes()).find(|(own, others)| own != others);
    differing.map_or(one.len().cmp(&other.len()), |(own, others)| own.cmp(&others))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Json<'_> {
        Json::parse(text).unwrap()
    }

    #[test]
    fn walks_members_whatever_the_white_space_and_escapes() {
        let document = json(" { \"a\\\"]\" : [ 1 , \"x\\\\\" , {\"b\":\"}\"} ] ,\r\n\"c\":null } ");
        let items: Vec<_> = document.get("a\"]").unwrap().items().map(Json::raw).collect();
        assert_eq!(items, ["1", "\"x\\\\\"", "{\"b\":\"}\"}"]);
        assert!(document.get("c").unwrap().is_null());
        assert!(document.get("b").is_none());
        assert_eq!(document.raw_strings().collect::<Vec<_>>(), ["x\\\\", "}"]);
        assert!(json("[ \n ]").is_empty());
    }

    #[test]
    fn only_members_written_alike_are_not_apart() {
        let (old, new) =
            (json(r#"{"a":1,"b":1,"c":[],"e":2,"f":0}"#), json(r#"{"a":1,"b":12,"d":3,"e":2,"f":0,"g":1}"#));
        let keys = old
            .entries_apart(new, |key| key == "f")
            .map(|side| side.into_iter().map(|(key, _)| key).collect::<String>());
        assert_eq!(keys, ["bcf", "bdfg"]);
    }

    #[test]
    fn equality_is_by_meaning() {
        assert_eq!(json(r#"{"a":1.0,"b":"\u003c"}"#), json(r#"{ "b":"<", "a":1 }"#));
        for (a, b) in [
            ("[1,2]", "[2,1]"),
            ("9007199254740992", "9007199254740993"),
            (r#"{"a":null}"#, "{}"),
            (r#"{"a":1,"a":2}"#, r#"{"a":2,"a":1}"#),
            ("false", "\"false\""),
        ] {
            assert_ne!(json(a), json(b), "{a} {b}");
        }
    }

    #[test]
    fn refuses_what_it_could_not_walk_or_decode() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Json::parse(&nested(MAX_DEPTH)).is_some());
        assert!(Json::parse(&nested(MAX_DEPTH + 1)).is_none());
        assert!(Json::parse(&format!("\"{}\"", nested(500))).is_some());
        assert!(Json::parse(r#""\ud800""#).is_none());
        assert!(Json::parse(r#""\uDC00""#).is_none());
        assert_eq!(json(r#""\ud83d\ude00""#).as_str().unwrap(), "😀");
        assert_eq!(json(r#""C:\\udacity\\ud800""#).as_str().unwrap(), r"C:\udacity\ud800");
    }
}
