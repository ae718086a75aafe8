use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind, packed};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use foldhash::HashMap;
use sha2::Digest;

use crate::analysis::archives::{self, Archive};
use crate::analysis::written_strings::{Written, changed_strings};
use crate::diff::ResourceDiff;
use crate::json::Json;
use crate::plan::ResourceChange;
use crate::rules::{Context, Finding, Message, Role, Rule, Severity, message};

pub(super) const RULE: Rule = Rule {
    id: "empty-digest",
    severity: Severity::Error,
    role: Role::Standalone,
    summary: "a hash becomes that of zero bytes, or of a zip with no entries",
    explanation: include_str!("empty_digest.md"),
    check,
};

const ARCHIVE_ENDINGS: &[&str] =
    &[".zip", ".jar", ".war", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".whl", ".nupkg"];
const FILE_ATTRIBUTES: &[&str] = &["filename", "source", "key", "name", "s3_key", "source_path", "zip_deploy_file"];
const CODE_HASHES: &[&str] = &["source_code_hash", "code_sha256"];

#[derive(Clone, Copy, PartialEq)]
enum Content {
    ZeroBytes,
    ZipWithoutEntries,
}

struct EmptyDigests {
    spellings: Vec<String>,
    /// The search of [`MATCHER`], many times faster, on processors that have the instructions for it.
    sieve: Option<packed::Searcher>,
    kinds: Vec<(&'static str, Content)>,
}

static EMPTY: LazyLock<EmptyDigests> = LazyLock::new(|| {
    // An empty zip is its end record alone: the signature and 18 zero bytes.
    let empty_zip = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    let (mut spellings, mut kinds) = (Vec::new(), Vec::new());
    for (content, bytes) in [(Content::ZeroBytes, &[][..]), (Content::ZipWithoutEntries, &empty_zip)] {
        let digests = [
            ("MD5", md5::Md5::digest(bytes).to_vec()),
            ("SHA-1", sha1::Sha1::digest(bytes).to_vec()),
            ("SHA-256", sha2::Sha256::digest(bytes).to_vec()),
            ("SHA-512", sha2::Sha512::digest(bytes).to_vec()),
        ];
        for (algorithm, digest) in digests {
            spellings.extend([
                hex::encode(&digest),
                hex::encode_upper(&digest),
                BASE64_STANDARD_NO_PAD.encode(&digest),
            ]);
            kinds.resize(spellings.len(), (algorithm, content));
        }
    }
    EmptyDigests { sieve: packed::Searcher::new(&spellings), spellings, kinds }
});

/// Most plans never get past the sieve.
static MATCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let mut builder = AhoCorasick::builder();
    builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).match_kind(MatchKind::LeftmostFirst);
    builder.build(&EMPTY.spellings).expect("a few short patterns always fit")
});

fn check(cx: &Context) -> Vec<Finding> {
    let may_match = |json: Json| EMPTY.sieve.as_ref().is_none_or(|sieve| sieve.find(json.raw()).is_some());
    let suspects: Vec<_> = cx
        .diffs
        .iter()
        .flat_map(|diff| changed_strings(diff, &may_match).into_iter().map(move |string| (diff, string)))
        .collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let groups = archives::by_output_path(cx);
    let mut group_of_digest = HashMap::default();
    for group in groups.values() {
        group_of_digest.extend(group.iter().flat_map(Archive::digests).map(|digest| (digest, &group[..])));
    }
    let mut findings: Vec<_> = suspects
        .iter()
        .filter_map(|(diff, string)| {
            let group = group_of_digest.get(&string.after.as_str()?).copied();
            finding(cx, diff, string, group.unwrap_or_default())
        })
        .collect();
    findings.dedup_by(|later, first| later.address == first.address);
    findings
}

/// `archives` are those that write the file which the digest came from, if that is known.
fn finding(cx: &Context, diff: &ResourceDiff, string: &Written, archives: &[Archive]) -> Option<Finding> {
    let kind_in = |text: &str| Some(EMPTY.kinds[MATCHER.find(text)?.pattern().as_usize()]);
    let (algorithm, content) = kind_in(&string.after.as_str()?)?;
    let was_empty = string.before.as_str().and_then(|old| kind_in(&old)).is_some_and(|(_, old)| old == content);
    let is_unintended = || {
        let had_value = !string.before.is_blank() && !is_emptied_on_purpose(diff.resource);
        had_value || !archives.is_empty() || CODE_HASHES.contains(&string.path.attribute()) || is_archive(diff.resource)
    };
    if was_empty || (content == Content::ZeroBytes && !is_unintended()) {
        return None;
    }
    let what = match content {
        Content::ZeroBytes => "zero bytes",
        Content::ZipWithoutEntries => "a zip with no entries",
    };
    let old = if string.before.is_absent() { Message::default() } else { message!("{} -> ", cx.quote(string.before)) };
    let finding = Finding::new(Severity::Error, &diff.resource.address, "the file behind the hash was read as empty")
        .attribute(&string.path)
        .evidence(message!(
            "{}: {old}{}  ({algorithm} of {what})",
            string.path,
            cx.quote(string.after),
            old,
            algorithm,
            what
        ));
    Some(match archives {
        [first, _, ..] => finding
            .cause(message!(
                "{} archives write {} at the same time",
                archives.len(),
                cx.quote(first.values.get("output_path"))
            ))
            .fix("give each its own output_path, then plan again; -parallelism=1 only hides the race"),
        _ => finding
            .cause("the build step wrote an empty file, or had not finished when the plan read it")
            .fix("build the file before planning and check that it has content, then plan again"),
    })
}

fn is_archive(resource: &ResourceChange) -> bool {
    let mut names = FILE_ATTRIBUTES.iter().filter_map(|attribute| resource.after().get(attribute).as_str());
    names.any(|name| ARCHIVE_ENDINGS.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending)))
}

/// The content is given in the configuration itself, so no file was misread.
fn is_emptied_on_purpose(resource: &ResourceChange) -> bool {
    let (before, after) = (resource.before(), resource.after());
    ["content", "content_base64", "source_content"]
        .iter()
        .any(|name| after.get(name).is_blank() && !before.get(name).is_blank())
        && after.get("source").is_blank()
}
