//! The report, from made-up runs.

use std::fs;

use sphincs_benches::rounds::{Name, Timing, record};
use tempfile::TempDir;

use crate::{Result, report};

const PAGES: [(&str, &[&str]); 2] = [
    ("performance.md", &["cpu", "peers", "schemes", "stateful", "primitives"]),
    ("parameter-search.md", &["round-2"]),
];
const SET: &str = "slh-dsa-sha2-128s";

fn stale(marks: &[&str]) -> String {
    marks.iter().map(|mark| format!("<!-- {mark} -->\nstale\n<!-- {mark} -->\n")).collect()
}

fn steady(name: [&str; 3], seconds: f64) -> Timing {
    Timing { name: Name::new(name), rounds: vec![1.5 * seconds, seconds, 1.01 * seconds] }
}

/// Key generation, signing and verifying, which take 1, 10 and 0.1 times `millis`.
fn scheme(algorithm: &str, backend: &str, millis: f64) -> Vec<Timing> {
    let time =
        |(operation, scale): (_, f64)| steady([operation, algorithm, backend], millis * scale);
    [("keygen", 1e-3), ("sign", 1e-2), ("verify", 1e-4)].map(time).into()
}

struct Docs(TempDir);

impl Docs {
    fn after(timings: &[Timing]) -> (Self, Result) {
        let folder = TempDir::new().unwrap();
        for (page, marks) in PAGES {
            fs::write(folder.path().join(page), stale(marks)).unwrap();
        }
        let run = folder.path().join("rounds.json");
        record::write(&run, timings).unwrap();
        let outcome = report(&run, folder.path(), "Toy", 3.2e9);
        (Self(folder), outcome)
    }

    fn of(timings: &[Timing]) -> Self {
        let (docs, outcome) = Self::after(timings);
        outcome.unwrap();
        docs
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    #[track_caller]
    fn has(&self, file: &str, wanted: &str) {
        let text = self.read(file);
        assert!(text.contains(wanted), "{wanted} is not in\n{text}");
    }
}

#[test]
fn a_run_that_did_not_settle_is_refused_with_its_rows_and_nothing_is_written() {
    let mut timings = [scheme(SET, "avx2", 3.0), scheme(SET, "limit", 2.0)].concat();
    timings[1].rounds = vec![0.03, 0.04, 0.04, 0.05];
    timings[5].rounds.truncate(1);
    let (docs, outcome) = Docs::after(&timings);
    assert_eq!(
        outcome.unwrap_err().to_string(),
        "nothing is written, as these did not settle to within 3%:\n  \
         sign/slh-dsa-sha2-128s/avx2, in 4 rounds\n  verify/slh-dsa-sha2-128s/limit, in 1 rounds"
    );
    for (page, marks) in PAGES {
        assert_eq!(docs.read(page), stale(marks));
    }
    assert!(!docs.0.path().join("charts").exists());
}

#[test]
fn an_interrupted_run_is_refused() {
    let (_, outcome) = Docs::after(&[]);
    assert!(outcome.unwrap_err().to_string().ends_with("the run did not finish"));
}

#[test]
fn each_time_is_a_multiple_of_its_limit_and_each_way_to_verify_has_a_column() {
    let bulk = vec![
        steady(["verify-many", SET, "avx2"], 2.2e-4),
        steady(["verify-all", SET, "avx2"], 2.4e-4),
    ];
    let docs = Docs::of(&[scheme(SET, "avx2", 3.0), scheme(SET, "limit", 2.0), bulk].concat());
    docs.has("performance.md", "| Verify µs | `verify_all` µs each | `verify_many` µs each |");
    let times = "3.00 (1.50) | 30.0 (1.50) | 300 (1.50) | 240 (1.20) | 220 (1.10)";
    docs.has("performance.md", &format!("| `{SET}` | avx2 | 7856 | {times} |\n<!-- schemes"));
}

#[test]
fn peers_are_multiples_of_ours() {
    let timings =
        [scheme(SET, "avx2", 2.0), scheme(SET, "purecrypto", 5.0), scheme(SET, "limit", 1.0)];
    let docs = Docs::of(&timings.concat());
    let table =
        format!("| purecrypto |\n|---|---|--:|\n| `{SET}` | avx2 | 2.5 / 2.5 / 2.5 |\n<!--");
    docs.has("performance.md", &table);
    docs.has("charts/peers.svg", "purecrypto");
}

#[test]
fn an_outside_primitive_is_in_the_tables_and_charts_without_a_limit() {
    let mut timings = scheme("sphincs-256-blake3", "outside", 3.0);
    timings.extend(["F-full", "H-full"].map(|call| steady([call, "blake3", "outside"], 2e-8)));
    let docs = Docs::of(&timings);
    docs.has("performance.md", "| `sphincs-256-blake3` | outside | 41000 | 3.00 | 30.0 | 300 |");
    docs.has("performance.md", "| `blake3` | outside |  |  |  | 2.00 |  |  |  | 1.00 |");
    for chart in ["primitives", "sphincs-256", "size-and-time"] {
        docs.has(&format!("charts/{chart}.svg"), "blake3");
    }
}
