//! The figures of "New Parameter Sets for SPHINCS+", recomputed.

use sphincs::params::{CostModel, ParameterSet, Search};
use sphincs::{Runtime, Signer, SigningKey};

use crate::support::{assert_says, is_valid};

fn round_2(name: &str) -> ParameterSet {
    format!("sphincs-plus-shake256-{name}-robust").parse().unwrap()
}

#[test]
fn sizes_security_and_costs_are_the_papers() {
    for (set, len, millibits, paper_cost, calls) in [
        (round_2("128s"), 8080, 133_178, 4_011_996, 2_133_999),
        (round_2("128f"), 16_976, 130_079, 262_140, 135_951),
        (round_2("128f-a1"), 16_144, 131_374, 248_388, 126_631),
        (round_2("192s"), 17_064, 196_493, 8_042_452, 4_427_755),
        (round_2("192s-a1"), 15_744, 201_693, 6_287_490, 3_212_066),
        (round_2("192s-a2"), 16_032, 198_208, 5_775_482, 2_904_862),
        (round_2("192f"), 35_664, 195_165, 339_042, 169_258),
        (round_2("256s"), 29_792, 256_008, 6_338_500, 3_280_867),
        (round_2("256f"), 49_216, 254_637, 755_986, 384_242),
        (round_2("256f-a1"), 49_056, 258_733, 751_256, 385_485),
        ("slh-dsa-sha2-128s".parse().unwrap(), 7856, 133_749, 4_440_534, 2_186_220),
        ("n=16, h=66, d=22, a=6, k=33, w=16".parse().unwrap(), 17_088, 131_365, 214_434, 105_194),
    ] {
        let found = (
            set.signature_len(),
            (set.fors_bits() * 1e3).round() as u32,
            set.paper_cost(),
            set.sign_calls(),
        );
        assert_eq!(found, (len, millibits, paper_cost, calls), "{set}");
    }
    let standard: ParameterSet = "slh-dsa-shake-256f".parse().unwrap();
    assert_eq!(standard.keygen_calls(), 17_183);
    assert_eq!(standard.verify_calls(), 17_521);
}

#[test]
fn the_papers_range_holds_the_known_number_of_sets() {
    assert_eq!(
        [128, 192, 256].map(|bits| Search::new(bits).run().unwrap().matches()),
        [72_936, 61_110, 51_436]
    );
}

#[test]
fn the_sets_that_beat_each_original_are_found() {
    let better_192s = [
        [65, 13, 14, 16, 256],
        [65, 13, 13, 18, 256],
        [65, 13, 12, 20, 256],
        [65, 13, 11, 22, 256],
        [65, 13, 10, 25, 256],
        [65, 13, 9, 30, 256],
    ];
    for (name, bits, counts, front) in [
        ("128s", 133, [10, 7], &[[65, 13, 10, 16, 256], [65, 13, 9, 19, 256]][..]),
        (
            "128f",
            130,
            [25, 22],
            &[[63, 21, 9, 21, 16], [66, 22, 8, 21, 16], [63, 21, 8, 26, 16], [66, 22, 7, 25, 16]],
        ),
        ("192s", 196, [43, 34], &better_192s),
        ("192f", 194, [0, 0], &[]),
        ("256s", 255, [0, 0], &[]),
        ("256f", 254, [1, 1], &[[64, 16, 10, 36, 16]]),
    ] {
        let original = round_2(name);
        let n = original.values()[0];
        let outcomes = [8 * n, bits].map(|bits| {
            let search = Search::new(bits).node_len(n).cost_model(CostModel::Paper);
            search
                .max_signature_len(original.signature_len() - 1)
                .max_sign_cost(original.paper_cost() - 1)
                .run()
                .unwrap()
        });
        assert_eq!(outcomes.each_ref().map(|outcome| outcome.matches()), counts, "{name}");
        assert_eq!(
            Vec::from_iter(outcomes[1].front().iter().map(|set| set.values()[1..].to_vec())),
            front,
            "{name}"
        );
    }
}

#[test]
fn results_keep_to_the_limits_and_sign() {
    let outcome = Search::new(128)
        .signatures_log2(10)
        .max_signature_len(5000)
        .max_verify_calls(900)
        .run()
        .unwrap();
    assert!(outcome.front().iter().all(|set| set.signature_len() <= 5000
        && set.verify_calls() <= 900
        && set.algorithm().is_ok()));
    assert!(outcome.front().is_sorted_by(
        |a, b| a.signature_len() < b.signature_len() && a.sign_calls() > b.sign_calls()
    ));
    let key =
        SigningKey::generate(outcome.front().last().unwrap().to_string().parse().unwrap()).unwrap();
    assert!(is_valid(&key.verifying_key(), b"m", key.sign(b"m").as_bytes()));
}

#[test]
fn a_result_below_its_level_is_named_with_fewer_signatures() {
    let outcome = Search::new(100).max_sign_cost(1_000_000).run().unwrap();
    assert!(
        outcome.front().iter().all(|set| set.fors_bits() >= 128.0 && set.signatures_log2() < 64)
            && !outcome.front().is_empty()
    );
}

#[test]
fn the_plot_marks_the_standard_sets() {
    for search in [Search::new(192), Search::new(192).max_signature_len(1)] {
        let svg = search.run().unwrap().to_svg();
        assert!(["<svg", "FIPS 205", "192s-a1", "192f"].iter().all(|text| svg.contains(text)));
    }
}

#[test]
fn a_prediction_follows_the_call_counts() {
    let times = "n=16,h=60,d=2,a=10,k=20,w=16"
        .parse::<ParameterSet>()
        .unwrap()
        .predict(&Runtime::default());
    // Two trees of 2^30 leaves dwarf everything else, whatever the calls cost.
    assert!(
        (times.sign.div_duration_f64(times.keygen) - 2.0).abs() < 0.01
            && times.verify < times.keygen
    );
}

#[test]
fn bad_requests_are_refused() {
    assert_says!(Search::new(300).run(), "at most 256 bits");
    assert_says!(Search::new(128).signatures_log2(65).run(), "at most 2^64");
    assert_says!("n=16,h=63".parse::<ParameterSet>(), "d is missing");
    assert_says!("n=16,n=24".parse::<ParameterSet>(), "twice");
    assert_says!("gravity-s".parse::<ParameterSet>(), "not an SLH-DSA");
}

#[test]
fn a_search_for_next_to_no_security_keeps_every_usable_set_in_view() {
    let outcome = Search::new(1).run().unwrap();
    assert_eq!(Search::new(1).level(), 128);
    assert_eq!(outcome.matches(), 108_158);
    let ends =
        [outcome.front().first(), outcome.front().last()].map(|set| set.unwrap().to_string());
    assert_eq!(outcome.front().len(), 65);
    assert_eq!(
        ends.join(" "),
        "custom-sha2-n16-h68-d4-a20-k3-w256-q0 custom-sha2-n16-h58-d29-a5-k14-w16-q0"
    );
}
