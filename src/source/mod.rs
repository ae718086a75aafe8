//! The `.tf` files: locations, and what the plan's JSON leaves out.

use std::path::PathBuf;

use crate::plan::{Address, Plan};

/// Where a plan's source may be.
#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    /// Folders that may hold the root module. The first that matches the plan is used.
    pub candidates: Vec<PathBuf>,
    /// Whether it is an error that none matches.
    pub required: bool,
    /// `TF_DATA_DIR`.
    pub data_dir: Option<PathBuf>,
}

/// Required source that is not the plan's.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SourceError(String);

/// A place in a `.tf` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// Relative to the repository root, with `/`.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
}

/// The source of one plan, as far as it matches.
pub struct Source<'a> {
    _plan: &'a Plan<'a>,
}

impl<'a> Source<'a> {
    /// Finds the plan's source.
    pub fn open(plan: &'a Plan<'a>, _options: &SourceOptions) -> Result<Self, SourceError> {
        Ok(Self { _plan: plan })
    }

    /// Whether source was found and matches.
    pub fn is_used(&self) -> bool {
        false
    }

    /// Where the block of `address` stands, or its attribute at the path `attribute`.
    pub fn locate(&self, _address: &Address, _attribute: Option<&str>) -> Option<Location> {
        None
    }
}
