//! Values that hold the time at which the plan was made.

use crate::facts::Facts;
use crate::json::Json;
use crate::path::Pattern;
use crate::plan::{Address, Plan, Value};

/// What a time keeps in every format.
pub(crate) fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// The digits of the plan's time, down to the minute.
pub(crate) fn minute(plan: &Plan) -> String {
    digits(plan.timestamp.as_deref().unwrap_or_default()).chars().take(12).collect()
}

/// Whether `plantimestamp()` feeds the value, by its digits or by the source.
pub(crate) fn is_from_clock(address: &Address, argument: &Pattern, value: Value, facts: &Facts) -> bool {
    let minute = minute(facts.plan);
    let mut texts = value.json().into_iter().flat_map(Json::raw_strings);
    let feeds = || Some(facts.graph().block(address)?.feeds(argument));
    (minute.len() == 12 && texts.any(|it| digits(it).contains(&minute)))
        || (facts.source.is_used() && feeds().is_some_and(|it| it.call_of(&["plantimestamp"]).is_some()))
}
