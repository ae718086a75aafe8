//! Bytes to text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::MmapMut;
use positioned_io::{RandomAccessFile, ReadAt};
use rayon::prelude::*;

use super::{InputError, NotAPlan};

/// The largest input that is read.
pub const MAX_INPUT_BYTES: u64 = 2 << 30;

/// Filling fresh memory is what reading costs, so a larger file is read in parts, on all cores.
const PART_BYTES: usize = 8 << 20;

pub(crate) const GZIP_START: &[u8] = b"\x1f\x8b";

/// What was read, in whichever memory suits its size.
pub type Bytes = Box<dyn Deref<Target = [u8]> + Send + Sync>;

/// Reads a whole stream, up to the limit.
pub fn read_stream(stream: impl Read) -> Result<Bytes, InputError> {
    read_into(Vec::new(), stream)
}

fn read_into(mut bytes: Vec<u8>, stream: impl Read) -> Result<Bytes, InputError> {
    match stream.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        0..=MAX_INPUT_BYTES => Ok(Box::new(bytes)),
        _ => Err(InputError::TooLarge),
    }
}

/// Reads a whole file. One past the limit is refused unread.
pub fn read_file(path: &Path) -> Result<Bytes, InputError> {
    let file = File::open(path)?;
    match file.metadata()?.len() {
        length if length > MAX_INPUT_BYTES => Err(InputError::TooLarge),
        length if length > PART_BYTES as u64 => Ok(Box::new(read_parts(file, length as usize)?)),
        length => read_into(Vec::with_capacity(length as usize), file),
    }
}

fn read_parts(file: File, length: usize) -> io::Result<MmapMut> {
    let mut bytes = MmapMut::map_anon(length)?;
    // Only a hint: it saves a page fault for every 4 KiB.
    #[cfg(target_os = "linux")]
    let _ = bytes.advise(memmap2::Advice::HugePage);
    let (file, parts) = (RandomAccessFile::try_new(file)?, bytes.par_chunks_mut(PART_BYTES).enumerate());
    parts.try_for_each(|(at, part)| file.read_exact_at((at * PART_BYTES) as u64, part))?;
    Ok(bytes)
}

/// UTF-8, or what a byte order mark says, gzipped or not. Plain UTF-8 is not copied.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(InputError::TooLarge);
    }
    if bytes.starts_with(GZIP_START) {
        return Ok(Cow::Owned(text(&read_stream(flate2::read::MultiGzDecoder::new(bytes))?)?.into_owned()));
    }
    text(bytes)
}

fn text(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(NotAPlan::BinaryPlan.into());
    }
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, _, true) => Err(InputError::Encoding),
    }
}
