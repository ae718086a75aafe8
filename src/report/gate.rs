//! Applies the settings to the findings: severities, waivers, the baseline, and what blocks.

use jiff::civil::Date;

use super::{Finding, LoweredRule, Notice, NoticeKind, PlanSummary, Settings};
use crate::config::Config;
use crate::redact::plain;
use crate::{repository, rules};

/// Marks each finding, and says which waivers have expired or matched nothing.
pub(super) fn judge(findings: &mut [Finding], plans: &[PlanSummary], config: &Config, today: Date) -> Vec<Notice> {
    let mut waiver_used = vec![false; config.waivers.len()];
    let mut allowance_used = vec![false; config.allowed.len()];
    for finding in findings {
        let (rule, address) = (finding.rule.id, finding.address.as_deref().unwrap_or_default());
        for (allowance, used) in config.allowed.iter().zip(&mut allowance_used) {
            if allowance.covers(rule, address) {
                (finding.waiver_reason, *used) = (Some(plain("allowed for this run")), true);
            }
        }
        for (waiver, used) in config.waivers.iter().zip(&mut waiver_used) {
            if !waiver.has_expired(today) && waiver.covers(rule, &finding.plan, address) {
                (finding.waiver_reason, *used) = (Some(plain(&waiver.reason)), true);
            }
        }
        finding.severity = config.rules.get(rule).and_then(|level| level.severity()).unwrap_or(finding.severity);
        finding.waived = finding.waiver_reason.is_some();
        finding.in_baseline = !finding.waived && config.baseline.had(&finding.fingerprint, finding.severity);
        finding.blocking = !finding.is_accepted() && config.fail_on.blocks(finding.severity);
    }

    let notice = |kind, message: String| Notice { kind, message: plain(&message) };
    let mut notices = Vec::new();
    for (waiver, used) in config.waivers.iter().zip(waiver_used) {
        if let Some(last_day) = waiver.expires.filter(|_| waiver.has_expired(today)) {
            notices.push(notice(
                NoticeKind::ExpiredWaiver,
                format!("the waiver of {waiver} expired on {last_day} and no longer applies"),
            ));
        } else if !used && plans.iter().any(|plan| waiver.covers_plan(&plan.name)) {
            notices.push(notice(
                NoticeKind::UnusedWaiver,
                format!("the waiver of {waiver} is unused: it matches no finding"),
            ));
        }
    }
    let unused = config.allowed.iter().zip(allowance_used).filter(|(_, used)| !used && !plans.is_empty());
    notices.extend(unused.map(|(allowance, _)| {
        notice(NoticeKind::UnusedWaiver, format!("--allow {allowance} is unused: it matches no finding"))
    }));
    notices.extend(unused_baseline(plans, config).map(|message| notice(NoticeKind::UnusedBaseline, message)));
    notices
}

fn unused_baseline(plans: &[PlanSummary], config: &Config) -> Option<String> {
    let earlier = config.baseline.plans();
    let (old, new) = (earlier.first()?, &plans.first()?.name);
    let is_shared = plans.iter().any(|plan| earlier.iter().any(|name| **name == *plan.name));
    (!is_shared)
        .then(|| format!("the baseline is unused: it calls its plan `{old}`, and this run `{new}`; --name sets that"))
}

pub(super) fn settings(config: &Config) -> Settings {
    let name = |file: &std::path::PathBuf| plain(&repository::name(file));
    let lowered = rules::all().filter_map(|rule| {
        let level = *config.rules.get(rule.id)?;
        (level.severity() < Some(rule.severity)).then_some(LoweredRule { rule: rule.id, level })
    });
    Settings {
        file: config.file.as_ref().map(name),
        fail_on: config.fail_on,
        lowered_rules: lowered.collect(),
        knowledge_rows: config.knowledge.added_rows().iter().map(|row| plain(row)).collect(),
        allowed: config.allowed.iter().map(|allowance| plain(&allowance.to_string())).collect(),
        baseline: config.baseline.file.as_ref().map(name),
    }
}
