//! The shape of a JSON document that is unknown as a whole because a few strings in it are.

use serde_json::Value;

use super::Block;
use crate::source::Expr;

impl Block<'_> {
    /// The JSON text that an argument is written as, by `jsonencode` or in a template, with nothing in place of what is
    /// computed. Needs the source. It has no marks: compare it, never print it.
    pub fn json_sketch(self, name: &str) -> Option<String> {
        match self.source()?.value(name)? {
            Expr::Call(call) if call.function == "jsonencode" => Some(encoded(call.arguments.first()?).to_string()),
            Expr::Template(parts) => Some(literal_text(parts)),
            _ => None,
        }
    }
}

fn encoded(expr: &Expr) -> Value {
    match expr {
        Expr::Text(text) => text.as_str().into(),
        Expr::List(items) => items.iter().map(encoded).collect(),
        Expr::Object(pairs) => pairs.iter().filter_map(|(key, value)| Some((key.as_text()?, encoded(value)))).collect(),
        _ => Value::Null,
    }
}

fn literal_text(parts: &[Expr]) -> String {
    parts.iter().filter_map(Expr::as_text).collect()
}
