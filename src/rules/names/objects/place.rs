//! The account and region in which a resource lives.

use std::cell::{OnceCell, RefCell};

use foldhash::HashMap;

use super::terms::Term;
use crate::arn::Arn;
use crate::graph::{self, Block, NOT_THE_ACCOUNT};
use crate::json::{Json, Kind};
use crate::plan::{ResourceChange, Value, provider_of};
use crate::rules::Context;

/// Whether two resources are in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    Maybe,
    Same,
}

/// Compares the place of an object in the state with that of one in the configuration.
pub fn likeness(old: &[Term], new: &[Term]) -> Likeness {
    let of_terms = |pair| match pair {
        (&Term::Untold, _) | (_, &Term::Untold) => Likeness::Maybe,
        (old, new) if old == new => Likeness::Same,
        // The state holds what the provider filled in.
        (&Term::Text(_), &Term::Default) => Likeness::Same,
        (&Term::Text(_), &Term::SettingOf(_)) | (&Term::SettingOf(_), &Term::Text(_)) => Likeness::Maybe,
        _ => Likeness::Different,
    };
    old.iter().zip(new).map(of_terms).min().unwrap_or(Likeness::Same)
}

/// One `provider` block.
struct Provider<'a> {
    key: &'a str,

    /// The key of the first block that is known to have the same credentials.
    credentials: &'a str,
    /// OpenTofu's `for_each`: one block stands for several configurations.
    repeats: bool,
}

/// The plan's provider configurations, by the prefix of their resource types.
pub struct Places<'c, 'a> {
    cx: &'c Context<'a>,
    providers: HashMap<&'a str, Vec<Provider<'a>>>,
    in_use: OnceCell<HashMap<&'c str, graph::Provider<'c>>>,
    settings: RefCell<HashMap<(&'a str, &'a str), Option<String>>>,
    account_ids: OnceCell<HashMap<&'a str, String>>,
}

impl<'c, 'a> Places<'c, 'a> {
    pub fn new(cx: &'c Context<'a>) -> Self {
        let mut providers = HashMap::<_, Vec<Provider>>::default();
        let mut first_with = HashMap::default();
        for (key, config) in &cx.plan.configuration.provider_config {
            // A module's `required_providers` entry only stands for what the module is given.
            if config.module_address.is_some() && config.expressions.is_none() {
                continue;
            }
            let family = config.name.split('-').next().unwrap_or_default();
            let expressions = config.expressions.unwrap_or(Json::NULL);
            let mut arguments = expressions.sorted_entries();
            arguments.retain(|(name, _)| !NOT_THE_ACCOUNT.contains(&name.as_ref()));
            // Two templates over one variable look alike in the plan, whatever their literal parts.
            let credentials = match arguments.iter().all(|(_, expression)| is_constant(*expression)) {
                true => *first_with.entry((family, arguments)).or_insert(key.as_str()),
                false => key,
            };
            let repeats = expressions.raw().contains("\"each.");
            providers.entry(family).or_default().push(Provider { key, credentials, repeats });
        }
        // Older plans have no entry for a default configuration that has no block.
        for (&family, all) in providers.iter_mut().filter(|(_, all)| all.iter().all(|it| it.key.contains(['.', ':']))) {
            let credentials = *first_with.entry((family, Vec::new())).or_insert(family);
            all.push(Provider { key: family, credentials, repeats: false });
            all.sort_by_key(|provider| provider.key);
        }
        Self { cx, providers, in_use: OnceCell::new(), settings: RefCell::default(), account_ids: OnceCell::new() }
    }

