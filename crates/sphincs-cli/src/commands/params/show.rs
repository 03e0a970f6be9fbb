use std::time::Duration;

use serde_json::{Value, json};
use sphincs::params::{Counts, ParameterSet, ResearchSet};
use sphincs::{Algorithm, Runtime};

use super::stateful;
use crate::console::{self, grouped};
use crate::failure::Result;

/// The security that SPHINCS-256 and Gravity-SPHINCS claim.
const RESEARCH_BITS: u32 = 128;

/// Show a set's sizes; for a stateless set also its security, hash calls and predicted times on this CPU
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sphincs params show slh-dsa-sha2-128f
  sphincs params show lms-sha256-n24-h15-w4
  sphincs params show n=16,h=63,d=21,a=9,k=21,w=16
  sphincs params show custom-gravity-k32-h4-d3-c8-q20")]
pub struct Show {
    /// An algorithm's name; or for SPHINCS+ a list such as
    /// n=16,h=63,d=21,a=9,k=21,w=16, which may add q= and hash=
    #[arg(value_parser = parse)]
    set: Set,

    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
enum Set {
    SphincsPlus(ParameterSet),
    Research(ResearchSet),
    Stateful(Algorithm),
}

fn parse(text: &str) -> Result<Set, String> {
    let name = text.trim().to_ascii_lowercase();
    if ["lms", "hss", "xmss"].iter().any(|scheme| name.starts_with(scheme)) {
        return text.parse().map(Set::Stateful).map_err(|error| error.to_string());
    }
    let set = match text.parse() {
        Err(_) if !name.contains("gravity") => text.parse().map(Set::SphincsPlus),
        research => research.map(Set::Research),
    };
    set.map_err(|error| error.to_string())
}

/// Bits of security, rounded down.
pub fn rounded(bits: f64) -> f64 {
    (bits * 1e3).floor() / 1e3
}

/// Gives `object` the fields for all calls, and for those of `F` and of `H`.
fn add_calls(object: &mut Value, Counts { keygen, sign, verify, .. }: Counts) {
    for (name, calls) in [("keygen", keygen), ("sign", sign), ("verify", verify)] {
        object[format!("{name}_calls")] = json!(calls.total());
        object[format!("{name}_f_calls")] = json!(calls.f());
        object[format!("{name}_h_calls")] = json!(calls.h());
    }
}

pub fn describe(set: &ParameterSet) -> Value {
    let [n, h, d, a, k, w] = set.values();
    let bits = rounded(set.fors_bits());
    let mut object = json!({
        "algorithm": set.to_string(), "n": n, "h": h, "d": d, "a": a, "k": k, "w": w,
        "signatures_log2": set.signatures_log2(),
        "public_key_bytes": 2 * n, "secret_key_bytes": 4 * n, "signature_bytes": set.signature_len(),
        "fors_bits": bits, "security_bits": (bits as u32).min(8 * n),
    });
    add_calls(&mut object, set.counts());
    object["paper_cost"] = json!(set.paper_cost());
    object
}

fn describe_research(set: &ResearchSet) -> Value {
    let mut object = json!({ "algorithm": set.to_string() });
    set.values().iter().for_each(|(letter, value)| object[letter.to_string()] = json!(value));
    object["signatures_log2"] = json!(set.signatures_log2());
    object["public_key_bytes"] = json!(set.public_key_len());
    object["secret_key_bytes"] = json!(set.secret_key_len());
    object["min_signature_bytes"] = json!(set.signature_len().start());
    object["signature_bytes"] = json!(set.signature_len().end());
    let bits = set.forgery_bits().map(rounded).inspect(|bits| object["forgery_bits"] = json!(bits));
    object["security_bits"] =
        json!(bits.map_or(RESEARCH_BITS, |bits| RESEARCH_BITS.min(bits as u32)));
    add_calls(&mut object, set.counts());
    object
}

pub fn run(args: &Show, runtime: &Runtime) -> Result {
    let (mut object, times, usable) = match &args.set {
        Set::SphincsPlus(set) => (describe(set), set.predict(runtime), set.algorithm()),
        Set::Research(set) => (describe_research(set), set.predict(runtime), set.algorithm()),
        Set::Stateful(algorithm) => return stateful::show(*algorithm, args.json),
    };
    for (name, time) in [("keygen", times.keygen), ("sign", times.sign), ("verify", times.verify)] {
        object[format!("predicted_{name}_us")] = json!((time.as_secs_f64() * 1e7).round() / 10.0);
    }
    object["usable"] = json!(usable.is_ok());
    object["standing"] = json!(match usable {
        Ok(algorithm) => algorithm.standing().to_string(),
        Err(refusal) => format!("refused: {refusal}"),
    });
    if args.json { console::line(object) } else { print(&object) }
}

/// Prints the JSON `object` of a set for people.
fn print(object: &Value) -> Result {
    let text = |field: &str| object[field].as_str().unwrap_or_default().to_owned();
    let number = |field: &str| object[field].as_u64().map(grouped).unwrap_or_default();
    let letters = object.as_object().into_iter().flatten().filter(|(name, _)| name.len() == 1);
    let parameters = Vec::from_iter(letters.map(|(letter, value)| format!("{letter}={value}")));
    let level = number("security_bits");
    let all = format!("2^{} signatures", object["signatures_log2"]);
    let security = match [&object["fors_bits"], &object["forgery_bits"]].map(Value::as_f64) {
        [Some(bits), _] => format!("{level} bits; FORS keeps {bits} after {all}"),
        [_, Some(bits)] => {
            format!("{level} classical bits; its few-time keys keep {bits} after {all}")
        }
        _ => format!("{level} bits for {all}"),
    };
    let mut lens = vec![number("min_signature_bytes"), number("signature_bytes")];
    lens.retain(|len| !len.is_empty());
    lens.dedup();
    let [public, secret] = ["public_key_bytes", "secret_key_bytes"].map(number);
    let sizes =
        format!("public key {public}, secret key {secret}, signature {}", lens.join(" to "));
    let cost = |name: &str| {
        let [total, f, h] = ["", "_f", "_h"].map(|kind| number(&format!("{name}{kind}_calls")));
        let micros = object[format!("predicted_{name}_us")].as_f64().unwrap_or_default();
        let time = Duration::from_secs_f64(micros / 1e6);
        format!("{total} hash calls ({f} of F, {h} of H), about {time:.1?} on one core")
    };
    let rows = [
        ("name:", text("algorithm")),
        ("standing:", text("standing")),
        ("parameters:", parameters.join(",")),
        ("security:", security),
        ("sizes:", sizes + " bytes"),
        ("key generation:", cost("keygen")),
        ("signing:", cost("sign")),
        ("verifying:", format!("at most {}, on average", cost("verify"))),
        ("paper's cost:", number("paper_cost")),
    ];
    let told = rows.into_iter().filter(|(_, text)| !text.is_empty());
    console::table("<<", told.map(|(label, text)| [label.into(), text]))
}
