//! The rules about empty and broken values, on constructed plans that the labelled cases do not cover.

use serde_json::{Value, json};

use crate::support::{PlanBuilder, Resource, audit_case, findings, found};

const EMPTY_MD5_BASE64: &str = "1B2M2Y8AsgTpgAmY7PhCfg==";
const EMPTY_SHA256_HEX: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

fn found_in(rule: &str, resources: impl IntoIterator<Item = Resource>) -> Vec<String> {
    found(&PlanBuilder::of(resources).audit(), rule)
}

#[test]
fn an_empty_digest_names_the_race_behind_it() {
    let report = audit_case("empty-archive--race", false);
    let finding = findings(&report, "empty-digest")[0];
    assert!(finding.evidence[0].ends_with("(SHA-256 of zero bytes)"));
    assert!(finding.cause.as_deref().unwrap().starts_with("8 archives write"));
}

#[test]
fn an_empty_digest_counts_for_archives_and_lost_content_on_any_cloud() {
    let object = |name: &str| json!({"name": name, "source": name, "detect_md5hash": EMPTY_MD5_BASE64});
    let annotated = |digest: &str| json!({"metadata": [{"annotations": {"checksum/config": digest}}]});
    let emptied = |content: &str, digest: &str| json!({"content": content, "source_hash": digest});
    let resources = [
        Resource::create("google_storage_bucket_object.code", object("fn.ZIP")),
        Resource::create("google_storage_bucket_object.marker", object(".keep")),
        Resource::update("kubernetes_deployment_v1.lost", annotated("abc"), annotated(EMPTY_SHA256_HEX)),
        Resource::create("kubernetes_deployment_v1.never_had", annotated(EMPTY_SHA256_HEX)),
        Resource::update("aws_s3_object.on_purpose", emptied("x", "abc"), emptied("", EMPTY_SHA256_HEX)),
    ];
    assert_eq!(
        found_in("empty-digest", resources),
        ["error google_storage_bucket_object.code", "error kubernetes_deployment_v1.lost"]
    );
}

#[test]
fn an_empty_required_argument_is_an_error_unless_the_object_already_has_it() {
    let resources = [
        Resource::create("google_compute_subnetwork.app", json!({"name": "app", "network": ""})),
        Resource::create("azurerm_subnet.app", json!({"name": "app", "virtual_network_name": ""})),
        Resource::create("aws_db_subnet_group.db", json!({"subnet_ids": [""]})),
        Resource::create("aws_route53_record.apex", json!({"zone_id": "Z1", "name": ""})),
        Resource::update(
            "aws_subnet.as_ever",
            json!({"vpc_id": "", "tags": {}}),
            json!({"vpc_id": "", "tags": {"a": "b"}}),
        ),
    ];
    let expected = ["error aws_db_subnet_group.db", "error azurerm_subnet.app", "error google_compute_subnetwork.app"];
    assert_eq!(found_in("empty-argument", resources), expected);
}

#[test]
fn a_policy_on_a_missing_arn_warns_but_a_prefix_does_not() {
    let policy = |resource: &str| json!({"policy": json!({"Statement": [{"Resource": [resource]}]}).to_string()});
    let resources = [
        Resource::create("aws_iam_policy.no_bucket", policy("/*")),
        Resource::create("aws_iam_policy.all", policy("*")),
        Resource::create(
            "aws_lambda_function.prefix",
            json!({"variables": {"ARN_PREFIX": "arn:aws:sqs:us-east-1:1:"}}),
        ),
    ];
    assert_eq!(found_in("empty-argument", resources), ["warning aws_iam_policy.no_bucket"]);
}

#[test]
fn only_terraforms_own_placeholders_count() {
    let fires = |after: Value| {
        !found_in("unrendered-template", [Resource::create("google_compute_instance.a", after)]).is_empty()
    };
    for text in [
        "${var.x}",
        "a ${ local.x }",
        "${module.m.o}",
        "${data.google_project.p.number}",
        "${azurerm_subnet.a.id}",
        "${var.m[\"k\"]}",
    ] {
        assert!(fires(json!({"script": text})), "{text}");
    }
    for text in [
        "${HOME}",
        "${X:-y}",
        "${data.id}",
        "${module.name}",
        "${{ vars.X }}",
        "${MyTable.Arn}",
        "${event_data.a.b}",
        "${var%.txt}",
    ] {
        assert!(!fires(json!({"script": text})), "{text}");
    }
    assert!(
        !fires(json!({"name": "main.tf", "content": "${var.x}"})) && !fires(json!({"description": "like ${var.x}"}))
    );
}

