//! Secrets in scripts and settings files, and the ordinary lines around them.

use serde_json::{Value, json};

use super::with_creates;
use crate::support::{PlanBuilder, Resource, testdata};

fn samples(file: &str) -> Vec<String> {
    let text = std::fs::read_to_string(testdata("secrets").join(file)).unwrap();
    let lines = text.lines().skip_while(|line| line.starts_with("# "));
    lines.map(|line| line.replace('⏎', "\n")).collect()
}

/// Each text has a plan of its own, so that none is hidden as a copy of another's secret.
fn shown(text: &str) -> String {
    let report = with_creates(PlanBuilder::of([Resource::create("t.a", json!({ "input": text }))]).json());
    let after: Value = serde_json::from_str(report.changes[0].attributes[0].after.json()).unwrap();
    after.as_str().unwrap().to_owned()
}

#[test]
fn a_secret_is_hidden_however_it_is_written() {
    let mut leaks = Vec::new();
    for secret in ["hunter2", "Xk9#mP2$vL5q"] {
        let texts = samples("forms.txt").into_iter().map(|form| shown(&form.replace('§', secret)));
        leaks.extend(texts.filter(|text| text.contains(&secret[..4]) || text.contains(&secret[secret.len() - 4..])));
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

#[test]
fn its_copy_in_another_resource_is_hidden_too() {
    let copy_shows = |text: &str, word: &str| {
        let holder = Resource::unchanged("t.a", json!({ "input": text }));
        let report = with_creates(PlanBuilder::of([holder, Resource::create("t.b", json!({ "note": word }))]).json());
        report.changes[0].attributes[0].after.json().contains(word)
    };
    // In these, the word is only a piece of a token or of a webhook's path.
    let is_piece = |form: &String| ["_§", "sk-§", "hooks"].iter().any(|sign| form.contains(sign));
    let mut forms = samples("forms.txt");
    forms
        .retain(|form| form.contains('§') && !is_piece(form) && copy_shows(&form.replace('§', "zq9plant"), "zq9plant"));
    assert!(forms.is_empty(), "{forms:#?}");
    assert!(copy_shows("/etc/eks/bootstrap.sh shop-al2023 --b64-cluster-ca x", "shop-al2023"));
}

#[test]
fn a_plain_word_is_hidden_where_only_its_place_gives_it_away() {
    let forms = [
        "ipmitool user set password 2 §",
        "pihole setpassword §",
        "neighbor 10.1.1.2 password §",
        "drush user:password admin \"§ iceberg dancing\"",
        "lftp -e \"set ftp:default-password §; mirror\" ftp.example.com",
        "pulumi config set --secret mail §",
        "nifi.sensitive.props.key=§pudding",
        "{default_pass, <<\"§\">>},",
    ];
    for text in forms.map(|form| shown(&form.replace('§', "walnut"))) {
        assert!(!text.contains("walnut") && !text.contains("dancing"), "{text}");
    }
}

#[test]
fn ordinary_lines_show_whole() {
    let hidden: Vec<_> =
        samples("ordinary.txt").iter().map(|text| shown(text)).filter(|it| it.contains("(sensitive)")).collect();
    assert!(hidden.is_empty(), "{hidden:#?}");
}

#[test]
fn nearly_every_drawn_word_is_hidden_with_no_word_to_go_by() {
    let letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let alphabets = [
        (format!("{letters}0123456789"), 16),
        (format!("{letters}0123456789+/"), 40),
        (format!("{letters}0123456789-_"), 32),
        (format!("{letters}0123456789!#$%*"), 20),
        (letters.to_owned(), 24),
        (format!("{}0123456789", &letters[..26]), 24),
        (format!("{}234567", &letters[26..]), 32),
    ];
    let mut state = 1u64;
    for (alphabet, length) in alphabets {
        let mut draw = |_| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            char::from(alphabet.as_bytes()[(state >> 33) as usize % alphabet.len()])
        };
        let words: Vec<String> = (0..200).map(|_| (0..length).map(&mut draw).collect()).collect();
        let script = shown(&words.iter().map(|word| format!("./enrol {word}\n")).collect::<String>());
        let hidden = script.lines().filter(|line| *line == "./enrol (sensitive)").count();
        assert!(hidden >= 190, "{hidden} of 200 in {alphabet}");
    }
}

#[test]
fn a_drawn_value_shows_only_under_the_name_of_an_id_or_a_hash() {
    let drawn = "kT9vQ2xLm7RbW4pZ";
    let shows = |after: Value| super::shown(after).contains(drawn);
    assert!(shows(json!({"version_id": drawn})) && shows(json!({"env": [{"name": "CLIENT_ID", "value": drawn}]})));
    assert!(!shows(json!({"variables": {"STRIPE": drawn}})) && !shows(json!({"args": ["enrol", drawn]})));
    assert!(!super::shown(json!({"client_id": format!("ghp_{drawn}")})).contains(drawn));
}

#[test]
fn a_passphrase_of_plain_words_is_hidden_where_its_place_is_certain() {
    let forms = [
        "aws ssm put-parameter --name /prod/db/password --value §",
        "grafana-cli admin reset-admin-password §",
        r#"smtp.login("mailer", "§")"#,
        "sed -i 's|__DB_PASSWORD__|§|g' /etc/app.conf",
        "<property>\n<name>db.password</name>\n<value>§</value>\n</property>",
        "basic_auth_users:\n  prometheus: §",
        "traefik.http.middlewares.a.basicauth.users=§",
        "user default on >§ ~* +@all",
        r"net use Z: \\files\share /user:corp\svc §",
        "mc alias set s3 https://minio.example.com admin §",
        "rclone config create r s3 secret_access_key §",
        "crypto isakmp key § address 10.0.0.1",
        "ipa-client-install -U -w §",
        "doctl auth init -t §",
        "xfreerdp /u:a /p:§ /v:h",
        "EXEC sp_addlogin 'bob', '§'",
        r#"mysqli_connect("db", "root", "§", "app");"#,
        r#"new PDO($dsn, "app", "§");"#,
        "- path: /etc/app/token\n  content: |\n    §",
    ];
    for form in forms {
        assert_eq!(shown(&form.replace('§', "correct-horse-battery")), form.replace('§', "(sensitive)"));
    }
}

#[test]
fn a_hash_in_base64_shows_under_the_name_of_what_was_hashed() {
    let hash = "a4ayc/80/OGda4BO/1o/V0etpOqiLx1JwB5S3beHW0s=";
    let shows = |name: &str| super::shown(json!({"triggers": {name: hash}})).contains(hash);
    assert!(shows("code") && shows("lambda_zip"));
    assert!(!shows("gossip") && !shows("activation_code") && !shows("secret"));
}

#[test]
fn only_the_secret_column_of_a_table_is_hidden() {
    let tables = [
        "user,password,role\nann,§,admin\r\n\n\"Lee, Bo\",§,reader\ncy,,reader",
        "User name,Secret access key\nann,§",
        "cat > users.csv <<EOF\nlogin;pwd\nann;§\nEOF\ncd /srv; ls",
        "team\ttoken\nops\t§",
    ];
    for table in tables {
        for secret in ["sunshine", "\"open, sesame\""] {
            assert_eq!(shown(&table.replace('§', secret)), table.replace('§', "(sensitive)"));
        }
    }
}

#[test]
fn what_only_looks_like_a_table_or_a_list_of_passwords_shows() {
    let texts = [
        "user,password_age\nann,ninety",
        "Choose a password, then go on\nIf it fails, ask us",
        "cat password|wc\ncat notes|wc",
        "aws_auth_users:\n  - username: ann",
        "BASIC_AUTH_USER=prometheus",
        "mc alias list minio",
        r"net use Z: \\files\share /user:corp\svc /persistent:yes",
    ];
    for text in texts {
        assert_eq!(shown(text), text);
    }
}

#[test]
fn a_passphrase_is_hidden_beside_a_secret_word_but_a_name_is_not() {
    let phrase = "maple-tundra-quiver";
    for form in [
        "kubectl create secret generic db --from-literal=db=§",
        "enable secret §",
        "key = \"§\"",
        "license: §",
        "encrypt = \"§\"",
    ] {
        assert_eq!(shown(&form.replace('§', phrase)), form.replace('§', "(sensitive)"));
    }
    assert!(!super::shown(json!({ "license": phrase })).contains(phrase));
    for text in ["key: orders-api-worker", "cd maple-tundra-quiver", "license: apache-two"] {
        assert_eq!(shown(text), text);
    }
}
