//! Gathers what an object holds as a secret without a mark, so that its copies are hidden too.

use foldhash::HashMap;
use itertools::Itertools;

use super::found::{Found, Origin};
use super::locators::is_locator;
use super::scalars::scalars;
use super::text::{declared_spans, has_words, may_declare, random_spans, spans_by_word, suspected_spans};
use super::{declared, opposite};
use crate::json::{Json, Kind};
use crate::plan::{Action, ResourceChange, Value};
use crate::recent::Recent;
use crate::vocabulary::commonplace::SHORTEST_SECRET;
use crate::vocabulary::names::{mentions_secret, says_secret};
use crate::vocabulary::randomness::{is_mixed_case, is_random};
use crate::vocabulary::words::{is_password_like, is_wordy};
use crate::vocabulary::{Naming, is_secret_switch};

/// A shorter word that looks drawn is hidden only where it stands.
const SHORTEST_DRAWN: usize = 12;

/// A span can be the rest of a long line, whose later words are no part of the secret.
const MOST_WRAPPING_WORDS: usize = 16;

/// An object's text that is hidden where it stands.
pub(super) enum Unmarked {
    /// A name says that it is a password or a key.
    Certain(String),
    /// A name says secret, which may also mean a secret's name; or it stands opposite a mark.
    Likely(String),
    /// Only its shape does, which an id has too.
    Drawn(String),
    /// It could be a password, and only shares its line with a word that speaks of one.
    Nearby(String),
}

/// What both sides of a resource hold.
pub(super) fn in_resource(resource: &ResourceChange) -> Vec<Unmarked> {
    let (before, after) = (resource.before(), resource.after());
    let mut found = in_object(after);
    found.extend(declared::in_resource(resource).into_iter().map(Unmarked::Likely));
    if resource.action() == Action::NoOp {
        return found;
    }
    found.extend(in_object(before));
    found.extend([before, after].into_iter().flat_map(drawn_words).map(Unmarked::Drawn));
    for value in opposite::covered(before, after) {
        // Most of what shifts past a mark is ordinary.
        scalars(value, |_| true, |_| true, &mut |text| {
            found.extend((!is_wordy(&text)).then(|| Unmarked::Likely(text.into())))
        });
    }
    if resource.address.as_str().contains('"') && resource.address.as_str().split('"').skip(1).any(is_random) {
        for side in [before, after] {
            scalars(side, |_| true, |value| !value.has_identifier_name(), &mut |text| {
                let drawn = random_spans(&text).into_iter().map(|span| &text[span]);
                found.extend(
                    drawn
                        .filter(|word| resource.address.as_str().contains(word))
                        .map(|word| Unmarked::Certain(word.into())),
                );
            });
        }
    }
    found
}

/// The words in both cases that are hidden for their shape. In one case, they are too often part of a name.
fn drawn_words(values: Value) -> Vec<String> {
    fn has_drawn(text: &str) -> bool {
        let is_drawn = |word: &str| word.len() >= SHORTEST_DRAWN && is_mixed_case(word) && is_random(word);
        text.len() >= SHORTEST_DRAWN
            && text.bytes().fold(false, |seen, byte| seen | byte.is_ascii_uppercase())
            && text.split(|it: char| !it.is_ascii_alphanumeric()).any(is_drawn)
    }
    let may_hold = |value: Value| {
        value.json().is_some_and(|json| json.raw_strings().any(has_drawn) || json.has_needless_escapes())
    };
    let mut words = Vec::new();
    scalars(values, may_hold, |value| !value.has_identifier_name() && !value.is_sensitive(), &mut |text| {
        match Json::parse_document(&text) {
            Some(document) => words.extend(drawn_words(Value::plain(document))),
            None if has_drawn(&text) => {
                let drawn = random_spans(&text).into_iter().map(|span| &text[span]);
                words.extend(drawn.filter(|word| has_drawn(word)).map(str::to_owned));
            }
            None => {}
        }
    });
    words
}

