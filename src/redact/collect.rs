//! Gathers the strings that a plan holds as secrets, to know them again where they have no mark.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};

use super::commonplace::is_commonplace;
use super::encodings::whole_base64;
use super::inline;
use super::locators::{is_locator, says_locator};
use crate::json::{Json, Kind};
use crate::plan::configuration::Module;
use crate::plan::{Address, Plan, Value, says_secret};

/// A line of a key or certificate is at least this long; most lines of a script have a space.
const SHORTEST_TELLING_LINE: usize = 24;

/// Data sources that hand on another program's outputs without their marks, and where.
const UNMARKED_OUTPUTS: [(&str, &str); 2] = [("terraform_remote_state", "outputs"), ("external", "result")];

/// A string to hide wherever it appears.
pub struct Secret<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where it is marked.
    pub origin: Origin<'a>,
}

/// Where a secret is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<'a> {
    /// On a resource or data source.
    Resource(&'a Address),
    /// As a sensitive variable.
    Variable(&'a str),
    /// Nowhere for certain: a sensitive output, a name that says secret, an id, or a piece of a marked
    /// value. Enough to hide a copy, but not to report one.
    Suspected,
}

/// Every secret once.
pub(super) fn secrets<'a>(plan: &'a Plan<'a>) -> Vec<Secret<'a>> {
    let mut found = Collector::default();
    let deferred = plan.deferred_changes.iter().map(|deferred| &deferred.resource_change);
    for resource in plan.resource_changes.iter().chain(&plan.resource_drift).chain(deferred) {
        for values in [resource.after(), resource.before()] {
            found.object(&resource.address, &resource.resource_type, values);
        }
    }
    // Only the state has the data sources, and what a targeted, refresh-only or failed plan leaves out.
    for object in &plan.prior_state {
        found.object(&object.address, &object.resource_type, object.values());
        for (_, attribute) in UNMARKED_OUTPUTS.iter().filter(|(kind, _)| *kind == object.resource_type) {
            for (name, output) in object.values().get(attribute).entries() {
                found.output(&name, false, output.json());
            }
        }
    }
    let root = &plan.configuration.root_module;
    for (name, variable) in &plan.variables {
        let sensitive = root.variables.get(name).is_some_and(|declared| declared.sensitive);
        found.variable(name, sensitive, variable.value);
    }
    found.module(root, None);
    for (name, output) in &plan.output_changes {
        for value in [output.before(), output.after()] {
            found.output(name, value.is_sensitive(), value.json());
        }
    }
    for (name, output) in &plan.prior_outputs {
        found.output(name, output.sensitive, output.value);
    }
    for provider in plan.configuration.provider_config.values() {
        for (name, expression) in provider.expressions.iter().flat_map(|all| all.entries()) {
            found.unmarked(&name, false, expression.get("constant_value"), Origin::Suspected);
        }
    }
    found.finish()
}

/// Calls `each` with every string and number in `value` for which `wanted` holds. It does not look
/// into a container for which `enter` does not.
pub(super) fn scalars<'a>(
    value: Value<'a>,
    enter: fn(Value<'a>) -> bool,
    wanted: fn(Value<'a>) -> bool,
    each: &mut impl FnMut(Cow<'a, str>),
) {
    match value.kind() {
        Some(Kind::Array) if enter(value) => {
            value.items().into_iter().for_each(|item| scalars(item, enter, wanted, each))
        }
        Some(Kind::Object) if enter(value) => {
            value.entries().into_iter().for_each(|(_, member)| scalars(member, enter, wanted, each))
        }
        Some(Kind::String | Kind::Number) if wanted(value) => {
            value.as_str().or(value.as_number().map(|number| number.text().into())).into_iter().for_each(each);
        }
        _ => {}
    }
}

/// Calls `each` with every marked string and number in `value`.
pub(super) fn marked_scalars<'a>(value: Value<'a>, each: &mut impl FnMut(Cow<'a, str>)) {
    scalars(value, Value::has_sensitive, Value::is_sensitive, each);
}

#[derive(Default)]
struct Collector<'a> {
    secrets: Vec<Secret<'a>>,
    positions: HashMap<Cow<'a, str>, usize>,
    /// Values that carry a mark although the plan shows them to be public.
    public: HashSet<Cow<'a, str>>,
    /// Values that are secret by their name too. Storing one in a plain parameter does not make it public.
    undoubted: HashSet<Cow<'a, str>>,
    /// Names in the configuration. Hiding one would blank out addresses and protect nothing.
    identifiers: HashSet<&'a str>,
}

impl<'a> Collector<'a> {
    fn object(&mut self, address: &'a Address, resource_type: &str, values: Value<'a>) {
        if !values.has_sensitive() {
            return;
        }
        if is_plain_parameter(resource_type, values) {
            return self.plain_parameter(values);
        }
        let origin = Origin::Resource(address);
        for (_, attribute) in values.entries().into_iter().filter(|(_, attribute)| attribute.has_sensitive()) {
            if attribute.has_secret_name() || says_secret(resource_type) {
                marked_scalars(attribute, &mut |text| _ = self.undoubted.insert(text));
            }
            self.marked(attribute, origin);
        }
    }

    fn marked(&mut self, value: Value<'a>, origin: Origin<'a>) {
        let items = value.items();
        match value.kind() {
            _ if !value.has_sensitive() => {}
            Some(Kind::Object) => {
                for (key, member) in value.entries() {
                    self.marked(member, if says_locator(&key) { Origin::Suspected } else { origin });
                }
            }
            // A block that is marked as a whole holds host and user names beside its password.
            _ if value.is_sensitive() && items.iter().any(|item| item.kind() == Some(Kind::Object)) => {
                scalars(value, |_| true, Value::has_secret_name, &mut |text| self.add(text, origin));
                marked_scalars(value, &mut |text| self.add(text, Origin::Suspected));
            }
            Some(Kind::Array) => items.into_iter().for_each(|item| self.marked(item, origin)),
            _ => marked_scalars(value, &mut |text| self.add(text, origin)),
        }
    }

    fn plain_parameter(&mut self, values: Value<'a>) {
        let (name, value) = (values.get("name").as_str().unwrap_or_default(), values.get("value"));
        self.unmarked(&name, false, value.json(), Origin::Suspected);
        let Some(text) = value.as_str().filter(|_| !says_secret(&name)) else {
            return;
        };
        // Public parameters such as ECS's recommended image hold a document of public values.
        if let Some(document) = Json::parse_document(&text).map(Value::plain) {
            let is_public = |part: Value| !part.has_secret_name();
            scalars(document, is_public, is_public, &mut |part| _ = self.public.insert(part.into_owned().into()));
            self.add_pieces(&text, Origin::Suspected);
        }
        self.public.extend(values.get("insecure_value").as_str().map(|_| text));
    }

    fn module(&mut self, module: &'a Module<'a>, arguments: Option<Json<'a>>) {
        for (name, variable) in &module.variables {
            self.variable(name, variable.sensitive, variable.default);
        }
        for (name, argument) in arguments.iter().flat_map(|all| all.entries()) {
            if let Some((name, variable)) = module.variables.get_key_value(&*name) {
                self.variable(name, variable.sensitive, argument.get("constant_value"));
            }
        }
        for resource in &module.resources {
            self.identifiers.extend([&*resource.name, &*resource.resource_type]);
        }
        for (name, call) in &module.module_calls {
            self.identifiers.insert(name);
            self.module(&call.module, call.expressions);
        }
    }

    fn variable(&mut self, name: &'a str, sensitive: bool, value: Option<Json<'a>>) {
        let origin = if sensitive { Origin::Variable(name) } else { Origin::Suspected };
        self.unmarked(name, sensitive, value, origin);
    }

    fn output(&mut self, name: &str, sensitive: bool, value: Option<Json<'a>>) {
        // A whole object in a sensitive output is mostly regions, tags and ids.
        let whole = sensitive && matches!(value.map(Json::kind), Some(Kind::String | Kind::Number));
        self.unmarked(name, whole, value, Origin::Suspected);
    }

    /// Takes all of a value that is secret as a `whole`, and else the parts whose names say so.
    fn unmarked(&mut self, name: &str, whole: bool, json: Option<Json<'a>>, origin: Origin<'a>) {
        let value = json.map(Value::plain).unwrap_or_default();
        match value.kind() {
            _ if whole => self.marked(value.marked(), origin),
            Some(Kind::String) if says_secret(name) => {
                value.as_str().into_iter().for_each(|text| self.add(text, origin))
            }
            // What a list or map called `secrets` holds is mostly their names.
            Some(Kind::Array) => value.items().iter().for_each(|item| self.unmarked("", false, item.json(), origin)),
            Some(Kind::Object) => {
                value.entries().iter().for_each(|(key, member)| self.unmarked(key, false, member.json(), origin))
            }
            _ => {}
        }
    }

    fn add(&mut self, text: Cow<'a, str>, origin: Origin<'a>) {
        let text = match text {
            Cow::Borrowed(text) => Cow::Borrowed(text.trim()),
            Cow::Owned(text) => Cow::Owned(text.trim().to_owned()),
        };
        let origin = if is_locator(&text) { Origin::Suspected } else { origin };
        match self.positions.get(&text).map(|&at| &mut self.secrets[at]) {
            Some(known) if known.origin == Origin::Suspected => known.origin = origin,
            None if !is_commonplace(&text) => {
                self.positions.insert(text.clone(), self.secrets.len());
                self.secrets.push(Secret { text: text.clone(), origin });
                self.add_pieces(&text, origin);
            }
            _ => {}
        }
    }

    /// What others take out of a secret with `jsondecode`, `base64decode` or `indent`.
    fn add_pieces(&mut self, text: &str, origin: Origin<'a>) {
        if let Some(document) = Json::parse_document(text) {
            scalars(Value::plain(document), |_| true, Value::has_secret_name, &mut |part| {
                self.add(part.into_owned().into(), origin)
            });
        } else if text.contains('\n') {
            // All of a sensitive variable is secret; a marked script is mostly lines that other scripts have too.
            let is_variable = matches!(origin, Origin::Variable(_));
            let telling = |line: &&str| match is_variable {
                true => line.len() >= SHORTEST_TELLING_LINE / 2,
                false => line.len() >= SHORTEST_TELLING_LINE && !line.contains([' ', '"']),
            };
            let lines = text.lines().map(str::trim).filter(telling);
            let named = inline::secret_spans(text).into_iter().map(|span| text[span].trim_matches(['"', '\'']));
            for piece in lines.chain(named.filter(|value| !value.contains(char::is_whitespace))) {
                self.add(piece.to_owned().into(), Origin::Suspected);
            }
        } else if let Some(plain) = whole_base64(text) {
            self.add(plain.into(), Origin::Suspected);
        }
    }

    fn finish(mut self) -> Vec<Secret<'a>> {
        let is_public = |secret: &Secret| {
            self.public.contains(&*secret.text)
                && !matches!(secret.origin, Origin::Variable(_))
                && !self.undoubted.contains(&*secret.text)
        };
        self.secrets.retain(|secret| !is_public(secret) && !self.identifiers.contains(&*secret.text));
        self.secrets
    }
}

/// The provider marks an SSM parameter's value whatever its type.
fn is_plain_parameter(resource_type: &str, values: Value) -> bool {
    resource_type == "aws_ssm_parameter" && values.get("type").as_str().is_some_and(|kind| kind != "SecureString")
}
