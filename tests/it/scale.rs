//! Constructed resources and plans, large enough that quadratic work on their parts would not finish.

use planguard::Format;
use serde_json::{Map, Value, json};

use crate::support::{PlanBuilder, Resource, found, render};

const PARTS: usize = 20_000;

fn map(value: &str) -> Value {
    (0..PARTS).map(|n| (format!("k{n}"), json!(value))).collect::<Map<_, _>>().into()
}

#[test]
fn a_replace_path_for_every_key() {
    let side = |value| json!({"data": map(value), "note": value});
    let paths: Vec<_> = (0..PARTS).map(|n| json!(["data", format!("k{n}")])).collect();
    let resource = Resource::replace("t.a", side("old"), side("new"), "data").change("replace_paths", json!(paths));
    let report = PlanBuilder::of([resource]).audit();
    let harmless = report.changes[0].attributes.iter().filter(|change| !change.forces_replacement);
    assert_eq!(harmless.map(|change| &*change.path).collect::<Vec<_>>(), ["note"]);
}

#[test]
fn every_tag_and_half_of_a_set_drift() {
    let rules = |first| (first..first + PARTS).map(|port| json!({"from_port": port, "self": true})).collect::<Vec<_>>();
    let tagged = |value| json!({"tags": map(value), "tags_all": map(value)});
    for (applied, live) in
        [(tagged("a"), tagged("b")), (json!({"ingress": rules(1)}), json!({"ingress": rules(PARTS / 2)}))]
    {
        let drift = Resource::update("aws_security_group.a", applied.clone(), live.clone());
        let plan = PlanBuilder::of([Resource::update("aws_security_group.a", live, applied)]);
        let report = plan.with("resource_drift", json!([drift.0])).audit();
        assert_eq!(found(&report, "drift-reverted"), ["warning aws_security_group.a"]);
    }
}

#[test]
fn one_line_full_of_what_starts_an_arn() {
    let resource = Resource::create("t.a", json!({"note": "see arn: ".repeat(10 * PARTS), "target": "arn:aws:s3:::"}));
    assert_eq!(found(&PlanBuilder::of([resource]).audit(), "empty-argument"), ["warning t.a"]);
}

#[test]
fn a_secret_at_the_end_of_a_chain_of_settings() {
    let (secret, chain) = ("plum-ledger-42x", "password=".repeat(PARTS / 4));
    let script = Resource::create("t.a", json!({"script": format!("{chain}{secret}")}));
    let copy = Resource::update("t.b", json!({"note": "none"}), json!({"note": format!("use {secret} here")}));
    let printed = render(&PlanBuilder::of([script, copy]).audit(), Format::Text);
    assert!(printed.contains("t.b") && !printed.contains(secret), "{printed}");
    assert!(printed.contains("limit of 4 settings"), "{printed}");
}

#[test]
fn a_long_chain_of_copied_arguments_ends_with_a_notice() {
    let address = |n: usize| format!("aws_instance.node{n}");
    let unknown = json!({"id": true, "subnet_id": true});
    let create =
        |n| Resource::create(&address(n), json!({"user_data": "boot"})).change("after_unknown", unknown.clone());
    let expressions = |n: usize| {
        let references = n.checked_sub(1).map(|before| [format!("{}.subnet_id", address(before)), address(before)]);
        references.map_or(json!({}), |it| json!({"subnet_id": {"references": it}}))
    };
    let report = configured((0..2000).map(|n| (create(n), expressions(n)))).audit();
    assert!(report.errors.is_empty() && report.notices.iter().any(|it| it.message.contains("copy one argument")));
}

/// A plan that creates these resources, each with the expressions of its block.
fn configured(resources: impl IntoIterator<Item = (Resource, Value)>) -> PlanBuilder {
    let (resources, expressions): (Vec<Resource>, Vec<Value>) = resources.into_iter().unzip();
    let block = |(Resource(it), expressions): (&Resource, Value)| {
        let (kind, name) = it["address"].as_str().unwrap().split_once('.').unwrap();
        json!({"address": it["address"], "mode": "managed", "type": kind, "name": name, "expressions": expressions})
    };
    let blocks: Value = resources.iter().zip(expressions).map(block).collect();
    PlanBuilder::of(resources).with("configuration", json!({"root_module": {"resources": blocks}}))
}

