//! From the plan's `configuration` to [`Body`] and [`Expr`]: what is known of a block without its source.

use super::{Body, Content, Entry, Expr, Position, Reference};
use crate::json::{Json, Kind};
use crate::plan::configuration::{ModuleCall, Output, Resource};

impl Body {
    pub(crate) fn of_resource(resource: &Resource) -> Self {
        let mut body = Self::of_expressions(resource.expressions);
        body.push_repetition(resource.count_expression, resource.for_each_expression);
        body.push_depends_on(&resource.depends_on);
        for provisioner in resource.provisioners.iter().flat_map(|list| list.items()) {
            body.push("provisioner", Content::Block(Self::of_expressions(provisioner.get("expressions"))));
        }
        body
    }

    pub(crate) fn of_call(call: &ModuleCall) -> Self {
        let mut body = Self::of_expressions(call.expressions);
        body.push_repetition(call.count_expression, call.for_each_expression);
        body.push_depends_on(&call.depends_on);
        body
    }

    pub(crate) fn of_output(output: &Output) -> Self {
        let mut body = Self::default();
        let value = output.expression.map_or(Expr::Opaque(Vec::new()), expression);
        body.push("value", Content::Value(value));
        body.push_depends_on(&output.depends_on);
        body
    }

    pub(crate) fn of_expressions(expressions: Option<Json>) -> Self {
        let mut body = Self::default();
        for (name, json) in expressions.iter().flat_map(|json| json.entries()) {
            if json.kind() == Kind::Array {
                for block in json.items() {
                    body.push(&name, Content::Block(Self::of_expressions(Some(block))));
                }
            } else if is_expression(json) {
                body.push(&name, Content::Value(expression(json)));
            } else {
                body.push(&name, Content::Block(Self::of_expressions(Some(json))));
            }
        }
        body
    }

    fn push(&mut self, name: &str, content: Content) {
        self.entries.push(Entry { name: name.to_owned(), position: Position::default(), content });
    }

    fn push_repetition(&mut self, count: Option<Json>, for_each: Option<Json>) {
        for (name, json) in [("count", count), ("for_each", for_each)] {
            if let Some(json) = json {
                self.push(name, Content::Value(expression(json)));
            }
        }
    }

    fn push_depends_on(&mut self, targets: &[String]) {
        if !targets.is_empty() {
            let references = targets.iter().filter_map(|target| Reference::parse(target));
            self.push("depends_on", Content::Value(Expr::List(references.map(Expr::Reference).collect())));
        }
    }
}

/// No tag tells an expression from a block, and a block may have an argument called `references`.
fn is_expression(json: Json) -> bool {
    json.entries().all(|(key, value)| match &*key {
        "constant_value" => true,
        "references" => value.items().next().is_some_and(|first| first.kind() == Kind::String),
        _ => false,
    })
}

fn expression(json: Json) -> Expr {
    match (json.get("references"), json.get("constant_value")) {
        (None, Some(constant)) => Expr::constant(constant),
        (references, _) => Expr::Opaque(written_references(references.unwrap_or(Json::NULL))),
    }
}

/// The plan follows each reference with its own prefixes, which nobody wrote.
fn written_references(list: Json) -> Vec<Reference> {
    let mut written = Vec::new();
    let mut previous = std::borrow::Cow::Borrowed("");
    for text in list.items().filter_map(Json::as_str) {
        if !previous.strip_prefix(&*text).is_some_and(|rest| rest.starts_with(['.', '['])) {
            written.extend(Reference::parse(&text));
        }
        previous = text;
    }
    written
}

impl Expr {
    pub(crate) fn constant(json: Json) -> Self {
        match json.kind() {
            Kind::Null => Self::Null,
            Kind::Bool => Self::Bool(json.as_bool() == Some(true)),
            Kind::Number => json.raw().parse().map_or(Self::Opaque(Vec::new()), Self::Number),
            Kind::String => Self::Text(json.as_str().unwrap_or_default().into_owned()),
            Kind::Array => Self::List(json.items().map(Self::constant).collect()),
            Kind::Object => Self::Object(
                json.entries().map(|(key, value)| (Self::Text(key.into_owned()), Self::constant(value))).collect(),
            ),
        }
    }
}
