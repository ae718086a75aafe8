//! From HCL's native syntax to [`Body`] and [`Expr`].

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ForExpr, ObjectKey};
use hcl_edit::structure::{self, Structure};
use hcl_edit::template::{Directive, Element, Template};

use super::module::{Declaration, Kind};
use super::{Body, Call, Content, Dynamic, Entry, Expr, For, Position, respell};

/// The top-level blocks of a `.tf` file, or `None` if it does not parse.
pub(super) fn declarations(text: &str, file: usize) -> Option<Vec<Declaration>> {
    let parsed = respell::parse(text)?;
    let mut lowering = Lowering::new(file);
    let scoped = parsed.get_blocks("check").flat_map(|check| check.body.get_blocks("data"));
    let blocks = parsed.blocks().chain(scoped).filter_map(|block| {
        let kind = Kind::named(block.ident.as_str())?;
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        Some(Declaration::new(kind, &labels, lowering.body(block)))
    });
    Some(blocks.collect())
}

pub(super) struct Lowering {
    file: usize,
    /// The names that enclosing `for` expressions and `dynamic` blocks bind.
    pub(super) bound: Vec<String>,
    /// Set inside `ignore_changes`, where `a.b` is an attribute path and not a resource.
    pub(super) paths_only: bool,
}

impl Lowering {
    pub(super) fn new(file: usize) -> Self {
        Self { file, bound: Vec::new(), paths_only: false }
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        Position { file: self.file, offset }
    }

    fn start(&self, item: &impl Span) -> Position {
        self.position(item.span().map_or(0, |span| span.start))
    }

    fn body(&mut self, block: &structure::Block) -> Body {
        let entries = block.body.iter().filter_map(|structure| self.entry(structure)).collect();
        Body { entries, position: self.start(&block.ident) }
    }

    fn entry(&mut self, structure: &Structure) -> Option<Entry> {
        let (name, position, content) = match structure {
            Structure::Attribute(attribute) => {
                self.paths_only = attribute.key.as_str() == "ignore_changes";
                let value = self.expr(&attribute.value);
                (attribute.key.as_str(), self.start(&attribute.key), Content::Value(value))
            }
            Structure::Block(block) if block.has_ident("dynamic") => {
                let name = block.labels.first()?.as_str();
                (name, self.start(&block.ident), self.dynamic(name, &block.body)?)
            }
            Structure::Block(block) => {
                (block.ident.as_str(), self.start(&block.ident), Content::Block(self.body(block)))
            }
        };
        self.paths_only = false;
        Some(Entry { name: name.to_owned(), position, content })
    }

    fn dynamic(&mut self, name: &str, body: &structure::Body) -> Option<Content> {
        let for_each = self.expr(&body.get_attribute("for_each")?.value);
        let renamed = body.get_attribute("iterator").and_then(|named| named.value.as_variable());
        let iterator = renamed.map_or(name, |ident| ident.as_str()).to_owned();
        let content = body.get_blocks("content").next()?;
        let content = self.binding([iterator.clone()], |lowering| lowering.body(content));
        Some(Content::Dynamic(Box::new(Dynamic { for_each, iterator, content })))
    }

    pub(super) fn binding<T>(
        &mut self,
        names: impl IntoIterator<Item = String>,
        inside: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.bound.len();
        self.bound.extend(names);
        let result = inside(self);
        self.bound.truncate(outer);
        result
    }

