use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sphincs::{
    Algorithm, AnySigningKey, ErrorKind, Index, KeyKind, Keyring, Signature, VerifyingKey,
    Zeroizing,
};

use crate::failure::{About, Result};
use crate::global::Global;
use crate::passphrase::Passphrase;
use crate::report::{fingerprint, json_index};
use crate::{console, input, keys, notes, trust};

/// Show a key's algorithm, fingerprint and status, or a signature's index, and never a secret
#[derive(clap::Args)]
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

pub fn run(args: &Inspect, global: &Global) -> Result {
    let path = &args.file;
    input::check_streams(args.passphrase.file.iter().chain(&args.public_key).chain([path]))?;
    if let Some(key_file) = &args.public_key {
        return print(of_signature(args, key_file)?, args.json);
    }
    let contents = input::read(path, "a key")?;
    let keyring = match KeyKind::of(&contents) {
        Ok(kind) if kind.is_secret() => {
            return print(of_secret(args, global, contents)?, args.json);
        }
        Ok(_) => Keyring::from_pem(contents).about(path)?,
        Err(_) => {
            let is_signature = path.extension().is_some_and(|extension| extension == "sig");
            let hint = if is_signature { SIGNATURE_HINT } else { "" };
            let raw = keys::public(contents, args.algorithm).about(path);
            Keyring::from_iter([raw.map_err(|failure| failure.with_hint(hint))?])
        }
    };
    trust::left_out(path, &keyring).for_each(|text| notes::note(&format!("Not shown: {text}.")));
    let keys = keyring.keys().iter().map(|(key, kind)| of_public(args, key, *kind));
    for (position, facts) in keys.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
        if position > 0 && !args.json {
            console::line("")?;
        }
        print(facts, args.json)?;
    }
    Ok(())
}

const SIGNATURE_HINT: &str = "; to inspect a signature, give its key with -p";

/// Its name and its value in JSON, and its wording for people.
struct Fact(&'static str, Value, String);

fn text(name: &'static str, text: impl ToString) -> Fact {
    Fact(name, json!(text.to_string()), text.to_string())
}

fn index(name: &'static str, index: Index) -> Fact {
    Fact(name, json_index(index), index.to_string())
}

fn warnings(warnings: Vec<String>) -> Fact {
    Fact("warnings", json!(warnings), warnings.join("; "))
}

fn names(kind: impl ToString, algorithm: Algorithm, key: &VerifyingKey) -> Vec<Fact> {
    vec![
        text("kind", kind),
        text("algorithm", algorithm),
        text("standing", algorithm.standing()),
        text("fingerprint", fingerprint(key)),
    ]
}

/// The facts of any `key`, which is known to be of `algorithm`.
fn basics(kind: KeyKind, algorithm: Algorithm, key: &VerifyingKey) -> Vec<Fact> {
    let mut facts = names(kind, algorithm, key);
    facts.extend(algorithm.prehash().map(|hash| text("prehash", hash)));
    let log2 = json!(algorithm.signatures_log2());
    facts.push(Fact("signatures_log2", log2, algorithm.allowance_in_words()));
    facts
}

fn of_public(args: &Inspect, key: &VerifyingKey, kind: KeyKind) -> Result<Vec<Fact>> {
    keys::expecting(key, args.algorithm).about(&args.file)?;
    let algorithm = args.algorithm.unwrap_or(key.algorithm());
    let mut facts = basics(kind, algorithm, key);
    let mut notes = algorithm.warnings();
    notes.extend((kind == KeyKind::Certificate).then(|| trust::CERTIFICATE.into()));
    facts.extend([text("status", "ok"), warnings(notes)]);
    Ok(facts)
}

fn of_secret(args: &Inspect, global: &Global, contents: Zeroizing<Vec<u8>>) -> Result<Vec<Fact>> {
    if KeyKind::all_of(&contents).is_ok_and(|kinds| kinds.len() > 1) {
        notes::note("Not shown: the file's other keys. A file with a secret key is no keyring.");
    }
    let file = &mut keys::with_contents(&args.file, contents)?;
    if file.needs_passphrase() && !args.passphrase.is_given() {
        let words = "encrypted; give --passphrase-file or --passphrase-env to see more".into();
        return Ok(vec![text("kind", file.kind()), Fact("status", json!("encrypted"), words)]);
    }
    let mut key = keys::open(file, &args.file, &args.passphrase, &global.threaded_runtime()?)?;
    let algorithm = key.algorithm();
    let names = [algorithm, key.verifying_key().algorithm()];
    if let Some(other) = args.algorithm.filter(|expected| !names.contains(expected)) {
        return Err(keys::not_of(algorithm, other)).about(&args.file);
    }
    let mut facts = basics(file.kind(), algorithm, &key.verifying_key());
    let mut notes = algorithm.warnings();
    let mut status = if key.remaining() == Some(0) { "spent" } else { "ok" };
    if let Some(left) = key.remaining() {
        if let Some(allowed) = algorithm.counted_allowance() {
            let spent = u64::from(allowed) - left;
            let words = format!("{}, in this user's record", console::grouped(spent));
            facts.push(Fact("signatures_spent", json!(spent), words));
        }
        facts.push(Fact("signatures_left", json!(left), console::signatures_left(left)));
        notes.extend(algorithm.running_out_warning(left));
    }
    if let AnySigningKey::Stateful(key) = &mut key {
        if key.remaining() > 0 {
            facts.push(index("next_index", key.indices().start));
            facts.push(index("last_index", key.indices().end - 1.into()));
        }
        if let Err(refusal) = key.check() {
            status = if refusal.kind() == ErrorKind::Copied { "copied" } else { "refused" };
            notes = vec![refusal.to_string()];
        }
        let may_sign = status == "ok";
        facts.push(Fact("may_sign", json!(may_sign), if may_sign { "yes" } else { "no" }.into()));
    }
    facts.extend([text("status", status), warnings(notes)]);
    Ok(facts)
}

fn of_signature(args: &Inspect, key_file: &Path) -> Result<Vec<Fact>> {
    let key = keys::public(input::read(key_file, "a key")?, args.algorithm).about(key_file)?;
    let signature = keys::with_level_count(input::read_signature(&args.file)?, [&key].into_iter());
    let compact = Signature::from_padded(key.algorithm(), signature.as_bytes());
    let found = key.inspect(&compact.unwrap_or(signature)).about(&args.file)?;
    let mut facts = names("signature", found.algorithm, &key);
    facts.extend(found.index.map(|found| index("index", found)));
    let words = "not verified; only `verify`, with the message, shows who made it".into();
    facts.push(Fact("status", json!("not verified"), words));
    Ok(facts)
}

fn print(facts: Vec<Fact>, json: bool) -> Result {
    let facts = facts.into_iter();
    if json {
        return console::line(Value::from_iter(facts.map(|Fact(name, value, _)| (name, value))));
    }
    let label = |name: &str| format!("{}:", name.replace("_log2", " allowed").replace('_', " "));
    let row = |Fact(name, _, words)| (!words.is_empty()).then(|| [label(name), words]);
    console::table("<<", facts.filter_map(row))
}
