//! How messages come in, signatures go out and work is shared, without an allocator.

mod digesting;
mod pieces;
mod sink;
mod source;
mod workers;

pub use digesting::Digesting;
pub use pieces::Pieces;
pub(crate) use pieces::hash_pieces;
pub use sink::{Discard, Sink};
pub use source::{Seek, Slice, Source};
pub use workers::{Job, Take, Workers, Workspace};
