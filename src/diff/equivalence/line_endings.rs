//! Text that differs only in its line endings. This is no equivalence: CRLF stops a shell script.

use std::io::Read;

use flate2::read::GzDecoder;
use itertools::Itertools;

use super::encoded;
use super::tree::MAX_BYTES;
use crate::json::{Json, Kind};

/// The line ending that a text changes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum LineEnding {
    Lf,
    Crlf,
}

impl LineEnding {
    /// The new ending, if nothing else differs. Base64 and the gzip inside it are decoded first.
    /// The members of a map are compared one by one, since a sensitive map changes as a whole.
    pub fn changed(before: Json, after: Json) -> Option<Self> {
        if before.kind() == Kind::Object {
            let members = before
                .sorted_entries()
                .into_iter()
                .zip_longest(after.sorted_entries());
            let mut endings = members
                .filter(|pair| pair.as_ref().both().is_none_or(|(old, new)| old != new))
                .map(|pair| {
                    let (old, new) = pair.both().filter(|(old, new)| old.0 == new.0)?;
                    Self::changed(old.1, new.1)
                });
            return endings.fold_options(None, |found, ending| found.max(Some(ending)))?;
        }
        let (before, after) = (before.as_str()?, after.as_str()?);
        Self::of_text(&before, &after)
            .or_else(|| Self::of_text(&unpacked(&before)?, &unpacked(&after)?))
    }

    fn of_text(before: &str, after: &str) -> Option<Self> {
        only(before, after).then_some(if after.len() < before.len() {
            Self::Lf
        } else {
            Self::Crlf
        })
    }
}

pub(super) fn only(before: &str, after: &str) -> bool {
    (before.contains('\r') || after.contains('\r'))
        && before != after
        && before.replace("\r\n", "\n") == after.replace("\r\n", "\n")
}

fn unpacked(text: &str) -> Option<String> {
    let bytes = encoded::bytes(text)?;
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return String::from_utf8(bytes).ok();
    }
    let mut text = String::new();
    let mut bounded = GzDecoder::new(&bytes[..]).take(MAX_BYTES as u64);
    (bounded.read_to_string(&mut text).ok()? < MAX_BYTES).then_some(text)
}
