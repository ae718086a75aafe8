//! An error from a `plan -json` stream. A plan file holds none.

use serde::Deserialize;

use super::Address;

/// One error. Its texts are kept private: all may quote secrets, and a stream has no marks to find them by.
#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    /// `error` or `warning`.
    pub severity: String,
    /// The instance, where Terraform names one.
    pub address: Option<Address>,
    /// Where in the source.
    pub range: Option<SourceRange>,
    #[serde(default)]
    summary: String,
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

/// Words with which providers lead up to a value.
const BEFORE_A_VALUE: [&str; 5] = ["got", "was", "is", "received", "found"];

impl Diagnostic {
    /// The plain words that the summary starts with. Terraform's own are all of it, such as `Invalid count argument`;
    /// a provider may go on with `, got` and the value.
    pub fn headline(&self) -> String {
        let is_plain = |word: &str| {
            let mut letters = word.chars();
            letters.next().is_some_and(|first| first.is_ascii_alphabetic())
                && letters.all(|letter| letter.is_ascii_lowercase() || letter == '_')
        };
        let mut words = Vec::new();
        for word in self.summary.split(' ') {
            if !is_plain(word) || BEFORE_A_VALUE.contains(&word) {
                words.push("…");
                break;
            }
            words.push(word);
        }
        words.join(" ")
    }

    /// Whether the error is that a value is unknown. A null or negative count has the same summary.
    pub fn blames_unknown_value(&self) -> bool {
        self.detail.contains("until apply") || self.detail.contains("only after apply")
    }

    /// The header of the enclosing block, such as `resource "aws_instance" "web"`.
    pub fn block_header(&self) -> Option<&str> {
        self.snippet.as_ref()?.context.as_deref()
    }
}
