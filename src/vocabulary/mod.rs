//! What a name says about its value, and what kind of thing a word is. It knows nothing of plans or reports.

pub mod commonplace;
pub mod names;
mod naming;
pub mod passphrases;
pub mod randomness;
pub mod words;

pub use naming::{Naming, is_secret_switch};
