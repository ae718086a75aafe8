//! The text of a finding. It is built from typed parts, and only the redactor can print it.

use std::fmt::Display;

use super::{Redactor, Shown, Text, Words};
use crate::cloud::Identifier;
use crate::diff::Path;
use crate::expr::Template;
use crate::graph::{Block, FunctionName};
use crate::knowledge::value_checks::Bound;
use crate::plan::{Address, ResourceChange, provider_of};
use crate::source::Expr;
use crate::wording::the;

/// Builds a [`Message`] as `format!` builds a `String`, from arguments that are [`ToMessage`].
///
/// `{name}` stands for the argument `name` or `name = expression`, and each `{}` for the next of the others.
///
/// ```
/// # use planguard::{message, plan::Address};
/// let owner = Address::new("aws_vpc.main");
/// message!("{owner} has {} subnets", 3, owner);
/// ```
///
/// A `String` is no argument, since it may hold anything from the plan:
///
/// ```compile_fail
/// let password = String::from("hunter2");
/// planguard::message!("it is {password}", password);
/// ```
#[macro_export]
macro_rules! message {
    ($template:literal $(, $($arguments:tt)*)?) => { $crate::message!(@read $template [] $($($arguments)*)?) };
    (@read $template:literal [$($read:tt)*] $name:ident = $value:expr $(, $($rest:tt)*)?) => {
        $crate::message!(@read $template [$($read)* (stringify!($name), $value)] $($($rest)*)?)
    };
    (@read $template:literal [$($read:tt)*] $value:expr $(, $($rest:tt)*)?) => {
        $crate::message!(@read $template [$($read)* (stringify!($value), $value)] $($($rest)*)?)
    };
    (@read $template:literal [$(($name:expr, $value:expr))*]) => {{
        const _: () = $crate::macro_support::check($template, &[$($name),*]);
        $crate::macro_support::fill($template, &[$(($name, $crate::macro_support::ToMessage::to_message(&$value))),*])
    }};
}

/// One line of a finding. It has no `Display`: [`Redactor::render`] is the only way to read it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part {
    /// Words of planguard's own.
    Literal(&'static str),
    /// A number, or a value as the diff shows it.
    Redacted(Text),
    /// An address or a name, whose keys may repeat a secret.
    Name(Box<str>),
    /// Another program's words, which may hold anything.
    Prose(Box<str>),
}

impl Message {
    /// Only for text whose type or whose values show that it is no hidden value.
    pub(super) fn name(name: impl Display) -> Self {
        Self(vec![Part::Name(name.to_string().into())])
    }

    /// The type of a resource: `aws_security_group`.
    pub fn type_of(resource: &ResourceChange) -> Self {
        Self::name(&resource.resource_type)
    }

    /// The provider that a resource's type belongs to: `aws`.
    pub fn cloud_of(resource: &ResourceChange) -> Self {
        Self::name(provider_of(&resource.resource_type))
    }

    /// What a resource is called in a sentence: `the security group`.
    pub fn the(resource: &ResourceChange) -> Self {
        Self::name(the(&resource.resource_type))
    }

    /// What the resources of a block are called in a sentence.
    pub(crate) fn the_block(block: Block) -> Self {
        Self::name(the(block.resource_type()))
    }

    /// A value as a report has shown it before, beside another: both start near their first difference.
    pub fn shown_pair(old: &Shown, new: &Shown, most_chars: usize) -> [Self; 2] {
        Shown::brief_pair(old, new, most_chars).map(Self::name)
    }

    /// A template of a table or the settings, with what `hole` makes of each expression in it.
    pub(crate) fn of_template<'t>(template: &'t Template, mut hole: impl FnMut(&'t Expr) -> Self) -> Self {
        let parts = template.parts().unwrap_or_default().iter();
        parts.map(|part| part.as_text().map_or_else(|| hole(part), Self::name)).collect()
    }

    /// Text that Terraform or a provider wrote, such as a diagnostic. It is searched as a script is.
    pub fn prose(text: &str) -> Self {
        Self(vec![Part::Prose(text.into())])
    }

    pub(super) fn redacted(text: &str) -> Self {
        Self(vec![Part::Redacted(Text::new(text))])
    }

    /// `1 archive`, `8 archives`.
    pub fn count(number: usize, noun: &'static str) -> Self {
        Self::redacted(&crate::wording::count(number, noun))
    }

    /// The items with `separator` between them.
    pub fn join(items: impl IntoIterator<Item = impl ToMessage>, separator: &'static str) -> Self {
        itertools::intersperse(items.into_iter().map(|item| item.to_message()), separator.into()).collect()
    }

    /// `a, b, c and 5 more`.
    pub fn some_of(items: impl IntoIterator<Item = impl ToMessage>, most: usize) -> Self {
        let mut items = items.into_iter();
        let shown = Self::join(items.by_ref().take(most), ", ");
        match items.count() {
            0 => shown,
            more => message!("{shown} and {more} more", shown, more),
        }
    }

    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Redactor<'_> {
    /// The message without the secrets in it.
    pub fn render(&self, message: &Message) -> Text {
        let mut line = String::new();
        for part in &message.0 {
            match part {
                Part::Literal(text) => line.push_str(text),
                Part::Redacted(text) => line.push_str(text),
                Part::Name(name) => {
                    let hidden = || Some(self.text(name)).filter(|shown| **shown != **name);
                    line.push_str(self.recent.get_or_default().names.get(name, hidden).as_deref().unwrap_or(name))
                }
                Part::Prose(text) => line.push_str(&self.for_values(&[]).prose(text)),
            }
        }
        Text::new(&line)
    }
}

impl From<&'static str> for Message {
    fn from(literal: &'static str) -> Self {
        Self(if literal.is_empty() { Vec::new() } else { vec![Part::Literal(literal)] })
    }
}

impl FromIterator<Message> for Message {
    fn from_iter<I: IntoIterator<Item = Message>>(messages: I) -> Self {
        Self(messages.into_iter().flat_map(|message| message.0).collect())
    }
}

/// What may stand in a [`Message`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` may hold plan text, so it cannot stand in a message",
    note = "use `cx.quote(value)` for a value, `cx.derived(text, values)` for what is made from values, and an `Address`, a `Path` or a table's `Words` for a name"
)]
pub trait ToMessage {
    /// It as a message of its own.
    fn to_message(&self) -> Message;
}

impl ToMessage for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}

impl ToMessage for &'static str {
    fn to_message(&self) -> Message {
        Message::from(*self)
    }
}

impl<T: ToMessage> ToMessage for &T {
    fn to_message(&self) -> Message {
        T::to_message(self)
    }
}

/// `None` says nothing.
impl<T: ToMessage> ToMessage for Option<T> {
    fn to_message(&self) -> Message {
        self.iter().map(T::to_message).collect()
    }
}

impl From<&Words> for Message {
    fn from(words: &Words) -> Self {
        words.to_message()
    }
}

macro_rules! to_message {
    ($make:expr => $($kind:ty),*) => {
        $(impl ToMessage for $kind {
            fn to_message(&self) -> Message {
                $make(&self.to_string())
            }
        })*
    };
}

to_message!(Message::name => Address, Path<'_>, Block<'_>, Bound, FunctionName, Identifier, Words);
to_message!(Message::redacted => Text, usize, u8, u16, u32, u64, i32, i64);
