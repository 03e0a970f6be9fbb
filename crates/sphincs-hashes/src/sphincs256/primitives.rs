use super::calls::{self, F, H};
use crate::cpu::Cpu;
use crate::engine::{Engines, Run, short_hash};

/// The bare `F` and `H`, which ignore their addresses, and their masked forms.
macro_rules! primitive {
    ($name:ident) => {
        impl $name {
            fn data(&self) -> &[sphincs_core::Node] {
                calls::NO_MASKS
            }
        }

        short_hash! { $name,
            #[inline]
            fn f_chains_masked(&self, at: &Addresses, _: u32, masks: &[Node], nodes: &mut [Node]) {
                self.engines.f.run(masks, Run::nodes(at, nodes));
            }

            #[inline]
            fn f_uneven_masked(
                &self,
                at: &Addresses,
                schedule: &Schedule,
                masks: &[Node],
                nodes: &mut [Node],
            ) {
                self.engines.f.run_uneven(self.data(), at, &[masks], schedule, nodes);
            }

            #[inline]
            fn h_level_masked(&self, at: &Addresses, masks: &[Node; 2], table: &mut [Node]) {
                self.engines.h.run(masks, Run::pairs(at, table.len() / 2, table));
            }
        }
    };
}

/// Any of the five primitives, for a choice at run time. Each converts into it.
#[derive(Clone, Copy)]
pub struct Primitive {
    engines: Engines<[sphincs_core::Node]>,
}

primitive!(Primitive);

/// A type for each row: the families of lane types of `F` and `H`, with any registers they ask for.
macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident: $f:ident[$($fs:literal),*], $h:ident[$($hs:literal),*];)*) => { $(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name {
            engines: Engines<[sphincs_core::Node]>,
        }

        impl $name {
            /// On the best back end of this CPU.
            pub fn new() -> Self {
                Self::with_cpu(Cpu::detect())
            }

            /// On the best back end of `cpu`.
            #[inline(never)]
            pub fn with_cpu(cpu: Cpu) -> Self {
                let f = cpu.$f::<F<calls::$name> $(, $fs)*>();
                let h = cpu.$h::<H<calls::$name> $(, $hs)*>();
                Self { engines: Engines { f, h } }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new()
            }
        }

        impl From<$name> for Primitive {
            fn from(primitive: $name) -> Self {
                Self { engines: primitive.engines }
            }
        }

        primitive!($name);
    )* };
}

primitives! {
    /// The ChaCha12 permutation, as in the original SPHINCS-256.
    ChaCha: words32[], words32[];
    /// Haraka v2: Haraka-256 as `F`, and Haraka-512 as `H`.
    Haraka: aes[5, 6], aes[2, 4];
    /// Keccak-p\[800, 12\], on an input that is padded with zeros.
    Keccak: keccak32[], keccak32[];
    /// The SHA-256 compression function, on little-endian words and without padding.
    Sha256: sha256[4], sha256[4];
    /// Simpira v2, with its input fed forward.
    Simpira: aes[7, 8], aes[4, 4];
}
