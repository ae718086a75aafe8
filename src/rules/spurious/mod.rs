//! Changes that nobody asked for: respellings, values that move by themselves, and undone drift.

#![allow(clippy::mutable_key_type, reason = "a block hashes by its id alone")]

mod depends_on;
mod grouping;
mod respelling;
mod unknowns;

family! {
    needless_replacement,
    deferred_read,
    always_changing,
    line_endings,
    floating_lookup,
    drift_reverted,
    spurious_change,
}
