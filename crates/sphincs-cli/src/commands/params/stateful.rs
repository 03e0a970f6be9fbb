use serde_json::json;
use sphincs::Algorithm;

use crate::console::{self, grouped};
use crate::failure::Result;

/// Prints the sizes of a stateful set. They have a range only for the name of an HSS public key, which
/// leaves the lower levels open.
pub fn show(algorithm: Algorithm, json: bool) -> Result {
    let public = algorithm.public_key_len();
    let (fewest, most) = algorithm.signature_len().into_inner();
    if json {
        return console::line(json!({
            "algorithm": algorithm.to_string(), "signatures_log2": algorithm.signatures_log2(),
            "public_key_bytes": public, "min_signature_bytes": fewest, "signature_bytes": most,
            "standing": algorithm.standing().to_string(),
        }));
    }
    let mut lens = Vec::from([fewest, most].map(|len| grouped(len as u64)));
    lens.dedup();
    let rows = [
        ("name:", algorithm.to_string()),
        ("standing:", algorithm.standing().to_string()),
        ("signatures allowed:", algorithm.allowance_in_words()),
        ("sizes:", format!("public key {public}, signature {} bytes", lens.join(" to "))),
    ];
    console::table("<<", rows.into_iter().map(|(label, text)| [label.into(), text]))
}
