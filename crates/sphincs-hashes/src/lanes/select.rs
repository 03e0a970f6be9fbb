//! Chooses the lane types for a call: for each family of kernels, the back ends from best to worst.
//!
//! Each choice names a wide type, one of a lane or two, and the most leftover calls for which the
//! latter is quicker than a partly filled vector.

#[cfg(vectors = "aarch64")]
use super::arm_aes::ArmAes;
#[cfg(feature = "emulated")]
use super::emulated::Emulated;
#[cfg(vectors = "aarch64")]
use super::neon::{Neon, PLAIN, SHA2, SHA3};
use super::portable::{Scalar32, Scalar64, SoftAes};
use super::{Aes, Block, Sha2, Sliced, Words};
#[cfg(vectors = "x86_64")]
use super::{
    avx2::Ymm,
    avx512::Zmm,
    sse::{AES, BMI, SHA, Xmm},
};
#[cfg(any(vectors = "x86_64", vectors = "aarch64", feature = "emulated"))]
use super::{packed::Packed, vector::VectorWords};
use crate::backend::{Backend, Cpu};
use crate::engine::{AesCall, Call32, Call64, Engine, Group, Routine, Sha2Call};

/// A function that makes the [`Routine`] of a call on a lane type.
macro_rules! routine {
    ($name:ident, $family:ident, $lanes:ident: $bound:ident, $block:ty) => {
        fn $name<C: $family, $lanes: $bound>() -> Routine<C::Data> {
            Routine {
                width: <$block>::WIDTH,
                run: |data, run| {
                    <$block>::enter(
                        #[cfg_attr(optimized, inline(always))]
                        || C::call::<$lanes>(data, Group::new(run)),
                    )
                },
            }
        }
    };
}

routine!(words32, Call32, W: Words, Sliced<W, 4>);
routine!(words64, Call64, W: Words, Sliced<W, 2>);
routine!(sha2, Sha2Call, B: Sha2, B);
routine!(aes, AesCall, B: Aes, B);

