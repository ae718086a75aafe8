//! A value breaks a bound of the generated tables.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::graph::Answer;
use crate::json::Kind;
use crate::knowledge::constraints::Outcome;
use crate::knowledge::limits::Measure;
use crate::knowledge::value_checks::{Authority, Bound, Pattern, ValueCheck, ValueChecks};
use crate::path::{self, Path, Step};
use crate::plan::{ResourceChange, Value};
use crate::rules::shared::random_names;
use crate::rules::{Context, Finding, Message, Role, Rule, Severity, constraints, message};
use crate::wording::is_near_miss;

pub(super) const RULE: Rule = Rule {
    id: "invalid-value",
    severity: Severity::Error,
    role: Role::Standalone,
    summary: "a value breaks a length, range, pattern or list that the API or the provider states",
    explanation: include_str!("invalid_value.md"),
    check,
};

fn check(cx: &Context) -> Vec<Finding> {
    let mut written: HashMap<_, Vec<_>> = HashMap::default();
    for resource in cx.diffs.iter().map(|diff| diff.resource).filter(|it| it.is_managed() && it.action().writes()) {
        written.entry(&*resource.resource_type).or_default().push(resource);
    }
    let mut written: Vec<_> = written.into_iter().collect();
    written.sort_by_key(|(resource_type, _)| *resource_type);
    let has_random = random_names::are_possible(cx);
    let of_type = |(resource_type, resources): (&str, Vec<_>)| {
        let row = ValueChecks::of_type(resource_type);
        let mut findings = Vec::new();
        if let Some(row) = &row {
            let mut judge = Judge { cx, row, accepted: HashSet::default() };
            findings.extend(resources.iter().flat_map(|&resource| judge.resource(resource)));
        }
        if has_random {
            findings.extend(resources.iter().filter_map(|resource| random_names::finding(cx, resource, row.as_ref())));
        }
        findings
    };
    written.into_par_iter().flat_map_iter(of_type).collect()
}

/// Whether this rule reports the attribute at a dotted path.
pub(in crate::rules) fn reports<'a>(
    cx: &Context<'a>,
    resource: &'a ResourceChange<'a>,
    attribute: &path::Pattern,
) -> bool {
    ValueChecks::of_type(&resource.resource_type).is_some_and(|row| {
        let findings = Judge { cx, row: &row, accepted: HashSet::default() }.resource(resource);
        findings.iter().filter_map(|it| it.attribute.as_ref()).any(|path| path.keys().eq(attribute.split('.')))
    })
}

/// Judges the resources of one type.
struct Judge<'a, 'plan> {
    cx: &'a Context<'plan>,
    row: &'a ValueChecks,
    /// Instances repeat most of their strings, and matching is the costly part.
    accepted: HashSet<(&'a str, Cow<'a, str>)>,
}

/// A value that breaks a check.
struct Breach<'a> {
    /// Innermost first.
    steps: Vec<Step<'a>>,
    value: Value<'a>,
}

