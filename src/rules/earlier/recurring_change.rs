//! A change that was applied, and is back.

use std::cell::LazyCell;

use itertools::Itertools;

use crate::analysis::clock::is_from_clock;
use crate::analysis::groups::by_key;
use crate::analysis::ownership::{Rivalry, rivalries};
use crate::compare::recurrence::{self, Recurrence};
use crate::compare::{Counterpart, DigestKey, Subject, Verb};
use crate::diff::{AttributeChange, Step};
use crate::knowledge::schema::Shape;
use crate::path::Path;
use crate::plan::ResourceChange;
use crate::rules::shared::MOST_EVIDENCE;
use crate::rules::shared::run_to_run::{Variation, clock};
use crate::rules::{Context, Finding, Message, Role, Rule, Severity, message};

pub(super) const RULE: Rule = Rule {
    id: "recurring-change",
    severity: Severity::Warning,
    role: Role::Standalone,
    summary: "with --applied: a change that was applied, and is back",
    explanation: include_str!("recurring_change.md"),
    check,
};

fn check(cx: &Context) -> Vec<Finding> {
    let subjects = cx.history.applied.map(|_| Subject::all(cx.plan)).unwrap_or_default();
    let Some(applied) = cx.history.applied.filter(|_| !subjects.is_empty()) else { return Vec::new() };
    let not_compared = |why: &'static str, fix: &'static str| {
        vec![
            Finding::about_plan(
                Severity::Info,
                message!("this plan was not compared with the applied one: {why}", why),
            )
            .fix(fix),
        ]
    };
    match applied {
        Counterpart::Missing(_) => {
            return not_compared(
                "no applied plan has its name",
                "pass the plans in the same way and with the same --name in both runs",
            );
        }
        Counterpart::Report(stored) if stored.digests.is_none() => {
            return not_compared(
                "the report has no digests that this release can read",
                "keep this run's report for the next",
            );
        }
        _ => {}
    }
    let rivalries = LazyCell::new(|| rivalries(cx.facts));
    let rivalries = LazyCell::new(|| {
        let sides =
            rivalries.iter().flat_map(|it| it.rivals.iter().chain([&it.owner]).map(move |side| (&side.address, it)));
        by_key(sides)
    });
    let found = recurrence::find(&subjects, applied, cx);
    let finding = |(subject, found): (&Subject, &Recurrence)| match found {
        Recurrence { is_own: true, followers, .. } => {
            let rivalries = rivalries.get(&*subject.address).map_or(&[][..], Vec::as_slice);
            Some(
                back(subject, &found.changes, rivalries, cx)
                    .related(followers.iter().map(|at| &*subjects[*at].address)),
            )
        }
        Recurrence { doubtful, .. } => doubtful.first().map(|change| {
            let message =
                message!("the applied plan wrote {} too, and the hidden values cannot be compared", change.path.top());
            let fix =
                message!("set {} to one secret in the job that writes the report and in this one", DigestKey::VARIABLE);
            Finding::new(Severity::Info, &subject.address, message).fix(fix)
        }),
    };
    subjects.iter().zip(&found).filter_map(finding).collect()
}

fn back(subject: &Subject, changes: &[&AttributeChange], rivalries: &[&Rivalry], cx: &Context) -> Finding {
    let names = Message::some_of(changes.iter().map(|change| change.path.top()).unique(), 3);
    let message = match changes {
        [] => message!("it is {} again, as in the applied plan", subject.verb.participle()),
        _ => message!("it is {} again for {names}, as in the applied plan", subject.verb.participle(), names),
    };
    let mut finding = Finding::new(Severity::Warning, &subject.address, message);
    if let Some(diff) = cx.diff_of(subject) {
        finding = finding.first_evidence(MOST_EVIDENCE, changes.iter().map(|change| cx.quote_change(diff, change)));
    }
    let is_about = |it: &&&Rivalry| {
        it.owner.address != *subject.address || changes.iter().any(|change| it.ownership.attribute.covers(&change.path))
    };
    let (cause, fix) = match (rivalries.iter().find(is_about), subject.resource.zip(changes.first())) {
        (Some(rivalry), _) => two_owners(rivalry),
        (None, Some((resource, change))) => of_attribute(subject, resource, change, cx),
        (None, None) => of_object(subject, cx),
    };
    finding.cause(cause).fix(fix)
}

