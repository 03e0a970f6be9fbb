//! How work is done: on which back end, and by which threads.

mod backend;
#[cfg(feature = "rayon")]
mod pool;
mod settings;
mod threads;

pub use self::backend::Backend;
pub use self::settings::Runtime;
#[cfg(feature = "xmss-mt")]
pub(crate) use self::threads::Scratch;
pub use self::threads::Threads;
