//! The region that a resource is in, or that a reference points to.

use crate::plan::{ResourceChange, Value};
use crate::rules::Context;

/// A region, and the value that told it. Equal regions compare equal however they are spelt.
#[derive(Clone)]
pub struct Region<'a> {
    name: String,
    source: Value<'a>,
}

impl<'a> Region<'a> {
    /// `West Europe` is `westeurope`, and the zone `europe-west1-b` is in `europe-west1`.
    fn new(text: &str, source: Value<'a>) -> Option<Self> {
        let text = text.rsplit('/').next()?;
        let is_zone_letter = |part: &str| part.len() == 1 && part.chars().all(char::is_alphabetic);
        let region = text.rsplit_once('-').filter(|(_, last)| is_zone_letter(last)).map_or(text, |(region, _)| region);
        let name = region.replace(' ', "").to_lowercase();
        (!name.is_empty() && name != "global").then_some(Self { name, source })
    }

    /// The region that a value names.
    fn named(value: Value<'a>) -> Option<Self> {
        Self::new(&value.as_str()?, value)
    }

    /// The region that is part of an ARN, or of a path such as `projects/P/regions/R/routers/N`.
    pub fn in_reference(value: Value<'a>) -> Option<Self> {
        let text = value.as_str()?;
        let region = match text.strip_prefix("arn:") {
            Some(arn) => arn.split(':').nth(2),
            // An Azure id starts with a slash, and its resource group may have any name.
            None if text.starts_with('/') => None,
            None => text.rsplit('/').nth(2).filter(|_| matches!(text.rsplit('/').nth(3), Some("regions" | "zones"))),
        };
        Self::new(region?, value)
    }

    /// A quick test of whether [`Region::in_reference`] can find anything among these attributes.
    pub fn may_be_in(attributes: Value) -> bool {
        attributes
            .json()
            .is_some_and(|json| ["\"arn:", "regions", "zones"].iter().any(|sign| json.raw().contains(sign)))
    }

    /// The region in a resource's own attributes, after the apply.
    pub fn of(cx: &Context, resource: &'a ResourceChange<'a>) -> Option<Self> {
        let attribute = cx.knowledge.regions.covering(&resource.resource_type).find_map(|row| row.region.as_ref())?;
        Self::named(resource.after().at(attribute))
    }

    /// Whether `name` is this region.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name
    }

    /// For a message.
    pub fn show(&self, cx: &Context) -> &str {
        if cx.can_show(self.source) { &self.name } else { "(sensitive)" }
    }
}

impl PartialEq for Region<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
