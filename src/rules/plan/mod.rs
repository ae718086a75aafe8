//! The `plan` family of rules.

family! {}
