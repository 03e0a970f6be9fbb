//! What both commands say about a set.

use serde_json::{Value, json};
use sphincs::params::{Counts, ParameterSet};

/// Bits of security, rounded down.
pub fn rounded(bits: f64) -> f64 {
    (bits * 1e3).floor() / 1e3
}

/// FORS's security, likewise.
pub fn bits(set: &ParameterSet) -> f64 {
    rounded(set.fors_bits())
}

/// Gives `object` the fields for all calls, and for those of `F` and of `H`.
pub fn add_calls(object: &mut Value, counts: Counts) {
    for (name, calls) in
        [("keygen", counts.keygen), ("sign", counts.sign), ("verify", counts.verify)]
    {
        object[format!("{name}_calls")] = json!(calls.total());
        object[format!("{name}_f_calls")] = json!(calls.f());
        object[format!("{name}_h_calls")] = json!(calls.h());
    }
}

pub fn describe(set: &ParameterSet) -> Value {
    let [n, h, d, a, k, w] = set.values();
    let mut object = json!({
        "algorithm": set.to_string(), "n": n, "h": h, "d": d, "a": a, "k": k, "w": w,
        "signatures_log2": set.signatures_log2(),
        "public_key_bytes": 2 * n, "secret_key_bytes": 4 * n, "signature_bytes": set.signature_len(),
        "fors_bits": bits(set), "security_bits": (bits(set) as u32).min(8 * n),
    });
    add_calls(&mut object, set.counts());
    object["paper_cost"] = json!(set.paper_cost());
    object
}
