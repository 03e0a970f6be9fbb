//! FORS, the few-time signature: FIPS 205, section 8.
//!
//! A key is `k` trees of height `a`, whose leaves are hashed secrets. A signature *opens* one leaf of
//! each tree: it has the leaf's secret, and then its authentication path. As in the standard, a node's
//! index counts across all `k` trees.
//!
//! HORST and PORST, the few-time signatures of SPHINCS-256 and Gravity-SPHINCS, open several leaves
//! of one such tree.

use super::auth_path::AuthPath;
use super::base_2b::{BitOrder, base_2b};
use super::functions::{Public, Secrets};
use super::treehash::{Collect, Leaves, Position, Row, treehash};
use crate::flow::{Source, Workspace};
use crate::hash::{Address, Addresses, Kind, Node, Paths, ShortHash};

/// The most trees in a key.
pub(crate) const MAX_TREES: usize = 64;

/// The most paths that a verifier climbs side by side.
const MAX_PATHS: usize = Addresses::MAX_COLUMNS;

/// The dimensions of a key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fors {
    pub k: usize,
    pub a: u32,
    /// Bytes in a node.
    pub n: usize,
    /// How a digest is cut into the numbers of leaves.
    pub order: BitOrder,
}

impl Fors {
    /// The fewest scratch nodes for signing and verifying: the roots, and room for one tree.
    pub fn min_scratch(&self) -> usize {
        self.k + path_room(self.a)
    }

    /// The most that verifying can use.
    pub fn fast_scratch(&self) -> usize {
        self.k + MAX_PATHS * path_room(self.a)
    }

    /// `i * 2^a + indices[i]`: the index of the leaf that the digest `md` opens in tree `i`.
    #[inline(always)]
    pub fn leaf(&self, md: &[u8], i: usize) -> u32 {
        (i as u32) << self.a | base_2b(md, self.a, i, self.order)
    }

    /// The root of tree `i` of the key `at`.
    pub fn root(&self, at: Address, i: usize) -> Position {
        Position { tree: at.to(Kind::FewTimeTree, 0, 0), level: self.a, index: i as u32 }
    }

    /// The path in tree `i`, in a signature of `md` that starts at `offset`.
    #[inline]
    pub fn auth_path(&self, md: &[u8], i: usize, offset: usize) -> AuthPath {
        let nodes_before = i * (1 + self.a as usize) + 1;
        let offset = offset + nodes_before * self.n;
        AuthPath { leaf: self.leaf(md, i), height: self.a, n: self.n, offset }
    }
}

/// Algorithm 14, `fors_skGen`: fills `secrets` with those under the leaves from `first` on.
fn fors_sk_gen(key: &impl Secrets, first: Position, secrets: &mut [Node]) {
    key.prf(&Addresses::grid(first.tree.to(Kind::FewTimeSecret, 0, first.index), 0), secrets);
}

/// Algorithm 15, `fors_node`: builds the node at `top`. On the way it shows `reveal` every secret, and
/// `collect` every node.
pub(crate) fn fors_node(
    key: &impl Secrets,
    top: Position,
    reveal: Collect,
    collect: Collect,
    workspace: &mut Workspace,
) -> Node {
    let hash = key.public().hash;
    let make = &|first: Position, bits: u32, workspace: &mut Workspace| {
        let nodes = &mut workspace.scratch[..1 << bits];
        fors_sk_gen(key, first, nodes);
        reveal(&Row { first, nodes }, workspace.sink);
        let at = &Addresses::grid(first.tree.to(Kind::FewTimeLeaf, 0, first.index), 0);
        // One call of `F` makes each secret a leaf.
        hash.f_chains(at, 0..1, nodes);
    };
    // 1,024 leaves at a time stay in a CPU's first-level cache.
    treehash(hash, top, &Leaves { make, room: 1, max_bits: 10 }, collect, workspace)
}

