//! What must exist before a resource is created, though no argument of it says so.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Mention;

/// A type's prerequisites. The key `PREFIX_*` adds to every type that starts with `PREFIX_`.
pub type Row = Vec<Prerequisite>;

/// Patterns by attribute path. It holds when, at every path, some value matches some pattern.
/// `*` stands for any text; alone, it means that the argument is set, even to an unknown value.
/// `a>b` is the attribute `b` of the resource that `a` refers to.
pub type Condition = BTreeMap<String, Vec<String>>;

/// Something that a new resource must wait for, if the same plan creates it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Prerequisite {
    /// The types to wait for. One of them that exists already, or is waited for, is enough.
    pub needs: Vec<String>,
    /// Instead of `needs`: the Google API that a `google_project_service` must have enabled.
    pub api: Option<String>,
    /// This type's arguments that point at the object which the two have in common. `a>b` is the
    /// argument `b` of the resource that `a` refers to. Without any, sharing a provider is enough.
    pub via: Vec<String>,
    /// The needed type's arguments that point at that object.
    pub on: Vec<String>,
    /// More pairs of arguments, this type's and the needed one's, that must not point at different objects.
    pub also: BTreeMap<String, String>,
    /// Applies only to resources for which this holds.
    pub when: Condition,
    /// Does not apply to resources for which this holds.
    pub unless: Option<Condition>,
    /// Applies only if the policy in this argument may grant access to everyone.
    pub public_policy: Option<String>,
    /// Counts only the needed resources for which this holds.
    pub with: Condition,
    /// Every needed resource must be waited for, not just one.
    pub each: bool,
    /// Types so slow to create that whatever waits for a new one is late enough.
    pub unless_after: Vec<String>,
    /// What goes wrong otherwise, as a clause for the message.
    pub because: String,
}

/// The attributes that `paths` read on the resource itself, before any `>`.
pub(super) fn own_attributes<'p>(
    paths: impl IntoIterator<Item = &'p String>,
) -> impl Iterator<Item = &'p str> {
    paths.into_iter().filter_map(|path| path.split('>').next())
}

impl super::Row for Prerequisite {
    fn mentions(&self, key: &str) -> Vec<Mention> {
        let ours = (self.via.iter().chain(self.also.keys()))
            .chain(self.when.keys())
            .chain(self.unless.iter().flat_map(Condition::keys))
            .chain(&self.public_policy);
        let mut mentions = match key.contains('*') {
            true => Vec::new(),
            false => Mention::all(key, own_attributes(ours)),
        };
        // With several types, each path of `on` need only exist in some of them.
        let on = || self.on.iter().filter(|_| self.needs.len() == 1 || self.on.len() == 1);
        let theirs = || on().chain(self.also.values()).chain(self.with.keys());
        for needed in &self.needs {
            mentions.extend(Mention::all(needed, own_attributes(theirs())));
        }
        mentions.extend(self.unless_after.iter().map(|slow| Mention::of_type(slow)));
        mentions
    }
}
