//! Why a value can differ between two plans of one commit: a clock, an archive or a lookup.

use crate::analysis::clock::is_from_clock;
use crate::analysis::unknowns::may_read;
use crate::compare::{Counterpart, Subject};
use crate::graph::{Block, BlockKind};
use crate::json::Json;
use crate::path::Path;
use crate::plan::{Mode, Plan, Value};
use crate::rules::{Context, Message, message};

const FILE_HASHES: &[&str] =
    &["filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512"];

/// A shorter text can be part of another by chance.
const SHORTEST_PART: usize = 6;

/// A cause, and what removes it.
pub struct Variation {
    pub cause: Message,
    pub fix: &'static str,
}

pub fn clock(argument: &str) -> Variation {
    Variation {
        cause: message!("{} comes from the clock: it holds the time of the plan", Path::from(argument)),
        fix: "take the time from time_static, which keeps it until its triggers change",
    }
}

/// What may have given the argument another value, with no edit of the configuration.
pub fn variation(
    subject: &Subject,
    argument: &str,
    value: Value,
    earlier: Counterpart,
    cx: &Context,
) -> Option<Variation> {
    if is_from_clock(&subject.address, argument.as_ref(), value, cx) {
        return Some(clock(argument));
    }
    let (feeds, name) = (cx.graph().block(&subject.address)?.feeds(argument), Path::from(argument));
    let read = may_read(&feeds, subject.resource, cx);
    let Some(block) = read.into_iter().find(|block| may_have_moved(*block, value, earlier, cx)) else {
        return feeds.call_of(FILE_HASHES).map(|call| Variation {
            cause: message!("{name} is the {}() of a file or an archive, whose bytes differ", call.called(), name),
            fix: "build the file once, and use that one for every plan of the commit",
        });
    };
    Some(match block.resource_type() {
        "archive_file" => Variation {
            cause: message!(
                "{name} comes from the archive {block}, which changes with the content and the mode of its files",
                name,
                block
            ),
            fix: "if no file was edited, set output_file_mode and exclude what the build generates, or build the archive once",
        },
        _ => Variation {
            cause: message!("{name} comes from the lookup {block}, whose result can change with no edit", name, block),
            fix: "pin the value in a variable, and raise it on purpose",
        },
    })
}

/// Whether it is a data source that gave the value and, if the earlier plan is at hand, gave another result there.
fn may_have_moved(block: Block, value: Value, earlier: Counterpart, cx: &Context) -> bool {
    if block.kind() != BlockKind::Data || block.resource_type().ends_with("_policy_document") {
        return false;
    }
    let address = block.address();
    let results = |plan: &Plan| -> Vec<String> {
        let lookups =
            plan.prior_state.iter().filter(|it| it.mode == Mode::Data && it.resource_type == block.resource_type());
        let own = lookups.filter(|it| it.address.block() == address.block());
        own.filter_map(|it| it.values().json()).map(|json| json.raw().to_owned()).collect()
    };
    let today = results(cx.plan);
    match earlier {
        Counterpart::Plan(plan) => Some(results(plan)).is_some_and(|old| !old.is_empty() && old != today),
        _ => value.json().is_some_and(|json| {
            let texts = today.iter().filter_map(|result| Json::parse(result)).flat_map(Json::raw_strings);
            texts.filter(|text| text.len() >= SHORTEST_PART).any(|text| json.raw().contains(text))
        }),
    }
}
