use sphincs_core::flow::{Desk, Failure, Message};
use sphincs_core::hash::Node;
use sphincs_core::schemes::xmss_mt::XmssMt;
use sphincs_hashes::backend::{Backend, Cpu};
use sphincs_hashes::suites::xmss::{Seeded, digest};

use super::{Facts, Family, nodes};

const fn set(height: u32, layers: u8) -> XmssMt {
    XmssMt { height, layers }
}

/// The SHA-256 sets of RFC 8391, in the order of their identifiers, from 1.
pub(crate) const SETS: [XmssMt; 8] = [
    set(20, 2),
    set(20, 4),
    set(40, 2),
    set(40, 4),
    set(40, 8),
    set(60, 3),
    set(60, 6),
    set(60, 12),
];

/// The four bytes with which the set's public keys start; zeros for the small sets of tests.
pub(crate) fn identifier(set: XmssMt) -> [u8; 4] {
    SETS.iter()
        .position(|&known| known == set)
        .map_or(0, |position| position as u32 + 1)
        .to_be_bytes()
}

impl Family for XmssMt {
    fn facts(&self) -> Facts {
        let signature_len = self.signature_len()..=self.signature_len();
        Facts { seed_len: 96, public_key_len: 68, signature_len, signatures_log2: self.height }
    }

    fn backend(&self, cpu: Cpu) -> Backend {
        Seeded::new(&Node::default()).hasher(cpu).backend()
    }

    fn public_key(&self, seed: &[u8], root: &Node) -> Vec<u8> {
        [&identifier(*self)[..], root, &seed[64..]].concat()
    }

    fn verify(
        &self,
        cpu: Cpu,
        public: &[u8],
        message: &mut dyn Message,
        signature: &[u8],
    ) -> Result<(), Failure> {
        let (root, seeded) = (&nodes(&public[4..])[0], Seeded::new(&nodes(&public[4..])[1]));
        let digest = |index, randomizer: &Node| digest(randomizer, root, index, message);
        XmssMt::verify(
            self,
            &seeded.hasher(cpu),
            root,
            signature,
            digest,
            &mut [Node::default(); Desk::SMALL],
        )
    }
}
