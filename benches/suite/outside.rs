//! A primitive from outside, beside the built-in ones: its `F` and `H`, and SPHINCS-256 over it.

use std::cell::LazyCell;

use criterion::Criterion;
use sphincs::Runtime;
use sphincs_core::sphincs256::{LAYOUT, SecretKey, Sphincs256};
use sphincs_core::{Node, ShortHash, TreeCache, Workspace, conformance};
use sphincs_hashes::Blake;

use crate::primitives;
use crate::timing::bench;

/// What stands in the place of a back end.
const BACKEND: &str = "outside";

/// Adds `hash` to the benchmarks, and so to the report's tables and charts.
pub fn run(criterion: &mut Criterion, name: &str, hash: &(dyn ShortHash<Node = Node> + Sync)) {
    conformance::check(hash).unwrap();
    primitives::time(criterion, name, BACKEND, hash);

    let algorithm = &format!("sphincs-256-{name}");
    let runtime = &Runtime::default();
    let blake = Blake::new();
    let scheme = Sphincs256::new(hash, &blake);
    let secret = SecretKey::new(&[1; SecretKey::LEN]);
    let signer = scheme.signer(secret);
    let generate = || signer.build(0, &mut runtime.workers(&mut Node::default())).unwrap();
    let root = LazyCell::new(generate);
    let sign = || {
        let mut signature = vec![0; LAYOUT.signature_len()];
        let signing = signer.signing(TreeCache::of_root(&root));
        signing.sign(&[0], &mut runtime.workers(&mut signature)).unwrap();
        signature
    };
    bench(criterion, ["keygen", algorithm, BACKEND], 1, |b| b.iter(generate));
    bench(criterion, ["sign", algorithm, BACKEND], 1, |b| b.iter(sign));
    bench(criterion, ["verify", algorithm, BACKEND], 1, |b| {
        let signature = sign();
        let scratch = &mut vec![Node::default(); Workspace::FAST];
        b.iter(|| scheme.verify(&secret.public_key(&root), &[0], &signature, scratch).unwrap());
    });
}
