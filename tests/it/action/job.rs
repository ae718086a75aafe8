//! Plays the runner's part: runs a step of action.yml with its inputs, an event and the mock API.

use serde_json::{Value, json};

use super::mock_github::{MockGitHub, PULL_REQUEST, TOKEN};
use super::workspace::{PLANGUARD, PROJECT, Ran, Workspace, plan_of};
use super::yaml;

pub struct Job {
    pub workspace: Workspace,
    pub github: MockGitHub,
    pub event: Value,
}

impl Job {
    /// A pull request in a shallow checkout: its base commit is known only to the API.
    pub fn new() -> Self {
        Self { workspace: Workspace::new(), github: MockGitHub::start(), event: pull_request(&"1".repeat(40)) }
    }

    pub fn with_plan(case: &str) -> Self {
        let job = Self::new();
        job.workspace.write("plan.json", &plan_of(case));
        job
    }

    pub fn audit(&self, inputs: &[(&str, &str)]) -> Ran {
        self.step("audit", &[&[("plans", "plan.json"), ("binary", PLANGUARD)], inputs].concat())
    }

    /// Of two values for one input, the later counts.
    pub fn step(&self, id: &str, inputs: &[(&str, &str)]) -> Ran {
        let action = yaml::load("action.yml");
        for (name, _) in inputs {
            assert!(action["inputs"].get(name).is_some(), "action.yml has no input {name}");
        }
        let step = action["runs"]["steps"].as_array().unwrap().iter().find(|step| step["id"] == id).unwrap();
        let variables = step["env"].as_object().into_iter().flatten();
        let variables = variables.map(|(name, value)| (&**name, evaluate(value.as_str().unwrap(), &action, inputs)));

        let files = [
            ("GITHUB_EVENT_PATH", self.runner_file("event", &self.event.to_string())),
            ("GITHUB_OUTPUT", self.runner_file("output", "")),
            ("GITHUB_STEP_SUMMARY", self.runner_file("summary", "")),
            ("GITHUB_WORKSPACE", self.workspace.checkout().display().to_string()),
            ("GITHUB_ACTION_PATH", PROJECT.to_owned()),
            ("RUNNER_TEMP", self.workspace.outside("runner").display().to_string()),
        ];
        let files = files.iter().map(|(name, path)| (*name, &**path));
        self.workspace.bash(step["run"].as_str().unwrap(), variables.chain(files).chain(self.github.environment()))
    }

    pub fn summary(&self) -> String {
        self.workspace.read("../runner/summary")
    }

    pub fn output(&self, name: &str) -> String {
        let outputs = self.workspace.read("../runner/output");
        outputs.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')).unwrap().to_owned()
    }

    fn runner_file(&self, name: &str, text: &str) -> String {
        let path = self.workspace.outside("runner").join(name);
        self.workspace.write(&path, text);
        path.display().to_string()
    }
}

pub fn pull_request(base_commit: &str) -> Value {
    json!({ "pull_request": { "number": PULL_REQUEST, "base": { "sha": base_commit } } })
}

/// Knows the expressions that action.yml uses: an input, perhaps with a fallback, and the token.
fn evaluate<'a>(text: &'a str, action: &'a Value, inputs: &[(&str, &'a str)]) -> &'a str {
    if text == "${{ github.token }}" {
        return TOKEN;
    }
    let Some((name, _)) = text.strip_prefix("${{ inputs.").and_then(|rest| rest.split_once(' ')) else {
        return text;
    };
    match inputs.iter().rfind(|(given, _)| *given == name) {
        Some((_, value)) => value,
        None => evaluate(action["inputs"][name]["default"].as_str().unwrap(), action, inputs),
    }
}
