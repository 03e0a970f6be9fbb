//! Runs the benchmarks under criterion, with its arguments.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

use crate::suite::Benchmark;

pub fn run(benchmarks: Vec<Benchmark>) {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(1001)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(250))
        .configure_from_args();
    for Benchmark { name, count, mut routine } in benchmarks {
        let mut group = criterion.benchmark_group(name.operation);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(count as u64));
        group.bench_function(BenchmarkId::new(name.algorithm, name.backend), |bencher| {
            routine(0);
            bencher.iter_custom(|iterations| Duration::from_secs_f64(routine(iterations)));
        });
    }
    criterion.final_summary();
}
