//! A user's own primitives. The traits are implemented under the names in `sphincs-core` and used
//! under those in `sphincs`, so the two must be the same items.

use std::array;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use sphincs::stream::{Error, Sphincs256};
use sphincs_core::{Address, Kind, ShortHash};

use crate::stream::{message, sink, source};
use crate::support::{Plain, assert_checksum, assert_distinct, checksum};

implements! {
    Address: Plain, Default;
    Kind: Plain, Default;
}

const _: fn(sphincs::Address) -> (sphincs::Kind, u8, u64, u32, u32, u32) =
    |Address { kind, layer, tree, key, step, index, .. }| (kind, layer, tree, key, step, index);

/// A toy hash that depends on every field of the address. Signatures made with it verify in a later
/// release only if each call keeps its address.
fn mix<const N: usize>(at: Address, input: &[u8]) -> [u8; N] {
    let fields = [at.kind as u32, at.layer.into(), at.key, at.step, at.index, checksum(input)];
    let stir = |state: u64, word: u32| {
        (state.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9e3779b97f4a7c15)
    };
    let state = fields.into_iter().fold(at.tree, stir);
    array::from_fn(|i| (stir(state, i as u32) >> 56) as u8)
}

/// Has only the required methods.
struct Single<const N: usize>;

impl<const N: usize> ShortHash for Single<N>
where
    [u8; N]: Default,
{
    type Node = [u8; N];

    fn f(&self, at: Address, node: &[u8; N]) -> [u8; N] {
        mix(at, node)
    }

    fn h(&self, at: Address, pair: &[[u8; N]; 2]) -> [u8; N] {
        mix(at, pair.as_flattened())
    }
}

/// The same function with every method, and a switch that makes it compute wrongly.
#[derive(Default)]
struct Grouped {
    groups: AtomicUsize,
    faulty: AtomicBool,
}

impl ShortHash for Grouped {
    type Node = [u8; 32];

    fn f(&self, at: Address, node: &[u8; 32]) -> [u8; 32] {
        Single.f(at, node)
    }

    fn h(&self, at: Address, pair: &[[u8; 32]; 2]) -> [u8; 32] {
        if self.faulty.load(Relaxed) { pair[0] } else { Single.h(at, pair) }
    }

    fn f_x4(&self, at: &[Address; 4], nodes: &[[u8; 32]; 4]) -> [[u8; 32]; 4] {
        self.groups.fetch_add(1, Relaxed);
        Single.f_x4(at, nodes)
    }

    fn f_x8(&self, at: &[Address; 8], nodes: &[[u8; 32]; 8]) -> [[u8; 32]; 8] {
        self.groups.fetch_add(1, Relaxed);
        Single.f_x8(at, nodes)
    }

    fn h_x4(&self, at: &[Address; 4], pairs: &[[[u8; 32]; 2]; 4]) -> [[u8; 32]; 4] {
        self.groups.fetch_add(1, Relaxed);
        array::from_fn(|i| self.h(at[i], &pairs[i]))
    }
}

/// Relies on each bound of `Node`, and on nothing else.
fn assert_groups_match_single_calls<H: sphincs::ShortHash + ?Sized>(hash: &H) {
    let mut at = [Address::default(); 8];
    let mut nodes = [H::Node::default(); 8];
    for i in 0..8 {
        at[i].index = i as u32;
        nodes[i].as_mut().fill(10 + i as u8);
    }
    let four = at.first_chunk().unwrap();
    let pairs = array::from_fn(|i| [nodes[i], nodes[i + 4]]);
    for (i, node) in hash.f_x8(&at, &nodes).iter().enumerate() {
        assert_eq!(node.as_ref(), hash.f(at[i], &nodes[i]).as_ref());
    }
    for (i, node) in hash.f_x4(four, nodes.first_chunk().unwrap()).iter().enumerate() {
        assert_eq!(node.as_ref(), hash.f(at[i], &nodes[i]).as_ref());
    }
    for (i, node) in hash.h_x4(four, &pairs).iter().enumerate() {
        assert_eq!(node.as_ref(), hash.h(at[i], &pairs[i]).as_ref());
    }
}

#[test]
fn provided_methods_serve_any_node_and_dyn() {
    assert_groups_match_single_calls(&Single::<32>);
    assert_groups_match_single_calls(&Single::<20>);
    assert_groups_match_single_calls::<dyn ShortHash<Node = [u8; 16]>>(&Single::<16>);
}

/// A hash that encodes its address casts the kind, so the numbers count too.
#[test]
fn kinds_keep_their_numbers() {
    let kinds = [
        Kind::Chain,
        Kind::ChainEnds,
        Kind::Tree,
        Kind::FewTimeLeaf,
        Kind::FewTimeTree,
        Kind::FewTimeRoots,
        Kind::ChainSecret,
        Kind::FewTimeSecret,
    ];
    assert_distinct(&kinds);
    assert_eq!(kinds.map(|kind| kind as u8), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(Kind::default(), Kind::Chain);
    let at = Address::default();
    assert_eq!(at.kind, Kind::Chain);
    assert_eq!((at.layer, at.tree, at.key, at.step, at.index), (0, 0, 0, 0, 0));
}

#[test]
fn sphincs_256_signs_with_a_hash_of_ones_own() {
    let hash = Grouped::default();
    let secret = array::from_fn(|i| (i % 251) as u8);
    let signer = Sphincs256::with_hash(&hash).signer(&secret);
    let mut stream = Vec::new();
    signer.sign(message, sink(&mut stream)).unwrap();
    assert!(hash.groups.load(Relaxed) > 0);

    let mut signature = [0; Sphincs256::SIGNATURE_LEN];
    Sphincs256::reassemble(&stream, &mut signature).unwrap();
    assert_checksum(&signature, 0xc1d73539);
    let scheme = Sphincs256::with_hash(&Single::<32>);
    assert_eq!(scheme.verify(&signer.public_key(), message, source(&signature)), Ok(()));

    hash.faulty.store(true, Relaxed);
    assert_eq!(signer.sign(message, |_| Ok(())), Err(Error::Fault));
}
