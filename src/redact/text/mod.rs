//! Secrets in free text, such as scripts and settings files. Two nets catch them: the words around a secret, and its
//! own shape.

mod assignments;
mod commands;
mod credentials;
mod introductions;
mod labels;
mod markup;
mod plain_words;
mod programs;
mod shapes;
mod tables;
mod token_formats;
mod tokens;

use std::ops::Range;

pub(super) use shapes::spans as random_spans;

use crate::cloud::Arn;
use crate::vocabulary::names::has_stem;

/// The parts of a text to hide, in no order. They may overlap.
pub(super) type Spans = Vec<Range<usize>>;

/// What is a secret wherever it stands, even in an address: a password in a URL, a private key, a service's token.
pub(super) fn evident_spans(text: &str) -> Spans {
    let mut spans = credentials::spans(text);
    spans.append(&mut token_formats::spans(text));
    spans
}

/// What the text itself declares to be a secret. These are sure enough to be looked for elsewhere.
pub(super) fn declared_spans(text: &str) -> Spans {
    let mut spans = evident_spans(text);
    spans.extend(assignments::in_encoded_form(text));
    if text.bytes().any(ends_name) {
        let lines = tokens::lines(text);
        spans.extend(assignments::spans(text));
        spans.extend(markup::spans(text));
        spans.extend(tables::spans(text));
        spans.extend(labels::spans(text, &lines));
        spans.extend(lines.iter().flat_map(|line| programs::spans(text, line)));
        spans.extend(introductions::spans(text, &lines));
        spans.extend(lines.iter().flat_map(|line| commands::spans(text, line)));
    }
    spans
}

/// What is declared, and what could be a password on a line that speaks of one.
pub(super) fn spans_by_word(text: &str) -> Spans {
    // The commonest text with signs in it has no names and values: `secret:x` in an ARN is a secret's name.
    if Arn::parse(text).is_some() && text.bytes().all(|it| it.is_ascii_alphanumeric() || b":/*._-".contains(&it)) {
        return evident_spans(text);
    }
    [declared_spans(text), suspected_spans(text)].concat()
}

/// What only its neighbours on a line give away.
pub(super) fn suspected_spans(text: &str) -> Spans {
    let mut spans = Spans::new();
    if text.contains([' ', '\t', '=', ':', '(']) {
        let lines = tokens::lines(text);
        spans.extend(introductions::suspects(text, &lines));
        spans.extend(lines.iter().flat_map(|line| plain_words::spans(text, line)));
    }
    spans
}

/// Whether a text, which may still be in JSON's escapes, has room for both a name and a value.
pub(super) fn has_words(text: &str) -> bool {
    text.bytes().fold(false, |seen, byte| seen | ends_name(byte) | (byte == b'\\'))
}

/// What can stand between a name and its value.
fn ends_name(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'=' | b':' | b'>' | b'(')
}

/// Whether a text may declare a secret, or a part of one, by its letters alone. It may still be in JSON's escapes.
pub(super) fn may_declare(text: &str) -> bool {
    let has_sign = || text.bytes().fold(false, |seen, byte| seen | matches!(byte, b'@' | b' ' | b'/'));
    has_stem(text)
        || text.starts_with('-')
        || !text.is_ascii()
        || has_sign() && (text.contains('@') || text.contains(" -") || text.contains("//hooks."))
}
