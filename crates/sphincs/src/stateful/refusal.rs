//! Why a guard refuses a key, and what its owner should do.

use sphincs_core::Index;
use sphincs_hashes::process::Process;

use crate::error::{Error, ErrorKind};

#[derive(Debug)]
pub(super) enum Refusal {
    /// It is bound to another file.
    Copy,
    /// Another copy of it has been adopted.
    AdoptedElsewhere,
    /// This user has used or skipped its indices up to this one.
    Used(Index),
    /// It has indices that a split gave away.
    Given,
    /// Its seed belongs to another key, which has been used.
    UsedSeed,
    /// It is another program's file of a key that this user has already.
    #[cfg(feature = "lms")]
    Imported,
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        const RECOVER: &str = "Use the key's newest file. If that is lost, run `sphincs adopt` on \
            this one, with --skip if the key has signed elsewhere";
        let (cause, remedy) = match refusal {
            Refusal::Copy => (
                "this is a copy of a stateful key, and not the file that the key was stored in".into(),
                "Use the original. If you have moved the key here, run `sphincs adopt` on it; if \
                 the original may have signed since it was copied, add --skip",
            ),
            Refusal::AdoptedElsewhere => {
                ("another copy of this stateful key has been adopted in its place".into(), RECOVER)
            }
            Refusal::Used(last) => (
                format!(
                    "this stateful key has gone backwards, as a copy or a restored backup does: \
                     this user has already used or skipped its index {last}"
                ),
                RECOVER,
            ),
            Refusal::Given => (
                "this stateful key is a copy from before a split, which gave some of its indices away"
                    .into(),
                RECOVER,
            ),
            Refusal::UsedSeed => (
                "another key of the same seed is already in use".into(),
                "Use a new seed, or that other key; `sphincs adopt` can recover it from a backup",
            ),
            #[cfg(feature = "lms")]
            Refusal::Imported => (
                "this user has imported or used this key before, so this file is a copy or a backup"
                    .into(),
                "Use the imported key, and delete this file. If that key is lost, `sphincs adopt` \
                 can recover it from a backup",
            ),
        };
        let text = format!(
            "{cause}. Using an index twice allows forgery. {remedy}. A script must never run `adopt`"
        );
        Self::new(ErrorKind::Copied, text)
    }
}

/// Fails in a child of the `process` that took an index, since that process goes on with it too.
pub(super) fn check_not_forked(process: Process) -> Result<(), Error> {
    if process.is_current() {
        return Ok(());
    }
    let text = "this process was forked after its parent took this index, and only the parent may \
        use it; start the signature again";
    Err(Error::new(ErrorKind::Copied, text))
}
