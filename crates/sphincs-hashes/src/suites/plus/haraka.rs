//! Round 2's Haraka suites. The seed enters through the round constants, and long inputs go
//! through a sponge whose rate is the first half of the state.

use sphincs_core::Address;
use sphincs_core::flow::{Failure, Message, Prefixed};
use sphincs_core::hash::{Node, Places};
use sphincs_core::schemes::slh_dsa::Suite;
use zeroize::Zeroize;

use super::{Seeded, Variant, input};
use crate::backend::Cpu;
use crate::engine::{AesCall, Engine, Group, Hasher};
use crate::kernels::haraka;
use crate::lanes::{Aes, Piece};
use crate::suites::{byte_at, xor};

const ROUNDS: usize = 5;

/// The bytes that start and end the sponge's padding.
const PAD_START: u8 = 0x1f;
const PAD_END: u8 = 0x80;

type Constants = [Piece; 8 * ROUNDS];

pub(super) struct Haraka {
    cpu: Cpu,
    robust: bool,
    n: usize,
    constants: Constants,
}

impl Drop for Haraka {
    fn drop(&mut self) {
        self.constants.zeroize();
    }
}

impl Seeded for Haraka {
    fn new(cpu: Cpu, variant: Variant, mut seed: &[u8]) -> Self {
        let mut haraka =
            Self { cpu, robust: variant.robust, n: seed.len(), constants: [[0; 16]; _] };
        let standard = &haraka::CONSTANTS.as_chunks().0[0];
        sponge(cpu, standard, &mut seed, haraka.constants.as_flattened_mut())
            .expect("a slice can be read");
        haraka
    }

    fn chain(&self, cpu: Cpu) -> Engine<Self> {
        cpu.aes::<Chain, 2>()
    }

    fn compress(&self, cpu: Cpu) -> Engine<Self> {
        cpu.aes::<Compress, 2>()
    }

    fn prf(cpu: Cpu) -> Engine<Self> {
        cpu.aes::<Prf, 4>()
    }
}

#[cfg_attr(optimized, inline(always))]
fn absorb<B: Aes>(constants: &Constants, [a, b, c, d]: [B; 4], block: [B; 2]) -> [B; 4] {
    haraka::permute([a ^ block[0], b ^ block[1], c, d], constants, ROUNDS)
}

struct Chain;

impl AesCall for Chain {
    type Data = Haraka;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(seeded: &Haraka, group: Group<B>) {
        input::chains(
            group,
            32,
            input::full,
            #[cfg_attr(optimized, inline(always))]
            |address, mut node| {
                if seeded.robust {
                    node = xor(node, haraka::hash256(address, &seeded.constants, ROUNDS));
                }
                let input =
                    [address[0], address[1], node[0], input::padded(node[1], 1, seeded.n, 0)];
                haraka::hash512(input, &seeded.constants, ROUNDS)
            },
        );
    }
}

struct Compress;

impl AesCall for Compress {
    type Data = Haraka;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(seeded: &Haraka, mut group: Group<B>) {
        let (addresses, len) = (group.addresses(input::full), seeded.n * group.arity());
        let (constants, pad_end) = (&seeded.constants, B::splat(byte_at(15, PAD_END)));
        while group.advance() {
            let mut state = absorb(constants, [B::zero(); 4], addresses.of(&group));
            // The mask is the sponge's output for the address alone.
            let mut mask = [
                state[0] ^ B::splat(byte_at(0, PAD_START)),
                state[1] ^ pad_end,
                state[2],
                state[3],
            ];
            for number in 0..=len / 32 {
                if seeded.robust && 32 * number < len {
                    mask = haraka::permute(mask, constants, ROUNDS);
                }
                let mut block = [B::zero(); 2];
                unroll!(i in [0 1] {
                    if 16 * (2 * number + i) < len {
                        block[i] = group.piece(seeded.n, 2 * number + i);
                        if seeded.robust {
                            block[i] = block[i] ^ mask[i];
                        }
                    }
                    block[i] = input::padded(block[i], 2 * number + i, len, PAD_START);
                });
                if number == len / 32 {
                    block[1] = block[1] ^ pad_end;
                }
                state = absorb(constants, state, block);
            }
            group.put([state[0], state[1]]);
        }
    }
}

struct Prf;

impl AesCall for Prf {
    type Data = Haraka;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(seeded: &Haraka, mut group: Group<B>) {
        let addresses = group.addresses(input::full);
        while group.advance() {
            group.put(haraka::hash256(addresses.of(&group), &seeded.constants, ROUNDS));
        }
    }
}

/// Absorbs all but the first two rows into those two, which are a sponge's state.
struct Absorb;

impl AesCall for Absorb {
    type Data = Constants;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Aes>(constants: &Constants, mut group: Group<B>) {
        while group.advance() {
            let mut state = group.pair();
            for row in 2..group.arity() {
                state = absorb(
                    constants,
                    state,
                    [group.piece(32, 2 * row), group.piece(32, 2 * row + 1)],
                );
            }
            group.put_pair(state);
        }
    }
}

/// Fills `output` from the sponge over `message`.
fn sponge(
    cpu: Cpu,
    constants: &Constants,
    message: &mut dyn Message,
    output: &mut [u8],
) -> Result<(), Failure> {
    const STATE_LEN: usize = 64;
    let (engine, at) = (cpu.aes::<Absorb, 1>(), Places::grid(Address::default(), 0));
    let absorb = |rows: &mut [Node]| engine.run(constants, &at, (1, rows.len()), 0..1, rows);
    let (mut rows, mut filled) = (zeroize::Zeroizing::new([Node::default(); 18]), STATE_LEN);
    message.feed(&mut |mut bytes| {
        while !bytes.is_empty() {
            let free = &mut rows.as_flattened_mut()[filled..];
            let (taken, rest) = bytes.split_at(bytes.len().min(free.len()));
            free[..taken.len()].copy_from_slice(taken);
            (bytes, filled) = (rest, filled + taken.len());
            if filled == size_of_val(&*rows) {
                absorb(&mut *rows);
                filled = STATE_LEN;
            }
        }
    })?;
    let padded = &mut rows[..=filled / 32];
    let padding = &mut padded.as_flattened_mut()[filled..];
    padding.fill(0);
    padding[0] = PAD_START;
    padding[padding.len() - 1] |= PAD_END;
    absorb(padded);
    rows[2] = Node::default();
    for chunk in output.chunks_mut(32) {
        chunk.copy_from_slice(&rows[0][..chunk.len()]);
        absorb(&mut rows[..3]);
    }
    Ok(())
}

impl Suite for Hasher<'_, Haraka> {
    fn randomize(
        &self,
        prf_key: &[u8],
        opt_rand: &[u8],
        message: &mut dyn Message,
    ) -> Result<Node, Failure> {
        let (mut randomizer, message) =
            (Node::default(), &mut Prefixed(&[prf_key, opt_rand], message));
        sponge(self.data.cpu, &self.data.constants, message, &mut randomizer[..self.node_len])?;
        Ok(randomizer)
    }

    fn digest(
        &self,
        randomizer: &[u8],
        root: &[u8],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Failure> {
        sponge(
            self.data.cpu,
            &self.data.constants,
            &mut Prefixed(&[randomizer, root], message),
            digest,
        )
    }
}
