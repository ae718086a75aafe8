//! Questions about one plan that several rules ask, each with one answer.
//!
//! An analysis is reached from [`Facts`](crate::facts::Facts), and so from a rule's context and from the diff.
//! It does no work until it is asked, and it knows nothing of severities or findings.

pub(crate) mod access;
pub(crate) mod address_ranges;
pub(crate) mod archives;
pub(crate) mod attachments;
pub(crate) mod causes;
pub(crate) mod clock;
mod declarations;
pub(crate) mod default_tags;
pub(crate) mod deferred_reads;
pub(crate) mod documents;
pub(crate) mod drift;
pub(crate) mod echoes;
pub(crate) mod failed_plan;
pub(crate) mod flips;
pub(crate) mod groups;
pub(crate) mod identity;
pub(crate) mod mass_causes;
pub(crate) mod measures;
pub(crate) mod moves;
pub(crate) mod ordering;
pub(crate) mod ownership;
pub(crate) mod pending_policy;
pub(crate) mod place;
pub(crate) mod placeholders;

pub(crate) mod references;
pub(crate) mod reverted_drift;
pub(crate) mod sketches;
pub(crate) mod transitions;
mod triggers;
pub(crate) mod type_traits;
pub(crate) mod unknown_counts;

pub(crate) mod unknowns;
pub(crate) mod written_strings;

use std::sync::OnceLock;

/// What the analyses have worked out for one plan.
#[derive(Default)]
pub(crate) struct Cache<'a> {
    access: Lazy<access::Access<'a>>,
    outside_access: Lazy<access::Access<'a>>,
    drift: Lazy<Vec<drift::Drift<'a>>>,
    identity: identity::Cache<'a>,
    moves: moves::Cache<'a>,
    ownership: ownership::Cache<'a>,
    deferred_reads: Lazy<Vec<deferred_reads::DeferredRead>>,
    place: place::Cache,
    triggers: Lazy<foldhash::HashSet<crate::plan::Address>>,
}

/// A value that is built on first use.
pub(crate) struct Lazy<T>(OnceLock<T>);

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Lazy<T> {
    /// No lock is held during `build`, so it may use rayon, whose waiting threads pick up other rules that may ask
    /// for the same value. Two threads may then both build it, and one result is kept.
    pub fn get(&self, build: impl FnOnce() -> T) -> &T {
        self.0.get().unwrap_or_else(|| {
            let value = build();
            self.0.get_or_init(|| value)
        })
    }
}
