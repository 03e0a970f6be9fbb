use sphincs_core::slh_dsa::Context;
use sphincs_core::xmss_mt::{Params, PublicKey, SecretKey, XmssMt};
use sphincs_core::{Claim, Node, Slice, Workspace};
use sphincs_hashes::xmss_mt::Sha256;
use sphincs_hashes::{Backend, Cpu};

use super::family::{Facts, Family, Kept, Signed, settled, sized};
use crate::error::Error;
use crate::message::Pending;
use crate::runtime::Nodes;

const CHECKED: &str = "the identifier was checked";

impl Family for Params {
    fn name(&self) -> String {
        format!("xmssmt-sha2-{}-{}-256", self.height(), self.layers())
    }

    fn facts(&self) -> Facts {
        let signature_len = self.signature_len()..=self.signature_len();
        Facts { seed_len: 96, public_key_len: 68, signature_len, signatures_log2: self.height() }
    }

    fn is_stateful(&self) -> bool {
        true
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        Sha256::with_cpu(&Node::default(), cpu).backend()
    }

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8> {
        SecretKey::new(sized(seed)).public_key(self, root).parts().concat()
    }

    fn owns(&self, public: &[u8]) -> bool {
        PublicKey::new(self, sized(public)).is_some()
    }

    fn verifying(&self, cpu: Cpu, _: Context, kept: Kept) -> Result<Pending<()>, Error> {
        let set = *self;
        let key = &PublicKey::new(&set, sized(&kept.public)).expect(CHECKED);
        let hash = Sha256::with_cpu(key.pub_seed(), cpu);
        let source = &mut Slice::new(&kept.signature);
        let digesting = XmssMt::new(set, &hash).digesting(key, source).map_err(Error::of)?;
        let unread = source.rest().len();
        Ok(Pending::after(digesting, move |digest| {
            let key = &PublicKey::new(&set, sized(&kept.public)).expect(CHECKED);
            let scratch = &mut *Nodes::new(Workspace::SMALL);
            let scheme = XmssMt::new(set, &hash);
            scheme.verify_digest(key, &digest, &mut kept.rest(unread), scratch).map_err(Error::of)
        }))
    }

    fn verify_all(&self, cpu: Cpu, _: Context, batch: &[Signed]) -> Vec<Result<(), Error>> {
        let keyed = Vec::from_iter(batch.iter().map(|signed| {
            let key = PublicKey::new(self, sized(signed.public)).expect(CHECKED);
            (key, Sha256::with_cpu(key.pub_seed(), cpu))
        }));
        let claims = Vec::from_iter(batch.iter().zip(&keyed).map(|(signed, (key, hash))| {
            let scheme = XmssMt::new(*self, hash);
            let mut source = Slice::new(signed.signature);
            let digest = scheme.digesting(key, &mut source)?.finish_with(signed.message);
            Ok(scheme.claim(key, &digest, source))
        }));
        let Some((_, hash)) = keyed.first() else { return Vec::new() };
        let scheme = XmssMt::new(*self, hash);
        let scratch = &mut *Nodes::new(Claim::SCRATCH);
        settled(&claims, &mut |claims, verdict| scheme.verify_claims(claims, scratch, verdict))
    }
}
