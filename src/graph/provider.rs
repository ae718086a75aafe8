//! The provider configuration that a block uses.

use std::sync::{Arc, OnceLock};

use super::arguments::{find, names};
use super::block::Declared;
use super::eval::{Evaluator, Scope, Timing};
use super::trace::Tracer;
use super::{Answer, Block, Feeds, Graph};
use crate::plan::configuration::{ModuleId, ProviderConfig};
use crate::plan::{Address, Plan};
use crate::source::{Body, Content, Entry, Expr};

/// Arguments that say where and how objects are made, not whose they are.
pub(crate) const NOT_THE_ACCOUNT: &[&str] = &[
    "alias",
    "version",
    "region",
    "zone",
    "default_tags",
    "default_labels",
    "ignore_tags",
    "features",
    "max_retries",
    "retry_mode",
];

pub(super) struct ProviderNode<'a> {
    key: &'a str,
    config: &'a ProviderConfig<'a>,
    planned: OnceLock<Body>,
}

impl<'a> ProviderNode<'a> {
    /// In the order of their keys.
    pub fn all(plan: &'a Plan<'a>) -> Vec<Self> {
        let configs = plan.configuration.provider_config.iter();
        configs.map(|(key, config)| Self { key, config, planned: OnceLock::new() }).collect()
    }
}

/// A provider configuration. Two are the same one if their [`Provider::key`]s are equal.
#[derive(Clone, Copy)]
pub struct Provider<'g> {
    pub(super) graph: &'g Graph<'g>,
    key: &'g str,
    /// A provider with no block may have no entry in the plan.
    node: Option<&'g ProviderNode<'g>>,
}

impl Graph<'_> {
    fn provider<'g>(&'g self, key: &str) -> Option<Provider<'g>> {
        let node = self.providers.get(self.providers.binary_search_by_key(&key, |node| node.key).ok()?)?;
        Some(Provider { graph: self, key: node.key, node: Some(node) })
    }
}

impl<'g> Block<'g> {
    /// The configuration that a resource or data source uses, after inheritance and `providers = {…}`.
    /// `None` where a plan from before Terraform 1.2 does not show it.
    pub fn provider(self) -> Option<Provider<'g>> {
        let Declared::Resource(resource) = self.node().declared else {
            return None;
        };
        let (graph, key) = (self.graph, resource.provider_config_key.as_str());
        let implied = |key| graph.provider(key).unwrap_or(Provider { graph, key, node: None });
        let Some((scope, name)) = key.rsplit_once(':') else {
            return Some(implied(key));
        };
        if scope.starts_with("module.")
            && graph.plan.version().is_none_or(|version| version >= crate::plan::Version(1, 2, 0))
        {
            return Some(implied(key));
        }
        // Older plans give `<innermost call>:aws`, whichever configuration was passed in.
        for call in self.enclosing_calls() {
            let own = [call.address().to_string(), call.name().to_owned()]
                .map(|scope| graph.provider(&format!("{scope}:{name}")));
            if let Some(own) = own.into_iter().flatten().find(|own| !own.body().entries.is_empty()) {
                return Some(own);
            }
        }
        let may_be_passed = |call: Block| call.source().is_none_or(|body| body.value("providers").is_some());
        let has_aliases =
            graph.providers.iter().any(|node| node.config.alias.is_some() && name.starts_with(&node.config.name));
        (!has_aliases || !self.enclosing_calls().any(may_be_passed)).then(|| implied(name))
    }
}

impl<'g> Provider<'g> {
    /// Such as `aws`, `aws.west` or `module.legacy:aws`.
    pub fn key(self) -> &'g str {
        self.key
    }

    /// Its `alias`.
    pub fn alias(self) -> Option<&'g str> {
        self.node?.config.alias.as_deref()
    }

    fn module_address(self) -> Address {
        Address::new(self.node.and_then(|node| node.config.module_address.as_deref()).unwrap_or_default())
    }

    pub(super) fn module(self) -> ModuleId {
        self.graph.block(&self.module_address()).and_then(Block::called).unwrap_or(ModuleId::ROOT)
    }

    /// Its block in the source, if that agrees with the plan. Provider blocks are often written just before
    /// a run, so one that does not agree leaves the rest of the source in use.
    pub(super) fn source(self) -> Option<&'g Body> {
        let name = self.key.rsplit(':').next()?;
        self.graph
            .source
            .module(self.module())?
            .providers
            .get(name)
            .filter(|written| written.agrees_with_provider(self.body()))
    }

    /// What the plan shows of it.
    pub(super) fn body(self) -> &'g Body {
        static EMPTY: OnceLock<Body> = OnceLock::new();
        match self.node {
            Some(node) => node.planned.get_or_init(|| Body::of_expressions(node.config.expressions)),
            None => EMPTY.get_or_init(Body::default),
        }
    }

    /// What feeds one of its arguments, such as `default_tags`. See [`Block::feeds`].
    pub fn feeds(self, path: &str) -> Feeds<'g> {
        Feeds::new(self.graph, Arc::new(Tracer::provider(self, path)))
    }

    /// The string that an argument such as `region`, `project` or `assume_role.role_arn` is set to, if it is a
    /// literal or just one variable or local that comes down to one. To compare, never to print: it has no marks.
    pub fn text(self, path: &str) -> Option<String> {
        let path = names(path);
        let [found] = &find(self.body(), &path)[..] else {
            return None;
        };
        let evaluator = Evaluator::new(self.graph, Timing::Now);
        let scope = Scope::of_module(self.graph, &self.module_address())?;
        evaluator.likely_text(evaluator.argument(found, &scope).first()?)
    }

    /// Whether both act on the same account, project, subscription or cluster: `Yes` if they are one
    /// configuration, or are written alike but for region and default tags. Never `No`, since different
    /// credentials may lead to one account.
    pub fn same_account(self, other: Provider<'g>) -> Answer {
        let identity = |provider: Self| {
            provider
                .body()
                .entries
                .iter()
                .filter(|entry| !NOT_THE_ACCOUNT.contains(&entry.name.as_str()))
                .collect::<Vec<_>>()
        };
        let name = |provider: Self| provider.key.rsplit(':').next().and_then(|local| local.split('.').next());
        let same_module = self.module() == other.module();
        let alike = name(self) == name(other) && same_entries(&identity(self), &identity(other), same_module);
        if self.key == other.key || alike { Answer::Yes } else { Answer::CannotTell }
    }
}

fn same_entries(a: &[&Entry], b: &[&Entry], same_module: bool) -> bool {
    let same = |(a, b): (&&Entry, &&Entry)| match (&a.content, &b.content) {
        _ if a.name != b.name => false,
        (Content::Value(Expr::Opaque(a)), Content::Value(Expr::Opaque(b))) => same_module && !a.is_empty() && a == b,
        (Content::Value(a), Content::Value(b)) => a == b,
        (Content::Block(a), Content::Block(b)) => {
            same_entries(&Vec::from_iter(&a.entries), &Vec::from_iter(&b.entries), same_module)
        }
        _ => false,
    };
    a.len() == b.len() && a.iter().zip(b).all(same)
}

impl std::fmt::Debug for Provider<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.key)
    }
}
