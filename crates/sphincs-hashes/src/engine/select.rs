//! Chooses the lane types for a call: for each family of kernels, the back ends from best to worst.
//!
//! Each row names a wide type, one of a lane or two, and the most leftover calls for which the
//! latter is quicker than a partly filled vector. A row's back ends follow from its types.
//!
//! Whatever chooses an engine must be neither generic nor inlined: the kernels would be compiled
//! again in the calling crate, and at its level of optimisation.

use super::group::Group;
use super::run::{Engine, Routine, Run};
use crate::cpu::Cpu;
use crate::cpu::proof::Proof;
#[cfg(vectors = "x86_64")]
use crate::cpu::proof::{AesNi, Avx2, Avx512, ShaNi, VaesAvx2, VaesAvx512};
#[cfg(vectors = "aarch64")]
use crate::cpu::proof::{Neon, NeonSha2, NeonSha3};
#[cfg(vectors = "x86_64")]
use crate::kernels::sha2::Bmi;
use crate::kernels::sha2::Sha2;
#[cfg(feature = "emulated")]
use crate::lanes::emulated::Emulated;
#[cfg(any(vectors = "x86_64", vectors = "aarch64", feature = "emulated"))]
use crate::lanes::packed::Packed;
use crate::lanes::scalar::{Scalar32, Scalar64};
#[cfg(vectors = "wasm32")]
use crate::lanes::simd128::V128;
use crate::lanes::soft_aes::SoftAes;
#[cfg(any(vectors = "x86_64", vectors = "aarch64", vectors = "wasm32", feature = "emulated"))]
use crate::lanes::vector::VectorWords;
use crate::lanes::{Aes, Block, Sliced, Words};
#[cfg(vectors = "aarch64")]
use crate::lanes::{arm_aes::ArmAes, neon::Register};
#[cfg(vectors = "x86_64")]
use crate::lanes::{avx2::Ymm, avx512::Zmm, sse::Xmm};

/// A call on words, `K` of which fill a piece.
pub trait WordsCall<const K: usize> {
    /// The keys, masks or constants that it needs.
    type Data: ?Sized + 'static;
    /// Whether its vector kernels are compiled, which its family's feature decides.
    const VECTORS: bool = true;

    /// Makes all the calls of a run. Implementations are always inlined.
    fn call<W: Words>(data: &Self::Data, group: Group<Sliced<W, K>>);
}

/// Likewise, a call of SHA-256 or SHA-512.
pub trait Sha2Call {
    type Data: ?Sized + 'static;
    const VECTORS: bool = true;

    fn call<B: Sha2>(data: &Self::Data, group: Group<B>);
}

/// Likewise, a call made of AES rounds.
pub trait AesCall {
    type Data: ?Sized + 'static;
    const VECTORS: bool = true;

    fn call<B: Aes>(data: &Self::Data, group: Group<B>);
}

#[cfg_attr(optimized, inline(always))]
fn enter<B: Block>(run: &mut Run, call: impl FnOnce(Group<B>)) {
    let proof = B::Proof::detect().expect("an engine is chosen only if the CPU suits it");
    // By value, the closure is two references. Passed in registers, they stay known not to alias.
    proof.enter(
        #[inline(always)]
        move || call(Group::new(proof, run)),
    );
}

const fn routine<B: Block, D: ?Sized>(run: fn(&D, &mut Run)) -> Routine<D> {
    Routine { backend: B::Proof::BACKEND, width: B::WIDTH, run }
}

const fn words<C: WordsCall<K>, const K: usize, W: Words>() -> Routine<C::Data> {
    routine::<Sliced<W, K>, _>(|data, run| enter(run, inlined!(|group| C::call::<W>(data, group))))
}

const fn sha2<C: Sha2Call, B: Sha2>() -> Routine<C::Data> {
    routine::<B, _>(|data, run| enter(run, inlined!(|group| C::call::<B>(data, group))))
}

const fn aes<C: AesCall, B: Aes>() -> Routine<C::Data> {
    routine::<B, _>(|data, run| enter(run, inlined!(|group| C::call::<B>(data, group))))
}

