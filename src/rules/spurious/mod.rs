//! Changes that nobody asked for: respellings, values that move by themselves, and undone drift.

#![allow(clippy::mutable_key_type, reason = "a block hashes by its id alone")]

mod always_changing;
mod default_tags;
mod deferred_read;
mod depends_on;
mod drift_reverted;
mod floating_lookup;
mod grouping;
mod line_endings;
mod needless_replacement;
mod respelling;
mod spurious_change;
mod unknowns;

pub(super) const RULES: &[&super::Rule] = &[
    &needless_replacement::RULE,
    &deferred_read::RULE,
    &always_changing::RULE,
    &line_endings::RULE,
    &floating_lookup::RULE,
    &drift_reverted::RULE,
    &spurious_change::RULE,
];
