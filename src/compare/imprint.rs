//! What is kept of a value: enough to recognise it, and nothing from which to guess a secret.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::{Digest, DigestKey};
use crate::diff::equivalence::Spelling;
use crate::json::{Json, Kind};
use crate::plan::{Plan, Value};
use crate::redact::ValueRedactor;

/// How the digest of a hidden value starts, with a key and without.
pub(super) const KEYED: &str = "k:";
const HIDDEN: &str = "h:";

/// A known value is one digest. A value with unknown parts keeps its structure down to them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(crate) enum Imprint {
    Unset,
    Unknown,
    Plain(Digest),
    /// Something in it is hidden, and the digest is sealed with the key.
    Keyed(Digest),
    /// Something in it is hidden and there is no key, so the digest covers only what a report shows.
    Hidden(Digest),
    Object(BTreeMap<String, Imprint>),
    List(Vec<Imprint>),
}

impl Imprint {
    pub fn has_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Object(_) | Self::List(_))
    }

    /// Treats all that it covers as hidden.
    pub(super) fn seal(&mut self, key: Option<&DigestKey>, address: &str) {
        match (&mut *self, key) {
            (Self::Plain(digest), Some(key)) => *self = Self::Keyed(key.seal(address, *digest)),
            (Self::Plain(_) | Self::Hidden(_), _) => *self = Self::Hidden(Digest::default()),
            (Self::Object(members), _) => members.values_mut().for_each(|member| member.seal(key, address)),
            (Self::List(items), _) => items.iter_mut().for_each(|item| item.seal(key, address)),
            (Self::Unset | Self::Unknown | Self::Keyed(_), _) => {}
        }
    }
}

impl Serialize for Imprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unset => serializer.serialize_none(),
            Self::Unknown => serializer.serialize_str("?"),
            Self::Plain(digest) => digest.with_text("", |text| serializer.serialize_str(text)),
            Self::Keyed(digest) => digest.with_text(KEYED, |text| serializer.serialize_str(text)),
            Self::Hidden(digest) => digest.with_text(HIDDEN, |text| serializer.serialize_str(text)),
            Self::Object(members) => members.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

impl TryFrom<serde_json::Value> for Imprint {
    type Error = &'static str;

    fn try_from(json: serde_json::Value) -> Result<Self, Self::Error> {
        use serde_json::Value::{Array, Null, Object, String};
        let digest = |text| Digest::parse(text).ok_or("not a digest");
        match json {
            Null => Ok(Self::Unset),
            String(text) if text == "?" => Ok(Self::Unknown),
            String(ref text) => match text.split_at_checked(KEYED.len()) {
                Some((KEYED, rest)) => digest(rest).map(Self::Keyed),
                Some((HIDDEN, rest)) => digest(rest).map(Self::Hidden),
                _ => digest(text).map(Self::Plain),
            },
            Array(items) => items.into_iter().map(Self::try_from).collect::<Result<_, _>>().map(Self::List),
            Object(members) => {
                let members = members.into_iter().map(|(key, member)| Ok((key, member.try_into()?)));
                members.collect::<Result<_, _>>().map(Self::Object)
            }
            _ => Err("not a digest"),
        }
    }
}

/// The digest of all of a value, secrets included, which all its respellings share.
///
/// Where a string holds the time of its plan, that time is left out: `plantimestamp()` is the same change in any run.
pub(super) fn digest(value: Value, spelling: Spelling, plan: &Plan) -> Digest {
    let Some(json) = value.json() else {
        return Digest::of(if value.is_unknown() { "unknown" } else { "absent" }, [""]);
    };
    match json.kind() {
        Kind::Null | Kind::Bool => Digest::of("word", [json.raw()]),
        Kind::Number => Digest::of("number", json.as_number().map(|number| number.normalised())),
        Kind::String => {
            let text = json.as_str().unwrap_or_default();
            let (notation, form) = spelling.form(&text);
            match plan.timestamp.as_deref().filter(|time| !time.is_empty() && form.len() >= time.len()) {
                Some(time) => Digest::of(notation, form.split(time)),
                None => Digest::of(notation, [&*form]),
            }
        }
        Kind::Array => {
            let items = value.items();
            let mut digests: Vec<_> = items.iter().map(|item| digest(*item, spelling.element(), plan)).collect();
            if spelling.is_unordered(&items) {
                digests.sort_unstable();
            }
            Digest::of("list", digests)
        }
        Kind::Object => {
            let members = value.entries().into_iter().filter_map(|(key, member)| {
                let digest = spelling.member(&key, |it| (!it.is_unset(member)).then(|| digest(member, it, plan)))?;
                Some([key.as_bytes(), digest.as_ref()].concat())
            });
            Digest::of("object", members)
        }
    }
}

