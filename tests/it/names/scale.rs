//! Sizes at which pairing by comparison would not finish.

use serde_json::{Value, json};

use super::moves::list_edit;
use super::named;
use crate::support::{PlanBuilder, Resource, findings};

const MANY: usize = 20_000;
/// Enough to show a quadratic step, and quicker in a debug build.
const SOME: usize = 4_000;

/// How many addresses each finding of a rule names.
fn sizes(rule: &str, resources: impl IntoIterator<Item = Resource>) -> Vec<usize> {
    let report = PlanBuilder::of(resources).audit();
    findings(&report, rule).iter().map(|finding| finding.related.len() + 1).collect()
}

fn renames(count: usize, resource_type: &str, values: fn(usize) -> Value) -> impl Iterator<Item = Resource> {
    (0..count).flat_map(move |at| {
        [
            Resource::delete(&format!("{resource_type}.old[{at}]"), values(at)),
            Resource::create(&format!("{resource_type}.new[\"k{at}\"]"), values(at)),
        ]
    })
}

#[test]
fn many_renames_are_paired_by_name_by_place_and_by_settings() {
    assert_eq!(sizes("missing-moved", renames(MANY, "aws_iam_role", |at| named(&format!("r{at}")))), [2 * MANY]);
    assert_eq!(
        sizes(
            "missing-moved",
            renames(SOME, "google_compute_network", |at| json!({ "name": "main", "project": format!("p{at}") }))
        ),
        [2 * SOME]
    );
    assert_eq!(
        sizes("missing-moved", renames(SOME, "aws_instance", |at| json!({ "tags": { "Name": format!("i{at}") } }))),
        [2 * SOME]
    );
}

#[test]
fn a_long_shift_is_one_finding() {
    let names: Vec<_> = (0..SOME).map(|at| format!("u{at}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    assert_eq!(sizes("index-shift", list_edit("aws_iam_user.u", &names, &names[1..])), [SOME]);
}

#[test]
fn many_claims_on_one_object_are_one_finding() {
    let many = |resource_type: &'static str, values: fn(usize) -> Value| {
        (0..SOME).map(move |at| Resource::create(&format!("{resource_type}.a[{at}]"), values(at)))
    };
    assert_eq!(sizes("duplicate-name", many("aws_iam_role", |_| named("r"))), [SOME]);
    assert_eq!(
        sizes(
            "two-owners",
            many("aws_iam_policy_attachment", |at| json!({ "policy_arn": "arn:p", "roles": [format!("r{at}")] }))
        ),
        [SOME]
    );
}
