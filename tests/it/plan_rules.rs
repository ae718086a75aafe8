//! Tests of plan_rules.
