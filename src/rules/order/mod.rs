//! The `order` family of rules.

family! {}
