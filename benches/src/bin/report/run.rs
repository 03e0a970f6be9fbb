//! What `benches/report` has measured, as it leaves it in a folder.

use std::path::Path;

use serde_json::Value;
use sphincs_benches::rounds::record;

use crate::Result;
use crate::markdown::read;
use crate::results::Results;

pub struct Run {
    pub results: Results,
    pub cpu: String,
    /// In hertz.
    pub clock: f64,
    /// The table that `benches/model-arm` prints.
    pub arm_model: String,
    /// An object for each signer of the Cortex-M3.
    firmware: Vec<Value>,
}

impl Run {
    /// Fails unless the benchmarks have settled.
    pub fn read(folder: &Path, cpu: String, clock: f64) -> Result<Self> {
        let rounds = folder.join("rounds.json");
        let timings =
            record::read(&rounds).map_err(|error| format!("{}: {error}", rounds.display()))?;
        let results = Results::of_settled(timings)
            .map_err(|error| format!("nothing is written, as {error}"))?;
        let lines = folder.join("firmware.json");
        let firmware = (read(&lines)?.lines().map(serde_json::from_str))
            .collect::<serde_json::Result<_>>()
            .map_err(|error| format!("{}: {error}", lines.display()))?;
        Ok(Self { results, cpu, clock, arm_model: read(&folder.join("arm-model.md"))?, firmware })
    }

    /// The sentence that names the machine.
    pub fn machine(&self) -> String {
        format!("The CPU is {}, measured at {:.2} GHz.\n", self.cpu, self.clock / 1e9)
    }

    /// The modelled cycles of a `call`, such as `gravity F`, on a Cortex-A57.
    pub fn cortex_a57_cycles(&self, call: &str) -> Result<f64> {
        let row = format!("| {call} | ");
        let cells = self.arm_model.lines().find_map(|line| line.strip_prefix(&row));
        let cycles = cells.and_then(|cells| cells.split(" | ").nth(1)?.parse().ok());
        Ok(cycles.ok_or_else(|| format!("the model has no cycles for {call}"))?)
    }

    /// The instructions of an `operation` on the Cortex-M3.
    pub fn instructions(&self, operation: &str, algorithm: &str) -> Result<f64> {
        let signer = self.firmware.iter().find(|signer| signer["algorithm"] == algorithm);
        let count = signer.and_then(|signer| signer[format!("{operation}_instructions")].as_f64());
        Ok(count.ok_or_else(|| format!("the firmware did not {operation} with {algorithm}"))?)
    }
}
