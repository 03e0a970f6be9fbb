//! Timing in short rounds, until the best times agree.
//!
//! Another program can only add time, and does so for seconds on end. So a benchmark's time is its
//! best, and is believed once another round has come close to it.

pub mod record;
mod sample;
mod timing;

pub use self::sample::best_of_a_round;
pub use self::timing::{Name, TOLERANCE, Timing};

/// The rounds after which a benchmark is given up.
const MAX_ROUNDS: usize = 60;

/// Gives each benchmark in turn a round, and goes round again with those that have not settled.
///
/// `time` takes a benchmark's place in `names`, and returns its best seconds in one more round.
/// `may_begin` is asked before each round, with its number and that of the benchmarks in it.
pub fn run(
    names: impl IntoIterator<Item = Name>,
    mut time: impl FnMut(usize) -> f64,
    mut may_begin: impl FnMut(usize, usize) -> bool,
) -> Vec<Timing> {
    let mut timings = Vec::from_iter(names.into_iter().map(|name| Timing { name, rounds: vec![] }));
    for round in 1..=MAX_ROUNDS {
        let unsettled = Vec::from_iter((0..timings.len()).filter(|&i| !timings[i].is_settled()));
        if unsettled.is_empty() || !may_begin(round, unsettled.len()) {
            break;
        }
        for i in unsettled {
            timings[i].rounds.push(time(i));
        }
    }
    timings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(count: usize) -> impl Iterator<Item = Name> {
        (0..count).map(|i| Name::new(["sign", "scheme", &i.to_string()]))
    }

    #[test]
    fn rounds_interleave_and_later_ones_repeat_only_the_unsettled() {
        let mut scripts = [vec![5.0; 3], vec![9.0, 7.0, 8.0, 6.0, 7.0, 6.1], vec![2.0; 3]];
        let mut order = Vec::new();
        let time = |i: usize| {
            order.push(i);
            scripts[i].remove(0)
        };
        let timings = run(names(3), time, |_, _| true);
        assert_eq!(order, [0, 1, 2, 0, 1, 2, 0, 1, 2, 1, 1, 1]);
        assert_eq!(Vec::from_iter(timings.iter().map(Timing::best)), [5.0, 6.0, 2.0]);
        assert!(timings.iter().all(Timing::is_settled));
    }

    #[test]
    fn a_benchmark_that_never_settles_is_given_up() {
        let mut seconds = 1.0;
        let ever_quicker = |_| {
            seconds *= 0.9;
            seconds
        };
        let timings = run(names(1), ever_quicker, |_, _| true);
        assert_eq!(timings[0].rounds.len(), MAX_ROUNDS);
        assert!(!timings[0].is_settled());
    }

    #[test]
    fn no_round_begins_unless_it_is_allowed() {
        let timings = run(names(2), |_| 1.0, |round, _| round < 2);
        assert!(timings.iter().all(|timing| timing.rounds == [1.0] && !timing.is_settled()));
    }
}
