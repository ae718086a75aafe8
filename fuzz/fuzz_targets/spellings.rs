//! Any two texts as the old and new value of each kind of attribute that is parsed: durations,
//! quantities, ARNs, self links, policies, YAML, versions, ranges, and whatever the redactor decodes.
#![no_main]

use planguard::Stack;
use planguard_fuzz::{audit, entry, plan};
use serde_json::{Value, json};

const ATTRIBUTES: &[(&str, &str)] = &[
    ("time_sleep", "create_duration"),
    ("azurerm_servicebus_subscription", "lock_duration"),
    ("kubernetes_persistent_volume_claim_v1", "spec.resources.requests.storage"),
    ("aws_kms_alias", "target_key_id"),
    ("google_compute_subnetwork", "network"),
    ("azurerm_management_lock", "scope"),
    ("aws_iam_policy", "policy"),
    ("aws_ecs_task_definition", "container_definitions"),
    ("aws_cloudformation_stack", "template_body"),
    ("aws_launch_template", "user_data"),
    ("aws_db_instance", "engine_version"),
    ("aws_subnet", "ipv6_cidr_block"),
    ("aws_route53_record", "name"),
];

fn nest(path: &str, text: &str) -> Value {
    path.rsplit('.').fold(json!(text), |inner, key| json!({key: inner}))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (old, new) = text.split_once('\0').unwrap_or((text, ""));
    let update = |(kind, path): &(&str, &str)| entry(&format!("{kind}.a"), "update", nest(path, old), nest(path, new));
    let mut changes: Vec<_> = ATTRIBUTES.iter().map(update).collect();
    let mut secret = entry("t.secret", "no-op", Value::Null, json!({"v": old.lines().last()}));
    secret["change"]["after_sensitive"] = json!({"v": text.len() % 2 == 0});
    changes.push(secret);
    audit(&plan(changes, json!({})), &Stack::named("fuzz"));
});
