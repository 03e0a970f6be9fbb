//! Which instructions this CPU has, and which of them may be used.

/// A set of instructions that kernels are compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Plain Rust and the RustCrypto crates.
    Portable,
    /// x86's AES instructions on 128-bit registers.
    AesNi,
    /// x86's SHA-256 instructions.
    ShaNi,
    /// 256-bit x86 registers.
    Avx2,
    /// AES on 256-bit registers.
    VaesAvx2,
    /// 512-bit x86 registers.
    Avx512,
    /// AES on 512-bit registers.
    VaesAvx512,
    /// AArch64's vector registers.
    Neon,
    /// AArch64's AES instructions.
    NeonAes,
    /// AArch64's SHA-256 instructions.
    NeonSha2,
    /// AArch64's SHA-3 and SHA-512 instructions.
    NeonSha3,
    /// AVX-512's widths in plain Rust.
    #[cfg(feature = "emulated")]
    Emulated,
}

use Backend::*;

/// Each back end's name, and the others that serve the primitives it cannot when it is asked for.
const TABLE: [(Backend, &str, &[Backend]); 11] = [
    (Portable, "portable", &[]),
    (AesNi, "aes-ni", &[Avx2]),
    (ShaNi, "sha-ni", &[Avx2, AesNi]),
    (Avx2, "avx2", &[AesNi]),
    (VaesAvx2, "vaes-avx2", &[Avx2, ShaNi]),
    (Avx512, "avx512", &[ShaNi, AesNi, VaesAvx512]),
    (VaesAvx512, "vaes-avx512", &[Avx512, ShaNi]),
    (Neon, "neon", &[]),
    (NeonAes, "neon-aes", &[Neon]),
    (NeonSha2, "neon-sha2", &[Neon, NeonAes]),
    (NeonSha3, "neon-sha3", &[Neon, NeonAes, NeonSha2]),
];

const _: () = {
    let mut row = 0;
    while row < TABLE.len() {
        assert!(TABLE[row].0 as usize == row, "the table is in the order of the enum");
        row += 1;
    }
};

/// Whether the CPU has all the listed features. `cpufeatures` asks it only once.
#[cfg(any(vectors = "x86_64", vectors = "aarch64"))]
macro_rules! has {
    ($($feature:tt),+) => {{
        cpufeatures::new!(features, $($feature),+);
        features::get()
    }};
}

impl Backend {
    /// Every back end, whether or not this CPU has it.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// The name by which users choose it.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    fn is_present(self) -> bool {
        match self {
            Portable => true,
            #[cfg(vectors = "x86_64")]
            AesNi => has!("aes", "ssse3", "sse4.1"),
            #[cfg(vectors = "x86_64")]
            ShaNi => has!("sha", "ssse3", "sse4.1"),
            #[cfg(vectors = "x86_64")]
            Avx2 => has!("avx2", "bmi1", "bmi2"),
            #[cfg(vectors = "x86_64")]
            VaesAvx2 => has!("avx2", "aes", "vaes"),
            #[cfg(vectors = "x86_64")]
            Avx512 => Avx2.is_present() && has!("avx512f", "avx512bw", "avx512vl"),
            #[cfg(vectors = "x86_64")]
            VaesAvx512 => Avx512.is_present() && VaesAvx2.is_present(),
            #[cfg(vectors = "aarch64")]
            Neon => true,
            #[cfg(vectors = "aarch64")]
            NeonAes => has!("aes"),
            #[cfg(vectors = "aarch64")]
            NeonSha2 => has!("sha2"),
            #[cfg(vectors = "aarch64")]
            NeonSha3 => has!("sha2", "sha3"),
            _ => false,
        }
    }
}

/// The back ends that may be used. It holds only ones that this CPU has, so whatever takes a `Cpu`
/// may safely execute them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cpu(u16);

impl Cpu {
    /// Only [`Backend::Emulated`].
    #[cfg(feature = "emulated")]
    pub const EMULATED: Self = Self(1 << Emulated as u16);

    fn with(backends: impl Iterator<Item = Backend>) -> Self {
        Self(
            backends
                .filter(|backend| backend.is_present())
                .fold(0, |set, backend| set | 1 << backend as u16),
        )
    }

    /// Everything that this CPU has.
    pub fn detect() -> Self {
        Self::with(Backend::all())
    }

    /// `backend` wherever it applies, if this CPU has it.
    pub fn limited_to(backend: Backend) -> Option<Self> {
        let helpers = TABLE[backend as usize].2.iter().copied();
        backend.is_present().then(|| Self::with(helpers.chain([backend])))
    }

    #[cfg(any(vectors = "x86_64", vectors = "aarch64", feature = "emulated"))]
    pub(crate) fn may_use(self, backend: Backend) -> bool {
        self.0 >> backend as u16 & 1 == 1
    }
}
