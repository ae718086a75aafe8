//! Function calls. Any function of an unknown argument is unknown; few are computed.

use super::value::Refinement;
use super::{Evaluator, Mix, Scope, Timing, Value};
use crate::source::{Call, Expr};

/// Their result is unknown if anything inside an argument is.
const NEED_ALL_KNOWN: &[&str] = &[
    "compact",
    "distinct",
    "join",
    "format",
    "jsonencode",
    "yamlencode",
    "setintersection",
    "setsubtract",
    "transpose",
    "matchkeys",
];

/// Their result is one of their arguments or of those arguments' elements, and may be null.
const PICK: &[&str] = &[
    "lookup",
    "element",
    "one",
    "jsondecode",
    "yamldecode",
    "tostring",
    "tonumber",
    "tobool",
    "tomap",
    "tolist",
    "toset",
];

/// Their result holds all of their arguments.
const COMPOSE: &[&str] = &[
    "join",
    "format",
    "formatlist",
    "jsonencode",
    "yamlencode",
    "templatefile",
    "base64encode",
    "compact",
    "distinct",
    "sort",
    "concat",
    "flatten",
    "setunion",
    "lower",
    "upper",
    "replace",
    "trimsuffix",
    "trimprefix",
    "trimspace",
    "file",
];

impl<'g> Evaluator<'g> {
    pub(super) fn call(&self, call: &'g Call, scope: &Scope<'g>) -> Value {
        let name = call.function.strip_prefix("core::").unwrap_or(&call.function);
        if matches!(name, "try" | "can") {
            return self.attempt(name, &call.arguments, scope);
        }
        let mut given = self.all(&call.arguments, scope);
        if let Some(last) = given.pop_if(|_| call.spreads) {
            match self.sequence(&self.force(&last)) {
                Ok(items) => given.extend_from_slice(items),
                Err(unknown) => return unknown,
            }
        }
        if let ("sensitive" | "nonsensitive", [only]) = (name, &given[..]) {
            return only.clone();
        }
        let forced = self.force_all(&given);
        // Picking one element costs the same however many there are.
        let cost =
            if matches!(name, "element" | "lookup" | "length") { 1 } else { forced.iter().map(Value::weight).sum() };
        if forced.iter().any(|argument| matches!(argument, Value::Error)) {
            return Value::Error;
        }
        if !self.burn(cost) {
            return Value::gap();
        }
        let computed =
            self.collection_function(name, &given, &forced).or_else(|| self.scalar_function(name, &given, &forced));
        computed.unwrap_or_else(|| self.not_computed(name, given, &forced))
    }

    /// `try` and `can` give up on a value with anything unknown in it, since that might still fail.
    fn attempt(&self, name: &str, arguments: &'g [Expr], scope: &Scope<'g>) -> Value {
        let mut values = arguments.iter().map(|argument| self.evaluate(argument, scope));
        let Some(first) = values.find(|value| !self.fails(value)) else {
            return if name == "can" { Value::Bool(false) } else { Value::Error };
        };
        match (self.late_within(&first), self.force(&first)) {
            // This plan was made, so only what the value comes from is of interest, and its shape helps with that.
            (Some(_), _) if name == "try" && self.timing == Timing::Now && !self.graph.may_have_failed() => first,
            (Some(late), _) => self.late_value(&late, Refinement::Nothing, Mix::All, vec![first]),
            (None, Value::Derived(_)) => Value::unsure(Mix::Some, std::iter::once(first).chain(values).collect()),
            (None, _) if name == "can" => Value::Bool(true),
            (None, _) => first,
        }
    }

    fn fails(&self, value: &Value) -> bool {
        let forced = self.force(value);
        let holds_error =
            |items: &[Value]| self.burn(items.len()) && items.iter().any(|item| matches!(item, Value::Error));
        matches!(forced, Value::Error) || forced.as_collection().is_some_and(|all| holds_error(&all.items))
    }

