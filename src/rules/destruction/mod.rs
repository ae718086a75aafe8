//! Plans that destroy what cannot be put back, and changes that the service will refuse.

mod links;
mod mass_causes;
mod measures;
mod networks;
mod places;
mod rows;
mod versions;

use crate::json::Kind;
use crate::plan::Value;

family! {
    data_loss,
    protected_delete,
    mass_destroy,
    vanished_resource,
    region_change,
    refused_update,
    limit_exceeded,
    subnet_overlap,
}

/// The values at a dotted path, with the elements of a list in place of the list.
fn elements<'a>(attributes: Value<'a>, path: &str) -> impl Iterator<Item = Value<'a>> + use<'a> {
    let values = attributes.select(path).into_iter();
    values.flat_map(|value| {
        if value.kind() == Some(Kind::Array) {
            value.items()
        } else {
            vec![value]
        }
    })
}
