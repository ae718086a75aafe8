//! Reads the grants on both sides of a step, for the holders whose grants it changes.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::documents::{self, Document};
use super::grant::{Grant, Holder, Terms};
use super::holders::{Meant, Objects};
use super::traffic;
use crate::analysis::transitions::{Side, Transition, Transitions};
use crate::facts::Facts;
use crate::graph::Answer;
use crate::knowledge::Part;
use crate::knowledge::grants::{Form, Granting};
use crate::path::Pattern;
use crate::plan::{Action, Value};
use crate::redact::UNKNOWN;

/// The type whose objects attachments name, and the noun of one that nothing is known to use.
const MANAGED_POLICY: &str = "aws_iam_policy";
pub(super) const UNATTACHED: &str = "policy";

/// The grants of one side.
#[derive(Default)]
pub(super) struct Grants<'a> {
    /// Those that the step may make or remove.
    pub moving: Vec<Arc<Grant<'a>>>,
    /// Those that only show what is allowed anyway.
    pub standing: Vec<Arc<Grant<'a>>>,
}

/// Where one resource grants for one holder.
struct Site<'s, 'a> {
    object: &'s Transition<'a>,
    granting: &'a Granting,
    side: Side,
    holder: Arc<Holder<'a>>,
    /// What an attachment attaches.
    policy: Option<Arc<Meant<'a>>>,
    /// Whether the step changes the grant, or the policy that it attaches.
    is_moving: bool,
}

impl<'a> Site<'_, 'a> {
    fn managed_policy(&self) -> Option<Transition<'a>> {
        match self.policy.as_deref()? {
            Meant::Object(policy) => Some(*policy),
            Meant::Other(_) => None,
        }
    }

    /// An object also shows what other resources grant for it, and goes on showing that when they change.
    fn may_be_stale(&self) -> bool {
        self.side == Side::After && self.granting.holder.is_none() && !self.granting.noun.is_empty() && !self.is_moving
    }
}

/// Whether the step changes an attribute that the grant is read from.
fn regrants(object: Transition, granting: &Granting) -> bool {
    let parts = [&granting.who, &granting.on, &granting.limits].into_iter().flatten().chain([&granting.may]);
    let tested = granting.denies.iter().chain([&granting.when]).flat_map(|it| it.paths());
    let mut inner = parts.chain(&granting.ports).flat_map(Part::paths).chain(tested);
    let mut outer = granting.holder.iter().flat_map(Part::paths).chain(granting.only.paths());
    match object.action {
        Action::NoOp => false,
        Action::Update => {
            inner.any(|path| object.touches(granting.outermost(path))) || outer.any(|path| object.touches(path))
        }
        _ => true,
    }
}

/// Before, then after.
pub(super) fn read<'a>(step: &Transitions<'a>) -> [Grants<'a>; 2] {
    let facts = step.facts;
    let grantings = |name: &str| facts.knowledge.grants.get(name).map_or(&[][..], |row| &row.0);
    let (mut rows, mut nouns) = (HashMap::default(), HashSet::<&str>::default());
    for &object in &step.changed {
        let own = *rows.entry(object.resource_type).or_insert_with(|| grantings(object.resource_type));
        nouns.extend(own.iter().filter(|it| regrants(object, it)).map(|it| &*it.noun));
    }
    let mut sides = [Grants::default(), Grants::default()];
    if nouns.is_empty() {
        return sides;
    }
    // A policy's statements count for all that it is attached to.
    let identities = [UNATTACHED, "role", "user", "group", "permission set"];
    if identities.iter().any(|it| nouns.contains(it)) {
        nouns.extend(identities);
    }
    let wanted = |name: &str| grantings(name).iter().filter(|it| nouns.contains(&*it.noun)).collect_vec();
    let holder_types: HashSet<_> = rows
        .keys()
        .chain(facts.index.types())
        .flat_map(|name| wanted(name))
        .filter_map(|it| it.of.as_deref())
        .collect();
    let by_type = step.by_type(|name| !wanted(name).is_empty() || holder_types.contains(name));
    let mut reader = Reader { facts, objects: Objects::new(facts, &by_type) };
    let mut sites = Vec::new();
    for (name, objects) in by_type.iter().sorted_by_key(|(name, _)| **name) {
        for (granting, object) in wanted(name).into_iter().cartesian_product(objects) {
            [Side::Before, Side::After].into_iter().for_each(|side| reader.sites(object, granting, side, &mut sites));
        }
    }
    let touched: HashSet<_> = sites.iter().filter(|it| it.is_moving).map(|it| &it.holder.key).collect();
    let attached: HashSet<_> = sites.iter().filter_map(|it| Some((it.managed_policy()?.address, it.side))).collect();
    let read = |site| {
        let (grants, is_whole) = reader.grants(site);
        (site, grants.into_iter().map(Arc::new).collect_vec().into_boxed_slice(), is_whole)
    };
    let found: Vec<_> =
        sites.par_iter().filter(|it| !it.may_be_stale() && touched.contains(&it.holder.key)).map(read).collect();
    let veiled = found.iter().filter(|(.., is_whole)| !is_whole);
    let veiled: HashSet<_> = veiled
        .map(|(site, ..)| (site.managed_policy().unwrap_or(*site.object).address, site.granting.attribute()))
        .collect();
    for (site, grants, _) in found {
        let source = site.managed_policy().unwrap_or(*site.object).address;
        // What the unknown part of a value keeps cannot be told from what it drops.
        let may_stay = site.side == Side::Before && veiled.contains(&(source, site.granting.attribute()));
        let is_listed = site.is_moving && !may_stay && !attached.contains(&(site.object.address, site.side));
        let side = &mut sides[usize::from(site.side == Side::After)];
        if is_listed { &mut side.moving } else { &mut side.standing }.extend(grants);
    }
    sides
}

