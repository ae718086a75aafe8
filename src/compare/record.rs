//! One change in digests. A JSON report stores it, so its fields are a stored format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::imprint::{Printer, digest};
use super::{Digest, DigestKey, Imprint, References, Subject, Verb, edits};
use crate::diff::equivalence::Spelling;
use crate::knowledge::Knowledge;
use crate::path::steps;
use crate::plan::{Mode, Plan, Value};
use crate::rules::Context;
use crate::wording::escape_controls;

/// The keys of [`Record::object`].
pub(super) const ID: &str = "id";
pub(super) const IMPORT: &str = "import";
pub(super) const MOVED_FROM: &str = "moved_from";
pub(super) const ADDRESS: &str = "address";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub action: Verb,
    /// Which object: the id of one that is deleted, what is imported or moved, and an address with a hidden key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub object: BTreeMap<String, Imprint>,
    /// Every attribute that is set, where all are written.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub values: BTreeMap<String, Imprint>,
    /// What an update writes, or what forces a replacement, by path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub edits: BTreeMap<String, Imprint>,
    /// The elements that an update takes out of each list, sorted.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub removed: BTreeMap<String, Vec<Imprint>>,
    /// What each argument with an unknown part refers to. `None` if the plan has no configuration.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub references: Option<BTreeMap<String, Imprint>>,
}

/// The text behind a record's digests, by attribute. Another plan of the run may yet show it to be a secret.
#[derive(Default, derive_more::Debug)]
#[debug("{}", crate::redact::SENSITIVE)]
pub(crate) struct PlainTexts(Vec<(Box<str>, Box<str>)>);

impl PlainTexts {
    /// Those that are marked as a whole are sealed already.
    pub fn of(subject: &Subject) -> Self {
        let old = subject.before.entries().into_iter().filter(|(name, _)| subject.verb == Verb::Update || name == ID);
        let values =
            subject.attributes().into_iter().chain(old).chain(subject.importing().map(|it| (IMPORT.into(), it)));
        let texts = values.filter(|(_, value)| !value.is_sensitive() && !value.is_blank());
        let texts = texts.filter_map(|(name, value)| Some((name.into(), value.json()?.raw().into())));
        let names = [(ADDRESS, Some(&*subject.address)), (MOVED_FROM, subject.moved_from())];
        Self(texts.chain(names.into_iter().filter_map(|(name, it)| Some((name.into(), it?.as_str().into())))).collect())
    }

    pub fn attributes_with(&self, has_secret: impl Fn(&str) -> bool) -> HashSet<&str> {
        self.0.iter().filter(|(_, text)| has_secret(text)).map(|(name, _)| &**name).collect()
    }
}

impl Record {
    /// `json` is the record as it is stored.
    pub fn digest(&self, json: &str) -> Digest {
        match self.action.is_replace() {
            // What forces a replacement depends on the old object, and says nothing more about the new one.
            true => Digest::of(
                "replacement",
                serde_json::to_vec(&(self.action, &self.object, &self.values, &self.references)),
            ),
            false => Digest::of("change", [json]),
        }
    }

    /// Treats these attributes as hidden.
    pub fn seal(&mut self, attributes: &HashSet<&str>, key: Option<&DigestKey>, address: &str) {
        let is_sealed =
            |path: &str| steps(path).next().is_none_or(|first| first.name().is_none_or(|it| attributes.contains(it)));
        let imprints = self.object.iter_mut().chain(&mut self.values).chain(&mut self.edits);
        imprints.filter(|(path, _)| is_sealed(path)).for_each(|(_, imprint)| imprint.seal(key, address));
        for (_, elements) in self.removed.iter_mut().filter(|(path, _)| is_sealed(path)) {
            elements.iter_mut().for_each(|imprint| imprint.seal(key, address));
            elements.sort();
        }
    }
}

/// A value of a new object, with all that decides its imprint.
type Setting<'a> = (Mode, &'a str, Cow<'a, str>, &'a str, [bool; 2]);

/// Records changes of one plan.
pub(crate) struct Recorder<'r, 'a> {
    plan: &'a Plan<'a>,
    knowledge: &'a Knowledge,
    references: &'r References<'a>,
    /// `None` for records that never leave this process.
    hiding: Option<(&'a Context<'a>, Option<&'r DigestKey>)>,
    /// Most values of a new object are those of its neighbours, and looking for secrets in them is what takes time.
    seen: HashMap<Setting<'a>, Imprint>,
}

impl<'r, 'a> Recorder<'r, 'a> {
    /// For records that go into a report.
    pub fn public(cx: &'a Context<'a>, references: &'r References<'a>, key: Option<&'r DigestKey>) -> Self {
        Self { hiding: Some((cx, key)), ..Self::private(cx.plan, cx.knowledge, references) }
    }

    /// For records that are only compared, and so cover secrets with no key.
    pub fn private(plan: &'a Plan<'a>, knowledge: &'a Knowledge, references: &'r References<'a>) -> Self {
        Self { plan, knowledge, references, hiding: None, seen: HashMap::default() }
    }

