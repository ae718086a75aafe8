//! Takes a value's text from serde_json in one pass.

use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Json, validate};

/// The name under which `RawValue` asks serde_json for a value's text. Asking directly saves the
/// second validation that `RawValue` then makes, which is a third of the time to read a large plan.
/// Should the name ever change, `visit_newtype_struct` is called instead and takes the slower way.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

impl<'de: 'a, 'a> Deserialize<'de> for Json<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = deserializer.deserialize_newtype_struct(RAW_VALUE, RawText)?;
        if validate::is_too_deep(text) {
            // The words of serde_json's own limit, so that one message serves both.
            return Err(de::Error::custom("recursion limit exceeded"));
        }
        Ok(Json(text))
    }
}

struct RawText;

impl<'de> Visitor<'de> for RawText {
    type Value = &'de str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<&'de str, M::Error> {
        map.next_key::<IgnoredAny>()?;
        map.next_value()
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'de str, D::Error> {
        <&RawValue>::deserialize(deserializer).map(RawValue::get)
    }
}
