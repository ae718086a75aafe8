use super::written::{Written, sent_strings};
use crate::diff::ResourceDiff;
use crate::json::Json;
use crate::rules::{Context, Finding, Role, Rule, Severity};

pub(super) const RULE: Rule = Rule {
    id: "unrendered-template",
    severity: Severity::Error,
    role: Role::Standalone,
    summary: "a ${var.x} or its like is left in a planned string",
    explanation: "\
A string that the plan writes still holds a Terraform interpolation: `${var.x}`, `${local.x}`,
`${module.m.x}`, `${data.t.n.x}` or `${aws_s3_bucket.b.arn}`. `file()` reads a file as it is; only
`templatefile()` fills it in.

In an access policy it is an error: the statement is refused, or silently matches nothing.
Elsewhere it is a warning.

Other tools' placeholders stay quiet, such as `${aws:username}`, `${HOME}` and `${X:-y}`, and so do
descriptions and resources whose content is itself Terraform code or a template.

Read the file with `templatefile()`, pass the values in, and use the names that you pass.",
    check,
};

const CODE_ENDINGS: &[&str] = &[".tf", ".tofu", ".hcl", ".tftpl", ".tpl", ".tmpl", ".tfvars", ".tf.json", ".md"];

fn check(cx: &Context) -> Vec<Finding> {
    let of_resource = |diff| {
        sent_strings(diff, &|json| json.raw().contains("${"))
            .iter()
            .filter_map(|string| finding(cx, diff, string))
            .max_by_key(|finding| finding.severity)
    };
    cx.diffs.iter().filter_map(of_resource).collect()
}

fn finding(cx: &Context, diff: &ResourceDiff, string: &Written) -> Option<Finding> {
    let text = string.after.as_str()?;
    let reference = placeholders(&text).find(|reference| is_terraforms(cx, reference))?;
    if string.path.keys().next_back().is_some_and(|key| key.ends_with("description")) || holds_code(diff) {
        return None;
    }
    let is_policy = Json::parse_document(&text)
        .is_some_and(|document| document.get("Statement").or(document.get("bindings")).is_some());
    let (severity, message) = match is_policy {
        true => (Severity::Error, "this policy holds a Terraform placeholder that was never filled in"),
        false => (Severity::Warning, "this value holds a Terraform placeholder that was never filled in"),
    };
    let shown =
        if cx.can_show(string.after) { format!("${{{reference}}}") } else { crate::redact::SENSITIVE.to_owned() };
    let finding = Finding::new(severity, &diff.resource.address, message)
        .attribute(&string.path)
        .evidence(format!("{}: {shown}", string.path))
        .cause("the text was read with file(), which does not interpolate, or the placeholder is escaped as $${…}")
        .fix("read it with templatefile() and pass the value in");
    Some(finding)
}

/// What stands in each `${…}` that is a plain reference.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |character: char| character.is_ascii_alphanumeric() || "_-.[]*".contains(character);
    text.split("${").skip(1).filter_map(move |rest| {
        let rest = rest.trim_start();
        let (reference, end) = rest.split_at(rest.find(|character| !is_part(character))?);
        end.starts_with(['}', '"']).then_some(reference).or(end.trim_start().starts_with('}').then_some(reference))
    })
}

/// JavaScript and other templates write `${data.id}` and `${path.name}` too, so the shape must fit.
fn is_terraforms(cx: &Context, reference: &str) -> bool {
    let names: Vec<_> = crate::plan::segments(reference).map(|part| part.name).collect();
    let is_type = |name: &str| {
        let provider = name.split_once('_').map(|(provider, _)| provider);
        provider.is_some_and(|provider| {
            ["aws", "google", "azurerm", "kubernetes", "random"].contains(&provider)
                || cx.plan.configuration.provider_config.values().any(|config| config.name == provider)
        })
    };
    match names[..] {
        ["var" | "local", _, ..] | ["module", _, _, ..] => true,
        ["each", "key" | "value", ..]
        | ["count", "index"]
        | ["path", "module" | "root" | "cwd"]
        | ["terraform", "workspace"] => true,
        ["data", resource_type, _, _, ..] => resource_type.contains('_') || resource_type == "external",
        [resource_type, _, _, ..] => is_type(resource_type),
        _ => false,
    }
}

/// A file that is Terraform code, a template or a page about either is meant to hold placeholders.
fn holds_code(diff: &ResourceDiff) -> bool {
    let after = diff.resource.after();
    let mut names = ["filename", "file", "file_path", "key", "name", "path"]
        .into_iter()
        .filter_map(|name| after.get(name).as_str());
    names.any(|name| CODE_ENDINGS.iter().any(|ending| name.ends_with(ending)))
}
