//! Writes a value as JSON without the parts that must not be shown.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashSet;

use super::encodings::{MOST_LAYERS, whole_base64};
use super::owners::Extents;
use super::pieces::document_values;
use super::scalars::{marked_keys, marked_scalars, repeated_keys, scalars};
use super::secrets::Secrets;
use super::{Message, Redactor, SENSITIVE, Shown, Text, UNKNOWN, opposite, text, words};
use crate::diff::AttributeChange;
use crate::json::{Json, Kind};
use crate::path::{Path, Step, steps};
use crate::plan::Value;
use crate::recent::Recent;
use crate::vocabulary::commonplace::{SHORTEST_PIN, is_commonplace, is_setting};
use crate::vocabulary::randomness::is_random;

/// A value in a message is cut to this length.
const LONGEST_QUOTE: usize = 80;

/// What texts come to in an object that has no marks; `None` if they stay as they are.
#[derive(Default)]
pub(super) struct Recalled {
    /// By layer, with shapes hidden and shown.
    strings: [[Recent<Option<Arc<str>>>; 2]; MOST_LAYERS + 1],
    keys: Recent<Option<Arc<str>>>,
    paths: Recent<Option<Arc<str>>>,
    /// The parts of messages.
    pub names: Recent<Option<Text>>,
}

/// Shows the values of one object.
pub struct ValueRedactor<'r, 'a> {
    redactor: &'r Redactor<'a>,
    marked_nearby: HashSet<Cow<'r, str>>,
    /// Those of the maps that are marked as a whole, which an unmarked copy such as `tags_all` repeats.
    marked_keys: Secrets<'r>,
    /// Those that such a copy does repeat, however short they are.
    repeated_keys: HashSet<Cow<'r, str>>,
    /// What has no mark of its own, but is hidden as if it had.
    covered: Extents,
}

