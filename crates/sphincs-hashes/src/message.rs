use sha2::{Digest, Sha256};
use shake::{ExtendableOutput, Shake256, Update};
use sphincs_core::{Function, MessageHash};

/// The state of a message's hash under a [`Function`]. It gives up to 32 bytes.
pub struct Message(State);

enum State {
    Sha256(Sha256),
    Shake256(Shake256),
}

impl Message {
    pub(crate) fn after(function: Function, prefix: &[&[u8]]) -> Self {
        let mut message = Self(match function.is_shake() {
            true => State::Shake256(Shake256::default()),
            false => State::Sha256(Sha256::default()),
        });
        prefix.iter().for_each(|part| message.update(part));
        message
    }
}

impl MessageHash for Message {
    fn update(&mut self, piece: &[u8]) {
        match &mut self.0 {
            State::Sha256(state) => Digest::update(state, piece),
            State::Shake256(state) => state.update(piece),
        }
    }

    fn finish(self, digest: &mut [u8]) {
        match self.0 {
            State::Sha256(state) => {
                digest.iter_mut().zip(state.finalize()).for_each(|(to, byte)| *to = byte);
            }
            State::Shake256(state) => state.finalize_xof_into(digest),
        }
    }
}
