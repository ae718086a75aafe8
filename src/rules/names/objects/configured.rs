//! What the configuration says about a resource.

use itertools::Itertools;

use super::Resource;
use crate::graph::{Answer, Written};
use crate::plan::{Action, Address};
use crate::rules::Context;

/// The attributes by which one resource says which other it means.
const HANDLES: [&str; 6] = ["id", "arn", "url", "name", "self_link", "zone_id"];

/// Whether the configuration still has the block of a resource, or a module call.
pub fn is_declared(cx: &Context, address: &Address) -> bool {
    cx.graph().block(address).is_some()
}

/// Whether the configuration may give an argument a value other than null.
pub fn may_set(cx: &Context, resource: Resource, argument: &str) -> bool {
    let block = cx.graph().block(&resource.address);
    block.is_none_or(|block| block.written(argument) >= Written::Expression)
        && cx.graph().is_set(resource, argument) != Answer::No
}

/// Whether `taker` is created only after `holder` has let go of its name.
pub fn is_ordered(cx: &Context, holder: Resource, taker: Resource) -> Answer {
    let depended_on = |a: Resource, b: Resource| {
        let state = cx.index.state(a.address.as_str());
        state.is_some_and(|state| state.depends_on().contains(&b.address.block()))
    };
    // A destroy goes before the create or update of whatever it was tied to, in either direction.
    let destroys_first = matches!(holder.action(), Action::Delete | Action::DeleteThenCreate);
    if destroys_first && (depended_on(holder, taker) || depended_on(taker, holder)) {
        return Answer::Yes;
    }
    match (cx.graph().block(&taker.address), cx.graph().block(&holder.address)) {
        (None, _) => Answer::CannotTell,
        (Some(taker), Some(block)) if holder.action() != Action::CreateThenDelete => taker.waits_for(block),
        _ => Answer::No,
    }
}

/// The one managed resource that an argument is made from, and which of its attributes.
fn source<'a>(cx: &Context<'a>, resource: Resource, argument: &str) -> Option<(Resource<'a>, Option<String>)> {
    let referents = cx.graph().referents(resource, argument);
    let only = referents.all.into_iter().exactly_one().ok().filter(|only| only.certain && referents.complete)?;
    let source = cx.index.resource(only.instance.address().as_str())?;
    source.is_managed().then_some((source, only.attribute))
}

/// The one managed resource that an argument is made from.
pub fn referent<'a>(cx: &Context<'a>, resource: Resource, argument: &str) -> Option<Resource<'a>> {
    source(cx, resource, argument).map(|(source, _)| source)
}

/// The one managed resource that an argument stands for: not one that only supplies another object's id.
pub fn designated<'a>(cx: &Context<'a>, resource: Resource, argument: &str) -> Option<Resource<'a>> {
    let (source, attribute) = source(cx, resource, argument)?;
    let noun = attribute.as_deref().and_then(|name| name.strip_suffix("_id").or(name.strip_suffix("_arn")));
    let is_own = |noun: &str| noun.split('_').all(|word| source.resource_type.split('_').any(|own| own == word));
    noun.is_none_or(is_own).then_some(source)
}

/// The resource whose id an argument holds. The plan does not show a template around a reference, as in
/// `scope = "${account.id}/containers/a"`, so the argument must be called after what it refers to.
pub fn parent<'a>(cx: &Context<'a>, resource: Resource, argument: &str) -> Option<Resource<'a>> {
    let (parent, attribute) = source(cx, resource, argument)?;
    let words = argument.split(['_', '.']).filter(|word| !HANDLES.contains(word)).collect_vec();
    let initials: String = words.iter().filter_map(|word| word.chars().next()).collect();
    let is_called_after =
        words.is_empty() || parent.resource_type.split('_').any(|word| words.contains(&word) || word == initials);
    // A key's `key_id` is its own id; a subnet's `vpc_id` is not.
    let is_own_id = |name: &str| name.strip_suffix("_id").is_some_and(|noun| parent.resource_type.ends_with(noun));
    (is_called_after && attribute.is_none_or(|it| HANDLES.contains(&it.as_str()) || is_own_id(&it))).then_some(parent)
}
