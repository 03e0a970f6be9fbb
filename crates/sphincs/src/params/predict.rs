//! Predicts a set's times from its call counts and a short measurement of each kind of call.

use std::time::{Duration, Instant};

use sphincs_core::slh_dsa::SlhDsaHash;
use sphincs_core::{Address, Addresses, Kind, Node, ShortHash, Workspace};

use super::set::ParameterSet;
use crate::algorithm::calls::{Calls, Counts};
use crate::algorithm::slh_dsa::operations::for_hash;
use crate::runtime::{Nodes, Runtime};

/// The times of one core for a short message, signing with nothing kept but
/// Gravity-SPHINCS's cache.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Times {
    /// Key generation.
    pub keygen: Duration,
    /// Signing.
    pub sign: Duration,
    /// Verifying, on average. Over the quickest hashes the real time is up to twice this, since a
    /// verifier cannot keep its lanes full.
    pub verify: Duration,
}

/// Seconds per call.
pub(super) struct Prices {
    secret: f64,
    chain_step: f64,
    few_time_leaf: f64,
    join: f64,
    compression: f64,
    lone_join: f64,
    lone_compression: f64,
}

/// The seconds per call of the quickest of several runs, which is the least disturbed one.
fn price(calls: usize, run: &mut dyn FnMut()) -> f64 {
    let began = Instant::now();
    let mut best = Duration::MAX;
    let mut runs = 0;
    while runs < 5 || began.elapsed() < Duration::from_millis(4) {
        let start = Instant::now();
        run();
        best = best.min(start.elapsed());
        runs += 1;
    }
    best.as_secs_f64() / calls as f64
}

/// `PRF` or `T_len`.
type Run<'a> = &'a dyn Fn(&Addresses, &mut [Node]);

/// A scheme's trees of one-time keys.
pub(super) struct Trees {
    pub(super) height: u32,
    pub(super) chains: usize,
    pub(super) steps: u32,
}

impl Prices {
    pub(super) fn measure(
        trees: Trees,
        hash: &dyn ShortHash<Node = Node>,
        prf: Run,
        t_len: Run,
    ) -> Self {
        const NODES: usize = 512;
        let table = &mut *Nodes::new(Workspace::FAST);
        let chains = trees.chains;
        let key_bits = (table.len() / chains).ilog2().min(trees.height);
        let grid = |kind, bits| {
            let mut at = Address::default();
            at.kind = kind;
            Addresses::grid(at, bits)
        };
        let steps = trees.steps.min(15);
        Self {
            secret: price(NODES, &mut || prf(&grid(Kind::FewTimeSecret, 0), &mut table[..NODES])),
            chain_step: price(NODES * steps as usize, &mut || {
                hash.f_chains(&grid(Kind::Chain, 0), 0..steps, &mut table[..NODES])
            }),
            few_time_leaf: price(NODES, &mut || {
                hash.f_chains(&grid(Kind::FewTimeLeaf, 0), 0..1, &mut table[..NODES])
            }),
            join: price(NODES / 2, &mut || hash.h_level(&grid(Kind::Tree, 0), &mut table[..NODES])),
            compression: price(1 << key_bits, &mut || {
                t_len(&grid(Kind::ChainEnds, key_bits), &mut table[..chains << key_bits])
            }),
            lone_join: price(16, &mut || {
                (0..16).for_each(|_| hash.h_level(&grid(Kind::Tree, 0), &mut table[..2]))
            }),
            lone_compression: price(1, &mut || {
                t_len(&grid(Kind::ChainEnds, 0), &mut table[..chains])
            }),
        }
    }

    fn of(&self, calls: Calls) -> f64 {
        calls.secrets as f64 * self.secret
            + calls.chain_steps as f64 * self.chain_step
            + calls.few_time_leaves as f64 * self.few_time_leaf
            + calls.joins as f64 * self.join
            + calls.compressions as f64 * self.compression
    }

    /// The times of a scheme whose signatures climb `levels` levels of its hypertree.
    pub(super) fn times(&self, counts: Counts, levels: u32) -> Times {
        let Counts { keygen, sign, verify } = counts;
        // A signer runs each signing key's chains a second time, half-way, and a verifier the rest.
        let half_chains = verify.chain_steps as f64 / 2.0 * self.chain_step;
        let climbing =
            f64::from(levels) * self.lone_join + verify.compressions as f64 * self.lone_compression;
        let joins = Calls::of_joins(verify.joins - u64::from(levels));
        let side_by_side = self.of(Calls { few_time_leaves: verify.few_time_leaves, ..joins });
        Times {
            keygen: Duration::from_secs_f64(self.of(keygen)),
            sign: Duration::from_secs_f64(self.of(sign) + half_chains),
            verify: Duration::from_secs_f64(side_by_side + half_chains + climbing),
        }
    }
}

impl ParameterSet {
    /// Predicts the set's times on this CPU. It takes some 30 ms, however large the set is.
    pub fn predict(&self, runtime: &Runtime) -> Times {
        let params = self.0.params;
        let seed = &Node::default()[..params.node_len()];
        let trees =
            Trees { height: params.tree_height(), chains: params.chains(), steps: params.w - 1 };
        let prices = for_hash!(self.0, seed, runtime.cpu, hash => {
            let key = hash.prf_key(seed);
            let prf: Run = &|at, table| hash.prf(&key, at, table);
            Prices::measure(trees, &hash, prf, &|at, table| hash.t_len(at, table))
        });
        // The one call of `T` on the FORS roots is short, and lost among the others.
        let mut counts = self.counts();
        counts.verify.compressions -= 1;
        prices.times(counts, params.h)
    }
}