#[test]
fn a_secret_is_exposed_by_an_unmarked_copy_even_in_base64() {
    let vault = Resource::create("azurerm_key_vault_secret.a", json!({"value": "canary-secret-1"}))
        .sensitive(json!({"value": true}));
    let resources = [
        vault.clone(),
        vault.with("address", json!("azurerm_key_vault_secret.marked_too")),
        Resource::create("azurerm_linux_virtual_machine.copy", json!({"user_data": "eD1jYW5hcnktc2VjcmV0LTE="})),
        Resource::create("azurerm_linux_virtual_machine.other", json!({"user_data": "canary-secret-2"})),
    ];
    assert_eq!(found_in("secret-exposed", resources), ["warning azurerm_linux_virtual_machine.copy"]);
}

#[test]
fn a_name_in_a_block_that_is_marked_for_its_password_is_no_secret() {
    let machine = |name: &str, computer: &str, password: &str| {
        let profile = json!({"os_profile": [{"computer_name": computer, "admin_password": password}]});
        Resource::create(&format!("azurerm_virtual_machine.{name}"), profile).sensitive(json!({"os_profile": true}))
    };
    let card =
        |name: &str, text: &str| Resource::create(&format!("azurerm_network_interface.{name}"), json!({"name": text}));
    let resources = [
        machine("web", "shop-web-01", "canary-secret-1"),
        machine("db", "shop-db-01", "canary-secret-shop-db-01"),
        card("named", "shop-web-01-nic"),
        card("both", "shop-web-01 canary-secret-1"),
        card("built_from_name", "canary-secret-shop-db-01"),
    ];
    assert_eq!(
        found_in("secret-exposed", resources),
        ["warning azurerm_network_interface.both", "warning azurerm_network_interface.built_from_name"]
    );
}

#[test]
fn an_id_or_a_host_that_is_marked_beside_a_password_is_no_secret() {
    let data = json!({
        "image": "ami-0a1b2c3d",
        "topic": "arn:aws:sns:us-west-2:123456789012:alerts",
        "DB_HOST": "pg.orders.internal",
        "url": "jdbc:postgresql://db/orders",
        "login_url": "jdbc:mysql://db/shop?password=canary-secret-1",
        "hook": "canary-secret-2",
        "api": "https://api.orders.example.com:8443/v2",
        "ping": "https://ping.example.com/Zq9xK2vB7mW4tR8nLp",
        "feed": "https://feed.example.com/orders?sig=canary3",
    });
    let held = Resource::create("kubernetes_secret.app", json!({ "data": data })).sensitive(json!({"data": true}));
    let copy = |(key, value)| Resource::create(&format!("kubernetes_config_map.{key}"), json!({"data": {"a": value}}));
    let copies = data.as_object().unwrap().iter().map(copy);
    assert_eq!(
        found_in("secret-exposed", copies.chain([held])),
        ["feed", "hook", "login_url", "ping"].map(|name| format!("warning kubernetes_config_map.{name}"))
    );
}

#[test]
fn optional_outputs_fold_into_one_info() {
    let report = audit_case("empty-output--disabled-feature", true);
    let folded = findings(&report, "empty-output");
    let related: Vec<_> = folded.iter().flat_map(|finding| &finding.related).map(|address| &**address).collect();
    assert_eq!((folded.len(), related), (1, vec!["output.cache_ids", "output.cache_name", "output.suffix"]));
}

#[test]
fn springs_ports_are_no_locals_and_a_long_expression_still_counts() {
    let fires =
        |text: &str| !found_in("unrendered-template", [Resource::create("t.a", json!({ "text": text }))]).is_empty();
    assert!(!fires("port=${local.server.port}") && fires("port=${local.server.name}"));
    assert!(fires(&format!("${{join({}var.zone)}}", "1, ".repeat(100))));
}

#[test]
fn one_archive_is_known_by_its_absolute_and_its_relative_path() {
    let archive = |name: &str, path: &str| Resource::create(name, json!({"output_path": path, "source_dir": name}));
    let audit =
        |path| PlanBuilder::of([archive("archive_file.a", "build/a.zip"), archive("archive_file.b", path)]).audit();
    let same = audit("/srv/stack/build/a.zip");
    assert_eq!((findings(&same, "shared-archive-path").len(), same.summary.error), (1, 0));
    for other in ["/srv/stack/rebuild/a.zip", "/tmp/build/a.zip"] {
        assert!(findings(&audit(other), "shared-archive-path").is_empty(), "{other}");
    }
}