/// Algorithm 16, `fors_sign`: signs the digest `md` with the key `at`, and writes from `offset` on.
///
/// The standard calls `fors_skGen` for the secret, and `fors_node` for each node of a path. Building
/// each whole tree once gives the same, and the roots as well. So this returns the public key, which
/// the standard gets from `fors_pkFromSig`.
#[inline(never)]
pub(crate) fn fors_sign(
    key: &impl Secrets,
    fors: &Fors,
    md: &[u8],
    at: Address,
    offset: usize,
    workspace: &mut Workspace,
) -> Node {
    let (roots, scratch) = workspace.scratch.split_at_mut(fors.k);
    let workspace = &mut Workspace { scratch, sink: workspace.sink };
    for (i, root) in roots.iter_mut().enumerate() {
        let path = fors.auth_path(md, i, offset);
        let reveal: Collect = &|secrets, sink| path.reveal(secrets, sink);
        let collect: Collect = &|row, sink| path.collect(row, sink);
        *root = fors_node(key, fors.root(at, i), reveal, collect, workspace);
    }
    pk_from_roots(&key.public(), at, roots)
}

/// Algorithm 17, `fors_pkFromSig`: reads a signature of the digest `md` by the key `at`, and returns
/// the public key that it leads to.
pub(crate) fn fors_pk_from_sig<H: ShortHash<Node = Node> + ?Sized>(
    public: &Public<H>,
    fors: &Fors,
    md: &[u8],
    at: Address,
    signature: &mut impl Source,
    scratch: &mut [Node],
) -> Node {
    let (roots, scratch) = scratch.split_at_mut(fors.k);
    let leaf = &|i| fors.leaf(md, i);
    follow_openings(public, fors.a, at, leaf, signature, roots, scratch);
    pk_from_roots(public, at, roots)
}

/// The end of algorithm 17: `T_k` of the roots.
pub(crate) fn pk_from_roots<H: ?Sized>(
    public: &Public<H>,
    at: Address,
    roots: &mut [Node],
) -> Node {
    (public.t_len)(public.hash, &Addresses::grid(at.to(Kind::FewTimeRoots, 0, 0), 0), roots);
    roots[0]
}

/// Scratch nodes that are enough for one tree of a key. [`follow_openings`] holds an opening's secret and
/// path there. A signer builds the tree in as many. The other two are spare.
pub(crate) const fn path_room(height: u32) -> usize {
    (1 + height as usize) + 2
}

/// The loop of algorithm 17. For each `roots[i]` it reads the opening of `leaf(i)`, whose path has
/// `height` nodes, and writes the node that this leads to. It takes up to 16 openings at a time.
#[inline(never)]
pub(crate) fn follow_openings<H: ShortHash<Node = Node> + ?Sized>(
    public: &Public<H>,
    height: u32,
    at: Address,
    leaf: &dyn Fn(usize) -> u32,
    signature: &mut dyn Source,
    roots: &mut [Node],
    scratch: &mut [Node],
) {
    let opening_len = 1 + height as usize;
    let most = (scratch.len() / path_room(height)).min(MAX_PATHS);
    let mut leaves = Address::blanks::<MAX_PATHS>();
    for (group, roots) in roots.chunks_mut(most).enumerate() {
        let count = roots.len();
        let starts = &mut [0; MAX_PATHS][..count];
        let openings = &mut scratch[..count * opening_len];
        signature.read_nodes(public.shape.wots.n, openings);

        // `F` of each secret is its leaf, which takes its place.
        for i in 0..count {
            starts[i] = leaf(group * most + i);
            leaves[i] = at.to(Kind::FewTimeLeaf, 0, starts[i]);
            roots[i] = openings[i * opening_len];
        }
        public.hash.f_chains(&Addresses::listed(&leaves[..count]), 0..1, roots);
        (0..count).for_each(|i| openings[i * opening_len] = roots[i]);

        let paths = Paths { tree: at.to(Kind::FewTimeTree, 0, 0), starts, height: height as usize };
        public.hash.h_paths(&paths, openings);
        roots.copy_from_slice(&openings[..count]);
    }
}
