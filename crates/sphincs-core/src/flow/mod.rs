//! How messages come in, signatures go out and work is shared, without an allocator.

mod digesting;
mod sink;
mod source;
mod workers;

pub use digesting::Digesting;
pub use sink::{Discard, Sink};
pub use source::{Seek, Slice, Source};
pub use workers::{Job, Take, Workers, Workspace};
