//! The `spurious` family of rules.

family! {}
