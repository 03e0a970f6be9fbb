//! Each scheme of `sphincs-core` over a counting hash. Its signatures must verify.

use sphincs::params::ParameterSet;
use sphincs_core::gravity::{self, Gravity};
use sphincs_core::slh_dsa::{self, Context, SlhDsa};
use sphincs_core::sphincs256::{self, LAYOUT, Sphincs256};
use sphincs_core::xmss_mt::XmssHash;
use sphincs_core::{Discard, Node, Slice, TreeCache, Workspace};
use sphincs_hashes::gravity::Haraka;
use sphincs_hashes::slh_dsa::{Mode, Shake};
use sphincs_hashes::{Blake, ChaCha, Cpu};

use super::hash::{Counter, Outputs, Tally};
use crate::xmss_chacha::{self, Derived, Hash, Stored};

/// The calls of making a key, and of signing and verifying each of some messages.
#[derive(Clone, Debug)]
pub struct Counted {
    /// Making the key.
    pub keygen: Tally,
    /// Signing.
    pub sign: Vec<Tally>,
    /// Verifying.
    pub verify: Vec<Tally>,
}

impl Counted {
    /// The mean of a `count` in key generation, signing and verifying.
    pub fn means(&self, count: impl Fn(&Tally) -> u64) -> [f64; 3] {
        [&[self.keygen][..], &self.sign, &self.verify]
            .map(|tallies| tallies.iter().map(&count).sum::<u64>() as f64 / tallies.len() as f64)
    }

    /// Starts with what `counter` has seen of key generation, and goes through so many `messages`.
    fn of(
        counter: &Counter,
        messages: u64,
        mut sign: impl FnMut(u64, &mut [Node]) -> Vec<u8>,
        verify: impl Fn(u64, &[u8], &mut [Node]) -> Result<(), sphincs_core::Error>,
    ) -> Self {
        let mut counted = Self { keygen: counter.take(), sign: vec![], verify: vec![] };
        let scratch = &mut scratch();
        for message in 0..messages {
            let signature = sign(message, scratch);
            counted.sign.push(counter.take());
            verify(message, &signature, scratch).expect("counting changes no signature");
            counted.verify.push(counter.take());
        }
        counted
    }
}

fn scratch() -> Vec<Node> {
    vec![Node::default(); Workspace::FAST]
}

/// The `len` bytes that `write` gives.
fn written<T>(
    len: usize,
    scratch: &mut [Node],
    write: impl FnOnce(&mut Workspace) -> Result<T, sphincs_core::Error>,
) -> Vec<u8> {
    let mut bytes = vec![0; len];
    write(&mut Workspace { scratch, sink: &mut &mut bytes[..] }).expect("the lengths fit");
    bytes
}

/// SPHINCS-256 over ChaCha, whose signer keeps no tree.
pub fn sphincs_256(outputs: Outputs, messages: u64) -> Counted {
    let counter = &Counter::new(outputs);
    let hash = counter.over(ChaCha::new());
    let long = counter.over(Blake::new());
    let scheme = Sphincs256::new(&hash, &long);
    let secret = sphincs256::SecretKey::new(&[1; _]);
    let signer = scheme.signer(secret);
    let workspace = &mut Workspace { scratch: &mut scratch(), sink: &mut Discard };
    let root = &signer.build(0, workspace).expect("the lengths fit");
    let sign = |message: u64, scratch: &mut [Node]| {
        let signing = signer.signing(TreeCache::of_root(root));
        written(LAYOUT.signature_len(), scratch, |to| signing.sign(&message.to_le_bytes(), to))
    };
    Counted::of(counter, messages, sign, |message, signature, scratch| {
        scheme.verify(&secret.public_key(root), &message.to_le_bytes(), signature, scratch)
    })
}

