//! A plan that undoes a change made outside Terraform.

use super::by_block;
use crate::analysis::echoes::Echoes;
use crate::analysis::reverted_drift::reverted_drift;
use crate::diff::{AttributeChange, Hit};
use crate::path::Path;
use crate::rules::{Context, Finding, Role, Rule, Severity, message};

pub(super) const RULE: Rule = Rule {
    id: "drift-reverted",
    severity: Severity::Warning,
    role: Role::Standalone,
    summary: "the plan undoes a change made outside Terraform",
    explanation: include_str!("drift_reverted.md"),
    check,
};

fn check<'a>(cx: &Context<'a>) -> Vec<Finding> {
    // What another resource of the state did is for `two-owners` to report.
    let mut echoes = Echoes::default();
    let hits = cx.diffs.iter();
    let hits = hits
        .filter_map(|diff| reverted_drift(diff, cx.facts, |change, owner| !echoes.explain(change, owner, cx.facts)));
    by_block(hits, |_| ()).map(|((), hits)| finding(&hits, cx)).collect()
}

fn finding(hits: &[Hit], cx: &Context) -> Finding {
    let first = &hits[0];
    let adjuster = first.changes.iter().find_map(|change| {
        Some((&change.path, cx.knowledge.volatility.adjuster(&first.diff.resource.resource_type, &change.path)?))
    });
    let lowers = |change: &&AttributeChange| {
        (change.after.as_number().zip(change.before.as_number())).is_some_and(|(new, live)| new < live)
    };
    let message = match first.changes.iter().copied().find(lowers) {
        Some(change) => message!("the plan lowers {}, which was raised outside Terraform", change.path),
        None => {
            message!("the plan undoes a change to {} that was made outside Terraform", Path::from(first.attribute()))
        }
    };
    let finding = first.with_changes(first.finding(Severity::Warning, message, hits), cx);
    match adjuster {
        Some((path, adjuster)) => finding
            .cause(message!("probably {adjuster}, while the configuration still has the old value", adjuster))
            .fix(message!("if {adjuster} should decide, add {path} to lifecycle.ignore_changes; else copy the live value into the configuration", adjuster, path)),
        None => finding
            .cause("the object was edited since the last apply, and the configuration still has the old value")
            .fix("to keep the outside change, copy it into the configuration; if another system owns the attribute, add it to lifecycle.ignore_changes"),
    }
}
