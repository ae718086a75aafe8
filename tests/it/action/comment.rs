//! One comment, kept up to date.

use super::job::Job;
use super::mock_github::WORKFLOW_LOGIN;
use super::workspace::{BLOCKED, PASSING, plan_of};

#[test]
fn the_comment_is_found_on_a_later_page_among_look_alikes() {
    let job = Job::with_plan(BLOCKED);
    job.audit(&[]).exits(1);
    let own = job.github.state().comments.remove(0).body;
    job.github.add_comment(Some("someone"), &own);
    job.github.add_comment(None, &own);
    job.github.add_comment(Some(WORKFLOW_LOGIN), &format!("Another tool quotes it:\n{own}"));
    for _ in 0..230 {
        job.github.add_comment(Some(WORKFLOW_LOGIN), "Coverage is fine.");
    }
    let others = job.github.state().comments.clone();
    job.github.add_comment(Some(WORKFLOW_LOGIN), &own);

    job.workspace.write("plan.json", &plan_of(PASSING));
    job.audit(&[]).exits(0);
    let mut comments = job.github.state().comments.clone();
    assert!(comments.pop().unwrap().body.contains("passed"));
    assert_eq!(comments, others);
}

#[test]
fn each_key_has_its_own_comment() {
    let job = Job::with_plan(PASSING);
    for key in ["prod", "prod --> @everyone", "prod"] {
        job.audit(&[("comment-key", key)]).exits(0);
    }
    let comments = job.github.state().comments.clone();
    assert_eq!(comments.len(), 2);
    assert!(!comments[1].body.contains("everyone"));
}

#[test]
fn a_personal_token_finds_its_own_comment() {
    let job = Job::with_plan(PASSING);
    job.github.state().user = Some("deploy-robot".into());
    job.audit(&[]).exits(0);
    job.audit(&[]).exits(0);
    assert!(job.github.only_comment().contains("passed"));
}

#[test]
fn a_read_only_token_warns_and_keeps_the_verdict() {
    for (case, code) in [(PASSING, 0), (BLOCKED, 1)] {
        let job = Job::with_plan(case);
        job.github.state().read_only = true;
        let log = job.audit(&[]).exits(code).log;
        assert!(log.contains("::warning title=planguard::Cannot comment") && log.contains("pull-requests: write"));
        assert!(job.summary().contains("planguard"));
    }
}

#[test]
fn comments_can_be_turned_off() {
    let job = Job::with_plan(BLOCKED);
    job.audit(&[("comment", "false")]).exits(1);
    assert_eq!(job.github.state().comments, []);
}

#[test]
fn a_long_report_is_cut_for_the_comment_but_not_for_the_summary() {
    let job = Job::new();
    job.workspace.write("plan.json", &crate::formats::plans::deleted_tables(600).to_string());
    job.audit(&[]).exits(1);
    assert!(job.github.only_comment().contains("Left out"));
    assert!(job.summary().len() > 65_536 && !job.summary().contains("Left out"));
}
