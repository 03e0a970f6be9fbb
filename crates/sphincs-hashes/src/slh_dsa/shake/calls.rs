//! `F`, `H`, `T_len` and round 2's `PRF`, on any lanes. Seeds, addresses and nodes are all whole
//! 64-bit words.

use core::slice;

use crate::engine::{Encoder, Group, WordsCall};
use crate::kernels::keccak::{self, RATE};
use crate::lanes::{Block, Sliced, Words};
use crate::slh_dsa::input::{self, Full};
use crate::slh_dsa::seed::{Seed, VECTORS, Variant};

/// The public seed.
#[derive(Clone)]
pub(super) struct Seeded {
    pub variant: Variant,
    pub seed: Seed,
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
    fn new(seed: [Sliced<W, 2>; 2], n: usize, address: [Sliced<W, 2>; 2]) -> Self {
        let proof = address[0].proof();
        let mut sponge = Self { state: [W::splat(proof, 0); 25], used: 0 };
        sponge.append(seed, n);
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
        let proof = self.state[0].proof();
        self.state[self.used] = self.state[self.used] ^ W::splat(proof, 0x1f);
        self.state[RATE - 1] = self.state[RATE - 1] ^ W::splat(proof, 1 << 63);
        self.used = RATE;
    }

    /// The first 32 bytes of output, from a permutation that is specialised to its caller.
    #[cfg_attr(optimized, inline(always))]
    fn finish(mut self) -> [Sliced<W, 2>; 2] {
        self.pad();
        keccak::permute(&mut self.state);
        Sliced::node(&self.state)
    }

    /// The permutation is the one copy that the less frequent calls share.
    #[cfg_attr(optimized, inline(always))]
    fn permute_if_used_up(&mut self) {
        if self.used == RATE {
            keccak::permute_shared(&mut self.state);
            self.used = 0;
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn absorb(&mut self, word: W) {
        self.state[self.used] = self.state[self.used] ^ word;
        self.used += 1;
        self.permute_if_used_up();
    }

    #[cfg_attr(optimized, inline(always))]
    fn squeeze(&mut self) -> W {
        self.permute_if_used_up();
        self.used += 1;
        self.state[self.used - 1]
    }
}

/// `F`, on nodes of `N` bytes.
pub(super) struct Chain<const N: usize>;

impl<const N: usize> WordsCall<2> for Chain<N> {
    type Data = Seeded;
    const VECTORS: bool = VECTORS;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(seeded: &Seeded, group: Group<Sliced<W, 2>>) {
        input::chains::<_, N>(
            group,
            slice::from_ref(&seeded.seed.node),
            Full,
            inlined!(|seed, address, node| {
                let mut sponge = Sponge::new(seed, N, address);
                sponge.append(node, N);
                sponge.finish()
            }),
        );
    }
}

/// Round 2's robust `F`. One copy serves every length of node, which saves compile time.
#[cfg(feature = "sphincs-plus")]
pub(super) struct RobustChain;

#[cfg(feature = "sphincs-plus")]
impl WordsCall<2> for RobustChain {
    type Data = Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(seeded: &Seeded, group: Group<Sliced<W, 2>>) {
        input::chains::<_, 32>(
            group,
            slice::from_ref(&seeded.seed.node),
            Full,
            inlined!(|seed, address, node| {
                let mask = digest(seeded.seed.n, seed, address, None);
                digest(seeded.seed.n, seed, address, Some(Block::xor_nodes(node, mask)))
            }),
        );
    }
}

/// The hash of `n` bytes of the seed, the address, and `n` bytes of `node` if there is one.
#[cfg(feature = "sphincs-plus")]
#[cfg_attr(optimized, inline(always))]
fn digest<W: Words>(
    n: usize,
    seed: [Sliced<W, 2>; 2],
    address: [Sliced<W, 2>; 2],
    node: Option<[Sliced<W, 2>; 2]>,
) -> [Sliced<W, 2>; 2] {
    // With constant positions, the state stays in registers.
    let mut state = [W::splat(seed[0].proof(), 0); 25];
    unroll!(const N in [16 24 32] {
        if n == N {
            let mut sponge = Sponge::new(seed, N, address);
            if let Some(node) = node {
                sponge.append(node, N);
            }
            sponge.pad();
            state = sponge.state;
        }
    });
    keccak::permute(&mut state);
    Sliced::node(&state)
}

/// `H` and `T_len`.
pub(super) struct Compress;

impl WordsCall<2> for Compress {
    type Data = Seeded;
    const VECTORS: bool = VECTORS;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(seeded: &Seeded, mut group: Group<Sliced<W, 2>>) {
        let addresses = Encoder::new(Full, &group);
        let n = seeded.seed.n;
        let words = n / 8 * group.arity();
        while group.advance() {
            let seed = group.seed(slice::from_ref(&seeded.seed.node), 0);
            let mut sponge = Sponge::new(seed, n, addresses.of(&group));
            let mut mask = None;
            if seeded.variant.is_robust() {
                mask.insert(sponge).pad();
            }
            for number in 0..words.div_ceil(2) {
                for &word in group.piece(n, number).0.iter().take(words - 2 * number) {
                    sponge.absorb(if let Some(mask) = &mut mask {
                        word ^ mask.squeeze()
                    } else {
                        word
                    });
                }
            }
            sponge.pad();
            sponge.permute_if_used_up();
            group.put(Sliced::node(&sponge.state));
        }
    }
}

/// Round 2's `PRF`.
#[cfg(feature = "sphincs-plus")]
pub(super) struct Prf;

#[cfg(feature = "sphincs-plus")]
impl WordsCall<2> for Prf {
    type Data = Seed;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(seed: &Seed, mut group: Group<Sliced<W, 2>>) {
        let addresses = Encoder::new(Full, &group);
        while group.advance() {
            let key = Block::splat_node(group.proof(), &seed.node);
            group.put(Sponge::new(key, seed.n, addresses.of(&group)).finish());
        }
    }
}
