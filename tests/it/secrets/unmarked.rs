//! Secrets that have no mark of their own: copies, old values, and what stands opposite a mark.

use clap::ValueEnum;
use planguard::Format;
use serde_json::{Value, json};

use super::{every_format, marked, with_creates};
use crate::support::{PlanBuilder, Resource, findings, render, run_in, scratch_repository, testdata};

fn printed(folder: &str) -> String {
    let report = with_creates(std::fs::read(testdata("secrets").join(folder).join("plan.json")).unwrap());
    Format::value_variants().iter().map(|&format| render(&report, format)).collect()
}

#[test]
fn copies_of_named_secrets_of_marked_keys_and_of_rotated_secrets_are_hidden() {
    let output = printed("leak--copies");
    assert!(output.contains("null_resource.each") && !output.contains("Cnry"), "{output}");
}

#[test]
fn a_finding_hides_what_the_diff_hides() {
    let rotated = printed("leak--finding-quotes-a-rotated-secret");
    assert!(rotated.contains("final snapshot (sensitive)") && !rotated.contains("OldSecret"), "{rotated}");
    let short = printed("leak--finding-quotes-a-short-secret");
    assert!(short.contains("duplicate-name") && !short.contains("q7Zx9"), "{short}");
}

#[test]
fn a_mark_hides_the_other_side_of_a_list_that_shifts() {
    assert!(!printed("leak--mark-on-the-other-side").contains("Cnry"));
    let edit = Resource::update("t.a", json!({"l": ["plant", "b"]}), json!({"l": ["other", "a", "b"]}));
    let output = every_format(&PlanBuilder::of([edit.change("after_sensitive", json!({"l": [true, false, false]}))]));
    assert!(!output.contains("plant"), "{output}");
}

