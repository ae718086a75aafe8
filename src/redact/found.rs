//! The secrets found so far in a plan, with the pieces that others may take out of them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::encodings::whole_base64;
use super::locators::{is_locator, says_locator};
use super::pieces::{document_values, each_scalar};
use super::scalars::scalars;
use super::secrets::Secrets;
use super::text::declared_spans;
use super::unmarked::Unmarked;
use crate::json::Json;
use crate::plan::{Address, Value};
use crate::vocabulary::commonplace::is_commonplace;
use crate::vocabulary::names::says_identifier;
use crate::vocabulary::passphrases::is_passphrase;
use crate::vocabulary::words::{is_password_like, is_wordy};

/// A line of a key or certificate is at least this long; most lines of a script have a space.
const SHORTEST_TELLING_LINE: usize = 24;
const SHORTEST_PIECE: usize = 12;
const LONGEST_WORD: usize = 16;
/// In `password=token=…` each value is a setting again, nearly as long as the last.
pub(super) const DEEPEST_SETTING: usize = 4;

/// A string to hide wherever it appears.
pub struct Secret<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where it is marked.
    pub origin: Origin<'a>,
    /// Whether only a resource's own text gives it away. Its old side then gives away the value before.
    pub(super) inferred: bool,
}

/// Where a secret is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin<'a> {
    /// On a resource or data source.
    Resource(&'a Address),
    /// As a sensitive variable.
    Variable(&'a str),
    /// Nowhere for certain: a sensitive output, a name that says secret, an id, or a piece of a marked
    /// value. Enough to hide a copy, but not to report one.
    Suspected,
}

#[derive(Default)]
pub(super) struct Found<'a> {
    secrets: Vec<Secret<'a>>,
    positions: HashMap<Cow<'a, str>, usize>,
    /// Marked only along with a secret, and likelier to be ordinary. Hiding these in addresses would ruin a report.
    bystanders: HashSet<Cow<'a, str>>,
    /// Marked values that are only known again as whole words.
    pub short: HashSet<String>,
    /// Values that carry a mark although the plan shows them to be public.
    pub public: HashSet<Cow<'a, str>>,
    /// Values that are secret by their name too. Storing one in a plain parameter does not make it public.
    pub undoubted: HashSet<Cow<'a, str>>,
    /// Names in the configuration. Hiding one would blank out addresses and protect nothing.
    pub identifiers: HashSet<&'a str>,
    /// How many settings enclose the text that is being added.
    depth: usize,
    /// Whether a chain of settings was longer than [`DEEPEST_SETTING`], so that values in it were passed over.
    pub has_cut_a_chain: bool,
}

impl<'a> Found<'a> {
    pub fn add(&mut self, text: Cow<'a, str>, origin: Origin<'a>) {
        let text = match text {
            Cow::Borrowed(text) => Cow::Borrowed(text.trim()),
            Cow::Owned(text) => Cow::Owned(text.trim().to_owned()),
        };
        let origin = if is_locator(&text) { Origin::Suspected } else { origin };
        match self.positions.get(&text).map(|&at| &mut self.secrets[at]) {
            Some(known) if known.origin == Origin::Suspected => known.origin = origin,
            None if !is_commonplace(&text) => {
                self.positions.insert(text.clone(), self.secrets.len());
                self.secrets.push(Secret { text: text.clone(), origin, inferred: false });
                self.add_pieces(&text, origin);
                // The search for copies disregards the case of ASCII letters only.
                if !text.is_ascii() && !text.contains('\n') && origin != Origin::Suspected {
                    for other in [text.to_lowercase(), text.to_uppercase()] {
                        self.add(other.into(), Origin::Suspected);
                    }
                }
            }
            _ => {}
        }
    }

    /// Adds what resources give away without a mark.
    pub fn add_inferred(&mut self, texts: Vec<Unmarked>) {
        let known = self.secrets.len();
        texts.into_iter().for_each(|text| self.add_unmarked(text, Origin::Suspected));
        self.secrets[known..].iter_mut().for_each(|secret| secret.inferred = true);
    }

    /// Adds a member, with an ordinary name, of a map or block that is marked as a whole.
    pub fn add_member(&mut self, text: Cow<'a, str>, origin: Origin<'a>) {
        let is_word = text.len() <= LONGEST_WORD
            && text.starts_with(|first: char| first.is_ascii_alphabetic())
            && text.bytes().skip(1).all(|letter| letter.is_ascii_lowercase());
        if is_word { _ = self.bystanders.insert(text) } else { self.add(text, origin) }
    }

    /// Adds a word that is hidden in other values, but not in addresses.
    pub fn add_bystander(&mut self, word: String) {
        self.bystanders.insert(word.into());
    }

    /// Adds a key of a map that is marked as a whole. Keys that read as names are those of any map of its kind.
    pub fn add_key(&mut self, key: Cow<'a, str>, origin: Origin<'a>) {
        if !is_wordy(&key) || key.contains('@') {
            self.add(key, Origin::Suspected);
        } else if matches!(origin, Origin::Variable(_)) && key.len() >= SHORTEST_PIECE && key.contains(['-', ' ']) {
            self.bystanders.insert(key);
        }
    }

