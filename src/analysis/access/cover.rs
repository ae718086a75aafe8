//! What is left of a grant once all that other grants say is taken away.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use wildmatch::WildMatch;

use super::grant::{Grant, Term, Terms, is_internet, is_unknown};
use super::traffic;
use crate::analysis::groups;
use crate::cloud::Arn;
use crate::cloud::policy::Condition;
use crate::facts::Facts;
use crate::knowledge::grants::Form;
use crate::plan::Address;

/// Each grant is compared with all that its holder has for its principal. Among more than this many, it is
/// compared only with those of its own resource.
const MOST_COMPARED: usize = 1000;

/// When one grant makes another no news.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Test {
    /// It says the same.
    Same,
    /// It says the same, or may once its values are known.
    MayBeSame,
    /// It allows as much or more.
    Includes,
    /// It would but for its conditions.
    IncludesUnconditionally,
}

/// Grants by holder and principal, so that each is compared with few.
pub(super) struct Cover<'g, 'a> {
    facts: &'a Facts<'a>,
    by_principal: HashMap<(&'g str, &'g str), Vec<&'g Grant<'a>>>,
    by_address: HashMap<&'a Address, Vec<&'g Grant<'a>>>,
}

impl<'g, 'a> Cover<'g, 'a> {
    pub fn new(grants: impl IntoIterator<Item = &'g Arc<Grant<'a>>>, facts: &'a Facts<'a>) -> Self {
        let mut cover = Self { facts, by_principal: HashMap::default(), by_address: HashMap::default() };
        for grant in grants {
            cover.by_principal.entry((&grant.holder.key, principal_key(grant))).or_default().push(grant);
            cover.by_address.entry(grant.address).or_default().push(grant);
        }
        cover
    }

    /// Those of the resource that makes `grant`.
    pub fn of_resource(&self, grant: &Grant) -> &[&'g Grant<'a>] {
        self.by_address.get(grant.address).map_or(&[], Vec::as_slice)
    }

    /// Adds those that the holder of `grant` has for a principal.
    fn add_beside(&self, grant: &Grant, principal: &str, found: &mut Vec<&'g Grant<'a>>) {
        let all = self.by_principal.get(&(&*grant.holder.key, principal)).map_or(&[][..], Vec::as_slice);
        if all.len() <= MOST_COMPARED {
            return found.extend(all);
        }
        self.facts.plan.caps.reached(MOST_COMPARED, "grants that one holder has for one principal");
        let own = self.of_resource(grant).iter();
        found.extend(own.filter(|it| it.holder.key == grant.holder.key && principal_key(it) == principal));
    }

    /// Those with the effect of `grant`, for its holder and for its principal or one that includes it.
    pub fn about(&self, grant: &Grant, test: Test) -> Vec<&'g Grant<'a>> {
        let (own, is_exact) = (principal_key(grant), matches!(test, Test::Same | Test::MayBeSame));
        let account = Arn::parse(own).filter(|arn| !arn.resource.contains("provider/")).and_then(Arn::account_id);
        let wider = [Some("*").filter(|_| !own.is_empty()), account].into_iter().flatten().filter(|_| !is_exact);
        let unknown = (test == Test::MayBeSame || grant.denies && !is_exact).then_some(crate::redact::UNKNOWN);
        let keys = wider.chain([own]).chain(unknown).unique_with_hasher(foldhash::fast::RandomState::default());
        let mut found = Vec::new();
        keys.for_each(|key| self.add_beside(grant, key, &mut found));
        found.retain(|it| !is_exact || it.who.texts == grant.who.texts || is_unknown(it.who.first()));
        // A principal or a holder that is made anew takes the place of the one that this resource named.
        if !is_exact && (is_unknown(own) || grant.holder.name.texts.iter().any(|it| is_unknown(it))) {
            found.extend(self.of_resource(grant).iter().filter(|it| is_unknown(own) || principal_key(it) == own));
        }
        let sort = |it: &Grant| (it.denies, it.is_traffic(), it.granting.outbound);
        found.retain(|it| sort(it) == sort(grant));
        found
    }

