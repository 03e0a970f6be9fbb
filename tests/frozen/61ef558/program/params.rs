//! The `params` module.

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::time::Duration;

use sphincs::params::{CostModel, HashSuite, Outcome, ParameterSet, Search, Times};
use sphincs::{Algorithm, Error, ErrorKind, Runtime, Standing};

use crate::algorithms::assert_fails;
use crate::keys::Result;
use crate::support::{Plain, Unwind, assert_distinct};

implements! {
    CostModel: Plain, Default;
    HashSuite: Plain, Default, FromStr<Err = Error>;
    Outcome: Clone, Debug, Unwind;
    ParameterSet: Plain, Display, FromStr<Err = Error>;
    Search: Clone, Copy, Debug, Unwind;
    Times: Clone, Copy, Debug, Unwind;
}

const _: fn(CostModel, &ParameterSet) -> u64 = CostModel::cost;
const _: fn(&Outcome) -> usize = Outcome::matches;
const _: fn(&Outcome) -> &[ParameterSet] = Outcome::front;
#[cfg(feature = "plot")]
const _: fn(&Outcome) -> String = Outcome::to_svg;

const _: fn(&ParameterSet) -> [u32; 6] = ParameterSet::values;
const _: fn(&ParameterSet) -> u32 = ParameterSet::signatures_log2;
const _: fn(&ParameterSet) -> usize = ParameterSet::signature_len;
const _: fn(&ParameterSet) -> f64 = ParameterSet::fors_bits;
const _: fn(&ParameterSet) -> u64 = ParameterSet::keygen_calls;
const _: fn(&ParameterSet) -> u64 = ParameterSet::sign_calls;
const _: fn(&ParameterSet) -> u64 = ParameterSet::verify_calls;
const _: fn(&ParameterSet) -> u64 = ParameterSet::paper_cost;
const _: fn(&ParameterSet) -> Result<Algorithm> = ParameterSet::algorithm;
const _: fn(&ParameterSet, &Runtime) -> Times = ParameterSet::predict;

const _: fn(u32) -> Search = Search::new;
const _: fn(Search, u32) -> Search = Search::node_len;
const _: fn(Search, u32) -> Search = Search::signatures_log2;
const _: fn(Search, usize) -> Search = Search::max_signature_len;
const _: fn(Search, u64) -> Search = Search::max_sign_cost;
const _: fn(Search, u64) -> Search = Search::max_verify_calls;
const _: fn(Search) -> Search = Search::wide;
const _: fn(Search, CostModel) -> Search = Search::cost_model;
const _: fn(Search, HashSuite) -> Search = Search::hash_suite;
const _: fn(&Search) -> Result<Outcome> = Search::run;

fn set(text: &str) -> ParameterSet {
    text.parse().unwrap()
}

fn cheapest(search: Search) -> String {
    search.run().unwrap().front().last().unwrap().to_string()
}

#[test]
fn a_set_has_its_figures() {
    let set = &set("n=16,h=63,d=21,a=9,k=21,w=16");
    assert_eq!(set.to_string(), "custom-sha2-n16-h63-d21-a9-k21-w16-q64");
    assert_eq!(set.values(), [16, 63, 21, 9, 21, 16]);
    assert_eq!(set.signatures_log2(), 64);
    assert_eq!(set.signature_len(), 16144);
    assert!((set.fors_bits() - 131.373).abs() < 0.002);
    assert_eq!([set.keygen_calls(), set.sign_calls(), set.verify_calls()], [4495, 126631, 11320]);
    assert_eq!(set.paper_cost(), 248388);
    assert_eq!([CostModel::Exact.cost(set), CostModel::Paper.cost(set)], [126631, 248388]);
    assert_eq!(CostModel::default(), CostModel::Exact);
    assert_eq!(set.algorithm().unwrap().standing(), Standing::NonStandard);

    let Times { keygen, sign, verify, .. } = set.predict(&Runtime::default());
    assert!([keygen, sign, verify].iter().all(|time| *time > Duration::ZERO));
}

#[test]
fn sets_and_suites_are_parsed() {
    let listed = set("n=16,h=21,d=3,a=10,k=16,w=16,q=20,hash=haraka-simple");
    assert_eq!(listed, set("custom-haraka-n16-h21-d3-a10-k16-w16-q20-simple"));
    assert_eq!(set("sphincs-plus-sha256-128f-robust").values(), [16, 60, 20, 9, 30, 16]);
    assert_fails(set("n=16,h=63,d=21,a=9,k=2,w=16").algorithm(), ErrorKind::InvalidInput);
    assert_fails("n=16".parse::<ParameterSet>(), ErrorKind::InvalidInput);

    let names = "sha2 shake shake256-robust shake256-simple sha256-robust sha256-simple \
        haraka-robust haraka-simple";
    let suites: Vec<HashSuite> = names.split(' ').map(|name| name.parse().unwrap()).collect();
    assert_distinct(&suites);
    assert_eq!(suites[0], HashSuite::default());
}

#[test]
fn a_search_obeys_each_limit() {
    let few = Search::new(128).signatures_log2(20).max_signature_len(5000).max_sign_cost(1000000);
    let outcome = few.run().unwrap();
    assert_eq!((outcome.matches(), outcome.front().len()), (212, 12));
    assert_eq!(cheapest(few), "custom-sha2-n16-h21-d3-a9-k18-w16-q20");
    #[cfg(feature = "plot")]
    assert!(outcome.to_svg().contains("<svg"));

    let paper = Search::new(133)
        .node_len(16)
        .max_signature_len(8000)
        .max_verify_calls(20000)
        .cost_model(CostModel::Paper)
        .hash_suite("shake256-robust".parse().unwrap());
    assert_eq!(paper.run().unwrap().matches(), 3820);
    assert_eq!(cheapest(paper), "custom-shake256-n16-h63-d7-a12-k14-w16-q64-robust");

    assert_eq!(cheapest(Search::new(128)), "custom-sha2-n16-h66-d33-a5-k47-w16-q64");
    assert_eq!(cheapest(Search::new(128).wide()), "custom-sha2-n16-h66-d33-a5-k47-w4-q64");
    assert_fails(Search::new(128).node_len(17).run(), ErrorKind::InvalidInput);
}