    /// The account, subscription or cluster.
    pub fn account(&self, resource: &'a ResourceChange<'a>) -> Term<'a> {
        let all = self.candidates(resource);
        if all.iter().all(|it| !it.repeats && Some(it.credentials) == all.first().map(|first| first.credentials)) {
            return Term::UNSET;
        }
        let provider = self.provider(resource).filter(|provider| !provider.repeats);
        let configured = || self.account_ids().get(provider?.credentials).cloned();
        match (configured().or_else(|| account_id(resource.before())), provider) {
            (Some(id), _) => Term::Text(id.into()),
            (None, Some(provider)) => Term::SettingOf(provider.credentials),
            (None, None) => Term::Untold,
        }
    }

    /// What the provider uses for an argument such as `region` that `resource` does not set.
    pub fn default_of(&self, resource: &'a ResourceChange<'a>, argument: &'a str) -> Term<'a> {
        let all = self.candidates(resource);
        let provider = match (self.provider(resource), all) {
            (Some(provider), _) | (None, [provider]) => provider,
            (None, []) => return Term::Default,
            (None, _) => {
                let region = arn_part(resource.before(), |arn| arn.region).filter(|_| argument == "region");
                return region.map_or(Term::Untold, |region| Term::Text(region.into()));
            }
        };
        match self.setting(provider, argument) {
            Some(text) => Term::Text(text.into()),
            None if provider.repeats => Term::Untold,
            None if all.len() == 1 => Term::Default,
            None => Term::SettingOf(provider.key),
        }
    }

    fn candidates(&self, resource: &ResourceChange) -> &[Provider<'a>] {
        self.providers.get(provider_of(&resource.resource_type)).map_or(&[], Vec::as_slice)
    }

    /// `None` for a resource that is no longer configured.
    fn provider(&self, resource: &ResourceChange) -> Option<&Provider<'a>> {
        let key = self.cx.graph().block(&resource.address)?.provider()?.key();
        let all = self.candidates(resource);
        all.get(all.binary_search_by_key(&key, |provider| provider.key).ok()?)
    }

    /// What a provider argument comes to, if the plan or the source shows it.
    fn setting(&self, provider: &Provider<'a>, argument: &'a str) -> Option<String> {
        let evaluate = || {
            let in_use = self.in_use.get_or_init(|| {
                self.cx.graph().blocks().filter_map(Block::provider).map(|it| (it.key(), it)).collect()
            });
            in_use.get(provider.key)?.text(argument)
        };
        self.settings.borrow_mut().entry((provider.key, argument)).or_insert_with(evaluate).clone()
    }

    fn stated_account(&self, provider: &Provider<'a>) -> Option<String> {
        match self.setting(provider, "subscription_id") {
            Some(subscription) => Some(subscription.to_ascii_lowercase()),
            None => Some(Arn::parse(&self.setting(provider, "assume_role.role_arn")?)?.account.to_owned()),
        }
    }

    /// The account behind each set of credentials, from its arguments or from an object that it manages.
    fn account_ids(&self) -> &HashMap<&'a str, String> {
        self.account_ids.get_or_init(|| {
            let providers = self.providers.values().flatten();
            let stated = providers.filter_map(|it| Some((it.credentials, self.stated_account(it)?)));
            let mut ids: HashMap<_, _> = stated.collect();
            let existing = self.cx.plan.resource_changes.iter().filter(|it| it.is_managed() && it.action().survives());
            for resource in existing.filter(|it| self.candidates(it).len() > 1) {
                if let Some(provider) = self.provider(resource).filter(|it| !ids.contains_key(it.credentials)) {
                    ids.extend(account_id(resource.before()).map(|id| (provider.credentials, id)));
                }
            }
            ids
        })
    }
}

fn is_constant(expression: Json) -> bool {
    match expression.kind() {
        Kind::Array => expression.items().all(is_constant),
        Kind::Object if expression.get("constant_value").is_some() => true,
        Kind::Object => !expression.is_empty() && expression.entries().all(|(_, inner)| is_constant(inner)),
        _ => false,
    }
}

/// The account in an ARN, or the subscription in an Azure id.
fn account_id(values: Value) -> Option<String> {
    arn_part(values, |arn| arn.account).or_else(|| {
        let id = values.get("id").as_str()?;
        Some(id.strip_prefix("/subscriptions/")?.split('/').next()?.to_ascii_lowercase())
    })
}

fn arn_part(values: Value, part: fn(Arn<'_>) -> &str) -> Option<String> {
    let arn = values.get("arn").as_str()?;
    Arn::parse(&arn).map(part).filter(|text| !text.is_empty()).map(str::to_owned)
}
