//! Haraka's round constants, whose bits are the parities of π's digits after the point.

use std::sync::LazyLock;

/// The bytes of the 40 constants.
pub fn haraka_constants() -> Vec<u8> {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let byte = |digits: &[u8]| digits.iter().rev().fold(0, |byte, digit| byte << 1 | digit & 1);
        pi_digits(40 * 128).chunks(8).map(byte).collect()
    });
    BYTES.clone()
}

/// By Machin's formula, π = 16 atan(1/5) − 4 atan(1/239), in fixed point with nine digits a limb.
fn pi_digits(count: usize) -> Vec<u8> {
    const BASE: i64 = 1_000_000_000;
    let divide = |limbs: &[i64], divisor: i64| {
        let mut rest = 0;
        Vec::from_iter(limbs.iter().map(|limb| {
            let dividend = rest * BASE + limb;
            rest = dividend % divisor;
            dividend / divisor
        }))
    };
    // The last limbs take the rounding errors.
    let mut sum = vec![0; count / 9 + 4];
    for (factor, x) in [(16, 5), (-4, 239)] {
        let mut power = vec![0; sum.len()];
        power[0] = factor * x;
        for odd in (1..).step_by(2) {
            power = divide(&power, if odd == 1 { x * x } else { -x * x });
            if power.iter().all(|&limb| limb == 0) {
                break;
            }
            sum.iter_mut().zip(divide(&power, odd)).for_each(|(limb, term)| *limb += term);
        }
    }
    for i in (1..sum.len()).rev() {
        sum[i - 1] += sum[i].div_euclid(BASE);
        sum[i] = sum[i].rem_euclid(BASE);
    }
    let digits = sum[1..].iter().flat_map(|limb| format!("{limb:09}").into_bytes());
    digits.map(|digit| digit - b'0').take(count).collect()
}
