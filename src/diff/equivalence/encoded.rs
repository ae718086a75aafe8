//! Text inside base64.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::GzDecoder;

use super::tree::MAX_BYTES;

/// Shorter strings are base64 only by chance.
const MIN_BYTES: usize = 8;

fn bytes(text: &str) -> Option<Vec<u8>> {
    let plausible = text.len().is_multiple_of(4) && (MIN_BYTES..=MAX_BYTES).contains(&text.len());
    plausible.then(|| STANDARD.decode(text).ok()).flatten()
}

pub(super) fn base64(text: &str) -> Option<String> {
    String::from_utf8(bytes(text)?).ok()
}

/// The text in base64, which may be gzipped too.
pub fn unpacked(text: &str) -> Option<String> {
    let bytes = bytes(text)?;
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return String::from_utf8(bytes).ok();
    }
    let mut text = String::new();
    let mut bounded = GzDecoder::new(&bytes[..]).take(MAX_BYTES as u64);
    (bounded.read_to_string(&mut text).ok()? < MAX_BYTES).then_some(text)
}
