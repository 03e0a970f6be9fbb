//! The hash of XMSS^MT.

use core::slice;

use sha2::Digest;
use sphincs_core::xmss_mt::XmssHash;
use sphincs_core::{Address, Addresses, Kind, Node};
use zeroize::Zeroizing;

use crate::cpu::Cpu;
use crate::cpu::proof::Proof;
use crate::engine::{
    ChainEncoder, Chains, Encode, EncodeChain, Encoder, Engine, Engines, Group, Run, Sha2Call,
    short_hash,
};
use crate::kernels::sha2::Sha2;
use crate::kernels::sha2::state::{self, INITIAL_256, State};
use crate::lanes::Piece;
pub use crate::sha256_message::Sha256Message;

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
    state::after_256(Zeroizing::new([padded(domain as u64), *key]).as_flattened())
}

/// The SHA-256 functions of RFC 8391, section 5.1, with the secrets of NIST SP 800-208.
#[derive(Clone)]
pub struct Sha256 {
    engines: Engines<Node>,
    prf: &'static Engine<PrfKey>,
    pub_seed: Node,
    /// The state from which the keys and masks of `F` and `H` are derived.
    seeded: Node,
}

impl Sha256 {
    /// The functions under `pub_seed`, on the best back end of this CPU.
    pub fn new(pub_seed: &Node) -> Self {
        Self::with_cpu(pub_seed, Cpu::detect())
    }

    /// The functions under `pub_seed`, on the best back end of `cpu`.
    #[inline(never)]
    pub fn with_cpu(pub_seed: &Node, cpu: Cpu) -> Self {
        Self {
            // These calls hold keys and masks besides the state, so four at a time would spill.
            engines: Engines { f: cpu.sha256::<F, 2>(), h: cpu.sha256::<H, 2>() },
            prf: cpu.sha256::<Prf, 4>(),
            pub_seed: *pub_seed,
            seeded: keyed_state(Domain::Prf, pub_seed).as_flattened().as_chunks().0[0],
        }
    }

    fn data(&self) -> &Node {
        &self.seeded
    }
}

short_hash! { Sha256,
    fn seed(&self) -> Option<&[Node]> {
        Some(slice::from_ref(&self.seeded))
    }
}

/// A key's seeds, absorbed. The secret one is wiped when this is dropped.
pub struct PrfKey {
    state: Zeroizing<State>,
    pub_seed: Node,
}

impl XmssHash for Sha256 {
    type PrfKey = PrfKey;
    type HMsg = Sha256Message;

    fn prf_key(&self, sk_seed: &Node) -> PrfKey {
        PrfKey { state: keyed_state(Domain::Keygen, sk_seed).into(), pub_seed: self.pub_seed }
    }

    fn prf(&self, key: &PrfKey, at: &Addresses, table: &mut [Node]) {
        self.prf.run(key, Run::nodes(at, table));
    }

    fn randomizer(&self, sk_prf: &Node, index: u64) -> Node {
        let hasher = sha2::Sha256::new_with_prefix(padded(Domain::Prf as u64));
        hasher.chain_update(sk_prf).chain_update(padded(index)).finalize().into()
    }

    fn h_msg(&self, randomizer: &Node, root: &Node, index: u64) -> Sha256Message {
        let prefix = [padded(Domain::Message as u64), *randomizer, *root, padded(index)];
        Sha256Message::after(prefix.as_flattened())
    }
}

// Below, values stay in SHA-256's word order between compressions; only nodes are turned round.

#[cfg_attr(optimized, inline(always))]
fn words([a, b, c, d]: [u32; 4]) -> Piece {
    (u128::from(a) | u128::from(b) << 32 | u128::from(c) << 64 | u128::from(d) << 96).to_le_bytes()
}

/// The block of `node`, which ends an input of 96 bytes.
#[cfg_attr(optimized, inline(always))]
fn last_block<B: Sha2>([front, back]: [B; 2]) -> [B; 4] {
    let proof = front.proof();
    [
        front,
        back,
        B::splat(proof, words([1 << 31, 0, 0, 0])),
        B::splat(proof, words([0, 0, 0, 8 * 96])),
    ]
}

/// The block of `domain` and `key`, with which `F` and `H` start.
#[cfg_attr(optimized, inline(always))]
fn first_block<B: Sha2>(domain: Domain, [front, back]: [B; 2]) -> [B; 4] {
    let proof = front.proof();
    [B::zero(proof), B::splat(proof, words([0, 0, 0, domain as u32])), front, back]
}

