//! The cursor reads what serde_json reads, and the diff is empty exactly when two values are equal.
#![no_main]

use planguard::json::{Json, Kind};
use serde_json::Value;

fn rebuild(json: Json) -> Option<Value> {
    Some(match json.kind() {
        Kind::Array => Value::Array(json.items().map(rebuild).collect::<Option<_>>()?),
        Kind::Object => Value::Object(
            json.entries().map(|(key, value)| Some((key.into_owned(), rebuild(value)?))).collect::<Option<_>>()?,
        ),
        Kind::String => json.as_str().unwrap().into(),
        _ => serde_json::from_str(json.raw()).ok()?,
    })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(json) = Json::parse(text) else { return };
    if let Ok(expected) = serde_json::from_str::<Value>(text) {
        assert_eq!(rebuild(json), Some(expected));
    }
    if let [old, new, ..] = json.items().collect::<Vec<_>>()[..] {
        let plain = planguard::plan::Value::plain;
        assert_eq!(planguard::diff::compare(plain(old), plain(new)).is_empty(), old == new);
    }
});
