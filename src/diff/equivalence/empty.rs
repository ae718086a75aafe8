//! Null against `""`, `[]` or `{}`: two ways to leave an attribute unset. Zero and false are values,
//! and so is whatever stands under a map key or in a list.

use super::place::Place;
use crate::json::Json;

pub(super) fn same(before: Json, after: Json, place: Place) -> bool {
    ((before.is_null() && after.is_empty()) || (before.is_empty() && after.is_null()))
        && !place.is_element
        && !place.in_map()
        && !place.is(|row| &row.null_differs)
}
