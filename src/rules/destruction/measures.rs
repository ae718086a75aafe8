//! How big a value is, by each measure that a limit can use.

use ipnet::Ipv4Net;

use crate::json::Kind;
use crate::knowledge::limits::Measure;
use crate::plan::Value;

/// The least that `value` will measure: unknown parts count for nothing.
pub fn size(value: Value, measure: Measure) -> usize {
    let text = || value.as_str().unwrap_or_default();
    let entries = || value.entries().into_iter().filter(|(_, value)| !value.is_null());
    let texts = || entries().filter_map(|(_, value)| value.as_str());
    match measure {
        Measure::Characters => text().chars().count(),
        Measure::Bytes => text().len(),
        Measure::Policy => text().chars().filter(|c| !c.is_whitespace()).count(),
        Measure::Base64 => text().bytes().filter(|&byte| byte != b'=' && !byte.is_ascii_whitespace()).count() * 3 / 4,
        Measure::Json => {
            let quoted = |text: &str| serde_json::Value::from(text).to_string().len();
            // Each member has a colon, and a comma or the closing brace.
            1 + entries()
                .map(|(key, value)| quoted(&key) + quoted(&value.as_str().unwrap_or_default()) + 2)
                .sum::<usize>()
        }
        Measure::Items if value.kind() == Some(Kind::Array) => value.items().len(),
        Measure::Items => entries().count(),
        Measure::Key => entries().map(|(key, _)| key.chars().count()).max().unwrap_or(0),
        Measure::Value => texts().map(|text| text.chars().count()).max().unwrap_or(0),
        Measure::ValueBytes => texts().map(|text| text.len()).sum(),
        Measure::PrefixLength => match value.kind() {
            Some(Kind::Array) => value.items().into_iter().map(|range| size(range, measure)).max().unwrap_or(0),
            _ => text().parse().map_or(0, |range: Ipv4Net| range.prefix_len().into()),
        },
        Measure::Resources => 1,
    }
}

/// A quick test that spares most values from being measured: none is bigger than its JSON text.
pub fn may_exceed(value: Value, measure: Measure, limit: usize) -> bool {
    let Some(json) = value.json() else {
        return false;
    };
    let shortest_unit = match (measure, json.kind()) {
        (Measure::PrefixLength, _) => return true,
        (Measure::Items, Kind::Object) => r#""":0,"#.len(),
        _ => 1,
    };
    value.has_unknown() || json.raw().len() / shortest_unit > limit
}

/// `size` with its unit, to follow "has".
pub fn describe(size: usize, measure: Measure) -> String {
    match measure {
        Measure::Characters => format!("{size} characters"),
        Measure::Bytes | Measure::ValueBytes => format!("{size} bytes"),
        Measure::Policy => format!("{size} characters besides white space"),
        Measure::Base64 => format!("{size} bytes once decoded"),
        Measure::Json => format!("{size} bytes as JSON"),
        Measure::Items => format!("{size} entries"),
        Measure::Key => format!("a key of {size} characters"),
        Measure::Value => format!("a value of {size} characters"),
        Measure::PrefixLength => format!("a prefix length of {size}"),
        Measure::Resources => format!("{size} resources"),
    }
}

/// How to get under a limit.
pub fn advice(measure: Measure) -> &'static str {
    match measure {
        Measure::Characters | Measure::Key | Measure::Value => "shorten it",
        Measure::Policy => "merge statements, use wildcards, or move some statements to another policy or object",
        Measure::Bytes | Measure::Base64 | Measure::Json | Measure::ValueBytes => {
            "store the bulk elsewhere, and pass a reference to it"
        }
        Measure::Items | Measure::Resources => "use fewer, or spread them over several objects",
        Measure::PrefixLength => "use a larger range",
    }
}
