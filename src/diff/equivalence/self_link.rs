//! Google's ways to name one object: a self link in any API version, a relative link, or a bare name
//! in the resource's own project and location.

use super::place::Place;

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    let agree = match (Link::parse(before), Link::parse(after)) {
        (Some(old), Some(new)) => old.path == new.path && old.service.zip(new.service).is_none_or(|(a, b)| a == b),
        (Some(link), None) => link.is_short_for(after, place),
        (None, Some(link)) => link.is_short_for(before, place),
        (None, None) => false,
    };
    agree && place.is(|row| &row.self_link)
}

struct Link<'a> {
    service: Option<&'a str>,
    /// What follows `projects/`.
    path: &'a str,
}

impl<'a> Link<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        if let Some(path) = text.strip_prefix("projects/") {
            return Some(Self { service: None, path });
        }
        let url = text.strip_prefix("https:").unwrap_or(text).strip_prefix("//")?;
        let (api, path) = url.split_once("/projects/")?;
        let mut parts = api.split('/');
        let service = match parts.next()?.strip_suffix(".googleapis.com")? {
            "www" => parts.next()?,
            host => host,
        };
        let is_version = |part: &str| ["v1", "v2", "beta", "alpha"].iter().any(|version| part.starts_with(version));
        // In a storage URL, what precedes `/projects/` is a bucket and a folder.
        (service != "storage" && parts.all(|part| part == service || is_version(part)))
            .then_some(Self { service: Some(service), path })
    }

    fn is_short_for(&self, short: &str, place: Place) -> bool {
        let Some((project, rest)) = self.path.split_once('/') else {
            return false;
        };
        if !rest.ends_with(short) || place.unchanged("project").as_deref() != Some(project) {
            return false;
        }
        let is_own = |attribute, value| place.unchanged(attribute).as_deref() == Some(value);
        let in_own_zone = |region| {
            let zone = place.unchanged("zone").unwrap_or_default();
            zone.rsplit_once('-').is_some_and(|(own, _)| own == region)
        };
        rest == short
            || match rest.split('/').collect::<Vec<_>>()[..] {
                // A bare name may be a public image or a family.
                ["global", "images", _] => false,
                ["global", _, name] | ["topics", name] => name == short,
                ["regions", region, _, name] => name == short && (is_own("region", region) || in_own_zone(region)),
                ["zones", zone, _, name] => name == short && is_own("zone", zone),
                _ => false,
            }
    }
}
