//! Look-ups that several rules need. Each is built on first use.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Action, Mode, Plan, ResourceChange, StateResource};

type ByAddress<'a, T> = OnceLock<HashMap<&'a str, &'a T>>;

/// A plan's entries by type and by address. Every list is in the plan's order.
pub struct Index<'a> {
    plan: &'a Plan<'a>,
    changed: Vec<&'a ResourceChange<'a>>,
    by_type: HashMap<&'a str, Vec<&'a ResourceChange<'a>>>,
    types: Vec<&'a str>,
    by_address: ByAddress<'a, ResourceChange<'a>>,
    drift: ByAddress<'a, ResourceChange<'a>>,
    state: ByAddress<'a, StateResource<'a>>,
}

impl<'a> Index<'a> {
    /// Indexes `plan`.
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let (mut changed, mut by_type) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for resource in plan.resource_changes.iter().filter(|resource| resource.is_managed()) {
            by_type.entry(&*resource.resource_type).or_default().push(resource);
            if resource.action() != Action::NoOp {
                changed.push(resource);
            }
        }
        let mut types: Vec<_> = by_type.keys().copied().collect();
        types.sort_unstable();
        let (by_address, drift, state) = Default::default();
        Self { plan, changed, by_type, types, by_address, drift, state }
    }

    /// The managed objects whose action is not `no-op`, deposed ones included.
    pub fn changed(&self) -> &[&'a ResourceChange<'a>] {
        &self.changed
    }

    /// The types of the managed objects, sorted.
    pub fn types(&self) -> &[&'a str] {
        &self.types
    }

    /// The managed objects of one type, unchanged and deposed ones included.
    pub fn of_type(&self, resource_type: &str) -> &[&'a ResourceChange<'a>] {
        self.by_type.get(resource_type).map_or(&[], Vec::as_slice)
    }

    /// The entry of `resource_changes` at an address; never a deposed object.
    pub fn resource(&self, address: &str) -> Option<&'a ResourceChange<'a>> {
        self.by_address.get_or_init(|| current(&self.plan.resource_changes)).get(address).copied()
    }

    /// What changed at an address outside Terraform.
    pub fn drift(&self, address: &str) -> Option<&'a ResourceChange<'a>> {
        self.drift.get_or_init(|| current(&self.plan.resource_drift)).get(address).copied()
    }

    /// The prior state's object or data source at an address; never a deposed object.
    pub fn state(&self, address: &str) -> Option<&'a StateResource<'a>> {
        let build = || {
            let current = self.plan.prior_state.iter().filter(|object| object.deposed_key.is_none());
            current.map(|object| (object.address.as_str(), object)).collect()
        };
        self.state.get_or_init(build).get(address).copied()
    }

    /// The data sources that were read while planning.
    pub fn data_sources(&self) -> impl Iterator<Item = &'a StateResource<'a>> + use<'a> {
        self.plan.prior_state.iter().filter(|object| object.mode == Mode::Data)
    }

    /// The data sources whose read waits for the apply.
    pub fn postponed_reads(&self) -> impl Iterator<Item = &'a ResourceChange<'a>> + use<'a> {
        self.plan.resource_changes.iter().filter(|resource| resource.action() == Action::Read)
    }
}

fn current<'a>(entries: &'a [ResourceChange<'a>]) -> HashMap<&'a str, &'a ResourceChange<'a>> {
    let current = entries.iter().filter(|entry| entry.deposed.is_none());
    current.map(|entry| (entry.address.as_str(), entry)).collect()
}
