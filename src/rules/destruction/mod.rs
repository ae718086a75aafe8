//! Plans that destroy what cannot be put back, and changes that the service will refuse.

mod data_loss;
mod limit_exceeded;
mod links;
mod mass_causes;
mod mass_destroy;
mod measures;
mod networks;
mod places;
mod protected_delete;
mod refused_update;
mod region_change;
mod rows;
mod subnet_overlap;
mod vanished_resource;
mod versions;

use crate::json::Kind;
use crate::plan::Value;

pub(super) const RULES: &[&super::Rule] = &[
    &data_loss::RULE,
    &protected_delete::RULE,
    &mass_destroy::RULE,
    &vanished_resource::RULE,
    &region_change::RULE,
    &refused_update::RULE,
    &limit_exceeded::RULE,
    &subnet_overlap::RULE,
];

/// The values at a dotted path, with the elements of a list in place of the list.
fn elements<'a>(attributes: Value<'a>, path: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
    let values = attributes.select(path).into_iter();
    values.flat_map(|value| if value.kind() == Some(Kind::Array) { value.items() } else { vec![value] })
}
