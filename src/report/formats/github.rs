//! The `github` format.

use std::io::{self, Write};

use crate::report::Report;

pub(super) fn write(_report: &Report, _out: &mut impl Write) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