fn races_and_notices(plan: PlanBuilder) -> (usize, bool) {
    let report = plan.audit();
    (
        found(&report, "missing-dependency").len(),
        report.notices.iter().any(|it| it.message.contains("set up one object")),
    )
}

#[test]
fn machines_in_a_group_with_thousands_of_rules_get_a_notice() {
    let plan = |size: usize| {
        let in_group = |address: String, values, argument: &str| {
            let resource = Resource::create(&address, values).change("after_unknown", json!({argument: true}));
            (resource, json!({argument: {"references": ["aws_security_group.all"]}}))
        };
        let pair = |n| {
            let rule = json!({"cidr_ipv4": "10.0.0.0/8", "ip_protocol": "tcp", "from_port": n, "to_port": n});
            [
                in_group(format!("aws_instance.m{n}"), json!({"user_data": "boot"}), "vpc_security_group_ids"),
                in_group(format!("aws_vpc_security_group_egress_rule.r{n}"), rule, "security_group_id"),
            ]
        };
        let group = Resource::create("aws_security_group.all", json!({})).change("after_unknown", json!({"id": true}));
        configured((1..=size).flat_map(pair).chain([(group, json!({}))]))
    };
    assert_eq!(races_and_notices(plan(40)), (40, false));
    assert_eq!(races_and_notices(plan(2000)), (0, true));
}

#[test]
fn notifications_to_a_function_with_thousands_of_permissions_get_a_notice() {
    let plan = |size: usize| {
        let function = json!({"references": ["aws_lambda_function.all.arn", "aws_lambda_function.all"]});
        let pair = |n| {
            let values = json!({"bucket": format!("b{n}"), "lambda_function": [{}]});
            let notification = Resource::create(&format!("aws_s3_bucket_notification.n{n}"), values)
                .change("after_unknown", json!({"lambda_function": [{"lambda_function_arn": true}]}));
            let values = json!({"principal": "s3.amazonaws.com", "source_arn": format!("arn:aws:s3:::b{n}")});
            let permission = Resource::create(&format!("aws_lambda_permission.p{n}"), values)
                .change("after_unknown", json!({"function_name": true}));
            [
                (notification, json!({"lambda_function": [{"lambda_function_arn": function}]})),
                (permission, json!({"function_name": function})),
            ]
        };
        let all = Resource::create("aws_lambda_function.all", json!({})).change("after_unknown", json!({"arn": true}));
        configured((0..size).flat_map(pair).chain([(all, json!({}))]))
    };
    assert_eq!(races_and_notices(plan(40)), (40, false));
    assert_eq!(races_and_notices(plan(2000)), (0, true));
}

#[test]
fn among_thousands_of_inline_policies_each_is_compared_with_itself() {
    let side = |n: usize, actions: &[&str]| {
        let statement = json!({"Effect": "Allow", "Action": actions, "Resource": format!("arn:aws:s3:::b{n}/*")});
        json!({"role": "worker", "policy": json!({"Version": "2012-10-17", "Statement": [statement]}).to_string()})
    };
    let update = |n| {
        let (before, after) = (side(n, &["s3:GetObject"]), side(n, &["s3:GetObject", "s3:PutObject"]));
        Resource::update(&format!("aws_iam_role_policy.p[{n}]"), before, after)
    };
    let report = PlanBuilder::of((0..3000).map(update)).audit();
    assert_eq!(report.access.len(), 3000);
    assert!(report.access.iter().all(|it| it.added && it.may.len() == 1 && &*it.may[0] == "s3:PutObject"));
    assert!(report.notices.iter().any(|it| it.message.contains("grants that one holder has")));
}
