//! A signature that is read as it arrives, and never held.

use super::hash::LmsHash;
use super::keys::{PublicKey, TreeKey};
use super::tree::Lms;
use crate::error::Error;
use crate::flow::Seek;
use crate::hash::{Node, node_from};

/// Hands the function that it is given a whole message, in pieces.
type Message<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&[u8])) -> Result<(), Error>;

impl PublicKey<'_> {
    /// The scratch nodes for [`verify`](Self::verify) over a hash that has
    /// [`leaf_in_turn`](LmsHash::leaf_in_turn): a byte for each of up to 265 chains.
    pub const MIN_SCRATCH: usize = 9;

    /// Reads a signature, whose levels must all have this key's function, and checks it. `hash` may be
    /// that of any tree. `message` is asked once to hand its pieces to the function that it is given.
    ///
    /// With one level, the signature is read from front to back. An upper level comes before the key
    /// that it signs, and means nothing without it, so that key is read first.
    #[inline(always)]
    pub fn verify(
        &self,
        hash: &impl LmsHash,
        message: Message,
        signature: &mut impl Seek,
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let mut lower_levels = signature.read_u32();
        Error::check_signature(lower_levels == self.levels() as u32 - 1)?;
        let mut offset = 4;
        let mut key = self.top;
        let buffer = &mut [0; 8 + 16 + size_of::<Node>()];
        loop {
            let TreeKey { level, identifier, root, .. } = key;
            Error::check_signature(level.function() == self.top.level.function())?;
            let tree = Lms::new(level, identifier, hash)?;
            let root = &node_from(root);
            let lower_key = &mut buffer[..level.key_len()];
            if lower_levels > 0 {
                signature.seek(offset + level.signature_len());
                signature.read(lower_key);
                signature.seek(offset);
            }

            let leaf = signature.read_u32();
            level.check_header(leaf, signature.read_u32()).map_err(Error::Malformed)?;
            let mut randomizer = Node::default();
            signature.read(&mut randomizer[..level.node_len()]);
            let mut digesting = tree.h_msg(leaf, randomizer);
            if lower_levels > 0 {
                digesting.update(lower_key);
            } else {
                message(&mut |piece| digesting.update(piece))?;
            }
            tree.verify(leaf, &digesting.finish(), root, signature, scratch)?;

            let Some(below) = lower_levels.checked_sub(1) else {
                return Error::check_signature(signature.finish());
            };
            lower_levels = below;
            offset += level.signature_len() + level.key_len();
            signature.seek(offset);
            (key, _) = TreeKey::split(lower_key).map_err(Error::Malformed)?;
        }
    }
}
