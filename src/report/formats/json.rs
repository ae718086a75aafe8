//! The JSON report, and the writer that every JSON format uses.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

use super::defuse;

/// Writes one line of JSON that is safe in a CI log.
pub(super) fn write(document: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    document.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, Defusing))?;
    out.write_all(b"\n")
}

struct Defusing;

impl Formatter for Defusing {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        match fragment.as_bytes().contains(&b'#') {
            true => out.write_all(defuse(fragment).as_bytes()),
            false => out.write_all(fragment.as_bytes()),
        }
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        self.write_string_fragment(out, fragment)
    }
}
