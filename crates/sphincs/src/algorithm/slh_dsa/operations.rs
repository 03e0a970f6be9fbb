use sphincs_core::slh_dsa::{Context, PublicKey, SecretKey, SlhDsa, SlhDsaHash};
use sphincs_core::{Node, Slice};
use sphincs_hashes::{Backend, Cpu};

use super::set::SlhSet;
use crate::algorithm::family::{
    Facts, Family, Request, Secret, Stateless, TopTree, sign_in_two_passes,
};
use crate::algorithm::redundant::confirmed;
use crate::error::Error;
use crate::message::Message;
use crate::runtime::Threads;

/// A loaded key keeps at most this many levels of its top tree below the root: 256 KiB.
const MAX_CACHED_LEVELS: u32 = 12;

const CHECKED: &str = "the set and its key's length were checked";

/// Evaluates `$body` with `$hash` as the set's functions under `$pk_seed`. It is compiled for each
/// of their types.
macro_rules! for_hash {
    ($set:expr, $pk_seed:expr, $cpu:expr, $hash:ident => $body:expr) => {{
        use sphincs_hashes::slh_dsa as hashes;

        use crate::algorithm::slh_dsa::operations::Function;

        let suite = $set.suite;
        match suite.function {
            Function::Sha2 => for_hash!(@make hashes::Sha2, suite, $pk_seed, $cpu, $hash => $body),
            Function::Shake => for_hash!(@make hashes::Shake, suite, $pk_seed, $cpu, $hash => $body),
            #[cfg(feature = "sphincs-plus")]
            Function::Haraka => {
                let $hash = hashes::Haraka::round_2(suite.mode(), $pk_seed, $cpu);
                let $hash = $hash.expect("a seed has the length of a node");
                $body
            }
        }
    }};
    (@make $type:ty, $suite:ident, $pk_seed:expr, $cpu:expr, $hash:ident => $body:expr) => {{
        let $hash = match $suite.revision {
            #[cfg(feature = "sphincs-plus")]
            sphincs_core::slh_dsa::Revision::Round2 => <$type>::round_2($suite.mode(), $pk_seed, $cpu),
            _ => <$type>::with_cpu($pk_seed, $cpu),
        };
        let $hash = $hash.expect("a seed has the length of a node");
        $body
    }};
}
#[cfg(feature = "sphincs-plus")]
pub(crate) use for_hash;

pub(crate) use super::set::Function;

impl SlhSet {
    fn scheme<'h, H: SlhDsaHash>(&self, hash: &'h H) -> SlhDsa<'h, H> {
        SlhDsa::new(&self.params, hash).expect(CHECKED)
    }
}

impl Family for SlhSet {
    fn name(&self) -> String {
        SlhSet::name(self)
    }

    fn facts(&self) -> Facts {
        let len = self.params.layout().signature_len();
        Facts {
            seed_len: self.params.seed_len(),
            public_key_len: self.params.public_key_len(),
            signature_len: len..=len,
            signatures_log2: self.signatures_log2,
        }
    }

    fn passes(&self) -> u64 {
        2
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        for_hash!(self, &[0; 16], cpu, hash => hash.backend())
    }

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8> {
        SecretKey::new(&self.params, seed).expect(CHECKED).public_key(root).parts().concat()
    }

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        context: Context,
        message: &mut Message,
        signature: &[u8],
    ) -> Result<(), Error> {
        let key = &PublicKey::new(&self.params, public).expect(CHECKED);
        let source = &mut Slice::new(signature);
        for_hash!(self, key.pk_seed(), cpu, hash => {
            let scheme = self.scheme(&hash);
            let digest = message.digest(scheme.digesting(key, context, source))?;
            let scratch = &mut vec![Node::default(); scheme.verify_scratch_len(1)];
            scheme.verify_digest(key, &digest, source, scratch).map_err(Error::of)
        })
    }

    fn verify_many(
        &self,
        cpu: Cpu,
        public: &[u8],
        context: Context,
        signed: &[(&[u8], &[u8])],
    ) -> Vec<Result<(), Error>> {
        let key = &PublicKey::new(&self.params, public).expect(CHECKED);
        let mut verdicts = Vec::with_capacity(signed.len());
        let verdict = |verdict: Result<(), _>| verdicts.push(verdict.map_err(Error::of));
        for_hash!(self, key.pk_seed(), cpu, hash => {
            let scheme = self.scheme(&hash);
            let scratch = &mut vec![Node::default(); scheme.verify_scratch_len(signed.len())];
            scheme.verify_many(key, context, signed, scratch, verdict).expect(CHECKED)
        });
        verdicts
    }
}

impl Stateless for SlhSet {
    fn top_tree(&self) -> TopTree {
        let height = self.params.tree_height();
        TopTree { height, cached_levels: height.min(MAX_CACHED_LEVELS), is_stored: false }
    }

    fn build(&self, cpu: Cpu, seed: &[u8], threads: &mut Threads) -> Result<Node, Error> {
        let key = SecretKey::new(&self.params, seed).expect(CHECKED);
        let levels = self.top_tree().cached_levels;
        for_hash!(self, key.pk_seed(), cpu, hash => {
            self.scheme(&hash).signer(key).expect(CHECKED).build(levels, threads).map_err(Error::of)
        })
    }

    fn sign(
        &self,
        key: Secret,
        request: &Request,
        message: &mut Message,
    ) -> Result<Vec<u8>, Error> {
        let seeds = SecretKey::new(&self.params, key.seed).expect(CHECKED);
        for_hash!(self, seeds.pk_seed(), key.runtime.cpu, hash => {
            #[cfg(test)]
            let hash = crate::algorithm::glitch::Glitching(hash);
            let scheme = self.scheme(&hash);
            let signer = scheme.signer(seeds).expect(CHECKED);
            confirmed(request.redundant, &mut || {
                let signing = signer.signing(key.top, request.context, request.randomness.as_ref());
                sign_in_two_passes(signing, message, key.runtime, scheme.signature_len())
            })
        })
    }
}
