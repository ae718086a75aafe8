//! The `for_each` keys that end a shift. `moved` blocks alone cannot: an index that is still declared
//! may not be moved from, one that is occupied may not be moved to, and blocks chain.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::CanShow;
use super::shifts::{self, Member, Series, Shift};
use crate::analysis::identity::settings::agrees;
use crate::analysis::identity::terms::scalar_text;
use crate::facts::Facts;
use crate::path::{Pattern, PatternBuf};
use crate::plan::{Action, Value};

/// All members of the shifted series, unchanged ones too.
pub struct SeriesMembers<'a> {
    members: HashMap<Series<'a>, Vec<Member<'a>>>,
    /// The indexes that each list has after the apply.
    indexes: HashMap<&'a str, HashSet<usize>>,
    /// The blocks in modules that make a list in which nothing slides.
    resting: HashSet<Declaration<'a>>,
}

/// The folder of a module, and the name of a block in it.
type Declaration<'a> = (String, &'a str);

fn declaration<'a>(facts: &Facts, list: &'a str) -> Option<Declaration<'a>> {
    let name_start = list.rmatch_indices('.').nth(1)?.0 + 1;
    Some((facts.folder_of(list)?, &list[name_start..]))
}

/// A list's objects under keys that do not depend on their order.
pub struct Keyed<'a> {
    /// What the keys are, for the reader.
    pub source: String,
    /// The old key of each object that stays, as written, and its new key.
    pub moves: Vec<(&'a str, String)>,
}

impl<'a> SeriesMembers<'a> {
    pub fn new(facts: &Facts<'a>, shifts: &[Shift<'a>]) -> Self {
        let mut members: HashMap<_, Vec<_>> = shifts.iter().map(|it| (it.series, Vec::new())).collect();
        let mut indexes: HashMap<_, HashSet<_>> =
            shifts.iter().map(|it| (it.series.list, HashSet::default())).collect();
        let survivors = facts
            .plan
            .resource_changes
            .iter()
            .filter(|it| it.is_managed() && it.deposed.is_none() && it.action().survives());
        let (mut resting, mut seen) = (HashSet::default(), HashSet::default());
        for (series, member) in survivors.flat_map(shifts::memberships) {
            if !indexes.contains_key(series.list) && seen.insert(series.list) {
                resting.extend(declaration(facts, series.list));
            }
            members.entry(series).and_modify(|members| members.push(member));
            indexes.entry(series.list).and_modify(|indexes| _ = indexes.insert(member.index));
        }
        members.values_mut().for_each(|members| members.sort_by_key(|member| member.index));
        Self { members, indexes, resting }
    }

    /// Whether the same block makes a list in another instance or call of its module, which an edit would rekey too.
    pub fn has_resting_twin(&self, facts: &Facts, list: &'a str) -> bool {
        declaration(facts, list).is_some_and(|declaration| self.resting.contains(&declaration))
    }

    /// `None` if the series does not tell all instances of its list apart by a value that may be shown.
    pub fn keyed(&self, facts: &Facts<'a>, can_show: CanShow, shift: &Shift<'a>) -> Option<Keyed<'a>> {
        let members = self.members.get(&shift.series)?;
        if members.len() != self.indexes.get(shift.series.list)?.len() {
            return None;
        }
        let paths = shift.attributes.iter().flat_map(|attribute| label_paths(shift, attribute));
        let (path, labels) =
            paths.into_iter().find_map(|path| Some((path.clone(), labels(can_show, members, &path)?)))?;
        let (source, keys) = match variable_behind(facts, can_show, &labels) {
            Some((name, items)) => (format!("the items of var.{name}"), items),
            None if shift.series.rest.is_empty() => (format!("the value of {path}"), labels),
            None => (format!("the value of {}.{path}", shift.series.rest.trim_start_matches('.')), labels),
        };
        let sources: HashMap<_, _> = shift.slides.iter().map(|it| (it.to.index, it.from.key)).collect();
        let stays = |it: &Member| {
            it.resource.action() != Action::Create
                && agrees(it.resource.after().at(&path), it.resource.before().at(&path))
        };
        let old_key = |it: &Member<'a>| sources.get(&it.index).copied().or(stays(it).then_some(it.key));
        let moves = members.iter().zip(keys).filter_map(|(it, key)| Some((old_key(it)?, key.into_owned())));
        Some(Keyed { source, moves: moves.unique_by(|(old, _)| *old).collect() })
    }
}

/// The attribute, or for a map such as `tags` each of its entries, `Name` first. Only paths whose
/// value slides will do: a parent that all share tells nothing.
fn label_paths(shift: &Shift, attribute: &str) -> Vec<PatternBuf> {
    let Some(slide) = shift.slides.first() else {
        return Vec::new();
    };
    let entries = slide
        .to
        .resource
        .after()
        .at(attribute)
        .entries()
        .into_iter()
        .map(|(key, _)| key)
        .sorted_by_key(|key| key != "Name");
    let is_plain = |key: &Cow<str>| key.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-'));
    let mut paths = entries
        .filter(is_plain)
        .map(|key| PatternBuf::from(format!("{attribute}.{key}")))
        .chain([attribute.into()])
        .collect_vec();
    let mut edited = [slide.to, slide.from].into_iter().map(|it| it.resource).filter(|it| it.action().has_both_sides());
    if let Some(edited) = edited.next() {
        paths.retain(|path| !agrees(edited.after().at(path), edited.before().at(path)));
    }
    paths
}

fn labels<'a>(can_show: CanShow, members: &[Member<'a>], path: &Pattern) -> Option<Vec<Cow<'a, str>>> {
    let label = |member: &Member<'a>| {
        let value = member.resource.after().at(path);
        let value = if let [only] = value.items()[..] { only } else { value };
        scalar_text(value.known()?).filter(|_| can_show(value))
    };
    members.iter().map(label).collect::<Option<Vec<_>>>().filter(|labels| labels.iter().all_unique())
}

/// A root variable whose items the labels are made from, which makes `for_each = toset(var.x)` fit.
fn variable_behind<'a>(
    facts: &Facts<'a>,
    can_show: CanShow,
    labels: &[Cow<str>],
) -> Option<(&'a str, Vec<Cow<'a, str>>)> {
    facts.plan.variables.iter().find_map(|(name, variable)| {
        let list = variable.value?;
        let mut items = list.items();
        let fitting = labels.iter().map(|label| items.next()?.as_str().filter(|item| label.contains(item.as_ref())));
        let keys = fitting.collect::<Option<Vec<_>>>()?;
        let is_declared_secret =
            facts.plan.configuration.root_module.variables.get(name).is_some_and(|it| it.sensitive);
        let fits = items.next().is_none() && keys.iter().all_unique();
        (fits && !is_declared_secret && can_show(Value::plain(list).named(name))).then_some((name.as_str(), keys))
    })
}
