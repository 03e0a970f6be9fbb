//! RFC 8554, section 6.3, for a small device: a signature is read as it arrives, and never held.

use super::hash::LmsHash;
use super::keys::{PublicKey, TreeKey};
use super::tree::Lms;
use crate::error::Error;
use crate::flow::{Pieces, Seek, hash_pieces};
use crate::hash::{Function, Kind, Node, used};
use crate::parts::serial;
use crate::parts::xmss::leaf_to_root;

impl PublicKey<'_> {
    /// Reads a signature, all of whose levels must have `function`, and checks it. `hash` may be that
    /// of any tree, and must have [`leaf_in_turn`](LmsHash::leaf_in_turn).
    ///
    /// With one level, the signature is read from front to back. An upper level's message is the public
    /// key that follows its signature, so the verifier seeks ahead to read that key, and then back.
    #[inline(always)]
    pub fn verify_arriving(
        &self,
        function: Function,
        hash: &impl LmsHash,
        message: Pieces,
        signature: &mut impl Seek,
    ) -> Result<(), Error> {
        Error::check_rule(self.top.level.function() == function, "the key has another function")?;
        let mut lower_levels = signature.read_u32();
        Error::check_signature(lower_levels == self.levels() as u32 - 1)?;
        let mut offset = 4;
        let mut key = self.top;
        let [held, next] = &mut [[0; 8 + 16 + size_of::<Node>()]; 2];
        loop {
            let TreeKey { level, identifier, root, .. } = key;
            // Kept apart from the hash, the shape stays in registers and its constants fold.
            let tree_hash = &Lms::new(level, identifier, hash)?.hash;
            let shape = &level.shape();
            let lower_key = &mut next[..level.key_len()];
            if lower_levels > 0 {
                signature.seek(offset + level.signature_len());
                signature.read(lower_key);
                signature.seek(offset);
            }

            // The digest `Q` of the lower key, or of the message.
            let q = signature.read_u32();
            level.check_header(q, signature.read_u32()).map_err(Error::Malformed)?;
            let randomizer = &mut Node::default()[..function.node_len()];
            signature.read(randomizer);
            let signed = |update: &mut dyn FnMut(&[u8])| {
                if lower_levels == 0 {
                    return message(update);
                }
                update(lower_key);
                Ok(())
            };
            let node = &mut Node::default();
            hash_pieces(tree_hash.h_msg(q, randomizer), signed, node)?;

            // Algorithms 4b, 6a and 6.
            let at = level.key(q);
            let digest = *node;
            let end = serial::chain_ends(tree_hash, shape.wots, &digest, at, signature);
            let ends = at.to(Kind::ChainEnds, 0, 0);
            Error::check_rule(
                tree_hash.leaf_in_turn(ends, shape.wots.len(), end, node),
                serial::NOT_IN_TURN,
            )?;
            Error::check_signature(signature.read_u32() == level.tree_type())?;
            leaf_to_root(tree_hash, shape, at, node, signature);
            Error::check_signature(used(node, level.node_len()) == root)?;
            if lower_levels == 0 {
                return Error::check_signature(signature.finish());
            }

            lower_levels -= 1;
            offset += level.signature_len() + level.key_len();
            signature.seek(offset);
            *held = *next;
            (key, _) = TreeKey::split(held).map_err(Error::Malformed)?;
            Error::check_signature(key.level.function() == function)?;
        }
    }
}
