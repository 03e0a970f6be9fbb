//! A primitive from outside, beside the built-in ones: its `F` and `H`, and SPHINCS-256 over it.

use sphincs::Runtime;
use sphincs_benches::MANY;
use sphincs_core::sphincs256::{LAYOUT, SecretKey, Sphincs256};
use sphincs_core::{Node, ShortHash, TreeCache, Workspace, conformance};
use sphincs_hashes::Blake;

use crate::primitives;
use crate::signed::Signed;
use crate::suite::{Suite, keep, lazy};

/// What stands in the place of a back end.
const BACKEND: &str = "outside";

/// Adds `hash` to the benchmarks, and so to the report's tables and charts.
pub fn add(suite: &mut Suite, name: &str, hash: impl ShortHash<Node = Node> + Sync + 'static) {
    let hash: &(dyn ShortHash<Node = Node> + Sync) = keep(hash);
    conformance::check(hash).unwrap();
    primitives::add_one(suite, name, BACKEND, hash);

    let algorithm = &format!("sphincs-256-{name}");
    let runtime = keep(Runtime::default());
    let scheme = keep(Sphincs256::new(hash, keep(Blake::new())));
    let secret = SecretKey::new(&[1; SecretKey::LEN]);
    let signer = keep(scheme.signer(secret));
    let generate = move || signer.build(0, &mut runtime.workers(&mut Node::default())).unwrap();
    let sign = move |root: &Node, message: &[u8]| {
        let mut signature = vec![0; LAYOUT.signature_len()];
        let signing = signer.signing(TreeCache::of_root(root));
        signing.sign(message, &mut runtime.workers(&mut signature)).unwrap();
        signature
    };
    let root = lazy(generate);
    let signed = lazy(move || Signed::by(|message| sign(root, message)));
    let mut scratch = vec![Node::default(); Workspace::FAST];
    suite.add(["keygen", algorithm, BACKEND], 1, generate);
    suite.add_using(["sign", algorithm, BACKEND], 1, root, move |root| sign(root, &[0]));
    suite.add_using(["verify", algorithm, BACKEND], MANY, signed, move |signed| {
        let key = &secret.public_key(root);
        signed.verify_each(|message, signature| {
            scheme.verify(key, message, signature, &mut scratch).is_ok()
        })
    });
}