    fn scalar_function(&self, name: &str, given: &[Value], forced: &[Value]) -> Option<Value> {
        let text = |text: &str| Value::text(text).made_from(given);
        let numbers = || forced.iter().map(Value::to_number).collect::<Option<Vec<_>>>();
        Some(match (name, forced) {
            ("coalesce", _) => {
                let is_blank =
                    |value: &Value| matches!(value, Value::Null) || value.to_text().is_some_and(|text| text.is_empty());
                match forced.iter().zip(given).find(|(value, _)| !is_blank(value)) {
                    Some((first @ Value::Derived(_), _)) => {
                        self.undecided(std::slice::from_ref(first), Mix::Some, given.to_vec())
                    }
                    first => first.map_or(Value::Error, |(_, given)| given.clone()),
                }
            }
            ("tostring" | "tonumber" | "tobool" | "tolist" | "toset" | "tomap", [Value::Null]) => Value::Null,
            ("tostring", [value]) => text(&value.to_text()?),
            ("tonumber", [value]) => Value::Number(value.to_number()?),
            ("tobool", [value]) => Value::Bool(value.to_bool()?),
            ("lower", [value]) => text(&value.to_text()?.to_lowercase()),
            ("upper", [value]) => text(&value.to_text()?.to_uppercase()),
            // Terraform compares with as much of the start as it knows.
            ("startswith", [value, _]) if value.late().is_some_and(|late| late.refinement == Refinement::NotEmpty) => {
                Value::unsure(Mix::All, Vec::new())
            }
            ("startswith", [value, start]) => Value::Bool(value.to_text()?.starts_with(&*start.to_text()?)),
            ("endswith", [value, end]) => Value::Bool(value.to_text()?.ends_with(&*end.to_text()?)),
            ("split", [separator, value]) => {
                let (separator, value) = (separator.to_text().filter(|text| !text.is_empty())?, value.to_text()?);
                Value::list(value.split(&*separator).map(text))
            }
            ("join", [separator, list]) => {
                let texts =
                    self.force_all(list.as_sequence()?).iter().map(Value::to_text).collect::<Option<Vec<_>>>()?;
                text(&texts.join(&separator.to_text()?))
            }
            ("min", _) => Value::Number(numbers()?.into_iter().reduce(f64::min)?),
            ("max", _) => Value::Number(numbers()?.into_iter().reduce(f64::max)?),
            ("floor", [value]) => Value::Number(value.to_number()?.floor()),
            ("ceil", [value]) => Value::Number(value.to_number()?.ceil()),
            _ => return None,
        })
    }

    fn not_computed(&self, name: &str, given: Vec<Value>, forced: &[Value]) -> Value {
        let mix = if COMPOSE.contains(&name) || name.starts_with("to") { Mix::All } else { Mix::Some };
        // `coalescelist` stops at the first list that has elements, and `lookup` may not need its default.
        let needed = match name {
            "coalescelist" => forced.get(..1),
            "lookup" => forced.get(..2),
            _ => None,
        };
        let needed = needed.unwrap_or(forced);
        let late = match NEED_ALL_KNOWN.contains(&name) {
            true => needed.iter().find_map(|argument| self.late_within(argument)),
            false => needed.iter().find_map(Value::late).cloned(),
        };
        let Some(late) = late else {
            return Value::unsure(mix, given);
        };
        let has_prefix = |start: &Value| start.to_text().is_none_or(|text| !text.starts_with('%'));
        let refinement = match (name, forced.first()) {
            ("format", Some(start)) if has_prefix(start) => Refinement::NotEmpty,
            ("jsonencode", _) => Refinement::NotEmpty,
            ("tostring" | "tolist" | "toset", _) => late.refinement,
            _ if PICK.contains(&name) => Refinement::Nothing,
            _ => Refinement::NotNull,
        };
        self.late_value(&late, refinement, mix, given)
    }
}
