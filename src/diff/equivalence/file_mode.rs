//! Permissions in octal, with and without the leading zero.

use super::place::Place;

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    let is_padded = |long: &str, short: &str| short.len() == 3 && long.strip_prefix('0') == Some(short);
    (is_padded(before, after) || is_padded(after, before)) && place.is(|row| &row.file_mode)
}
