use zeroize::Zeroizing;

use crate::error::Error;

/// The one place where a [`StatefulKey`](crate::StatefulKey) lives. Its contents are a secret key file.
///
/// A store that loses a write, or lets two signers see the same contents, allows forgery.
pub trait Store {
    /// Durably stores a new key. It must fail if the store already has one.
    fn create(&mut self, contents: &[u8]) -> Result<(), Error>;

    /// The current contents.
    fn load(&mut self) -> Result<Zeroizing<Vec<u8>>, Error>;

    /// Replaces the contents with what `change` makes of them.
    ///
    /// No other update may run, in any process, from before the contents are read until the new
    /// ones are durable. Returns `Ok` only once they are, and leaves the old or the new ones whole
    /// if it fails.
    fn update(
        &mut self,
        change: impl FnOnce(&[u8]) -> Result<Zeroizing<Vec<u8>>, Error>,
    ) -> Result<(), Error>;
}
