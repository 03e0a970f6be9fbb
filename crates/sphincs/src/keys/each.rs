//! Checks one message against several keys, and reads it only once.

use std::collections::{HashMap, HashSet};
use std::io::Read;

use super::options::Options;
use super::signature::Signature;
use super::verifying_key::VerifyingKey;
use crate::error::Error;
use crate::message::{self, Message, Pending};
use crate::prehash::Prehash;

/// One key's verdict, which waits for the message or for its digest under `prehash`.
struct Check {
    verdict: Pending<()>,
    prehash: Option<Prehash>,
}

/// Checks the rest of `message` against each key and its signature, and gives a result for each, in
/// order. A result is computed only when it is taken, so you can stop at the first good one.
///
/// The message is read once, in constant memory, and not at all if every signature has the wrong
/// form. Keys that use a pre-hash share one digest. The outer error is the reader's.
///
/// ```
/// # #[cfg(feature = "slh-dsa")] {
/// # use sphincs::*;
/// let ours = SigningKey::generate("slh-dsa-sha2-128f".parse()?)?;
/// let theirs = SigningKey::generate("slh-dsa-sha2-128f".parse()?)?;
/// let signature = ours.try_sign(b"message")?;
/// let signed = [(&theirs.verifying_key(), &signature), (&ours.verifying_key(), &signature)];
/// let mut results = verify_each(&b"message"[..], &signed, &Options::default())?;
/// assert_eq!(results.position(|result| result.is_ok()), Some(1));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn verify_each<R: Read>(
    message: R,
    signed: &[(&VerifyingKey, &Signature)],
    options: &Options,
) -> Result<impl Iterator<Item = Result<(), Error>> + use<R>, Error> {
    let mut checks = Vec::from_iter(signed.iter().map(|(key, signature)| {
        let verdict = key.scheme(signature, options)?;
        Ok::<_, Error>(Check { verdict, prehash: options.prehash_for(key.algorithm()) })
    }));
    let mut prehashes = start_prehashes(checks.iter().flatten());
    if checks.iter().any(Result::is_ok) {
        Message::Pieces(&mut message::once(message)).feed(&mut |piece| {
            let direct = checks.iter_mut().flatten().filter(|check| check.prehash.is_none());
            direct.for_each(|check| check.verdict.update(piece));
            prehashes.values_mut().for_each(|digest| digest.update(piece));
        })?;
    }
    let mut digests = HashMap::new();
    for (hash, digest) in prehashes {
        digests.insert(hash, digest.finish()?);
    }
    Ok(checks.into_iter().map(move |check| match check? {
        Check { verdict, prehash: None } => verdict.finish(),
        Check { verdict, prehash: Some(hash) } => {
            verdict.finish_with(&mut Message::Bytes(&digests[&hash]))
        }
    }))
}

/// One digest for each pre-hash that any of `checks` needs.
fn start_prehashes<'a>(
    checks: impl Iterator<Item = &'a Check>,
) -> HashMap<Prehash, Pending<Vec<u8>>> {
    let hashes = HashSet::<_>::from_iter(checks.filter_map(|check| check.prehash));
    hashes.into_iter().map(|hash| (hash, hash.start())).collect()
}
