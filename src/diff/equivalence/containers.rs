//! ECS and Batch container definitions, which the API returns with its defaults filled in.

use itertools::Itertools;

use super::place::Place;
use super::tree::Tree;

/// The object that a member sits in, the member, and its default as JSON. A container is `""`.
const DEFAULTS: &[(&str, &str, &str)] = &[
    ("", "cpu", "0"),
    ("", "disableNetworking", "false"),
    ("", "essential", "true"),
    ("", "interactive", "false"),
    ("", "privileged", "false"),
    ("", "pseudoTerminal", "false"),
    ("", "readonlyRootFilesystem", "false"),
    ("", "versionConsistency", "\"enabled\""),
    ("fargatePlatformConfiguration", "platformVersion", "\"LATEST\""),
    ("healthCheck", "interval", "30"),
    ("healthCheck", "retries", "3"),
    ("healthCheck", "timeout", "5"),
    ("linuxParameters", "initProcessEnabled", "false"),
    ("mountPoints", "readOnly", "false"),
    ("networkConfiguration", "assignPublicIp", "\"DISABLED\""),
    ("portMappings", "hostPort", "0"),
    ("portMappings", "protocol", "\"tcp\""),
    ("volumesFrom", "readOnly", "false"),
];

/// Lists whose order means nothing as long as no two entries share this member: else the last wins.
const KEYED_LISTS: &[(&str, &str)] = &[
    ("", "name"),
    ("dependsOn", "containerName"),
    ("environment", "name"),
    ("extraHosts", "hostname"),
    ("mountPoints", "containerPath"),
    ("resourceRequirements", "type"),
    ("secretOptions", "name"),
    ("secrets", "name"),
    ("systemControls", "namespace"),
    ("ulimits", "name"),
    ("volumes", "name"),
];

const SETS: &[&str] = &["add", "drop", "portMappings"];

/// Maps with keys of the user's choice, which have no defaults.
const FREE_FORM: &[&str] = &["dockerLabels", "options"];

pub(super) fn same(mut before: Tree, mut after: Tree, place: Place) -> bool {
    let mode = place.unchanged("network_mode");
    let shares_ports = matches!(mode.as_deref(), Some("awsvpc" | "host"));
    normalise(&mut before, "", shares_ports);
    normalise(&mut after, "", shares_ports);
    before == after
}

/// `shares_ports` says that a host port can only be the container's own.
fn normalise(tree: &mut Tree, name: &str, shares_ports: bool) {
    match tree {
        Tree::List(items) => {
            for item in items.iter_mut() {
                normalise(item, name, shares_ports);
            }
            if is_unordered(name, items) {
                items.sort();
            }
        }
        Tree::Map(members) if !FREE_FORM.contains(&name) => {
            if shares_ports && members.get("hostPort") == members.get("containerPort") {
                members.remove("hostPort");
            }
            members.retain(|key, value| {
                normalise(value, key, shares_ports);
                !value.holds_nothing() && !is_default(name, key, value)
            });
        }
        _ => {}
    }
}

fn is_unordered(name: &str, items: &[Tree]) -> bool {
    let has_unique = |key| {
        let keys = items.iter().map(|item| item.get(key)?.as_text());
        keys.clone().all(|key| key.is_some()) && keys.into_iter().all_unique()
    };
    SETS.contains(&name) || (KEYED_LISTS.iter()).any(|&(list, key)| list == name && has_unique(key))
}

fn is_default(object: &str, member: &str, value: &Tree) -> bool {
    let mut defaults = DEFAULTS.iter().filter(|row| (row.0, row.1) == (object, member));
    defaults.any(|&(.., default)| match value {
        Tree::Literal(text) => text == default,
        Tree::Text(text) => format!("\"{text}\"") == default,
        _ => false,
    })
}
