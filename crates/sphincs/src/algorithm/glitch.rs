//! Hashes that flip one bit of a secret, for tests. Every family signs through [`Glitching`].

use std::cell::Cell;
use std::ops::Range;

use sphincs_core::gravity::GravityHash;
use sphincs_core::lms::{Identifier, LmsHash};
use sphincs_core::slh_dsa::{Revision, SlhDsaHash};
use sphincs_core::sphincs256::Sphincs256Hash;
use sphincs_core::xmss_mt::XmssHash;
use sphincs_core::{Address, Addresses, Function, Kind, Node, ShortHash};

thread_local! {
    /// The runs of `PRF` calls for one-time keys that this thread has made.
    pub(crate) static RUNS: Cell<usize> = const { Cell::new(0) };
    /// The number of the one that goes wrong.
    pub(crate) static GLITCH: Cell<Option<usize>> = const { Cell::new(None) };
}

pub(crate) struct Glitching<H>(pub(crate) H);

fn glitch(at: &Addresses, table: &mut [Node]) {
    if at.first().kind == Kind::ChainSecret && Some(RUNS.replace(RUNS.get() + 1)) == GLITCH.get() {
        table[0][0] ^= 1;
    }
}

/// Methods that go straight to the inner hash.
macro_rules! unchanged {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => { $(
        fn $name(&self, $($argument: $type),*) $(-> $result)? {
            self.0.$name($($argument),*)
        }
    )* };
}

impl<H: ShortHash<Node = Node>> ShortHash for Glitching<H> {
    type Node = Node;

    unchanged! {
        fn f(at: Address, node: &Node) -> Node;
        fn h(at: Address, pair: &[Node; 2]) -> Node;
        fn f_chains(at: &Addresses, steps: Range<u32>, nodes: &mut [Node]);
        fn h_level(at: &Addresses, table: &mut [Node]);
    }
}

impl<H: SlhDsaHash> SlhDsaHash for Glitching<H> {
    type PrfKey = H::PrfKey;
    type PrfMsg = H::PrfMsg;
    type HMsg = H::HMsg;

    unchanged! {
        fn node_len() -> usize;
        fn revision() -> Revision;
        fn prf_key(sk_seed: &[u8]) -> H::PrfKey;
        fn t_len(at: &Addresses, table: &mut [Node]);
        fn prf_msg(sk_prf: &[u8], opt_rand: &[u8]) -> H::PrfMsg;
        fn h_msg(randomizer: &[u8], pk_root: &[u8]) -> H::HMsg;
    }

    fn prf(&self, key: &H::PrfKey, at: &Addresses, table: &mut [Node]) {
        self.0.prf(key, at, table);
        glitch(at, table);
    }
}

impl<H: Sphincs256Hash> Sphincs256Hash for Glitching<H> {
    type LongHash = H::LongHash;

    unchanged! {
        fn long_hash() -> H::LongHash;
    }

    fn prf(&self, seed: &Node, at: &Addresses, table: &mut [Node]) {
        self.0.prf(seed, at, table);
        glitch(at, table);
    }
}

impl<H: GravityHash> GravityHash for Glitching<H> {
    type PrfKey = H::PrfKey;
    type HMsg = H::HMsg;

    unchanged! {
        fn prf_key(seed: &Node, layers: u8, height: u32) -> H::PrfKey;
        fn h_msg() -> H::HMsg;
        fn keystream(key: &Node, first: u32, nodes: &mut [Node]);
    }

    fn prf(&self, key: &H::PrfKey, at: &Addresses, table: &mut [Node]) {
        self.0.prf(key, at, table);
        glitch(at, table);
    }
}

impl<H: XmssHash> XmssHash for Glitching<H> {
    type PrfKey = H::PrfKey;
    type HMsg = H::HMsg;

    unchanged! {
        fn prf_key(sk_seed: &[u8]) -> H::PrfKey;
        fn randomizer(sk_prf: &[u8], index: u64) -> Node;
        fn h_msg(randomizer: &Node, root: &Node, index: u64) -> H::HMsg;
    }

    fn prf(&self, key: &H::PrfKey, at: &Addresses, table: &mut [Node]) {
        self.0.prf(key, at, table);
        glitch(at, table);
    }
}

impl<H: LmsHash> LmsHash for Glitching<H> {
    type PrfKey = H::PrfKey;
    type HMsg = H::HMsg;

    unchanged! {
        fn prf_key(seed: &[u8]) -> H::PrfKey;
        fn leaves(at: &Addresses, table: &mut [Node]);
        fn h_msg(leaf: u32, randomizer: &[u8]) -> H::HMsg;
    }

    fn for_tree(&self, function: Function, identifier: &Identifier) -> Option<Self> {
        self.0.for_tree(function, identifier).map(Self)
    }

    fn prf(&self, key: &H::PrfKey, at: &Addresses, table: &mut [Node]) {
        self.0.prf(key, at, table);
        glitch(at, table);
    }
}
