//! Keeps plan text from being obeyed by the runner whose log it lands in.
//!
//! GitHub's runner takes `::cmd` at the start of a line and `##[cmd]` anywhere; Azure's agent takes
//! `##vso[cmd]` anywhere.

use std::borrow::Cow;

/// One line, with a character of each command written as the `\u` escape that JSON and HCL share.
/// Inside a string of either, the text keeps its meaning.
pub(crate) fn defuse(line: &str) -> Cow<'_, str> {
    let starts_command = line.trim_start().starts_with("::");
    if !starts_command && !line.contains("##") {
        return Cow::Borrowed(line);
    }
    let line = if starts_command { line.replacen("::", ":\\u003a", 1) } else { line.to_owned() };
    let mut defused = String::with_capacity(line.len());
    for (at, character) in line.char_indices() {
        let rest = &line.as_bytes()[at..];
        let opens = rest.starts_with(b"#[") || rest.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"#vso["));
        match opens && defused.ends_with('#') {
            true => defused.push_str("\\u0023"),
            false => defused.push(character),
        }
    }
    Cow::Owned(defused)
}
