//! What is left of a few-time scheme's security once a key has made all its signatures.
//!
//! A forger's message picks one of `2^h` few-time keys, and must open only leaves that this key has
//! opened before. So a try succeeds with probability `Σ P(r) C(r)`, where `P(r)` is the binomial
//! chance that the key has signed `r` times, and `C(r)` that those signatures cover the message. The
//! terms are kept as logarithms, and the largest lie well above the mean of `r`.

use std::f64::consts::LN_2;

// The standard library rounds differently on each platform, and a set can lie exactly at its level.
use libm::{exp, exp2, log, log1p, sqrt};

/// Beyond `2^MAX_LOAD` signatures for each few-time key the sum is not evaluated and the set is given
/// no security. That is cautious, and bounds the time that a set from a key file can take.
const MAX_LOAD: u32 = 12;

/// Fills `bits` for schemes that differ only in `C(r)`. Scheme `i` has `C(r)` to the power `i + 1`,
/// and `covered` gives its logarithm.
fn forgery_bits(h: u32, signatures_log2: u32, covered: impl Fn(f64) -> f64, bits: &mut [f64]) {
    if signatures_log2 > h + MAX_LOAD {
        return bits.fill(0.0);
    }
    let signatures = exp2(signatures_log2.into());
    let sums = bits;
    sums.fill(f64::NEG_INFINITY);
    let mut add = |likelihood: f64, uses: f64| {
        let covered = covered(uses);
        for (power, sum) in (1..).zip(sums.iter_mut()) {
            let term = likelihood + f64::from(power) * covered;
            let low = term.min(*sum);
            let high = term.max(*sum);
            // A term that is e^40 times smaller is lost in rounding anyway.
            *sum = if high - low > 40.0 { high } else { high + log1p(exp(low - high)) };
        }
    };
    if h == 0 {
        add(0.0, signatures);
    } else {
        let chance = exp2(-f64::from(h));
        let mean = signatures * chance;
        let last = (2.0 * mean + 40.0 * sqrt(mean) + 400.0).min(signatures);
        let odds = log(chance) - log1p(-chance);
        let mut likelihood = signatures * log1p(-chance);
        for uses in (1..=last as u32).map(f64::from) {
            likelihood += log((signatures - uses + 1.0) / uses) + odds;
            add(likelihood, uses);
        }
    }
    sums.iter_mut().for_each(|sum| *sum = (-*sum / LN_2).max(0.0));
}

/// The bits of security that FORS keeps after `2^signatures_log2` signatures, for every number of
/// trees from 1 to `bits.len()`; `h` and `a` are those of FIPS 205.
///
/// By Bernstein et al., "The SPHINCS+ Signature Framework", `C(r)` is `(1 - (1 - 2^-a)^r)^k`.
#[cfg(feature = "sphincs-plus")]
pub(crate) fn fors_bits(h: u32, a: u32, signatures_log2: u32, bits: &mut [f64]) {
    let leaf_missed = log1p(-exp2(-f64::from(a)));
    forgery_bits(h, signatures_log2, |uses| log(-libm::expm1(uses * leaf_missed)), bits);
}

/// Those that PORST keeps, if a signature opens `k` of its `t` = 2^16 leaves.
///
/// At most `kr` leaves are open, so `C(r)` is at most `(kr choose k) / (t choose k)`. That is the
/// classical bound in the parameter script of Gravity-SPHINCS's authors.
#[cfg(feature = "gravity")]
pub(crate) fn porst_bits(h: u32, k: u32, signatures_log2: u32) -> f64 {
    const LEAVES: f64 = 65_536.0;
    let k = f64::from(k);
    let ordered_choices = |from: f64| libm::lgamma(from + 1.0) - libm::lgamma(from - k + 1.0);
    let all = ordered_choices(LEAVES);
    let covered = |uses: f64| ordered_choices(LEAVES.min(k * uses)) - all;
    let mut bits = [0.0];
    forgery_bits(h, signatures_log2, covered, &mut bits);
    bits[0]
}
