//! The XMSS^MT of "ARMed SPHINCS", for benchmarks only: two layers of height 10 and BDS with k = 6,
//! over the hashes of `sphincs-256-chacha`. Its key is fixed and public.
//!
//! The Cortex-M3 firmware includes this file too, so it needs no `std`.

use sphincs_core::flow::{Desk, Failure, Sink};
use sphincs_core::hash::{Node, Places, Secrets, node_from};
use sphincs_core::parts::hypertree::Hypertree;
use sphincs_core::schemes::xmss_mt::XmssMt;
use sphincs_hashes::backend::Cpu;
use sphincs_hashes::suites::sphincs256::{ChaChaSecrets, Primitive, blake512};

/// The parameters.
pub const SET: XmssMt = XmssMt { height: 20, layers: 2 };

/// Two masks for each of the L-tree's 7 levels and a tree's 10.
static MASKS: [Node; 34] = [[0x5a; 32]; 34];
const SEED: Node = [1; 32];

/// SPHINCS-256 seeds trees of 32 keys, so a tree of 1,024 counts as 32 of them.
struct WideTrees(ChaChaSecrets<'static>);

impl Secrets for WideTrees {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        let mut at = *at;
        (at.first.tree, at.first.key) =
            (at.first.tree << 5 | u64::from(at.first.key >> 5), at.first.key % 32);
        self.0.fill(&at, table);
    }
}

fn with_hypertree<R>(work: impl FnOnce(&Hypertree) -> R) -> R {
    let (lanes, secrets) = (
        &Primitive::ChaCha.hasher(Cpu::detect(), &MASKS),
        &WideTrees(ChaChaSecrets::new(Cpu::detect(), &SEED)),
    );
    work(&Hypertree { shape: &SET.shape(), lanes, secrets })
}

fn hash(parts: [&[u8]; 2]) -> Node {
    let digest = blake512(&mut sphincs_core::flow::Prefixed(&parts[..1], &mut { parts[1] }));
    node_from(&digest.unwrap_or([0; 64])[..32])
}

/// Fills `cache` for index 0, and returns the root.
pub fn generate(cache: &mut [Node], scratch: &mut [Node]) -> Node {
    let root = with_hypertree(|tree| {
        SET.build(tree, 0, &mut Desk { scratch, sink: &mut cache.as_flattened_mut() })
    });
    SET.begin(cache);
    root
}

/// Signs at `index`, and moves `cache` on.
pub fn sign(
    cache: &mut [Node],
    index: u64,
    message: &[u8],
    scratch: &mut [Node],
    sink: &mut dyn Sink,
) {
    let randomizer = hash([&SEED, &index.to_be_bytes()]);
    let digest = hash([&randomizer, message]);
    with_hypertree(|tree| {
        SET.sign(tree, cache, index, &randomizer, digest, &mut Desk { scratch, sink });
        SET.advance(tree, cache, index, scratch);
    });
}

/// Checks a signature.
pub fn verify(
    root: &Node,
    message: &[u8],
    signature: &[u8],
    scratch: &mut [Node],
) -> Result<(), Failure> {
    with_hypertree(|tree| {
        SET.verify(
            tree.lanes,
            root,
            signature,
            |_, randomizer| Ok(hash([randomizer, message])),
            scratch,
        )
    })
}
