//! Gravity-SPHINCS: six-round Haraka without masks, and secrets from AES-256 in counter mode.

use aes::Aes256Enc;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use sphincs_core::hash::{Node, Places, Secrets};
use sphincs_core::{Address, Kind};

use super::Hasher;
use crate::backend::Cpu;
use crate::engine::{AesCall, Engine, Group};
use crate::kernels::{aes256, haraka};
use crate::lanes::Aes;

const ROUNDS: usize = 6;

/// `F` and `H`.
pub fn hasher(cpu: Cpu) -> Hasher<'static, ()> {
    Hasher::new(&(), cpu.aes::<F, 5>(), cpu.aes::<H, 2>())
}

struct F;

impl AesCall for F {
    type Data = ();

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>((): &(), mut group: Group<B>) {
        while group.advance() {
            let mut node = group.node();
            for _ in group.steps() {
                node = haraka::hash256(node, &haraka::CONSTANTS, ROUNDS);
            }
            group.put(node);
        }
    }
}

struct H;

impl AesCall for H {
    type Data = ();

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>((): &(), mut group: Group<B>) {
        while group.advance() {
            group.put(haraka::hash512(group.pair(), &haraka::CONSTANTS, ROUNDS));
        }
    }
}

/// Nodes of the keystream under a public `key`, from node `first` on.
pub fn keystream(key: &Node, first: u32, nodes: &mut [Node]) {
    let blocks = nodes.as_flattened_mut().as_chunks_mut().0;
    for (counter, block) in (2 * u128::from(first)..).zip(blocks.iter_mut()) {
        *block = counter.to_be_bytes();
    }
    Aes256Enc::new(key.into()).encrypt_blocks(aes::Block::cast_slice_from_core_mut(blocks));
}

/// The secrets under a key's seed.
pub struct CounterSecrets {
    cipher: Cipher,
    engine: Engine<Cipher>,
}

struct Cipher {
    schedule: aes256::Schedule,
    layers: u8,
}

impl CounterSecrets {
    /// The secrets under `seed`, for a hypertree of `layers` layers.
    pub fn new(cpu: Cpu, seed: &Node, layers: u8) -> Self {
        let mut secrets = Self {
            cipher: Cipher { schedule: Default::default(), layers },
            engine: cpu.aes::<Cipher, 4>(),
        };
        aes256::expand(seed, &mut secrets.cipher.schedule);
        secrets
    }
}

impl Drop for Cipher {
    fn drop(&mut self) {
        zeroize::zeroize_bytes(self.schedule.as_flattened_mut());
    }
}

impl Secrets for CounterSecrets {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        self.engine.map(&self.cipher, at, table);
    }
}

impl AesCall for Cipher {
    type Data = Self;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(cipher: &Self, mut group: Group<B>) {
        let counters = group.addresses(
            #[inline(always)]
            |at: Address| {
                // Gravity counts layers from the top, with PORST below the last, and numbers keys
                // across a layer's trees of 32.
                let layer =
                    cipher.layers - if at.kind == Kind::FewTimeSecret { 0 } else { at.layer + 1 };
                let key = at.tree << 5 ^ u64::from(at.key);
                let counter =
                    u128::from(key) << 64 | u128::from(layer) << 32 | u128::from(at.index << 1);
                [counter.to_be_bytes(), [0; 16]]
            },
        );
        while group.advance() {
            let even = counters.of(&group)[0];
            group.put(aes256::encrypt(
                &cipher.schedule,
                [even, even ^ B::splat(1u128.to_be_bytes())],
            ));
        }
    }
}
