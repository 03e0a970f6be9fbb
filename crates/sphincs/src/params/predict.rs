//! Predicts a set's times from its call counts and a short measurement of each kind of call.

use std::time::{Duration, Instant};

use sphincs_core::flow::Desk;
use sphincs_core::hash::{Lanes, Node, Places, Secrets};
use sphincs_core::params::{Calls, Params};
use sphincs_core::{Address, Kind};

use super::ParameterSet;
use crate::Runtime;

/// The times of one core for a short message, signing without a kept top tree.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Times {
    /// Key generation.
    pub keygen: Duration,
    /// Signing.
    pub sign: Duration,
    /// Verifying, on average.
    pub verify: Duration,
}

/// Seconds per call.
struct Prices {
    secret: f64,
    chain_step: f64,
    fors_leaf: f64,
    join: f64,
    compression: f64,
    lone_join: f64,
    lone_compression: f64,
}

/// The seconds per call of the quickest of several runs, which is the least disturbed one.
fn price(calls: usize, mut run: impl FnMut()) -> f64 {
    let (began, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 5 || began.elapsed() < Duration::from_millis(4) {
        let start = Instant::now();
        run();
        (best, runs) = (best.min(start.elapsed()), runs + 1);
    }
    best.as_secs_f64() / calls as f64
}

impl Prices {
    fn measure(params: &Params, lanes: &dyn Lanes, secrets: &dyn Secrets) -> Self {
        const NODES: usize = 512;
        let (table, chains) =
            (&mut vec![Node::default(); Desk::FAST], params.winternitz().chains());
        let key_bits = (table.len() / chains).ilog2().min(params.tree_height());
        let grid = |kind, bits| {
            let mut at = Address::default();
            at.kind = kind;
            Places::grid(at, bits)
        };
        let steps = (params.w - 1).min(15);
        Self {
            secret: price(NODES, || {
                secrets.fill(&grid(Kind::FewTimeSecret, 0), &mut table[..NODES])
            }),
            chain_step: price(NODES * steps as usize, || {
                lanes.chain(&grid(Kind::Chain, 0), 0..steps, &mut table[..NODES])
            }),
            fors_leaf: price(NODES, || {
                lanes.chain(&grid(Kind::FewTimeLeaf, 0), 0..1, &mut table[..NODES])
            }),
            join: price(NODES / 2, || lanes.join(&grid(Kind::Tree, 0), &mut table[..NODES])),
            compression: price(1 << key_bits, || {
                lanes.compress(&grid(Kind::ChainEnds, key_bits), &mut table[..chains << key_bits])
            }),
            lone_join: price(16, || {
                (0..16).for_each(|_| lanes.join(&grid(Kind::Tree, 0), &mut table[..2]))
            }),
            lone_compression: price(1, || {
                lanes.compress(&grid(Kind::ChainEnds, 0), &mut table[..chains])
            }),
        }
    }

    fn of(&self, calls: Calls) -> f64 {
        calls.secrets as f64 * self.secret
            + calls.chain_steps as f64 * self.chain_step
            + calls.fors_leaves as f64 * self.fors_leaf
            + calls.joins as f64 * self.join
            + calls.compressions as f64 * self.compression
    }
}

impl ParameterSet {
    /// Predicts the set's times on this CPU. It takes some 30 ms, however large the set is.
    pub fn predict(&self, runtime: &Runtime) -> Times {
        let (variant, params) = (self.0.variant, self.0.params);
        let seed = &Node::default()[..params.node_len()];
        let prices = variant.with_suite(runtime.cpu, seed, |suite| {
            variant.with_secrets(runtime.cpu, suite, seed, |secrets| {
                Prices::measure(&params, suite, secrets)
            })
        });
        // A signer runs each signing key's chains a second time, half-way, and a verifier the rest.
        let verify = params.verify_calls();
        let half_chains = verify.chain_steps as f64 / 2.0 * prices.chain_step;
        let climbing =
            f64::from(params.h) * prices.lone_join + f64::from(params.d) * prices.lone_compression;
        let fors = prices.of(Calls {
            fors_leaves: verify.fors_leaves,
            joins: (params.k * params.a).into(),
            ..Calls::default()
        });
        Times {
            keygen: Duration::from_secs_f64(prices.of(params.keygen_calls())),
            sign: Duration::from_secs_f64(prices.of(params.sign_calls()) + half_chains),
            verify: Duration::from_secs_f64(fors + half_chains + climbing),
        }
    }
}
