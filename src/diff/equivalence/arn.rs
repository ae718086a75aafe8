//! An ARN against the bare id or name of the same object. A bare name is looked up in the resource's
//! own account and region, so the ARN must lie there too.

use super::place::Place;

struct Arn<'a> {
    service: &'a str,
    region: &'a str,
    account: &'a str,
    resource: &'a str,
}

impl<'a> Arn<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.strip_prefix("arn:")?.splitn(5, ':').skip(1);
        Some(Self { service: parts.next()?, region: parts.next()?, account: parts.next()?, resource: parts.next()? })
    }

    /// What the API takes in its place.
    fn short_form(&self) -> Option<&'a str> {
        match self.service {
            "kms" if self.resource.starts_with("alias/") => Some(self.resource),
            "iam" => Some(self.resource.rsplit_once('/')?.1),
            // A secret's ARN ends in six random characters.
            "secretsmanager" => self
                .resource
                .strip_prefix("secret:")?
                .rsplit_once('-')
                .filter(|parts| parts.1.len() == 6)
                .map(|parts| parts.0),
            _ => Some(self.resource.split_once(['/', ':'])?.1),
        }
    }

    /// Whether another account can have an object of this name, and the API would take its ARN.
    fn may_be_foreign(&self) -> bool {
        match self.service {
            "kms" => !self.resource.starts_with("key/"),
            "ecs" | "iam" | "lambda" => false,
            _ => true,
        }
    }
}

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    let (arn, bare) = match (Arn::parse(before), Arn::parse(after)) {
        (Some(arn), None) => (arn, after),
        (None, Some(arn)) => (arn, before),
        _ => return false,
    };
    arn.short_form() == Some(bare) && place.is(|row| &row.arn) && is_at_home(&arn, place)
}

fn is_at_home(arn: &Arn, place: Place) -> bool {
    let own = place.resource.before().get("arn").as_str();
    let own = own.as_deref().and_then(Arn::parse);
    let part = |part: &str| (!part.is_empty()).then(|| part.to_owned());
    let account = own.as_ref().and_then(|own| part(own.account));
    let region = own.and_then(|own| part(own.region));
    let region = region.or_else(|| place.unchanged("region").map(Into::into));
    // The copies of a multi-Region key share their id.
    let needs_region = arn.may_be_foreign() || arn.resource.starts_with("key/mrk-");
    account.map_or(!arn.may_be_foreign(), |account| account == arn.account)
        && (arn.region.is_empty() || region.map_or(!needs_region, |region| region == arn.region))
}
