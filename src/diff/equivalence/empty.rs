//! Null against `""`, `[]` or `{}`: two ways to leave an attribute unset. Zero and false are values,
//! and so is whatever stands under a map key or in a list.

use super::place::Place;
use crate::json::{Json, Kind};

pub(super) fn same(before: Json, after: Json, place: Place) -> bool {
    // In some providers an empty object selects something: `include = [{ everyone = {} }]`.
    let is_inner_object = place.path.len() > 1 && [before, after].iter().any(|side| side.kind() == Kind::Object);
    ((before.is_null() && after.is_empty()) || (before.is_empty() && after.is_null()))
        && !place.is_element
        && !place.in_map()
        && (!is_inner_object || place.rows.iter().any(|row| row.inner_maps))
        && !place.is(|row| &row.null_differs)
}
