//! `refused-update`.

use serde_json::{Value, json};

use super::{NONE, assert_tells, judge};
use crate::support::{Resource, audit_case};

fn update(resource_type: &str, before: Value, after: Value) -> Vec<String> {
    let verdicts = judge("refused-update", [Resource::update(&format!("{resource_type}.r"), before, after)]);
    verdicts.iter().map(|verdict| verdict.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn an_upgrade_made_outside_terraform_is_named_as_the_cause() {
    assert_tells(
        &audit_case("version-downgrade--a", false),
        "refused-update",
        &["\"16.13\" -> \"16.4\"", "outside Terraform"],
    );
}

#[test]
fn what_is_major_depends_on_the_engine() {
    for (engine, old, new, is_major) in [
        ("postgres", "15.4", "15.10", false),
        ("postgres", "15", "16", true),
        ("mysql", "8.0.35", "8.0.40", false),
        ("mysql", "8.0", "8.4", true),
        ("mariadb", "10.6.14", "10.11.9", true),
        ("sqlserver-se", "15.00.4345.5.v1", "15.00.4420.2.v1", false),
        ("sqlserver-se", "15.00.4345.5.v1", "16.00.4165.4.v1", true),
    ] {
        let side = |version| json!({"engine": engine, "engine_version": version});
        assert_eq!(
            update("aws_db_instance", side(old), side(new)).len(),
            usize::from(is_major),
            "{engine} {old} -> {new}"
        );
    }
}

#[test]
fn a_tighter_pin_is_compared_with_the_version_that_runs() {
    let before = || json!({"engine_version": "15", "engine_version_actual": "15.10", "tags": {}});
    assert_eq!(update("aws_db_instance", before(), json!({"engine_version": "15.4"})), ["error"]);
    assert_eq!(update("aws_db_instance", before(), json!({"engine_version": "15.10"})), NONE);
    assert_eq!(update("aws_db_instance", before(), json!({"engine_version": "15", "tags": {"a": "b"}})), NONE);
}

#[test]
fn eks_moves_one_minor_version_at_a_time() {
    let step = |new| update("aws_eks_cluster", json!({"version": "1.31"}), json!({"version": new}));
    assert_eq!([step("1.33"), step("1.29"), step("1.30")].concat(), ["error", "error", "warning"]);
    assert_eq!(step("1.32"), NONE);
}

#[test]
fn another_engine_has_other_versions() {
    let side = |engine, version| json!({"engine": engine, "engine_version": version});
    assert_eq!(update("aws_memorydb_cluster", side("valkey", "7.2"), side("redis", "7.1")), NONE);
}

#[test]
fn nothing_is_concluded_from_an_unknown() {
    let unknown = |before, after, attribute: &str| {
        let database =
            Resource::update("aws_db_instance.d", before, after).change("after_unknown", json!({attribute: true}));
        judge("refused-update", [database])
    };
    assert_eq!(unknown(json!({"allocated_storage": 50}), json!({}), "allocated_storage"), NONE);
    assert_eq!(
        unknown(json!({"engine_version": "15"}), json!({"engine_version": "16"}), "allow_major_version_upgrade"),
        NONE
    );
}

#[test]
fn a_user_pool_gains_attributes_but_never_loses_one() {
    let pool = |names: &[&str]| json!({"schema": names.iter().map(|name| json!({"name": name})).collect::<Value>()});
    assert_eq!(update("aws_cognito_user_pool", pool(&["plan", "team"]), pool(&["team"])), ["error"]);
    assert_eq!(update("aws_cognito_user_pool", pool(&["team"]), pool(&["plan", "team"])), NONE);
}
