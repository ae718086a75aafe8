//! Passwords that well-known programs take after a flag whose name does not say so: `curl -u`, `mysql -p`.

use std::ops::Range;

use super::words;

/// A word of the command, and the flag that then introduces a password.
const FLAGS: [(&str, &str); 8] = [
    ("curl", "-u"),
    ("curl", "--user"),
    ("login", "-p"),
    ("sshpass", "-p"),
    ("redis-cli", "-a"),
    ("mongosh", "-p"),
    ("sqlcmd", "-P"),
    ("ldapsearch", "-w"),
];

/// These take the password only when it is joined to `-p`.
const JOINED: [&str; 4] = ["mysql", "mysqladmin", "mysqldump", "mariadb"];

/// The parts of `text` to hide, in order.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    if !text.contains(" -") {
        return Vec::new();
    }
    let (mut spans, mut program, mut previous, mut read_to) = (Vec::new(), "", "", 0);
    for span in words(text) {
        let word = &text[span.clone()];
        let starts_line = text[read_to..span.start].contains('\n') && previous != "\\";
        if starts_line || matches!(word, "|" | "&&" | "||") {
            program = "";
        }
        read_to = span.end;
        if FLAGS.contains(&(program, previous)) {
            spans.push(with_quoted_rest(text, span));
        } else if JOINED.contains(&program) && word.starts_with("-p") {
            let password = span.start + "-p".len()..span.end;
            spans.extend(Some(with_quoted_rest(text, password)).filter(|span| !span.is_empty()));
        }
        let name = word.rsplit(['/', '(']).next().unwrap_or(word);
        if JOINED.contains(&name) || FLAGS.iter().any(|(known, _)| *known == name) {
            program = name;
        }
        previous = word;
    }
    spans
}

/// A quoted password may hold spaces.
fn with_quoted_rest(text: &str, word: Range<usize>) -> Range<usize> {
    let closing = [word.start.saturating_sub(1), word.start].into_iter().find_map(|at| {
        let quote = *text.as_bytes().get(at).filter(|byte| matches!(byte, b'"' | b'\''))?;
        Some(at + 1 + memchr::memchr(quote, &text.as_bytes()[at + 1..])?)
    });
    word.start..word.end.max(closing.unwrap_or(0))
}