/// The engine of the first row that suits `$cpu`, or else the portable one.
macro_rules! first_of {
    ($cpu:ident, $routine:ident $(, $k:literal)?; portable: $wide:ty, $lone:ty; $($rows:tt)*) => {
        first_of!(@rows $cpu, $routine, [C $(, $k)?], $wide, $lone; $($rows)*)
    };
    (@rows $cpu:ident, $routine:ident, $call:tt, $wide:ty, $lone:ty;
     $(#[$only:meta] $vector:ty, $tail:ty, $leftovers:expr;)*) => {{
        if const { C::VECTORS } {
            let rows: &[Engine<C::Data>] =
                const { &[$(#[$only] first_of!(@row $routine, $call, $vector, $tail, $leftovers)),*] };
            if let Some(engine) = rows.iter().find(|engine| engine.suits($cpu)) {
                return engine;
            }
        }
        const { &first_of!(@row $routine, $call, $wide, $lone, 2) }
    }};
    (@row $routine:ident, [$($call:tt)*], $wide:ty, $lone:ty, $leftovers:expr) => {
        Engine {
            wide: $routine::<$($call)*, $wide>(),
            lone: $routine::<$($call)*, $lone>(),
            max_leftovers: $leftovers,
        }
    };
}

impl Cpu {
    /// For ChaCha and BLAKE-256.
    pub(crate) fn words32<C: WordsCall<4>>(self) -> &'static Engine<C::Data> {
        first_of! { self, words, 4; portable: Scalar32, Scalar32;
            #[cfg(feature = "emulated")] VectorWords<Emulated, 32>, Scalar32, 1;
            #[cfg(vectors = "x86_64")] VectorWords<Zmm<Avx512>, 32>, Scalar32, 1;
            #[cfg(vectors = "x86_64")] VectorWords<Ymm<Avx2>, 32>, Scalar32, 1;
            #[cfg(vectors = "aarch64")] VectorWords<Register<NeonSha3>, 32>, Scalar32, 1;
            #[cfg(vectors = "aarch64")] VectorWords<Register<Neon>, 32>, Scalar32, 1;
            #[cfg(vectors = "wasm32")] VectorWords<V128, 32>, Scalar32, 1;
        }
    }

    /// For Keccak-p[800], whose state fits AVX-512's 32 registers but not the general ones.
    pub(crate) fn keccak32<C: WordsCall<4>>(self) -> &'static Engine<C::Data> {
        first_of! { self, words, 4; portable: Scalar32, Scalar32;
            #[cfg(feature = "emulated")] VectorWords<Emulated, 32>, Scalar32, 1;
            #[cfg(vectors = "x86_64")] VectorWords<Zmm<Avx512>, 32>, VectorWords<Xmm<Avx512>, 32>, 4;
            #[cfg(vectors = "x86_64")] VectorWords<Ymm<Avx2>, 32>, Scalar32<Avx2>, 1;
            #[cfg(vectors = "aarch64")] VectorWords<Register<NeonSha3>, 32>, Scalar32, 1;
            #[cfg(vectors = "aarch64")] VectorWords<Register<Neon>, 32>, Scalar32, 1;
            #[cfg(vectors = "wasm32")] VectorWords<V128, 32>, Scalar32, 1;
        }
    }

    /// Likewise for Keccak-f[1600].
    pub(crate) fn keccak64<C: WordsCall<2>>(self) -> &'static Engine<C::Data> {
        first_of! { self, words, 2; portable: Scalar64, Scalar64;
            #[cfg(feature = "emulated")] VectorWords<Emulated, 64>, Scalar64, 1;
            #[cfg(vectors = "x86_64")] VectorWords<Zmm<Avx512>, 64>, VectorWords<Xmm<Avx512>, 64>, 2;
            #[cfg(vectors = "x86_64")] VectorWords<Ymm<Avx2>, 64>, Scalar64<Avx2>, 1;
            #[cfg(vectors = "aarch64")] VectorWords<Register<NeonSha3>, 64>, Scalar64, 0;
            #[cfg(vectors = "aarch64")] VectorWords<Register<Neon>, 64>, Scalar64, 1;
            #[cfg(vectors = "wasm32")] VectorWords<V128, 64>, Scalar64, 1;
        }
    }

    /// For SHA-256, with `N` calls at a time on x86's SHA instructions. Sixteen AVX-512 lanes outrun
    /// those, which outrun eight.
    pub(crate) fn sha256<C: Sha2Call, const N: usize>(self) -> &'static Engine<C::Data> {
        type Scalar = Sliced<Scalar32, 4>;
        #[cfg(any(
            vectors = "x86_64",
            vectors = "aarch64",
            vectors = "wasm32",
            feature = "emulated"
        ))]
        type Wide<V> = Sliced<VectorWords<V, 32>, 4>;
        first_of! { self, sha2; portable: Scalar, Scalar;
            #[cfg(feature = "emulated")] Wide<Emulated>, Scalar, 5;
            #[cfg(vectors = "x86_64")] Wide<Zmm<Avx512>>, Packed<Xmm<ShaNi>, 1>, 5;
            #[cfg(vectors = "x86_64")] Wide<Zmm<Avx512>>, Bmi<Avx2, 32>, 1;
            #[cfg(vectors = "x86_64")] Packed<Xmm<ShaNi>, N>, Packed<Xmm<ShaNi>, 1>, N / 2;
            #[cfg(vectors = "x86_64")] Wide<Ymm<Avx2>>, Bmi<Avx2, 32>, 2;
            #[cfg(vectors = "aarch64")] Packed<Register<NeonSha2>, 4>, Packed<Register<NeonSha2>, 1>, 2;
            #[cfg(vectors = "aarch64")] Wide<Register<Neon>>, Scalar, 2;
            #[cfg(vectors = "wasm32")] Wide<V128>, Scalar, 1;
        }
    }

    /// For SHA-512.
    pub(crate) fn sha512<C: Sha2Call>(self) -> &'static Engine<C::Data> {
        type Scalar = Sliced<Scalar64, 2>;
        #[cfg(any(
            vectors = "x86_64",
            vectors = "aarch64",
            vectors = "wasm32",
            feature = "emulated"
        ))]
        type Wide<V> = Sliced<VectorWords<V, 64>, 2>;
        first_of! { self, sha2; portable: Scalar, Scalar;
            #[cfg(feature = "emulated")] Wide<Emulated>, Scalar, 1;
            #[cfg(vectors = "x86_64")] Wide<Zmm<Avx512>>, Bmi<Avx512, 64>, 1;
            #[cfg(vectors = "x86_64")] Wide<Ymm<Avx2>>, Bmi<Avx2, 64>, 2;
            #[cfg(vectors = "aarch64")] Packed<Register<NeonSha3>, 2>, Packed<Register<NeonSha3>, 1>, 1;
            #[cfg(vectors = "aarch64")] Wide<Register<Neon>>, Scalar, 1;
            #[cfg(vectors = "wasm32")] Wide<V128>, Scalar, 1;
        }
    }

    /// For AES rounds. A kernel asks for enough registers, `N`, to keep about eight rounds in flight,
    /// and for `M` where AVX-512 has room for more.
    pub(crate) fn aes<C: AesCall, const N: usize, const M: usize>(
        self,
    ) -> &'static Engine<C::Data> {
        first_of! { self, aes; portable: SoftAes<8>, SoftAes<1>;
            #[cfg(feature = "emulated")] Packed<Emulated, M>, SoftAes<1>, N;
            #[cfg(vectors = "x86_64")] Packed<Zmm<VaesAvx512>, M>, Packed<Ymm<VaesAvx2>, 1>, 4;
            #[cfg(vectors = "x86_64")] Packed<Ymm<VaesAvx2>, N>, Packed<Ymm<VaesAvx2>, 1>, N;
            #[cfg(vectors = "x86_64")] Packed<Xmm<AesNi>, N>, Packed<Xmm<AesNi>, 1>, 1;
            #[cfg(vectors = "aarch64")] ArmAes<N>, ArmAes<1>, N / 2;
        }
    }

    /// For AES rounds in calls that come one at a time.
    #[cfg(feature = "sphincs-plus")]
    pub(crate) fn lone_aes<C: AesCall>(self) -> &'static Engine<C::Data> {
        first_of! { self, aes; portable: SoftAes<1>, SoftAes<1>;
            #[cfg(vectors = "x86_64")] Packed<Xmm<AesNi>, 1>, Packed<Xmm<AesNi>, 1>, 1;
            #[cfg(vectors = "aarch64")] ArmAes<1>, ArmAes<1>, 1;
        }
    }
}
