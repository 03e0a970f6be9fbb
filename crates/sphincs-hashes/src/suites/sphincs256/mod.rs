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
    pub fn hasher(self, cpu: Cpu, masks: &[Node]) -> Hasher<'_, [Node]> {
        self.maker()(cpu, masks)
    }

    /// [`hasher`](Self::hasher) as a function. Firmware that takes it in a constant links no other
    /// primitive.
    pub const fn maker(self) -> Maker {
        MAKERS[self as usize]
    }
}

/// Makes a primitive's `F` and `H` under some masks.
pub type Maker = fn(Cpu, &[Node]) -> Hasher<'_, [Node]>;

/// Like everything that names a kernel, these must be neither generic nor inlined: the kernels
/// would be compiled again in the calling crate, and at its level of optimisation.
macro_rules! makers {
    ($($primitive:ident: $family:ident $(, $f_registers:literal, $h_registers:literal)?;)*) => {
        [$({
            #[inline(never)]
            fn make(cpu: Cpu, masks: &[Node]) -> Hasher<'_, [Node]> {
                let f = cpu.$family::<F<$primitive> $(, $f_registers)?>();
                Hasher::new(masks, f, cpu.$family::<H<$primitive> $(, $h_registers)?>())
            }
            make
        }),*]
    };
}

const MAKERS: [Maker; 5] = makers! {
    ChaCha: words32;
    Haraka: aes, 5, 2;
    Keccak: words32;
    Sha256: sha256;
    Simpira: aes, 7, 4;
};
