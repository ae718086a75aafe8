//! YAML that holds the same data. Much text parses as YAML by accident (Markdown, Python, prose), so
//! the place must say that it is YAML, or the text must look like nothing else.

use super::place::Place;
use super::yaml_parse::{self, Node, Stream};

/// What the place says of the text.
enum Evidence {
    Yaml,
    OtherFormat,
    Nothing,
}

const OTHER_EXTENSIONS: &[&str] = &[
    "bash",
    "bat",
    "cfg",
    "conf",
    "css",
    "csv",
    "env",
    "hcl",
    "htm",
    "html",
    "ini",
    "j2",
    "js",
    "json",
    "lua",
    "markdown",
    "md",
    "mk",
    "php",
    "properties",
    "ps1",
    "py",
    "rb",
    "rst",
    "sh",
    "sls",
    "sql",
    "tf",
    "toml",
    "ts",
    "txt",
    "xml",
];

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    let may_be_yaml = |text: &str| text.contains(':') || text.contains("- ");
    let is_one_word = |text: &str| !text.contains([' ', '\n', '{']);
    if [before, after].iter().any(|text| !may_be_yaml(text) || is_one_word(text)) {
        return false;
    }
    if header(before) != header(after) || is_template(before) || is_template(after) {
        return false;
    }
    let Some((old, new)) = yaml_parse::read(before).and_then(|old| Some((old, yaml_parse::read(after)?))) else {
        return false;
    };
    old.documents == new.documents
        && match evidence(place) {
            Evidence::Yaml => true,
            Evidence::OtherFormat => false,
            Evidence::Nothing => is_unmistakable(before, &old) && is_unmistakable(after, &new),
        }
}

/// A first line that YAML takes for a comment and a program for its format: `#!`, `#cloud-config`.
fn header(text: &str) -> Option<&str> {
    let line = text.split('\n').next()?;
    let word = line.strip_prefix('#')?;
    let is_directive = word.starts_with(|first: char| first == '!' || first.is_ascii_lowercase());
    (is_directive || word.trim_start().starts_with('@')).then_some(line)
}

/// Jinja, Go templates, ytt and Flux read the text, comments included, before it is YAML.
fn is_template(text: &str) -> bool {
    let in_comment = |line: &str| line.trim_start().starts_with('#') && line.contains("{{");
    ["{%", "#@", "## template:", "$imagepolicy"].iter().any(|sign| text.contains(sign)) || text.lines().any(in_comment)
}

fn evidence(place: Place) -> Evidence {
    if place.is(|row| &row.yaml) {
        return Evidence::Yaml;
    }
    let file = match place.path.last() {
        Some(key) if key.may_be_key => Some(key.text.into()),
        _ => (place.rows.iter()).find_map(|row| place.unchanged(row.file_name.as_ref()?)),
    };
    let file = file.unwrap_or_default().to_ascii_lowercase();
    match file.rsplit_once('.') {
        Some((_, "yaml" | "yml")) => Evidence::Yaml,
        Some((_, extension)) if OTHER_EXTENSIONS.contains(&extension) => Evidence::OtherFormat,
        _ if file.ends_with("makefile") => Evidence::OtherFormat,
        _ => Evidence::Nothing,
    }
}

/// Block style, on lines of its own, with keys that are names. JSON does not count: its reader may know no YAML.
fn is_unmistakable(text: &str, stream: &Stream) -> bool {
    text.contains('\n')
        && !text.starts_with("#!")
        && !text.trim_start().starts_with(['{', '['])
        && !stream.reads_like_prose
        && stream.documents.iter().all(has_mapping)
}

fn has_mapping(node: &Node) -> bool {
    match node {
        Node::Mapping(_) => true,
        Node::Sequence(items) => items.iter().any(has_mapping),
        _ => false,
    }
}
