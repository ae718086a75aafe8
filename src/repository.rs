//! Paths as reports name them: from the root of the git repository.

use std::path::{Path, PathBuf};

use itertools::Itertools;

/// `path` with its links resolved, or as given if it does not exist.
pub fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The nearest folder at or above the absolute `path` that has a `.git`.
pub fn root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// `path` from its repository's root, with `/`. `None` if it is in none, or does not exist.
pub fn relative(path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    Some(with_slashes(path.strip_prefix(root(&path)?).ok()?))
}

/// A path with `/` between its parts on every system; `.` if it is empty.
pub fn with_slashes(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != std::path::Component::CurDir);
    let text = parts.map(|part| part.as_os_str().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "")).join("/");
    if text.is_empty() { ".".to_owned() } else { text }
}

/// `path` from its repository's root, or as given if it is in none.
pub fn name(path: &Path) -> String {
    relative(path).unwrap_or_else(|| with_slashes(path))
}
