//! The formats for CI services: their contracts, their limits, and that plan text stays text.

mod contracts;
mod hostile;
pub mod inert;
mod markdown;
pub mod plans;
mod sample;
mod schemas;

use planguard::Format;

const FORMATS: [Format; 7] =
    [Format::Markdown, Format::Github, Format::Sarif, Format::Gitlab, Format::Junit, Format::Atlantis, Format::Hcl];
