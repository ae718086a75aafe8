//! The integration tests, in one binary so that they link once.

#![allow(clippy::unwrap_used)]

mod action;
mod cases;
mod destruction;
mod everyday;
mod formats;
mod graph;
mod names;
mod order;
mod plan_rules;
mod recipes;
mod source;
mod spurious;
mod support;
