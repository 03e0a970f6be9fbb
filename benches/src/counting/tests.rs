//! The counted calls are those that `params show` gives.

use sphincs::params::{Calls, Counts, ParameterSet, ResearchSet};
use sphincs_core::gravity::Params;

use super::*;

/// The chains of SPHINCS-256's and Gravity-SPHINCS's one-time keys.
const CHAINS: u64 = 67;

fn research(name: &str) -> Counts {
    name.parse::<ResearchSet>().unwrap().counts()
}

fn formula(calls: Calls) -> [u64; 4] {
    [calls.secrets(), calls.f(), calls.h(), calls.total()]
}

fn counted(Tally { secrets, f, h, t, .. }: Tally) -> [u64; 4] {
    [secrets, f, h, secrets + f + h + t]
}

/// A signer's calls, without those that repeat others: its Winternitz signatures with their
/// `secrets`, and the `path` through its cache.
fn once(tally: Tally, secrets: u64, path: u64) -> [u64; 4] {
    counted(Tally {
        secrets: tally.secrets - secrets,
        f: tally.f_once(),
        h: tally.h - path,
        ..tally
    })
}

/// With real outputs the digits vary, but signer and verifier share each chain's `steps` between them.
fn assert_chains_are_shared(real: &Counted, worst: &Counted, steps: u64) {
    assert_eq!(real.keygen, worst.keygen);
    for (sign, verify) in real.sign.iter().zip(&real.verify) {
        assert_eq!(sign.f + verify.f, worst.sign[0].f_once() + worst.verify[0].f_once() + steps);
        assert_eq!([sign.secrets, sign.h], [worst.sign[0].secrets, worst.sign[0].h]);
        assert!(verify.f <= worst.verify[0].f && verify.h <= worst.verify[0].h);
    }
}

#[test]
fn sphincs_256_makes_the_calls_of_its_formulas() {
    let formulas = research("sphincs-256-chacha");
    let worst = &sphincs_256(Outputs::Worst, 1);
    assert_eq!(counted(worst.keygen), formula(formulas.keygen));
    assert_eq!(once(worst.sign[0], 12 * CHAINS, 0), formula(formulas.sign));
    assert_eq!(counted(worst.verify[0]), formula(formulas.verify));
    assert_eq!(worst.sign[0].blocks, 45_824 + 12 * 34);
    assert_chains_are_shared(&sphincs_256(Outputs::Real, 3), worst, 12 * CHAINS * 15);
}

#[test]
fn gravity_makes_the_calls_of_its_formulas() {
    for values @ [k, h, d, c, q] in [
        [24, 5, 1, 10, 10],
        [32, 5, 7, 15, 50],
        [28, 5, 10, 14, 64],
        [33, 3, 4, 2, 10],
        [300, 1, 2, 0, 0],
        [24, 5, 0, 2, 0],
    ] {
        let formulas = research(&format!("custom-gravity-k{k}-h{h}-d{d}-c{c}-q{q}"));
        let params = Params::new(values).unwrap();
        let chains = u64::from(d) * CHAINS;
        let worst = &gravity(params, Outputs::Worst, 1);
        assert_eq!(counted(worst.keygen), formula(formulas.keygen), "{values:?}");
        assert_eq!(once(worst.sign[0], chains, c.into()), formula(formulas.sign), "{values:?}");
        assert_eq!(counted(worst.verify[0]), formula(formulas.verify), "{values:?}");
        if c <= 10 {
            assert_chains_are_shared(&gravity(params, Outputs::Real, 3), worst, chains * 15);
        }
    }
}

#[test]
fn round_2_makes_the_calls_of_its_formulas() {
    for (name, len) in [("128f", 35), ("128f-a1", 35), ("192s-a2", 26), ("256f-a1", 67)] {
        let set: ParameterSet = format!("sphincs-plus-shake256-{name}-robust").parse().unwrap();
        let [_, h, d, _, _, w] = set.values().map(u64::from);
        let formulas = set.counts();
        let worst = &round_2(&set, Outputs::Worst, 1);
        let [sign, verify] = [worst.sign[0], worst.verify[0]];
        assert_eq!(counted(worst.keygen), formula(formulas.keygen), "{name}");
        assert_eq!(once(sign, d * len, 0), formula(formulas.sign), "{name}");
        // The verifier's formula counts whole chains.
        let whole = Tally { f: verify.f + sign.uneven, ..verify };
        assert_eq!(counted(whole), formula(formulas.verify), "{name}");
        // Equation 3 has a step too many in each chain, and no call on the roots of FORS.
        let chains = (d << (h / d)) * len;
        assert_eq!(sign.shake_calls() - d * len, set.paper_cost() - 2 * chains + 2, "{name}");
        assert_chains_are_shared(&round_2(&set, Outputs::Real, 1), worst, d * len * (w - 1));
    }
}

#[test]
fn derived_masks_take_six_permutations_for_a_step_and_ten_for_a_join() {
    let stored = xmss_with_stored_masks(Outputs::Worst, 2);
    let derived = xmss_with_derived_masks(Outputs::Worst, 2);
    assert_eq!(stored.keygen.f_once(), 2048 * CHAINS * 15);
    let all = |run: &Counted| [run.keygen, run.sign[0], run.sign[1], run.verify[1]];
    for (stored, derived) in all(&stored).into_iter().zip(all(&derived)) {
        assert_eq!(derived.permutations(), 6 * stored.f + 10 * stored.h + stored.blocks);
    }
}
