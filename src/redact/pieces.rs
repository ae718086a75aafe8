//! The values inside a marked YAML or JSON document, which a provider may repeat in another form.

use saphyr_parser::{Event, Parser};

/// The scalars of `text` that are not keys, up to its first fault. Text that is no document has none.
pub(super) fn document_values(text: &str) -> Vec<String> {
    if !text.contains(':') {
        return Vec::new();
    }
    // For each open container, whether a key comes next; `None` in a sequence.
    let (mut open, mut values) = (Vec::<Option<bool>>::new(), Vec::new());
    for (event, _) in Parser::new_from_str(text).map_while(Result::ok) {
        let is_key = open.last() == Some(&Some(true));
        let starts_node =
            matches!(event, Event::Scalar(..) | Event::Alias(_) | Event::MappingStart(..) | Event::SequenceStart(..));
        if let Some(Some(key_is_next)) = open.last_mut().filter(|_| starts_node) {
            *key_is_next = !is_key;
        }
        match event {
            Event::MappingStart(..) => open.push(Some(true)),
            Event::SequenceStart(..) => open.push(None),
            Event::MappingEnd | Event::SequenceEnd => _ = open.pop(),
            Event::Scalar(value, ..) if !is_key && !open.is_empty() => values.push(value.into_owned()),
            _ => {}
        }
    }
    values
}