fn two_owners(Rivalry { owner, ownership, rivals, .. }: &Rivalry) -> (Message, Message) {
    let (name, rivals) = (Path::from(&ownership.attribute), Message::some_of(rivals.iter().map(|it| &it.address), 3));
    (
        message!("it has two owners: {name} of {} undoes what {rivals} sets", owner.address, name, rivals),
        message!("manage it in one place: either in {name}, or in resources of their own", name),
    )
}

fn of_object(subject: &Subject, cx: &Context) -> (Message, Message) {
    let (cause, fix) = match subject.verb {
        Verb::Set if subject.after.has_unknown() => (NEVER_KNOWN, KEEP_IT),
        Verb::Set if is_from_clock(&subject.address, "value".as_ref(), subject.after, cx) => {
            let Variation { cause, fix } = clock("value");
            return (cause, fix.into());
        }
        Verb::Create if cx.index.drift(subject.address.as_str()).is_some() => (
            "the object is gone after each apply, or the provider cannot find it again",
            "find what deletes it; for a local file, pass the content on directly",
        ),
        Verb::Update => {
            ("the provider plans an update although no value differs", "upgrade the provider, or report it there")
        }
        _ => (
            "the state does not show the earlier change",
            "check that the apply finished, and that both plans read one state",
        ),
    };
    (cause.into(), fix.into())
}

const NEVER_KNOWN: &str =
    "the value is unknown in every plan although nothing that it reads changes, as with timestamp() or uuid()";
const KEEP_IT: &str =
    "take the value from time_static or random_uuid, which keep it; if it is meant to change every time, waive this";

fn of_attribute(
    subject: &Subject,
    resource: &ResourceChange,
    change: &AttributeChange,
    cx: &Context,
) -> (Message, Message) {
    let (attribute, name) = (change.path.attribute(), change.path.top());
    let ignore = message!("add `lifecycle {} ignore_changes = [{}] {}`", "{", ignored(resource, change, cx), "}");
    let adjuster =
        [&change.path, &name].into_iter().find_map(|it| cx.knowledge.volatility.adjuster(&resource.resource_type, it));
    let drift = cx.index.drift(resource.address.as_str());
    let is_set =
        || cx.graph().block(&resource.address).is_none_or(|it| it.written(attribute) != crate::graph::Written::No);
    if let Some(respelling) = change.equivalence {
        (message!("the service keeps another form of it: {}", respelling.describe()), respelling.fix().into())
    } else if change.after.has_unknown() && (is_set() || attribute == "tags_all") {
        (NEVER_KNOWN.into(), KEEP_IT.into())
    } else if change.after.has_unknown() {
        (
            message!("the provider computes {name} anew in every plan", name),
            "upgrade the provider, or report it there".into(),
        )
    } else if is_from_clock(&subject.address, attribute.as_ref(), change.after, cx) {
        let Variation { cause, fix } = clock(attribute);
        (cause, fix.into())
    } else if let Some(adjuster) = adjuster {
        (message!("{name} is probably set by {} too", adjuster, name), message!("leave it to that: {ignore}", ignore))
    } else if drift.is_some_and(|drift| !drift.before().get(attribute).same_as(drift.after().get(attribute))) {
        (
            message!(
                "{name} changes outside Terraform after the apply: the service rewrites it, or something else sets it",
                name
            ),
            message!("write the value that the service keeps; if something else is meant to set it, {ignore}", ignore),
        )
    } else {
        (
            message!(
                "the state does not hold the {name} that was applied: the service ignores or rewrites it, or the apply did not finish",
                name
            ),
            "write the value that the service keeps, or remove the argument if it has no effect".into(),
        )
    }
}

/// The narrowest entry of `ignore_changes`: one key of a map, or else the argument.
fn ignored(resource: &ResourceChange, change: &AttributeChange, cx: &Context) -> Message {
    let name = change.path.attribute();
    let is_map =
        || cx.knowledge.schemas.of(resource).and_then(|it| it.get(name)).is_some_and(|it| it.shape() == Shape::Map);
    match &change.path.0[..] {
        [_, Step::Key(key)] if is_map() => {
            let entry = format!("{name}[{}]", serde_json::Value::from(&**key));
            message!("{}", cx.redactor.for_values(&[resource.before(), resource.after()]).path(&entry))
        }
        _ => message!("{}", Path::from(name)),
    }
}
