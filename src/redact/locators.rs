//! Marked values that only say where something is. Their copies are hidden, but are no fault.

use super::text::declared_spans;
use crate::cloud::Arn;
use crate::vocabulary::words::is_wordy;

const ID_PREFIXES: &[&str] = &["ami", "i", "rtb", "sg", "snap", "subnet", "vol", "vpc"];

/// The last words of keys that stand beside a password.
const KEYS: &[&str] = &[
    "apiversion",
    "bucket",
    "kind",
    "namespace",
    "project",
    "database",
    "dbname",
    "endpoint",
    "host",
    "hostname",
    "port",
    "region",
    "user",
    "username",
];

/// An ARN, the id of an EC2 object, or a JDBC URL with no password in it.
pub(super) fn is_locator(text: &str) -> bool {
    let is_id = |(prefix, digits): (&str, &str)| {
        ID_PREFIXES.contains(&prefix) && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    Arn::parse(text).is_some()
        || text.split_once('-').is_some_and(is_id)
        || (text.starts_with("jdbc:") && declared_spans(text).is_empty())
}

/// A URL that has no login, no query and no part that could be a key.
pub(super) fn is_plain_url(text: &str) -> bool {
    let is_plain = |rest: &str| {
        rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:/".contains(&byte))
            && rest.split('/').all(is_wordy)
    };
    text.split_once("://").is_some_and(|(_, rest)| is_plain(rest)) && declared_spans(text).is_empty()
}

pub(super) fn says_locator(key: &str) -> bool {
    key.rsplit(['_', '-', '.']).next().is_some_and(|word| KEYS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}
