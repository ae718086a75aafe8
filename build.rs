//! Compiles `src/knowledge/data/<provider>/<topic>.toml` into one sorted list of JSON rows, so that
//! an audit parses only the rows that it looks up.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const DATA: &str = "src/knowledge/data";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={DATA}");
    let mut rows = BTreeMap::new();
    for provider in fs::read_dir(DATA)? {
        for file in fs::read_dir(provider?.path()).into_iter().flatten() {
            let path = file?.path();
            if path.extension().is_none_or(|extension| extension != "toml") {
                continue;
            }
            let topic = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let table: toml::Table =
                toml::from_str(&fs::read_to_string(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
            for (key, row) in table {
                if rows.insert((topic.clone(), key.clone()), serde_json::to_string(&row)?).is_some() {
                    return Err(format!("{}: another provider has the row {key}", path.display()).into());
                }
            }
        }
    }
    let mut code = String::from("&[\n");
    for ((topic, key), json) in rows {
        writeln!(code, "BuiltinRow {{ topic: {topic:?}, key: {key:?}, json: {json:?} }},")?;
    }
    code.push(']');
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("knowledge.rs"), code)?)
}
