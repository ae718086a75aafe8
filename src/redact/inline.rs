//! Secrets that give themselves away inside longer text: `PASSWORD=…`, `user:…@host`, a private key.

use std::ops::Range;

use crate::plan::says_secret;

/// The parts of `text` to hide, in no order. They may overlap.
pub(super) fn secret_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = private_keys(text);
    let (mut hidden_to, mut value_is_secret) = (0, false);
    for at in memchr::memchr2_iter(b'=', b':', text.as_bytes()) {
        if at < hidden_to {
            continue;
        }
        let name = name_before(&text[..at]);
        let span = if text[at..].starts_with("://") {
            url_password(text, at + 3)
        } else if !is_assignment(text, at) {
            None
        } else if name.eq_ignore_ascii_case("name") {
            // `- name: DB_PASSWORD` speaks for the `value:` that follows it.
            value_is_secret = says_secret(first_word(&text[at + 1..]));
            None
        } else if says_secret(name) || (value_is_secret && name.eq_ignore_ascii_case("value")) {
            assigned_value(text, at + 1)
        } else {
            None
        };
        hidden_to = span.as_ref().map_or(hidden_to, |span| span.end);
        spans.extend(span);
    }
    spans
}

/// A bare colon, as in an ARN's `:secret:name`, assigns nothing.
fn is_assignment(text: &str, at: usize) -> bool {
    text[at..].starts_with('=') || text[at + 1..].starts_with([' ', '\t']) || text[..at].ends_with(['"', '\''])
}

fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn name_before(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '\t', '"', '\'', '\\']);
    &text[text.trim_end_matches(is_name_part).len()..]
}

fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches([' ', '\t', '"', '\'', '\\']);
    text.split(|character| !is_name_part(character)).next().unwrap_or_default()
}

/// To the end of the line, and of a YAML block scalar that starts there.
fn assigned_value(text: &str, from: usize) -> Option<Range<usize>> {
    let start = text.len() - text[from..].trim_start_matches([' ', '\t']).len();
    let mut lines = text[start..].split_inclusive('\n');
    let first = lines.next()?;
    let mut length = first.len();
    if first.starts_with(['|', '>']) {
        let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let own = indent(text[..start].rsplit('\n').next()?);
        length += lines.take_while(|line| indent(line) > own || line.trim().is_empty()).map(str::len).sum::<usize>();
    }
    let value = text[start..start + length].trim_end();
    (!value.is_empty()).then(|| start..start + value.len())
}

fn url_password(text: &str, from: usize) -> Option<Range<usize>> {
    let authority = text[from..].split(|c: char| c.is_whitespace() || matches!(c, '/' | '"')).next()?;
    let (colon, at_sign) = (authority.find(':')?, authority.rfind('@')?);
    (colon + 1 < at_sign).then(|| from + colon + 1..from + at_sign)
}

fn private_keys(text: &str) -> Vec<Range<usize>> {
    const HEADER_END: &str = "PRIVATE KEY-----";
    let mut ends = text.match_indices(HEADER_END).map(|(at, _)| at + HEADER_END.len());
    std::iter::from_fn(|| Some(ends.next()?..ends.next().unwrap_or(text.len()))).collect()
}
