//! Signatures of different messages, since the work of verifying varies with the message.

use std::array;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use sphincs_benches::MANY;

pub static MESSAGES: LazyLock<[[u8; 1]; MANY]> = LazyLock::new(|| array::from_fn(|i| [i as u8]));

/// The signatures that are made where each takes [`SLOW`] or longer. Verifying those is so much
/// work that a branch predictor cannot learn it.
const FEW: usize = 16;
const SLOW: Duration = Duration::from_millis(25);

/// Signatures of the first [`MESSAGES`].
pub struct Signed<S>(Vec<S>);

impl<S> Signed<S> {
    pub fn by(mut sign: impl FnMut(&[u8]) -> S) -> Self {
        let mut quickest = Duration::MAX;
        let mut signatures = Vec::new();
        for message in MESSAGES.iter() {
            let began = Instant::now();
            signatures.push(sign(message));
            quickest = quickest.min(began.elapsed());
            if signatures.len() == FEW && quickest >= SLOW {
                break;
            }
        }
        Self(signatures)
    }

    /// The same signatures, in a peer's type.
    #[cfg(feature = "peers")]
    pub fn map<T>(&self, convert: impl Fn(&S) -> T) -> Signed<T> {
        Signed(self.0.iter().map(convert).collect())
    }

    /// [`MANY`] messages with their signatures, which repeat if there are few.
    pub fn pairs(&self) -> impl Iterator<Item = (&[u8], &S)> {
        MESSAGES.iter().map(|message| &message[..]).zip(&self.0).cycle().take(MANY)
    }

    /// Panics unless `verify` accepts all the pairs.
    pub fn verify_each(&self, mut verify: impl FnMut(&[u8], &S) -> bool) {
        assert!(self.pairs().all(|(message, signature)| verify(message, signature)));
    }
}
