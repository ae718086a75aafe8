//! The `destruction` family of rules.

family! {}
