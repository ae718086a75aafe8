//! Look-ups in the knowledge tables that several of these rules share.

use crate::knowledge::{Row, Table};
use crate::plan::ResourceChange;
use crate::rules::Context;

/// The provider's part of a type's name: `aws` of `aws_subnet`.
pub fn provider_of(resource_type: &str) -> &str {
    resource_type.split_once('_').map_or(resource_type, |(provider, _)| provider)
}

/// A type's own row, then the `PROVIDER_*` row that holds for all types of its provider.
pub fn own_and_shared<'t, R: Row>(
    table: &'t Table<R>,
    resource_type: &str,
) -> impl Iterator<Item = &'t R> + Clone + use<'t, R> {
    let shared = table.get(&format!("{}_*", provider_of(resource_type)));
    table.get(resource_type).into_iter().chain(shared)
}

/// Whether the provider answers a delete by dropping the object from the state and leaving it be.
pub fn is_kept(cx: &Context, resource: &ResourceChange) -> bool {
    own_and_shared(&cx.knowledge.protection, &resource.resource_type)
        .flat_map(|row| &row.kept_when)
        .any(|kept| kept.holds(resource.before()))
}

/// Whether objects of this type live only in the state or on the machine that runs Terraform.
pub fn is_local(resource_type: &str) -> bool {
    matches!(
        provider_of(resource_type),
        "archive" | "cloudinit" | "local" | "null" | "random" | "template" | "terraform" | "time" | "tls"
    )
}

/// Whether healthy plans replace objects of this type every day: revisions, uploads, local values.
pub fn is_routine(cx: &Context, resource_type: &str) -> bool {
    is_local(resource_type)
        || resource_type.ends_with("_object")
        || resource_type.ends_with("_blob")
        || cx.knowledge.volatility.get(resource_type).is_some_and(|row| row.routine_replacement)
}
