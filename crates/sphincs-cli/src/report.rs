//! The line that each signed or verified thing gets, for people or as JSON.

use std::path::Path;

use serde_json::{Value, json};
use sphincs::VerifyingKey;
use sphincs::manifest::Name;

use crate::failure::Result;
use crate::{console, notes, redact};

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

#[derive(Clone, Copy)]
pub struct Report {
    pub json: bool,
    pub quiet: bool,
}

impl Report {
    /// The line of a signature that went to the file `outcome`, or else of its failure.
    pub fn signed(self, subject: Subject, key: &Identity, outcome: Result<&Path>) -> Result {
        let shown = if self.json {
            let mut object = subject.object();
            object["signed"] = json!(outcome.is_ok());
            object["signature"] = outcome.as_ref().map_or(Value::Null, |path| json_name(path));
            print(object, Some(key), &outcome)
        } else if let (Ok(path), false) = (&outcome, self.quiet) {
            console::line(&format!("{}: signed, {}", subject.name(), notes::name(path)))
        } else {
            Ok(())
        };
        outcome.and(shown)
    }

    /// The line of a `verdict`, which for people gives the key only if it is to be `named`.
    pub fn verified(self, subject: Subject, verdict: &Result<&Identity>, named: bool) -> Result {
        if self.json {
            let mut object = subject.object();
            object["valid"] = json!(verdict.is_ok());
            return print(object, verdict.as_ref().ok().copied(), verdict);
        }
        if self.quiet {
            return Ok(());
        }
        let name = subject.name();
        console::line(&match verdict {
            Ok(key) if named => format!("{name}: OK, signed by {}", key.fingerprint),
            Ok(_) => format!("{name}: OK"),
            Err(_) => format!("{name}: FAILED"),
        })
    }
}

fn print<T>(mut object: Value, key: Option<&Identity>, outcome: &Result<T>) -> Result {
    object["algorithm"] = json!(key.map(|key| &key.algorithm));
    object["fingerprint"] = json!(key.map(|key| &key.fingerprint));
    object["error"] = json!(outcome.as_ref().err().map(|failure| failure.message()));
    console::line(&object.to_string())
}
