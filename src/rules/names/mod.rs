//! The `names` family of rules.

family! {}
