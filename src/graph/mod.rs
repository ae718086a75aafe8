//! References across modules: what feeds this value, and what waits for what.

use crate::plan::{Index, Plan};
use crate::source::Source;

/// The blocks of one plan and the references between them.
pub struct Graph<'a> {
    _plan: &'a Plan<'a>,
}

impl<'a> Graph<'a> {
    /// Builds the graph.
    pub fn new(plan: &'a Plan<'a>, _index: &'a Index<'a>, _source: &'a Source<'a>) -> Self {
        Self { _plan: plan }
    }
}
