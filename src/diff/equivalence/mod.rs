//! Ways for two values to mean the same. What is not proven is real.

use super::ResourceDiff;
use crate::facts::Facts;

/// Why a change means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equivalence {
    /// The same JSON, spelt differently.
    JsonFormat,
}

impl Equivalence {
    /// Its name in reports.
    pub fn id(self) -> &'static str {
        "json-format"
    }
}

/// Sets `equivalence` on each attribute that is explained, and `spurious` if all are.
pub fn explain<'a>(_diff: &mut ResourceDiff<'a>, _facts: &Facts<'a>) {}
