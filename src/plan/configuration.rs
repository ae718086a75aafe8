//! `configuration`: the blocks as written, with nothing expanded per instance.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Mode, null_as_default};
use crate::json::Json;

/// The whole configuration.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Configuration<'a> {
    /// Provider configurations by an opaque key.
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub provider_config: BTreeMap<String, ProviderConfig<'a>>,
    /// The root module, and through its calls all others.
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub root_module: Module<'a>,
}

/// A `provider` block.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct ProviderConfig<'a> {
    pub name: String,
    pub alias: Option<String>,
    pub module_address: Option<String>,
    #[serde(borrow)]
    pub expressions: Option<Json<'a>>,
}

/// The blocks of one module.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Module<'a> {
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub resources: Vec<Resource<'a>>,
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub module_calls: BTreeMap<String, ModuleCall<'a>>,
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub outputs: BTreeMap<String, Output<'a>>,
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub variables: BTreeMap<String, Variable<'a>>,
}

/// A `resource` or `data` block.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Resource<'a> {
    /// Relative to its module, without a key.
    pub address: String,
    pub mode: Mode,
    #[serde(rename = "type")]
    pub resource_type: String,
    pub name: String,
    pub provider_config_key: String,
    #[serde(borrow)]
    pub expressions: Option<Json<'a>>,
    #[serde(borrow)]
    pub provisioners: Option<Json<'a>>,
    #[serde(borrow)]
    pub count_expression: Option<Json<'a>>,
    #[serde(borrow)]
    pub for_each_expression: Option<Json<'a>>,
    #[serde(deserialize_with = "null_as_default")]
    pub depends_on: Vec<String>,
}

/// A `module` block.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct ModuleCall<'a> {
    pub source: String,
    #[serde(borrow)]
    pub expressions: Option<Json<'a>>,
    #[serde(borrow)]
    pub count_expression: Option<Json<'a>>,
    #[serde(borrow)]
    pub for_each_expression: Option<Json<'a>>,
    #[serde(deserialize_with = "null_as_default")]
    pub depends_on: Vec<String>,
    #[serde(borrow, deserialize_with = "null_as_default")]
    pub module: Module<'a>,
}

/// An `output` block.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Output<'a> {
    #[serde(borrow)]
    pub expression: Option<Json<'a>>,
    pub sensitive: bool,
    #[serde(deserialize_with = "null_as_default")]
    pub depends_on: Vec<String>,
}

/// A `variable` block.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Variable<'a> {
    #[serde(borrow)]
    pub default: Option<Json<'a>>,
    pub sensitive: bool,
}
