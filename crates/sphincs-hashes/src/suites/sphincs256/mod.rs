//! SPHINCS-256 with the choices of `F` and `H` in Kölbl, "Putting Wings on SPHINCS".

mod calls;
mod secrets;

use sphincs_core::hash::Node;

pub use secrets::ChaChaSecrets;

use self::calls::{ChaCha, F, H, Haraka, Keccak, Sha256, Simpira};
use super::Hasher;
use crate::backend::Cpu;
pub use crate::kernels::blake::blake512;

/// Where `F` and `H` come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// The ChaCha12 permutation, as in the original scheme.
    ChaCha,
    /// Haraka v2.
    Haraka,
    /// Keccak-p[800, 12].
    Keccak,
    /// The SHA-256 compression function.
    Sha256,
    /// Simpira v2.
    Simpira,
}

impl Primitive {
    /// Every primitive.
    pub const ALL: [Self; 5] =
        [Self::ChaCha, Self::Haraka, Self::Keccak, Self::Sha256, Self::Simpira];

    /// Its part of an algorithm's name.
    pub const fn name(self) -> &'static str {
        ["chacha", "haraka", "keccak", "sha256", "simpira"][self as usize]
    }

    /// `F` and `H` under a key's masks.
    // Like everything that names a kernel, this must be neither generic nor inlined: the kernels
    // would be compiled again in the calling crate, and at its level of optimisation.
    #[inline(never)]
    pub fn hasher(self, cpu: Cpu, masks: &[Node]) -> Hasher<'_, [Node]> {
        let (f, h) = match self {
            Self::ChaCha => (cpu.words32::<F<ChaCha>>(), cpu.words32::<H<ChaCha>>()),
            Self::Haraka => (cpu.aes::<F<Haraka>, 4>(), cpu.aes::<H<Haraka>, 2>()),
            Self::Keccak => (cpu.words32::<F<Keccak>>(), cpu.words32::<H<Keccak>>()),
            Self::Sha256 => (cpu.sha256::<F<Sha256>>(), cpu.sha256::<H<Sha256>>()),
            Self::Simpira => (cpu.aes::<F<Simpira>, 7>(), cpu.aes::<H<Simpira>, 3>()),
        };
        Hasher::new(masks, f, h)
    }
}
