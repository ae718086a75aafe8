//! planguard as a library: `cargo run --example audit -- examples/empty-archive/plan.json`

use std::error::Error;
use std::io::{Write, stdout};
use std::process::ExitCode;

use planguard::{Options, Stack, audit};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("name a file written by `terraform show -json`")?;
    let report = audit(&std::fs::read(&file)?, &Stack::named(file), &Options::default());

    let mut out = stdout().lock();
    for finding in report.findings.iter().filter(|finding| finding.blocking) {
        let address = finding.address.as_deref().unwrap_or("the plan");
        writeln!(out, "{address}: {} ({})", finding.message, finding.rule.id)?;
    }
    for error in &report.errors {
        writeln!(out, "{error}")?;
    }
    writeln!(out, "{}", report.verdict_line())?;
    Ok(ExitCode::from(report.verdict.exit_code()))
}
