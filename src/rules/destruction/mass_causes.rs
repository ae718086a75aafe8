//! What a plan shows about why it destroys so much.

use std::hash::Hash;

use foldhash::HashSet;
use itertools::Itertools;

use super::links;
use crate::diff::ResourceDiff;
use crate::plan::{Action, Reason, Value, Version, segments};
use crate::rules::Context;
use crate::rules::rows::is_routine;
use crate::wording::some_of;

/// One explanation for at least half of what is destroyed.
pub struct Cause {
    /// For the finding.
    pub text: String,
    /// Whether it looks like a wrong or missing variables file, and not like an edit.
    pub is_wrong_input: bool,
}

/// The most telling cause that the plan shows.
pub fn likely_cause(cx: &Context, destroyed: &[&ResourceDiff]) -> Option<Cause> {
    let wrong_input = empty_variable(cx, destroyed).or_else(|| changed_word(cx, destroyed));
    let edit = || forcing_attribute(destroyed).or_else(|| common_reason(cx, destroyed));
    let is_wrong_input = wrong_input.is_some();
    Some(Cause { text: wrong_input.or_else(edit)?, is_wrong_input })
}

/// The commonest item, if at least half of the destroyed resources gave it.
fn majority<T: Hash + Ord>(items: impl Iterator<Item = T>, destroyed: &[&ResourceDiff]) -> Option<T> {
    let (count, item) = items.counts().into_iter().map(|(item, count)| (count, item)).max()?;
    (count * 2 >= destroyed.len()).then_some(item)
}

fn empty_variable(cx: &Context, destroyed: &[&ResourceDiff]) -> Option<String> {
    // A delete with no reason belongs to a destroy plan, or to a release that gave none.
    let gives_reasons = gives_reasons(cx);
    let deleted = destroyed.iter().map(|diff| diff.resource);
    let deleted = deleted
        .filter(|resource| resource.action() == Action::Delete && (resource.action_reason.is_some() || !gives_reasons));
    let blocks = deleted.map(|resource| resource.address.block()).counts();
    let (mut explained, mut names) = (0, Vec::new());
    for (block, instances) in blocks {
        let empty: Vec<_> =
            links::repetition_variables(cx, &block).into_iter().filter(|name| is_empty_or_off(cx, name)).collect();
        explained += if empty.is_empty() { 0 } else { instances };
        names.extend(empty);
    }
    let names = some_of(names.iter().sorted().dedup().map(|name| format!("var.{name}")), 3);
    (explained > 0 && explained * 2 >= destroyed.len())
        .then(|| format!("count or for_each comes from {names}, which is empty or off: is a variables file missing?"))
}

/// Values are as supplied, so `-var n=0` is the string `"0"`.
fn is_empty_or_off(cx: &Context, variable: &str) -> bool {
    cx.plan.variables.get(variable).is_some_and(|variable| {
        variable.value.is_none_or(|value| {
            value.is_null() || value.is_empty() || matches!(value.raw().trim_matches('"'), "false" | "0")
        })
    })
}

fn changed_word(cx: &Context, destroyed: &[&ResourceDiff]) -> Option<String> {
    let swaps = destroyed.iter().flat_map(|diff| {
        diff.forcing().filter_map(|change| swap(&change.before.as_str()?, &change.after.as_str()?)).unique()
    });
    // Children are replaced because their parent's id is unknown, and say nothing either way.
    let telling = destroyed.iter().copied().filter(|diff| !follows_parent(diff)).collect_vec();
    let (old, new) = majority(swaps, &telling).or_else(|| changed_key(cx, destroyed))?;
    let mut variables = cx.plan.variables.iter();
    let variable = variables.find_map(|(name, variable)| (variable.value?.as_str()? == new).then_some(name));
    let is_all_routine = || telling.iter().all(|diff| is_routine(cx, &diff.resource.resource_type));
    if !(is_word(&old) || is_word(&new)) || (variable.is_none() && is_all_routine()) {
        return None;
    }
    let tells_word = |value: &Value| value.as_str().is_some_and(|text| text.contains(&old) || text.contains(&new));
    let sides = destroyed.iter().flat_map(|diff| diff.forcing()).flat_map(|change| [change.before, change.after]);
    let change = match sides.filter(tells_word).all(|value| cx.can_show(value)) {
        true => format!("{old:?} becomes {new:?} in most of them"),
        false => "one word changes in most of them".to_owned(),
    };
    let source = variable.map(|name| format!(", as var.{name} says")).unwrap_or_default();
    Some(format!("{change}{source}: are these another environment's variables?"))
}

