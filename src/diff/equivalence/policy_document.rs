//! The JSON that an `aws_iam_policy_document` will give, worked out from its arguments.

use std::collections::BTreeMap;

use super::tree::Tree;
use crate::plan::Value;

type Members = BTreeMap<String, Tree>;

const RESULTS: &[&str] = &["id", "json", "minified_json"];

/// `None` if an argument is unknown, or is one whose effect is not modelled.
pub(super) fn render(arguments: Value) -> Option<Tree> {
    let mut given = arguments.entries().into_iter();
    if given.any(|(name, value)| value.has_unknown() && !RESULTS.contains(&&*name)) {
        return None;
    }
    let version = arguments.get("version").as_str();
    if version.is_some_and(|version| version != "2012-10-17") {
        return None;
    }
    let mut policy = Policy::default();
    for source in documents(arguments, "source") {
        policy.merge(Tree::parse(&source)?)?;
    }
    policy.id = text(arguments.get("policy_id")).or(policy.id);
    for block in arguments.get("statement").items() {
        policy.add(statement(block)?);
    }
    for overriding in documents(arguments, "override") {
        policy.merge(Tree::parse(&overriding)?)?;
    }
    let members = [
        ("Version", Some(Tree::Text("2012-10-17".to_owned()))),
        ("Id", policy.id),
        ("Statement", Some(Tree::List(policy.statements))),
    ];
    Some(object(members))
}

#[derive(Default)]
struct Policy {
    id: Option<Tree>,
    statements: Vec<Tree>,
}

impl Policy {
    fn merge(&mut self, document: Tree) -> Option<()> {
        let Tree::Map(mut members) = document else {
            return None;
        };
        let id = members.remove("Id").filter(|id| id.as_text() != Some(""));
        self.id = id.or(self.id.take());
        for statement in members.remove("Statement").map(Tree::into_items).unwrap_or_default() {
            self.add(statement);
        }
        Some(())
    }

    /// A statement takes the place of an earlier one with its `Sid`.
    fn add(&mut self, statement: Tree) {
        if let Some(sid) = statement.get("Sid").filter(|sid| sid.as_text() != Some("")) {
            self.statements.retain(|earlier| earlier.get("Sid") != Some(sid));
        }
        self.statements.push(statement);
    }
}

fn documents(arguments: Value, kind: &str) -> Vec<String> {
    let mut all = arguments.get(&format!("{kind}_policy_documents")).items();
    all.push(arguments.get(&format!("{kind}_json")));
    let texts = all.into_iter().filter_map(|document| document.as_str());
    texts.filter(|text| !text.is_empty()).map(String::from).collect()
}

fn statement(block: Value) -> Option<Tree> {
    let mut conditions = BTreeMap::<String, Members>::new();
    for condition in block.get("condition").items() {
        let test = conditions.entry(condition.get("test").as_str()?.into()).or_default();
        let values = Tree::List(interpolated(condition.get("values")));
        // Releases of the provider disagree on whether a repeated test adds or overwrites.
        if test.insert(condition.get("variable").as_str()?.into(), values).is_some() {
            return None;
        }
    }
    let conditions = conditions.into_iter().map(|(test, keys)| (test, Tree::Map(keys)));
    let list = |items: Vec<Tree>| (!items.is_empty()).then_some(Tree::List(items));
    let actions = |name| list(block.get(name).items().into_iter().filter_map(text).collect());
    Some(object([
        ("Sid", text(block.get("sid"))),
        ("Effect", text(block.get("effect")).or(Some(Tree::Text("Allow".to_owned())))),
        ("Action", actions("actions")),
        ("NotAction", actions("not_actions")),
        ("Resource", list(interpolated(block.get("resources")))),
        ("NotResource", list(interpolated(block.get("not_resources")))),
        ("Principal", principals(block.get("principals"))),
        ("NotPrincipal", principals(block.get("not_principals"))),
        ("Condition", Some(Tree::Map(conditions.collect()))),
    ]))
}

fn principals(blocks: Value) -> Option<Tree> {
    let mut by_type = BTreeMap::<String, Vec<Tree>>::new();
    for block in blocks.items() {
        let kind = block.get("type").as_str().unwrap_or_default();
        by_type.entry(kind.into()).or_default().extend(interpolated(block.get("identifiers")));
    }
    let anyone = Tree::Text("*".to_owned());
    if by_type.len() == 1 && by_type.get("*").is_some_and(|who| who == std::slice::from_ref(&anyone)) {
        return Some(anyone);
    }
    let members: Members = by_type.into_iter().map(|(kind, who)| (kind, Tree::List(who))).collect();
    (!members.is_empty()).then_some(Tree::Map(members))
}

/// The provider turns `&{` into the `${` of a policy variable.
fn interpolated(list: Value) -> Vec<Tree> {
    let texts = list.items().into_iter().filter_map(Value::as_str);
    texts.map(|text| Tree::Text(text.replace("&{", "${"))).collect()
}

fn text(value: Value) -> Option<Tree> {
    value.as_str().filter(|text| !text.is_empty()).map(|text| Tree::Text(text.into()))
}

fn object<const N: usize>(members: [(&str, Option<Tree>); N]) -> Tree {
    let present = members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Tree::Map(present.collect())
}
