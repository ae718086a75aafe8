//! Expressions and templates as tables and settings hold them: as text that is parsed on first use.

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::source::{Expr, parse_expression, parse_template};

/// An expression in Terraform's language.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(with = "String", inline)]
pub struct Expression {
    text: String,
    #[serde(skip)]
    parsed: OnceLock<Result<Expr, String>>,
}

/// A text in which `${…}` stands for the value of an expression.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(with = "String", inline)]
pub struct Template {
    text: String,
    #[serde(skip)]
    parsed: OnceLock<Result<Vec<Expr>, String>>,
}

impl Expression {
    /// As it is written.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn parsed(&self) -> Result<&Expr, &str> {
        self.parsed.get_or_init(|| parse_expression(&self.text)).as_ref().map_err(String::as_str)
    }

    /// Whether `word` stands in it as a whole name. This parses nothing.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        let is_name = |one: char| one.is_ascii_alphanumeric() || one == '_';
        let is_whole =
            |(at, _)| !self.text[..at].ends_with(is_name) && !self.text[at + word.len()..].starts_with(is_name);
        // `contains` needs no searcher to be set up, and rules out most.
        self.text.contains(word)
            && self.text.match_indices(word).any(|(at, found): (usize, &str)| is_whole((at, found)))
    }
}

impl Template {
    /// As it is written.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn parts(&self) -> Result<&[Expr], &str> {
        self.parsed.get_or_init(|| parse_template(&self.text)).as_deref().map_err(String::as_str)
    }
}
