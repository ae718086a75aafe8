//! Reads and parses a module's directory, within limits that no real module comes near.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::module::{Declaration, Module};
use super::{json_syntax, native};

const MAX_MODULE_BYTES: u64 = 32 << 20;
/// The parser recurses, with large frames, up to its own limit on nesting.
const PARSER_STACK: usize = 32 << 20;
/// The parser backtracks: some malformed expressions take it time exponential in their depth.
const PARSER_PATIENCE: Duration = Duration::from_secs(2);
const PARSER_PATIENCE_PER_BYTE: Duration = Duration::from_micros(4);
const BYTES_PER_THREAD: usize = 32 << 10;

/// OpenTofu reads `x.tofu` in place of `x.tf`. Terraform ignores it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Dialect {
    Terraform,
    OpenTofu,
}

/// Why a module's source is not used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unusable {
    #[error("it holds no configuration files")]
    NoFiles,
    #[error("{0} cannot be read")]
    Unreadable(String),
    #[error("{0} does not parse")]
    Unparsable(String),
    #[error("it takes too long to parse")]
    TooSlow,
    #[error("it declares a name twice")]
    Duplicate,
    #[error("{0} is in the plan but not in the source")]
    Missing(String),
    #[error("{0} is in the source but not in the plan")]
    Extra(String),
    #[error("{0} has changed since the plan was made")]
    Changed(String),
}

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) overrides: bool,
    text: Arc<String>,
    line_ends: OnceLock<Vec<usize>>,
}

impl File {
    /// Both count from 1, the column in characters.
    pub(super) fn line_and_column(&self, offset: usize) -> Option<(usize, usize)> {
        let ends = self.line_ends.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        let line = ends.partition_point(|end| *end < offset);
        let start = line.checked_sub(1).and_then(|above| ends.get(above)).map_or(0, |end| end + 1);
        Some((line + 1, self.text.get(start..offset)?.chars().count() + 1))
    }
}

/// The text of a regular file of at most `limit` bytes, without its byte order mark.
pub(super) fn read_text(path: &Path, limit: u64) -> Option<String> {
    // Opening a FIFO would wait for a writer.
    let size = fs::metadata(path).ok().filter(|about| about.is_file() && about.len() <= limit)?.len();
    let mut text = String::with_capacity(usize::try_from(size).ok()?);
    fs::File::open(path).ok()?.take(size).read_to_string(&mut text).ok()?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Some(text)
}

pub(super) fn read_module(directory: &Path, dialect: Dialect) -> Result<Module, Unusable> {
    let mut budget = MAX_MODULE_BYTES;
    let mut files = Vec::new();
    for (overrides, name) in file_names(directory, dialect) {
        let path = directory.join(&name);
        let Some(text) = read_text(&path, budget) else {
            if path.is_dir() {
                continue;
            }
            return Err(Unusable::Unreadable(name));
        };
        budget = budget.saturating_sub(text.len() as u64);
        files.push(File { path, overrides, text: Arc::new(text), line_ends: OnceLock::new() });
    }
    if files.is_empty() {
        return Err(Unusable::NoFiles);
    }
    let declarations = parse(&files)?;
    Module::assemble(files, declarations).ok_or(Unusable::Duplicate)
}

/// Each configuration file and whether it is an override file, in the order of loading.
fn file_names(directory: &Path, dialect: Dialect) -> Vec<(bool, String)> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let names: foldhash::HashSet<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let loaded = |name: &String| {
        let (native, json) = name.strip_suffix(".json").map_or((name.as_str(), ""), |rest| (rest, ".json"));
        let (stem, extension) = native.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
        let wanted = match (extension, dialect) {
            ("tf", Dialect::Terraform) | ("tofu", Dialect::OpenTofu) => true,
            ("tf", Dialect::OpenTofu) => !names.contains(&format!("{stem}.tofu{json}")),
            _ => false,
        };
        wanted.then(|| (stem == "override" || stem.ends_with("_override"), name.clone()))
    };
    let mut found: Vec<_> = names.iter().filter_map(loaded).collect();
    found.sort();
    found
}

/// Parses on threads of its own: they have room to recurse, rayon workers can wait for them,
/// and one that does not finish can be left behind.
fn parse(files: &[File]) -> Result<Vec<Vec<Declaration>>, Unusable> {
    let is_json = |file: &File| file.path.extension().is_some_and(|extension| extension == "json");
    let texts: Arc<[_]> = files.iter().map(|file| (Arc::clone(&file.text), is_json(file))).collect();
    let bytes: usize = files.iter().map(|file| file.text.len()).sum();
    let wanted = (bytes / BYTES_PER_THREAD).clamp(1, files.len().max(1));
    let next = Arc::new(AtomicUsize::new(0));
    let (sender, receiver) = mpsc::channel();
    for _ in 0..wanted.min(rayon::current_num_threads()) {
        let (texts, next, sender) = (Arc::clone(&texts), Arc::clone(&next), sender.clone());
        let work = move || {
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let parsed = claimed.map_while(|index| {
                let (text, json) = texts.get(index)?;
                let read = if *json { json_syntax::declarations } else { native::declarations };
                Some((index, read(text, index)))
            });
            sender.send(parsed.collect::<Vec<_>>())
        };
        // The files of a thread that does not start fall to the others, or are missed below.
        drop(thread::Builder::new().stack_size(PARSER_STACK).spawn(work));
    }
    drop(sender);

    let patience = PARSER_PATIENCE + PARSER_PATIENCE_PER_BYTE * u32::try_from(bytes).unwrap_or(u32::MAX);
    let started = Instant::now();
    let mut parsed = std::collections::BTreeMap::new();
    while parsed.len() < files.len() {
        match receiver.recv_timeout(patience.saturating_sub(started.elapsed())) {
            Ok(batch) => parsed.extend(batch),
            Err(mpsc::RecvTimeoutError::Timeout) => return Err(Unusable::TooSlow),
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    let name = |file: &File| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let of_file = |(index, file)| parsed.remove(&index).flatten().ok_or_else(|| Unusable::Unparsable(name(file)));
    files.iter().enumerate().map(of_file).collect()
}

/// Runs the parser on one small text, under the same guards as [`parse`].
pub(super) fn within_patience<T: Send + 'static>(work: impl FnOnce() -> Option<T> + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().stack_size(PARSER_STACK).spawn(move || drop(sender.send(work()))).ok()?;
    receiver.recv_timeout(PARSER_PATIENCE).ok()?
}

pub(super) fn has_tofu_files(directory: &Path) -> bool {
    let is_tofu = |name: &str| name.ends_with(".tofu") || name.ends_with(".tofu.json");
    let mut entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries.any(|entry| entry.file_name().to_str().is_some_and(is_tofu))
}
