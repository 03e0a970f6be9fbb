use crate::error::Error;
use crate::hash::MessageHash;

/// A message that is never held: it hands all its pieces to the function that it is given. Its error
/// is passed on.
pub type Pieces<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&[u8])) -> Result<(), Error>;

/// Fills `digest` from `hash`, after `message`.
///
/// Inlined, that hash shares its stack with what a verifier holds later.
#[inline(always)]
pub(crate) fn hash_pieces<M: MessageHash>(
    mut hash: M,
    message: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<(), Error>,
    digest: &mut [u8],
) -> Result<(), Error> {
    message(&mut |piece| hash.update(piece))?;
    hash.finish(digest);
    Ok(())
}
