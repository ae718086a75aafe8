//! Accepting a finding: for good in the file, or for one run with `--allow`.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use wildmatch::WildMatch;

use super::file::RuleId;
use crate::rules::{self, UnknownRule};

/// Accepts one rule's findings on some addresses.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The rule's id.
    rule: RuleId,
    /// The finding's address. `*` matches any text and `?` one character; all else matches as typed.
    /// A finding about the whole plan is matched by `*`.
    address: Glob,
    /// The plan's name, with the same wildcards. Without it, the waiver holds for every plan.
    plan: Option<Glob>,
    /// Why the finding is acceptable. Reports show it.
    #[serde(deserialize_with = "some_text")]
    #[schemars(with = "String", length(min = 1))]
    pub reason: String,
    /// The last day on which the waiver holds, in UTC, such as 2027-06-30.
    #[serde(default, deserialize_with = "date")]
    #[schemars(with = "Option<String>", skip_serializing_if = "Option::is_none")]
    pub expires: Option<Date>,
}

/// `--allow RULE[:ADDRESS]`.
#[derive(Clone, Debug)]
pub struct Allowance {
    rule: &'static str,
    address: Option<Glob>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline)]
struct Glob(#[schemars(with = "String")] WildMatch);

impl From<String> for Glob {
    fn from(pattern: String) -> Self {
        Self(WildMatch::new(&pattern))
    }
}

impl Waiver {
    /// Whether it is meant for the plan with this name.
    pub fn covers_plan(&self, name: &str) -> bool {
        self.plan.as_ref().is_none_or(|glob| glob.0.matches(name))
    }

    /// Whether it is meant for this finding.
    pub fn covers(&self, rule: &str, plan: &str, address: &str) -> bool {
        self.rule.0 == rule && self.address.0.matches(address) && self.covers_plan(plan)
    }

    /// Whether its last day has passed.
    pub fn has_expired(&self, today: Date) -> bool {
        self.expires.is_some_and(|last_day| last_day < today)
    }
}

impl fmt::Display for Waiver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.rule.0, self.address.0)?;
        self.plan.iter().try_for_each(|plan| write!(f, " in {}", plan.0))
    }
}

impl Allowance {
    /// Whether it is meant for this finding.
    pub fn covers(&self, rule: &str, address: &str) -> bool {
        self.rule == rule && self.address.as_ref().is_none_or(|glob| glob.0.matches(address))
    }
}

impl FromStr for Allowance {
    type Err = UnknownRule;

    fn from_str(text: &str) -> Result<Self, UnknownRule> {
        let (rule, address) = text.split_once(':').map_or((text, None), |(rule, address)| (rule, Some(address)));
        Ok(Self { rule: rules::find(rule)?.id, address: address.map(|glob| glob.to_owned().into()) })
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rule)?;
        self.address.iter().try_for_each(|address| write!(f, ":{}", address.0))
    }
}

fn some_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = Some(String::deserialize(deserializer)?).filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| de::Error::custom("a waiver needs a reason"))
}

/// A TOML date, or the same in quotes.
fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    text.parse().map(Some).map_err(|_| de::Error::custom("`expires` must be a date such as 2027-06-30"))
}
