//! SPHINCS-256 with the choices of `F` and `H` in Kölbl, "Putting Wings on SPHINCS".

mod calls;
mod primitives;
mod secrets;
mod serial;

pub use self::primitives::{ChaCha, Haraka, Keccak, Primitive, Sha256, Simpira};
pub use self::secrets::Blake;
pub use self::serial::Serial;
