//! Round 2's Haraka functions. A seed enters through the round constants.

mod calls;

use sphincs_core::slh_dsa::{Revision, SlhDsaHash};
use sphincs_core::{Address, Addresses, Error, MessageHash, Node};
use zeroize::Zeroizing;

use self::calls::{Absorb, Chain, Compress, Constants, PAD_END, PAD_START, Prf, Seeded};
use super::input;
use super::seed::{Mode, Seed};
use crate::cpu::Cpu;
use crate::engine::{Engine, Engines, Run, short_hash};
use crate::kernels::haraka;

/// The functions of round 2's Haraka sets.
#[derive(Clone)]
pub struct Haraka {
    seeded: Seeded,
    engines: Engines<Seeded>,
    prf: &'static Engine<Constants>,
    absorb: &'static Engine<Constants>,
}

/// The round constants of `seed`.
fn derive(absorb: &'static Engine<Constants>, seed: &[u8], constants: &mut Constants) {
    let mut sponge = HarakaMessage::new(absorb, &haraka::CONSTANTS.as_chunks().0[0]);
    sponge.update(seed);
    sponge.finish(constants.as_flattened_mut());
}

impl Haraka {
    /// The functions under `pk_seed`, on the best back end of `cpu`.
    #[inline(never)]
    pub fn round_2(mode: Mode, pk_seed: &[u8], cpu: Cpu) -> Result<Self, Error> {
        let n = Seed::public(pk_seed)?.n;
        let mut hash = Self {
            seeded: Seeded { robust: mode == Mode::Robust, n, constants: [[0; 16]; _] },
            engines: Engines { f: cpu.aes::<Chain, 2, 2>(), h: cpu.aes::<Compress, 2, 2>() },
            prf: cpu.aes::<Prf, 4, 4>(),
            absorb: cpu.lone_aes::<Absorb>(),
        };
        derive(hash.absorb, pk_seed, &mut hash.seeded.constants);
        Ok(hash)
    }

    fn data(&self) -> &Seeded {
        &self.seeded
    }

    fn message_after(&self, prefix: [&[u8]; 2]) -> HarakaMessage {
        let mut message = HarakaMessage::new(self.absorb, &self.seeded.constants);
        prefix.into_iter().for_each(|part| message.update(part));
        message
    }
}

short_hash!(Haraka);

/// The round constants of a secret seed. They are wiped when this is dropped.
pub struct HarakaKey(Zeroizing<Constants>);

impl SlhDsaHash for Haraka {
    type PrfKey = HarakaKey;
    type PrfMsg = HarakaMessage;
    type HMsg = HarakaMessage;

    fn node_len(&self) -> usize {
        self.seeded.n
    }

    fn revision(&self) -> Revision {
        Revision::Round2
    }

    fn prf_key(&self, sk_seed: &[u8]) -> HarakaKey {
        let mut key = HarakaKey(Zeroizing::new([[0; 16]; _]));
        derive(self.absorb, sk_seed, &mut key.0);
        key
    }

    fn prf(&self, key: &HarakaKey, at: &Addresses, table: &mut [Node]) {
        self.prf.run(&key.0, Run::nodes(&input::round_2_secrets(at), table));
    }

    fn t_len(&self, at: &Addresses, table: &mut [Node]) {
        self.engines.h.run(&self.seeded, Run::columns(at, table));
    }

    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> HarakaMessage {
        self.message_after([sk_prf, opt_rand])
    }

    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> HarakaMessage {
        self.message_after([randomizer, pk_root])
    }
}

/// Bytes in a sponge's state.
const STATE_LEN: usize = 64;

/// The state of [`Haraka`]'s `PRF_msg` or `H_msg`, which is a sponge.
pub struct HarakaMessage {
    absorb: &'static Engine<Constants>,
    constants: Constants,
    /// The state, and then input that waits to be absorbed.
    rows: [Node; 18],
    filled: usize,
}

impl HarakaMessage {
    fn new(absorb: &'static Engine<Constants>, constants: &Constants) -> Self {
        Self { absorb, constants: *constants, rows: [Node::default(); _], filled: STATE_LEN }
    }

    fn absorb(&mut self, rows: usize) {
        let at = &Addresses::grid(Address::default(), 0);
        self.absorb.run(&self.constants, Run::columns(at, &mut self.rows[..rows]));
    }
}

impl MessageHash for HarakaMessage {
    fn update(&mut self, mut piece: &[u8]) {
        while !piece.is_empty() {
            let free = &mut self.rows.as_flattened_mut()[self.filled..];
            let (taken, rest) = piece.split_at(piece.len().min(free.len()));
            free[..taken.len()].copy_from_slice(taken);
            piece = rest;
            self.filled += taken.len();
            if self.filled == size_of_val(&self.rows) {
                self.absorb(self.rows.len());
                self.filled = STATE_LEN;
            }
        }
    }

    fn finish(mut self, digest: &mut [u8]) {
        let rows = self.filled / 32 + 1;
        let padding = &mut self.rows[..rows].as_flattened_mut()[self.filled..];
        padding.fill(0);
        padding[0] = PAD_START;
        padding[padding.len() - 1] |= PAD_END;
        self.absorb(rows);
        self.rows[2] = Node::default();
        for chunk in digest.chunks_mut(32) {
            chunk.copy_from_slice(&self.rows[0][..chunk.len()]);
            self.absorb(3);
        }
    }
}

impl Drop for HarakaMessage {
    fn drop(&mut self) {
        self.rows.fill(Node::default());
        zeroize::optimization_barrier(&self.rows);
    }
}
