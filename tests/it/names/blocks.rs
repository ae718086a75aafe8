//! The blocks in a fix. `scripts/e2e/moved_blocks.py` tries such blocks on a real Terraform.

use std::collections::BTreeMap;

use planguard::Format;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::moves::list_edit;
use super::{blocks, in_group, named};
use crate::support::{PlanBuilder, Resource, assert_snapshot, audit_case, found, render, seeded};

fn remedy(version: &str, resources: Vec<Resource>) -> String {
    blocks(&PlanBuilder::of(resources).with("terraform_version", json!(version)).audit(), "missing-moved")
}

#[test]
fn a_refactoring_gets_blocks_for_modules_children_and_successors() {
    assert_snapshot("missing-moved-blocks", &render(&audit_case("missing-moved--refactoring", false), Format::Hcl));
}

#[test]
fn blocks_suit_the_release() {
    let rename = || {
        vec![Resource::delete(r#"aws_iam_role.a["${x}"]"#, named("r")), Resource::create("aws_iam_role.b", named("r"))]
    };
    assert_eq!(remedy("1.0.11", rename()), "");
    assert_eq!(remedy("1.2.0", rename()), r#"moved { from = aws_iam_role.a["$${x}"] to = aws_iam_role.b }"#);

    let successor = |registry: &str| {
        let mut old = in_group("site", "rg");
        old["id"] = json!("/sites/site");
        let provider = json!(format!("{registry}/hashicorp/azurerm"));
        vec![
            Resource::delete("azurerm_app_service.a", old).with("provider_name", provider),
            Resource::create("azurerm_linux_web_app.a", in_group("site", "rg")),
        ]
    };
    let import = r#"import { to = azurerm_linux_web_app.a id = "/sites/site" }"#;
    assert_eq!(remedy("1.6.0", successor("registry.terraform.io")), "");
    assert_eq!(
        remedy("1.9.0", successor("registry.terraform.io")),
        format!("removed {{ from = azurerm_app_service.a lifecycle {{ destroy = false }} }} {import}")
    );
    assert_eq!(
        remedy("1.9.0", successor("registry.opentofu.org")),
        format!("removed {{ from = azurerm_app_service.a }} {import}")
    );
}

#[test]
fn no_block_reaches_into_another_package_before_1_3() {
    let into_module = |source: &str| {
        let plan = PlanBuilder::of([
            Resource::delete("aws_iam_role.a", named("r")),
            Resource::create("module.m.aws_iam_role.a", named("r")),
        ]);
        let configuration = json!({ "root_module": { "module_calls": { "m": { "source": source, "module": {} } } } });
        blocks(
            &plan.with("terraform_version", json!("1.2.9")).with("configuration", configuration).audit(),
            "missing-moved",
        )
    };
    assert_eq!(into_module("./m"), "moved { from = aws_iam_role.a to = module.m.aws_iam_role.a }");
    assert_eq!(into_module("example/role/aws"), "");
}

#[test]
fn a_secret_is_never_an_import_id_or_a_key() {
    let object = || json!({ "bucket": "b", "key": "canary-secret-object" });
    let hide = |resource: Resource| resource.sensitive(json!({ "key": true, "name": true }));
    let resources =
        [Resource::delete("aws_s3_bucket_object.a", object()), Resource::create("aws_s3_object.a", object())];
    assert_eq!(
        remedy("1.15.5", resources.map(hide).into()),
        "removed { from = aws_s3_bucket_object.a lifecycle { destroy = false } }"
    );

    let report = PlanBuilder::of(list_edit("aws_iam_user.u", &["x", "y"], &["y"]).into_iter().map(hide)).audit();
    assert_eq!(found(&report, "index-shift"), ["error aws_iam_user.u[0]"]);
    assert_eq!(blocks(&report, "index-shift"), "");
}

#[test]
fn a_rule_with_several_ranges_has_no_id_to_import() {
    let rule = json!({ "type": "ingress", "security_group_id": "sg-1", "protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": ["10.0.0.0/8", "10.1.0.0/16"], "security_group_rule_id": "" });
    let successor: Value = json!({ "security_group_id": "sg-1", "ip_protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_ipv4": "10.1.0.0/16" });
    let report = PlanBuilder::of([
        Resource::delete("aws_security_group_rule.a", rule),
        Resource::create("aws_vpc_security_group_ingress_rule.a", successor),
    ])
    .audit();
    assert_eq!(found(&report, "missing-moved"), ["error aws_vpc_security_group_ingress_rule.a"]);
    assert_eq!(blocks(&report, "missing-moved"), "");
}

fn lists() -> impl Strategy<Value = Vec<&'static str>> {
    proptest::sample::subsequence(vec!["a", "b", "c", "d", "e", "f"], 0..=6).prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_shift_moves_each_survivor_to_its_own_name(before in lists(), after in lists()) {
        let text = blocks(&PlanBuilder::of(list_edit("aws_iam_user.u", &before, &after)).audit(), "index-shift");
        let keys: Vec<_> = text.split("aws_iam_user.u[").skip(1).map(|rest| rest.split(']').next().unwrap().trim_matches('"')).collect();
        let moves: BTreeMap<usize, &str> = keys.chunks(2).map(|ends| (ends[0].parse().unwrap(), ends[1])).collect();
        let survivors: BTreeMap<usize, &str> = before.iter().copied().enumerate().filter(|(_, name)| after.contains(name)).collect();
        let slides = survivors.iter().any(|(&at, name)| after.get(at) != Some(name));
        prop_assert_eq!(keys.len(), 2 * moves.len());
        prop_assert_eq!(moves, if slides { survivors } else { BTreeMap::new() });
    }
}
