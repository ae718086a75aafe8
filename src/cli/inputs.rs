//! From the arguments to the inputs of a run: what to read, what to call it, where its source is.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::arguments::AuditArguments;
use crate::audit::Stack;
use crate::input::{self, InputError, NotAPlan, PLAN_START};
use crate::repository;
use crate::source::SourceOptions;

/// What Terragrunt calls each unit's plan.
const UNIT_PLAN: &str = "tfplan.json";

const NO_PLAN: &str = "this folder holds no plan as a .json file; write each with `terraform show -json plan.out > NAME.json`, or all with `terragrunt run --all --json-out-dir DIR -- plan`";

pub(super) enum Input {
    /// Standard input, or a file.
    Plan(Stack),
    /// A `.json` file in a folder that was never meant to be a plan.
    Skipped(PathBuf),
    /// A folder that gives nothing to read.
    Unreadable { name: String, problem: String },
}

/// In the order of the arguments, and by path within a folder.
pub(super) fn list(arguments: &AuditArguments, working_dir: &Path) -> Vec<Input> {
    let lister = Lister { arguments, working_dir };
    let paths: Vec<_> = arguments.inputs.iter().unique().collect();
    if paths.is_empty() {
        return vec![lister.pipe()];
    }
    let alone = paths.len() == 1;
    let inputs_of = |path: &&PathBuf| match path {
        _ if path.as_os_str() == "-" => vec![lister.pipe()],
        _ if path.is_dir() => lister.folder(path, alone),
        _ => vec![lister.file(path, alone)],
    };
    let mut inputs: Vec<_> = paths.iter().flat_map(inputs_of).collect();
    make_names_unique(&mut inputs);
    inputs
}

struct Lister<'l> {
    arguments: &'l AuditArguments,
    working_dir: &'l Path,
}

impl Lister<'_> {
    fn pipe(&self) -> Input {
        let folder_name = || self.working_dir.file_name().map(|name| name.to_string_lossy().into_owned());
        let name = self.arguments.name.clone().or_else(|| repository::relative(self.working_dir)).or_else(folder_name);
        let source = self.source(vec![self.working_dir.to_owned()], None);
        Input::Plan(Stack { name: name.unwrap_or_else(|| ".".to_owned()), file: None, source })
    }

    fn file(&self, path: &Path, alone: bool) -> Input {
        let name = match &self.arguments.name {
            Some(name) if alone => name.clone(),
            _ => self.prefixed(repository::name(path)),
        };
        let source = self.source(vec![self.folder_of(path), self.working_dir.to_owned()], None);
        Input::Plan(Stack { name, file: Some(path.to_owned()), source })
    }

    fn folder(&self, folder: &Path, alone: bool) -> Vec<Input> {
        let unreadable = |problem: String| Input::Unreadable { name: repository::name(folder), problem };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let inputs = walk.filter_entry(is_worth_a_look).filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) if is_unrelated(entry.path()) => Some(Input::Skipped(entry.into_path())),
            Ok(entry) => Some(Input::Plan(self.unit(folder, entry.path(), alone))),
            // A link to nothing, or back up the tree, hides no plan unless its name says so.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !is_json(path)) => None,
            Err(error) => Some(unreadable(format!("cannot read it: {error}"))),
        });
        let inputs: Vec<_> = inputs.collect();
        if inputs.iter().all(|input| matches!(input, Input::Skipped(_))) {
            return vec![unreadable(NO_PLAN.to_owned())];
        }
        inputs
    }

    fn unit(&self, folder: &Path, path: &Path, alone: bool) -> Stack {
        let inside = path.strip_prefix(folder).unwrap_or(path);
        let unit = match inside.parent() {
            Some(parent) if inside.ends_with(UNIT_PLAN) => parent.to_owned(),
            _ => inside.with_extension(""),
        };
        let name = match alone && unit != Path::new("") {
            true => repository::with_slashes(&unit),
            false => repository::with_slashes(&Path::new(&repository::name(folder)).join(&unit)),
        };
        let beside_folder = self.working_dir.join(folder).join("..").join(&unit);
        let candidates =
            vec![self.folder_of(path), self.working_dir.join(&unit), beside_folder, self.working_dir.to_owned()];
        Stack { name: self.prefixed(name), file: Some(path.to_owned()), source: self.source(candidates, Some(&unit)) }
    }

    fn prefixed(&self, name: String) -> String {
        self.arguments.name.as_ref().map_or(name.clone(), |prefix| format!("{prefix}/{name}"))
    }

    fn folder_of(&self, file: &Path) -> PathBuf {
        self.working_dir.join(file.parent().unwrap_or(file))
    }

    fn source(&self, likely: Vec<PathBuf>, unit: Option<&Path>) -> SourceOptions {
        let candidates = match &self.arguments.source {
            _ if self.arguments.no_source => Vec::new(),
            Some(given) => unit.map(|unit| given.join(unit)).into_iter().chain([given.clone()]).collect(),
            None => likely.into_iter().unique().collect(),
        };
        let data_dir = std::env::var_os("TF_DATA_DIR").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        SourceOptions { candidates, required: self.arguments.source.is_some(), data_dir }
    }
}

/// Leaves out `.terraform`, `.terragrunt-cache` and their like, and JSON that is Terraform's input.
fn is_worth_a_look(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    match entry.file_type().is_dir() {
        true => entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules"),
        false => {
            is_json(entry.path())
                && ![".tf.json", ".tofu.json", ".tfvars.json"].iter().any(|ending| name.ends_with(ending))
        }
    }
}

/// Whether a file is sound JSON that Terraform did not write. Whatever may be a plan gone wrong is not.
fn is_unrelated(path: &Path) -> bool {
    let mut start = [0; PLAN_START.len()];
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    if file.read_exact(&mut start).is_ok() && start == *PLAN_START.as_bytes() {
        return false;
    }
    let Ok(bytes) = input::read_file(path) else {
        return false;
    };
    let Ok(text) = input::decode(&bytes) else {
        return false;
    };
    let called_plan =
        path.file_name().is_some_and(|name| name.to_string_lossy().replace("planguard", "").contains("plan"));
    match input::plans(&text)[..] {
        [Err(InputError::NotAPlan(NotAPlan::Report))] => true,
        [Err(InputError::NotAPlan(NotAPlan::OtherJson))] => !called_plan && !text.contains("resource_changes"),
        _ => false,
    }
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Two plans of one name would share their fingerprints.
fn make_names_unique(inputs: &mut [Input]) {
    let mut uses = foldhash::HashMap::<_, usize>::default();
    for input in inputs {
        if let Input::Plan(stack) = input {
            let nth = *uses.entry(stack.name.clone()).and_modify(|n| *n += 1).or_insert(1);
            if nth > 1 {
                stack.name = format!("{} ({nth})", stack.name);
            }
        }
    }
}
