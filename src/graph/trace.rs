//! Follows an argument back through variables, locals and outputs, breadth first and on blocks.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;

use super::arguments::{find, names};
use super::block::BlockId;
use super::feeds::{FunctionUse, Hop, Traced, Trail};
use super::{Block, BlockKind, Graph, Provider, Repetition};
use crate::plan::Address;
use crate::plan::configuration::ModuleId;
use crate::source::{
    Access, Body, Call, Content, Dynamic, Expr, For, RESOURCE_META, Reference, Step, Subject,
};

/// Past these limits the answer is incomplete.
const MAX_VISITS: usize = 200_000;
const MAX_HOPS: usize = 64;
const MAX_SELECTORS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    WithSource,
    /// To rule a block out without reading any file.
    PlanOnly,
}

/// A step into a value whose origin is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Selector<'e> {
    Name(&'e str),
    Index(usize),
    Any,
}

/// A name that stands for the elements of a collection.
struct Binding<'e> {
    name: &'e str,
    collection: &'e Expr,
    /// A `dynamic` block's iterator has the element under `value`.
    wrapped: bool,
    outer: Option<Rc<Binding<'e>>>,
}

/// Where an expression stands and what is wanted of it.
#[derive(Clone)]
struct Want<'e> {
    module: ModuleId,
    /// The block whose `for_each` gives `each`.
    owner: Option<Block<'e>>,
    bound: Option<Rc<Binding<'e>>>,
    /// The next step is last.
    selectors: Vec<Selector<'e>>,
    via: Rc<Vec<Hop>>,
    steers: bool,
    blurred: bool,
}

impl<'e> Want<'e> {
    fn at(module: ModuleId) -> Self {
        let (via, selectors) = (Rc::default(), Vec::new());
        Self {
            module,
            owner: None,
            bound: None,
            selectors,
            via,
            steers: false,
            blurred: false,
        }
    }

    fn of(block: Block<'e>) -> Self {
        Self {
            owner: Some(block),
            ..Self::at(block.module())
        }
    }

    /// The whole of an operand, where the part that matters cannot be followed.
    fn whole(&self) -> Self {
        Self {
            selectors: Vec::new(),
            blurred: self.blurred || !self.selectors.is_empty(),
            ..self.clone()
        }
    }

    fn steering(&self) -> Self {
        Self {
            selectors: Vec::new(),
            steers: true,
            ..self.clone()
        }
    }

    fn after(&self, steps: impl DoubleEndedIterator<Item = Selector<'e>>) -> Self {
        let mut want = self.clone();
        want.selectors.extend(steps.rev());
        if want.selectors.len() > MAX_SELECTORS {
            want.whole()
        } else {
            want
        }
    }

    /// The next step, and what is wanted of the element that it selects.
    fn split(&self) -> (Option<Selector<'e>>, Self) {
        let mut rest = self.clone();
        (rest.selectors.pop(), rest)
    }

    fn binding(&self, name: &'e str, collection: &'e Expr, wrapped: bool) -> Self {
        Self {
            bound: Some(Rc::new(Binding {
                name,
                collection,
                wrapped,
                outer: self.bound.clone(),
            })),
            ..self.clone()
        }
    }

    /// The same of a named value, which is written in `module`.
    fn through(&self, text: String, module: ModuleId, owner: Option<Block<'e>>) -> Self {
        let via = self
            .via
            .iter()
            .cloned()
            .chain([Hop {
                module: self.module,
                text,
            }])
            .collect();
        Self {
            module,
            owner,
            bound: None,
            via: Rc::new(via),
            ..self.clone()
        }
    }
}

