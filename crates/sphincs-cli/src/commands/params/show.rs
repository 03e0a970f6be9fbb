use serde_json::json;
use sphincs::Runtime;
use sphincs::params::ParameterSet;

use super::facts::{bits, describe};
use crate::console::{self, duration, grouped};
use crate::failure::Result;

pub fn run(set: &ParameterSet, as_json: bool, runtime: &Runtime) -> Result {
    let times = set.predict(runtime);
    let usable = set.algorithm();
    let mut object = describe(set);
    let standing = usable.as_ref().map_or_else(
        |refusal| format!("refused: {refusal}"),
        |algorithm| algorithm.standing().to_string(),
    );
    if as_json {
        for (name, time) in
            [("keygen", times.keygen), ("sign", times.sign), ("verify", times.verify)]
        {
            object[format!("predicted_{name}_us")] =
                json!((time.as_secs_f64() * 1e7).round() / 10.0);
        }
        (object["usable"], object["standing"]) = (json!(usable.is_ok()), json!(standing));
        return console::line(&object.to_string());
    }
    let [n, h, d, a, k, w] = set.values();
    let cost = |calls, time| {
        format!("{} hash calls, about {} on one core", grouped(calls), duration(time))
    };
    let rows = [
        ("name:", set.to_string()),
        ("standing:", standing),
        ("parameters:", format!("n={n},h={h},d={d},a={a},k={k},w={w}")),
        (
            "security:",
            format!(
                "{} bits; FORS keeps {} after 2^{} signatures",
                object["security_bits"],
                bits(set),
                set.signatures_log2()
            ),
        ),
        (
            "sizes:",
            format!(
                "public key {}, secret key {}, signature {} bytes",
                2 * n,
                4 * n,
                grouped(set.signature_len() as u64)
            ),
        ),
        ("key generation:", cost(set.keygen_calls(), times.keygen)),
        ("signing:", cost(set.sign_calls(), times.sign)),
        ("verifying:", format!("at most {}", cost(set.verify_calls(), times.verify))),
        ("paper's cost:", grouped(set.paper_cost())),
    ];
    console::table("<<", &rows.map(|(label, text)| vec![label.into(), text]))
}
