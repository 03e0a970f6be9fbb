use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use sphincs::{Algorithm, ErrorKind, Index, KeyKind, Keyring, Signature, VerifyingKey};

use crate::args::Global;
use crate::failure::{About, Result};
use crate::keys::{self, Key, KeyFile};
use crate::passphrase::Passphrase;
use crate::report::{Identity, json_index};
use crate::{console, input, limits, notes, trust};

/// Show a key's algorithm, fingerprint and status, or a signature's index, and never a secret
#[derive(Args)]
#[command(after_help = "\
Examples:
  sphincs inspect release.key.pub
  sphincs inspect keyring.pem --json
  sphincs inspect app.tar.sig -p release.key.pub")]
pub struct Inspect {
    /// A public key, a secret key, a certificate or a keyring; with -p, a signature
    file: PathBuf,

    /// The public key or certificate that the signature is said to be of
    #[arg(short, long, value_name = "KEY.pub", conflicts_with_all = ["passphrase_file", "passphrase_env"])]
    public_key: Option<PathBuf>,

    /// The algorithm of a raw public key, or the one that its file must have
    #[arg(short, long)]
    algorithm: Option<Algorithm>,

    /// Print a JSON object per line, for each key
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

fn index(name: &'static str, index: Index) -> Fact {
    Fact { value: json_index(index), ..text(name, index) }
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

/// The facts of any `key`, which is known to be of `algorithm`.
fn basics(kind: KeyKind, algorithm: Algorithm, key: &VerifyingKey) -> Vec<Fact> {
    let mut facts = vec![text("kind", kind)];
    facts.extend(names(algorithm, key));
    facts.extend(algorithm.prehash().map(|hash| text("prehash", hash)));
    let value = json!(algorithm.signatures_log2());
    facts.push(Fact { name: "signatures_log2", value, words: limits::allowance(algorithm) });
    facts
}

/// The facts of each key that the file stands for.
fn of_keys(args: &Inspect, global: &Global) -> Result<Vec<Vec<Fact>>> {
    let path = &args.file;
    let contents = input::read(path, "a key")?;
    let keys = match KeyKind::of(&contents) {
        Ok(KeyKind::Public | KeyKind::Certificate) => {
            let keyring = Keyring::from_pem(contents).about(path)?;
            trust::left_out(path, &keyring)
                .for_each(|text| notes::note(&format!("Not shown: {text}.")));
            keyring.keys().to_vec()
        }
        Ok(_) => return Ok(vec![of_secret(args, global, KeyFile::new(path, contents)?)?]),
        Err(_) => {
            let is_signature = path.extension().is_some_and(|extension| extension == "sig");
            let hint =
                if is_signature { "; to inspect a signature, give its key with -p" } else { "" };
            let raw = keys::public(contents, args.algorithm).about(path);
            vec![(raw.map_err(|failure| failure.with_hint(hint))?, KeyKind::Public)]
        }
    };
    keys.into_iter().map(|(key, kind)| of_public(args, key, kind)).collect()
}

fn of_public(args: &Inspect, key: VerifyingKey, kind: KeyKind) -> Result<Vec<Fact>> {
    let key = keys::expecting(key, args.algorithm).about(&args.file)?;
    let algorithm = args.algorithm.unwrap_or(key.algorithm());
    let mut facts = basics(kind, algorithm, &key);
    let mut notes = limits::warnings(algorithm);
    notes.extend((kind == KeyKind::Certificate).then(|| limits::CERTIFICATE.into()));
    facts.extend([text("status", "ok"), warnings(notes)]);
    Ok(facts)
}

fn of_secret(args: &Inspect, global: &Global, file: KeyFile) -> Result<Vec<Fact>> {
    if KeyKind::all_of(&file.contents).is_ok_and(|kinds| kinds.len() > 1) {
        notes::note("Not shown: the file's other keys. A file with a secret key is no keyring.");
    }
    if file.needs_passphrase() && !args.passphrase.is_given() {
        let words = "encrypted; give --passphrase-file or --passphrase-env to see more".into();
        return Ok(vec![text("kind", file.kind), Fact { words, ..text("status", "encrypted") }]);
    }
    let mut key = file.open(&args.passphrase, &global.threaded_runtime()?)?;
    let algorithm = key.algorithm();
    let names = [algorithm, key.public().algorithm()];
    if let Some(other) = args.algorithm.filter(|expected| !names.contains(expected)) {
        return Err(keys::not_of(algorithm, other)).about(&args.file);
    }
    let mut facts = basics(file.kind, algorithm, &key.public());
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
    let items = match &args.public_key {
        Some(key_file) => vec![of_signature(args, key_file)?],
        None => of_keys(args, global)?,
    };
    for (position, facts) in items.into_iter().enumerate() {
        if position > 0 && !args.json {
            console::line("")?;
        }
        print(facts, args.json)?;
    }
    Ok(())
}

fn print(facts: Vec<Fact>, json: bool) -> Result {
    if json {
        let object = Value::from_iter(facts.into_iter().map(|fact| (fact.name, fact.value)));
        return console::line(&object.to_string());
    }
    let label = |name: &str| format!("{}:", name.replace("_log2", " allowed").replace('_', " "));
    let told = facts.into_iter().filter(|fact| !fact.words.is_empty());
    console::table("<<", &Vec::from_iter(told.map(|fact| vec![label(fact.name), fact.words])))
}
