//! IAM-style policies, in which every list is a set and a lone value is a list of one.

use itertools::Itertools;

use super::tree::Tree;

pub(super) fn same(before: Tree, after: Tree) -> bool {
    normalised(before).is_some_and(|before| Some(before) == normalised(after))
}

fn normalised(policy: Tree) -> Option<Tree> {
    let Tree::Map(mut policy) = policy else {
        return None;
    };
    // Other clouds borrow the grammar, with versions of their own and no promise about case.
    let is_aws =
        policy.get("Version").is_none_or(|version| matches!(version.as_text(), Some("2012-10-17" | "2008-10-17")));
    let statements = policy.remove("Statement")?.into_items().into_iter();
    let statements: Option<Vec<_>> = statements.map(|each| statement(each, is_aws)).collect();
    policy.insert("Statement".to_owned(), set(statements?));
    policy.retain(|key, value| key != "Id" || value.as_text() != Some(""));
    Some(Tree::Map(policy))
}

fn statement(statement: Tree, is_aws: bool) -> Option<Tree> {
    if !matches!(statement.get("Effect")?.as_text()?, "Allow" | "Deny") {
        return None;
    }
    let Tree::Map(mut members) = map_members(statement, |key, value| match key {
        "Action" | "NotAction" if is_aws => strings(value, str::to_ascii_lowercase),
        "Action" | "NotAction" | "Resource" | "NotResource" => strings(value, str::to_owned),
        "Principal" | "NotPrincipal" => map_members(value, |kind, principals| match kind {
            "AWS" => strings(principals, account_or_principal),
            _ => strings(principals, str::to_owned),
        }),
        "Condition" => map_members(value, |_, test| map_members(test, |_, values| condition_values(values))),
        _ => value,
    }) else {
        return None;
    };
    members.retain(|key, value| match key.as_str() {
        "Sid" => value.as_text() != Some(""),
        "Condition" => !value.holds_nothing(),
        _ => true,
    });
    Some(Tree::Map(members))
}

/// An account's id and the ARN of its root are one principal.
fn account_or_principal(principal: &str) -> String {
    let account = principal
        .strip_prefix("arn:aws:iam::")
        .and_then(|rest| rest.strip_suffix(":root"))
        .filter(|id| id.len() == 12 && id.bytes().all(|byte| byte.is_ascii_digit()));
    account.unwrap_or(principal).to_owned()
}

/// The grammar makes the quotes around booleans and numbers optional.
fn condition_values(values: Tree) -> Tree {
    set(values.into_items().into_iter().map(|value| match value {
        Tree::Literal(text) => Tree::Text(text),
        other => other,
    }))
}

fn strings(value: Tree, respell: fn(&str) -> String) -> Tree {
    set(value.into_items().into_iter().map(|item| match item {
        Tree::Text(text) => Tree::Text(respell(&text)),
        other => other,
    }))
}

fn set(items: impl IntoIterator<Item = Tree>) -> Tree {
    Tree::List(items.into_iter().sorted().dedup().collect())
}

fn map_members(tree: Tree, change: impl Fn(&str, Tree) -> Tree) -> Tree {
    let Tree::Map(members) = tree else {
        return tree;
    };
    let changed = members.into_iter().map(|(key, value)| {
        let value = change(&key, value);
        (key, value)
    });
    Tree::Map(changed.collect())
}
