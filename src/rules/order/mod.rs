//! Things that happen in the wrong order: created too early, or destroyed under something.

mod boot;
mod dependents;
mod gap;
mod name;
mod prerequisites;
mod public_policy;
mod target;

family! { missing_dependency, child_lost_on_replace, replace_while_in_use }