    /// What others take out of a secret with `jsondecode`, `base64decode`, `split` or `indent`.
    pub fn add_pieces(&mut self, text: &str, origin: Origin<'a>) {
        if let Some(document) = Json::parse_document(text) {
            scalars(Value::plain(document), |_| true, Value::has_secret_name, &mut |part| {
                self.add(part.into_owned().into(), origin)
            });
            // All of a sensitive variable is secret, but for the ids and hosts that other values rightly have too.
            if matches!(origin, Origin::Variable(_)) {
                each_scalar(text, |keys, value| {
                    let is_named_public = keys.last().is_some_and(|key| says_locator(key) || says_identifier(key));
                    self.bystanders.extend((!is_named_public && !is_locator(value)).then(|| value.to_owned().into()));
                });
            }
        } else if text.contains('\n') {
            self.add_lines(text, origin);
        } else if is_passphrase(text) {
            // As `replace` fits it to what a name may hold.
            let respelt = ["", " ", "-", "_"].map(|joint| text.replace([' ', '-', '_'], joint));
            self.bystanders.extend(respelt.into_iter().filter(|other| other != text).map(Cow::Owned));
        } else if let Some(plain) = whole_base64(text) {
            self.add(plain.into(), Origin::Suspected);
        } else if text.contains(['@', '=']) {
            self.add_settings(text);
        } else if text.contains([',', ';']) && origin != Origin::Suspected {
            let items = text.split([',', ';']).map(str::trim);
            let items = items.filter(|item| item.len() >= SHORTEST_PIECE && !item.contains(' ') && !is_locator(item));
            self.bystanders.extend(items.map(|item| Cow::Owned(item.to_owned())));
        } else if let Some((_, phrase)) = text.split_once([':', '|']) {
            // `user:passphrase`. Any other password is found as a fragment.
            if phrase.len() >= SHORTEST_PIECE && is_wordy(phrase) && !phrase.contains([':', '/', '.']) {
                self.bystanders.insert(phrase.to_owned().into());
            }
        }
    }

    /// The password in a URL or a connection string. Of a long chain of settings, the outer ones and the last value.
    fn add_settings(&mut self, text: &str) {
        self.depth += 1;
        if self.depth <= DEEPEST_SETTING {
            for piece in declared_spans(text).into_iter().filter_map(|span| text[span].split(';').next()) {
                self.add_member(piece.to_owned().into(), Origin::Suspected);
                if let Cow::Owned(decoded) = percent_decode_str(piece).decode_utf8_lossy() {
                    self.add_member(decoded.into(), Origin::Suspected);
                }
            }
        } else if self.depth == DEEPEST_SETTING + 1 {
            let last = text.trim_end_matches('=').rfind('=').map_or(0, |at| at + 1);
            self.has_cut_a_chain |= text[..last].matches('=').nth(1).is_some();
            self.add_member(text[last..].to_owned().into(), Origin::Suspected);
        }
        self.depth -= 1;
    }

    fn add_lines(&mut self, text: &str, origin: Origin<'a>) {
        let lines = text.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_PIECE);
        let telling = lines.clone().filter(|line| line.len() >= SHORTEST_TELLING_LINE && !line.contains([' ', '"']));
        let named = declared_spans(text).into_iter().map(|span| text[span].trim_matches(['"', '\'']));
        for piece in telling.chain(named.filter(|value| !value.contains(char::is_whitespace))) {
            self.add(piece.to_owned().into(), Origin::Suspected);
        }
        // All of a sensitive variable is secret; a marked script is mostly lines that other scripts have too.
        if matches!(origin, Origin::Variable(_)) {
            self.bystanders.extend(lines.map(|line| Cow::Owned(line.to_owned())));
        }
    }

    /// The secrets, then the bystanders.
    pub fn finish(mut self) -> [Secrets<'a>; 2] {
        let is_public = |secret: &Secret| {
            self.public.contains(&*secret.text)
                && !matches!(secret.origin, Origin::Variable(_))
                && !self.undoubted.contains(&*secret.text)
        };
        self.secrets.retain(|secret| !is_public(secret) && !self.identifiers.contains(&*secret.text));

        let is_key_like = |value: &String| {
            let is_path = value.contains('/') && !value.starts_with("https://");
            let is_long = value.len() >= SHORTEST_PIECE && !value.contains(char::is_whitespace) && !is_path;
            (is_long || is_password_like(value)) && !is_locator(value)
        };
        let in_documents = self.secrets.iter().flat_map(|secret| document_values(&secret.text)).filter(is_key_like);
        self.bystanders.extend(in_documents.map(Cow::Owned));
        let bystanders =
            self.bystanders.into_iter().filter(|text| !is_commonplace(text) && !self.public.contains(text));
        [Secrets::new(self.secrets), Secrets::suspected(bystanders)]
    }
}
