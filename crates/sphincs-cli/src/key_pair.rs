//! Puts a new key's two files in place, so that `KEY.pub` is never another key's.

use std::fs;
use std::io;
use std::path::Path;

use sphincs::{
    FileStore, HeldFile, Index, KeyKind, Runtime, StagedFile, StatefulKey, Store, VerifyingKey,
    Zeroizing,
};

use crate::failure::{About, Failure, Result};
use crate::output::Naming;
use crate::{input, output, record, signals};

/// A stateful key's file in memory, which can be made or looked at. It must never sign.
pub struct Unstored<'a>(pub &'a mut Zeroizing<Vec<u8>>);

type Stored<T> = std::result::Result<T, sphincs::Error>;

impl Store for Unstored<'_> {
    fn create(&mut self, contents: &[u8]) -> Stored<()> {
        *self.0 = contents.to_vec().into();
        Ok(())
    }

    fn load(&mut self) -> Stored<Zeroizing<Vec<u8>>> {
        Ok(self.0.clone())
    }

    fn update(&mut self, change: impl FnOnce(&[u8]) -> Stored<Zeroizing<Vec<u8>>>) -> Stored<()> {
        *self.0 = change(self.0)?;
        Ok(())
    }
}

/// What has the secret key's name.
enum Old {
    Nothing,
    /// While it is held, no signer advances it and no other `keygen` replaces it.
    Held(HeldFile),
    /// Something that cannot be read.
    Unknown,
}

impl Old {
    fn at(path: &Path) -> Result<Self> {
        match FileStore::new(path).hold() {
            Ok(held) => Ok(Self::Held(held)),
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {
                Ok(Self::Nothing)
            }
            Err(_) if !matches!(input::read_bounded(path), Ok(Some(_))) => Ok(Self::Unknown),
            Err(error) => Err(error).about(path),
        }
    }
}

pub struct KeyPair<'a> {
    pub secret: &'a [u8],
    pub public: &'a VerifyingKey,
    pub path: &'a Path,
    pub public_path: &'a Path,
    /// Whether the same stateful key could have been made before.
    pub may_rewind: bool,
}

impl KeyPair<'_> {
    /// Whether `other` has this key's one-time keys. All sets made from one seed share some.
    fn shares_seed(&self, other: &VerifyingKey) -> bool {
        other.public_seed() == self.public.public_seed()
    }

    /// Fails if the files that are to be replaced show that the seed has signed, or may have. They
    /// can show what the record cannot, such as another user's signatures.
    fn check_unused(&self, old: &Old, old_public: Option<&[u8]>) -> Result {
        let refuse = |finding: &str, path| {
            let text =
                format!("{finding}, and starting again at index 0 allows forgery; use a new seed");
            Err(Failure::new(text)).about(path)
        };
        let unreadable = "this cannot be read, so it may be a used key of the same seed";
        let mut contents = match old {
            Old::Nothing => Zeroizing::default(),
            Old::Held(held) => held.contents().about(self.path)?,
            Old::Unknown => return refuse(unreadable, self.path),
        };
        if KeyKind::of(&contents).is_ok_and(KeyKind::is_stateful) {
            let Ok(key) = StatefulKey::open(Unstored(&mut contents), &Runtime::default()) else {
                return refuse(unreadable, self.path);
            };
            if self.shares_seed(&key.verifying_key()) {
                let all = Index::from(0)..Index::from(1) << key.algorithm().signatures_log2();
                let is_unused = key.indices() == all;
                return if is_unused {
                    Ok(())
                } else {
                    refuse("this key has the same seed and has signed or been split", self.path)
                };
            }
        }
        match old_public.map(VerifyingKey::from_pem) {
            Some(Ok(public)) if self.shares_seed(&public) => refuse(
                "a key of the same seed was made before and may have signed",
                self.public_path,
            ),
            _ => Ok(()),
        }
    }

    /// Writes both files, where there are none.
    pub fn create(&self) -> Result {
        signals::deferred(|| {
            let (mut secret, mut public) = self.stage()?;
            secret.create().about(self.path)?;
            if let Err(error) = public.create() {
                let _ = fs::remove_file(self.path);
                return Err(error).about(self.public_path);
            }
            let _ = secret.sync_name();
            let _ = public.sync_name();
            Ok(())
        })
    }

    /// Writes both files, in place of any that are there.
    pub fn replace(&self) -> Result {
        loop {
            let old = Old::at(self.path)?;
            let old_public = input::read_bounded(self.public_path).ok().flatten();
            let old_public = old_public.as_deref().map(Vec::as_slice);
            if self.may_rewind {
                self.check_unused(&old, old_public)?;
            }
            if signals::deferred(|| self.take_over(old, old_public))? == Naming::Done {
                return Ok(());
            }
        }
    }

    /// Both files are on disk before either gets its name. The secret one is locked from the start,
    /// so another `keygen` that finds it waits until the public one is there too.
    fn stage(&self) -> Result<(StagedFile, StagedFile)> {
        output::check_name(self.path)?;
        let mut store = record::store(&output::target(self.path));
        store.set_public_key(self.public);
        let secret = store.stage(self.secret).about(self.path)?;
        let public = output::stage(self.public_path, false)?.with(self.public.to_pem().as_bytes());
        Ok((secret, public.about(self.public_path)?))
    }

    /// The race is lost if another key has appeared where there was nothing.
    fn take_over(&self, old: Old, old_public: Option<&[u8]>) -> Result<Naming> {
        let (mut secret, mut public) = self.stage()?;
        // A kill may then leave a key without its `KEY.pub`, which `pubkey` makes again.
        let public_target = output::target(self.public_path);
        match fs::remove_file(&public_target) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(error).about(self.public_path);
            }
            _ => {}
        }
        match output::take_name(&mut secret, matches!(old, Old::Nothing), old) {
            Ok(Naming::Done) => {}
            Ok(Naming::LostRace) => return Ok(Naming::LostRace),
            Err(error) => {
                let _ = old_public.map(|contents| fs::write(&public_target, contents));
                return Err(error).about(self.path);
            }
        }
        public.replace().about(self.public_path)?;
        let _ = secret.sync_name();
        let _ = public.sync_name();
        Ok(Naming::Done)
    }
}
