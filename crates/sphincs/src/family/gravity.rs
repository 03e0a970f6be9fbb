use sphincs_core::flow::{Failure, Message, Workers};
use sphincs_core::hash::Node;
use sphincs_core::parts::crown::Crown;
use sphincs_core::parts::hypertree::{Hypertree, Top};
use sphincs_core::schemes::gravity::{Gravity, Instance, VERIFY_SCRATCH};
use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::gravity::{CounterSecrets, hasher, keystream};

use super::{Facts, Family, Stateless, nodes};
use crate::{Error, Options, Runtime, prehash};

pub(crate) const INSTANCES: [(&str, Instance); 3] = [
    ("s", Instance { revealed: 24, layers: 1, cache_height: 10, signatures_log2: 10 }),
    ("m", Instance { revealed: 32, layers: 7, cache_height: 15, signatures_log2: 50 }),
    ("l", Instance { revealed: 28, layers: 10, cache_height: 14, signatures_log2: 64 }),
];

pub(crate) fn name(instance: Instance) -> &'static str {
    INSTANCES.iter().find(|row| row.1 == instance).map_or("", |row| row.0)
}

pub(crate) fn with_scheme<R>(instance: Instance, cpu: Cpu, work: impl FnOnce(&Gravity) -> R) -> R {
    work(&Gravity { instance, lanes: &hasher(cpu), keystream })
}

/// A message enters the scheme only as its SHA-256.
pub(crate) fn digest(message: &mut dyn Message) -> Result<Node, Failure> {
    let mut digest = Node::default();
    prehash::fixed::<sha2::Sha256>(message, &mut digest)?;
    Ok(digest)
}

/// All the nodes of the tree over `leaves`, whose number is a power of two.
pub(crate) fn tree_over(instance: Instance, runtime: &Runtime, leaves: &[Node]) -> Vec<Node> {
    let mut tree = vec![Node::default(); 2 * leaves.len() - 1];
    with_scheme(instance, runtime.cpu, |scheme| {
        runtime.work(tree.as_flattened_mut(), None, |workers| scheme.tree_over(leaves, workers));
    });
    tree
}

/// Never to be offered to callers: whoever can have a chosen digest signed gets a batch signed.
pub(crate) fn sign_digest(
    instance: Instance,
    runtime: &Runtime,
    seed: &[u8],
    cache: &[Node],
    digest: &Node,
) -> Result<Vec<u8>, Error> {
    let secrets = &CounterSecrets::new(runtime.cpu, &nodes(seed)[0], instance.layers);
    #[cfg(test)]
    let secrets = &crate::fault::tests::Glitching(secrets);
    with_scheme(instance, runtime.cpu, |scheme| {
        let selection = scheme.prepare(&nodes(seed)[1], digest);
        super::signature(runtime, scheme.signature_len(&selection), |workers| {
            scheme.sign(secrets, cache, &selection, workers)
        })
    })
}

impl Family for Instance {
    fn facts(&self) -> Facts {
        let (fewest, most) = self.octopus_range().into_inner();
        let signature_len = self.signature_len(fewest)..=self.signature_len(most);
        Facts {
            seed_len: 64,
            public_key_len: 32,
            signature_len,
            signatures_log2: self.signatures_log2,
        }
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        hasher(cpu).backend()
    }

    fn public_key(&self, _: &[u8], root: &Node) -> Vec<u8> {
        root.to_vec()
    }

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<(), Failure> {
        let (digest, scratch) = (digest(message)?, &mut [Node::default(); VERIFY_SCRATCH]);
        with_scheme(*self, cpu, |scheme| {
            scheme.verify(&nodes(public)[0], &digest, signature, scratch)
        })
    }
}

impl Stateless for Instance {
    fn crown(&self) -> Crown {
        Instance::crown(self)
    }

    fn build(&self, cpu: Cpu, seed: &[u8], workers: &mut dyn Workers) -> Node {
        let secrets = &CounterSecrets::new(cpu, &nodes(seed)[0], self.layers);
        Hypertree { shape: &self.shape(), lanes: &hasher(cpu), secrets }.root(self.crown(), workers)
    }

    fn sign(
        &self,
        runtime: &Runtime,
        seed: &[u8],
        top: Top,
        options: &Options,
        message: &mut dyn Message,
    ) -> Result<Vec<u8>, Error> {
        let Top::Crown(_, cache) = top else { unreachable!("a Gravity key always has its cache") };
        let digest = digest(message).map_err(Error::failure)?;
        options.confirmed(|| sign_digest(*self, runtime, seed, cache, &digest))
    }
}
