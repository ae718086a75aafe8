//! `--baseline`: the warnings and infos that an earlier JSON report had.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::Deserialize;

use super::{ConfigError, read_text};
use crate::rules::Severity;

/// An earlier report's findings.
#[derive(Debug, Default)]
pub struct Baseline {
    /// The report that they came from.
    pub file: Option<PathBuf>,
    severities: HashMap<String, Severity>,
    plans: Vec<String>,
}

/// Only what every version of the report has.
#[derive(Deserialize)]
struct EarlierReport {
    #[serde(rename = "schema_version")]
    _schema_version: u32,
    findings: Vec<EarlierFinding>,
    #[serde(default)]
    plans: Vec<EarlierPlan>,
}

#[derive(Deserialize)]
struct EarlierPlan {
    name: String,
}

#[derive(Deserialize)]
struct EarlierFinding {
    fingerprint: String,
    severity: Severity,
    #[serde(default)]
    waived: bool,
}

impl Baseline {
    /// Reads a report written by `--format json`.
    pub fn load(file: &Path) -> Result<Self, ConfigError> {
        let report: EarlierReport = serde_json::from_str(&read_text(file)?).map_err(|_| {
            ConfigError::new(file, "a baseline must be a whole report written by `planguard --format json`")
        })?;
        // A finding that a waiver covered comes back when the waiver ends.
        let known = report.findings.into_iter().filter(|finding| !finding.waived);
        let severities = known.map(|finding| (finding.fingerprint, finding.severity)).collect();
        let plans = report.plans.into_iter().map(|plan| plan.name).collect();
        Ok(Self { file: Some(file.to_owned()), severities, plans })
    }

    /// The names of the plans that it was made from.
    pub fn plans(&self) -> &[String] {
        &self.plans
    }

    /// Whether a finding is old news: not an error, and no worse than it was.
    pub fn had(&self, fingerprint: &str, severity: Severity) -> bool {
        severity < Severity::Error && self.severities.get(fingerprint).is_some_and(|&was| was >= severity)
    }
}
