use sha2::{Digest, Sha256};
use sphincs_core::MessageHash;

/// The state of a message's SHA-256, which gives up to 32 bytes.
pub struct Sha256Message(Sha256);

impl Sha256Message {
    pub(crate) fn after(prefix: &[u8]) -> Self {
        Self(Sha256::new_with_prefix(prefix))
    }
}

impl MessageHash for Sha256Message {
    fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    fn finish(self, digest: &mut [u8]) {
        digest.iter_mut().zip(self.0.finalize()).for_each(|(to, byte)| *to = byte);
    }
}
