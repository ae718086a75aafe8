//! `mass-destroy` and `vanished-resource`.

use serde_json::{Value, json};

use super::{NONE, assert_tells, judge, told};
use crate::support::{PlanBuilder, Resource, audit_case, findings, found};

fn renamed(resource_type: &str, attribute: &str, old: &str, new: &str) -> Vec<Resource> {
    let side = |word, n| json!({ attribute: format!("{word}-app{n}") });
    (0..10)
        .map(|n| Resource::replace(&format!("{resource_type}.r{n}"), side(old, n), side(new, n), attribute))
        .collect()
}

fn dropped(address: &str) -> Resource {
    Resource::delete(address, json!({"name": address})).with("action_reason", json!("delete_because_no_module"))
}

fn kept(address: &str) -> Resource {
    Resource::unchanged(address, json!({"name": address}))
}

#[test]
fn the_cause_is_named() {
    assert_tells(&audit_case("mass-destroy--a", false), "mass-destroy", &["12 of 13", "var.teams"]);
    assert_tells(&audit_case("mass-destroy--b", false), "mass-destroy", &["\"prod\" becomes \"staging\"", "var.env"]);
    assert_tells(&audit_case("mass-destroy--module-switched-off", false), "mass-destroy", &["var.enabled"]);
    let relocated = PlanBuilder::of(renamed("azurerm_public_ip", "location", "1", "2")).audit();
    assert_tells(&relocated, "mass-destroy", &["a change of location"]);
    let destroy = (0..8).map(|n| Resource::delete(&format!("google_pubsub_topic.t{n}"), json!({})));
    assert_tells(&PlanBuilder::of(destroy).audit(), "mass-destroy", &["-destroy"]);
}

#[test]
fn each_loss_is_told_under_the_one_cause() {
    let report = PlanBuilder::of(renamed("google_storage_bucket", "name", "prod", "dev")).audit();
    let causes = findings(&report, "mass-destroy");
    let losses = findings(&report, "data-loss");
    assert_eq!((causes.len(), losses.len()), (1, 10));
    assert!(losses.iter().all(|loss| loss.caused_by.as_ref() == Some(&causes[0].fingerprint)));
}

#[test]
fn a_word_from_a_sensitive_name_is_not_shown() {
    let resources = renamed("aws_sns_topic", "name", "swordfish", "marlin")
        .into_iter()
        .map(|topic| topic.sensitive(json!({"name": true})));
    let text = told(&PlanBuilder::of(resources).audit(), "mass-destroy");
    assert!(text.contains("one word changes") && !text.contains("swordfish") && !text.contains("marlin"), "{text}");
}

#[test]
fn one_dropped_key_is_quiet_unless_it_was_the_last() {
    let large = || (0..9).map(|n| dropped(&format!("module.site[\"large\"].aws_sns_topic.t[{n}]")));
    assert_eq!(judge("mass-destroy", large().chain([kept("module.site[\"small\"].aws_sns_topic.t[0]")])), NONE);
    assert_eq!(judge("mass-destroy", large().chain([kept("aws_sns_topic.ops")])), ["warning (plan)"]);
}

#[test]
fn small_states_minorities_and_releases_are_quiet() {
    let deletes = |count| (0..count).map(|n| dropped(&format!("module.old.aws_sns_topic.t{n}")));
    assert_eq!(judge("mass-destroy", deletes(7)), NONE);
    assert_eq!(judge("mass-destroy", deletes(10).chain((0..10).map(|n| kept(&format!("aws_sns_topic.k{n}"))))), NONE);
    assert_eq!(judge("mass-destroy", renamed("aws_ecs_task_definition", "container_definitions", "v41", "v42")), NONE);
    assert_eq!(
        judge("mass-destroy", renamed("aws_ecs_task_definition", "container_definitions", "alpine", "bookworm")),
        NONE
    );
    assert_eq!(judge("mass-destroy", renamed("terraform_data", "triggers_replace", "blue", "green")), NONE);
    let upload = |build, n| format!("aws_s3_object.site[\"{build}/{n}.js\"]");
    let files = (0..20).flat_map(|n| [dropped(&upload("a", n)), Resource::create(&upload("b", n), json!({}))]);
    assert_eq!(judge("mass-destroy", files), NONE);
}