impl<'r, 'a> ValueRedactor<'r, 'a> {
    pub(super) fn new(redactor: &'r Redactor<'a>, siblings: &[Value<'r>]) -> Self {
        let (mut marked_nearby, mut keys) = (HashSet::default(), Vec::new());
        for &value in siblings {
            marked_keys(value, &mut keys);
            marked_scalars(value, &mut |text| {
                // Helm repeats a release's values, without their mark, in its metadata.
                let inside = document_values(&text).into_iter().filter(|value| !is_commonplace(value));
                marked_nearby.extend(inside.map(Cow::Owned).chain([text]));
            });
        }
        marked_nearby.remove("");
        let mut covered = Extents::default();
        if let [before, after] = *siblings {
            let opposite = opposite::covered(before, after);
            for &value in &opposite {
                scalars(value, |_| true, |_| true, &mut |text| {
                    marked_nearby.extend(Some(text).filter(|text| !is_commonplace(text)))
                });
            }
            covered.add(opposite);
        }
        let repeated_keys = siblings.iter().filter(|it| it.has_sensitive()).flat_map(|it| repeated_keys(*it)).collect();
        Self { redactor, marked_nearby, marked_keys: Secrets::suspected(keys), repeated_keys, covered }
    }

    /// Also hides what the object's diff has marked, such as the old value of a rotated secret.
    pub(super) fn with_marks_of(mut self, changes: &[AttributeChange]) -> Self {
        let sides = changes.iter().flat_map(|change| [change.before, change.after]);
        self.covered.add(sides.filter(|side| side.is_sensitive()));
        self
    }

    /// The value, and whether any of it was hidden. An absent value shows as null.
    pub fn show(&self, value: Value) -> (Shown, bool) {
        self.show_inside(value, 0)
    }

    /// A value as a message shows it: `"web"`, `8`, `(sensitive)`, `(known after apply)`.
    pub fn quote(&self, value: Value) -> Message {
        Message::redacted(&self.show(value).0.brief(LONGEST_QUOTE))
    }

    /// Two values as a message shows them: `100 -> 50`.
    pub fn quote_pair(&self, old: Value, new: Value) -> Message {
        let (old, new) = (self.show(old).0, self.show(new).0);
        Message::redacted(&Shown::brief_pair(&old, &new, LONGEST_QUOTE).join(" -> "))
    }

    /// Free text that is no value of the plan.
    pub(super) fn prose(&self, text: &str) -> Text {
        Text::new(&self.string(text, 0, Shapes::Hidden))
    }

    /// `layers` counts the encoded strings that the value was found in.
    fn show_inside(&self, value: Value, layers: usize) -> (Shown, bool) {
        let json = String::with_capacity(value.json().map_or(0, |it| it.raw().len()) + UNKNOWN.len() + 2);
        let mut writer = Writer { rules: self, layers, json, hid: false };
        writer.value(value);
        (Shown::new(&writer.json), writer.hid)
    }

    /// Whether not even the value's shape may be shown.
    pub fn hides_all_of(&self, value: Value) -> bool {
        let is_nothing = value.is_absent() || value.is_null();
        let is_filled = || value.as_str().is_some_and(|text| !text.is_empty() && !is_setting(&text));
        let is_pin = || value.as_number().is_some_and(|number| number.text().len() >= SHORTEST_PIN);
        let named = value.has_secret_name() && (is_filled() || is_pin());
        !is_nothing && (value.is_sensitive() || named || self.covered.cover(value) || !self.redactor.plan_has_marks)
    }

    /// Whether a document holds a secret that runs across several of its values.
    pub fn has_secret_document(&self, document: Json) -> bool {
        let text = document.raw();
        let mut copies = self.redactor.secrets.copies(text.as_bytes());
        self.marked_nearby.contains(text) || copies.any(|(secret, _)| secret.text.contains(['"', ',']))
    }

    /// An attribute path, whose keys are plan text too.
    pub fn path(&self, path: &str) -> Text {
        let path = &*self.without_repeated_keys(path);
        Text::new(&self.recalled(path, |all| &all.paths, || self.redactor.text(&self.key(path)).to_string().into()))
    }

    fn without_repeated_keys<'t>(&self, path: &'t str) -> Cow<'t, str> {
        let is_repeated = |key: Step| key.name().is_some_and(|key| self.repeated_keys.contains(key));
        if self.repeated_keys.is_empty() || !steps(path).nth(1).is_some_and(is_repeated) {
            return Cow::Borrowed(path);
        }
        let mut hidden = Path(steps(path).collect());
        hidden.0[1] = Step::Attribute(SENSITIVE.into());
        Cow::Owned(hidden.to_string())
    }

    /// `hide` is asked once for each text, unless this object's own marks could change its answer.
    fn recalled<'t>(
        &self,
        text: &'t str,
        pick: impl FnOnce(&Recalled) -> &Recent<Option<Arc<str>>>,
        hide: impl FnOnce() -> Cow<'t, str>,
    ) -> Cow<'t, str> {
        if !self.marked_nearby.is_empty() || !self.marked_keys.is_empty() {
            return hide();
        }
        let recent = pick(self.redactor.recent.get_or_default());
        let changed = recent.get(text, || Some(hide()).filter(|shown| shown != text).map(Arc::from));
        changed.map_or(Cow::Borrowed(text), |shown| Cow::Owned(shown.to_string()))
    }

    fn key<'t>(&self, key: &'t str) -> Cow<'t, str> {
        self.recalled(key, |all| &all.keys, || self.hide_in_key(key))
    }

    fn hide_in_key<'t>(&self, key: &'t str) -> Cow<'t, str> {
        let mut spans = [self.marked_keys.spans(key), text::evident_spans(key)].concat();
        // In a path, a dot joins a token to the name before it.
        for step in key.split('.').skip(1) {
            let start = step.as_ptr().addr() - key.as_ptr().addr();
            spans.extend(text::evident_spans(step).into_iter().map(|span| start + span.start..start + span.end));
        }
        self.redactor.without_fragments(self.redactor.without(key, spans), is_random)
    }

    fn string<'t>(&self, text: &'t str, layers: usize, shapes: Shapes) -> Cow<'t, str> {
        if layers > MOST_LAYERS || self.marked_nearby.contains(text) {
            return Cow::Borrowed(SENSITIVE);
        }
        self.recalled(text, |all| &all.strings[layers][shapes as usize], || self.hide_in_string(text, layers, shapes))
    }

    fn hide_in_string<'t>(&self, text: &'t str, layers: usize, shapes: Shapes) -> Cow<'t, str> {
        let encodes_secret = |text: &str| {
            whole_base64(text).is_some_and(|plain| self.string(&plain, layers + 1, Shapes::Hidden) != plain)
        };
        let mut spans: Vec<_> = match Json::parse_document(text) {
            Some(document) if self.has_secret_document(document) => {
                return Cow::Borrowed(SENSITIVE);
            }
            Some(document) => match self.show_inside(Value::plain(document), layers + 1) {
                (shown, true) => {
                    return Cow::Owned(self.redactor.without_copies(shown.json()).into_owned());
                }
                (_, false) => Vec::new(),
            },
            None if encodes_secret(text) => return Cow::Borrowed(SENSITIVE),
            None => {
                let encoded = words(text).filter(|word| {
                    word.len() < text.len() && may_encode(&text[word.clone()]) && encodes_secret(&text[word.clone()])
                });
                let drawn = if shapes == Shapes::Hidden { text::random_spans(text) } else { Vec::new() };
                text::spans_by_word(text).into_iter().chain(drawn).chain(encoded).collect()
            }
        };
        spans.extend(self.redactor.bystanders.spans(text));
        self.redactor.without_fragments(self.redactor.without(text, spans), |_| true)
    }
}

