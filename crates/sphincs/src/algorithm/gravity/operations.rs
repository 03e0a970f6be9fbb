use sphincs_core::gravity::{Digest, Gravity, Params, PublicKey, SecretKey};
use sphincs_core::slh_dsa::Context;
use sphincs_core::{Claim, Node};
use sphincs_hashes::gravity::Haraka;
use sphincs_hashes::{Backend, Cpu};

use super::set;
use crate::algorithm::family::{
    Facts, Family, Kept, Outcome, Request, Secret, Signed, Stateless, TopTree, settled, sized,
    written,
};
use crate::error::Error;
use crate::message::{Message, Pending};
use crate::runtime::{Nodes, Runtime, Threads};

pub(crate) fn digesting(params: Params, cpu: Cpu) -> Pending<Digest> {
    Pending::after(Gravity::new(params, &Haraka::with_cpu(cpu)).digesting(), Ok)
}

/// All the nodes of the tree over `leaves`, whose number is a power of two.
pub(crate) fn tree_over(params: Params, runtime: &Runtime, leaves: &[Node]) -> Outcome<Vec<Node>> {
    let hash = Haraka::with_cpu(runtime.cpu);
    let mut tree = vec![Node::default(); 2 * leaves.len() - 1];
    Gravity::new(params, &hash).tree_over(leaves, &mut runtime.workers(tree.as_flattened_mut()))?;
    Ok(tree)
}

pub(crate) fn sign_digest(
    params: Params,
    key: Secret,
    redundant: bool,
    digest: &Digest,
) -> Result<Vec<u8>, Error> {
    let hash = Haraka::with_cpu(key.runtime.cpu);
    #[cfg(test)]
    let hash = crate::algorithm::glitch::Glitching(hash);
    let scheme = Gravity::new(params, &hash);
    key.sign(redundant, &mut |store| {
        let signer = scheme.signer(SecretKey::new(sized(key.seed)));
        let lists = &mut *Nodes::new(params.min_scratch());
        let prepared = signer.prepare(digest, lists).map_err(Error::of)?;
        written(key.runtime, prepared.signature_len(), |threads| {
            prepared.sign_with(key.top, store, threads)
        })
    })
}

impl Family for Params {
    fn name(&self) -> String {
        set::name(self)
    }

    fn facts(&self) -> Facts {
        let (fewest, most) = self.octopus_range().into_inner();
        Facts {
            seed_len: 64,
            public_key_len: 32,
            signature_len: self.signature_len(fewest)..=self.signature_len(most),
            signatures_log2: self.signatures_log2(),
        }
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        Haraka::with_cpu(cpu).backend()
    }

    fn public_key(&self, _: &[u8], root: &Node) -> Vec<u8> {
        root.to_vec()
    }

    fn verifying(&self, cpu: Cpu, _: Context, kept: Kept) -> Result<Pending<()>, Error> {
        let params = *self;
        let hash = Haraka::with_cpu(cpu);
        Ok(Pending::after(Gravity::new(params, &hash).digesting(), move |digest| {
            let key = &PublicKey(sized(&kept.public));
            let scratch = &mut *Nodes::new(params.min_scratch());
            let scheme = Gravity::new(params, &hash);
            scheme.verify(key, &digest, &kept.signature, scratch).map_err(Error::of)
        }))
    }

    fn verify_all(&self, cpu: Cpu, _: Context, batch: &[Signed]) -> Vec<Result<(), Error>> {
        let hash = Haraka::with_cpu(cpu);
        let scheme = Gravity::new(*self, &hash);
        let scratch = &mut *Nodes::new(Claim::SCRATCH.max(self.min_scratch()));
        let claims = Vec::from_iter(batch.iter().map(|signed| {
            let digest = scheme.digesting().finish_with(signed.message);
            scheme.claim(&PublicKey(sized(signed.public)), &digest, signed.signature, scratch)
        }));
        settled(&claims, &mut |claims, verdict| scheme.verify_claims(claims, scratch, verdict))
    }
}

impl Stateless for Params {
    fn top_tree(&self) -> TopTree {
        TopTree { height: self.top_height(), cached_levels: self.cache_levels(), is_stored: true }
    }

    fn build(&self, cpu: Cpu, seed: &[u8], threads: &mut Threads) -> Result<Node, Error> {
        let hash = Haraka::with_cpu(cpu);
        let scheme = Gravity::new(*self, &hash);
        let signer = scheme.signer(SecretKey::new(sized(seed)));
        signer.build(self.cache_levels(), threads).map_err(Error::of)
    }

    fn complete(&self, runtime: &Runtime, _: &[u8], lowest: &[Node]) -> Outcome<Vec<Node>> {
        tree_over(*self, runtime, lowest)
    }

    fn sign(
        &self,
        key: Secret,
        request: &Request,
        message: &mut Message,
    ) -> Result<Vec<u8>, Error> {
        let digest = digesting(*self, key.runtime.cpu).finish_with(message)?;
        sign_digest(*self, key, request.redundant, &digest)
    }
}
