//! The instances of each block and each module that exist once the plan is applied.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::block::BlockId;
use super::{Block, Graph, Object, Repetition};
use crate::expr::{self, ObjectId};
use crate::json::Json;
use crate::plan::configuration::ModuleId;
use crate::plan::{Address, Mode, ResourceChange, Value};

/// An instance key, ordered as Terraform orders them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
pub(crate) enum Key {
    #[display("")]
    None,
    #[display("[{_0}]")]
    Index(usize),
    #[display("[{}]", serde_json::Value::from(&**_0))]
    Name(Arc<str>),
}

impl Key {
    /// As `each.key` or `count.index`.
    pub fn value(&self) -> expr::Value {
        match self {
            Self::None => expr::Value::gap(),
            Self::Index(index) => expr::Value::count(*index),
            Self::Name(name) => expr::Value::Text(Arc::clone(name)),
        }
    }

    /// Reads `[0]`, `["a"]` or nothing.
    pub fn parse(text: &str) -> Self {
        let Some(inside) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
            return Self::None;
        };
        let plain = inside.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|it| !it.contains('\\'));
        let name = || plain.map(Into::into).or_else(|| Json::parse(inside)?.as_str()).unwrap_or(inside.into());
        inside.parse().map_or_else(|_| Self::Name(name().into()), Self::Index)
    }
}

/// Where the plan lists an instance.
#[derive(Clone, Copy)]
enum Listing {
    Change(usize),
    /// A data source that was read while planning.
    State(usize),
}

pub(super) struct Slot {
    listing: Listing,
    module_length: usize,
    key: Key,
}

pub(super) struct InstanceIndex {
    by_block: Vec<Vec<Listing>>,
    /// The keys of a call in one instance of its caller, by an address such as `module.a[0].module.b`.
    module_keys: OnceLock<HashMap<String, BTreeSet<Key>>>,
}

/// An instance of a resource that the plan keeps or makes, or of a data source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instance<'g> {
    pub block: Block<'g>,
    slot: usize,
}

impl<'a> Graph<'a> {
    fn listings(&self) -> impl Iterator<Item = Listing> {
        let changes = self.plan.resource_changes.iter().enumerate();
        let remains = |change: &ResourceChange| change.deposed.is_none() && change.action().survives();
        let state = self.plan.prior_state.iter().enumerate().filter(|(_, object)| object.mode == Mode::Data);
        let changes = changes.filter(move |(_, change)| remains(change)).map(|(index, _)| Listing::Change(index));
        changes.chain(state.map(|(index, _)| Listing::State(index)))
    }

    fn listed_address(&self, listing: Listing) -> &'a Address {
        match listing {
            Listing::Change(index) => &self.plan.resource_changes[index].address,
            Listing::State(index) => &self.plan.prior_state[index].address,
        }
    }

    fn instance_index(&self) -> &InstanceIndex {
        self.instance_index.get_or_init(|| {
            let mut by_block = vec![Vec::new(); self.blocks.len()];
            // Neighbours in the plan share a module instance more often than not.
            let (mut prefix, mut module) = ("", ModuleId::ROOT);
            for listing in self.listings() {
                let address = self.listed_address(listing);
                let beside = address.as_str().strip_prefix(prefix).filter(|local| !local.starts_with("module."));
                let block = match beside {
                    Some(local) => self.resource_in(module, local.split('[').next().unwrap_or(local)),
                    None => self.block(address).inspect(|block| {
                        prefix = address.as_str().strip_suffix(address.local()).unwrap_or_default();
                        module = block.module();
                    }),
                };
                block.into_iter().for_each(|block| by_block[block.id.0].push(listing));
            }
            InstanceIndex { by_block, module_keys: OnceLock::new() }
        })
    }

    /// The keys of those instances of a call that hold a resource.
    pub(super) fn module_keys(&self, call: &str) -> &BTreeSet<Key> {
        static NONE: BTreeSet<Key> = BTreeSet::new();
        let keys = self.instance_index().module_keys.get_or_init(|| {
            let mut keys: HashMap<_, BTreeSet<_>> = HashMap::default();
            let modules = self.listings().map(|listing| self.listed_address(listing).module());
            for module in itertools::Itertools::dedup(modules) {
                for instance in Address::from(module).modules().map(Address::from) {
                    keys.entry(instance.without_key().to_owned()).or_default().insert(Key::parse(instance.key()));
                }
            }
            keys
        });
        keys.get(call).unwrap_or(&NONE)
    }

    /// The instance at an address, if the plan keeps, makes or reads it.
    pub fn instance(&self, address: &Address) -> Option<Instance<'_>> {
        let block = self.block(address)?;
        let wanted = (address.module().as_str(), &Key::parse(address.key()));
        let slot = block.slots().binary_search_by(|slot| (block.module_of(slot), &slot.key).cmp(&wanted)).ok()?;
        Some(Instance { block, slot })
    }

    pub(crate) fn instance_at(&self, ObjectId(block, slot): ObjectId) -> Instance<'_> {
        Instance { block: self.at(BlockId(block)), slot }
    }
}