/// The digest of a map's key, or of an address.
pub(super) fn digest_of_name(name: &str) -> Digest {
    Digest::of("name", [name])
}

/// Makes the imprints of one object's values.
pub(super) struct Printer<'p> {
    pub plan: &'p Plan<'p>,
    /// `None` for imprints that never leave this process.
    pub redactor: Option<&'p ValueRedactor<'p, 'p>>,
    pub key: Option<&'p DigestKey>,
    /// As a report shows it.
    pub address: &'p str,
}

impl Printer<'_> {
    pub fn imprint(&self, value: Value, spelling: Spelling) -> Imprint {
        if spelling.is_unset(value) {
            Imprint::Unset
        } else if value.is_unknown() {
            Imprint::Unknown
        } else {
            value
                .has_unknown()
                .then(|| self.parts(value, spelling))
                .flatten()
                .unwrap_or_else(|| self.whole(value, spelling))
        }
    }

    /// An address, of which a report shows `shown`.
    pub fn name(&self, name: &str, shown: &str) -> Imprint {
        match self.key {
            _ if name == shown => Imprint::Plain(digest_of_name(name)),
            Some(key) => Imprint::Keyed(key.seal(self.address, digest_of_name(name))),
            None => Imprint::Hidden(digest_of_name(shown)),
        }
    }

    pub fn may_name(&self, key: &str) -> bool {
        self.redactor.is_none_or(|redactor| *redactor.path(key) == *key)
    }

    fn whole(&self, value: Value, spelling: Spelling) -> Imprint {
        let Some((shown, true)) = self.redactor.map(|redactor| redactor.show(value)) else {
            return Imprint::Plain(digest(value, spelling, self.plan));
        };
        match self.key {
            Some(key) => Imprint::Keyed(key.seal(self.address, digest(value, spelling, self.plan))),
            None => Imprint::Hidden(digest(Value::new(Json::parse(shown.json()), None, None), spelling, self.plan)),
        }
    }

    /// `None` if the structure itself is hidden, and no key can stand in for it.
    fn parts(&self, value: Value, spelling: Spelling) -> Option<Imprint> {
        let is_hidden = self.redactor.is_some_and(|redactor| redactor.hides_all_of(value));
        if is_hidden && self.key.is_none() {
            return None;
        }
        let part =
            |part: Value, spelling: Spelling| self.imprint(if is_hidden { part.marked() } else { part }, spelling);
        if value.kind() == Some(Kind::Array) {
            let items = value.items();
            let mut imprints: Vec<_> = items.iter().map(|item| part(*item, spelling.element())).collect();
            if spelling.is_unordered(&items) {
                imprints.sort();
            }
            return Some(Imprint::List(imprints));
        }
        let mut members = BTreeMap::new();
        for (name, member) in (value.kind()? == Kind::Object).then(|| value.entries())? {
            let imprint = spelling.member(&name, |spelling| part(member, spelling));
            if imprint != Imprint::Unset {
                let is_shown = !is_hidden && self.may_name(&name);
                members.insert(
                    if is_shown { name.into_owned() } else { keyed_name(&name, self.key?, self.address) },
                    imprint,
                );
            }
        }
        Some(Imprint::Object(members))
    }
}

/// What stands for a map's key that is hidden.
pub(super) fn keyed_name(name: &str, key: &DigestKey, address: &str) -> String {
    format!("{KEYED}{}", key.seal(address, digest_of_name(name)))
}
