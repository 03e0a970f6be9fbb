//! XMSS^MT over SHA-256 (RFC 8391, section 5.1), with the secrets of NIST SP 800-208.
//!
//! Values stay in SHA-256's word order between compressions; only nodes are turned round.

use sha2::{Digest, Sha256};
use sphincs_core::flow::{Failure, Message};
use sphincs_core::hash::{Character, Node, Places, Secrets};
use sphincs_core::{Address, Kind};
use zeroize::Zeroizing;

use super::sha2_state::{self, INITIAL_256, State};
use super::{Hasher, splat, xor};
use crate::backend::Cpu;
use crate::engine::{Engine, Group, Sha2Call};
use crate::lanes::{Piece, Sha2};

/// The numbers with which each function's input starts.
#[derive(Clone, Copy)]
enum Domain {
    F,
    H,
    Message,
    Prf,
    Keygen,
}

/// A number as 32 big-endian bytes.
fn padded(number: u64) -> Node {
    let mut node = Node::default();
    node[24..].copy_from_slice(&number.to_be_bytes());
    node
}

fn keyed_state(domain: Domain, key: &Node) -> State {
    sha2_state::after_256(Zeroizing::new([padded(domain as u64), *key]).as_flattened())
}

/// The randomizer of the signature at `index`.
pub fn randomizer(prf_key: &Node, index: u64) -> Node {
    let hasher = Sha256::new_with_prefix(padded(Domain::Prf as u64));
    hasher.chain_update(prf_key).chain_update(padded(index)).finalize().into()
}

/// The digest that the signature at `index` signs.
pub fn digest(
    randomizer: &Node,
    root: &Node,
    index: u64,
    message: &mut dyn Message,
) -> Result<Node, Failure> {
    let prefix = [padded(Domain::Message as u64), *randomizer, *root, padded(index)];
    let mut hasher = Sha256::new_with_prefix(prefix.as_flattened());
    message.feed(&mut |bytes| hasher.update(bytes))?;
    Ok(hasher.finalize().into())
}

/// The state from which a public seed's keys and masks are derived.
pub struct Seeded(State);

impl Seeded {
    /// Absorbs the public seed.
    pub fn new(public_seed: &Node) -> Self {
        Self(keyed_state(Domain::Prf, public_seed))
    }

    /// `F` and `H`.
    pub fn hasher(&self, cpu: Cpu) -> Hasher<'_, Self> {
        // These calls hold keys and masks besides the state, so four at a time would spill.
        let (f, h) = (cpu.sha256_interleaving::<F, 2>(), cpu.sha256_interleaving::<H, 2>());
        Hasher { character: Character::Addressed, ..Hasher::new(self, f, h) }
    }

    /// The key (0) or a mask (1, 2) of the call at `address`.
    #[cfg_attr(optimized, inline(always))]
    fn derive<B: Sha2>(&self, address: [B; 2], which: u32) -> [B; 2] {
        let [pad, len] = padding(96);
        let block = [address[0], address[1] ^ B::splat(words([0, 0, 0, which])), pad, len];
        compressed(sha2_state::start(&self.0), block)
    }
}

#[cfg_attr(optimized, inline(always))]
fn words([a, b, c, d]: [u32; 4]) -> Piece {
    (u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64 | u128::from(d) << 96).to_le_bytes()
}

/// The first and last pieces of the padding of `len` bytes.
#[cfg_attr(optimized, inline(always))]
fn padding<B: Sha2>(len: u32) -> [B; 2] {
    [B::splat(words([1 << 31, 0, 0, 0])), B::splat(words([0, 0, 0, 8 * len]))]
}

#[cfg_attr(optimized, inline(always))]
fn swapped<B: Sha2>([front, back]: [B; 2]) -> [B; 2] {
    [front.swap_words(), back.swap_words()]
}

#[cfg_attr(optimized, inline(always))]
fn compressed<B: Sha2>(mut state: [B; 4], block: [B; 4]) -> [B; 2] {
    B::compress(&mut state, &block);
    [state[0], state[1]]
}

