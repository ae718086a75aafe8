//! Works out yesterday's secret from the place that today's has taken, to hide its copies too.

use foldhash::HashMap;
use rayon::prelude::*;

use super::secrets::Secrets;
use crate::diff::compare;
use crate::plan::{Action, Plan, Value};
use crate::vocabulary::words::is_wordy;

/// How much of the text before a secret must stand in the old text too.
const CONTEXT_BYTES: usize = 24;

/// Words that are shorter together are likelier to be a name than a passphrase.
const SHORTEST_PHRASE: usize = 12;

/// What stood where one of `secrets` now stands, in an attribute or in the key of an instance.
pub(super) fn of(secrets: &Secrets, plan: &Plan) -> Vec<String> {
    if secrets.is_empty() {
        return Vec::new();
    }
    let mut found = in_keys(secrets, plan);
    let resources = plan.resource_changes.par_iter().filter(|resource| resource.action().has_both_sides());
    let outputs = plan.output_changes.par_iter().filter(|(_, output)| output.action == Action::Update);
    let sides = resources.map(|it| (it.before(), it.after())).chain(outputs.map(|(_, it)| (it.before(), it.after())));
    let holds_secret = |(_, after): &(Value, Value)| {
        let mut strings = after.json().into_iter().flat_map(|json| json.raw_strings());
        strings.any(|text| secrets.copies(text.as_bytes()).next().is_some())
    };
    for (before, after) in sides.filter(holds_secret).collect::<Vec<_>>() {
        for change in compare(before, after).iter().filter(|it| !it.before.is_sensitive()) {
            if let Some((old, new)) = change.before.as_str().zip(change.after.as_str()) {
                // One passphrase gives way to another. Anything else in words is a placeholder or a name.
                let is_phrase = |text: &str| is_wordy(text) && text.len() >= SHORTEST_PHRASE && !text.contains('/');
                let takes_phrase = secrets.copies(new.as_bytes()).any(|(it, _)| !it.inferred && is_phrase(&it.text));
                let replaced = surroundings(secrets, &new).filter_map(|around| between(&old, around));
                let telling = replaced.filter(|text| !is_wordy(text) || (takes_phrase && is_phrase(text)));
                found.extend(telling.map(str::to_owned));
            }
        }
    }
    found
}

/// An instance that goes while its block gains one whose key holds a secret may have had the one before.
fn in_keys(secrets: &Secrets, plan: &Plan) -> Vec<String> {
    let keys = |action: Action| {
        let resources = plan.resource_changes.iter().filter(move |resource| resource.action() == action);
        let keyed = resources.filter(|resource| resource.address.as_str().contains('"'));
        keyed.flat_map(|resource| {
            let quoted = resource.address.as_str().split("[\"").skip(1).filter_map(|rest| rest.split("\"]").next());
            quoted.enumerate().map(move |(depth, key)| (resource, depth, key))
        })
    };
    let gained: HashMap<_, _> = keys(Action::Create)
        .filter_map(|(new, depth, key)| {
            surroundings(secrets, key).next().map(|around| ((new.address.block(), depth), around))
        })
        .collect();
    let lost = keys(Action::Delete).filter(|_| !gained.is_empty());
    let replaced = lost.filter_map(|(old, depth, key)| between(key, *gained.get(&(old.address.block(), depth))?));
    replaced.map(str::to_owned).collect()
}

/// The text before and after each secret in `text`, on its line.
fn surroundings<'t>(secrets: &Secrets, text: &'t str) -> impl Iterator<Item = (&'t str, &'t str)> + use<'t> {
    secrets.spans(text).into_iter().filter_map(|span| {
        let lead = text.get(text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))..span.start)?;
        let trail = text.get(span.end..text.floor_char_boundary(span.end + 1).max(span.end))?;
        Some((lead.rfind('\n').map_or(lead, |start| &lead[start..]), trail))
    })
}

fn between<'t>(text: &'t str, (lead, trail): (&str, &str)) -> Option<&'t str> {
    let (_, rest) = text.split_once(lead)?;
    let inside = if trail.is_empty() { rest } else { rest.split_once(trail)?.0 };
    Some(inside).filter(|inside| !inside.contains(char::is_whitespace))
}
