//! Keys and certificates, where white space after the last boundary means nothing.

use super::place::Place;

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    let text = before.trim_ascii_end();
    text.starts_with("-----BEGIN ")
        && text.ends_with("-----")
        && text == after.trim_ascii_end()
        && !place.is(|row| &row.verbatim)
}
