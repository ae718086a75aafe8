//! `two-owners`.

use serde_json::{Value, json};

use super::{NONE, named, verdicts};
use crate::support::{PlanBuilder, Resource, found};

fn owners(resources: impl IntoIterator<Item = Resource>) -> Vec<String> {
    verdicts("two-owners", resources)
}

fn network(subnets: &[&str]) -> Value {
    json!({ "name": "hub", "resource_group_name": "rg", "subnet": subnets.iter().map(|name| named(name)).collect::<Vec<_>>() })
}

fn subnet(network: &str) -> Value {
    json!({ "name": "apps", "resource_group_name": "rg", "virtual_network_name": network })
}

#[test]
fn an_azure_network_may_drop_only_its_own_subnets() {
    let update = |after| {
        owners([
            Resource::update("azurerm_virtual_network.n", network(&["own", "apps"]), network(after)),
            Resource::unchanged("azurerm_subnet.s", subnet("hub")),
        ])
    };
    assert_eq!(update(&["own"]), ["error azurerm_virtual_network.n"]);
    assert_eq!(update(&["apps"]), NONE);
}

#[test]
fn new_inline_and_standalone_subnets_warn_only_on_one_network() {
    let create = |inline, parent| {
        owners([
            Resource::create("azurerm_virtual_network.n", network(inline)),
            Resource::create("azurerm_subnet.s", subnet(parent)),
        ])
    };
    assert_eq!(create(&["own"], "hub"), ["warning azurerm_virtual_network.n"]);
    assert_eq!(create(&["own"], "spoke"), NONE);
    assert_eq!(create(&[], "hub"), NONE);
}

#[test]
fn settings_that_agree_lose_nothing() {
    let versioning = |status| json!({ "bucket": "b", "versioning_configuration": [{ "status": status }] });
    let add = |status| {
        owners([
            Resource::unchanged("aws_s3_bucket_versioning.a", versioning("Enabled")),
            Resource::create("aws_s3_bucket_versioning.b", versioning(status)),
        ])
    };
    assert_eq!(add("Suspended"), ["error aws_s3_bucket_versioning.b"]);
    assert_eq!(add("Enabled"), ["warning aws_s3_bucket_versioning.b"]);
}

#[test]
fn inline_policies_of_one_name_overwrite_each_other() {
    let policy = |name, text| json!({ "role": "app", "name": name, "policy": text });
    let add = |name| {
        PlanBuilder::of([
            Resource::unchanged("aws_iam_role_policy.a", policy("main", "x")),
            Resource::create("aws_iam_role_policy.b", policy(name, "y")),
        ])
        .audit()
    };
    assert_eq!(found(&add("main"), "two-owners"), ["error aws_iam_role_policy.b"]);
    assert_eq!(found(&add("main"), "duplicate-name"), NONE);
    assert_eq!(found(&add("extra"), "two-owners"), NONE);
}

#[test]
fn a_binding_is_at_peace_with_a_member_that_it_lists() {
    let binding = |members: &[&str]| json!({ "folder": "folders/1", "role": "roles/viewer", "members": members });
    let member = || json!({ "folder": "folders/1", "role": "roles/viewer", "member": "user:a" });
    let update = |after| {
        owners([
            Resource::update("google_folder_iam_binding.b", binding(&["user:a", "user:b"]), binding(after)),
            Resource::unchanged("google_folder_iam_member.m", member()),
        ])
    };
    assert_eq!(update(&["user:b"]), ["error google_folder_iam_binding.b"]);
    assert_eq!(update(&["user:a"]), NONE);
    let under_policy = [
        Resource::unchanged("google_folder_iam_policy.p", json!({ "folder": "folders/1", "policy_data": "{}" })),
        Resource::create("google_folder_iam_member.m", member()),
    ];
    assert_eq!(owners(under_policy), ["warning google_folder_iam_member.m"]);
}

#[test]
fn a_namespace_removes_the_label_that_a_patch_manages() {
    let namespace = |labels: Value| json!({ "metadata": [{ "name": "shop", "labels": labels }] });
    let patch = json!({ "kind": "Namespace", "metadata": [{ "name": "shop" }], "labels": { "mesh": "on" } });
    let update = |after| {
        let owner = Resource::update(
            "kubernetes_namespace_v1.n",
            namespace(json!({ "team": "a", "mesh": "on" })),
            namespace(after),
        );
        owners([owner, Resource::unchanged("kubernetes_labels.l", patch.clone())])
    };
    assert_eq!(update(json!({ "team": "a" })), ["error kubernetes_namespace_v1.n"]);
    assert_eq!(update(json!({ "mesh": "on" })), NONE);
}

#[test]
fn deleting_an_exclusive_attachment_takes_outsiders_along() {
    let attachment = |users: &[&str]| json!({ "policy_arn": "arn:p", "users": users });
    let delete = |users| {
        let drift = Resource::update("aws_iam_policy_attachment.a", attachment(&["own"]), attachment(users));
        let plan = PlanBuilder::of([
            Resource::unchanged("aws_iam_user.own", named("own")),
            Resource::delete("aws_iam_policy_attachment.a", attachment(users)),
        ]);
        found(&plan.with("resource_drift", json!([drift.0])).audit(), "two-owners")
    };
    assert_eq!(delete(&["own", "outsider"]), ["error aws_iam_policy_attachment.a"]);
    assert_eq!(delete(&["own"]), NONE);
}

#[test]
fn deleting_an_authoritative_grant_clears_the_members_beside_it() {
    let grant = |role: &str| json!({ "project": "p", "role": role, "member": "user:b@example.com" });
    let member = "google_project_iam_member.m";
    let binding = || {
        let values = json!({ "project": "p", "role": "roles/viewer", "members": ["user:a@example.com"] });
        Resource::delete("google_project_iam_binding.b", values)
    };
    assert_eq!(
        owners([binding(), Resource::unchanged(member, grant("roles/viewer"))]),
        ["error google_project_iam_binding.b"]
    );
    assert_eq!(owners([binding(), Resource::unchanged(member, grant("roles/editor"))]), NONE);
    let policy = |project: &str| {
        Resource::delete("google_project_iam_policy.p", json!({ "project": project, "policy_data": "{}" }))
    };
    let new_member = || Resource::create(member, grant("roles/viewer"));
    assert_eq!(owners([policy("p"), new_member()]), ["warning google_project_iam_policy.p"]);
    assert_eq!(owners([policy("q"), new_member()]), NONE);
}
