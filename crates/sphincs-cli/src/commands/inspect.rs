use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use sphincs::{Algorithm, ErrorKind, Index, KeyKind, Signature, VerifyingKey};

use crate::args::Global;
use crate::failure::{About, Failure, Result};
use crate::keys::{self, Key, KeyFile};
use crate::passphrase::Passphrase;
use crate::report::Identity;
use crate::{console, input, limits};

/// Show a key's algorithm, fingerprint and status, or a signature's index, and never a secret
#[derive(Args)]
#[command(after_help = "\
Examples:
  sphincs inspect release.key.pub
  sphincs inspect app.tar.sig -p release.key.pub")]
pub struct Inspect {
    /// A public key, a secret key or a certificate; with -p, a signature
    file: PathBuf,

    /// The public key or certificate that the signature is said to be of
    #[arg(short, long, value_name = "KEY.pub", conflicts_with_all = ["passphrase_file", "passphrase_env"])]
    public_key: Option<PathBuf>,

    /// The algorithm of a raw public key, or the one that its file must have
    #[arg(short, long, requires = "public_key")]
    algorithm: Option<Algorithm>,

    /// Print a JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    passphrase: Passphrase,
}

struct Fact {
    /// Its name in JSON.
    name: &'static str,
    value: Value,
    /// Its wording for people.
    words: String,
}

fn text(name: &'static str, text: impl ToString) -> Fact {
    Fact { name, value: json!(text.to_string()), words: text.to_string() }
}

/// A number in JSON, unless it has over 64 bits.
fn index(name: &'static str, index: Index) -> Fact {
    let digits = text(name, index);
    Fact { value: u64::try_from(index).map_or(digits.value, Value::from), ..digits }
}

fn yes_or_no(name: &'static str, holds: bool) -> Fact {
    Fact { name, value: json!(holds), words: if holds { "yes" } else { "no" }.into() }
}

fn warnings(warnings: Vec<String>) -> Fact {
    Fact { name: "warnings", words: warnings.join("; "), value: json!(warnings) }
}

fn names(algorithm: Algorithm, key: &VerifyingKey) -> [Fact; 3] {
    [
        text("algorithm", algorithm),
        text("standing", algorithm.standing()),
        text("fingerprint", Identity::of(key).fingerprint),
    ]
}

fn of_key(args: &Inspect, global: &Global) -> Result<Vec<Fact>> {
    let runtime = global.threaded_runtime()?;
    let is_signature = args.file.extension().is_some_and(|extension| extension == "sig");
    let hint = if is_signature { "; to inspect a signature, give its key with -p" } else { "" };
    let file = KeyFile::read(&args.file).map_err(|failure: Failure| failure.with_hint(hint))?;
    let mut facts = vec![text("kind", file.kind)];
    if file.needs_passphrase() && !args.passphrase.is_given() {
        let words = "encrypted; give --passphrase-file or --passphrase-env to see more".into();
        facts.push(Fact { words, ..text("status", "encrypted") });
        return Ok(facts);
    }
    let mut key = file.open(&args.passphrase, &runtime)?;
    let algorithm = key.algorithm();
    facts.extend(names(algorithm, &key.public()));
    facts.extend(algorithm.prehash().map(|hash| text("prehash", hash)));
    let value = json!(algorithm.signatures_log2());
    facts.push(Fact { name: "signatures_log2", value, words: limits::allowance(algorithm) });
    let mut notes = limits::warnings(algorithm);
    let mut status = "ok";
    if let Some(left) = key.remaining() {
        if let Some(allowed) = algorithm.counted_allowance() {
            let spent = u64::from(allowed) - left;
            let words = format!("{}, in this user's record", console::grouped(spent));
            facts.push(Fact { name: "signatures_spent", value: json!(spent), words });
        }
        facts.push(Fact { name: "signatures_left", value: json!(left), words: limits::left(left) });
        notes.extend(limits::running_out(algorithm, left));
        status = if left == 0 { "spent" } else { status };
    }
    if let Key::Stateful(key) = &mut key {
        let is_spent = key.remaining() == 0;
        if !is_spent {
            facts.push(index("next_index", key.indices().start));
            facts.push(index("last_index", key.indices().end - 1.into()));
        }
        let refusal = key.check().err();
        facts.push(yes_or_no("may_sign", !is_spent && refusal.is_none()));
        if let Some(refusal) = refusal {
            status = if refusal.kind() == ErrorKind::Copied { "copied" } else { "refused" };
            notes = vec![refusal.to_string()];
        }
    }
    notes.extend((file.kind == KeyKind::Certificate).then(|| limits::CERTIFICATE.into()));
    facts.extend([text("status", status), warnings(notes)]);
    Ok(facts)
}

fn of_signature(args: &Inspect, key_file: &Path) -> Result<Vec<Fact>> {
    let key = keys::public(input::read(key_file, "a key")?, args.algorithm).about(key_file)?;
    let signature = input::read_signature(&args.file)?;
    let signature =
        Signature::from_padded(key.algorithm(), signature.as_bytes()).unwrap_or(signature);
    let found = key.inspect(&signature).about(&args.file)?;
    let mut facts = vec![text("kind", "signature")];
    facts.extend(names(found.algorithm, &key));
    facts.extend(found.index.map(|found| index("index", found)));
    let words = "not verified; only `verify`, with the message, shows who made it".into();
    facts.push(Fact { words, ..text("status", "not verified") });
    Ok(facts)
}

pub fn run(args: &Inspect, global: &Global) -> Result {
    input::check_streams(args.passphrase.file.iter().chain(&args.public_key).chain([&args.file]))?;
    let facts = match &args.public_key {
        Some(key_file) => of_signature(args, key_file)?,
        None => of_key(args, global)?,
    };
    if args.json {
        let object = Value::from_iter(facts.into_iter().map(|fact| (fact.name, fact.value)));
        return console::line(&object.to_string());
    }
    let label = |name: &str| format!("{}:", name.replace("_log2", " allowed").replace('_', " "));
    let told = facts.into_iter().filter(|fact| !fact.words.is_empty());
    console::table("<<", &Vec::from_iter(told.map(|fact| vec![label(fact.name), fact.words])))
}
