//! The GitHub Action, run as action.yml says against a mock of GitHub's API.
#![cfg(unix)]

mod comment;
mod configuration;
pub mod job;
pub mod mock_github;
mod verdict;
pub mod workspace;
pub mod yaml;
