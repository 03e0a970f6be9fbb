use std::f64::consts::LN_2;

// The standard library rounds differently on each platform, and a set can lie exactly at its level.
use libm::{exp, exp2, expm1, log, log1p, sqrt};

/// Beyond `2^MAX_LOAD` signatures for each FORS key the sum is not evaluated and the set is given
/// no security. That is cautious, and bounds the time that a set from a key file can take.
const MAX_LOAD: u32 = 12;

/// The bits of security that FORS keeps after `2^signatures_log2` signatures, for every number of
/// trees from 1 to `bits.len()`; `h` and `a` are those of FIPS 205.
///
/// By Bernstein et al., "The SPHINCS+ Signature Framework", a forgery succeeds with probability
/// `Σ P(r) (1 - (1 - 2^-a)^r)^k`, where `P(r)` is the binomial chance that its FORS key has signed
/// `r` times. The terms are kept as logarithms, and the largest lie well above the mean of `r`.
pub(crate) fn fors_bits(h: u32, a: u32, signatures_log2: u32, bits: &mut [f64]) {
    if signatures_log2 > h + MAX_LOAD {
        return bits.fill(0.0);
    }
    let signatures = exp2(signatures_log2.into());
    let chance = exp2(-f64::from(h));
    let mean = signatures * chance;
    let last = (2.0 * mean + 40.0 * sqrt(mean) + 400.0).min(signatures);
    let odds = log(chance) - log1p(-chance);
    let leaf_missed = log1p(-exp2(-f64::from(a)));

    let sums = bits;
    sums.fill(f64::NEG_INFINITY);
    let mut likelihood = signatures * log1p(-chance);
    for uses in (1..=last as u32).map(f64::from) {
        likelihood += log((signatures - uses + 1.0) / uses) + odds;
        let covered = log(-expm1(uses * leaf_missed));
        for (trees, sum) in (1..).zip(sums.iter_mut()) {
            let term = likelihood + f64::from(trees) * covered;
            let low = term.min(*sum);
            let high = term.max(*sum);
            // A term that is e^40 times smaller is lost in rounding anyway.
            *sum = if high - low > 40.0 { high } else { high + log1p(exp(low - high)) };
        }
    }
    sums.iter_mut().for_each(|sum| *sum = (-*sum / LN_2).max(0.0));
}
