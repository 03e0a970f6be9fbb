//! BLAKE3 as a primitive. Each call is the keyed hash of its address and its nodes.

use std::array;

use blake3::platform::Platform;
use blake3::{Hasher, IncrementCounter};
use sphincs_core::slh_dsa::SlhDsaHash;
use sphincs_core::{Address, Addresses, MessageHash, Node, ShortHash};
use zeroize::Zeroizing;

/// BLAKE3 under a public key: SLH-DSA's `PK.seed`, or any constant for SPHINCS-256.
pub struct Blake3(pub [u8; 32]);

/// What an input's first byte is, unless it is an address's kind.
const PRF_MSG: u8 = 0xfe;
const H_MSG: u8 = 0xff;

fn encode(at: Address) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes[..2].copy_from_slice(&[at.kind as u8, at.layer]);
    bytes[8..16].copy_from_slice(&at.tree.to_le_bytes());
    bytes[16..28].copy_from_slice([at.key, at.step, at.index].map(u32::to_le_bytes).as_flattened());
    bytes
}

impl ShortHash for Blake3 {
    type Node = Node;

    fn f(&self, at: Address, node: &Node) -> Node {
        blake3::keyed_hash(&self.0, [encode(at), *node].as_flattened()).into()
    }

    fn h(&self, at: Address, [left, right]: &[Node; 2]) -> Node {
        blake3::keyed_hash(&self.0, [encode(at), *left, *right].as_flattened()).into()
    }

    // An input of `F` is one block, and the crate compresses eight of those in one vector. It does
    // not promise to keep that module, so pin its version.
    fn f_x8(&self, at: &[Address; 8], nodes: &[Node; 8]) -> [Node; 8] {
        const CHUNK_START: u8 = 1;
        const CHUNK_END_AND_ROOT: u8 = 2 | 8;
        const KEYED_HASH: u8 = 16;
        let blocks: [_; 8] = array::from_fn(|i| [encode(at[i]), nodes[i]]);
        let inputs = blocks.each_ref().map(|block| &block.as_flattened().as_chunks::<64>().0[0]);
        let key = array::from_fn(|i| u32::from_le_bytes(self.0.as_chunks().0[i]));
        let mut results = [Node::default(); 8];
        Platform::detect().hash_many(
            &inputs,
            &key,
            0,
            IncrementCounter::No,
            KEYED_HASH,
            CHUNK_START,
            CHUNK_END_AND_ROOT,
            results.as_flattened_mut(),
        );
        results
    }
}

/// The state of a message's hash.
pub struct Message(Zeroizing<Hasher>);

impl Message {
    fn after(key: &[u8; 32], prefix: &[&[u8]]) -> Self {
        let mut message = Self(Hasher::new_keyed(key).into());
        prefix.iter().for_each(|part| message.update(part));
        message
    }
}

impl MessageHash for Message {
    fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    fn finish(self, digest: &mut [u8]) {
        self.0.finalize_xof().fill(digest);
    }
}

/// Only SLH-DSA needs this.
impl SlhDsaHash for Blake3 {
    type PrfKey = Zeroizing<Node>;
    type PrfMsg = Message;
    type HMsg = Message;

    fn node_len(&self) -> usize {
        32
    }

    fn prf_key(&self, sk_seed: &[u8]) -> Self::PrfKey {
        Zeroizing::new(array::from_fn(|i| sk_seed[i]))
    }

    fn prf(&self, sk_seed: &Self::PrfKey, at: &Addresses, table: &mut [Node]) {
        table.fill(**sk_seed);
        self.f_chains(at, 0..1, table);
    }

    fn t_len(&self, at: &Addresses, table: &mut [Node]) {
        let columns = 1 << at.column_bits();
        for column in 0..columns {
            let mut message = Message::after(&self.0, &[&encode(at.get(column))]);
            table[column..].iter().step_by(columns).for_each(|node| message.update(node));
            message.finish(&mut table[column]);
        }
    }

    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> Message {
        Message::after(&self.0, &[&[PRF_MSG], sk_prf, opt_rand])
    }

    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> Message {
        Message::after(&self.0, &[&[H_MSG], randomizer, pk_root])
    }
}