impl<'a, 'plan: 'a> Judge<'a, 'plan> {
    fn resource(&mut self, resource: &'plan ResourceChange<'plan>) -> Vec<Finding> {
        let mut findings: Vec<Finding> = Vec::new();
        for checks in self.row.checks.chunk_by(|a, b| split(&a.attribute).0 == split(&b.attribute).0) {
            let (top, _) = split(&checks[0].attribute);
            let after = resource.after().get(top);
            if after.json().is_none() || after.is_blank() {
                continue;
            }
            let before = resource.before().get(top);
            if after.same_as(before) {
                continue;
            }
            for check in checks.iter().filter(|check| check.authority != Authority::Provider || after.has_unknown()) {
                let rest = split(&check.attribute).1;
                // An object that already breaks a bound proves that the bound does not hold for it.
                if let Some(breach) = self.find(check, after, rest)
                    && self.find(check, before, rest).is_none()
                    && let Some(finding) = self.report(resource, check, breach)
                {
                    match findings.iter_mut().find(|earlier| earlier.attribute == finding.attribute) {
                        Some(earlier) if earlier.severity < finding.severity => *earlier = finding,
                        Some(_) => {}
                        None => findings.push(finding),
                    }
                }
            }
        }
        findings
    }

    /// The first value at the dotted path `rest` below `value` that breaks the check.
    fn find(&mut self, check: &'a ValueCheck, value: Value<'a>, rest: &'a str) -> Option<Breach<'a>> {
        let within = |step, mut breach: Breach<'a>| {
            breach.steps.push(step);
            breach
        };
        let counts = rest.is_empty() && matches!(check.bound, Bound::MaxItems(_) | Bound::MinItems(_));
        match value.kind()? {
            Kind::Array if !counts => {
                let mut items = value.items().into_iter().enumerate();
                items.find_map(|(at, item)| Some(within(Step::Index(at), self.find(check, item, rest)?)))
            }
            _ if rest.is_empty() => self.offender(check, value).map(|value| Breach { steps: Vec::new(), value }),
            _ => {
                let (name, rest) = split(rest);
                Some(within(Step::Attribute(name.into()), self.find(check, value.get(name), rest)?))
            }
        }
    }

    /// The value, or the member of this map, that breaks the check.
    fn offender(&mut self, check: &'a ValueCheck, value: Value<'a>) -> Option<Value<'a>> {
        let text = |value: Value<'a>| value.as_str().filter(|text| !text.is_empty());
        let is_longer = |text: &str, most: usize| text.len() > most && text.chars().count() > most;
        let number = || value.as_number()?.text().parse::<f64>().ok().filter(|it| ![0.0, -1.0].contains(it));
        let size = || value.items().len() + value.entries().len();
        let members = || value.entries().into_iter();
        let breaks = match &check.bound {
            Bound::MaxLength(most) => is_longer(&text(value)?, *most),
            Bound::MinLength(least) => text(value)?.len() < *least,
            Bound::Max(most) => number()? > *most,
            Bound::Min(least) => number()? < *least,
            Bound::MaxItems(most) => size() > *most,
            Bound::MinItems(least) => (1..*least).contains(&size()),
            Bound::Pattern(pattern) => self.refuses(pattern, text(value)?),
            Bound::OneOf(listed) => is_unlisted(&text(value)?, listed, check.authority),
            Bound::KeyMaxLength(most) => members().any(|(key, _)| is_longer(&key, *most)),
            Bound::KeyPattern(pattern) => members().any(|(key, _)| self.refuses(pattern, key)),
            Bound::ValueMaxLength(most) => {
                return members().map(|(_, it)| it).find(|it| text(*it).is_some_and(|text| is_longer(&text, *most)));
            }
            Bound::ValuePattern(pattern) => {
                return members()
                    .map(|(_, it)| it)
                    .find(|it| text(*it).is_some_and(|text| self.refuses(pattern, text)));
            }
        };
        breaks.then_some(value)
    }

    fn refuses(&mut self, pattern: &'a Pattern, text: Cow<'a, str>) -> bool {
        let pair = (&*pattern.text, text);
        if self.accepted.contains(&pair) {
            return false;
        }
        let accepts = pattern.accepts(&pair.1);
        self.accepted.extend(accepts.then_some(pair));
        !accepts
    }

    fn report(&self, resource: &'plan ResourceChange<'plan>, check: &ValueCheck, breach: Breach) -> Option<Finding> {
        let (cx, top, value) = (self.cx, split(&check.attribute).0, breach.value);
        if has_written_limit(cx, resource, check)
            || constraints::reports(cx, resource, path::Pattern::new(&check.attribute), &[Outcome::Refused])
        {
            return None;
        }
        let is_certain = match check.authority {
            // The unknown elements of a set may turn out to be equal.
            Authority::Api => !value.has_unknown(),
            Authority::Hint => false,
            Authority::Provider => match configures_unknown(cx, resource, top.as_ref(), resource.after().get(top)) {
                // The provider did check the value, so it is a release that accepts more.
                Answer::No => return None,
                answer => answer == Answer::Yes && !matches!(check.bound, Bound::OneOf(_)),
            },
        };
        let path = Path([Step::Attribute(top.into())].into_iter().chain(breach.steps.into_iter().rev()).collect());
        let (severity, verb) = if is_certain { (Severity::Error, "will") } else { (Severity::Warning, "may") };
        let who = if check.authority == Authority::Provider { "provider" } else { "service" };
        let (name, bound) = (Path::from(&check.attribute), &check.bound);
        let text = message!("the {who} {verb} refuse {name} during apply: it must {bound}", who, verb, name, bound);
        let size = match check.bound {
            Bound::MaxLength(_) | Bound::ValueMaxLength(_) => {
                value.as_str().map(|it| (it.chars().count(), "character"))
            }
            Bound::MaxItems(_) => Some((value.items().len() + value.entries().len(), "element")),
            _ => None,
        };
        // The length of a secret is a part of it.
        let size =
            size.filter(|_| cx.can_show(value)).map(|(size, unit)| message!(" ({})", Message::count(size, unit)));
        let finding = Finding::new(severity, &resource.address, text)
            .attribute(&path)
            .constraint(check.id(&resource.resource_type))
            .evidence(message!("{path}: {}{size}", cx.quote(value), path, size))
            .evidence(message!("source: {}", self.row.source(check)))
            .fix(message!("change {}", Path::from(&check.attribute)));
        Some(match check.authority {
            Authority::Provider => finding
                .cause(message!("the provider skips its checks of {} while a value in it is unknown", Path::from(top))),
            _ => finding,
        })
    }
}

fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or((path, ""))
}

/// A provider refuses all that it does not list. A service's list grows, so there it takes a likely mistake.
fn is_unlisted(text: &str, listed: &[String], authority: Authority) -> bool {
    if listed.iter().any(|it| it.eq_ignore_ascii_case(text)) {
        return false;
    }
    let is_foreign = |mark: char| {
        !mark.is_ascii_alphanumeric() && !"_-.".contains(mark) && !listed.iter().any(|it| it.contains(mark))
    };
    authority == Authority::Provider || text.contains(is_foreign) || listed.iter().any(|it| is_near_miss(text, it))
}

/// Whether the `limits` table measures the same thing. Its rows know of exceptions that a model does not.
fn has_written_limit(cx: &Context, resource: &ResourceChange, check: &ValueCheck) -> bool {
    let mut limits = cx.knowledge.limits.covering(&resource.resource_type).flatten();
    limits.any(|limit| {
        *limit.attribute == *check.attribute
            && match limit.measure {
                Measure::Items => matches!(check.bound, Bound::MaxItems(_)),
                Measure::Key => matches!(check.bound, Bound::KeyMaxLength(_)),
                Measure::Value => matches!(check.bound, Bound::ValueMaxLength(_)),
                Measure::Resources | Measure::PrefixLength => false,
                _ => matches!(check.bound, Bound::MaxLength(_)),
            }
    })
}

/// Whether the configuration puts an unknown into `value`. One that the provider computes does not stop its checks.
fn configures_unknown(cx: &Context, resource: &ResourceChange, path: &path::Pattern, value: Value) -> Answer {
    if !value.has_unknown() {
        return Answer::No;
    }
    if value.is_unknown() {
        let schema = cx.knowledge.schemas.of(resource).and_then(|schema| schema.at(path.split('.')));
        return match schema {
            Some(attribute) if attribute.is_read_only() => Answer::No,
            Some(attribute) if !attribute.is_computed() => Answer::Yes,
            _ => cx.graph().is_set(resource, path),
        };
    }
    let items = value.items().into_iter().map(|item| configures_unknown(cx, resource, path, item));
    let members = value.entries().into_iter();
    let members =
        members.map(|(key, member)| configures_unknown(cx, resource, format!("{path}.{key}").as_ref(), member));
    let answers: Vec<_> = items.chain(members).collect();
    [Answer::Yes, Answer::CannotTell].into_iter().find(|answer| answers.contains(answer)).unwrap_or(Answer::No)
}
