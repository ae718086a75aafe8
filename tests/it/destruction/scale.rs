//! Plans large enough that comparing every pair would not finish.

use serde_json::json;

use crate::support::{PlanBuilder, Resource, findings, found};

#[test]
fn twenty_thousand_deletes_and_creates_are_one_cause() {
    let bucket = |stage, n| {
        (
            format!("module.stage[\"{stage}\"].aws_s3_bucket.b[{n}]"),
            json!({"bucket": format!("{stage}-{n}"), "region": "us-west-2"}),
        )
    };
    let resources = (0..20_000).flat_map(|n| {
        let (old, new) = (bucket("prod", n), bucket("dev", n));
        [Resource::delete(&old.0, old.1), Resource::create(&new.0, new.1)]
    });
    let report = PlanBuilder::of(resources).audit();
    super::assert_tells(&report, "mass-destroy", &["20000 of 20000", "\"prod\" becomes \"dev\""]);
    assert_eq!(findings(&report, "data-loss").len(), 20_000);
}

#[test]
fn five_thousand_subnets_in_one_network() {
    let plan = |range: fn(usize) -> String| {
        let subnet =
            |n| Resource::create(&format!("aws_subnet.s[{n}]"), json!({"vpc_id": "vpc-1", "cidr_block": range(n)}));
        found(&PlanBuilder::of((0..5_000).map(subnet)).audit(), "subnet-overlap")
    };
    assert_eq!(plan(|n| format!("10.{}.{}.0/24", n / 256, n % 256)), super::NONE);
    assert_eq!(plan(|_| "10.0.0.0/24".to_owned()), ["error aws_subnet.s[0]"]);
    assert_eq!(
        plan(|n| format!("10.{}.{}.0/{}", n / 256, n % 256, if n == 7 { 8 } else { 24 })),
        ["error aws_subnet.s[7]"]
    );
}
