//! Settings that the API does not hold. An import or a provider upgrade leaves them null in the state,
//! and the next plan fills in their defaults.

use super::place::Place;
use crate::diff::AttributeChange;
use crate::json::Json;

pub(super) fn explains(change: &AttributeChange, root: Place) -> bool {
    if !change.before.is_null() || change.path.0.len() != 1 {
        return false;
    }
    let attribute = change.path.attribute();
    let default = root.rows.iter().find_map(|row| row.client_defaults.get(attribute));
    let is_default = |default: &serde_json::Value| {
        Json::parse(&default.to_string()).is_some_and(|default| change.after.known() == Some(default))
    };
    default.is_some_and(is_default) || (attribute == "timeouts" && root.resource.change.importing.is_some())
}