/// What becomes of words that look random.
#[derive(Clone, Copy, PartialEq)]
enum Shapes {
    Hidden,
    /// The value's name says that it is an id or a hash.
    Shown,
}

/// Base64 of a name and a value is long, and all but always has a capital.
fn may_encode(word: &str) -> bool {
    word.len() >= 16 && word.bytes().any(|byte| byte.is_ascii_uppercase())
}

struct Writer<'w, 'r, 'a> {
    rules: &'w ValueRedactor<'r, 'a>,
    layers: usize,
    json: String,
    hid: bool,
}

impl Writer<'_, '_, '_> {
    fn value(&mut self, value: Value) {
        if value.is_unknown() {
            self.hid |= value.is_sensitive();
            return self.quoted(UNKNOWN);
        }
        if self.rules.hides_all_of(value) {
            self.hid = true;
            return self.quoted(SENSITIVE);
        }
        let json = value.json().unwrap_or(Json::NULL);
        match json.kind() {
            Kind::Array => self.list(['[', ']'], value.items(), Self::value),
            Kind::Object => self.list(['{', '}'], value.entries(), |writer, (key, member)| {
                let is_repeated = writer.rules.repeated_keys.contains(&key);
                let shown = if is_repeated { Cow::Borrowed(SENSITIVE) } else { writer.rules.key(&key) };
                writer.hid |= shown != key;
                writer.quoted(&shown);
                writer.json.push(':');
                writer.value(member);
            }),
            Kind::String => {
                let shapes = if value.has_identifier_name() { Shapes::Shown } else { Shapes::Hidden };
                self.string(&value.as_str().unwrap_or_default(), shapes)
            }
            Kind::Number if self.rules.string(json.raw(), self.layers, Shapes::Shown) != json.raw() => {
                self.string(json.raw(), Shapes::Shown)
            }
            Kind::Number | Kind::Bool | Kind::Null => self.json.push_str(json.raw()),
        }
    }

    fn list<T>(&mut self, [open, close]: [char; 2], parts: Vec<T>, write: impl Fn(&mut Self, T)) {
        self.json.push(open);
        for (at, part) in parts.into_iter().enumerate() {
            if at > 0 {
                self.json.push(',');
            }
            write(self, part);
        }
        self.json.push(close);
    }

    fn string(&mut self, text: &str, shapes: Shapes) {
        let shown = self.rules.string(text, self.layers, shapes);
        self.hid |= shown != text;
        self.quoted(&shown);
    }

    fn quoted(&mut self, text: &str) {
        match text.bytes().fold(false, |seen, byte| seen | matches!(byte, ..b' ' | b'"' | b'\\')) {
            true => self.json.push_str(&serde_json::to_string(text).unwrap_or_default()),
            false => self.json.extend(["\"", text, "\""]),
        }
    }
}
