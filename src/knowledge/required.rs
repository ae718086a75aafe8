//! Ids and names that plan cleanly as `""` and fail at apply.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Mention;

/// The top-level arguments of a type that must not be empty.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "RequiredArguments")]
pub struct Row(pub Vec<String>);

impl super::Row for Row {
    fn mentions(&self, key: &str) -> Vec<Mention> {
        Mention::all(key, &self.0)
    }
}
