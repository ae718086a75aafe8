//! What the names around a value in a document say about it.

use std::borrow::Cow;

use super::commonplace::SHORTEST_PIN;
use super::names::{
    has_stem, is_loosely_secret, is_secret_file, locates_secret, mentions_secret, says_identifier, says_password,
    says_secret,
};
use super::passphrases::is_passphrase;
use super::words::{is_listed, is_password_like};
use crate::json::{Json, Kind};
use crate::recent::Recent;

/// A shorter value is never taken for random, so its name need not be read.
const SHORTEST_ID: usize = 10;

const LONGEST_ESCAPED_WORD: usize = 600;

/// Last words of names that hold a hash, if the value has the form of one: `triggers.code`.
const HASHED: &str = "code source src zip archive package file files content contents script build lambda replace";

/// Last words of names that hold a secret less often than a setting.
const VAGUE: &str = "license licence encrypt";

/// What beside a member may say that it is a secret.
#[derive(Clone, Copy)]
enum Beside {
    /// The value of one of these keys is its name.
    Label(&'static [&'static str]),
    /// The same, and a member such as `masked = true`.
    LabelOrSwitch(&'static [&'static str]),
    /// `header_name` is the name of `header_value`.
    LabelWithItsStem,
    /// The header in which a firewall rule looks for it.
    Header,
    /// The `kind` of a Kubernetes manifest.
    Kind,
    /// The name of the file that it is the content of.
    FileName,
}

impl Beside {
    fn of(key: &str) -> Option<Self> {
        const NAMES: &[&str] = &["name", "Name"];
        const NAMES_AND_KEYS: &[&str] = &["name", "Name", "key", "Key", "header", "path"];
        Some(match key {
            "value" | "Value" => Self::LabelOrSwitch(NAMES_AND_KEYS),
            "Default" | "defaultValue" => Self::LabelOrSwitch(NAMES),
            "VALUE" => Self::Label(NAMES_AND_KEYS),
            "values" => Self::Label(&["http_header_name", "header"]),
            "default" | "stringValue" => Self::Label(NAMES),
            "ParameterValue" => Self::Label(&["ParameterKey", "ParameterName"]),
            "search_string" => Self::Header,
            "data" | "stringData" => Self::Kind,
            "content" | "contents" | "content_base64" => Self::FileName,
            _ => return key.ends_with("_value").then_some(Self::LabelWithItsStem),
        })
    }
}

/// What the name of a value, or of the list or map that holds it, says about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// Nothing.
    #[default]
    Ordinary,
    /// It is an id or a hash, so it may look random.
    Identifier,
    /// It is a secret.
    Secret,
}

/// What a name says by itself. Every key of every value that is looked at comes here, so each is read once.
#[derive(Clone, Copy)]
struct Hints {
    secret: bool,
    /// It says secret if the value looks the part, or if it is in capitals.
    loose: bool,
    /// It says secret if the value is a passphrase.
    vague: bool,
    password: bool,
    identifier: bool,
    /// It may name what was hashed.
    hashed: bool,
    beside: Option<Beside>,
}

impl Hints {
    fn of(name: &str) -> Self {
        thread_local!(static SEEN: Recent<Hints> = Recent::default());
        let read = || Self {
            secret: says_secret(name),
            loose: has_stem(name) && is_loosely_secret(name),
            vague: name.rsplit(['_', '-']).next().is_some_and(|last| is_listed(VAGUE, last)),
            password: says_password(name),
            identifier: says_identifier(name),
            hashed: may_name_hash(name),
            beside: Beside::of(name),
        };
        SEEN.with(|seen| seen.get(name, read))
    }
}

impl Naming {
    /// Whether this key alone can make a secret of a string, or else of a list or map.
    pub fn may_be_secret(key: &str, is_string: bool) -> bool {
        let hints = Hints::of(key);
        hints.secret || (is_string && (hints.loose || hints.vague || hints.password))
    }

    /// Of a variable or an output.
    pub fn of(name: &str) -> Self {
        Self::of_value(name, Hints::of(name), Json::NULL)
    }

    /// Of the member `key` of `object`, which itself has this naming.
    pub fn of_member(self, object: Json, key: &str, member: Json) -> Self {
        match member.kind() {
            Kind::Number if member.raw().len() >= SHORTEST_PIN && Hints::of(key).password => return Self::Secret,
            Kind::Number if member.raw().len() >= SHORTEST_PIN && key.eq_ignore_ascii_case("value") => {}
            Kind::String | Kind::Array | Kind::Object if !member.is_empty() => {}
            _ => return Self::Ordinary,
        }
        if self == Self::Secret {
            return if locates_secret(key) { Self::Ordinary } else { Self::Secret };
        }
        let hints = Hints::of(key);
        let own = Self::of_value(key, hints, member);
        hints.beside.map_or(own, |beside| own.max(Self::of_neighbours(beside, object, key, member)))
    }

