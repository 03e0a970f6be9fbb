//! How work is done: on which back end, and by which threads.

mod backend;
#[cfg(feature = "rayon")]
mod pool;
#[cfg(feature = "rayon")]
mod relay;
mod settings;
mod threads;

pub use self::backend::Backend;
#[cfg(feature = "rayon")]
pub(crate) use self::relay::relay;
pub use self::settings::Runtime;
#[cfg(feature = "xmss-mt")]
pub(crate) use self::threads::Scratch;
pub use self::threads::Threads;
pub(crate) use self::threads::for_each;
