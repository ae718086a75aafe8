//! Expressions, in one form whether they come from source or from the plan's `configuration`.

pub use hcl_edit::expr::{BinaryOperator, UnaryOperator};

use super::Reference;

/// An expression. Its literals may be secrets that carry no mark, so it is never printed.
#[derive(Clone, PartialEq)]
pub enum Expr {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// The parts of a string, to be joined.
    Template(Vec<Expr>),
    Reference(Reference),
    /// A name that a `for` or a `dynamic` block binds, or a keyword such as `string`.
    Name(String),
    Access(Box<Expr>, Vec<Access>),
    Call(Call),
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    /// The condition, then the two results.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    /// All that the plan keeps of an expression: its references. With none, it is a function call on constants.
    Opaque(Vec<Reference>),
}

/// A step that is not part of a [`Reference`].
#[derive(Clone, PartialEq)]
pub enum Access {
    Key(Expr),
    /// Applies the steps inside to every element.
    Splat(Vec<Access>),
}

#[derive(Clone, PartialEq)]
pub struct Call {
    pub function: String,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub spreads: bool,
}

#[derive(Clone, PartialEq)]
pub struct For {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub condition: Option<Expr>,
    pub groups: bool,
}

impl Access {
    pub(crate) fn each_key<'e>(steps: &'e [Self], visit: &mut dyn FnMut(&'e Expr)) {
        for step in steps {
            match step {
                Self::Key(key) => visit(key),
                Self::Splat(inner) => Self::each_key(inner, visit),
            }
        }
    }
}

impl Expr {
    /// Visits the direct operands.
    pub(crate) fn each_operand<'e>(&'e self, visit: &mut dyn FnMut(&'e Expr)) {
        match self {
            Self::List(items) | Self::Template(items) => items.iter().for_each(visit),
            Self::Object(pairs) => pairs.iter().flat_map(|(k, v)| [k, v]).for_each(visit),
            Self::Access(base, steps) => {
                visit(base);
                Access::each_key(steps, visit);
            }
            Self::Call(call) => call.arguments.iter().for_each(visit),
            Self::Unary(_, operand) => visit(operand),
            Self::Binary(_, operands) => operands.iter().for_each(visit),
            Self::Conditional(parts) => parts.iter().for_each(visit),
            Self::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).for_each(visit)
            }
            Self::Null
            | Self::Bool(_)
            | Self::Number(_)
            | Self::Text(_)
            | Self::Reference(_)
            | Self::Name(_)
            | Self::Opaque(_) => {}
        }
    }

    pub(crate) fn each_reference<'e>(&'e self, visit: &mut dyn FnMut(&'e Reference)) {
        match self {
            Self::Reference(reference) => visit(reference),
            Self::Opaque(references) => references.iter().for_each(visit),
            _ => self.each_operand(&mut |operand| operand.each_reference(visit)),
        }
    }

    /// Every reference written in the expression, in order.
    pub fn references(&self) -> Vec<&Reference> {
        let mut found = Vec::new();
        self.each_reference(&mut |reference| found.push(reference));
        found
    }

    /// The elements of a list written out, or else nothing.
    pub fn elements(&self) -> &[Expr] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}
