//! What the findings say, and shapes that the labelled cases lack.

use std::io::Write;

use base64::Engine;
use planguard::Report;
use serde_json::{Value, json};

use crate::support::{PlanBuilder, Resource, audit, audit_case, case_plan, findings, found};

fn causes(report: &Report, rule: &str) -> Vec<String> {
    let causes = findings(report, rule).into_iter().filter_map(|finding| finding.cause.as_deref());
    causes.map(str::to_owned).collect()
}

/// A labelled case's plan, edited as text.
fn edited(case: &str, edits: &[(&str, &str)]) -> Report {
    let plan = std::fs::read_to_string(case_plan(case)).unwrap();
    audit(edits.iter().fold(plan, |plan, (old, new)| {
        assert!(plan.contains(old), "{old}");
        plan.replace(old, new)
    }))
}

#[test]
fn one_depends_on_gives_one_finding() {
    let report = audit_case("deferred-read--a", false);
    assert_eq!(
        causes(&report, "deferred-read"),
        ["module.app has depends_on for aws_cloudwatch_log_group.audit, where a change is pending"]
    );
    assert_eq!(findings(&report, "deferred-read")[0].related.len(), 1);
}

#[test]
fn a_plan_without_reasons_still_shows_the_deferred_read() {
    let report = edited("deferred-read--a", &[(r#","action_reason":"read_because_dependency_pending""#, "")]);
    assert_eq!(found(&report, "deferred-read"), ["error module.app.aws_route_table.app"]);
}

#[test]
fn a_requested_replacement_is_not_blamed_on_a_read_or_a_lookup() {
    let requested = [("replace_because_cannot_update", "replace_by_request")];
    assert!(found(&edited("deferred-read--a", &requested), "deferred-read").is_empty());
    assert!(found(&edited("latest-lookup--a", &requested), "floating-lookup").is_empty());
}

#[test]
fn a_lookup_that_is_pinned_does_not_float() {
    let report = edited("latest-lookup--b", &[(r#""most_recent":true"#, r#""most_recent":false"#)]);
    assert!(found(&report, "floating-lookup").is_empty());
}

#[test]
fn the_source_names_the_call_and_where_it_is_written() {
    let causes = causes(&audit_case("always-changing--shared-causes", true), "always-changing");
    let shared = causes.iter().filter(|cause| cause.starts_with("timestamp() in local.tags "));
    assert_eq!(shared.count(), 1, "{causes:?}");
    assert!(causes.iter().any(|cause| cause.starts_with("bcrypt() in aws_ssm_parameter.hash ")));
}

#[test]
fn line_endings_are_found_in_gzip_and_in_a_sensitive_map() {
    let packed = |text: &str| {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        base64::engine::general_purpose::STANDARD.encode(gzip.finish().unwrap())
    };
    let secret = |name: &str, other: &str| {
        let (before, after) =
            (json!({ "data": { "run": "a\n", "b": "1" } }), json!({ "data": { "run": "a\r\n", "b": other } }));
        Resource::update(&format!("kubernetes_secret.{name}"), before, after).sensitive(json!({ "data": true }))
    };
    let gzipped = Resource::replace(
        "aws_instance.web",
        json!({ "user_data": packed("a\r\n") }),
        json!({ "user_data": packed("a\n") }),
        "user_data",
    );
    let resized = Resource::replace(
        "aws_instance.resized",
        json!({ "user_data": "a\n", "ami": "1" }),
        json!({ "user_data": "a\r\n", "ami": "2" }),
        "ami",
    );
    let report = PlanBuilder::of([gzipped, resized, secret("script", "1"), secret("edited", "2")]).audit();
    assert_eq!(
        found(&report, "line-endings"),
        ["error aws_instance.web", "warning aws_instance.resized", "warning kubernetes_secret.script"]
    );
}

/// Whether `drift-reverted` fires on an attribute that went from `applied` to `live` and is planned as `planned`.
fn reverts(attribute: &str, [applied, live, planned]: [Value; 3]) -> bool {
    let update = |before: &Value, after: &Value| {
        Resource::update("aws_security_group.web", json!({ attribute: before }), json!({ attribute: after }))
    };
    let plan = PlanBuilder::of([update(&live, &planned)]).with("resource_drift", json!([update(&applied, &live).0]));
    !found(&plan.audit(), "drift-reverted").is_empty()
}

#[test]
fn drift_is_reverted_in_maps_and_sets_wherever_the_elements_sit() {
    let rule = |port: u16, note: Value| json!({ "port": port, "description": note });
    let (ssh, web, tls) = (rule(22, json!("")), rule(80, json!("")), rule(443, json!("")));
    assert!(reverts("ingress", [json!([web]), json!([ssh, web]), json!([web])]));
    assert!(reverts("ingress", [json!([ssh, web]), json!([web]), json!([rule(22, Value::Null), web])]));
    assert!(reverts("tags", [Value::Null, json!({ "hold": "yes" }), json!({})]));
    assert!(reverts("public", [json!(true), json!(false), json!(true)]));
    assert!(!reverts("ingress", [json!([web, tls]), json!([ssh, web, tls]), json!([ssh, web])]));
}

#[test]
fn noise_and_third_values_are_no_reverted_drift() {
    assert!(!reverts("size", [json!(5), json!(400), json!(10)]));
    assert!(!reverts("flag", [Value::Null, json!(false), Value::Null]));
    assert!(!reverts("settings", [json!("[1, 2]"), json!("[1,2]"), json!("[1, 2]")]));
}

#[test]
fn a_rule_that_its_own_resource_added_is_no_outside_change() {
    let rule =
        |port: u16| json!({ "from_port": port, "to_port": port, "protocol": "tcp", "cidr_blocks": ["10.0.0.0/8"] });
    let group = |ports: &[u16]| json!({ "id": "sg-1", "ingress": ports.iter().copied().map(rule).collect::<Value>() });
    let update = |before, after| Resource::update("aws_security_group.web", group(before), group(after));
    let is_outside = |parent: &str, live: &'static [u16]| {
        let mut own = rule(22);
        (own["security_group_id"], own["type"]) = (json!(parent), json!("ingress"));
        let own = json!({ "address": "aws_security_group_rule.ssh", "type": "aws_security_group_rule", "values": own });
        let plan = PlanBuilder::of([update(live, &[80])])
            .with("prior_state", json!({ "values": { "root_module": { "resources": [own] } } }));
        let report = plan.with("resource_drift", json!([update(&[80], live).0])).audit();
        // The finding and the list of drift agree.
        let is_listed = report.drift.iter().any(|it| !it.attributes.is_empty());
        assert_eq!(found(&report, "drift-reverted").len(), usize::from(is_listed));
        is_listed
    };
    assert!(!is_outside("sg-1", &[22, 80]));
    assert!(is_outside("sg-2", &[22, 80]));
    assert!(is_outside("sg-1", &[22, 80, 3389]));
}

#[test]
fn a_lost_mark_is_mentioned() {
    let report = audit_case("sensitivity-only--b", false);
    let mut evidence = findings(&report, "spurious-change").into_iter().flat_map(|finding| &finding.evidence);
    assert!(evidence.any(|line| line.contains("loses its sensitive mark")));
}

#[test]
fn default_tags_that_a_refresh_copies_into_tags_are_no_drift() {
    let report = audit_case("always-changing--shared-causes", false);
    assert!(found(&report, "drift-reverted").is_empty());
}

#[test]
fn line_endings_are_found_in_the_strings_of_a_json_document() {
    let document = |script: &str| json!({ "content": json!({ "run": [script] }).to_string() });
    let update =
        |name: &str, script| Resource::update(&format!("aws_ssm_document.{name}"), document("a\nb"), document(script));
    let report = PlanBuilder::of([update("crlf", "a\r\nb"), update("edited", "a\r\nc")]).audit();
    assert_eq!(found(&report, "line-endings"), ["warning aws_ssm_document.crlf"]);
}

#[test]
fn an_old_plan_does_not_blame_a_respelling_for_a_taint_or_another_edit() {
    let plan = std::fs::read_to_string(crate::support::case_plan("needless-replacement--0.13")).unwrap();
    let needless = |edit: fn(&mut serde_json::Value)| {
        let mut plan: serde_json::Value = serde_json::from_str(&plan).unwrap();
        for list in ["/prior_state/values/root_module/resources", "/resource_changes"] {
            let resources = plan.pointer_mut(list).unwrap().as_array_mut().unwrap();
            resources.iter_mut().filter(|resource| resource["name"] == "json").for_each(edit);
        }
        found(&crate::support::audit(plan.to_string()), "needless-replacement").len()
    };
    assert_eq!(needless(|_| ()), 1);
    assert_eq!(needless(|resource| resource["tainted"] = json!(true)), 0);
    assert_eq!(needless(|resource| resource["change"]["after"]["filename"] = json!("other")), 0);
}
