//! The rules about names and owners. Plans from real Terraform are in `testdata/cases`; those here are
//! constructed, Azure's among them, since its provider cannot plan offline.

mod blocks;
mod collisions;
mod moves;
mod owners;
mod scale;

use planguard::Report;
use serde_json::{Value, json};

use crate::support::{PlanBuilder, Resource, findings, found};

fn verdicts(rule: &str, resources: impl IntoIterator<Item = Resource>) -> Vec<String> {
    found(&PlanBuilder::of(resources).audit(), rule)
}

/// The blocks of one rule's findings, on one line.
fn blocks(report: &Report, rule: &str) -> String {
    let lines = findings(report, rule).into_iter().flat_map(|it| &it.fix.hcl);
    lines.flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// A configuration of root resources, each with its provider key and its expressions.
fn configuration(providers: Value, resources: &[(&str, &str, Value)]) -> Value {
    let block = |(address, provider, expressions): &(&str, &str, Value)| {
        let (resource_type, name) = address.split_once('.').unwrap();
        json!({
            "address": address, "mode": "managed", "type": resource_type, "name": name,
            "provider_config_key": provider, "expressions": expressions,
        })
    };
    json!({ "provider_config": providers, "root_module": { "resources": resources.iter().map(block).collect::<Vec<_>>() } })
}

fn named(name: &str) -> Value {
    json!({ "name": name })
}

fn in_group(name: &str, group: &str) -> Value {
    json!({ "name": name, "resource_group_name": group })
}

const NONE: [&str; 0] = [];

#[test]
fn the_identity_table_covers_each_cloud() {
    let knowledge = planguard::knowledge::Knowledge::default();
    for (prefix, least) in [("aws_", 150), ("google_", 60), ("azurerm_", 60), ("kubernetes_", 20)] {
        let types = knowledge.identity.keys().filter(|key| key.starts_with(prefix) && !key.contains("_iam_"));
        assert!(types.count() >= least, "{prefix}");
    }
}

#[test]
fn types_of_one_kind_have_keys_of_one_length() {
    let knowledge = planguard::knowledge::Knowledge::default();
    let mut lengths = std::collections::BTreeMap::<_, Vec<_>>::new();
    let all = || knowledge.identity.iter().flat_map(|(key, row)| row.0.iter().map(move |it| (key, it)));
    let shape =
        |it: &planguard::knowledge::identity::Identity| (it.name.len() + it.within.len(), it.defaults.len(), it.scope);
    for (key, identity) in all() {
        lengths.entry(identity.kind.as_deref().unwrap_or(key)).or_default().push((key, shape(identity)));
    }
    for (kind, entries) in lengths.iter().filter(|(_, entries)| entries.iter().any(|it| it.0 != entries[0].0)) {
        for (key, shape) in entries {
            assert!(
                entries.iter().any(|other| other.0 != *key && other.1 == *shape),
                "{key} can never match another {kind}"
            );
        }
    }
}