#[test]
fn an_edit_beside_a_marked_element_shows() {
    let side = |level: &str, held: &str| json!({"env": [{"name": "A", "value": level}, {"name": "B", "value": held}]});
    let edit = Resource::update("t.a", side("info", "zq9old"), side("debug", "zq9new"));
    let output = every_format(&PlanBuilder::of([edit.sensitive(json!({"env": [{}, {"value": true}]}))]));
    assert!(output.contains(r#""info" -> "debug""#) && !output.contains("zq9"), "{output}");
}

#[test]
fn settings_are_no_secrets() {
    let output = printed("hidden--settings-taken-for-secrets");
    let shown = [r#""required" -> "optional""#, r#""AWS_IAM" -> "NONE""#, r#"svc["orders"]"#];
    assert!(shown.iter().all(|text| output.contains(text)), "{output}");
}

#[test]
fn a_copy_is_hidden_however_its_holder_gives_the_secret_away() {
    let holders = [
        (json!({"passwords": ["zq9plant"]}), "zq9plant"),
        (json!({"passwords": {"ann": "zq9plant"}}), "zq9plant"),
        (json!({"settings": [{"api_tokens": ["zq9plant"]}]}), "zq9plant"),
        (json!({"password": "}zq9plant"}), "}zq9plant"),
        (json!({"password": "]zq9plant"}), "]zq9plant"),
        (json!({"key": "FOO", "value": "zq9plant", "masked": true}), "zq9plant"),
        (json!({"P": {"Default": "zq9plant", "NoEcho": "true"}}), "zq9plant"),
        (json!({"document": r#"{"v":[{"key":"FOO","value":"zq9plant","masked":true}]}"#}), "zq9plant"),
        (json!({"document": r#"{"connectionString":"zq9plant"}"#}), "zq9plant"),
        (json!({"script": "DB_PAT=zq9plant\nA=1"}), "zq9plant"),
        (json!({"script": "senha: zq9plant"}), "zq9plant"),
    ];
    for (holder, secret) in holders {
        let copy = Resource::update("t.b", json!({"note": "none"}), json!({"note": format!("use {secret}")}));
        let plan = PlanBuilder::of([Resource::unchanged("t.a", holder.clone()), copy]);
        for written in [plan.json(), format!("{:#}", plan.0)] {
            let output = render(&with_creates(written), Format::Json);
            assert!(output.contains("t.b") && !output.contains("zq9plant"), "{holder}");
        }
    }
    for holder in [json!({"key": "FOO", "value": "zq9plant", "masked": false}), json!({"script": "DB_NAME=zq9plant"})] {
        let copy = Resource::create("t.b", json!({"note": "use zq9plant"}));
        assert!(every_format(&PlanBuilder::of([Resource::unchanged("t.a", holder), copy])).contains("zq9plant"));
    }
}

#[test]
fn what_an_unchanged_resource_gives_away_is_hidden_in_values_and_addresses() {
    let holders = [
        json!({"password": "zq9plant"}),
        json!({"env": [{"name": "API_TOKEN", "value": "zq9plant"}]}),
        json!({"script": "#!/bin/sh\nDB_PASSWORD='zq9plant' ./start\n"}),
        json!({"containers": r#"[{"environment":[{"name":"STRIPE_KEY","value":"zq9plant"}]}]"#}),
        json!({"url": "postgres://app:zq9plant@db/app"}),
    ];
    for holder in holders {
        let copy = Resource::create(r#"t.b["zq9plant"]"#, json!({"conn": "app/zq9plant"}));
        let output = every_format(&PlanBuilder::of([Resource::unchanged("t.a", holder.clone()), copy]));
        assert!(output.contains("app/(sensitive)") && !output.contains("zq9plant"), "{holder}");
    }
}

#[test]
fn the_name_of_a_secret_does_not_spread() {
    let user = Resource::unchanged("t.a", json!({"secret_key_ref": [{"secret": "orders-db"}]}));
    let plan = PlanBuilder::of([user, Resource::create(r#"t.b["orders-db"]"#, json!({}))]);
    assert!(every_format(&plan).contains(r#"t.b["orders-db"]"#));
}

#[test]
fn a_drawn_key_is_hidden_in_the_address_of_the_resource_that_hides_it() {
    let shows = |after: Value| every_format(&PlanBuilder::of([Resource::create(r#"t.a["kT9vQ2xLm7RbW4pZ"]"#, after)]));
    assert!(!shows(json!({"input": "kT9vQ2xLm7RbW4pZ"})).contains("kT9v"));
    assert!(shows(json!({"client_id": "kT9vQ2xLm7RbW4pZ"})).contains("kT9v"));
}

#[test]
fn each_exposed_secret_has_one_finding() {
    let copy = |name: &str, text: &str| Resource::create(name, json!({ "text": text }));
    let other = Resource::unchanged("t.safe", json!({"held": "zq9other"})).sensitive(json!({"held": true}));
    let copies = [copy("t.a", "zq9plant"), copy("t.b", "run zq9plant"), copy("t.c", "zq9plant zq9other")];
    let report = PlanBuilder::of(copies.into_iter().chain([marked("zq9plant"), other])).audit();
    let exposed = findings(&report, "secret-exposed");
    let places: Vec<_> = exposed.iter().map(|it| json!([it.address, it.related])).collect();
    assert_eq!(places, [json!(["t.a", ["t.vault", "t.b", "t.c"]]), json!(["t.c", ["t.safe"]])]);
}

#[test]
fn digits_inside_a_longer_number_are_no_copy() {
    let plan = |text: &str| PlanBuilder::of([marked("345678"), Resource::create("t.a", json!({ "text": text }))]);
    assert!(every_format(&plan("account 123456789012")).contains("123456789012"));
    assert_eq!(plan("account 123456789012").audit().summary.warning, 0);
    assert!(!every_format(&plan("door 345678")).contains("345678"));
}

#[test]
fn a_secret_is_known_by_the_values_around_it() {
    let holders = [
        json!({"args": ["mysql", "-u", "root", "-pzq9plant"]}),
        json!({"args": ["curl", "-u", "ci:zq9plant"]}),
        json!({"args": ["redis-server", "--requirepass", "zq9plant"]}),
        json!({"env": [["DB_PASSWORD", "zq9plant"]]}),
        json!({"p": [{"parameter_name": "password", "parameter_value": "zq9plant"}]}),
        json!({"p": [{"name": "DB_PASSWORD", "default": "zq9plant"}]}),
        json!({"p": [{"http_header_name": "X-Api-Key", "values": ["zq9plant"]}]}),
        json!({"p": [{"op": "replace", "path": "/data/password", "value": "zq9plant"}]}),
        json!({"filename": "out/db_password.txt", "content": "zq9plant"}),
        json!({"set": [{"name": "secrets.stripe", "value": "zq9plant"}]}),
        json!({"set": [{"name": "env[0].name", "value": "API_TOKEN"}, {"name": "env[0].value", "value": "zq9plant"}]}),
        json!({"runCommand": ["cat > /root/.vault_pass <<EOF", "zq9plant", "EOF"]}),
        json!({"script": r#"printf "[db]\npass = zq9plant""#}),
        json!({"password": 81726354, "pin_code": "81726354"}),
    ];
    for holder in holders {
        let output = super::shown(holder.clone());
        assert!(!output.contains("zq9plant") && !output.contains("81726354"), "{holder}");
    }
    let ordinary = [
        json!({"name": "external-secrets", "values": ["replicas: zq9plant"]}),
        json!({"args": ["ssh", "-p", "22", "zq9plant"]}),
        json!({"values": "auth:\n  username: zq9plant\n"}),
        json!({"filename": "out/password_policy.txt", "content": "zq9plant"}),
    ];
    for holder in ordinary {
        assert!(super::shown(holder.clone()).contains("zq9plant"), "{holder}");
    }
}

#[test]
fn a_word_that_is_hidden_for_its_shape_is_hidden_in_its_copies_unless_it_is_an_id() {
    let drawn = "kT9vQ2xLm7RbW4pZ";
    let plan = |id: &str| {
        let script = Resource::create("t.a", json!({"run": format!("./join {drawn}")}));
        let copy = Resource::create(&format!("t.b[\"{drawn}\"]"), json!({"name": drawn, "map": {drawn: 1}}));
        every_format(&PlanBuilder::of([script, copy, Resource::unchanged("t.c", json!({ "id": id }))]))
    };
    assert!(!plan("c").contains(drawn) && plan(drawn).contains(drawn));
}

#[test]
fn a_rotated_passphrase_is_hidden_in_other_resources() {
    let rotated = Resource::update("t.a", json!({"run": "go old-plain-words"}), json!({"run": "go new-plain-words"}));
    let left = Resource::update("t.b", json!({"note": "old-plain-words"}), json!({"note": "none"}));
    let output = every_format(&PlanBuilder::of([marked("new-plain-words"), rotated, left]));
    assert!(output.contains("none") && !output.contains("plain-words"), "{output}");
}

#[test]
fn a_copy_is_found_under_the_escapes_of_xml_and_the_shell_and_out_of_a_url() {
    let copies = [
        ("mango&papaya", "mango&amp;papaya"),
        ("mango&papaya", r"mango\&papaya"),
        ("mango$papaya", "mango$$papaya"),
        ("mango'papaya", r"'mango'\''papaya'"),
        ("postgres://app:mango-papaya@db/app", "mango-papaya"),
    ];
    for (secret, copy) in copies {
        let output = every_format(&PlanBuilder::of([marked(secret), Resource::create("t.a", json!({ "text": copy }))]));
        assert!(!output.contains("papaya"), "{copy}");
    }
}

#[test]
fn what_a_check_computes_from_a_secret_in_an_address_or_a_key_is_hidden() {
    let holder = Resource::unchanged("acme_vault.a", json!({ "password": "zq9plant" }));
    let copy = Resource::create(r#"acme_disk.a["zq9plant"]"#, json!({ "map": { "zq9plant": 1 } }));
    let message = "${address} ${strrev(address)} ${strrev(key)} ${strrev(keys(after.map)[0])}";
    let folder = scratch_repository();
    let settings = format!("[[checks]]\nid = 'own'\nfor-each = 'map'\nrequire = 'false'\nmessage = '{message}'");
    std::fs::write(folder.path().join("planguard.toml"), settings).unwrap();
    let report = run_in(folder.path(), &["-f", "json"], PlanBuilder::of([holder, copy]).json()).json();
    assert_eq!(report["findings"][0]["message"], r#"acme_disk.a["(sensitive)"] (sensitive) (sensitive) (sensitive)"#);
}

fn shows_beside(secret: &str, text: &str) -> bool {
    every_format(&PlanBuilder::of([marked(secret), Resource::create("t.a", json!({ "text": text }))])).contains(text)
}

#[test]
fn a_fragment_of_a_marked_secret_is_hidden() {
    let fragments = [
        ("kTvQxLmRb9W4pZ7c", "starts with kTvQxL"),
        ("kTvQxLmRb9W4pZ7c", "logs-mrb9w4pz"),
        ("9f86d081884c7d659a2feaa0c55ad015", "log9f86d08188"),
        ("deploy:hunter2", "got hunter2"),
        ("deploy:correct-horse-battery", "got correct-horse-battery"),
        ("https://example.com/hook/9f86d081884c7d659a2f", "got 9f86d081884c7d659a2f"),
        ("größe9-Straße77!", "got Straße77"),
    ];
    for (secret, text) in fragments {
        assert!(shows_beside("zq9other", text) && !shows_beside(secret, text), "{text}");
    }
}

#[test]
fn the_ordinary_parts_of_a_marked_secret_show() {
    let url = "postgres://orders:hunter2@db1.c9akciq32.example.com:5432/orders";
    assert!(shows_beside(url, "db1.c9akciq32.example.com:5432/orders"));
    assert!(shows_beside("orders-prod-kTvQxLmRb9W4pZ7c", "orders-prod-cache"));
    assert!(shows_beside("9f86d081884c7d659a2feaa0c55ad015", "commit 77d081884e0b"));
}

#[test]
fn a_drawn_fragment_is_hidden_in_an_address() {
    let shows = |secret: &str, key: &str| {
        let keyed = Resource::create(&format!("t.a[{key:?}]"), json!({}));
        every_format(&PlanBuilder::of([marked(secret), keyed])).contains(key)
    };
    assert!(!shows("kT9vQ2xLm7RbW4pZ", "kT9vQ2xLm7Rb") && shows("zq9other", "kT9vQ2xLm7Rb"));
    assert!(shows("orders01-prod-db", "orders01"));
}

#[test]
fn another_scanner_repeats_neither_a_fragment_nor_a_short_secret_of_its_resource() {
    let folder = scratch_repository();
    let door = Resource::unchanged("t.door", json!({"held": "q7Zx9"})).sensitive(json!({"held": true}));
    let results = ["t.door has q7Zx9, which is weak", "it starts with kT9vQ2***"]
        .map(|text| json!({"ruleId": "weak", "message": {"text": text}}));
    let log = json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan"}}, "results": results}]});
    let plan = PlanBuilder::of([door, marked("kT9vQ2xLm7RbW4pZ")]).json();
    std::fs::write(folder.path().join("scan.sarif"), log.to_string()).unwrap();
    let text = run_in(folder.path(), &["--include", "scan.sarif"], plan).stdout;
    assert!(text.contains("t.door has (sensitive), which") && text.contains("with (sensitive)***"), "{text}");
}

#[test]
fn a_token_or_a_password_in_a_url_is_hidden_as_a_map_key() {
    for key in [format!("ghp_zq9x{}", "aB3d".repeat(8)), "postgres://app:zq9xplant@db/app".to_owned()] {
        for before in [json!(null), json!({"other": 1})] {
            let edit = Resource::update("t.a", json!({ "map": before }), json!({"map": {"other": 1, &key: 2}}));
            assert!(!every_format(&PlanBuilder::of([edit])).contains("zq9x"), "{key}");
        }
    }
}

#[test]
fn a_piece_of_a_passphrase_of_a_number_or_of_a_prefix_that_two_secrets_share_is_hidden() {
    let fragments = [
        ("velvet otter plum ladder", "ends with plum ladder"),
        ("maple-tundra-quiver-basin", "starts with maple-t"),
        ("velvet otter plum ladder", "velvet_otter_plum_ladder"),
        ("7731059422268", "starts with 7731059"),
        ("my Winter2x!lake door", "got Winter2x"),
    ];
    for (secret, text) in fragments {
        assert!(shows_beside("zq9other", text) && !shows_beside(secret, text), "{text}");
    }
    assert!(shows_beside("maple-tundra-quiver-basin", "the tundra team"));
    let held = json!({"held": ["CnryOld2secret9", "CnryOld3other77"]});
    let both = Resource::unchanged("t.vault", held).sensitive(json!({"held": true}));
    let output = every_format(&PlanBuilder::of([both, Resource::create("t.a", json!({"text": "CnryOld"}))]));
    assert!(!output.contains("CnryOld"), "{output}");
}

#[test]
fn a_pin_is_hidden_as_a_word_of_its_own_but_a_port_or_a_size_is_not() {
    for (secret, text) in [("4821", "open --door=4821;"), ("q7Zx9", "Q7ZX9"), ("4821", "NDgyMQ==")] {
        assert!(shows_beside("zq9other", text) && !shows_beside(secret, text), "{text}");
    }
    for (secret, text) in [("4821", "build 148213"), ("5432", "db:5432"), ("3600", "ttl 3600"), ("10Gi", "size 10Gi")] {
        assert!(shows_beside(secret, text), "{text}");
    }
}

#[test]
fn the_hash_of_a_secret_that_could_be_guessed_is_hidden() {
    let hashes = [
        "2ab96390c7dbe3439de74d0c9b0b1767",
        "f3bbbd66a63d4bf1747940578ec3d0103530e21d",
        "f52fbd32b2b3b86ff88ef6c490628285f482af15ddcb29541f94bcf526a3f6c7",
        "9S+9MrKzuG/4jvbEkGKChfSCrxXdyylUH5S89Saj9sc=",
    ];
    for hash in hashes {
        let shows = |secret| {
            every_format(&PlanBuilder::of([marked(secret), Resource::create("t.a", json!({ "hash": hash }))]))
                .contains(hash)
        };
        assert!(shows("zq9other") && !shows("hunter2"), "{hash}");
    }
}

#[test]
fn another_scanners_rule_id_is_hidden_if_it_holds_a_secret() {
    let folder = scratch_repository();
    let results = ["weak-value-Winter2x!lake", "open-port"].map(|id| json!({"ruleId": id, "message": {}}));
    let log = json!({"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "scan"}}, "results": results}]});
    std::fs::write(folder.path().join("scan.sarif"), log.to_string()).unwrap();
    for format in ["text", "json", "sarif"] {
        let plan = PlanBuilder::of([marked("Winter2x!lake")]).json();
        let text = run_in(folder.path(), &["--include", "scan.sarif", "--format", format], plan).stdout;
        assert!(
            text.contains("scan/open-port") && text.contains("scanner/sensitive") && !text.contains("Winter"),
            "{text}"
        );
    }
}

#[test]
fn the_pin_or_the_hash_that_gives_way_to_a_secrets_is_hidden() {
    let hashes = ["5ebe2294ecd0e0f08eab7690d2a6ee69", "2ab96390c7dbe3439de74d0c9b0b1767"];
    for (secret, [old, new]) in [("4821", ["7395", "4821"]), ("hunter2", hashes)] {
        let edit = Resource::update("t.a", json!({ "door": old }), json!({ "door": new }));
        assert!(!every_format(&PlanBuilder::of([marked(secret), edit])).contains(old), "{old}");
    }
}

#[test]
fn a_value_is_hidden_where_what_stands_beside_it_declares_a_secret() {
    let shapes = |is_secret: bool| {
        let word = |secret: &str, other: &str| if is_secret { secret } else { other }.to_owned();
        let header = json!([{ "single_header": [{ "name": word("x-api-key", "user-agent") }] }]);
        [
            json!({ "key": "DB", "masked": is_secret, "value": "plant" }),
            json!({ "properties": json!({ "type": word("SecureString", "String"), "value": "plant" }).to_string() }),
            json!({ "template": json!({ "Db": { "NoEcho": is_secret, "Default": "plant" } }).to_string() }),
            json!({ "template": format!("Db:\n  Default: plant\n  NoEcho: {is_secret}\nOther:\n  NoEcho: true\n") }),
            json!({ "manifest": format!("kind: '{}'\ndata:\n  db: plant\n", word("Secret", "ConfigMap")) }),
            json!({ "search_string": "plant", "field_to_match": header }),
        ]
    };
    for is_secret in [true, false] {
        for shape in shapes(is_secret) {
            assert_ne!(super::shown(shape.clone()).contains("plant"), is_secret, "{shape}");
        }
    }
}

#[test]
fn what_is_made_from_a_sensitive_variable_is_hidden() {
    for (secret, copy) in [
        ("postgres://app:walnut%40tree%2F9@db.internal/app", json!("walnut@tree/9")),
        ("walnut-71x-a,walnut-72y-b", json!(["walnut-71x-a", "walnut-72y-b"])),
        (
            r#"{"conn":"walnut winter","n":77120934,"host":"db.internal"}"#,
            json!({"conn": "walnut winter", "n": 77120934}),
        ),
        ("пароль-секрет-42", json!("ПАРОЛЬ-СЕКРЕТ-42")),
    ] {
        let plan = PlanBuilder::of([Resource::create("t.a", json!({"input": copy, "note": "db.internal"}))])
            .with("variables", json!({"v": {"value": secret}}))
            .with("configuration", json!({"root_module": {"variables": {"v": {"sensitive": true}}}}));
        let printed = every_format(&plan);
        assert!(!["walnut", "77120934", "СЕКРЕТ"].iter().any(|part| printed.contains(part)), "{printed}");
        assert!(printed.contains("db.internal"));
    }
}

#[test]
fn a_member_that_leaves_a_sensitive_map_is_hidden() {
    let printed = |value: Value| {
        let sides = [json!({"input": {"a": "walnut-71", "b": "Kept-9!x"}}), json!({"input": {"b": "Kept-9!x"}})];
        let block = json!({"address": "t.a", "mode": "managed", "type": "t", "name": "a", "expressions": {"input": {"references": ["var.v"]}}});
        let module = json!({"variables": {"v": {"sensitive": true}}, "resources": [block]});
        let [before, after] = sides;
        let plan =
            PlanBuilder::of([Resource::update("t.a", before, after)]).with("variables", json!({"v": {"value": value}}));
        every_format(&plan.with("configuration", json!({"root_module": module})))
    };
    assert!(!printed(json!({"b": "Kept-9!x"})).contains("walnut"));
    assert!(printed(json!("Kept-9!x")).contains("walnut"));
}

#[test]
fn an_old_value_that_gains_a_mark_is_hidden_where_its_resource_repeats_it() {
    for old in [json!("maple-otter-lantern"), json!(48213977)] {
        let resource =
            Resource::update("t.a", json!({"input": old, "output": old}), json!({"input": "new", "output": null}));
        let printed = every_format(&PlanBuilder::of([resource.change("after_sensitive", json!({"input": true}))]));
        assert!(!printed.contains("maple") && !printed.contains("48213977"), "{printed}");
    }
}

#[test]
fn a_value_that_another_part_of_its_resource_declares_secret_is_hidden() {
    let in_json = r#"{"Parameters":{"Conn":{"NoEcho":true},"Size":{"NoEcho":false}}}"#;
    for template in [in_json, "Parameters:\n  Conn:\n    NoEcho: true\n  Size:\n    Default: !Ref x\n"] {
        let stack = json!({"template_body": template, "parameters": {"Conn": "walnut-1", "Size": "medium-2"}});
        let printed = every_format(&PlanBuilder::of([Resource::create("aws_cloudformation_stack.a", stack)]));
        assert!(!printed.contains("walnut") && printed.contains("medium-2"), "{printed}");
    }
    let deployment = json!({
        "template_content": r#"{"parameters":{"conn":{"type":"secureString"},"size":{"type":"string"}}}"#,
        "parameters_content": r#"{"conn":{"value":"walnut-1"},"size":{"value":"medium-2"}}"#,
    });
    let printed =
        every_format(&PlanBuilder::of([Resource::create("azurerm_resource_group_template_deployment.a", deployment)]));
    assert!(!printed.contains("walnut") && printed.contains("medium-2"), "{printed}");
    let entry = |name: &str, value: &str| json!({"name": name, "value": value});
    let before = json!({"set": [entry("seat", "walnut-1"), entry("size", "medium-2")], "set_sensitive": null});
    let after = json!({"set": null, "set_sensitive": [entry("seat", "other-3")]});
    let release =
        Resource::update("t.a", before, after).change("after_sensitive", json!({"set_sensitive": [{"value": true}]}));
    let printed = every_format(&PlanBuilder::of([release]));
    assert!(!printed.contains("walnut") && printed.contains("medium-2"), "{printed}");
}

#[test]
fn what_only_names_or_locates_a_secret_shows() {
    for values in [
        json!({"creation_token": "orders-shared"}),
        json!({"oidc_token": [{"service_account_email": "push@acme.iam.gserviceaccount.com", "audience": "https://a.example"}]}),
        json!({"app_settings": {"DB_PASSWORD": "@Microsoft.KeyVault(SecretUri=https://kv.vault.azure.net/secrets/db/)"}}),
        json!({"set": [{"name": "controller.existingSecret", "value": "jenkins-prod"}]}),
    ] {
        let printed = every_format(&PlanBuilder::of([Resource::create("t.a", values)]));
        assert!(!printed.contains("(sensitive)"), "{printed}");
    }
}
