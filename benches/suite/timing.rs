use criterion::{Bencher, Criterion, SamplingMode, Throughput};

/// Times `routine`, which does `count` operations at a go. It prepares nothing unless it is run.
pub fn bench(
    criterion: &mut Criterion,
    [operation, algorithm, backend]: [&str; 3],
    count: usize,
    routine: impl FnMut(&mut Bencher),
) {
    let mut group = criterion.benchmark_group(operation);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(count as u64));
    group.bench_function(criterion::BenchmarkId::new(algorithm, backend), routine);
}
