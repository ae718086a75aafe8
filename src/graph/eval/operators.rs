//! Operators, conditions and templates.

use super::value::Refinement;
use super::{Evaluator, Mix, Scope, Value};
use crate::plan::Version;
use crate::source::{BinaryOperator as Binary, Expr, UnaryOperator};

impl<'g> Evaluator<'g> {
    pub(super) fn template(&self, parts: Vec<Value>) -> Value {
        let forced: Vec<Value> = parts.iter().map(|part| self.force(part)).collect();
        if let Some(texts) = forced.iter().map(Value::to_text).collect::<Option<Vec<_>>>() {
            return Value::text(&texts.concat()).made_from(&parts);
        }
        let start = forced.iter().find(|part| part.to_text().is_none_or(|text| !text.is_empty()));
        let may_have_prefix = start.is_some_and(|start| start.late().is_none());
        match forced.iter().find_map(Value::late) {
            Some(late) if may_have_prefix => self.late_value(late, Refinement::NotEmpty, Mix::All, parts),
            _ => self.undecided(&forced, Mix::All, parts),
        }
    }

    pub(super) fn conditional(&self, [condition, yes, no]: &'g [Expr; 3], scope: &Scope<'g>) -> Value {
        let condition = self.force(&self.evaluate(condition, scope));
        if let Some(holds) = condition.to_bool() {
            return self.evaluate(if holds { yes } else { no }, scope);
        }
        let results = vec![self.evaluate(yes, scope), self.evaluate(no, scope)];
        let [yes, no] = [&results[0], &results[1]].map(|result| self.force(result));
        let length = |value: &Value| value.as_collection().map(|all| all.items.len());
        // Terraform knows what both results have in common.
        if equal(&yes, &no) == Some(true) || length(&yes).is_some() && length(&yes) == length(&no) {
            return Value::unsure(Mix::Some, results);
        }
        let may_be_null = [&yes, &no].iter().any(|result| matches!(result, Value::Null));
        let result = self.undecided(&[condition], Mix::Some, results);
        if may_be_null { self.nullable(result) } else { result }
    }

    pub(super) fn unary(&self, operator: UnaryOperator, operand: Value) -> Value {
        let operand = self.force(&operand);
        let result = match operator {
            UnaryOperator::Not => operand.to_bool().map(|flag| Value::Bool(!flag)),
            UnaryOperator::Neg => operand.to_number().map(|number| Value::Number(-number)),
        };
        result.unwrap_or_else(|| self.undecided(&[operand], Mix::All, Vec::new()))
    }

    pub(super) fn binary(&self, operator: Binary, operands: [Value; 2]) -> Value {
        let forced = operands.map(|operand| self.force(&operand));
        let [left, right] = &forced;
        let numbers = left.to_number().zip(right.to_number());
        let result = match operator {
            Binary::And => return self.logic(false, &forced),
            Binary::Or => return self.logic(true, &forced),
            Binary::Eq => equal(left, right).map(Value::Bool),
            Binary::NotEq => equal(left, right).map(|same| Value::Bool(!same)),
            Binary::Less => numbers.map(|(a, b)| Value::Bool(a < b)),
            Binary::LessEq => numbers.map(|(a, b)| Value::Bool(a <= b)),
            Binary::Greater => numbers.map(|(a, b)| Value::Bool(a > b)),
            Binary::GreaterEq => numbers.map(|(a, b)| Value::Bool(a >= b)),
            Binary::Plus => numbers.map(|(a, b)| Value::Number(a + b)),
            Binary::Minus => numbers.map(|(a, b)| Value::Number(a - b)),
            Binary::Mul => numbers.map(|(a, b)| Value::Number(a * b)),
            Binary::Div => numbers.map(|(a, b)| Value::Number(a / b)),
            Binary::Mod => numbers.map(|(a, b)| Value::Number(a % b)),
        };
        let compares = !matches!(operator, Binary::Plus | Binary::Minus | Binary::Mul | Binary::Div | Binary::Mod);
        match result {
            Some(result) => result,
            None if compares && (may_be_settled(left, right) || may_be_settled(right, left)) => {
                Value::unsure(Mix::All, Vec::new())
            }
            None => self.undecided(&forced, Mix::All, Vec::new()),
        }
    }

    /// `decisive` is the operand that settles the result: `true` for `||`. Only newer releases let it
    /// do so when the other is unknown.
    fn logic(&self, decisive: bool, forced: &[Value; 2]) -> Value {
        let opentofu = self.graph.plan.made_by_opentofu() != Some(false);
        let short_circuits = !self.is_before(if opentofu { Version(1, 10, 0) } else { Version(1, 12, 0) });
        if !short_circuits && forced.iter().any(|operand| operand.late().is_some()) {
            return self.undecided(forced, Mix::All, Vec::new());
        }
        self.any_is(decisive, forced)
    }

    /// `decisive` if one of the forced operands is, and its opposite if all are that.
    pub(super) fn any_is(&self, decisive: bool, forced: &[Value]) -> Value {
        let open = || forced.iter().filter(|operand| operand.to_bool().is_none());
        if forced.iter().any(|operand| operand.to_bool() == Some(decisive)) {
            Value::Bool(decisive)
        } else if open().next().is_none() {
            Value::Bool(!decisive)
        } else if open().all(|operand| operand.late().is_some() || matches!(operand, Value::Error)) {
            self.undecided(forced, Mix::All, Vec::new())
        } else {
            Value::unsure(Mix::All, Vec::new())
        }
    }
}

/// Whether what Terraform knows of a late value may settle its comparison with `other`.
fn may_be_settled(value: &Value, other: &Value) -> bool {
    value.late().is_some_and(|late| match other {
        Value::Derived(_) => other.late().is_none(),
        Value::Number(number) => late.refinement == Refinement::NotEmpty && *number <= 1.0,
        _ => late.refinement == Refinement::NotEmpty,
    })
}

/// Of two forced values, where that is known.
pub(super) fn equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Null, Value::Null) => Some(true),
        (Value::Null, other @ Value::Derived(_)) | (other @ Value::Derived(_), Value::Null) => {
            other.late().filter(|late| late.refinement >= Refinement::NotNull).map(|_| false)
        }
        (Value::Derived(_) | Value::Error, _) | (_, Value::Derived(_) | Value::Error) => None,
        (Value::Bool(a), Value::Bool(b)) => Some(a == b),
        (Value::Number(a), Value::Number(b)) => Some(a == b),
        (Value::Text(a), Value::Text(b)) => Some(a == b),
        // Equal collections must also have one type, and types are not tracked.
        (Value::Collection(a), Value::Collection(b)) => (a.items.len() != b.items.len()).then_some(false),
        (Value::Null | Value::Collection(_), _) | (_, Value::Null | Value::Collection(_)) => Some(false),
        // A conversion that was not followed may have made them one type.
        _ => (left.to_text() != right.to_text()).then_some(false),
    }
}