struct Reader<'s, 'a> {
    facts: &'a Facts<'a>,
    objects: Objects<'s, 'a>,
}

impl<'s, 'a> Reader<'s, 'a> {
    fn sites(&mut self, object: &'s Transition<'a>, granting: &'a Granting, side: Side, sites: &mut Vec<Site<'s, 'a>>) {
        if !object.exists(side) || !granting.only.holds_unless(&Default::default(), object.side(side), |_| false) {
            return;
        }
        let policies = match granting.form {
            Form::Attachment => {
                let meant = self.objects.meant(*object, side, Pattern::new(granting.attribute()), Some(MANAGED_POLICY));
                meant.into_iter().map(|it| Some(Arc::new(it))).collect()
            }
            _ => vec![None],
        };
        let is_moving = regrants(*object, granting);
        for (holder, policy) in self.objects.holders(*object, side, granting).into_iter().cartesian_product(policies) {
            let mut site = Site { object, granting, side, holder, policy, is_moving };
            site.is_moving |= site.managed_policy().is_some_and(|policy| policy.touches(Pattern::new("policy")));
            sites.push(site);
        }
    }

    /// The grants, and whether they are all.
    fn grants(&self, site: &Site<'_, 'a>) -> (Vec<Grant<'a>>, bool) {
        let Site { object: &object, granting, side, .. } = *site;
        let mut blank = Grant {
            address: object.address,
            via: None,
            resource_type: object.resource_type,
            granting,
            holder: Arc::clone(&site.holder),
            denies: false,
            who: Terms::default(),
            may: Terms::default(),
            on: Terms::default(),
            conditions: Vec::new(),
            conditions_from: Vec::new(),
        };
        let mut found = Vec::new();
        let is_whole = match site.policy.as_deref() {
            Some(&Meant::Object(policy)) => {
                blank.via = Some(policy.address);
                if policy.touches(Pattern::new("policy")) {
                    (blank.address, blank.via) = (policy.address, Some(object.address));
                }
                self.document(policy, Pattern::new("policy"), policy.side(side).get("policy"), &blank, &mut found)
            }
            Some(&Meant::Other(arn)) => {
                let text = self.objects.text(object, arn, Pattern::new(granting.attribute()));
                let name = text.rsplit('/').next().unwrap_or_default().to_owned();
                let may = Terms {
                    attribute: granting.attribute().to_owned(),
                    texts: vec![name],
                    negated: false,
                    from: vec![arn],
                };
                found.push(Grant { may, on: Terms::default().with(vec!["*".to_owned()]), ..blank });
                !arn.is_unknown()
            }
            None => {
                let values = object.side(side);
                let elements = granting.each.as_ref().map_or_else(|| vec![values], |each| values.leaves(each));
                let counts =
                    |it: &Value| !it.is_blank() && granting.when.holds_unless(&Default::default(), *it, |_| false);
                let are_whole = elements.iter().copied().filter(|it| it.is_unknown() || counts(it));
                are_whole
                    .map(|it| !it.is_unknown() && self.element(site, it, &blank, &mut found))
                    .fold(true, |all, it| all & it)
            }
        };
        (found, is_whole)
    }