    fn of_neighbours(beside: Beside, object: Json, key: &str, member: Json) -> Self {
        let label = |key: &str| object.get(key)?.as_str();
        let labelled = |labels: &[&str]| {
            let labels = object.entries().filter(|(key, _)| labels.contains(&&**key));
            labels.filter_map(|(_, label)| Some(Self::of_label(&label.as_str()?, member))).max().unwrap_or_default()
        };
        // Where the file has several lines, they speak for themselves.
        let is_secret_content = || {
            member.as_str().is_some_and(|text| !text.trim_end().contains('\n'))
                && ["filename", "path", "key"].iter().filter_map(|key| label(key)).any(|file| is_secret_file(&file))
        };
        let is_in_secret_header = || object.get("field_to_match").is_some_and(|it| it.raw_strings().any(says_secret));
        match beside {
            Beside::LabelOrSwitch(_) if object.entries().any(declares_secret) => Self::Secret,
            Beside::Label(labels) | Beside::LabelOrSwitch(labels) => labelled(labels),
            Beside::LabelWithItsStem => {
                let stem = key.trim_end_matches("value");
                labelled(&["name", &format!("{stem}name"), &format!("{stem}key")])
            }
            Beside::Header if is_in_secret_header() => Self::Secret,
            Beside::Kind if label("kind").is_some_and(|kind| kind == "Secret") => Self::Secret,
            Beside::FileName if is_secret_content() => Self::Secret,
            Beside::Header | Beside::Kind | Beside::FileName => Self::Ordinary,
        }
    }

    /// Of the element `at` of a list: one that follows a flag, or the second of a name and its value.
    pub fn of_item(self, items: &[Option<Json>], at: usize) -> Self {
        let text = |at: usize| items[at]?.as_str();
        let Some((name, value)) = at.checked_sub(1).and_then(|before| Some((text(before)?, text(at)?))) else {
            return self;
        };
        let (name, value) = (&*name, &*value);
        let is_pair = || items.len() == 2 && is_capitals(name) && !is_capitals(value);
        let introduces = (name.starts_with('-') || is_pair()) && !value.starts_with("--") && !name.contains(['=', ' ']);
        if introduces && mentions_secret(name) { Self::Secret } else { self }
    }

    /// A label may be a path, as in Helm's `set`: `secrets.stripe`.
    fn of_label(label: &str, value: Json) -> Self {
        let is_in_secrets = label.rsplit_once('.').is_some_and(|(outer, last)| {
            outer.ends_with('s') && !outer.contains('-') && says_secret(outer) && !locates_secret(last)
        });
        if is_in_secrets { Self::Secret } else { Self::of_value(label, Hints::of(label), value) }
    }

    fn of_value(name: &str, hints: Hints, value: Json) -> Self {
        if !(hints.secret || hints.loose || hints.vague || hints.password || hints.identifier || hints.hashed) {
            return Self::Ordinary;
        }
        // A long text is never a word, so its escapes need not be read.
        let decoded = Some(value).filter(|it| it.raw().len() <= LONGEST_ESCAPED_WORD).and_then(Json::as_str);
        let text = decoded.as_deref().unwrap_or(value.raw().trim_matches('"'));
        // App Service looks the secret up by this.
        if text
            .strip_prefix("@Microsoft.KeyVault(")
            .is_some_and(|rest| rest.find(')') == Some(rest.len().saturating_sub(1)))
        {
            return Self::Ordinary;
        }
        if hints.secret {
            let is_scheme =
                name.ends_with("authorization") && text.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
            return if is_scheme { Self::Ordinary } else { Self::Secret };
        }
        // Providers have many attributes such as `password_policy`, so there the value must look the part too.
        let is_number = text.bytes().all(|byte| byte.is_ascii_digit());
        let is_loose = || {
            hints.loose && (is_capitals(name) || is_password_like(text))
                || (hints.loose || hints.vague) && !text.contains(' ') && is_passphrase(text)
        };
        let is_secret = if is_number { text.len() >= SHORTEST_PIN && hints.password } else { is_loose() };
        if value.kind() == Kind::String && is_secret {
            return Self::Secret;
        }
        if (value.is_null() || text.len() >= SHORTEST_ID) && (hints.identifier || hints.hashed && is_hash(text)) {
            Self::Identifier
        } else {
            Self::Ordinary
        }
    }
}

/// Whether a member of this name makes a secret of the value beside it, when it is true.
pub fn is_secret_switch(key: &str) -> bool {
    is_listed("secret is_secret isSecret sensitive masked secure secured encrypted NoEcho", key)
}

/// Whether a member says that the value beside it is a secret: `masked = true`, `type = "SecureString"`.
fn declares_secret((key, member): (Cow<str>, Json)) -> bool {
    match member.raw().trim_matches('"') {
        "true" => is_secret_switch(&key),
        kind => key.eq_ignore_ascii_case("type") && is_listed("secret securestring", kind),
    }
}

/// A SHA-256 or SHA-512 in base64 looks just like a key of that length, so its name must say what was hashed.
fn is_hash(text: &str) -> bool {
    (text.len() == 44 && text.ends_with('=')) || (text.len() == 88 && text.ends_with("=="))
}

fn may_name_hash(name: &str) -> bool {
    let is_access_code = name.ends_with("code") && !is_listed("code source_code", name);
    !is_access_code && name.rsplit(['_', '-']).next().is_some_and(|last| is_listed(HASHED, last))
}

fn is_capitals(text: &str) -> bool {
    !text.bytes().any(|byte| byte.is_ascii_lowercase())
}
