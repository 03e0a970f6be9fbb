//! SPHINCS-256's secrets: each key's are the ChaCha12 keystream under a seed from BLAKE-256.

use chacha20::ChaCha12;
use chacha20::cipher::{KeyIvInit, StreamCipher, StreamCipherSeek};
use sphincs_core::hash::{Node, Places, Secrets};
use sphincs_core::{Address, Kind};

use crate::backend::{Backend, Cpu};
use crate::engine::{Call32, Engine, Group};
use crate::kernels::{blake, chacha};
use crate::lanes::{Block, Sliced, Words};
use crate::suites::splat;

/// The most keys whose secrets are made side by side.
const MAX_KEYS: usize = 16;

/// The layer in which HORST keys are seeded.
const HORST_LAYER: u64 = 12;

/// The secrets under a key's seed `S`.
pub struct ChaChaSecrets<'a> {
    seed: &'a Node,
    derive: Engine<Node>,
    stream: Engine<[Node]>,
}

impl<'a> ChaChaSecrets<'a> {
    /// The secrets under `seed`.
    pub fn new(cpu: Cpu, seed: &'a Node) -> Self {
        Self { seed, derive: cpu.words32::<Derive>(), stream: cpu.words32::<Stream>() }
    }

    fn fill_with(&self, at: &Places, seeds: &mut [Node], table: &mut [Node]) {
        self.derive.map(self.seed, at, seeds);
        if self.stream.backend() == Backend::Portable {
            portable_stream(seeds, at.first.index, table);
        } else {
            // A block holds two rows.
            let mut blocks = *at;
            blocks.first.index /= 2;
            let count = (table.len() >> at.column_bits).div_ceil(2) << at.column_bits;
            self.stream.run(seeds, &blocks, (count, 2), 0..1, table);
        }
        seeds.fill(Node::default());
        zeroize::optimization_barrier(seeds);
    }

    // Kept out of line so that a device, which makes one key at a time, does not pay for this frame.
    #[inline(never)]
    fn fill_many(&self, at: &Places, table: &mut [Node]) {
        self.fill_with(at, &mut [Node::default(); MAX_KEYS][..1 << at.column_bits], table);
    }
}

impl Secrets for ChaChaSecrets<'_> {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        match at.column_bits {
            0 => self.fill_with(at, &mut [Node::default()], table),
            _ => self.fill_many(at, table),
        }
    }
}

#[inline(never)]
fn portable_stream(seeds: &[Node], first: u32, table: &mut [Node]) {
    table.fill(Node::default());
    for (column, seed) in seeds.iter().enumerate() {
        let mut cipher = ChaCha12::new(seed.into(), &Default::default());
        cipher.seek(32 * first);
        match seeds.len() {
            1 => cipher.apply_keystream(table.as_flattened_mut()),
            columns => table[column..]
                .iter_mut()
                .step_by(columns)
                .for_each(|node| cipher.apply_keystream(node)),
        }
    }
}

/// A key's seed: BLAKE-256 of `S` and the key's place, which is one padded block.
struct Derive;

impl Call32 for Derive {
    type Data = Node;

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(seed: &Node, mut group: Group<Sliced<W, 4>>) {
        const BITS: u128 = 8 * 40;
        let addresses = group.addresses(
            #[inline(always)]
            |at: Address| {
                let layer =
                    if at.kind == Kind::FewTimeSecret { HORST_LAYER } else { at.layer.into() };
                let place = layer ^ at.tree << 4 ^ u64::from(at.key) << 59;
                [(u128::from(place) | 0x80 << 64).to_le_bytes(), (1 << 64 | BITS).to_be_bytes()]
            },
        );
        while group.advance() {
            let ([a, b], [c, d]) = (splat(seed), addresses.of(&group));
            let (mut block, mut state) = (Sliced::words(&[a, b, c, d]), blake::initial::<W>());
            swap_all(&mut block);
            blake::compress(&mut state, &block, BITS);
            swap_all(&mut state);
            group.put(Sliced::node(&state));
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn swap_all<W: Words>(words: &mut [W]) {
    for word in words {
        *word = word.swap_bytes();
    }
}

/// Blocks of keystream: a column for each seed, and the block's number as the index.
struct Stream;

impl Call32 for Stream {
    type Data = [Node];

    #[cfg_attr(optimized, inline(always))]
    fn call<W: Words>(seeds: &[Node], mut group: Group<Sliced<W, 4>>) {
        let counters = group.addresses(
            #[inline(always)]
            |at: Address| [u128::from(at.index).to_le_bytes(), [0; 16]],
        );
        while group.advance() {
            let [low, high] = match seeds {
                [seed] => splat(seed),
                _ if seeds.len() >= W::WIDTH => {
                    let seeds = &seeds[group.places().column(group.call(0))..][..W::WIDTH];
                    gather!(Group<_>, |lane| &seeds[lane])
                }
                _ => gather!(Group<_>, |lane| &seeds[group.places().column(group.call(lane))]),
            };
            let input = Sliced::words(&[
                Block::splat(*b"expand 32-byte k"),
                low,
                high,
                counters.of(&group)[0],
            ]);
            let mut block = chacha::permute(input);
            unroll!(i in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] { block[i] = block[i] + input[i]; });
            let ([a, b], [c, d]) = (Sliced::node(&block), Sliced::node(&block[8..]));
            group.put_pair([a, b, c, d]);
        }
    }
}