/// The block from which the key (0) or a mask (1, 2) of the call at `address` is derived.
#[cfg_attr(optimized, inline(always))]
fn derivation<B: Sha2>([front, back]: [B; 2], which: u32) -> [B; 4] {
    last_block([front, back ^ B::splat(back.proof(), words([0, 0, 0, which]))])
}

#[cfg_attr(optimized, inline(always))]
fn swapped<B: Sha2>([front, back]: [B; 2]) -> [B; 2] {
    [front.swap_words(), back.swap_words()]
}

#[cfg_attr(optimized, inline(always))]
fn start<B: Sha2>(proof: B::Proof, state: &State) -> [B; 2] {
    [B::splat(proof, state[0]), B::splat(proof, state[1])]
}

#[cfg_attr(optimized, inline(always))]
fn compressed<B: Sha2>(mut state: [B; 2], block: [B; 4]) -> [B; 2] {
    B::compress(&mut state, &block);
    state
}

/// [`compressed`], in one copy that the less frequent calls share.
#[cfg_attr(optimized, inline(always))]
fn compressed_shared<B: Sha2>(state: [B; 2], block: [B; 4]) -> [B; 2] {
    state[0].proof().enter(inlined!(|| compressed(state, block)))
}

/// The digest of 128 bytes, given the state after the first 64.
#[cfg_attr(optimized, inline(always))]
fn finish_128<B: Sha2>(state: [B; 2], block: [B; 4]) -> [B; 2] {
    let proof = state[0].proof();
    let marker = B::splat(proof, words([1 << 31, 0, 0, 0]));
    let length = B::splat(proof, words([0, 0, 0, 8 * 128]));
    let padding = [marker, B::zero(proof), B::zero(proof), length];
    swapped(compressed_shared(compressed_shared(state, block), padding))
}

/// The address of RFC 8391, section 2.5.
#[derive(Clone, Copy)]
struct Adrs;

impl Encode for Adrs {
    #[cfg_attr(optimized, inline(always))]
    fn encode(self, at: Address) -> [Piece; 2] {
        let (kind, fields) = match at.kind {
            Kind::ChainEnds => (1, [at.key, at.step, at.index, 0]),
            Kind::Tree => (2, [0, at.step, at.index, 0]),
            _ => (0, [at.key, at.index, at.step, 0]),
        };
        [words([at.layer.into(), (at.tree >> 32) as u32, at.tree as u32, kind]), words(fields)]
    }
}

impl EncodeChain for Adrs {
    const INDEX: usize = 4;
    const STEP: usize = 8;
}

struct F;

impl Sha2Call for F {
    type Data = Node;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(own: &Node, group: Group<B>) {
        let proof = group.proof();
        let mut chains = Chains::new(group);
        let addresses = ChainEncoder::new(Adrs, &chains);
        while chains.advance() {
            let seeded = chains.seed(slice::from_ref(own));
            let first = addresses.of(&chains);
            let mut node = swapped(chains.node());
            for step in chains.steps() {
                let address = addresses.later(first, step);
                let key = compressed(seeded, derivation(address, 0));
                let mask = compressed(seeded, derivation(address, 1));
                let state = compressed(start(proof, &INITIAL_256), first_block(Domain::F, key));
                node = compressed(state, last_block(B::xor_nodes(node, mask)));
            }
            chains.put(swapped(node));
        }
    }
}

struct H;

impl Sha2Call for H {
    type Data = Node;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(own: &Node, mut group: Group<B>) {
        let addresses = Encoder::new(Adrs, &group);
        let proof = group.proof();
        while group.advance() {
            let address = addresses.of(&group);
            let seeded = group.seed(slice::from_ref(own), 0);
            let [a, b, c, d] = group.pair();
            let mut derived = [address; 3];
            for (which, derived) in (0..).zip(&mut derived) {
                *derived = compressed_shared(seeded, derivation(address, which));
            }
            let [key, left, right] = derived;
            let state = compressed_shared(start(proof, &INITIAL_256), first_block(Domain::H, key));
            let [a, b] = B::xor_nodes(swapped([a, b]), left);
            let [c, d] = B::xor_nodes(swapped([c, d]), right);
            group.put(finish_128(state, [a, b, c, d]));
        }
    }
}

struct Prf;

impl Sha2Call for Prf {
    type Data = PrfKey;

    #[cfg_attr(optimized, inline(always))]
    fn call<B: Sha2>(key: &PrfKey, mut group: Group<B>) {
        let addresses = Encoder::new(Adrs, &group);
        while group.advance() {
            let [a, b] = swapped(B::splat_node(group.proof(), &key.pub_seed));
            let [c, d] = addresses.of(&group);
            group.put(finish_128(start(group.proof(), &key.state), [a, b, c, d]));
        }
    }
}
