//! The `moved`, `removed` and `import` blocks that fix findings, ready to append to a `.tf` file.

use std::io::{self, Write};

use itertools::Itertools;

use super::defuse;
use crate::report::Report;

pub(super) fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let fixable = (report.findings.iter())
        .filter(|finding| !finding.waived && !finding.fix.hcl.is_empty())
        .unique_by(|finding| (&finding.plan, &finding.fix.hcl))
        .sorted_by_key(|finding| &finding.plan);
    for finding in fixable {
        // The blank line also ends a last line that the file left open.
        write!(out, "\n# {}", finding.rule.id)?;
        if report.plans.len() > 1 {
            write!(out, " in {}", defuse(&finding.plan))?;
        }
        writeln!(out)?;
        finding.fix.hcl.iter().try_for_each(|line| writeln!(out, "{}", defuse(line)))?;
    }
    Ok(())
}