#[test]
fn a_targeted_plan_is_measured_against_the_whole_state() {
    let state = (0..30).map(|n| json!({"address": format!("aws_sns_topic.r{n}"), "mode": "managed", "type": "aws_sns_topic", "name": format!("r{n}")}));
    let state = json!({"values": {"root_module": {"resources": state.collect::<Value>()}}});
    let plan = PlanBuilder::of(renamed("aws_sns_topic", "name", "prod", "dev")).with("prior_state", state);
    assert_eq!(found(&plan.audit(), "mass-destroy"), NONE);
}

/// `gone` are drift deletes that the plan creates again.
fn refreshed(gone: &[&str], before: Value, left: &[&str]) -> PlanBuilder {
    let creates = gone.iter().map(|address| Resource::create(address, json!({})));
    let drift = gone.iter().map(|address| Resource::delete(address, before.clone()).0);
    PlanBuilder::of(creates.chain(left.iter().map(|address| kept(address)))).with("resource_drift", drift.collect())
}

#[test]
fn the_share_that_vanished_decides() {
    let five =
        ["azurerm_managed_disk.a", "azurerm_subnet.b", "azurerm_subnet.c", "azurerm_subnet.d", "azurerm_subnet.e"];
    let verdict = |gone: &[&str], left: &[&str]| found(&refreshed(gone, json!({}), left).audit(), "vanished-resource");
    assert_eq!(verdict(&five, &["aws_sns_topic.other_cloud"]), ["error (plan)"]);
    assert_eq!(verdict(&five, &["azurerm_resource_group.left"]), ["warning (plan)"]);
    assert_eq!(verdict(&five[..3], &["azurerm_resource_group.left"]), ["warning azurerm_managed_disk.a"]);
    assert_eq!(verdict(&five[1..3], &[]), NONE);
    assert_eq!(verdict(&["local_file.a", "local_file.b", "local_file.c"], &[]), NONE);
}

#[test]
fn what_left_the_configuration_too_is_not_missed() {
    let gone = ["google_storage_bucket.a", "google_storage_bucket.b", "google_storage_bucket.c"];
    let plan = refreshed(&gone, json!({}), &[]).with("resource_changes", json!([kept("random_id.suffix").0]));
    assert_eq!(found(&plan.audit(), "vanished-resource"), NONE);
}

#[test]
fn an_old_provider_in_a_new_region_is_an_error_though_global_resources_survive() {
    let verdict = |region| {
        let block = json!({"address": "aws_vpc.main", "mode": "managed", "type": "aws_vpc", "name": "main", "provider_config_key": "aws"});
        let provider = json!({"aws": {"name": "aws", "expressions": {"region": {"constant_value": region}}}});
        let plan = refreshed(
            &["aws_vpc.main"],
            json!({"arn": "arn:aws:ec2:us-west-2:123456789012:vpc/vpc-1"}),
            &["aws_iam_role.app"],
        );
        found(
            &plan
                .with("configuration", json!({"provider_config": provider, "root_module": {"resources": [block]}}))
                .audit(),
            "vanished-resource",
        )
    };
    assert_eq!(verdict("eu-west-1"), ["error (plan)"]);
    assert_eq!(verdict("us-west-2"), NONE);
}

#[test]
fn an_assumed_role_shows_another_account_though_something_survives() {
    let verdict = |account: &str, gone: &[&str]| {
        let block = json!({"address": "aws_vpc.v", "mode": "managed", "type": "aws_vpc", "name": "v", "provider_config_key": "aws"});
        let role = json!([{"role_arn": {"constant_value": format!("arn:aws:iam::{account}:role/deploy")}}]);
        let provider = json!({"aws": {"name": "aws", "expressions": {"assume_role": role}}});
        let configuration = json!({"provider_config": provider, "root_module": {"resources": [block]}});
        let plan =
            refreshed(gone, json!({"arn": "arn:aws:ec2:us-west-2:123456789012:vpc/vpc-1"}), &["aws_s3_bucket.b"]);
        found(&plan.with("configuration", configuration).audit(), "vanished-resource")
    };
    let two = ["aws_vpc.v[0]", "aws_vpc.v[1]"];
    assert_eq!(verdict("210987654321", &two), ["error (plan)"]);
    assert_eq!(verdict("123456789012", &two), NONE);
    assert_eq!(verdict("210987654321", &two[..1]), NONE);
}
