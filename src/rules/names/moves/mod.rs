//! Objects that change their address, and the blocks that tell Terraform so.

pub mod hcl;
mod labels;
pub mod modules;
pub mod pairs;
pub mod remedy;
pub mod shift_keys;
pub mod shifts;
mod twins;
