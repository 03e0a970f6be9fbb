//! The progress bar on standard error.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A bar that appears only on a terminal, and only once the work has taken a while.
#[derive(Clone)]
pub struct Progress {
    bar: ProgressBar,
    wanted: bool,
}

impl Progress {
    pub fn new(label: String, quiet: bool) -> Self {
        let bar = ProgressBar::hidden().with_message(label).with_finish(ProgressFinish::AndClear);
        Self { bar, wanted: !quiet && io::stderr().is_terminal() }
    }

    pub fn is_wanted(&self) -> bool {
        self.wanted
    }

    /// Without a `total`, `done` counts bytes.
    pub fn update(&self, done: u64, total: Option<u64>) {
        if !self.wanted || self.bar.elapsed() < Duration::from_millis(300) {
            return;
        }
        if self.bar.is_hidden() {
            let template = if total.is_some() {
                "{msg} {wide_bar} {percent}% {eta} left"
            } else {
                "{msg} {bytes}"
            };
            self.bar.set_style(
                ProgressStyle::with_template(template).expect("the templates are valid"),
            );
            self.bar.set_length(total.unwrap_or(u64::MAX));
            self.bar.set_position(done);
            self.bar.reset_eta();
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(done);
        if Some(done) == total {
            self.bar.finish_and_clear();
        }
    }

    /// `runtime`, with this bar showing how a key's trees are coming along.
    pub fn watch(self, runtime: sphincs::Runtime) -> sphincs::Runtime {
        runtime.progress(move |done, total| self.update(done, Some(total)))
    }
}
