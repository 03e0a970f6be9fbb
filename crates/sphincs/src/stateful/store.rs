use std::ops::Range;

use ctutils::CtEq;
use sphincs_core::Index;
use zeroize::Zeroizing;

use crate::error::Error;
use crate::keys::VerifyingKey;
use crate::secret;

/// The one place where a [`StatefulKey`](crate::StatefulKey) lives. Its contents are a secret key file.
///
/// A store that loses a write, or lets two signers see the same contents, allows forgery.
///
/// The first three methods are all that a store needs. The others are for one that guards against
/// copies, as [`FileStore`](crate::FileStore) does. A store that wraps another should pass all six on.
///
/// Test your store with [`check_store`](crate::check_store). The crate `sphincs-postgres` has a store
/// for PostgreSQL.
pub trait Store {
    /// Durably stores a new key. If the store already has one, it must keep that and fail with
    /// [`KeyExists`](crate::ErrorKind::KeyExists). A split creates its spare with no indices, and then
    /// gives it some with an `update`.
    fn create(&mut self, contents: &[u8]) -> Result<(), Error>;

    /// The current contents. An empty store fails with [`NoKey`](crate::ErrorKind::NoKey), here and
    /// in an update.
    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error>;

    /// Replaces the contents with what `change` makes of them.
    ///
    /// No other update may run, in any process, from before the contents are read until the new
    /// ones are durable. Returns `Ok` only once they are, and leaves the old or the new ones whole
    /// if it fails. If `change` fails, it keeps the old contents and returns that error.
    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error>;

    /// Tells the store whose key it holds, which its contents do not show if they have a passphrase.
    /// A key calls this before it writes anything.
    fn set_public_key(&mut self, _public: &VerifyingKey) {}

    /// Fails if a guard would now refuse an [`update`](Self::update). It changes nothing.
    fn check(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// An [`update`](Self::update) that makes this store the key's only home, wherever the key was
    /// before. `change` also gets the indices that are usable as far as the store knows, and gives up
    /// the others.
    fn adopt(
        &mut self,
        change: impl FnOnce(&[u8], Range<Index>) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error> {
        self.update(|contents| change(contents, every_index()))
    }
}

/// The usable indices, for a [`Store::adopt`] that knows of none that are used.
pub fn every_index() -> Range<Index> {
    Index::from(0)..Index::from_be_bytes([0xff; 32])
}

/// Gives `store` the `new` contents, if it still has the `expected` ones. Otherwise `refusal` is the error.
pub(crate) fn swap(
    store: &mut impl Store,
    expected: &[u8],
    new: &[u8],
    refusal: &str,
) -> Result<(), Error> {
    store.update(|contents| match secret::reveal(contents.ct_eq(expected)) {
        true => Ok(secret::copy(new)?),
        false => Err(Error::malformed(refusal)),
    })
}
