//! The SHA-2 suites. The padded public seed fills the first block, whose state is kept.

use hmac::{EagerHash, Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};
use sphincs_core::flow::{Failure, Message, Prefixed};
use sphincs_core::hash::{Node, node_from};
use sphincs_core::schemes::slh_dsa::{Revision, Suite};
use zeroize::Zeroize;

use super::input::{self, COMPRESSED_LEN};
use super::{Seeded, Variant};
use crate::backend::Cpu;
use crate::engine::{Engine, Group, Hasher, Sha2Call};
use crate::lanes::{Piece, Sha2};
use crate::suites::sha2_state::{self, INITIAL_256, State, absorb, absorb_shared, digest, start};
use crate::suites::xor;

/// Bytes of the address that spill into the piece with the first node.
const SPILL: usize = COMPRESSED_LEN - 16;

pub(super) struct Sha2Seeded {
    variant: Variant,
    n: usize,
    seed: Node,
    state_256: State,
    /// Where FIPS 205 uses SHA-512: in all but `F` and `PRF`, above 128 bits.
    state_512: Option<State>,
}

impl Drop for Sha2Seeded {
    fn drop(&mut self) {
        // Only round 2 seeds this with a secret.
        if self.variant.revision == Revision::Round2 {
            self.seed.zeroize();
            self.state_256.zeroize();
        }
    }
}

impl Seeded for Sha2Seeded {
    fn new(_: Cpu, variant: Variant, seed: &[u8]) -> Self {
        let (n, seed) = (seed.len(), node_from(seed));
        let state_512 =
            (variant.revision == Revision::Fips205 && n > 16).then(|| sha2_state::after_512(&seed));
        Self { variant, n, seed, state_256: sha2_state::after_256(&seed), state_512 }
    }

    fn chain(&self, cpu: Cpu) -> Engine<Self> {
        match self.n {
            _ if self.variant.robust => cpu.sha256::<RobustChain>(),
            16 => cpu.sha256::<Chain<16>>(),
            24 => cpu.sha256::<Chain<24>>(),
            _ => cpu.sha256::<Chain<32>>(),
        }
    }

    fn compress(&self, cpu: Cpu) -> Engine<Self> {
        if self.state_512.is_some() { cpu.sha512::<Compress>() } else { cpu.sha256::<Compress>() }
    }

    fn prf(cpu: Cpu) -> Engine<Self> {
        cpu.sha256::<Prf>()
    }
}

/// The end of the padding after the seed's block, the address and `len` bytes.
#[cfg_attr(optimized, inline(always))]
fn length<B: Sha2>(len: usize) -> B {
    B::splat((8 * (16 * B::PIECES + COMPRESSED_LEN + len) as u128).to_be_bytes())
}

/// The block after the seed's, for an input of `len` bytes that ends within it.
#[cfg_attr(optimized, inline(always))]
fn only_block<B: Sha2>(address: [B; 2], pieces: [B; 4], len: usize) -> [B; 8] {
    let (mut block, mut unshifted) = ([address[0]; 8], [address[1]; 8]);
    unroll!(i in [1 2 3 4 5 6 7] below (B::PIECES) {
        unshifted[i] = input::padded(pieces[(i - 1) % 4], i - 1, len, 0x80);
        block[i] = unshifted[i - 1].straddle(unshifted[i], SPILL);
    });
    block[B::PIECES - 1] = block[B::PIECES - 1] ^ length(len);
    block
}

/// [`only_block`] of two nodes. SHA-256 has room for those of 16 bytes, and SHA-512 is used for
/// the others.
#[cfg_attr(optimized, inline(always))]
fn pair_block<B: Sha2>(n: usize, address: [B; 2], [a, b, c, d]: [B; 4]) -> [B; 8] {
    if const { B::PIECES == 4 } {
        only_block(address, [a, c, a, c], 32)
    } else if n == 24 {
        only_block(address, [a, b.straddle(b, 8).straddle(c, 8), c.straddle(d, 8), d], 48)
    } else {
        only_block(address, [a, b, c, d], 64)
    }
}

impl Sha2Seeded {
    /// SHA-256 of the unpadded seed, the address and `suffix`: round 2's secrets and masks.
    #[cfg_attr(optimized, inline(always))]
    fn unpadded<B: Sha2>(&self, address: [B; 2], suffix: &[u8]) -> [B; 2] {
        B::enter(
            #[cfg_attr(optimized, inline(always))]
            || {
                let (mut pieces, len) =
                    ([Piece::default(); 8], self.n + COMPRESSED_LEN + suffix.len());
                let (bytes, blocks) = (pieces.as_flattened_mut(), (len + 9).div_ceil(64));
                bytes[..32].copy_from_slice(&self.seed);
                bytes[len - suffix.len()..len].copy_from_slice(suffix);
                bytes[len] = 0x80;
                bytes[64 * blocks - 2..][..2].copy_from_slice(&(8 * len as u16).to_be_bytes());
                let mut message = [B::zero(); 8];
                unroll!(i in [0 1 2 3 4 5 6 7] { message[i] = B::splat(pieces[i]); });

                let mut address = [address[0], address[1].straddle(B::zero(), SPILL)];
                if self.n == 24 {
                    address =
                        [B::zero().straddle(address[0], 8), address[0].straddle(address[1], 8)];
                }
                unroll!(i in [0 1] { message[self.n / 16 + i] = message[self.n / 16 + i] ^ address[i]; });
                let mut state = start(&INITIAL_256);
                for block in message.chunks(4).take(blocks) {
                    absorb_shared(&mut state, block);
                }
                digest(&state)
            },
        )
    }
}