    pub(super) fn expr(&mut self, expression: &Expression) -> Expr {
        match expression {
            Expression::Null(_) => Expr::Null,
            Expression::Bool(flag) => Expr::Bool(*flag.value()),
            Expression::Number(number) => number.as_f64().map_or(Expr::Opaque(Vec::new()), Expr::Number),
            Expression::String(text) => Expr::Text(text.value().clone()),
            Expression::Array(items) => Expr::List(items.iter().map(|item| self.expr(item)).collect()),
            Expression::Object(object) => {
                Expr::Object(object.iter().map(|(key, value)| (self.key(key), self.expr(value.expr()))).collect())
            }
            Expression::StringTemplate(template) => self.template(template),
            Expression::HeredocTemplate(heredoc) => Expr::Template(self.parts(&heredoc.template)),
            Expression::Parenthesis(inner) => self.expr(inner.inner()),
            Expression::Variable(name) => self.rooted(name.as_str(), &[]),
            Expression::Conditional(choice) => Expr::Conditional(Box::new(
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(|part| self.expr(part)),
            )),
            Expression::FuncCall(call) => {
                let names = call.name.namespace.iter().chain([&call.name.name]);
                Expr::Call(Call {
                    function: names.map(|name| name.as_str()).collect::<Vec<_>>().join("::"),
                    arguments: call.args.iter().map(|argument| self.expr(argument)).collect(),
                    spreads: call.args.expand_final(),
                })
            }
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::UnaryOp(op) => Expr::Unary(*op.operator.value(), Box::new(self.expr(&op.expr))),
            Expression::BinaryOp(op) => {
                Expr::Binary(*op.operator.value(), Box::new([self.expr(&op.lhs_expr), self.expr(&op.rhs_expr)]))
            }
            Expression::ForExpr(each) => self.for_expr(each),
        }
    }

    fn key(&mut self, key: &ObjectKey) -> Expr {
        match key {
            ObjectKey::Ident(name) => Expr::Text(name.as_str().to_owned()),
            ObjectKey::Expression(expression) => {
                respell::repeated_key(expression).map_or_else(|| self.expr(expression), |name| Expr::Text(name.into()))
            }
        }
    }

    fn for_expr(&mut self, each: &ForExpr) -> Expr {
        let key_name = each.intro.key_var.as_ref().map(|name| name.as_str().to_owned());
        let value_name = each.intro.value_var.as_str().to_owned();
        let collection = self.expr(&each.intro.collection_expr);
        self.binding(key_name.clone().into_iter().chain([value_name.clone()]), |inner| {
            Expr::For(Box::new(For {
                key: each.key_expr.as_ref().map(|key| inner.expr(key)),
                value: inner.expr(&each.value_expr),
                condition: each.cond.as_ref().map(|condition| inner.expr(&condition.expr)),
                groups: each.grouping,
                key_name,
                value_name,
                collection,
            }))
        })
    }

    /// A quoted template. One that is a single interpolation is that value, not a string.
    pub(super) fn template(&mut self, template: &Template) -> Expr {
        match template.as_single_element() {
            Some(Element::Interpolation(only)) => self.expr(&only.expr),
            Some(Element::Literal(text)) => Expr::Text(text.value().clone()),
            _ => Expr::Template(self.parts(template)),
        }
    }

    fn parts(&mut self, template: &Template) -> Vec<Expr> {
        let parts = template.iter().map(|element| match element {
            Element::Literal(text) => Expr::Text(text.value().clone()),
            Element::Interpolation(interpolation) => self.expr(&interpolation.expr),
            Element::Directive(directive) => self.directive(directive),
        });
        parts.collect()
    }

    fn directive(&mut self, directive: &Directive) -> Expr {
        match directive {
            Directive::If(choice) => {
                let otherwise = choice.else_expr.as_ref().map(|other| self.parts(&other.template));
                Expr::Conditional(Box::new([
                    self.expr(&choice.if_expr.cond_expr),
                    Expr::Template(self.parts(&choice.if_expr.template)),
                    Expr::Template(otherwise.unwrap_or_default()),
                ]))
            }
            Directive::For(each) => {
                let each = &each.for_expr;
                let key_name = each.key_var.as_ref().map(|name| name.as_str().to_owned());
                let value_name = each.value_var.as_str().to_owned();
                let names = key_name.clone().into_iter().chain([value_name.clone()]);
                Expr::For(Box::new(For {
                    collection: self.expr(&each.collection_expr),
                    value: Expr::Template(self.binding(names, |inner| inner.parts(&each.template))),
                    key: None,
                    condition: None,
                    groups: false,
                    key_name,
                    value_name,
                }))
            }
        }
    }
}
