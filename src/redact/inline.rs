//! Secrets that a name gives away inside longer text: `PASSWORD=…`, `password: …`, `--token …`.

use std::ops::Range;

use itertools::Itertools;

use super::commonplace::is_setting;
use super::{commands, credentials, words};
use crate::plan::says_secret;

/// The parts of `text` to hide, in no order. They may overlap.
pub(super) fn secret_spans(text: &str) -> Vec<Range<usize>> {
    [credentials::spans(text), commands::spans(text), assigned(text), introduced(text)].concat()
}

fn assigned(text: &str) -> Vec<Range<usize>> {
    let is_manifest = text.contains("kind: Secret") || text.contains(r#""kind": "Secret""#);
    let (mut spans, mut hidden_to, mut value_is_secret) = (Vec::new(), 0, false);
    let mut last_value = None;
    for at in memchr::memchr2_iter(b'=', b':', text.as_bytes()) {
        if at < hidden_to || !is_assignment(text, at) {
            continue;
        }
        let name = name_before(&text[..at]);
        if name.eq_ignore_ascii_case("name") {
            // `- name: DB_PASSWORD` speaks for the `value:` that follows it.
            value_is_secret = says_secret(first_word(&text[at + 1..]));
            // Unless it starts an item, it also speaks for the one just before it.
            let precedes = |&from: &usize| value_is_secret && stays_in_item(&text[from..at]);
            if let Some(span) = last_value.take().filter(precedes).and_then(|from| assigned_value(text, from)) {
                hidden_to = span.end;
                spans.push(span);
            }
        } else if says_secret(name)
            || (value_is_secret && name.eq_ignore_ascii_case("value"))
            || (is_manifest && matches!(name, "data" | "stringData"))
        {
            let Some(span) = assigned_value(text, at + 1) else { continue };
            hidden_to = span.end;
            match text[at..span.start].contains('\n') {
                true => spans.extend(nested_values(text, span)),
                false => spans.push(span),
            }
        } else if name.eq_ignore_ascii_case("value") {
            last_value = Some(at + 1);
        }
    }
    spans.retain(|span| !is_setting(text[span.clone()].trim_matches(['"', '\'', ','])));
    spans
}

/// Whether `between` leads from one member of a list item to a later one.
fn stays_in_item(between: &str) -> bool {
    !between.lines().skip(1).any(|line| line.trim_start().starts_with('-'))
}

/// The value on each line of nested YAML, so that its keys stay readable.
fn nested_values(text: &str, nested: Range<usize>) -> Vec<Range<usize>> {
    let mut end = nested.start;
    let value = |line: &str| {
        end += line.len();
        let item = line.trim_start_matches([' ', '-']);
        let is_key = |(key, rest): &(&str, &str)| {
            key.trim_matches('"').chars().all(is_name_part) && rest.starts_with(char::is_whitespace)
        };
        let value = item.split_once(':').filter(is_key).map_or(item, |(_, rest)| rest).trim_start();
        let start = end - value.len();
        Some(start..start + value.trim_end().len()).filter(|span| !span.is_empty())
    };
    text[nested].split_inclusive('\n').filter_map(value).collect()
}

/// A bare colon, as in an ARN's `:secret:name`, assigns nothing.
fn is_assignment(text: &str, at: usize) -> bool {
    text[at..].starts_with('=') || text[at + 1..].starts_with(char::is_whitespace) || text[..at].ends_with(['"', '\''])
}

fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn name_before(text: &str) -> &str {
    let text = text.strip_suffix([':', '?']).unwrap_or(text).trim_end_matches([' ', '\t', '"', '\'', '\\', ']']);
    &text[text.trim_end_matches(is_name_part).len()..]
}

fn first_word(text: &str) -> &str {
    let text = text.trim_start_matches([' ', '\t', '"', '\'', '\\']);
    text.split(|character| !is_name_part(character)).next().unwrap_or_default()
}

/// To the end of the line, of the lines or the quotes that continue it, and of the YAML that is nested under it.
fn assigned_value(text: &str, from: usize) -> Option<Range<usize>> {
    let mut lines = text[from..].split_inclusive('\n').peekable();
    let first = lines.next()?;
    let (mut end, mut last) = (from + first.len(), first);
    while let Some(line) = lines.next_if(|_| last.trim_end().ends_with('\\')) {
        (end, last) = (end + line.len(), line);
    }
    if first.trim_start().starts_with('"') && text[from..end].matches('"').count() == 1 {
        end = text[end..].find('"').map_or(text.len(), |length| end + length + 1);
    } else if first.trim().is_empty() || first.trim_start().starts_with(['|', '>', '&', '!']) {
        let content = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
        let own = content(text[..from].rsplit('\n').next()?);
        end += lines.take_while(|line| content(line) > own || line.trim().is_empty()).map(str::len).sum::<usize>();
    }
    let value = text[from..end].trim_end();
    Some(from + value.len() - value.trim_start().len()..from + value.len()).filter(|span| !span.is_empty())
}

/// What follows its name with no sign between: `--password x`, `ENV TOKEN x`, `PASSWORD 'x'`, `<password>x<`.
fn introduced(text: &str) -> Vec<Range<usize>> {
    let ends_line = |span: &Range<usize>| text[span.end..].starts_with(['\r', '\n']);
    let mut spans = Vec::new();
    let mut previous = "";
    for (name_span, value_span) in words(text).tuple_windows() {
        let (name, value) = (&text[name_span.clone()], &text[value_span.clone()]);
        let is_flag = name.starts_with("--") && !value.starts_with('-');
        let introduces =
            is_flag || previous == "ENV" || (value.starts_with('\'') && name.eq_ignore_ascii_case("password"));
        if introduces && !ends_line(&name_span) && name.chars().all(is_name_part) && says_secret(name) {
            spans.push(value_span);
        }
        previous = name;
    }
    for at in memchr::memchr_iter(b'>', text.as_bytes()) {
        let name = name_before(&text[..at]);
        if text[..at].strip_suffix(name).is_some_and(|before| before.ends_with('<')) && says_secret(name) {
            let closed = text[at..].find('<').filter(|length| text[at + length..].starts_with("</"));
            spans.extend(closed.map(|length| at + 1..at + length).filter(|span| !span.is_empty()));
        }
    }
    spans
}