struct Chain<const N: usize>;

impl<const N: usize> Sha2Call for Chain<N> {
    type Data = Sha2Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Sha2Seeded, group: Group<B>) {
        input::chains(
            group,
            N,
            input::compressed,
            #[cfg_attr(optimized, inline(always))]
            |address, [a, b]| {
                let mut state = start(&seeded.state_256);
                absorb(&mut state, &only_block(address, [a, b, a, b], N));
                digest(&state)
            },
        );
    }
}

struct RobustChain;

impl Sha2Call for RobustChain {
    type Data = Sha2Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Sha2Seeded, group: Group<B>) {
        input::chains(
            group,
            32,
            input::compressed,
            #[cfg_attr(optimized, inline(always))]
            |address, node| {
                let [a, b] = xor(node, seeded.unpadded(address, &[0; 4]));
                let mut state = start(&seeded.state_256);
                absorb_shared(&mut state, &only_block(address, [a, b, a, b], seeded.n));
                digest(&state)
            },
        );
    }
}

struct Compress;

impl Sha2Call for Compress {
    type Data = Sha2Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Sha2Seeded, mut group: Group<B>) {
        let (addresses, len) = (group.addresses(input::compressed), seeded.n * group.arity());
        // The length field is an eighth of a block.
        let blocks = (COMPRESSED_LEN + len + 1 + 2 * B::PIECES).div_ceil(16 * B::PIECES);
        let robust = B::PIECES == 4 && seeded.variant.robust;
        while group.advance() {
            let address = addresses.of(&group);
            let mut state = start(seeded.state_512.as_ref().unwrap_or(&seeded.state_256));
            if group.arity() == 2 && blocks == 1 && !robust {
                absorb_shared(&mut state, &pair_block(seeded.n, address, group.pair()));
                group.put(digest(&state));
                continue;
            }
            let (mut block, mut previous, mut mask) = ([address[0]; 8], address[1], address);
            for number in 0..blocks * B::PIECES - 1 {
                let mut piece =
                    if 16 * number < len { group.piece(seeded.n, number) } else { B::zero() };
                if robust && 16 * number < len {
                    if number % 2 == 0 {
                        mask = seeded.unpadded(address, &(number as u32 / 2).to_be_bytes());
                    }
                    piece = piece ^ mask[number % 2];
                }
                let (piece, slot) =
                    (input::padded(piece, number, len, 0x80), (number + 1) % B::PIECES);
                (block[slot], previous) = (previous.straddle(piece, SPILL), piece);
                if number + 2 == blocks * B::PIECES {
                    block[slot] = block[slot] ^ length(len);
                }
                if slot + 1 == B::PIECES {
                    absorb_shared(&mut state, &block);
                }
            }
            group.put(digest(&state));
        }
    }
}

struct Prf;

impl Sha2Call for Prf {
    type Data = Sha2Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Sha2Seeded, mut group: Group<B>) {
        let addresses = group.addresses(input::compressed);
        while group.advance() {
            group.put(seeded.unpadded(addresses.of(&group), &[]));
        }
    }
}

fn hmac<D: EagerHash>(key: &[u8], message: &mut dyn Message) -> Result<Node, Failure> {
    let mut mac = Hmac::<D>::new_from_slice(key).expect("HMAC takes keys of any length");
    message.feed(&mut |bytes| mac.update(bytes))?;
    Ok(node_from(&mac.finalize().into_bytes()[..key.len()]))
}

/// Fills `output` with MGF1 of `prefix` and the hash of `message`.
fn expand<D: Digest + Clone>(
    prefix: &[&[u8]],
    message: &mut dyn Message,
    output: &mut [u8],
) -> Result<(), Failure> {
    let mut inner = D::new();
    message.feed(&mut |bytes| inner.update(bytes))?;
    let outer = prefix.iter().fold(D::new(), D::chain_update).chain_update(inner.finalize());
    for (counter, chunk) in (0u32..).zip(output.chunks_mut(<D as Digest>::output_size())) {
        chunk.copy_from_slice(
            &outer.clone().chain_update(counter.to_be_bytes()).finalize()[..chunk.len()],
        );
    }
    Ok(())
}

impl Suite for Hasher<'_, Sha2Seeded> {
    fn randomize(
        &self,
        prf_key: &[u8],
        opt_rand: &[u8],
        message: &mut dyn Message,
    ) -> Result<Node, Failure> {
        let hmac = if self.data.state_512.is_some() { hmac::<Sha512> } else { hmac::<Sha256> };
        hmac(prf_key, &mut Prefixed(&[opt_rand], message))
    }

    fn digest(
        &self,
        randomizer: &[u8],
        root: &[u8],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Failure> {
        let prefix = [randomizer, &self.data.seed[..self.node_len], root];
        let repeated = if self.data.variant.revision == Revision::Fips205 { 2 } else { 0 };
        let expand =
            if self.data.state_512.is_some() { expand::<Sha512> } else { expand::<Sha256> };
        expand(&prefix[..repeated], &mut Prefixed(&prefix, message), digest)
    }
}
