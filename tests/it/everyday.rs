//! Harmless changes, planned by real Terraform, raise no alarm from any rule.

use planguard::rules::Severity;

use crate::support::{audit_folder, plan_folders};

#[test]
fn no_rule_warns_about_an_everyday_change() {
    let mut alarms = Vec::new();
    for folder in plan_folders("everyday") {
        for with_source in [false, true] {
            let report = audit_folder(&folder, with_source);
            assert!(report.errors.is_empty(), "{:?}", report.errors);
            assert!(!report.changes.is_empty(), "{folder:?} changes nothing");
            let loud = report.findings.iter().filter(|finding| finding.severity > Severity::Info);
            alarms.extend(loud.map(|finding| {
                format!("{folder:?}, source {with_source}: {} at {:?}", finding.rule.id, finding.address)
            }));
        }
    }
    assert!(alarms.is_empty(), "{alarms:#?}");
}

#[test]
fn the_plans_hold_at_least_twenty_changes() {
    let described = |folder: std::path::PathBuf| {
        let configuration = std::fs::read_to_string(folder.join("after/main.tf")).unwrap();
        configuration.matches("# Change: ").count()
    };
    let changes: usize = plan_folders("everyday").into_iter().map(described).sum();
    assert!(changes >= 20, "{changes}");
}
