//! Text inside base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::tree::MAX_BYTES;

/// Shorter strings are base64 only by chance.
const MIN_BYTES: usize = 8;

pub(super) fn bytes(text: &str) -> Option<Vec<u8>> {
    let plausible = text.len().is_multiple_of(4) && (MIN_BYTES..=MAX_BYTES).contains(&text.len());
    plausible.then(|| STANDARD.decode(text).ok()).flatten()
}

pub(super) fn base64(text: &str) -> Option<String> {
    String::from_utf8(bytes(text)?).ok()
}
