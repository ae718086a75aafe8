//! The destruction rules, beyond what the labelled cases score. Plans from `PlanBuilder` are constructed.

mod deletes;
mod limits;
mod mass;
mod regions;
mod scale;
mod subnets;
mod updates;

use planguard::Report;
use planguard::report::Finding;

use crate::support::{PlanBuilder, Resource, findings, found};

const NONE: [&str; 0] = [];

/// One rule's findings on a plan of these resources, as `severity address`.
fn judge(rule: &str, resources: impl IntoIterator<Item = Resource>) -> Vec<String> {
    found(&PlanBuilder::of(resources).audit(), rule)
}

/// All that one rule's findings say, in one text.
fn told(report: &Report, rule: &str) -> String {
    let lines = |finding: &Finding| {
        let parts = [&finding.message].into_iter().chain(&finding.evidence).chain(&finding.cause);
        parts.map(|part| format!("{part}\n")).collect::<String>() + &finding.fix.text + "\n"
    };
    findings(report, rule).into_iter().map(lines).collect()
}

#[track_caller]
fn assert_tells(report: &Report, rule: &str, phrases: &[&str]) {
    let text = told(report, rule);
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}
