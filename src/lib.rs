pub mod json;
pub mod knowledge;
pub mod plan;
