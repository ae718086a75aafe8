//! Letter case, where the tables say that it means nothing. The look of a value is never enough.

use super::place::Place;

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    before.eq_ignore_ascii_case(after)
        && (place.is(|row| &row.caseless) || (is_azure_id(before) && place.is(|row| &row.azure_id)))
}

fn is_azure_id(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_guid = text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    is_guid || text.starts_with("/subscriptions/") || text.starts_with("/providers/microsoft.")
}
