//! An Atlantis custom policy check. Atlantis reads the verdict from the text, and shows the text in a
//! `diff` fence, so every line starts with words or a sign of ours.

use std::io::{self, Write};

use super::defuse;
use super::entries;
use crate::report::{Report, Verdict};
use crate::wording::count;

const DETAIL: &str = "\n    ";

/// Not seen, and not a place to break a line.
const WORD_JOINER: char = '\u{2060}';

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let passed = report.verdict == Verdict::Pass;
    let mut print = |text: String| {
        let text = if passed { without_fail(&text) } else { text };
        text.lines().try_for_each(|line| writeln!(out, "{}", defuse(line)))
    };
    let failures = (report.summary.blocking + report.errors.len()).max(1);
    print(if passed { "PASS".to_owned() } else { format!("FAIL: {}", count(failures, "failure")) })?;
    print(entries::overview(report, "\n"))?;
    for error in &report.errors {
        print(format!("\n- could not judge: {error}"))?;
    }
    for entry in entries::list(report) {
        let finding = entry.finding;
        let sign = match finding.blocking {
            true => '-',
            false if finding.is_accepted() => '#',
            false => '!',
        };
        let mut text = format!("\n{sign} {}[{}] {}", finding.severity, finding.rule.id, entry.describe(DETAIL));
        text.extend(finding.location.iter().map(|at| format!("{DETAIL}at: {at}")));
        // Whoever reads this has no plan file to run `--format hcl` on. A pass's text is not fit to paste.
        let blocks = finding.fix.hcl.iter().filter(|_| !passed && !finding.waived);
        text.extend(blocks.flat_map(|line| [DETAIL, line]));
        print(text)?;
    }
    report.notices.iter().try_for_each(|notice| print(format!("\n! notice: {}", notice.message)))
}

/// Older servers fail a check whose text has "fail" anywhere, as `failover` does; newer ones, "1 failure".
fn without_fail(text: &str) -> String {
    let mut broken = String::with_capacity(text.len());
    for piece in text.split_inclusive(['f', 'F']) {
        let completes_fail = piece.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ail"));
        if completes_fail && !broken.is_empty() {
            broken.push(WORD_JOINER);
        }
        broken.push_str(piece);
    }
    broken
}