    /// The parts of `grant` that none of these covers.
    pub fn beyond(&self, grant: &Arc<Grant<'a>>, test: Test) -> Vec<Arc<Grant<'a>>> {
        let mut others = self.about(grant, test);
        others.retain(|other| match test {
            Test::Same => other.conditions == grant.conditions,
            Test::MayBeSame => {
                other.conditions.len() == grant.conditions.len()
                    && other.conditions.iter().zip(&grant.conditions).all(may_be_same)
            }
            Test::Includes => other.conditions.iter().all(|old| grant.conditions.iter().any(|new| implies(new, old))),
            Test::IncludesUnconditionally => true,
        });
        if others.is_empty() {
            return vec![grant.clone()];
        }
        let same = |a: &Terms, b: &Terms| a.texts == b.texts && a.negated == b.negated;
        if others.iter().any(|other| same(&other.may, &grant.may) && same(&other.on, &grant.on)) {
            return Vec::new();
        }
        let targets = grant.on.each();
        let left = grant.may.each().into_iter().enumerate().map(|(at, action)| {
            let allowing = others.iter().filter(|other| self.has_action(other, action, test)).collect_vec();
            (
                targets
                    .iter()
                    .positions(|&target| !allowing.iter().any(|it| has_target(it, target, test)))
                    .collect_vec(),
                at,
            )
        });
        let parts = groups::by_key(left).into_iter().filter(|(targets, _)| !targets.is_empty());
        parts
            .map(|(on, may)| Grant { may: grant.may.only(&may), on: grant.on.only(&on), ..Grant::clone(grant) })
            .map(Arc::new)
            .collect()
    }

    /// Whether `other` is about one of the actions and objects of `grant`.
    pub fn overlaps(&self, other: &Grant, grant: &Grant) -> bool {
        self.shares_action(other, grant) && grant.on.each().into_iter().any(|it| has_target(other, it, Test::Includes))
    }

    pub fn shares_action(&self, other: &Grant, grant: &Grant) -> bool {
        grant.may.each().into_iter().any(|it| self.has_action(other, it, Test::Includes))
    }

    fn has_action(&self, other: &Grant, action: Term, test: Test) -> bool {
        if matches!(test, Test::Same | Test::MayBeSame) {
            return has(&other.may, action, |a, b| a.eq_ignore_ascii_case(b));
        }
        if other.is_traffic() {
            return has(&other.may, action, traffic::includes);
        }
        let ladder = || self.facts.knowledge.privileges.covering(other.resource_type).flat_map(|row| &row.ladder);
        let rung = |role: &str| ladder().position(|it| it == role);
        let outranks = |held: &str, asked: &str| rung(held).is_some_and(|held| held == 0 || rung(asked) > Some(held));
        let is_role = matches!(other.granting.form, Form::Attachment | Form::Roles | Form::Bindings);
        has(&other.may, action, |held, asked| fits(held, asked) || is_role && outranks(held, asked))
    }
}

fn principal_key<'g>(grant: &'g Grant) -> &'g str {
    let who = grant.who.first();
    if grant.who.negated || grant.is_traffic() && is_internet(who) { "*" } else { who }
}

fn has_target(other: &Grant, target: Term, test: Test) -> bool {
    // An Azure scope includes those below it.
    let is_above = |outer: &str, inner: &str| {
        outer.starts_with('/')
            && inner.to_lowercase().strip_prefix(&outer.to_lowercase()).is_some_and(|it| it.starts_with('/'))
    };
    has(&other.on, target, |held, asked| match test {
        Test::Same => held == asked,
        Test::MayBeSame => held == asked || is_unknown(held),
        _ => fits(held, asked) || is_above(held, asked) || is_unknown(asked) || is_unknown(held) && asked != "*",
    })
}

fn has(held: &Terms, asked: Term, includes: impl Fn(&str, &str) -> bool) -> bool {
    let any = |texts: &[String], asked: &str| texts.iter().any(|held| includes(held, asked));
    match asked {
        Term::One(asked) if held.negated => {
            includes("*", asked) && !held.texts.iter().any(|it| fits(it, asked) || fits(asked, it))
        }
        Term::One(asked) if held.texts.is_empty() => asked.is_empty(),
        Term::One(asked) => any(&held.texts, asked),
        Term::AllBut(excepted) if held.negated => held.texts.iter().all(|it| any(excepted, it)),
        Term::AllBut(_) => held.texts.iter().any(|it| includes(it, "**")),
    }
}

/// Whether a pattern takes in all that `text` names. A `*` in `text` is matched only by one in the pattern.
pub(super) fn fits(pattern: &str, text: &str) -> bool {
    let Some(wild) = pattern.bytes().position(|byte| matches!(byte, b'*' | b'?')) else {
        return pattern.eq_ignore_ascii_case(text);
    };
    text.get(..wild).is_some_and(|start| start.eq_ignore_ascii_case(&pattern[..wild]))
        && (&pattern[wild..] == "*" || WildMatch::new_case_insensitive(pattern).matches(text))
}

pub(super) fn may_be_same((a, b): (&Condition, &Condition)) -> bool {
    a == b || a.key == b.key && a.values.has_unknown
}

/// Whether every request that passes `new` passes `old`.
pub(super) fn implies(new: &Condition, old: &Condition) -> bool {
    if !new.key.eq_ignore_ascii_case(&old.key) {
        return new.key.is_empty();
    }
    let is_negated = |it: &Condition| it.operator.contains("Not");
    let passes_without_key =
        |it: &Condition| it.operator.ends_with("IfExists") || it.operator.starts_with("ForAllValues");
    if is_negated(new) != is_negated(old) || passes_without_key(new) && !passes_without_key(old) {
        return false;
    }
    let (inner, outer) = if is_negated(old) { (old, new) } else { (new, old) };
    let within = |value: &String| outer.values.known.iter().any(|it| takes_in(it, value));
    new.values.has_unknown || old.values.has_unknown || inner.values.known.iter().all(within)
}

/// Whether one value of a condition includes another, as a pattern or as a range of addresses.
pub(super) fn takes_in(outer: &str, inner: &str) -> bool {
    let ranges = outer.parse::<ipnet::IpNet>().ok().zip(inner.parse::<ipnet::IpNet>().ok());
    fits(outer, inner) || ranges.is_some_and(|(outer, inner)| outer.contains(&inner))
}
