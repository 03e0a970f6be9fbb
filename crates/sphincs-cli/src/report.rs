//! The line that each signed or verified thing gets, for people or as JSON.

use std::path::Path;

use serde_json::{Value, json};
use sphincs::manifest::Name;
use sphincs::{Index, Signature, VerifyingKey};

use crate::failure::Result;
use crate::{console, notes, record, redact};

/// What a line is about.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A name that the user gave, which may be a secret in the wrong place.
    File(&'a Path),
    Listed(&'a Name),
    Digest(&'a [u8]),
}

impl Subject<'_> {
    pub fn name(self) -> String {
        match self {
            Self::File(path) => notes::name(path),
            Self::Listed(name) => notes::escaped(name.as_path()),
            Self::Digest(_) => "the digest".into(),
        }
    }

    fn object(self) -> Value {
        match self {
            Self::File(path) => json!({ "file": json_name(path) }),
            Self::Listed(name) => json!({ "file": name.as_path().to_string_lossy() }),
            Self::Digest(digest) => json!({ "digest": hex::encode(digest) }),
        }
    }
}

/// A file's name as a JSON string, which has escapes of its own.
pub fn json_name(path: &Path) -> Value {
    if redact::hides(path) { json!(redact::HIDDEN) } else { json!(path.to_string_lossy()) }
}

/// An index as a JSON number, or as a string of digits if it has over 64 bits.
pub fn json_index(index: Index) -> Value {
    u64::try_from(index).map_or_else(|_| json!(index.to_string()), Value::from)
}

/// The index of a `signature` that `key` made, if it is stateful.
pub fn index_of(key: &VerifyingKey, signature: &Signature) -> Option<Index> {
    key.algorithm().is_stateful().then(|| key.inspect(signature).ok()?.index)?
}

/// How lines name a key.
pub struct Identity {
    pub algorithm: String,
    pub fingerprint: String,
}

impl Identity {
    pub fn of(key: &VerifyingKey) -> Self {
        let fingerprint = format!("sha256:{}", hex::encode(key.fingerprint()));
        Self { algorithm: key.algorithm().to_string(), fingerprint }
    }
}

/// A signature that is valid.
#[derive(Clone, Copy)]
pub struct Verified<'a> {
    pub signer: &'a Identity,
    pub index: Option<Index>,
}

/// What is known of a key's use after one attempt to sign, where that is counted.
#[derive(Default)]
pub struct Usage {
    /// That of the signature, if one was made.
    pub index: Option<Index>,
    pub signatures_left: Option<u64>,
    /// Says that few are left.
    pub warning: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Report {
    pub json: bool,
    pub quiet: bool,
}

impl Report {
    /// The line of a signature that went to the file `outcome`, or else of its failure.
    pub fn signed(
        self,
        subject: Subject,
        key: &Identity,
        usage: Usage,
        outcome: Result<&Path>,
    ) -> Result {
        let shown = if self.json {
            let mut object = subject.object();
            object["signed"] = json!(outcome.is_ok());
            object["signature"] = outcome.as_ref().map_or(Value::Null, |path| json_name(path));
            print(object, Some(key), usage, &outcome)
        } else if let (Ok(path), false) = (&outcome, self.quiet) {
            console::line(&format!("{}: signed, {}", subject.name(), notes::name(path)))
        } else {
            Ok(())
        };
        outcome.and(shown)
    }

    /// The line of a `verdict`, which for people gives the key only if it is to be `named`.
    pub fn verified(self, subject: Subject, verdict: &Result<Verified>, named: bool) -> Result {
        if self.json {
            let mut object = subject.object();
            object["valid"] = json!(verdict.is_ok());
            let verified = verdict.as_ref().ok();
            let usage = Usage { index: verified.and_then(|found| found.index), ..Usage::default() };
            return print(object, verified.map(|found| found.signer), usage, verdict);
        }
        if self.quiet {
            return Ok(());
        }
        let name = subject.name();
        console::line(&match verdict {
            Ok(found) if named => format!("{name}: OK, signed by {}", found.signer.fingerprint),
            Ok(_) => format!("{name}: OK"),
            Err(_) => format!("{name}: FAILED"),
        })
    }
}

fn print<T>(
    mut object: Value,
    key: Option<&Identity>,
    usage: Usage,
    outcome: &Result<T>,
) -> Result {
    object["algorithm"] = json!(key.map(|key| &key.algorithm));
    object["fingerprint"] = json!(key.map(|key| &key.fingerprint));
    if let Some(index) = usage.index {
        object["index"] = json_index(index);
    }
    if let Some(left) = usage.signatures_left {
        object["signatures_left"] = json!(left);
    }
    record::warn_of_failure();
    object["warnings"] = Value::from_iter(notes::warnings().into_iter().chain(usage.warning));
    object["error"] = json!(outcome.as_ref().err().map(|failure| failure.message()));
    console::line(&object.to_string())
}
