//! The benchmarks. Their names are `OPERATION/ALGORITHM/BACKEND`, so a filter such as `haraka`,
//! `^sign/` or `/avx2$` picks a part.

#[cfg(feature = "peers")]
mod peers;
mod primitives;
mod schemes;

use std::time::Duration;

use criterion::{Bencher, Criterion, SamplingMode, Throughput};

/// Times `routine`, which does `count` operations at a go. It prepares nothing unless it is run.
fn bench(
    criterion: &mut Criterion,
    [operation, algorithm, backend]: [&str; 3],
    count: usize,
    routine: impl FnMut(&mut Bencher),
) {
    let mut group = criterion.benchmark_group(operation);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(count as u64));
    group.bench_function(criterion::BenchmarkId::new(algorithm, backend), routine);
}

fn main() {
    let criterion = &mut Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(250))
        .configure_from_args();
    primitives::run(criterion);
    schemes::run(criterion);
    #[cfg(feature = "peers")]
    peers::run(criterion);
    criterion.final_summary();
}
