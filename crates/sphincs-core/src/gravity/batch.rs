use super::scheme::{Digest, Gravity, GravityHash, PublicKey};
use crate::error::Error;
use crate::flow::{Sink, Workers, Workspace};
use crate::hash::{Address, Kind, Node, node_from};
use crate::parts::auth_path::AuthPath;
use crate::parts::merkle::{Batch, Collect, Leaves, Position, Tree};
use crate::parts::tree_cache::{CachedLevels, TreeCache};

/// Bytes before the path.
const HEADER_LEN: usize = 8;

/// The tree of a batch, in which one signature covers many messages.
///
/// The messages' digests are its leaves, and the signed digest binds its root to their number. Each
/// message's signature is a *prefix* (that number, its position and its path), and then the shared
/// signature.
#[derive(Clone, Copy, Debug)]
pub struct BatchTree<'a> {
    count: u32,
    nodes: TreeCache<'a>,
}

impl<'a> BatchTree<'a> {
    /// The height of the tree over `count` messages. Leaves beyond them repeat the first.
    pub fn height(count: u32) -> u32 {
        u64::from(count).next_power_of_two().ilog2()
    }

    /// Bytes in a prefix.
    pub fn prefix_len(count: u32) -> usize {
        HEADER_LEN + 32 * Self::height(count) as usize
    }

    /// Views the `nodes` that [`Gravity::tree_over`] wrote for `count` messages.
    pub fn new(count: u32, nodes: &'a [Node]) -> Result<Self, Error> {
        let nodes = TreeCache::new(nodes)?;
        Error::check_len(count > 0 && nodes.levels() == Self::height(count))?;
        Ok(Self { count, nodes })
    }

    /// Writes the prefix of the message at `index`.
    pub fn put_prefix(&self, index: u32, sink: &mut dyn Sink) -> Result<(), Error> {
        Error::check_len(index < self.count && sink.fits(Self::prefix_len(self.count)))?;
        sink.put(0, &self.count.to_be_bytes());
        sink.put(4, &index.to_be_bytes());
        let height = self.nodes.levels();
        self.nodes
            .put_path(&AuthPath { leaf: index, height, node_len: 32, offset: HEADER_LEN }, sink);
        Ok(())
    }
}

/// Leaves that are already known.
impl<H: GravityHash + ?Sized> Leaves<Gravity<'_, H>> for &[Node] {
    type Hash = H;
    const GRAIN: u32 = 10;

    fn hash<'s>(scheme: &'s Gravity<H>) -> &'s H {
        scheme.hash
    }

    fn fill(&self, _: &Gravity<H>, batch: Batch, _: &dyn Collect, workspace: &mut Workspace) {
        let leaves = &self[batch.first as usize..][..1 << batch.bits];
        workspace.scratch[..leaves.len()].copy_from_slice(leaves);
    }
}

impl<H: GravityHash + ?Sized> Gravity<'_, H> {
    /// Writes the whole [`TreeCache`] over `leaves`, whose number is a power of two, and returns its
    /// root. They are a batch's messages, or the lowest level of a key's cache.
    pub fn tree_over(
        &self,
        leaves: &[Node],
        workers: &mut dyn Workers<Self>,
    ) -> Result<Node, Error> {
        Error::check_len(leaves.len().is_power_of_two() && leaves.len() <= 1 << 30)?;
        let height = leaves.len().ilog2();
        let collect = CachedLevels { levels: height, height };
        workers.workspace().check(1 + height as usize, collect.byte_len()?)?;
        let at = Address { kind: Kind::Tree, ..Address::default() };
        let root = Position { level: height, index: 0 };
        Ok(Tree { at, root, leaves, collect }.build(self, workers))
    }

    /// The digest that is signed for a batch.
    pub fn batch_digest(&self, tree: &BatchTree) -> Digest {
        self.bind(tree.count, tree.nodes.root())
    }

    fn bind(&self, count: u32, root: &Node) -> Digest {
        let mut tag = node_from(b"gravity-sphincs batch v1");
        tag[24..].copy_from_slice(&u64::from(count).to_be_bytes());
        Digest(self.join(&tag, root))
    }

    /// Checks the `signature` that the message of `digest` got as part of a batch.
    pub fn verify_batched(
        &self,
        key: &PublicKey,
        digest: &Digest,
        signature: &[u8],
        scratch: &mut [Node],
    ) -> Result<(), Error> {
        let [count, index, ..] = *signature.as_chunks().0 else {
            return Err(Error::InvalidSignature);
        };
        let [count, index] = [count, index].map(u32::from_be_bytes);
        let split = signature.split_at_checked(BatchTree::prefix_len(count));
        let (prefix, shared) = split.filter(|_| index < count).ok_or(Error::InvalidSignature)?;
        let siblings = prefix[HEADER_LEN..].as_chunks().0;
        let root = self.climb(digest.0, index, BatchTree::height(count), |i| siblings[i as usize]);
        self.verify(key, &self.bind(count, &root), shared, scratch)
    }
}
