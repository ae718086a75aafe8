//! SARIF and GitLab reports against the published schemas, which are not ours to distribute.

use std::path::PathBuf;

use planguard::Format;
use serde_json::Value;

use super::plans::HOSTILE;
use super::{hostile, sample};
use crate::support::{self, render};

fn validator(file: &str) -> jsonschema::Validator {
    let folder = PathBuf::from(std::env::var_os("PLANGUARD_SCHEMAS").expect("PLANGUARD_SCHEMAS names no folder"));
    let schema = serde_json::from_slice(&std::fs::read(folder.join(file)).unwrap()).unwrap();
    jsonschema::options().should_validate_formats(true).build(&schema).unwrap()
}

#[test]
#[ignore = "needs PLANGUARD_SCHEMAS: a folder with sarif-schema-2.1.0.json and gitlab-codeclimate.json"]
fn every_report_fits_the_published_schemas() {
    let (sarif, gitlab_issue) = (validator("sarif-schema-2.1.0.json"), validator("gitlab-codeclimate.json"));
    let folders = support::plan_folders("cases");
    let cases = folders.iter().flat_map(|folder| [false, true].map(|source| support::audit_folder(folder, source)));
    let constructed =
        HOSTILE.iter().map(|text| hostile::report_holding(text)).chain([sample::report(), support::audit("")]);
    for report in cases.chain(constructed) {
        let parsed = |format| serde_json::from_str::<Value>(&render(&report, format)).unwrap();
        sarif.validate(&parsed(Format::Sarif)).unwrap();
        for issue in parsed(Format::Gitlab).as_array().unwrap() {
            gitlab_issue.validate(issue).unwrap();
        }
    }
}