impl<'g> Block<'g> {
    fn module_of(self, slot: &Slot) -> &'g str {
        self.graph.listed_address(slot.listing).as_str().get(..slot.module_length).unwrap_or_default()
    }

    fn slots(self) -> &'g [Slot] {
        self.node().slots.get_or_init(|| {
            let slot = |&listing: &Listing| {
                let address = self.graph.listed_address(listing);
                Slot { listing, module_length: address.module().as_str().len(), key: Key::parse(address.key()) }
            };
            let mut slots: Vec<Slot> = self.graph.instance_index().by_block[self.id.0].iter().map(slot).collect();
            slots.sort_by(|a, b| (self.module_of(a), &a.key).cmp(&(self.module_of(b), &b.key)));
            // A data source whose read waits may still be in the state, which is listed second.
            slots.dedup_by(|a, b| a.key == b.key && self.module_of(a) == self.module_of(b));
            slots
        })
    }

    fn numbered(self, slots: Range<usize>) -> impl ExactSizeIterator<Item = Instance<'g>> + Clone + use<'g> {
        slots.map(move |slot| Instance { block: self, slot })
    }

    /// Its instances in all instances of its module. Those that the plan deletes or forgets are not among them.
    pub fn instances(self) -> impl ExactSizeIterator<Item = Instance<'g>> + Clone {
        self.numbered(0..self.slots().len())
    }

    /// Its instances in one module instance, which is given as by [`Address::module`].
    pub fn instances_in(self, module: &str) -> impl ExactSizeIterator<Item = Instance<'g>> + Clone + use<'g> {
        let slots = self.slots();
        let start = slots.partition_point(|slot| self.module_of(slot) < module);
        let is_inside = |slot: &Slot| self.module_of(slot) == module;
        // Most blocks have one instance in a module, which spares the second search.
        let is_alone = slots.get(start + 1).is_none_or(|next| !is_inside(next));
        let rest = &slots[start..if is_alone { slots.len().min(start + 1) } else { slots.len() }];
        self.numbered(start..start + rest.partition_point(is_inside))
    }

    /// Whether it has an instance. A module call has one if anything inside it has.
    pub fn has_instances(self) -> bool {
        match self.called() {
            Some(module) => self.graph.blocks_in(module).any(Block::has_instances),
            None => !self.graph.instance_index().by_block[self.id.0].is_empty(),
        }
    }

    pub(super) fn repetition_of_instances(self) -> Repetition {
        let key = match self.called() {
            Some(_) => self.places().find_map(|place| self.graph.module_keys(&place.call_address(self.name())).first()),
            None => self.slots().first().map(|slot| &slot.key),
        };
        match key {
            Some(Key::None) => Repetition::Single,
            Some(Key::Index(_)) => Repetition::Count,
            Some(Key::Name(_)) => Repetition::ForEach,
            None => Repetition::CannotTell,
        }
    }
}

impl<'g> Instance<'g> {
    pub(super) fn id(self) -> ObjectId {
        ObjectId(self.block.id.0, self.slot)
    }

    fn slot(self) -> &'g Slot {
        &self.block.slots()[self.slot]
    }

    pub(crate) fn key(self) -> &'g Key {
        &self.slot().key
    }

    pub fn address(self) -> &'g Address {
        self.block.graph.listed_address(self.slot().listing)
    }

    /// Its entry in `resource_changes`. A data source that was read while planning has none.
    pub fn change(self) -> Option<&'g ResourceChange<'g>> {
        match self.slot().listing {
            Listing::Change(index) => self.block.graph.plan.resource_changes.get(index),
            Listing::State(_) => None,
        }
    }

    /// Its entry in the plan or in the prior state.
    pub fn object(self) -> Object<'g> {
        let plan = self.block.graph.plan;
        match self.slot().listing {
            Listing::Change(index) => Object::Planned(&plan.resource_changes[index]),
            Listing::State(index) => Object::Read(&plan.prior_state[index]),
        }
    }

    /// Its attributes as planned, or as read.
    pub fn values(self) -> Value<'g> {
        self.object().values()
    }
}