/// Gravity-SPHINCS, whose signer has its cache.
pub fn gravity(params: gravity::Params, outputs: Outputs, messages: u64) -> Counted {
    let counter = &Counter::new(outputs);
    let hash = counter.over(Haraka::new());
    let scheme = Gravity::new(params, &hash);
    let signer = scheme.signer(gravity::SecretKey::new(&[1; _]));
    let levels = params.cache_levels();
    let len = size_of::<Node>() * TreeCache::node_count(levels);
    let cache = written(len, &mut scratch(), |to| signer.build(levels, to));
    let top = TreeCache::new(cache.as_chunks().0).expect("it is whole");
    let digest = |message: u64| scheme.digesting().finish_with(&message.to_le_bytes());
    let sign = |message, scratch: &mut [Node]| {
        let lists = &mut vec![Node::default(); params.min_scratch()];
        let prepared = signer.prepare(&digest(message), lists).expect("the lengths fit");
        written(prepared.signature_len(), scratch, |to| prepared.sign(top, to))
    };
    Counted::of(counter, messages, sign, |message, signature, scratch| {
        scheme.verify(&gravity::PublicKey(top.root()), &digest(message), signature, scratch)
    })
}

/// Round-2 SPHINCS+ over robust SHAKE256, whose signer keeps no tree.
pub fn round_2(set: &ParameterSet, outputs: Outputs, messages: u64) -> Counted {
    let [n, h, d, a, k, w] = set.values();
    let params = &slh_dsa::Params { n, h, d, a, k, w };
    let seed = &vec![1; params.seed_len()];
    let secret = slh_dsa::SecretKey::new(params, seed).expect("the length fits");
    let counter = &Counter::new(outputs);
    let shake = Shake::round_2(Mode::Robust, secret.pk_seed(), Cpu::detect());
    let hash = counter.over(shake.expect("the length fits"));
    let scheme = SlhDsa::new(params, &hash).expect("the set is well formed");
    let signer = scheme.signer(secret).expect("the length fits");
    let workspace = &mut Workspace { scratch: &mut scratch(), sink: &mut Discard };
    let root = &signer.build(0, workspace).expect("the lengths fit");
    let sign = |message: u64, scratch: &mut [Node]| {
        let signing = signer.signing(TreeCache::of_root(root), Context::NONE, None);
        written(scheme.signature_len(), scratch, |to| signing.sign(&message.to_le_bytes(), to))
    };
    Counted::of(counter, messages, sign, |message, signature, scratch| {
        let key = &secret.public_key(root);
        scheme.verify(key, Context::NONE, &message.to_le_bytes(), signature, scratch)
    })
}

fn xmss(counter: &Counter, hash: &impl XmssHash, messages: u64) -> Counted {
    let cache = &mut vec![Node::default(); xmss_chacha::SET.cache_len()];
    let root = &xmss_chacha::generate(hash, cache, &mut scratch()).expect("the lengths fit");
    let sign = |index: u64, scratch: &mut [Node]| {
        written(xmss_chacha::SET.signature_len(), scratch, |Workspace { scratch, sink }| {
            xmss_chacha::sign(hash, cache, index, &index.to_le_bytes(), scratch, *sink)
        })
    };
    Counted::of(counter, messages, sign, |index, signature, scratch| {
        xmss_chacha::verify(hash, root, &index.to_le_bytes(), &mut Slice::new(signature), scratch)
    })
}

/// The ChaCha calls beneath the XMSS^MT of "ARMed SPHINCS", with [`Stored`] masks.
pub fn xmss_with_stored_masks(outputs: Outputs, messages: u64) -> Counted {
    let counter = &Counter::new(outputs);
    let masked = Stored(counter.over(ChaCha::new()));
    xmss(counter, &Hash { masked, secrets: counter.over(Blake::new()) }, messages)
}

/// The same with [`Derived`] masks.
pub fn xmss_with_derived_masks(outputs: Outputs, messages: u64) -> Counted {
    let counter = &Counter::new(outputs);
    let masked = Derived(counter.over(ChaCha::new()));
    xmss(counter, &Hash { masked, secrets: counter.over(Blake::new()) }, messages)
}
