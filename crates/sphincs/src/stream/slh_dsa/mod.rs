mod hashes;
mod set;
mod signer;
mod verify;

pub use self::set::SlhDsa;
pub use self::signer::SlhDsaSigner;
