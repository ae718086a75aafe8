use itertools::Itertools;
use rayon::prelude::*;

use super::written::{Written, overwritten_strings, sent_strings, strings};
use crate::diff::ResourceDiff;
use crate::json::Json;
use crate::plan::{Action, Address};
use crate::redact::Origin;
use crate::rules::{Context, Finding, Role, Rule, Severity};
use crate::wording::some_of;

pub(super) const RULE: Rule = Rule {
    id: "secret-exposed",
    severity: Severity::Warning,
    role: Role::Standalone,
    summary: "a value that is sensitive in one place sits unmarked in another",
    explanation: "\
A string that is marked sensitive on a resource, or is a sensitive variable, also sits without a
mark in a resource that this plan changes, or in an output: whole, inside longer text, or in JSON
or base64. planguard hides it, but `terraform plan` prints it, so it is in the CI log already.

It happens when the variable that feeds both places is not `sensitive`, and when a provider copies
a value and drops the mark, as in `tags_all`, an `id` or `terraform_data.output`.

Short and commonplace values stay quiet, and so do marks that are known to be too wide: those of
outputs, of SSM parameters that are not a `SecureString`, and of the ids, ARNs, host names and user
names that are marked along with a password.

Mark the variable `sensitive`, or pass a reference to the secret instead of its value. Keep secrets
out of names and tags. Then rotate the secret.",
    check,
};

fn check(cx: &Context) -> Vec<Finding> {
    if !cx.redactor.knows_secrets() {
        return Vec::new();
    }
    let may_match = |json: Json| cx.redactor.has_secret(&joined_strings(json));
    let of_resource = |diff: &ResourceDiff| {
        let mut printed = sent_strings(diff, &may_match);
        if diff.resource.action() == Action::Update {
            // What stays as it is gets the cheaper search, for verbatim copies only.
            printed
                .extend(strings(diff.resource.after(), &|json| cx.redactor.has_verbatim_secret(&joined_strings(json))));
        }
        printed.extend(overwritten_strings(diff, &may_match));
        finding(cx, &diff.resource.address, printed)
    };
    let written = cx.diffs.par_iter().filter(|diff| diff.resource.action().writes());
    let mut findings: Vec<_> = written.filter_map(of_resource).collect();
    let outputs = cx.plan.output_changes.iter().filter(|(_, output)| output.action != Action::Delete);
    findings.extend(
        outputs.filter_map(|(name, output)| finding(cx, &Address::output(name), strings(output.after(), &may_match))),
    );
    findings
}

/// Most of an object's text is keys and nulls, which need no search.
fn joined_strings(json: Json) -> String {
    let mut joined = String::with_capacity(json.raw().len() / 2);
    json.raw_strings().for_each(|text| joined.extend([text, "\""]));
    joined
}

fn finding(cx: &Context, address: &Address, printed: Vec<Written>) -> Option<Finding> {
    let copies: Vec<_> = printed.into_iter().filter_map(|string| Some((origin(cx, &string)?, string.path))).collect();
    let (origin, path) = copies.first()?;
    let (marked_in, related) = match *origin {
        Origin::Resource(other) if other == address => ("another of its attributes".to_owned(), None),
        Origin::Resource(other) => (other.to_string(), Some(other)),
        Origin::Variable(name) => (format!("var.{name}"), None),
        Origin::Suspected => return None,
    };
    let mut finding = Finding::new(Severity::Warning, address, "a secret sits here without a mark, so Terraform prints it in clear")
        .related(related)
        .cause(format!("the same value is sensitive in {marked_in}"))
        .fix("mark its source sensitive or pass a reference instead of the value, keep it out of names and tags, and rotate it");
    if !path.0.is_empty() {
        let places = copies.iter().map(|(_, path)| path.to_string()).unique();
        finding = finding.attribute(path).evidence(format!("unmarked in {}", some_of(places, 5)));
    }
    Some(finding)
}

fn origin<'a>(cx: &Context<'a>, string: &Written) -> Option<Origin<'a>> {
    let text = string.after.as_str().filter(|_| !string.after.is_sensitive())?;
    cx.redactor.origins_in(&text).first().copied()
}