/// A version or a digest that moves everywhere is a release, not an environment.
fn is_word(text: &str) -> bool {
    text.chars().filter(|c| c.is_alphabetic()).count() > 1 && text.chars().filter(char::is_ascii_digit).count() <= 2
}

fn follows_parent(diff: &ResourceDiff) -> bool {
    diff.forcing().next().is_some() && diff.forcing().all(|change| change.after.has_unknown())
}

/// One `for_each` key gives way to one other, in most of the deleted addresses.
fn changed_key(cx: &Context, destroyed: &[&ResourceDiff]) -> Option<(String, String)> {
    fn first_key(address: &str) -> Option<&str> {
        segments(address).map(|segment| segment.key).find(|key| key.starts_with("[\""))
    }
    let old = majority(destroyed.iter().filter_map(|diff| first_key(diff.resource.address.as_str())), destroyed)?;
    let blocks: HashSet<_> = destroyed.iter().map(|diff| diff.resource.address.block()).collect();
    let created = cx
        .index
        .changed()
        .iter()
        .filter(|resource| resource.action() == Action::Create && blocks.contains(&resource.address.block()));
    let new = majority(created.filter_map(|resource| first_key(resource.address.as_str())), destroyed)?;
    let bare = |key: &str| key.trim_matches(['[', '"', ']']).to_owned();
    Some((bare(old), bare(new)))
}

/// The whole words in which two strings differ, if they are few enough to be one name.
fn swap(old: &str, new: &str) -> Option<(String, String)> {
    const LONGEST: usize = 40;
    fn words(text: &str) -> Vec<&str> {
        let mut words = Vec::new();
        for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let (word, separator) = piece.split_at(piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            words.extend([word, separator]);
        }
        words.retain(|word| !word.is_empty());
        words
    }
    let (old, new) = (words(old), words(new));
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (old.get(head..)?, new.get(head..)?);
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let middle = |words: &[&str]| {
        let text: String = words.iter().copied().dropping_back(tail).collect();
        Some(text.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()).filter(|text| text.len() <= LONGEST)
    };
    middle(old).zip(middle(new))
}

fn forcing_attribute(destroyed: &[&ResourceDiff]) -> Option<String> {
    let attributes = destroyed.iter().flat_map(|diff| diff.forcing().map(|change| change.path.attribute()).unique());
    Some(format!("a change of {} forces most of the replacements", majority(attributes, destroyed)?))
}

fn common_reason(cx: &Context, destroyed: &[&ResourceDiff]) -> Option<String> {
    let is_destroy_plan = gives_reasons(cx)
        && cx
            .index
            .changed()
            .iter()
            .all(|resource| resource.action() == Action::Delete && resource.action_reason.is_none());
    let reasons = destroyed.iter().filter_map(|diff| {
        Some(match diff.resource.action_reason? {
            Reason::DeleteBecauseNoResourceConfig | Reason::DeleteBecauseNoModule => {
                "most of them are no longer in the configuration: is this the right folder, branch and state?"
            }
            Reason::DeleteBecauseEachKey | Reason::DeleteBecauseCountIndex => {
                "count or for_each no longer gives most of them"
            }
            Reason::DeleteBecauseWrongRepetition => {
                "their blocks gained, lost or swapped count or for_each, with no moved blocks"
            }
            Reason::ReplaceBecauseTainted => "most of them are tainted",
            _ => return None,
        })
    });
    majority(reasons, destroyed).or(is_destroy_plan.then_some("the plan was made with -destroy")).map(str::to_owned)
}

fn gives_reasons(cx: &Context) -> bool {
    cx.plan.version().is_some_and(|version| version >= Version(1, 1, 0))
}

#[cfg(test)]
mod tests {
    use super::swap;

    #[test]
    fn a_swap_is_of_whole_words() {
        for (old, new, expected) in [
            ("prod-api", "staging-api", ("prod", "staging")),
            ("app-prod", "app-preprod", ("prod", "preprod")),
            ("/shop/test/db", "/shop/best/db", ("test", "best")),
            ("api", "dev-api", ("", "dev")),
            ("é-prod", "é-dev", ("prod", "dev")),
        ] {
            assert_eq!(swap(old, new), Some((expected.0.to_owned(), expected.1.to_owned())));
        }
    }
}
