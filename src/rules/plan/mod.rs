//! The plan as a whole: whether it was made to the end, covers everything, and can be made again.

mod diagnostics;
mod repetition;

family! { errored_plan, unknown_count, partial_plan, latent_unknown_count, failed_check }
