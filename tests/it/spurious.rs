//! Tests of spurious.
