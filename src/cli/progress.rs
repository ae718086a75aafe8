//! A progress bar on a terminal, once a run over many plans has taken long enough to need one.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish};

const PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn of(inputs: usize) -> Self {
        let bar = ProgressBar::with_draw_target(Some(inputs as u64), ProgressDrawTarget::hidden());
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn advance(&self) {
        // indicatif draws nothing unless standard error is a terminal.
        if self.0.is_hidden() && self.0.length() > Some(1) && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(1);
    }
}
