//! What both commands say about a set.

use serde_json::{Value, json};
use sphincs::params::ParameterSet;

/// FORS's security, rounded down.
pub fn bits(set: &ParameterSet) -> f64 {
    (set.fors_bits() * 1e3).floor() / 1e3
}

pub fn describe(set: &ParameterSet) -> Value {
    let [n, h, d, a, k, w] = set.values();
    json!({
        "algorithm": set.to_string(), "n": n, "h": h, "d": d, "a": a, "k": k, "w": w,
        "signatures_log2": set.signatures_log2(),
        "public_key_bytes": 2 * n, "secret_key_bytes": 4 * n, "signature_bytes": set.signature_len(),
        "fors_bits": bits(set), "security_bits": (bits(set) as u32).min(8 * n),
        "keygen_calls": set.keygen_calls(), "sign_calls": set.sign_calls(), "verify_calls": set.verify_calls(),
        "paper_cost": set.paper_cost(),
    })
}
