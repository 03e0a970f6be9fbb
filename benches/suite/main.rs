//! The benchmarks. Their names are `OPERATION/ALGORITHM/BACKEND`, so a filter such as `haraka`,
//! `^sign/` or `/avx2$` picks a part.

#[path = "../../crates/sphincs/examples/own_hash/blake3_hash.rs"]
mod blake3_hash;
mod outside;
#[cfg(feature = "peers")]
mod peers;
mod primitives;
mod schemes;
mod timing;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let criterion = &mut Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(250))
        .configure_from_args();
    primitives::run(criterion);
    schemes::run(criterion);
    outside::run(criterion, "blake3", &blake3_hash::Blake3([0; 32]));
    #[cfg(feature = "peers")]
    peers::run(criterion);
    criterion.final_summary();
}
