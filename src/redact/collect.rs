//! Gathers the strings that a plan holds as secrets, to know them again where they have no mark.

use std::cell::LazyCell;

use foldhash::HashSet;
use rayon::prelude::*;

use super::found::{DEEPEST_SETTING, Found, Origin};
use super::locators::{is_plain_url, says_locator};
use super::scalars::{marked_scalars, scalars};
use super::secrets::Secrets;
use super::traces::Traces;
use super::unmarked::{self, Unmarked};
use super::{opposite, predecessors};
use crate::json::{Json, Kind};
use crate::plan::configuration::Module;
use crate::plan::{Address, Mode, Plan, Value};
use crate::vocabulary::commonplace::is_short_secret;
use crate::vocabulary::names::says_secret;

/// Data sources that hand on another program's outputs without their marks, and where.
const UNMARKED_OUTPUTS: [(&str, &str); 2] = [("terraform_remote_state", "outputs"), ("external", "result")];

/// Every secret once, the values that are only hidden in other values, and the short secrets.
pub(super) fn secrets<'a>(plan: &'a Plan<'a>) -> ([Secrets<'a>; 2], Traces) {
    let mut found = Found::default();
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
        for value in opposite::covered(output.before(), output.after()) {
            found.output(name, true, value.json());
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
    let resources = plan.resource_changes.par_iter().chain(&plan.resource_drift).flat_map_iter(unmarked::in_resource);
    let data_sources = plan.prior_state.par_iter().filter(|object| object.mode == Mode::Data);
    let mut unmarked: Vec<_> =
        resources.chain(data_sources.flat_map_iter(|data| unmarked::in_object(data.values()))).collect();
    let ids = LazyCell::new(|| {
        let objects =
            plan.resource_changes.iter().map(|it| it.before()).chain(plan.prior_state.iter().map(|it| it.values()));
        objects.filter_map(|values| values.get("id").as_str()).collect::<HashSet<_>>()
    });
    unmarked
        .retain(|text| !matches!(text, Unmarked::Drawn(word) | Unmarked::Nearby(word) if ids.contains(word.as_str())));
    found.add_inferred(unmarked);
    if found.has_cut_a_chain {
        plan.caps.reached(DEEPEST_SETTING, "settings that are chained in one secret");
    }
    let traces = Traces::new(std::mem::take(&mut found.short));
    let [secrets, bystanders] = found.finish();
    let earlier = predecessors::of(&secrets, plan);
    ([secrets.and_suspected(earlier), bystanders], traces)
}

impl<'a> Found<'a> {
    fn object(&mut self, address: &'a Address, resource_type: &str, values: Value<'a>) {
        if !values.has_sensitive() {
            return;
        }
        if is_plain_parameter(resource_type, values) {
            return self.plain_parameter(values);
        }
        let origin = Origin::Resource(address);
        for (_, attribute) in values.marked_entries() {
            if attribute.has_secret_name() || says_secret(resource_type) {
                marked_scalars(attribute, &mut |text| _ = self.undoubted.insert(text));
            }
            self.marked(attribute, origin);
        }
    }

    fn marked(&mut self, value: Value<'a>, origin: Origin<'a>) {
        if !value.has_sensitive() {
            return;
        }
        let items = value.items();
        match value.kind() {
            Some(Kind::Object) => {
                for (key, member) in value.entries() {
                    if value.is_sensitive() {
                        self.add_key(key.clone(), origin);
                    }
                    let origin = if says_locator(&key) { Origin::Suspected } else { origin };
                    match member.as_str().filter(|_| value.is_sensitive() && !member.has_secret_name()) {
                        Some(text) if is_plain_url(&text) => self.add_member(text, Origin::Suspected),
                        Some(text) => self.add_member(text, origin),
                        None => self.marked(member, origin),
                    }
                }
            }
            // A block that is marked as a whole holds host and user names beside its password.
            _ if value.is_sensitive() && items.iter().any(|item| item.kind() == Some(Kind::Object)) => {
                scalars(value, |_| true, Value::has_secret_name, &mut |text| self.add(text, origin));
                marked_scalars(value, &mut |text| self.add_member(text, Origin::Suspected));
            }
            Some(Kind::Array) => items.into_iter().for_each(|item| self.marked(item, origin)),
            _ => marked_scalars(value, &mut |text| match is_short_secret(&text) {
                true => self.short.extend((origin != Origin::Suspected).then(|| text.into_owned())),
                false => self.add(text, origin),
            }),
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
            _ if whole => self.marked(value.marked().named(name), origin),
            Some(Kind::String) if says_secret(name) => {
                let text = value.as_str().unwrap_or_default();
                // A name that is only `secret` holds a secret's name in a resource, but less often in a variable.
                let unmarked = Unmarked::named(name, &text).unwrap_or_else(|| Unmarked::Likely(text.into()));
                self.add_unmarked(unmarked, origin)
            }
            Some(Kind::String) => {
                unmarked::in_object(value).into_iter().for_each(|text| self.add_unmarked(text, origin))
            }
            // What a list or map called `secrets` holds is mostly their names.
            Some(Kind::Array) => value.items().iter().for_each(|item| self.unmarked("", false, item.json(), origin)),
            Some(Kind::Object) => {
                value.entries().iter().for_each(|(key, member)| self.unmarked(key, false, member.json(), origin))
            }
            _ => {}
        }
    }
}

/// The provider marks an SSM parameter's value whatever its type.
fn is_plain_parameter(resource_type: &str, values: Value) -> bool {
    resource_type == "aws_ssm_parameter" && values.get("type").as_str().is_some_and(|kind| kind != "SecureString")
}
