//! Addresses as Terraform prints them. Keys may hold dots, brackets and quotes, so never split one.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;

/// `module.app["a"].aws_instance.web[0]`, a block or module without its keys, or `output.NAME`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Address(Box<str>);

/// One dot-separated part of an address or a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment<'a> {
    /// The identifier.
    pub name: &'a str,
    /// What follows it in brackets, as written: `[0]`, `["a"]`, or nothing.
    pub key: &'a str,
}

/// Splits an address or a reference at the dots that stand outside its keys.
pub fn segments(mut text: &str) -> impl Iterator<Item = Segment<'_>> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (segment, rest) = text.split_at(segment_length(text));
        text = rest.strip_prefix('.').unwrap_or(rest);
        let key_start = segment.bytes().position(|byte| byte == b'[');
        let (name, key) = segment.split_at(key_start.unwrap_or(segment.len()));
        Some(Segment { name, key })
    })
}

/// The provider's part of a type's name: `aws` of `aws_subnet`.
pub fn provider_of(resource_type: &str) -> &str {
    resource_type.split_once('_').map_or(resource_type, |(provider, _)| provider)
}

fn segment_length(text: &str) -> usize {
    let (mut quoted, mut escaped) = (false, false);
    let ends_here = |byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            b'.' => return !quoted,
            _ => {}
        }
        false
    };
    text.bytes().position(ends_here).unwrap_or(text.len())
}

impl Address {
    /// Takes the text as it is.
    pub fn new(text: impl Into<Box<str>>) -> Self {
        Self(text.into())
    }

    /// The address of a root output.
    pub fn output(name: &str) -> Self {
        Self::new(format!("output.{name}"))
    }

    /// `local` inside the module (instance) `module`, which is empty for the root.
    pub fn within(module: &str, local: &str) -> Self {
        match module {
            "" => Self::new(local),
            _ => Self::new([module, ".", local].concat()),
        }
    }

    /// The address as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The module calls on the way here, outermost first.
    pub fn module_calls(&self) -> impl Iterator<Item = Segment<'_>> + Clone {
        let mut parts = segments(&self.0);
        let next_call = move || parts.next().filter(|part| part.name == "module").and(parts.next());
        std::iter::from_fn(next_call).fuse()
    }

    /// The module instance, such as `module.app["a"]`; empty in the root module.
    pub fn module(&self) -> &str {
        self.split().0
    }

    /// What follows the module instance, such as `data.aws_ami.web[0]`.
    pub fn local(&self) -> &str {
        self.split().1
    }

    fn split(&self) -> (&str, &str) {
        let length = |call: Segment| "module.".len() + call.name.len() + call.key.len() + 1;
        let local_start: usize = self.module_calls().map(length).sum();
        let module = self.0.get(..local_start.saturating_sub(1)).unwrap_or(&self.0);
        (module, self.0.get(local_start..).unwrap_or_default())
    }

    /// The last instance key as written: `[0]`, `["a"]`, or nothing.
    pub fn key(&self) -> &str {
        segments(&self.0).last().map_or("", |last| last.key)
    }

    /// The address without its last key: all instances of one block in one module instance.
    pub fn without_key(&self) -> &str {
        self.0.strip_suffix(self.key()).unwrap_or(&self.0)
    }

    /// The address without any key: the block in the configuration.
    pub fn block(&self) -> Cow<'_, str> {
        if !self.0.contains('[') {
            return Cow::Borrowed(&self.0);
        }
        let mut block = String::with_capacity(self.0.len());
        block.extend(itertools::intersperse(segments(&self.0).map(|part| part.name), "."));
        Cow::Owned(block)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::borrow::Borrow<str> for Address {
    fn borrow(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_dots_brackets_and_quotes() {
        let address = Address::new(r#"module.a["x.\"]\\"].module.b[0].data.t.module["é.]"]"#);
        assert_eq!(address.module(), r#"module.a["x.\"]\\"].module.b[0]"#);
        assert_eq!(address.local(), r#"data.t.module["é.]"]"#);
        assert_eq!(address.key(), r#"["é.]"]"#);
        assert_eq!(address.block(), "module.a.module.b.data.t.module");
        assert_eq!(address.module_calls().map(|call| call.name).collect::<Vec<_>>(), ["a", "b"]);
    }

    #[test]
    fn the_root_module_is_empty_and_a_module_has_no_local_part() {
        assert_eq!(Address::new("t.n[1]").split(), ("", "t.n[1]"));
        assert_eq!(Address::new("t.n[1]").without_key(), "t.n");
        assert_eq!(Address::new("module.m[1]").split(), ("module.m[1]", ""));
    }
}
