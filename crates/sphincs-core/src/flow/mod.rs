//! How messages come in, signatures go out and work is shared, without an allocator.

mod message;
mod sink;
mod source;
pub mod tagged;
mod workers;

pub use message::{Feed, Message, Prefixed, two_passes};
pub use sink::{Discard, Sink};
pub use source::{Slice, Source};
pub use workers::{Desk, Job, Take, Workers};

/// Why a scheme stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The message could not be read.
    Unreadable,
    /// The two passes over the message saw different bytes.
    MessageChanged,
    /// The secret key does not produce its own root or cache.
    DamagedKey,
    /// The signature is not valid.
    Invalid,
}