pub(super) struct Tracer<'e> {
    graph: &'e Graph<'e>,
    reading: Reading,
    queue: VecDeque<(&'e Expr, Want<'e>)>,
    seen: HashSet<(*const Expr, ModuleId, Vec<Selector<'e>>, bool)>,
    found: HashSet<(BlockId, Option<&'e str>, bool)>,
    traced: Traced,
}

impl<'e> Tracer<'e> {
    fn new(graph: &'e Graph<'e>, reading: Reading) -> Self {
        let mut traced = Traced::default();
        traced.inputs.complete = true;
        Self {
            graph,
            reading,
            queue: VecDeque::new(),
            seen: HashSet::default(),
            found: HashSet::default(),
            traced,
        }
    }

    pub fn argument(block: Block<'e>, path: &'e str, reading: Reading) -> Traced {
        let mut tracer = Self::new(block.graph, reading);
        let path = names(path);
        tracer.start(tracer.body(block), &path, &Want::of(block));
        if reading == Reading::WithSource
            && (block.may_hide(&path) || path.is_empty() && !block.has_source())
        {
            tracer.traced.inputs.complete = false;
        }
        tracer.run()
    }

    pub fn provider(provider: Provider<'e>, path: &'e str) -> Traced {
        let mut tracer = Self::new(provider.graph, Reading::WithSource);
        tracer.start(
            provider.source().unwrap_or(provider.body()),
            &names(path),
            &Want::at(provider.module()),
        );
        tracer.run()
    }

    fn start(&mut self, body: &'e Body, path: &[&'e str], want: &Want<'e>) {
        if path.is_empty() {
            for entry in body
                .entries
                .iter()
                .filter(|entry| !RESOURCE_META.contains(&entry.name.as_str()))
            {
                self.content(&entry.content, want);
            }
        }
        for found in find(body, path) {
            let want = found
                .within
                .iter()
                .fold(want.clone(), |want, dynamic| self.dynamic(dynamic, &want));
            let rest = path
                .iter()
                .skip(path.len() - found.rest.len())
                .map(|name| Selector::Name(name));
            self.content(found.content, &want.after(rest));
        }
    }

    /// What one reference of `block` reads.
    pub fn reference(block: Block<'e>, reference: &'e Reference) -> Traced {
        let mut tracer = Self::new(block.graph, Reading::WithSource);
        tracer.follow(reference, &Want::of(block));
        tracer.run()
    }

    fn run(mut self) -> Traced {
        while let Some((expr, want)) = self.queue.pop_front() {
            self.visit(expr, &want);
        }
        let inputs = &mut self.traced.inputs;
        inputs.hidden_locals.sort();
        inputs.hidden_locals.dedup();
        for names in [&mut inputs.variables, &mut inputs.environment] {
            names.sort();
            names.dedup();
        }
        self.traced
    }

    fn body(&self, block: Block<'e>) -> &'e Body {
        if self.reading == Reading::PlanOnly {
            block.planned()
        } else {
            block.body()
        }
    }

    fn push(&mut self, expr: &'e Expr, want: Want<'e>) {
        if matches!(
            expr,
            Expr::Null | Expr::Bool(_) | Expr::Number(_) | Expr::Text(_)
        ) {
            return;
        }
        if self.seen.len() > MAX_VISITS || want.via.len() > MAX_HOPS {
            self.traced.inputs.complete = false;
        } else if self
            .seen
            .insert((expr, want.module, want.selectors.clone(), want.steers))
        {
            self.queue.push_back((expr, want));
        }
    }

    fn content(&mut self, content: &'e Content, want: &Want<'e>) {
        let inside = match content {
            Content::Value(expr) => return self.push(expr, want.clone()),
            Content::Block(_) => want.clone(),
            Content::Dynamic(dynamic) => self.dynamic(dynamic, want),
        };
        for entry in content.body().iter().flat_map(|body| &body.entries) {
            self.content(&entry.content, &inside);
        }
    }

    fn dynamic(&mut self, dynamic: &'e Dynamic, want: &Want<'e>) -> Want<'e> {
        self.push(&dynamic.for_each, want.steering());
        want.binding(&dynamic.iterator, &dynamic.for_each, true)
    }

    fn visit(&mut self, expr: &'e Expr, want: &Want<'e>) {
        match expr {
            Expr::Reference(reference) => self.follow(reference, want),
            Expr::Opaque(references) => {
                self.traced.inputs.hidden_call |= references.is_empty();
                // A lone reference to a whole resource or module is most likely passed on as it is.
                let passed_on = matches!(&references[..], [Reference { subject: Subject::Resource(_) | Subject::Module(_), steps }] if steps.is_empty());
                let want = if passed_on {
                    Want {
                        selectors: want.selectors.clone(),
                        ..want.whole()
                    }
                } else {
                    want.whole()
                };
                references
                    .iter()
                    .for_each(|reference| self.follow(reference, &want));
            }
            Expr::Name(name) => self.bound_name(name, want),
            Expr::List(items) => {
                let (next, rest) = want.split();
                for (index, item) in items.iter().enumerate() {
                    match next {
                        Some(Selector::Index(wanted)) if wanted != index => {}
                        // A path names no list index.
                        Some(Selector::Name(_)) => self.push(item, want.clone()),
                        _ => self.push(item, rest.clone()),
                    }
                }
            }
            Expr::Object(pairs) => {
                let (next, rest) = want.split();
                for (key, value) in pairs {
                    if !matches!((next, key.as_text()), (Some(Selector::Name(wanted)), Some(own)) if wanted != own)
                    {
                        self.push(
                            key,
                            if next.is_some() {
                                want.steering()
                            } else {
                                want.clone()
                            },
                        );
                        self.push(value, rest.clone());
                    }
                }
            }
            Expr::Access(base, steps) => {
                Access::each_key(steps, &mut |key| self.push(key, want.steering()));
                // After a splat, the step that picks an element is the splat's own.
                let element = if matches!(steps.last(), Some(Access::Splat(_))) {
                    want.split().1
                } else {
                    want.clone()
                };
                self.push(base, element.after(selectors(steps).into_iter()));
            }
            Expr::Conditional(parts) => {
                let [condition, results @ ..] = &**parts;
                self.push(condition, want.steering());
                results
                    .iter()
                    .for_each(|result| self.push(result, want.clone()));
            }
            Expr::For(each) => self.for_expr(each, want),
            Expr::Call(call) => self.call(call, want),
            _ => expr.each_operand(&mut |operand| self.push(operand, want.whole())),
        }
    }

    fn bound_name(&mut self, name: &str, want: &Want<'e>) {
        let mut bindings =
            std::iter::successors(want.bound.as_ref(), |binding| binding.outer.as_ref());
        let Some(binding) = bindings.find(|binding| binding.name == name) else {
            return;
        };
        let element = match want.split() {
            (Some(Selector::Name("key")), _) if binding.wrapped => return,
            (_, rest) if binding.wrapped => rest,
            _ => want.clone(),
        };
        self.push(
            binding.collection,
            Want {
                bound: binding.outer.clone(),
                ..element.after([Selector::Any].into_iter())
            },
        );
    }

    fn for_expr(&mut self, each: &'e For, want: &Want<'e>) {
        let inside = want.binding(&each.value_name, &each.collection, false);
        self.push(
            &each.value,
            if each.groups {
                inside.whole()
            } else {
                inside.split().1
            },
        );
        each.key.iter().for_each(|key| {
            self.push(
                key,
                if want.selectors.is_empty() {
                    inside.clone()
                } else {
                    inside.steering()
                },
            )
        });
        each.condition
            .iter()
            .for_each(|condition| self.push(condition, inside.steering()));
        self.push(&each.collection, want.steering());
    }

    fn call(&mut self, call: &'e Call, want: &Want<'e>) {
        let (name, via) = (call.function.clone(), want.via.to_vec());
        self.traced.inputs.functions.push(FunctionUse {
            name,
            via,
            steers: want.steers,
        });
        let any_element = || want.split().1.after([Selector::Any].into_iter());
        for (position, argument) in call.arguments.iter().enumerate() {
            let wanted = match (call.function.as_str(), position) {
                _ if call.spreads => want.whole(),
                (
                    "try" | "coalesce" | "coalescelist" | "merge" | "tomap" | "sensitive"
                    | "nonsensitive",
                    _,
                )
                | ("lookup", 2) => want.clone(),
                ("concat" | "tolist" | "toset" | "values" | "compact" | "distinct", _)
                    if !want.selectors.is_empty() =>
                {
                    any_element()
                }
                ("lookup" | "element", 1) => want.steering(),
                ("lookup", 0) => want.after(call.arguments.get(1).map(selector).into_iter()),
                ("element" | "one", 0) => want.after([Selector::Any].into_iter()),
                _ => want.whole(),
            };
            self.push(argument, wanted);
        }
    }

    fn follow(&mut self, reference: &'e Reference, want: &Want<'e>) {
        let want = want.after(reference.steps.iter().map(|step| match step {
            Step::Attribute(name) | Step::Key(name) => Selector::Name(name),
            Step::Index(index) => Selector::Index(*index),
        }));
        let (graph, text) = (self.graph, || reference.subject.to_string());
        match &reference.subject {
            Subject::Variable(name) => match graph.call_of(want.module) {
                Some(call) => {
                    if let Some(argument) = self.body(call).value(name) {
                        self.push(argument, want.through(text(), call.module(), Some(call)));
                    }
                }
                None => self.traced.inputs.variables.push(name.clone()),
            },
            Subject::Local(name) => match (self.reading == Reading::WithSource)
                .then(|| graph.local_in(want.module, name))
            {
                Some(Some((_, expr))) => self.push(expr, want.through(text(), want.module, None)),
                _ => {
                    self.traced.inputs.complete = false;
                    self.traced.inputs.hidden_locals.push(Address::within(
                        graph.module(want.module).address.as_str(),
                        &text(),
                    ));
                }
            },
            Subject::Module(name) => match graph
                .tree()
                .child(want.module, name)
                .and_then(|child| graph.call_of(child))
            {
                Some(call) => self.outputs(call, self.past_key(call, reference, want)),
                None => self.traced.inputs.complete = false,
            },
            Subject::Resource(local) => match graph.resource_in(want.module, local) {
                Some(block) => self.origin(block, &self.past_key(block, reference, want)),
                None => self.traced.inputs.complete = false,
            },
            Subject::EachKey | Subject::EachValue => {
                let Some(collection) = want
                    .owner
                    .and_then(|owner| self.body(owner).value("for_each"))
                else {
                    return;
                };
                let is_key = reference.subject == Subject::EachKey;
                let want = if is_key {
                    Want {
                        blurred: true,
                        ..want.steering()
                    }
                } else {
                    want.after([Selector::Any].into_iter())
                };
                self.push(
                    collection,
                    Want {
                        bound: None,
                        ..want
                    },
                );
            }
            Subject::Environment(name) => self.traced.inputs.environment.push(name.clone()),
            Subject::CountIndex | Subject::Itself => {}
        }
    }

    /// What is wanted of an instance of `block`, once the step that picks it is taken.
    fn past_key(&self, block: Block<'e>, reference: &Reference, want: Want<'e>) -> Want<'e> {
        let keyed = match (reference.steps.first(), want.selectors.last()) {
            (_, None) => false,
            (_, Some(Selector::Index(_) | Selector::Any)) | (Some(Step::Key(_)), _) => true,
            _ if self.reading == Reading::PlanOnly || !block.has_source() => {
                block.shows_repetition().is_some()
            }
            _ => matches!(block.repetition(), Repetition::Count | Repetition::ForEach),
        };
        if keyed { want.split().1 } else { want }
    }

    fn outputs(&mut self, call: Block<'e>, want: Want<'e>) {
        let Some(module) = call.called() else { return };
        let (outputs, want): (Vec<Block>, _) = match want.split() {
            (Some(Selector::Name(name)), rest)
                if let Some(output) = self.graph.output_in(module, name) =>
            {
                (vec![output], rest)
            }
            (_, rest) => {
                let all = self
                    .graph
                    .blocks_in(module)
                    .filter(|block| block.kind() == BlockKind::Output);
                (
                    all.collect(),
                    Want {
                        blurred: true,
                        ..rest
                    },
                )
            }
        };
        for output in outputs {
            if let Some(value) = self.body(output).value("value") {
                self.push(
                    value,
                    want.through(
                        format!("module.{}.{}", call.name(), output.name()),
                        module,
                        None,
                    ),
                );
            }
        }
    }

    fn origin(&mut self, block: Block<'e>, want: &Want<'e>) {
        let attribute = match want.selectors.last() {
            Some(Selector::Name(name)) => Some(*name),
            _ => None,
        };
        if self.found.insert((block.id, attribute, want.steers)) {
            let (attribute, via) = (attribute.map(str::to_owned), want.via.to_vec());
            self.traced.origins.push((
                block.id,
                Arc::new(Trail {
                    attribute,
                    via,
                    steers: want.steers,
                    blurred: want.blurred,
                }),
            ));
        }
    }
}

fn selector(key: &Expr) -> Selector<'_> {
    match key {
        Expr::Text(name) => Selector::Name(name),
        Expr::Number(index) => Selector::Index(*index as usize),
        _ => Selector::Any,
    }
}

fn selectors(steps: &[Access]) -> Vec<Selector<'_>> {
    let mut found = Vec::new();
    for step in steps {
        match step {
            Access::Key(key) => found.push(selector(key)),
            Access::Splat(inner) => {
                found.extend([Selector::Any].into_iter().chain(selectors(inner)))
            }
        }
    }
    found
}
