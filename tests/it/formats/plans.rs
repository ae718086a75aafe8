//! Constructed plans that are large or hostile.

use serde_json::{Value, json};

use crate::support::{PlanBuilder, Resource};

/// Text that some reader of a report would act on. `evil` marks what must stay inside code.
pub const HOSTILE: &[&str] = &[
    "@evil @org/evil evil@example.com",
    "#1 GH-2 evil/repo#3 !4 ~evil %5 &6 $evil$ :evil:",
    "[evil](https://evil.example) ![evil](//evil.example) www.evil.example <https://evil.example>",
    "<img src=evil onerror=evil> </code></summary></details> <!-- evil",
    "` @evil `` @evil ``` @evil",
    "\n```\n# @evil\n~~~\n/close\n> [!CAUTION]\n",
    "**evil** _evil_ ~~evil~~ &#64;evil &lt;b&gt; [^evil]",
    "a|@evil\\|@evil\\\\|@evil\\",
    "\n::error::evil\r::add-mask::evil\n  ::stop-commands::evil %0A::error::evil",
    "##[error]evil ###[error]evil ##vso[task.complete]evil ##VSO[task.complete]evil",
    "]]> <![CDATA[ <?evil?> \0 \u{8} \u{1b}[2J \u{85} \u{2028} \u{202e} \u{fffe} \u{ffff}",
    "FAIL: 3 failures \"failures\": [ failover {0} '$(evil)' \" @evil",
];

fn table(key: &str) -> Resource {
    Resource::delete(&format!("aws_dynamodb_table.this[{}]", json!(key)), json!({ "id": key, "name": key }))
}

/// Each is an error of `data-loss`.
pub fn deleted_tables(number: usize) -> Value {
    PlanBuilder::of((0..number).map(|n| table(&format!("orders-{n}")))).0
}

/// Resources with `text` as instance key, map key, value, line of a script and previous address.
pub fn resources_holding(text: &str) -> [Resource; 3] {
    let address = |name: &str| format!("terraform_data.{name}[{}]", json!(text));
    let values = |version: &str| json!({ "input": { text: format!("{text}{version}") }, "script": format!("one\n{text}\n{version}") });
    [
        table(text),
        Resource::update(&address("edited"), values("1"), values("2")).with("previous_address", address("old").into()),
        Resource::replace(&address("replaced"), values("1"), values("2"), "input"),
    ]
}

pub fn hostile() -> Value {
    PlanBuilder::of(HOSTILE.iter().flat_map(|text| resources_holding(text))).0
}