    fn document(
        &self,
        owner: Transition<'a>,
        path: &Pattern,
        value: Value<'a>,
        blank: &Grant<'a>,
        found: &mut Vec<Grant<'a>>,
    ) -> bool {
        let document = Document::read(self.facts, owner, path, value);
        document.iter().for_each(|it| it.grants(blank, path, found));
        let is_whole = document.map_or(!value.is_unknown(), |it| !it.policy.has_unknown);
        if !is_whole && owner.planned.is_some_and(|it| self.facts.graph().is_set(it, path) != Answer::No) {
            let may = Terms { attribute: path.to_string(), texts: vec![UNKNOWN.to_owned()], ..Terms::default() };
            found.push(Grant { may, ..blank.clone() });
        }
        is_whole
    }

    fn element(&self, site: &Site<'_, 'a>, element: Value<'a>, blank: &Grant<'a>, found: &mut Vec<Grant<'a>>) -> bool {
        let granting = site.granting;
        if matches!(granting.form, Form::Policy | Form::Bindings) {
            let path = granting.may.paths().next().unwrap_or_default();
            let (value, whole) = (element.at(path), granting.whole_path(path));
            if granting.form == Form::Policy {
                return self.document(*site.object, &whole, value, blank, found);
            }
            documents::bindings(value, blank, path, found);
            return !value.is_unknown();
        }
        let each = |part: &Option<Part>| part.iter().flat_map(|it| self.terms(site, element, it)).collect_vec();
        let mut may = joined(self.terms(site, element, &granting.may));
        let mut on = joined(each(&granting.on));
        if granting.form == Form::Firewall {
            let ports = granting.ports.iter().map(|it| joined(self.terms(site, element, it))).collect_vec();
            may = traffic::describe(may, &ports);
        }
        if on.texts.is_empty() && granting.on.is_some() {
            on.texts.push("*".to_owned());
        }
        let limits = each(&granting.limits);
        let grant = Grant {
            denies: granting.denies.as_ref().is_some_and(|it| it.holds(element)),
            conditions: limits.iter().map(|it| documents::limit(&it.attribute, it.texts.clone())).collect(),
            conditions_from: limits.into_iter().flat_map(|it| it.from).collect(),
            may,
            on,
            ..blank.clone()
        };
        if grant.may.texts.is_empty() {
            return true;
        }
        for who in each(&granting.who) {
            let one = |at: usize| Terms { from: who.from.get(at).copied().into_iter().collect(), ..who.only(&[at]) };
            found.extend((0..who.texts.len()).map(|at| Grant { who: one(at), ..grant.clone() }));
        }
        found.extend(granting.who.is_none().then_some(grant));
        true
    }

    /// The terms of each attribute of `part` that is set, each text with its value.
    fn terms(&self, site: &Site<'_, 'a>, element: Value<'a>, part: &Part) -> Vec<Terms<'a>> {
        if let Part::Literal(text) = part {
            return vec![Terms::default().with(vec![text.clone()])];
        }
        let object = *site.object;
        let of_attribute = |attribute: &crate::knowledge::Attribute| {
            let (path, whole) = (&attribute.path, site.granting.whole_path(&attribute.path));
            let mut from =
                path.strip_prefix('^').map_or_else(|| element.leaves(path), |it| object.side(site.side).leaves(it));
            let is_given = || object.planned.is_some_and(|it| self.facts.graph().is_set(it, &whole) != Answer::No);
            from.retain(|it| !it.is_blank() && it.as_bool() != Some(false) && (!it.is_unknown() || is_given()));
            let text = |&value: &Value| match self.objects.text(object, value, &whole) {
                _ if value.as_bool().is_some() => path.to_string(),
                text if attribute.last_segment && !value.is_unknown() => {
                    text.rsplit('/').next().unwrap_or_default().to_owned()
                }
                text => text,
            };
            let texts = from.iter().map(text).collect_vec();
            (!texts.is_empty()).then_some(Terms { attribute: whole.to_string(), texts, negated: false, from })
        };
        // A state has a role's id beside its name, so the first that is set counts.
        let most = if std::ptr::eq(part, &site.granting.may) && site.granting.each.is_none() { 1 } else { usize::MAX };
        part.attributes().iter().filter_map(of_attribute).take(most).collect()
    }
}

fn joined(all: Vec<Terms>) -> Terms {
    let mut all = all.into_iter();
    let mut first = all.next().unwrap_or_default();
    for mut other in all {
        first.texts.append(&mut other.texts);
        first.from.append(&mut other.from);
    }
    first.texts.sort();
    first.texts.dedup();
    first
}
