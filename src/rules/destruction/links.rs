//! What these rules ask of the graph. Where it cannot tell, there is no answer.

use itertools::Itertools;

use crate::graph::{Answer, Block, Provider, Referent};
use crate::json::Json;
use crate::plan::{Address, ResourceChange, provider_of};
use crate::rules::Context;

fn managed<'a>(referent: &Referent<'a>) -> Option<&'a ResourceChange<'a>> {
    referent.instance.change().filter(|change| referent.certain && change.is_managed())
}

/// The one resource that an argument refers to.
pub fn target<'a>(cx: &'a Context, resource: &ResourceChange, path: &str) -> Option<&'a ResourceChange<'a>> {
    let referents = cx.graph().referents(resource, path);
    // A `random_id` that is part of a name is not what the name refers to.
    managed(referents.all.iter().exactly_one().ok()?)
        .filter(|target| provider_of(&target.resource_type) == provider_of(&resource.resource_type))
}

/// Every resource that an argument refers to.
pub fn targets<'a>(cx: &'a Context, resource: &ResourceChange, path: &str) -> Vec<&'a ResourceChange<'a>> {
    cx.graph().referents(resource, path).all.iter().filter_map(managed).collect()
}

/// The local or variable that an argument is written as, if its name says that it is one value.
pub fn sole_reference(cx: &Context, resource: &ResourceChange, path: &str) -> Option<String> {
    let reference = cx.graph().block(&resource.address)?.sole_reference(path)?;
    // The plan shows `element(local.vpc_ids, 0)` and `element(local.vpc_ids, 1)` alike.
    reference.ends_with(path).then_some(reference)
}

/// A resource's provider configuration.
pub fn configuration<'a>(cx: &'a Context, address: &Address) -> Option<Provider<'a>> {
    cx.graph().block(address)?.provider()
}

/// The key of a resource's provider configuration.
pub fn provider<'a>(cx: &'a Context, address: &Address) -> Option<&'a str> {
    configuration(cx, address).map(Provider::key)
}

/// The region that a provider is set to. To compare, never to print.
pub fn provider_region(provider: Provider) -> Option<String> {
    // Without source the text may be only a part of the real one, such as a map's key.
    let is_region = |text: &String| text.contains('-') && text.ends_with(|c: char| c.is_ascii_digit());
    // An alias often takes the other of two regions, by a condition that the plan does not show.
    let is_plain = || provider.alias().is_none() || provider.feeds("region").variables.is_empty();
    provider.text("region").filter(|text| is_region(text) && is_plain())
}

/// Whether a resource leaves its region to the provider. Without source, an expression that reads
/// only a null variable is taken to be that variable: modules write `region = var.region` everywhere.
pub fn follows_provider_region(cx: &Context, resource: &ResourceChange) -> bool {
    let reads_only_null = |block: Block| {
        let feeds = block.feeds("region");
        let is_null =
            |name| cx.plan.variables.get(name).is_some_and(|variable| variable.value.is_none_or(Json::is_null));
        block.sole_reference("region").is_some()
            && feeds.complete
            && !feeds.hidden_call
            && feeds.origins.is_empty()
            && feeds.variables.iter().all(is_null)
    };
    match cx.graph().is_set(resource, "region") {
        Answer::CannotTell => {
            cx.graph().block(&resource.address).is_some_and(|block| !block.has_source() && reads_only_null(block))
        }
        answer => answer == Answer::No,
    }
}

/// The root variables behind the `count` or `for_each` of a block without instances, and of the
/// module calls around it.
pub fn repetition_variables(cx: &Context, block: &str) -> Vec<String> {
    let Some(block) = cx.graph().block(&Address::new(block)).filter(|block| !block.has_instances()) else {
        return Vec::new();
    };
    let repeaters = block.enclosing_calls().chain([block]);
    let feeds = repeaters.flat_map(|block| [block.feeds("count"), block.feeds("for_each")]);
    feeds.flat_map(|feeds| feeds.variables.clone()).collect()
}
