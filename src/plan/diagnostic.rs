//! An error from a `plan -json` stream. A plan file holds none.

use serde::Deserialize;

use super::Address;

/// One error. Its detail and its source snippet are kept private: both may quote secrets, and a
/// stream has no marks to find them by.
#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    /// `error` or `warning`.
    pub severity: String,
    /// Such as `Invalid count argument`.
    #[serde(default)]
    pub summary: String,
    /// The instance, where Terraform names one.
    pub address: Option<Address>,
    /// Where in the source.
    pub range: Option<SourceRange>,
    #[serde(default)]
    detail: String,
    snippet: Option<Snippet>,
}

/// A place in the source.
#[derive(Debug, Deserialize)]
pub struct SourceRange {
    /// Relative to the root module.
    pub filename: String,
    /// Where it starts.
    pub start: SourcePosition,
}

/// A line and a column, both from 1.
#[derive(Debug, Deserialize)]
#[allow(missing_docs)]
pub struct SourcePosition {
    pub line: u32,
    pub column: u32,
}

#[derive(Debug, Deserialize)]
struct Snippet {
    context: Option<String>,
}

impl Diagnostic {
    /// Whether the error is that a value is unknown. A null or negative count has the same summary.
    pub fn blames_unknown_value(&self) -> bool {
        self.detail.contains("until apply") || self.detail.contains("only after apply")
    }

    /// The header of the enclosing block, such as `resource "aws_instance" "web"`.
    pub fn block_header(&self) -> Option<&str> {
        self.snippet.as_ref()?.context.as_deref()
    }
}
