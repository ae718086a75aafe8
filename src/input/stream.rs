//! The stream of `terraform plan -json`, which is the only record of a failure before 1.4.

use serde::Deserialize;

use super::{InputError, NotAPlan};
use crate::plan::{Diagnostic, Plan};

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "@module")]
    _module: serde::de::IgnoredAny,
    terraform: Option<String>,
    tofu: Option<String>,
    diagnostic: Option<Diagnostic>,
}

/// An errored plan with the stream's errors and nothing else.
pub(super) fn read(text: &str) -> Result<Plan<'static>, InputError> {
    let mut plan = Plan { errored: Some(true), ..Plan::default() };
    for message in serde_json::Deserializer::from_str(text).into_iter::<Message>() {
        let message = message.map_err(|_| NotAPlan::PlanStream)?;
        plan.terraform_version = plan.terraform_version.or(message.terraform).or(message.tofu);
        plan.diagnostics.extend(message.diagnostic.filter(|diagnostic| diagnostic.severity == "error"));
    }
    if plan.diagnostics.is_empty() { Err(NotAPlan::PlanStream.into()) } else { Ok(plan) }
}
