//! Going on with another program's LMS or HSS key.
//!
//! ```no_run
//! use sphincs::import::{OldKey, Program};
//! use sphincs::{FileStore, Runtime};
//!
//! let old = OldKey::open(Program::HashSigs, "old.prv".as_ref(), "old.pub".as_ref())?;
//! let store = FileStore::new("release.key");
//! let import = old.prepare(store, "release.key.pub".as_ref(), None, &Runtime::default())?;
//! println!("this skips {} signatures", import.skipped());
//! let signature = import.finish()?.sign(b"message")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! **Stop the other program first.** It takes no lock, and a process that has loaded the key signs on.
//!
//! An import writes in three steps, and each is durable before the next begins:
//!
//! 1. The new file gets the seed, and no indices.
//! 2. The old file is retired: a line of text overwrites the key, and holds a random number, the
//!    *ticket*, that the new file holds too.
//! 3. The new file gets the indices.
//!
//! So no index is ever in both files, and the seed is always in one. If an import is stopped, the same
//! calls finish it.

mod old_file;
mod steps;

pub use self::old_file::OldKey;
pub use self::steps::Import;
pub use crate::keyfile::old_key::Program;
