//! SLH-DSA's internal interface (FIPS 205, section 9), and round-2 SPHINCS+, which differs in its
//! hash functions and in the order of the FORS indices.

use crate::flow::tagged::Layout;
use crate::flow::{Failure, Message, Slice, Source, Workers, two_passes};
use crate::hash::{Address, Lanes, Node, Secrets};
use crate::params::{MAX_DIGEST_LEN, Params};
use crate::parts::BitOrder;
use crate::parts::fors::Fors;
use crate::parts::hypertree::{Hypertree, Top};
use crate::parts::winternitz::MAX_SIDE_BY_SIDE;

/// Which version of the scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Revision {
    /// SLH-DSA.
    Fips205,
    /// SPHINCS+ as submitted to the second round of NIST's process.
    Round2,
}

/// A suite's hash functions under one public seed.
pub trait Suite: Lanes {
    /// `PRF_msg`.
    fn randomize(
        &self,
        prf_key: &[u8],
        opt_rand: &[u8],
        message: &mut dyn Message,
    ) -> Result<Node, Failure>;

    /// `H_msg`, filling `digest`.
    fn digest(
        &self,
        randomizer: &[u8],
        root: &[u8],
        message: &mut dyn Message,
        digest: &mut [u8],
    ) -> Result<(), Failure>;
}

/// The scheme under one public seed.
pub struct SlhDsa<'a> {
    suite: &'a dyn Suite,
    params: Params,
    layout: Layout,
    fors: Fors,
}

impl<'a> SlhDsa<'a> {
    /// The scheme with valid `params`.
    pub fn new(suite: &'a dyn Suite, params: Params, revision: Revision) -> Self {
        let order = match revision {
            Revision::Fips205 => BitOrder::HighFirst,
            Revision::Round2 => BitOrder::LowFirst,
        };
        Self { suite, params, layout: params.layout(), fors: Fors { order, ..params.fors() } }
    }

    /// The hypertree under these secrets.
    pub fn hypertree<'s>(&'s self, secrets: &'s dyn Secrets) -> Hypertree<'s> {
        Hypertree { shape: &self.layout.hypertree, lanes: self.suite, secrets }
    }

    /// Digests `message` into `digest`, which starts with what FORS signs, and returns the address
    /// of the key that signs it.
    fn select(
        &self,
        randomizer: &Node,
        root: &Node,
        message: &mut dyn Message,
        digest: &mut [u8; MAX_DIGEST_LEN],
    ) -> Result<Address, Failure> {
        let (n, [fors_len, tree_len, leaf_len]) =
            (self.params.node_len(), self.params.digest_parts());
        let digest = &mut digest[..fors_len + tree_len + leaf_len];
        self.suite.digest(&randomizer[..n], &root[..n], message, digest)?;
        let low_bits = |bytes: &[u8], bits: u32| {
            bytes.iter().fold(0, |number, &byte| number << 8 | u128::from(byte)) & ((1 << bits) - 1)
        };
        let (tree, leaf) = digest[fors_len..].split_at(tree_len);
        Ok(Address {
            tree: low_bits(tree, self.params.tree_index_bits()) as u64,
            key: low_bits(leaf, self.params.tree_height()) as u32,
            ..Address::default()
        })
    }

    /// Signs `message` (algorithm 19). Nothing is written unless both passes over it agree.
    pub fn sign(
        &self,
        secrets: &dyn Secrets,
        (prf_key, opt_rand): (&[u8], &[u8]),
        top: Top,
        message: &mut dyn Message,
        workers: &mut dyn Workers,
    ) -> Result<(), Failure> {
        let randomize = |message: &mut dyn Message| {
            let mut randomizer = self.suite.randomize(prf_key, opt_rand, message)?;
            self.suite.declassify(&mut randomizer);
            Ok(randomizer)
        };
        let (mut key, mut digest) = (Address::default(), [0; MAX_DIGEST_LEN]);
        let randomizer = two_passes(message, randomize, |randomizer, message| {
            self.select(randomizer, top.root(), message, &mut digest).map(|selected| key = selected)
        })?;

        let n = self.params.node_len();
        workers.desk().sink.put(0, &randomizer[..n]);
        let node = self.fors.sign(self.suite, secrets, key, &digest, n, workers);
        self.hypertree(secrets).sign(key, node, top, self.layout.hypertree_offset(), workers)
    }

    /// Reads a signature up to its hypertree part. Returns the key that should sign there, and what.
    fn recover_fors_key(
        &self,
        root: &Node,
        message: &mut dyn Message,
        source: &mut dyn Source,
        scratch: &mut [Node],
    ) -> Result<(Address, Node), Failure> {
        let (mut randomizer, mut digest) = (Node::default(), [0; MAX_DIGEST_LEN]);
        source.read(&mut randomizer[..self.params.node_len()]);
        let key = self.select(&randomizer, root, message, &mut digest)?;
        Ok((key, self.fors.recover_key(self.suite, key, &digest, source, scratch)))
    }

    /// Checks the signature in `source` (algorithm 20).
    pub fn verify(
        &self,
        root: &Node,
        message: &mut dyn Message,
        source: &mut impl Source,
        scratch: &mut [Node],
    ) -> Result<(), Failure> {
        let (key, node) = self.recover_fors_key(root, message, source, scratch)?;
        self.layout.hypertree.verify(self.suite, key, node, root, source, scratch)
    }

    /// Checks messages against their signatures side by side, which fills the lanes in the parts
    /// where one signature has a single hash to do. `verdict` gets the results in order.
    pub fn verify_many<'s, M: Message>(
        &self,
        root: &Node,
        mut signed: impl ExactSizeIterator<Item = (M, &'s [u8])>,
        scratch: &mut [Node],
        mut verdict: impl FnMut(Result<(), Failure>),
    ) {
        let shape = &self.layout.hypertree;
        let room = (scratch.len() / shape.winternitz.chains())
            .saturating_sub(2)
            .clamp(1, MAX_SIDE_BY_SIDE);
        while let Some(bits) = signed.len().min(room).checked_ilog2() {
            let count = 1 << bits;
            let sources = &mut [Slice::new(&[]); MAX_SIDE_BY_SIDE][..count];
            let keys = &mut Address::blanks::<MAX_SIDE_BY_SIDE>()[..count];
            let nodes = &mut [Node::default(); MAX_SIDE_BY_SIDE][..count];
            let mut read = [Ok(()); MAX_SIDE_BY_SIDE];
            for (i, (mut message, signature)) in signed.by_ref().take(count).enumerate() {
                sources[i] = Slice::new(signature);
                let recovered = self.recover_fors_key(root, &mut message, &mut sources[i], scratch);
                read[i] = recovered.map(|recovered| (keys[i], nodes[i]) = recovered);
            }
            shape.recover_roots(self.suite, keys, nodes, sources, scratch);
            for i in 0..count {
                verdict(read[i].and_then(|()| shape.accept(&nodes[i], root, &mut sources[i])));
            }
        }
    }
}