/// What names and the text of scripts give away in one value.
pub(super) fn in_object(values: Value) -> Vec<Unmarked> {
    let mut found = Vec::new();
    if values.json().is_some_and(may_hold_secret) {
        search(values, "", &mut found);
    }
    found
}

/// Reads the JSON text once, since every object of the plan comes here and few have anything.
fn may_hold_secret(json: Json) -> bool {
    json.has_needless_escapes()
        || json.raw_strings_and_keys().any(|(text, rest)| match rest.as_bytes().trim_ascii_start() {
            [b':', value @ ..] => match value.trim_ascii_start() {
                [b't', ..] | [b'"', b't', b'r', b'u', b'e', b'"', ..] if is_secret_switch(text) => true,
                [b'"', b'"', ..] | [b'[' | b'{', b']' | b'}', ..] => false,
                [first @ (b'"' | b'[' | b'{'), ..] => Naming::may_be_secret(text, *first == b'"'),
                _ => false,
            },
            _ if text.starts_with("arn:") => false,
            _ => may_declare(text) || says_secret(text) || has_words(text) && holds_secret_inside(text),
        })
}

/// Documents and scripts have too many ways to name a secret for a quick test, so each is read. `written` is the inside
/// of a JSON string.
fn holds_secret_inside(written: &str) -> bool {
    thread_local!(static SEEN: Recent<bool> = Recent::default());
    let read = || {
        let quoted = format!("\"{written}\"");
        let text = Json::parse(&quoted).and_then(Json::as_str).unwrap_or_default();
        Json::parse_document(&text).map_or_else(|| !spans_by_word(&text).is_empty(), may_hold_secret)
    };
    SEEN.with(|seen| seen.get(written, read))
}

/// `name` is the nearest key on the way that says secret.
fn search(value: Value, name: &str, found: &mut Vec<Unmarked>) {
    match value.kind() {
        _ if value.is_sensitive() => {}
        Some(Kind::String) => in_string(value, name, found),
        Some(Kind::Array) => {
            let items = value.items();
            in_command(&items, found);
            in_lines(&items, found);
            in_settings(&items, found);
            items.into_iter().for_each(|item| search(item, name, found));
        }
        Some(Kind::Object) => {
            for (key, member) in value.entries() {
                if member.has_secret_name() {
                    search(member, if value.has_secret_name() && !says_secret(&key) { name } else { &key }, found);
                } else if member.json().is_some_and(may_hold_secret) {
                    search(member, "", found);
                }
            }
        }
        _ => {}
    }
}

fn in_string(value: Value, name: &str, found: &mut Vec<Unmarked>) {
    let text = value.as_str().unwrap_or_default();
    if value.has_secret_name() {
        found.extend(Unmarked::named(name, &text));
    } else if let Some(document) = Json::parse_document(&text) {
        found.extend(in_object(Value::plain(document)));
    } else if has_words(&text) || may_declare(&text) {
        in_text(&text, found);
    }
}

fn in_text(text: &str, found: &mut Vec<Unmarked>) {
    for span in declared_spans(text) {
        let name = text[..span.start].trim_end_matches([' ', '=', ':', '"', '\'']).rsplit([' ', '\n']).next();
        let value = first_value(&text[span.clone()]);
        found.extend(Unmarked::named(name.unwrap_or_default(), value));
        // A value that is too short is only what leads up to the secret, as in `>-` or `N'…'`.
        let around = if value.len() < SHORTEST_SECRET { &text[span] } else { value };
        found.extend(wrapped_password(around).filter(|word| *word != value).map(|word| Unmarked::Likely(word.into())));
    }
    let nearby = suspected_spans(text).into_iter().filter_map(|span| wrapped_password(&text[span]));
    // With a hyphen it is likelier to be a name, such as the cluster's in a node's bootstrap command.
    let nearby = nearby.filter(|word| !word.contains('-'));
    found.extend(nearby.map(|word| Unmarked::Nearby(word.trim_end_matches('.').into())));
}

