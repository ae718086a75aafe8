//! Where a resource lives, and the references that cannot leave its region.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Mention;

/// A type's region. The row of `PROVIDER_*` adds to each type's own. A type with a row of its own is never global.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(rename = "Regional")]
pub struct Row {
    /// The attribute that holds its region, or a zone such as `europe-west1-b`.
    pub region: Option<String>,
    /// The argument that refers to the resource whose region it shares.
    pub parent: Option<String>,
    /// The dotted paths of the arguments that must refer to something in the same region.
    #[serde(default)]
    pub local: Vec<String>,
}

impl super::Row for Row {
    fn mentions(&self, key: &str) -> Vec<Mention> {
        if key.contains('*') {
            return Vec::new();
        }
        Mention::all(key, [&self.region, &self.parent].into_iter().flatten().chain(&self.local))
    }
}
