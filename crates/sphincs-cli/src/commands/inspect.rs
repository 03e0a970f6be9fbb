use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};
use sphincs::KeyKind;

use crate::args::Global;
use crate::failure::Result;
use crate::keys::{Key, KeyFile};
use crate::passphrase::Passphrase;
use crate::report::Identity;
use crate::{console, input, limits};

/// Show a key's algorithm, fingerprint and status, and never a secret
#[derive(Args)]
#[command(after_help = "Example:\n  sphincs inspect release.key.pub")]
pub struct Inspect {
    /// A public key, a secret key or a certificate
    file: PathBuf,

    /// Print a JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

pub fn run(args: &Inspect, global: &Global) -> Result {
    input::check_streams(args.passphrase.file.iter().chain([&args.file]))?;
    let runtime = global.threaded_runtime()?;
    let file = KeyFile::read(&args.file)?;

    // Each fact's JSON name and value, and its wording for people.
    let mut facts: Vec<(&str, Value, String)> = Vec::new();
    let text = |name, text: String| (name, json!(text), text);
    facts.push(text("kind", file.kind.to_string()));
    if file.needs_passphrase() && !args.passphrase.is_given() {
        facts.push((
            "status",
            json!("encrypted"),
            "encrypted; give --passphrase-file or --passphrase-env to see more".into(),
        ));
    } else {
        let key = file.open(&args.passphrase, &runtime)?;
        let algorithm = key.public().algorithm();
        facts.push(text("algorithm", algorithm.to_string()));
        facts.push(text("standing", algorithm.standing().to_string()));
        facts.push(text("fingerprint", Identity::of(&key.public()).fingerprint));
        facts.extend(algorithm.prehash().map(|hash| text("prehash", hash.to_string())));
        facts.push((
            "signatures_log2",
            json!(algorithm.signatures_log2()),
            limits::allowance(algorithm),
        ));
        let left = if let Key::Stateful(key) = &key { Some(key.remaining()) } else { None };
        facts.extend(left.map(|left| ("signatures_left", json!(left), console::grouped(left))));
        facts.push(text("status", if left == Some(0) { "spent" } else { "ok" }.into()));
        let mut warnings = limits::warnings(algorithm);
        warnings.extend((file.kind == KeyKind::Certificate).then(|| limits::CERTIFICATE.into()));
        facts.push(("warnings", json!(warnings), warnings.join("; ")));
    }

    if args.json {
        return console::line(
            &Value::from_iter(facts.into_iter().map(|(name, value, _)| (name, value))).to_string(),
        );
    }
    let label = |name: &str| format!("{}:", name.replace("_log2", " allowed").replace('_', " "));
    let rows = facts
        .into_iter()
        .filter(|fact| !fact.2.is_empty())
        .map(|(name, _, words)| vec![label(name), words]);
    console::table("<<", &rows.collect::<Vec<_>>())
}