/// Returns the engine of the first row whose back end `$cpu` may use, or else the portable one.
macro_rules! first_of {
    ($cpu:ident, $routine:ident, portable: $wide:ty, $lone:ty;
     $($(#[$only:meta])? $backend:ident: $vector:ty, $tail:expr, $leftovers:expr;)*) => {{
        $(
            $(#[$only])?
            if $cpu.may_use(Backend::$backend) {
                return Engine::new(Backend::$backend, $routine::<C, $vector>(), $tail, $leftovers);
            }
        )*
        let _ = $cpu;
        Engine::new(Backend::Portable, $routine::<C, $wide>(), $routine::<C, $lone>(), 2)
    }};
}

impl Cpu {
    /// For ChaCha, BLAKE-256 and Keccak-p[800].
    pub(crate) fn words32<C: Call32>(self) -> Engine<C::Data> {
        first_of! { self, words32, portable: Scalar32, Scalar32;
            #[cfg(feature = "emulated")] Emulated: VectorWords<Emulated, 32>, words32::<C, Scalar32>(), 1;
            #[cfg(vectors = "x86_64")] Avx512: VectorWords<Zmm<false>, 32>, words32::<C, Scalar32>(), 1;
            #[cfg(vectors = "x86_64")] Avx2: VectorWords<Ymm<false>, 32>, words32::<C, Scalar32>(), 1;
            #[cfg(vectors = "aarch64")] NeonSha3: VectorWords<Neon<SHA3>, 32>, words32::<C, Scalar32>(), 1;
            #[cfg(vectors = "aarch64")] Neon: VectorWords<Neon<PLAIN>, 32>, words32::<C, Scalar32>(), 1;
        }
    }

    /// For Keccak-f[1600].
    pub(crate) fn words64<C: Call64>(self) -> Engine<C::Data> {
        first_of! { self, words64, portable: Scalar64, Scalar64;
            #[cfg(feature = "emulated")] Emulated: VectorWords<Emulated, 64>, words64::<C, Scalar64>(), 1;
            #[cfg(vectors = "x86_64")] Avx512: VectorWords<Zmm<false>, 64>, words64::<C, Scalar64>(), 1;
            #[cfg(vectors = "x86_64")] Avx2: VectorWords<Ymm<false>, 64>, words64::<C, Scalar64>(), 1;
            #[cfg(vectors = "aarch64")] NeonSha3: VectorWords<Neon<SHA3>, 64>, words64::<C, Scalar64>(), 0;
            #[cfg(vectors = "aarch64")] Neon: VectorWords<Neon<PLAIN>, 64>, words64::<C, Scalar64>(), 1;
        }
    }

    /// For SHA-256. Sixteen AVX-512 lanes outrun the SHA instructions, which outrun eight.
    pub(crate) fn sha256<C: Sha2Call>(self) -> Engine<C::Data> {
        self.sha256_interleaving::<C, 4>()
    }

    /// [`sha256`](Self::sha256), with `N` calls at a time on x86's SHA instructions.
    pub(crate) fn sha256_interleaving<C: Sha2Call, const N: usize>(self) -> Engine<C::Data> {
        type Scalar = Sliced<Scalar32, 4>;
        #[cfg(vectors = "x86_64")]
        let (lone, leftovers) = if self.may_use(Backend::ShaNi) {
            (sha2::<C, Packed<Xmm<SHA>, 1>>(), 5)
        } else {
            (sha2::<C, Scalar>(), 1)
        };
        first_of! { self, sha2, portable: Scalar, Scalar;
            #[cfg(feature = "emulated")] Emulated: Sliced<VectorWords<Emulated, 32>, 4>, sha2::<C, Scalar>(), 5;
            #[cfg(vectors = "x86_64")] Avx512: Sliced<VectorWords<Zmm<false>, 32>, 4>, lone, leftovers;
            #[cfg(vectors = "x86_64")] ShaNi: Packed<Xmm<SHA>, N>, lone, N / 2;
            #[cfg(vectors = "x86_64")] Avx2: Sliced<VectorWords<Ymm<false>, 32>, 4>, lone, 2;
            #[cfg(vectors = "aarch64")] NeonSha2: Packed<Neon<SHA2>, 4>, sha2::<C, Packed<Neon<SHA2>, 1>>(), 2;
            #[cfg(vectors = "aarch64")] Neon: Sliced<VectorWords<Neon<PLAIN>, 32>, 4>, sha2::<C, Scalar>(), 2;
        }
    }

    /// For SHA-512.
    pub(crate) fn sha512<C: Sha2Call>(self) -> Engine<C::Data> {
        type Scalar = Sliced<Scalar64, 2>;
        first_of! { self, sha2, portable: Scalar, Scalar;
            #[cfg(feature = "emulated")] Emulated: Sliced<VectorWords<Emulated, 64>, 2>, sha2::<C, Scalar>(), 1;
            #[cfg(vectors = "x86_64")] Avx512: Sliced<VectorWords<Zmm<false>, 64>, 2>, sha2::<C, Packed<Xmm<BMI>, 1>>(), 1;
            #[cfg(vectors = "x86_64")] Avx2: Sliced<VectorWords<Ymm<false>, 64>, 2>, sha2::<C, Packed<Xmm<BMI>, 1>>(), 2;
            #[cfg(vectors = "aarch64")] NeonSha3: Packed<Neon<SHA3>, 2>, sha2::<C, Packed<Neon<SHA3>, 1>>(), 1;
            #[cfg(vectors = "aarch64")] Neon: Sliced<VectorWords<Neon<PLAIN>, 64>, 2>, sha2::<C, Scalar>(), 1;
        }
    }

    /// For AES rounds. A kernel asks for enough registers, `N`, to keep about eight rounds in flight.
    pub(crate) fn aes<C: AesCall, const N: usize>(self) -> Engine<C::Data> {
        first_of! { self, aes, portable: SoftAes<8>, SoftAes<1>;
            #[cfg(feature = "emulated")] Emulated: Packed<Emulated, N>, aes::<C, SoftAes<1>>(), N;
            #[cfg(vectors = "x86_64")] VaesAvx512: Packed<Zmm<true>, N>, aes::<C, Packed<Ymm<true>, 1>>(), 4;
            #[cfg(vectors = "x86_64")] VaesAvx2: Packed<Ymm<true>, N>, aes::<C, Packed<Ymm<true>, 1>>(), N;
            #[cfg(vectors = "x86_64")] AesNi: Packed<Xmm<AES>, N>, aes::<C, Packed<Xmm<AES>, 1>>(), 1;
            #[cfg(vectors = "aarch64")] NeonAes: ArmAes<N>, aes::<C, ArmAes<1>>(), N / 2;
        }
    }
}
