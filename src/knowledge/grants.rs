//! Where a resource says who may do what, or what traffic may pass.

use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::{Entries, Mention, Part};
use crate::path::{Pattern, PatternBuf};

/// The ways in which one type grants access.
pub type Row = Entries<Granting>;

/// One way in which a type grants access. The holder is the role, bucket or firewall that the grant belongs to. With
/// `each`, paths start at the element, or at the resource if they begin with `^`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Granting {
    /// The kind of grant, which decides how the other keys are read.
    pub form: Form,
    /// What holds the grant, such as `role`. Grants are compared within one holder, whichever resource makes them.
    /// Without it the holder is the object that a Google IAM resource is about.
    #[serde(default)]
    pub noun: String,
    /// The attribute that names the holder. By default it is the resource itself.
    pub holder: Option<Part>,
    /// The holder's type.
    pub of: Option<String>,
    /// The repeated block that has one grant in each element.
    pub each: Option<PatternBuf>,
    /// The attribute with the principals, or with the other end of the traffic. By default it is the holder that may
    /// act.
    pub who: Option<Part>,
    /// The attribute that says what is allowed: a document, policies, roles, actions or a protocol.
    pub may: Part,
    /// The attribute with the objects that the grant is limited to.
    pub on: Option<Part>,
    /// The attributes that restrict the grant further.
    pub limits: Option<Part>,
    /// The attribute with the ports and ranges, or the two with the first and the last port.
    #[serde(default)]
    pub ports: Vec<Part>,
    /// The grant counts only if this condition holds for the resource.
    #[serde(default)]
    pub only: Condition,
    /// The grant counts only if this condition holds for the element.
    #[serde(default)]
    pub when: Condition,
    /// A condition under which the element forbids what it describes, instead of allowing it.
    pub denies: Option<Condition>,
    /// Whether the rule is for outbound traffic.
    #[serde(default)]
    pub outbound: bool,
    /// Whether something else must allow the same access too. A broad grant is then no concern.
    #[serde(default)]
    pub filter: bool,
}

/// How a resource spells a grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// An AWS policy document.
    Policy,
    /// The ARNs of managed AWS policies.
    Attachment,
    /// A Google policy document.
    Bindings,
    /// Plain lists of principals, and of roles or actions.
    Roles,
    /// A rule for traffic.
    Firewall,
}

impl super::Row for Granting {
    fn mentions(&self, key: &str) -> Vec<Mention> {
        let parts = [&self.who, &self.on, &self.limits].into_iter().flatten().chain([&self.may]).chain(&self.ports);
        let tested = self.denies.iter().chain([&self.when]).flat_map(Condition::paths);
        let inner = parts.flat_map(Part::paths).chain(tested).map(|path| self.whole_path(path));
        let outer =
            self.holder.iter().flat_map(Part::paths).chain(self.only.paths()).map(|path| PatternBuf::from(&**path));
        let mut mentions = Mention::all(key, inner.chain(outer));
        mentions.extend(self.of.as_deref().map(Mention::of_type));
        mentions
    }
}

impl Granting {
    /// One of its paths, from the top of the resource.
    pub fn whole_path(&self, path: &Pattern) -> PatternBuf {
        match (path.strip_prefix('^'), &self.each) {
            (None, Some(each)) => format!("{each}.{path}").into(),
            (outer, _) => outer.unwrap_or(path).into(),
        }
    }

    /// A path that starts with the same attribute as [`Granting::whole_path`].
    pub fn outermost<'p>(&'p self, path: &'p Pattern) -> &'p Pattern {
        path.strip_prefix('^').map(Pattern::new).or(self.each.as_deref()).unwrap_or(path)
    }

    /// The top-level attribute that holds what is granted.
    pub fn attribute(&self) -> &str {
        self.each.as_deref().or_else(|| self.may.paths().next()).map_or("id", Pattern::attribute)
    }
}