    /// `address` is the subject's as a report shows it.
    pub fn record(&mut self, subject: &Subject<'a>, address: &str) -> Record {
        let (plan, hiding) = (self.plan, self.hiding);
        let shown = |text: &str| hiding.map_or_else(|| text.to_owned(), |(cx, _)| cx.redactor.text(text).to_string());
        let redactor = hiding.map(|(cx, _)| match subject.verb == Verb::Update || subject.verb.is_replace() {
            true => cx.redactor.for_owner_of(subject.before, cx.diffs),
            false => cx.redactor.for_values(&[subject.before, subject.after]),
        });
        let printer = Printer { plan, redactor: redactor.as_ref(), key: hiding.and_then(|(_, key)| key), address };

        let (object, values, edits, removed) = Default::default();
        let mut record = Record { action: subject.verb, object, values, edits, removed, references: None };
        let mut identify = |name: &str, imprint| record.object.insert(name.to_owned(), imprint);
        if address != subject.address.as_str() {
            identify(ADDRESS, printer.name(subject.address.as_str(), address));
        }
        if let Some(old) = subject.moved_from() {
            identify(MOVED_FROM, printer.name(old.as_str(), &shown(old.as_str())));
        }
        for (name, value) in [(IMPORT, subject.importing()), (ID, doomed_id(subject))] {
            value.map(|value| identify(name, printer.imprint(value, Spelling::default())));
        }
        if subject.verb == Verb::Update || subject.verb.writes_all() {
            subject.with_spelling(plan, self.knowledge, |spelling| {
                if subject.verb.writes_all() {
                    record.values = self.values(subject, &printer, spelling);
                }
                if subject.verb == Verb::Update || subject.verb.is_replace() {
                    add_edits(&mut record, subject, &printer, spelling);
                }
            });
            record.references = self.references.of(subject).map(|arguments| {
                let has_unknown = |name: &str| match subject.verb.writes_all() {
                    true => record.values.get(name).is_some_and(Imprint::has_unknown),
                    false => subject.attribute(name).has_unknown(),
                };
                let unknown = arguments.iter().filter(|(name, _)| has_unknown(name));
                unknown.map(|(name, digest)| (name.clone(), Imprint::Plain(*digest))).collect()
            });
        }
        record
    }

    fn values(&mut self, subject: &Subject<'a>, printer: &Printer, spelling: Spelling) -> BTreeMap<String, Imprint> {
        // A mark anywhere in an object hides the copies beside it.
        let new_object = subject.resource.filter(|_| subject.verb == Verb::Create && !subject.after.has_sensitive());
        let attributes = subject.attributes();
        let mut values = Vec::with_capacity(attributes.len());
        for (name, value) in attributes {
            let make = || spelling.member(&name, |spelling| printer.imprint(value, spelling));
            let imprint = match new_object.zip(value.known()) {
                _ if value.is_unknown() => Imprint::Unknown,
                Some(_) if value.is_null() => continue,
                Some((resource, json)) => {
                    let naming = [value.has_secret_name(), value.has_identifier_name()];
                    let setting = (resource.mode, &*resource.resource_type, name.clone(), json.raw(), naming);
                    match self.seen.entry(setting).or_insert_with(make) {
                        // It is sealed for one address.
                        Imprint::Keyed(_) => make(),
                        seen => seen.clone(),
                    }
                }
                None => make(),
            };
            if imprint != Imprint::Unset {
                values.push((escape_controls(&name).into_owned(), imprint));
            }
        }
        values.into_iter().collect()
    }
}

/// The id of a resource that is only deleted or forgotten.
pub(super) fn doomed_id<'a>(subject: &Subject<'a>) -> Option<Value<'a>> {
    let is_doomed = subject.resource.is_some() && matches!(subject.verb, Verb::Delete | Verb::Forget);
    is_doomed.then(|| subject.before.get(ID)).filter(|id| !id.is_blank())
}

fn add_edits(record: &mut Record, subject: &Subject, printer: &Printer, spelling: Spelling) {
    let is_update = subject.verb == Verb::Update;
    for edit in edits(subject.before, subject.after, &|key| printer.may_name(key)) {
        if !is_update && !subject.is_forced_by(edit.path.attribute()) {
            continue;
        }
        spelling.at(&edit.path.0, &mut |spelling| {
            // A top-level name is written whatever it holds, so its control characters are escaped.
            let path = escape_controls(&edit.path.to_string()).into_owned();
            record.edits.insert(path.clone(), printer.imprint(edit.after, spelling));
            let gone = if is_update { removed(edit.before, edit.after, spelling, printer.plan) } else { Vec::new() };
            let mut gone: Vec<_> =
                gone.into_iter().map(|element| printer.imprint(element, spelling.element())).collect();
            gone.sort();
            record.removed.extend((!gone.is_empty()).then_some((path, gone)));
        });
    }
}

/// The elements of the old list that the new one lacks. Of a list that is wholly unknown, nobody can tell.
pub(super) fn removed<'a>(before: Value<'a>, after: Value, spelling: Spelling, plan: &Plan) -> Vec<Value<'a>> {
    let mut old = if after.is_unknown() || before.is_sensitive() { Vec::new() } else { before.items() };
    // What is written alike has one digest, so only the rest needs hashing.
    let new = if old.is_empty() { Vec::new() } else { after.items() };
    let written: HashSet<_> = new.iter().filter_map(|item| Some(item.known()?.raw())).collect();
    old.retain(|item| item.known().is_none_or(|json| !written.contains(json.raw())));
    if !old.is_empty() {
        let kept: HashSet<_> = new.into_iter().map(|item| digest(item, spelling.element(), plan)).collect();
        old.retain(|item| !kept.contains(&digest(*item, spelling.element(), plan)));
    }
    old
}
