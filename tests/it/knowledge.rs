//! The knowledge tables against the providers' real schemas. `scripts/check-knowledge` runs this.

use planguard::knowledge::{Knowledge, Mention};
use serde_json::Value;

/// Whether a dotted path exists in a schema block. It may go on freely below a map or a dynamic value.
fn block_has(block: &Value, path: &[&str]) -> bool {
    let Some((name, rest)) = path.split_first().filter(|(name, _)| **name != "*") else {
        return true;
    };
    let attribute = &block["attributes"][name];
    match (&block["block_types"][name]["block"], &attribute["nested_type"]) {
        (Value::Null, Value::Null) => !attribute.is_null() && type_has(&attribute["type"], rest),
        (Value::Null, nested) | (nested, _) => block_has(nested, rest),
    }
}

fn type_has(kind: &Value, path: &[&str]) -> bool {
    let Some((name, rest)) = path.split_first() else {
        return true;
    };
    match kind[0].as_str() {
        Some("list" | "set") => type_has(&kind[1], path),
        Some("object") => !kind[1][name].is_null() && type_has(&kind[1][name], rest),
        Some("map") => true,
        _ => kind == "dynamic",
    }
}

fn exists(providers: &Value, mention: &Mention) -> bool {
    let (section, name) = match mention.resource_type.strip_prefix("data.") {
        Some(name) => ("data_source_schemas", name),
        None => ("resource_schemas", &*mention.resource_type),
    };
    let path: Vec<_> = mention.attribute.iter().flat_map(|path| path.split('.')).collect();
    let mut blocks = providers.as_object().unwrap().values().map(|provider| &provider[section][name]["block"]);
    blocks.any(|block| !block.is_null() && block_has(block, &path))
}

#[test]
#[ignore = "needs `terraform providers schema -json`; scripts/check-knowledge runs it"]
fn every_type_and_attribute_is_in_its_providers_schema() {
    let schemas = std::fs::read(std::env::var("PLANGUARD_PROVIDER_SCHEMAS").unwrap()).unwrap();
    let schemas: Value = serde_json::from_slice(&schemas).unwrap();
    let (knowledge, mut checked, mut unknown) = (Knowledge::default(), 0, Vec::new());
    for topic in knowledge.topics() {
        for (key, mentions) in &topic.rows {
            checked += mentions.len();
            let missing = mentions.iter().filter(|mention| !exists(&schemas["provider_schemas"], mention));
            unknown.extend(missing.map(|mention| format!("{}.{key}: {mention:?}", topic.name)));
        }
    }
    assert!(unknown.is_empty(), "{}", unknown.join("\n"));
    println!("{checked} types and attributes are in the schemas");
}
