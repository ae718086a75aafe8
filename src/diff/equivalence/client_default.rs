//! Settings that the API does not hold. An import or a provider upgrade leaves them null in the state,
//! and the next plan fills in their defaults.

use super::place::Place;
use crate::diff::AttributeChange;
use crate::facts::Facts;
use crate::graph::Answer;
use crate::json::Json;

pub(super) fn explains(change: &AttributeChange, root: Place, facts: &Facts) -> bool {
    if !change.before.is_null() || change.path.0.len() != 1 {
        return false;
    }
    let attribute = change.path.attribute();
    let default = root.rows.iter().find_map(|row| row.client_defaults.get(attribute));
    let is_default = |default: &serde_json::Value| {
        // Types differ in which word is their default, so one that the configuration sets may be a choice.
        let is_chosen = || default.is_string() && facts.graph().is_set(root.resource, attribute) == Answer::Yes;
        Json::parse(&default.to_string()).is_some_and(|default| change.after.known() == Some(default)) && !is_chosen()
    };
    default.is_some_and(is_default) || (attribute == "timeouts" && root.resource.change.importing.is_some())
}
