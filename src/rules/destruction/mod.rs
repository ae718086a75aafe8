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
mod subnet_overlap;
mod vanished_resource;
mod versions;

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
