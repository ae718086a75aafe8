//! Empty and broken values.

family! {}
