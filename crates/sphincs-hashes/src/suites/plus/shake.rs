//! The SHAKE256 suites. Seeds, addresses and nodes are all whole 64-bit words.

use shake::{ExtendableOutput, Shake256, Update};
use sphincs_core::flow::{Failure, Message, Prefixed};
use sphincs_core::hash::{Node, node_from};
use sphincs_core::schemes::slh_dsa::Suite;
use zeroize::Zeroizing;

use super::{Seeded, Variant, input};
use crate::backend::Cpu;
use crate::engine::{Call64, Engine, Group, Hasher};
use crate::lanes::{Sliced, Words};
use crate::suites::{splat, xor};

/// Words absorbed or squeezed between permutations.
const RATE: usize = 17;

pub(super) struct Shake {
    robust: bool,
    n: usize,
    seed: Zeroizing<Node>,
}

impl Seeded for Shake {
    fn new(_: Cpu, variant: Variant, seed: &[u8]) -> Self {
        Self { robust: variant.robust, n: seed.len(), seed: Zeroizing::new(node_from(seed)) }
    }

    fn chain(&self, cpu: Cpu) -> Engine<Self> {
        match (self.n, self.robust) {
            (16, false) => cpu.words64::<Chain<16, false>>(),
            (24, false) => cpu.words64::<Chain<24, false>>(),
            (_, false) => cpu.words64::<Chain<32, false>>(),
            (16, true) => cpu.words64::<Chain<16, true>>(),
            (24, true) => cpu.words64::<Chain<24, true>>(),
            (_, true) => cpu.words64::<Chain<32, true>>(),
        }
    }

    fn compress(&self, cpu: Cpu) -> Engine<Self> {
        cpu.words64::<Compress>()
    }

    fn prf(cpu: Cpu) -> Engine<Self> {
        cpu.words64::<Prf>()
    }
}

#[derive(Clone, Copy)]
struct Sponge<W> {
    state: [W; 25],
    /// Words absorbed, or squeezed, since the last permutation.
    used: usize,
}

impl<W: Words> Sponge<W> {
    /// Absorbs `n` bytes of the seed, then the address.
    #[cfg_attr(optimized, inline(always))]
    fn new(shake: &Shake, n: usize, address: [Sliced<W, 2>; 2]) -> Self {
        let mut sponge = Self { state: [W::splat(0); 25], used: 0 };
        sponge.append(splat(&shake.seed), n);
        sponge.append(address, 32);
        sponge
    }

    /// Absorbs `len` bytes of `node` into the first block.
    #[cfg_attr(optimized, inline(always))]
    fn append(&mut self, node: [Sliced<W, 2>; 2], len: usize) {
        unroll!(i in [0 1 2 3] {
            if i < len / 8 {
                self.state[self.used + i] = node[i / 2].0[i % 2];
            }
        });
        self.used += len / 8;
    }

    #[cfg_attr(optimized, inline(always))]
    fn pad(&mut self) {
        self.state[self.used] = self.state[self.used] ^ W::splat(0x1f);
        self.state[RATE - 1] = self.state[RATE - 1] ^ W::splat(1 << 63);
        self.used = RATE;
    }

    /// The first 32 bytes of output, from a permutation that is specialised to its caller.
    #[cfg_attr(optimized, inline(always))]
    fn finish(mut self) -> [Sliced<W, 2>; 2] {
        self.pad();
        W::keccak(&mut self.state);
        Sliced::node(&self.state)
    }

    /// Permutes if the block is used up, in one copy that the less frequent calls share.
    #[cfg_attr(optimized, inline(always))]
    fn turn(&mut self) {
        if self.used == RATE {
            let state = &mut self.state;
            W::enter(
                #[cfg_attr(optimized, inline(always))]
                || W::keccak(state),
            );
            self.used = 0;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn absorb(&mut self, word: W) {
        self.state[self.used] = self.state[self.used] ^ word;
        self.used += 1;
        self.turn();
    }

    #[cfg_attr(optimized, inline(always))]
    fn squeeze(&mut self) -> W {
        self.turn();
        self.used += 1;
        self.state[self.used - 1]
    }
}

struct Chain<const N: usize, const ROBUST: bool>;

impl<const N: usize, const ROBUST: bool> Call64 for Chain<N, ROBUST> {
    type Data = Shake;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(shake: &Shake, group: Group<Sliced<W, 2>>) {
        input::chains(
            group,
            N,
            input::full,
            #[cfg_attr(optimized, inline(always))]
            |address, node| {
                let mut sponge = Sponge::new(shake, N, address);
                sponge.append(if ROBUST { xor(node, sponge.finish()) } else { node }, N);
                sponge.finish()
            },
        );
    }
}

struct Compress;

impl Call64 for Compress {
    type Data = Shake;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(shake: &Shake, mut group: Group<Sliced<W, 2>>) {
        let (addresses, words) = (group.addresses(input::full), shake.n / 8 * group.arity());
        while group.advance() {
            let (mut sponge, mut mask) = (Sponge::new(shake, shake.n, addresses.of(&group)), None);
            if shake.robust {
                mask.insert(sponge).pad();
            }
            for number in 0..words.div_ceil(2) {
                for &word in group.piece(shake.n, number).0.iter().take(words - 2 * number) {
                    sponge.absorb(if let Some(mask) = &mut mask {
                        word ^ mask.squeeze()
                    } else {
                        word
                    });
                }
            }
            sponge.pad();
            sponge.turn();
            group.put(Sliced::node(&sponge.state));
        }
    }
}

struct Prf;

impl Call64 for Prf {
    type Data = Shake;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(shake: &Shake, mut group: Group<Sliced<W, 2>>) {
        let addresses = group.addresses(input::full);
        while group.advance() {
            group.put(Sponge::new(shake, shake.n, addresses.of(&group)).finish());
        }
    }
}

fn shake256(message: &mut dyn Message, output: &mut [u8]) -> Result<(), Failure> {
    let mut hasher = Shake256::default();
    message.feed(&mut |bytes| hasher.update(bytes))?;
    hasher.finalize_xof_into(output);
    Ok(())
}

impl Suite for Hasher<'_, Shake> {
    fn randomize(
        &self,
        prf_key: &[u8],
        opt_rand: &[u8],
        message: &mut dyn Message,
    ) -> Result<Node, Failure> {
        let mut randomizer = Node::default();
        shake256(&mut Prefixed(&[prf_key, opt_rand], message), &mut randomizer[..self.node_len])?;
        Ok(randomizer)
    }

    fn digest(
        &self,
        randomizer: &[u8],
        root: &[u8],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Failure> {
        shake256(
            &mut Prefixed(&[randomizer, &self.data.seed[..self.node_len], root], message),
            digest,
        )
    }
}
