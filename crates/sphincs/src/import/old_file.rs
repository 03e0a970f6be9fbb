//! The other program's two files.

use std::io;
use std::path::{Path, PathBuf};

use ctutils::CtEq;
use zeroize::Zeroizing;

use crate::algorithm::lms::Set;
use crate::algorithm::{Algorithm, Scheme};
use crate::disk::{Access, FileLock, doing};
use crate::error::{Error, ErrorKind};
use crate::file_error::{FileError, in_file};
use crate::keyfile::old_key::{self, Position, Program};
use crate::keys::VerifyingKey;
use crate::secret;
use crate::stateful::state::end_of;

/// Another program's secret key, or the file that a stopped import has retired. No other import
/// touches that file while this value lives.
pub struct OldKey {
    pub(super) name: PathBuf,
    pub(super) file: FileLock,
    bytes: Zeroizing<Vec<u8>>,
    pub(super) contents: Contents,
    pub(super) public: VerifyingKey,
}

pub(super) enum Contents {
    Live(Position),
    Retired { ticket: u64 },
}

pub(super) fn algorithm_of(position: &Position) -> Algorithm {
    Algorithm(Scheme::Lms(Set::Whole(position.params)))
}

impl OldKey {
    /// Reads the `secret` key file of `program`, which must be writable, and its `public` key file.
    /// That may be raw, as both programs write it, or in any form that [`VerifyingKey::from_pem`] reads.
    pub fn open(program: Program, secret: &Path, public: &Path) -> Result<Self, FileError> {
        // This comes before the lock, in case both paths lead to one file.
        let public_key = read_public(public).map_err(in_file(public));
        let file = FileLock::open(secret, Access::Write).map_err(not_writable);
        let file = file.map_err(in_file(secret))?;
        let bytes = file.read().map_err(in_file(secret))?;
        let contents = match old_key::ticket(&bytes) {
            Some(ticket) => Contents::Retired { ticket },
            None => Contents::Live(read_live(program, &bytes).map_err(in_file(secret))?),
        };
        let public_key = public_key?;
        if let Contents::Live(position) = &contents {
            check_pair(position, &public_key).map_err(in_file(public))?;
        }
        Ok(Self { name: secret.to_owned(), file, bytes, contents, public: public_key })
    }

    /// Fails if the other program, which ignores our lock, has written the file since it was read.
    pub(super) fn check_unchanged(&self) -> Result<(), Error> {
        if self.file.is_in_place()? && secret::reveal(self.file.read()?[..].ct_eq(&self.bytes)) {
            return Ok(());
        }
        let text = "this file has changed during the import; stop the program that signs with it";
        Err(io::Error::other(text).into())
    }

    /// Durably takes the key out of the file. That happens in place, so that every link to the file
    /// loses the key too.
    pub(super) fn retire(&self, ticket: u64) -> Result<(), Error> {
        self.check_unchanged()?;
        let text = old_key::retired(ticket);
        // The text comes first and alone. If zeros reached the disk without it, the key would be damaged.
        let retired = self.file.write_at(0, text.as_bytes()).and_then(|()| {
            self.file
                .write_at(text.len(), &vec![0; self.bytes.len().saturating_sub(text.len())])?;
            self.file.truncate(text.len())
        });
        Ok(retired.map_err(doing("retire the key"))?)
    }
}

fn not_writable(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            let hint = "an import must write to the very file that the old program signs with";
            io::Error::new(error.kind(), format!("{error}; {hint}"))
        }
        _ => error,
    }
}

fn read_live(program: Program, file: &[u8]) -> Result<Position, Error> {
    let position = program.read(file)?;
    if position.start >= end_of(algorithm_of(&position)) {
        let text = format!(
            "the key is spent, or has only signatures left that an import must skip; {program} can \
             still make any that are left"
        );
        return Err(Error::new(ErrorKind::Exhausted, text));
    }
    Ok(position)
}

fn read_public(path: &Path) -> Result<VerifyingKey, Error> {
    let file = FileLock::open(path, Access::Read)?.read()?;
    let key = VerifyingKey::from_lms_bytes(&file).or_else(|_| VerifyingKey::from_pem(&file));
    key.ok().filter(|key| matches!(key.algorithm().0, Scheme::Lms(_))).ok_or_else(|| {
        Error::malformed(
            "this is not a public key of LMS or HSS; give the .pub file, exactly as the old program \
             wrote it",
        )
    })
}

/// Compares all of the `public` key but its root, which takes long to compute.
fn check_pair(position: &Position, public: &VerifyingKey) -> Result<(), Error> {
    let has_its_set = algorithm_of(position).public() == public.algorithm();
    if has_its_set && public.public_seed().is_some_and(|start| position.seed.starts_with(start)) {
        return Ok(());
    }
    Err(Error::malformed("this is the public key of another secret key"))
}
