use std::str::FromStr;

use serde_json::{Value, json};
use sphincs::params::{Calls, Counts, ParameterSet, ResearchSet, Times};
use sphincs::{Algorithm, Runtime};

use super::facts::{add_calls, bits, describe, rounded};
use crate::console::{self, duration, grouped};
use crate::failure::Result;

/// The security that SPHINCS-256 and Gravity-SPHINCS claim.
const RESEARCH_BITS: u32 = 128;

#[derive(Clone)]
pub enum Set {
    SphincsPlus(ParameterSet),
    Research(ResearchSet),
}

impl FromStr for Set {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        if let Some(algorithm) = text.parse().ok().filter(Algorithm::is_stateful) {
            return Err(
                format!("{algorithm} is stateful; `sphincs algorithms` has its sizes").into()
            );
        }
        match text.parse() {
            Ok(set) => Ok(Self::Research(set)),
            Err(error) if text.to_ascii_lowercase().contains("gravity") => Err(error.into()),
            Err(_) => Ok(Self::SphincsPlus(text.parse()?)),
        }
    }
}

/// What is shown of a set of any family.
struct Facts {
    /// The JSON object, but for the times and the standing.
    object: Value,
    parameters: String,
    security: String,
    counts: Counts,
    times: Times,
    usable: std::result::Result<Algorithm, sphincs::Error>,
}

fn of_sphincs_plus(set: &ParameterSet, runtime: &Runtime) -> Facts {
    let [n, h, d, a, k, w] = set.values();
    let object = describe(set);
    Facts {
        parameters: format!("n={n},h={h},d={d},a={a},k={k},w={w}"),
        security: format!(
            "{} bits; FORS keeps {} after 2^{} signatures",
            object["security_bits"],
            bits(set),
            set.signatures_log2()
        ),
        object,
        counts: set.counts(),
        times: set.predict(runtime),
        usable: set.algorithm(),
    }
}

fn of_research(set: &ResearchSet, runtime: &Runtime) -> Facts {
    let values = set.values();
    let q = set.signatures_log2();
    let mut object = json!({ "algorithm": set.to_string() });
    values.iter().for_each(|(letter, value)| object[letter.to_string()] = json!(value));
    object["signatures_log2"] = json!(q);
    object["public_key_bytes"] = json!(set.public_key_len());
    object["secret_key_bytes"] = json!(set.secret_key_len());
    object["min_signature_bytes"] = json!(set.signature_len().start());
    object["signature_bytes"] = json!(set.signature_len().end());
    let mut level = RESEARCH_BITS;
    let mut security = format!("{level} bits for 2^{q} signatures");
    if let Some(bits) = set.forgery_bits().map(rounded) {
        object["forgery_bits"] = json!(bits);
        level = level.min(bits as u32);
        security =
            format!("{level} classical bits; its few-time keys keep {bits} after 2^{q} signatures");
    }
    object["security_bits"] = json!(level);
    add_calls(&mut object, set.counts());
    let values = values.iter().map(|(letter, value)| format!("{letter}={value}"));
    Facts {
        object,
        parameters: Vec::from_iter(values).join(","),
        security,
        counts: set.counts(),
        times: set.predict(runtime),
        usable: set.algorithm(),
    }
}

pub fn run(set: &Set, as_json: bool, runtime: &Runtime) -> Result {
    let Facts { mut object, parameters, security, counts, times, usable } = match set {
        Set::SphincsPlus(set) => of_sphincs_plus(set, runtime),
        Set::Research(set) => of_research(set, runtime),
    };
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
        object["usable"] = json!(usable.is_ok());
        object["standing"] = json!(standing);
        return console::line(&object.to_string());
    }
    let number = |field: &str| object[field].as_u64().map(grouped);
    let signature = match [number("min_signature_bytes"), number("signature_bytes")] {
        [Some(fewest), Some(most)] if fewest != most => format!("{fewest} to {most}"),
        [_, most] => most.unwrap_or_default(),
    };
    let [public, secret] =
        ["public_key_bytes", "secret_key_bytes"].map(|field| number(field).unwrap_or_default());
    let cost = |calls: Calls, time| {
        let [total, f, h] = [calls.total(), calls.f(), calls.h()].map(grouped);
        format!("{total} hash calls ({f} of F, {h} of H), about {} on one core", duration(time))
    };
    let mut rows = vec![
        ("name:", object["algorithm"].as_str().unwrap_or_default().into()),
        ("standing:", standing),
        ("parameters:", parameters),
        ("security:", security),
        (
            "sizes:",
            format!("public key {public}, secret key {secret}, signature {signature} bytes"),
        ),
        ("key generation:", cost(counts.keygen, times.keygen)),
        ("signing:", cost(counts.sign, times.sign)),
        ("verifying:", format!("at most {}, on average", cost(counts.verify, times.verify))),
    ];
    rows.extend(number("paper_cost").map(|cost| ("paper's cost:", cost)));
    let rows = rows.into_iter().map(|(label, text)| vec![label.into(), text]);
    console::table("<<", &Vec::from_iter(rows))
}
