//! Tests of everyday.
