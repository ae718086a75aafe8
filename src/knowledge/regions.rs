//! The `regions` topic.

use super::Mention;

/// One resource type's facts.
#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Row {}

impl super::Row for Row {
    fn mentions(&self, key: &str) -> Vec<Mention> {
        vec![Mention::of_type(key)]
    }
}
