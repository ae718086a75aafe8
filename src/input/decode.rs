//! Bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{InputError, NotAPlan};

/// The largest input that is read.
pub const MAX_INPUT_BYTES: u64 = 2 << 30;

/// Reads a whole stream, up to the limit.
pub fn read_stream(stream: impl Read, expected_bytes: u64) -> Result<Vec<u8>, InputError> {
    if expected_bytes > MAX_INPUT_BYTES {
        return Err(InputError::TooLarge);
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_bytes as usize).map_err(io::Error::from)?;
    match stream.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        0..=MAX_INPUT_BYTES => Ok(bytes),
        _ => Err(InputError::TooLarge),
    }
}

/// Reads a whole file. One past the limit is refused unread.
pub fn read_file(path: &Path) -> Result<Vec<u8>, InputError> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_stream(file, length)
}

/// UTF-8, or what a byte order mark says. Plain UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(NotAPlan::BinaryPlan.into());
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, _, true) => Err(InputError::Encoding),
    }
}
