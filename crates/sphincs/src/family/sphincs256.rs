use sphincs_core::flow::{Failure, Message, Slice, Workers};
use sphincs_core::hash::Node;
use sphincs_core::parts::crown::Crown;
use sphincs_core::parts::hypertree::Top;
use sphincs_core::schemes::sphincs256::{
    LAYOUT, MASKS, PUBLIC_KEY_LEN, SECRET_KEY_LEN, SHAPE, Sphincs256,
};
use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::sphincs256::{ChaChaSecrets, Primitive, blake512};

use super::{Facts, Family, Stateless, nodes};
use crate::{Error, Options, Runtime};

/// HORST's 64 level-10 nodes, and 16 of its openings with room to climb.
const VERIFY_SCRATCH: usize = 64 + 16 * 13;

fn with_scheme<R>(
    primitive: Primitive,
    cpu: Cpu,
    masks: &[u8],
    work: impl FnOnce(&Sphincs256) -> R,
) -> R {
    let masks = &nodes(masks)[..MASKS];
    work(&Sphincs256 { lanes: &primitive.hasher(cpu, masks), masks, long_hash: blake512 })
}

impl Family for Primitive {
    fn facts(&self) -> Facts {
        let signature_len = LAYOUT.signature_len()..=LAYOUT.signature_len();
        Facts {
            seed_len: SECRET_KEY_LEN,
            public_key_len: PUBLIC_KEY_LEN,
            signature_len,
            signatures_log2: 50,
        }
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        self.hasher(cpu, &[]).backend()
    }

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8> {
        [nodes(seed)[1..=MASKS].as_flattened(), root].concat()
    }

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<(), Failure> {
        let scratch = &mut [Node::default(); VERIFY_SCRATCH];
        with_scheme(*self, cpu, public, |scheme| {
            scheme.verify(&nodes(public)[MASKS], message, &mut Slice::new(signature), scratch)
        })
    }
}

impl Stateless for Primitive {
    fn crown(&self) -> Crown {
        Crown { base: 0, height: SHAPE.top_height }
    }

    fn build(&self, cpu: Cpu, seed: &[u8], workers: &mut dyn Workers) -> Node {
        let secrets = ChaChaSecrets::new(cpu, &nodes(seed)[0]);
        with_scheme(*self, cpu, &seed[32..], |scheme| {
            scheme.hypertree(&secrets).root(self.crown(), workers)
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
        let secrets = &ChaChaSecrets::new(runtime.cpu, &nodes(seed)[0]);
        #[cfg(test)]
        let secrets = &crate::fault::tests::Glitching(secrets);
        let prf_key = &nodes(seed)[1 + MASKS];
        with_scheme(*self, runtime.cpu, &seed[32..], |scheme| {
            options.confirmed(|| {
                super::signature(runtime, LAYOUT.signature_len(), |workers| {
                    scheme.sign(secrets, prf_key, top, message, workers)
                })
            })
        })
    }
}