/// The password in `user:password`, `${NAME:-password}` or `<![CDATA[password]]>`.
fn wrapped_password(text: &str) -> Option<&str> {
    let words = text.split(|it: char| it.is_whitespace() || "\"'`:=,;()[]{}<>\\".contains(it));
    let mut words = words.map(|word| word.trim_start_matches('-')).take(MOST_WRAPPING_WORDS);
    words.find(|word| is_password_like(word)).filter(|_| !is_locator(text))
}

/// A list of lines says what its script would, as in SSM's `runCommand`.
fn in_lines(items: &[Value], found: &mut Vec<Unmarked>) {
    let lines: Vec<_> = items.iter().filter_map(|item| item.as_str()).collect();
    if lines.len() > 1 && lines.iter().any(|line| line.contains(' ')) && !lines.iter().any(|line| line.contains('\n')) {
        in_text(&lines.join("\n"), found);
    }
}

/// A list of arguments says what its line in a script would: `["curl", "-u", "ci:x"]`.
fn in_command(items: &[Value], found: &mut Vec<Unmarked>) {
    let words: Vec<_> = items.iter().filter_map(|item| item.as_str()).filter(|word| !word.contains(' ')).collect();
    if words.iter().any(|word| word.starts_with('-')) {
        let line = words.join(" ");
        let values = declared_spans(&line).into_iter().map(|span| first_value(&line[span]));
        found.extend(values.filter_map(|value| Unmarked::named("", value)));
    }
}

/// Helm's `set` gives a variable's name and its value an entry each: `env[0].name`, `env[0].value`.
fn in_settings(items: &[Value], found: &mut Vec<Unmarked>) {
    let settings = items.iter().filter_map(|item| item.get("name").as_str().zip(item.get("value").as_str()));
    let settings: HashMap<_, _> = settings.filter(|(path, _)| path.contains("].")).collect();
    for (path, name) in settings.iter().filter(|(_, name)| mentions_secret(name)).sorted() {
        let value = path.strip_suffix(".name").and_then(|entry| settings.get(&*format!("{entry}.value")));
        found.extend(value.and_then(|value| Unmarked::named(name, value)));
    }
}

/// A span runs to the end of its line, but the secret ends with its quotes or its word.
fn first_value(span: &str) -> &str {
    let span = ["Bearer ", "Basic ", "token "].iter().find_map(|scheme| span.strip_prefix(scheme)).unwrap_or(span);
    let quoted = ['"', '\''].into_iter().find_map(|quote| span.strip_prefix(quote)?.split(quote).next());
    quoted.unwrap_or_else(|| span.split([' ', '\n', ';', ',', '"', '\'']).next().unwrap_or_default())
}

impl Unmarked {
    /// `None` where the text is likelier to name a secret than to be one: `secret = "orders-db"`.
    pub fn named(name: &str, text: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let is_password = ["pass", "pw"].iter().any(|stem| name.contains(stem));
        let is_label =
            ["secret", "secrets", "auth", "credentials"].contains(&name.as_str()) || name.ends_with("secrets");
        match is_wordy(text) {
            true if is_label || text.contains(['(', '{', '/']) => None,
            true if !is_password => Some(Self::Likely(text.to_owned())),
            _ => Some(Self::Certain(text.to_owned())),
        }
    }
}

impl<'a> Found<'a> {
    pub(super) fn add_unmarked(&mut self, unmarked: Unmarked, origin: Origin<'a>) {
        match unmarked {
            Unmarked::Certain(text) | Unmarked::Drawn(text) => self.add(text.into(), origin),
            Unmarked::Likely(text) => self.add_member(text.into(), origin),
            Unmarked::Nearby(text) => self.add_bystander(text),
        }
    }
}
