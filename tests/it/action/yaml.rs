//! Reads the project's own YAML files, so that tests run what those files say.

use std::path::Path;

use saphyr_parser::{Event, Parser};
use serde_json::Value;

/// Every scalar becomes a string. `path` is relative to the project's root.
pub fn load(path: &str) -> Value {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let mut events = Parser::new_from_str(&text).map(|event| event.unwrap().0);
    node(&mut events).unwrap()
}

/// `None` at the end of the enclosing collection.
fn node<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> Option<Value> {
    match events.next()? {
        Event::Scalar(text, ..) => Some(text.as_ref().into()),
        Event::SequenceStart(..) => Some(std::iter::from_fn(|| node(events)).collect()),
        Event::MappingStart(..) => {
            let entry = || Some((node(events)?.as_str()?.to_owned(), node(events)?));
            Some(std::iter::from_fn(entry).collect())
        }
        Event::SequenceEnd | Event::MappingEnd => None,
        _ => node(events),
    }
}
