//! Any text as a reference, a `depends_on` and an instance key.
#![no_main]

use planguard::Stack;
use planguard_fuzz::{audit, entry, plan};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines: Vec<_> = text.lines().collect();
    let key = lines.first().unwrap_or(&"");
    let refers = json!({"references": lines});
    let block = |kind: &str, argument: &str| {
        json!({"address": format!("{kind}.a"), "mode": "managed", "type": kind, "name": "a",
            "expressions": {argument: refers}, "count_expression": refers, "depends_on": lines.get(1..)})
    };
    let blocks = json!([
        block("aws_instance", "subnet_id"),
        block("aws_subnet", "vpc_id"),
        block("aws_s3_bucket_policy", "bucket")
    ]);
    let inner = json!({"resources": blocks, "variables": {"v": {}}, "outputs": {"o": {"expression": refers}}});
    let root = json!({"resources": blocks, "module_calls": {"m": {"source": "./m", "expressions": {"v": refers}, "module": inner}}});
    let create = |address: String| {
        entry(&address, "create", Value::Null, json!({"user_data": "x", "cidr_block": "10.0.0.0/24"}))
    };
    let changes = vec![
        create(format!("aws_instance.a{key}")),
        create(format!("module.m{key}.aws_subnet.a[0]")),
        create("aws_subnet.a[0]".into()),
        create("aws_s3_bucket_policy.a[0]".into()),
        create(format!("module.m.aws_s3_bucket_policy.a{key}")),
        entry(&format!("aws_iam_role.a{key}"), "delete", json!({"name": "n"}), Value::Null),
        entry(&format!("module.m{key}.aws_iam_role.a"), "create", Value::Null, json!({"name": "n"})),
    ];
    audit(&plan(changes, root), &Stack::named("fuzz"));
});