/// [`compressed`], in one copy that the less frequent calls share.
#[cfg_attr(optimized, inline(always))]
fn compressed_shared<B: Sha2>([a, b]: [B; 2], block: [B; 4]) -> [B; 2] {
    B::enter(
        #[cfg_attr(optimized, inline(always))]
        || compressed([a, b, a, b], block),
    )
}

/// The digest of 128 bytes, given the state after the first 64.
#[cfg_attr(optimized, inline(always))]
fn finish_128<B: Sha2>(state: [B; 2], block: [B; 4]) -> [B; 2] {
    let [pad, len] = padding(128);
    swapped(compressed_shared(compressed_shared(state, block), [pad, B::zero(), B::zero(), len]))
}

#[cfg_attr(optimized, inline(always))]
fn first_half<B: Sha2>(state: &State) -> [B; 2] {
    [B::splat(state[0]), B::splat(state[1])]
}

#[cfg_attr(optimized, inline(always))]
fn encode(at: Address) -> [Piece; 2] {
    let (kind, fields) = match at.kind {
        Kind::ChainEnds => (1, [at.key, at.step, at.index, 0]),
        Kind::Tree => (2, [0, at.step, at.index, 0]),
        _ => (0, [at.key, at.index, at.step, 0]),
    };
    [words([at.layer.into(), (at.tree >> 32) as u32, at.tree as u32, kind]), words(fields)]
}

struct F;

impl Sha2Call for F {
    type Data = Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Seeded, mut group: Group<B>) {
        let addresses = group.addresses(encode);
        while group.advance() {
            let (mut address, mut node) = (addresses.of(&group), swapped(group.node()));
            for _ in group.steps() {
                let (key, mask) = (seeded.derive(address, 0), seeded.derive(address, 1));
                let domain = B::splat(words([0, 0, 0, Domain::F as u32]));
                let [a, b] = compressed(
                    sha2_state::start(&INITIAL_256),
                    [B::zero(), domain, key[0], key[1]],
                );
                let ([front, back], [pad, len]) = (xor(node, mask), padding(96));
                node = compressed([a, b, a, b], [front, back, pad, len]);
                address[1] = address[1].add_bytes(B::splat(words([0, 0, 1, 0])));
            }
            group.put(swapped(node));
        }
    }
}

struct H;

impl Sha2Call for H {
    type Data = Seeded;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(seeded: &Seeded, mut group: Group<B>) {
        let addresses = group.addresses(encode);
        while group.advance() {
            let (address, [a, b, c, d]) = (addresses.of(&group), group.pair());
            let mut derived = [address; 3];
            for (which, derived) in (0..).zip(&mut derived) {
                *derived = B::enter(
                    #[cfg_attr(optimized, inline(always))]
                    || seeded.derive(address, which),
                );
            }
            let ([key, left, right], domain) =
                (derived, B::splat(words([0, 0, 0, Domain::H as u32])));
            let state =
                compressed_shared(first_half(&INITIAL_256), [B::zero(), domain, key[0], key[1]]);
            let ([a, b], [c, d]) = (xor(swapped([a, b]), left), xor(swapped([c, d]), right));
            group.put(finish_128(state, [a, b, c, d]));
        }
    }
}

/// The secrets under a key's seeds.
pub struct PrfSecrets {
    keygen: Keygen,
    engine: Engine<Keygen>,
}

struct Keygen {
    state: Zeroizing<State>,
    public_seed: Node,
}

impl PrfSecrets {
    /// The secrets under these seeds.
    pub fn new(cpu: Cpu, secret_seed: &Node, public_seed: &Node) -> Self {
        let state = Zeroizing::new(keyed_state(Domain::Keygen, secret_seed));
        Self { keygen: Keygen { state, public_seed: *public_seed }, engine: cpu.sha256::<Keygen>() }
    }
}

impl Secrets for PrfSecrets {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        self.engine.map(&self.keygen, at, table);
    }
}

impl Sha2Call for Keygen {
    type Data = Self;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(keygen: &Self, mut group: Group<B>) {
        let addresses = group.addresses(encode);
        while group.advance() {
            let ([a, b], [c, d]) = (swapped(splat(&keygen.public_seed)), addresses.of(&group));
            group.put(finish_128(first_half(&keygen.state), [a, b, c, d]));
        }
    }
}
