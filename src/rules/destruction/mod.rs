//! Plans that destroy what cannot be put back, and changes that the service will refuse.

mod links;
mod mass_causes;
mod measures;
mod networks;
mod places;
mod rows;
mod versions;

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
