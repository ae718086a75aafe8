//! The attribute diff, on constructed plans.

use planguard::Format;
use serde_json::{Value, json};

use crate::support::{PlanBuilder, Resource, audit, render};

fn lines_of(resource: Resource) -> Vec<String> {
    let report = PlanBuilder::of([resource]).audit();
    let lines = report.changes[0].attributes.iter().flat_map(|attribute| attribute.diff_lines(200));
    lines.map(|(sign, text)| format!("{sign} {text}")).collect()
}

fn lines(before: Value, after: Value) -> Vec<String> {
    lines_of(Resource::update("t.a", before, after))
}

#[test]
fn unknown_null_and_absent_are_kept_apart() {
    let resource = Resource::update("t.a", json!({"a": 1, "b": 1, "c": 1}), json!({"b": null, "d": 0}));
    let expected = ["~ a: 1 -> (known after apply)", "~ b: 1 -> null", "- c: 1", "+ d: 0"];
    assert_eq!(lines_of(resource.change("after_unknown", json!({"a": true}))), expected);
}

#[test]
fn one_added_rule_is_one_added_rule() {
    let rule = |port| json!({"from_port": port, "to_port": port, "protocol": "tcp"});
    let added = lines(json!({"ingress": [rule(22), rule(443)]}), json!({"ingress": [rule(22), rule(80), rule(443)]}));
    assert_eq!(added, [r#"+ ingress[1]: {"from_port":80,"protocol":"tcp","to_port":80}"#]);
}

#[test]
fn an_edited_block_is_found_by_its_name_or_its_likeness() {
    let by_name = lines(
        json!({"rule": [{"name": "a", "port": 1}, {"name": "b", "port": 2}]}),
        json!({"rule": [{"name": "b", "port": 3}, {"name": "a", "port": 1}]}),
    );
    assert_eq!(by_name, ["~ rule[0].port: 2 -> 3"]);
    let rule = |port, note| json!({"from": port, "to": port, "note": note});
    let by_likeness = lines(json!({"r": [rule(1, "x"), rule(2, "x")]}), json!({"r": [rule(2, "y"), rule(1, "x")]}));
    assert_eq!(by_likeness, [r#"~ r[0].note: "x" -> "y""#]);
}

#[test]
fn a_change_of_order_alone_is_shown() {
    assert_eq!(lines(json!({"dns": ["a", "b"]}), json!({"dns": ["b", "a"]})), [r#"~ dns: ["a","b"] -> ["b","a"]"#]);
}

#[test]
fn numbers_are_exact() {
    let plan =
        PlanBuilder::of([Resource::update("t.a", json!({"n": "OLD", "same": "ONE"}), json!({"n": "NEW", "same": 1}))])
            .json();
    let plan =
        plan.replace("\"OLD\"", "123456789012345678901234567890").replace("\"NEW\"", "123456789012345678901234567891");
    let json = render(&audit(plan.replace("\"ONE\"", "1.0")), Format::Json);
    assert!(json.contains(r#""before":123456789012345678901234567890,"after":123456789012345678901234567891"#));
    assert!(!json.contains("same"));
}

#[test]
fn json_in_a_string_is_diffed_as_structure() {
    let policy = |actions: &[&str]| json!({"policy": json!({"Statement": [{"Action": actions}]}).to_string()});
    assert_eq!(
        lines(policy(&["s3:Get"]), policy(&["s3:Get", "s3:Put"])),
        [r#"+ policy.Statement[0].Action[1]: "s3:Put""#]
    );
}

#[test]
fn long_text_is_diffed_by_line() {
    let script = |fourth: &str| json!({"user_data": format!("1\n2\n3\n{fourth}\n5\n6\n7\n")});
    let expected = ["~ user_data:", "      2", "      3", "-     old", "+     new", "      5", "      6"];
    assert_eq!(lines(script("old"), script("new")), expected);
}

#[test]
fn what_forces_a_replacement_is_marked_even_if_it_cannot_be_seen() {
    let resource = Resource::replace(
        "t.a",
        json!({"disk": [{"size": 1}], "wo": null}),
        json!({"disk": [{"size": 2}], "wo": null}),
        "disk",
    );
    let expected = ["~ disk[0].size: 1 -> 2  (forces replacement)", "~ wo: null -> null  (forces replacement)"];
    assert_eq!(lines_of(resource.change("replace_paths", json!([["disk", 0, "size"], ["wo"]]))), expected);
}

#[test]
fn moves_imports_forgets_and_deposed_objects_show_as_what_they_are() {
    let report = PlanBuilder::of([
        Resource::unchanged("t.same", json!({})),
        Resource::unchanged("t.moved", json!({})).with("previous_address", json!("t.old")),
        Resource::unchanged("t.imported", json!({})).change("importing", json!({"id": "i"})),
        Resource::new("t.forgotten", &["forget"], json!({}), Value::Null),
        Resource::delete("t.same", json!({})).with("deposed", json!("00c0ffee")),
    ])
    .audit();
    let rows: Vec<_> = report
        .changes
        .iter()
        .map(|change| format!("{} {} {:?}", change.verb(), change.address, change.notes()))
        .collect();
    let expected = [
        r#"move t.moved ["moved from t.old"]"#,
        r#"import t.imported ["imported"]"#,
        "forget t.forgotten []",
        r#"delete t.same ["deposed object 00c0ffee"]"#,
    ];
    assert_eq!(rows, expected);
    assert_eq!(
        report.summary.changes_phrase(),
        "0 to add, 0 to change, 1 to destroy, 1 to import, 1 to move, 1 to forget"
    );
}

#[test]
fn long_values_are_cut_around_their_difference() {
    let long = |end: &str| json!({"a": format!("{}{end}", "é".repeat(500))});
    let shown = lines(long("old"), long("new")).remove(0);
    assert!(shown.starts_with("~ a: …é") && shown.contains("old\" -> …é") && shown.ends_with("new\""), "{shown}");
}
