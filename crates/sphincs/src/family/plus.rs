use sphincs_core::flow::{Failure, Feed, Message, Slice, Workers};
use sphincs_core::hash::{Node, Secrets, node_from};
use sphincs_core::parts::crown::Crown;
use sphincs_core::parts::hypertree::Top;
use sphincs_core::parts::winternitz::MAX_SIDE_BY_SIDE;
use sphincs_core::schemes::slh_dsa::{Revision, SlhDsa};
use sphincs_hashes::backend::{Backend, Cpu};

use super::{Facts, Family, Stateless};
use crate::algorithm::PlusSet;
use crate::options::Randomness;
use crate::{Error, Options, Runtime, seed};

/// A loaded key keeps at most this many levels of its top tree below the root: 256 KiB.
const MAX_CROWN_LEVELS: u32 = 12;

impl PlusSet {
    fn with_verifier<R>(
        &self,
        cpu: Cpu,
        public: &[u8],
        side_by_side: usize,
        work: impl FnOnce(&SlhDsa, &Node, &mut [Node]) -> R,
    ) -> R {
        let (params, (public_seed, root)) = (self.params, public.split_at(self.params.node_len()));
        let for_fors = (params.k + 16 * (params.a + 3)) as usize;
        let mut scratch =
            vec![Node::default(); for_fors.max((side_by_side + 2) * params.winternitz().chains())];
        self.variant.with_suite(cpu, public_seed, |suite| {
            work(&SlhDsa::new(suite, params, self.variant.revision), &node_from(root), &mut scratch)
        })
    }

    /// A seed is `SK.seed`, `SK.prf` and `PK.seed`.
    fn with_signer<R>(
        &self,
        cpu: Cpu,
        seed: &[u8],
        work: impl FnOnce(&SlhDsa, &dyn Secrets) -> R,
    ) -> R {
        let n = self.params.node_len();
        self.variant.with_suite(cpu, &seed[2 * n..], |suite| {
            let scheme = SlhDsa::new(suite, self.params, self.variant.revision);
            self.variant.with_secrets(cpu, suite, &seed[..n], |secrets| work(&scheme, secrets))
        })
    }
}

impl Family for PlusSet {
    fn facts(&self) -> Facts {
        let (n, len) = (self.params.node_len(), self.params.layout().signature_len());
        Facts {
            seed_len: 3 * n,
            public_key_len: 2 * n,
            signature_len: len..=len,
            signatures_log2: self.signatures_log2,
        }
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        self.variant.backend(cpu)
    }

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8> {
        let n = self.params.node_len();
        [&seed[2 * n..], &root[..n]].concat()
    }

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<(), Failure> {
        self.with_verifier(cpu, public, 1, |scheme, root, scratch| {
            scheme.verify(root, message, &mut Slice::new(signature), scratch)
        })
    }

    fn verify_many(
        &self,
        cpu: Cpu,
        public: &[u8],
        prefix: &[u8],
        signed: &[(&[u8], &[u8])],
    ) -> Vec<Result<(), Failure>> {
        let mut verdicts = Vec::with_capacity(signed.len());
        let signed = signed.iter().map(|&(message, signature)| {
            let message = Feed::new(move |absorb| {
                [prefix, message].into_iter().for_each(absorb);
                Ok(())
            });
            (message, signature)
        });
        self.with_verifier(cpu, public, MAX_SIDE_BY_SIDE, |scheme, root, scratch| {
            scheme.verify_many(root, signed, scratch, |verdict| verdicts.push(verdict));
        });
        verdicts
    }
}

impl Stateless for PlusSet {
    fn crown(&self) -> Crown {
        let height = self.params.tree_height();
        Crown { base: height.saturating_sub(MAX_CROWN_LEVELS), height }
    }

    fn build(&self, cpu: Cpu, seed: &[u8], workers: &mut dyn Workers) -> Node {
        self.with_signer(cpu, seed, |scheme, secrets| {
            scheme.hypertree(secrets).root(self.crown(), workers)
        })
    }

    fn sign(
        &self,
        runtime: &Runtime,
        seed: &[u8],
        top: Top,
        options: &Options,
        message: &mut dyn Message,
    ) -> Result<Vec<u8>, Error> {
        let n = self.params.node_len();
        let opt_rand = &mut Node::default()[..n];
        match options.randomness {
            Randomness::System => seed::random(opt_rand)?,
            Randomness::Given(bytes) => {
                opt_rand.iter_mut().zip(bytes).for_each(|(to, byte)| *to = *byte)
            }
            Randomness::None if self.variant.revision == Revision::Fips205 => {
                opt_rand.copy_from_slice(&seed[2 * n..])
            }
            Randomness::None => {}
        }
        self.with_signer(runtime.cpu, seed, |scheme, secrets| {
            #[cfg(test)]
            let secrets = &crate::fault::tests::Glitching(secrets);
            options.confirmed(|| {
                super::signature(runtime, self.params.layout().signature_len(), |workers| {
                    scheme.sign(secrets, (&seed[n..2 * n], opt_rand), top, message, workers)
                })
            })
        })
    }
}
