//! The SHA-2 functions. The padded public seed fills the first block, whose state is kept.

mod calls;
mod message;

use sphincs_core::slh_dsa::{Revision, SlhDsaHash};
use sphincs_core::{Addresses, Error, Node};

use self::calls::{Chain, Compress, Seeded};
use self::message::{Sha2HMsg, Sha2PrfMsg};
use super::prf::Prf;
#[cfg(feature = "sphincs-plus")]
use super::seed::Mode;
use super::seed::{Seed, Variant};
use crate::cpu::Cpu;
use crate::engine::{Engines, Run, short_hash};
use crate::kernels::sha2::state;

/// The functions of the SHA2 sets: SHA-256, and above 128 bits SHA-512 for all but `F` and `PRF`.
/// Round 2 has SHA-256 alone.
#[derive(Clone)]
pub struct Sha2 {
    seeded: Seeded,
    engines: Engines<Seeded>,
    prf: Prf,
}

impl Sha2 {
    /// FIPS 205's functions under `pk_seed`, on the best back end of this CPU.
    pub fn new(pk_seed: &[u8]) -> Result<Self, Error> {
        Self::with_cpu(pk_seed, Cpu::detect())
    }

    /// FIPS 205's functions under `pk_seed`, on the best back end of `cpu`.
    pub fn with_cpu(pk_seed: &[u8], cpu: Cpu) -> Result<Self, Error> {
        Self::of(Variant::Fips205, pk_seed, cpu)
    }

    /// Round 2's functions under `pk_seed`, on the best back end of `cpu`.
    #[cfg(feature = "sphincs-plus")]
    pub fn round_2(mode: Mode, pk_seed: &[u8], cpu: Cpu) -> Result<Self, Error> {
        Self::of(Variant::Round2(mode), pk_seed, cpu)
    }

    #[inline(never)]
    fn of(variant: Variant, pk_seed: &[u8], cpu: Cpu) -> Result<Self, Error> {
        let seed = Seed::public(pk_seed)?;
        let f = match seed.n {
            #[cfg(feature = "sphincs-plus")]
            _ if variant.is_robust() => cpu.sha256::<calls::RobustChain, 4>(),
            16 => cpu.sha256::<Chain<16>, 4>(),
            24 => cpu.sha256::<Chain<24>, 4>(),
            _ => cpu.sha256::<Chain<32>, 4>(),
        };
        let uses_512 = variant == Variant::Fips205 && seed.n > 16;
        let h = if uses_512 { cpu.sha512::<Compress>() } else { cpu.sha256::<Compress, 4>() };
        let mut states = [Node::default(); 3];
        states[0].copy_from_slice(state::after_256(&seed.node)[..2].as_flattened());
        if uses_512 {
            states[1..]
                .as_flattened_mut()
                .copy_from_slice(state::after_512(&seed.node).as_flattened());
        }
        Ok(Self {
            seeded: Seeded { variant, seed, uses_512, states },
            engines: Engines { f, h },
            prf: match variant {
                Variant::Fips205 => Prf::Fips205,
                #[cfg(feature = "sphincs-plus")]
                Variant::Round2(_) => Prf::Round2(cpu.sha256::<calls::Prf, 4>()),
            },
        })
    }

    fn data(&self) -> &Seeded {
        &self.seeded
    }
}

short_hash! { Sha2,
    // Masks are derived from the seed's own bytes, which lanes do not mix.
    fn seed(&self) -> Option<&[Node]> {
        (!self.seeded.variant.is_robust()).then_some(&self.seeded.states)
    }
}

impl SlhDsaHash for Sha2 {
    type PrfKey = Seed;
    type PrfMsg = Sha2PrfMsg;
    type HMsg = Sha2HMsg;

    fn node_len(&self) -> usize {
        self.seeded.seed.n
    }

    fn revision(&self) -> Revision {
        self.seeded.variant.revision()
    }

    fn prf_key(&self, sk_seed: &[u8]) -> Seed {
        Seed::new(sk_seed, self.node_len())
    }

    fn prf(&self, key: &Seed, at: &Addresses, table: &mut [Node]) {
        self.prf.fill(self, key, at, table);
    }

    fn t_len(&self, at: &Addresses, table: &mut [Node]) {
        self.engines.h.run(&self.seeded, Run::columns(at, table));
    }

    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> Sha2PrfMsg {
        Sha2PrfMsg::new(self.seeded.uses_512, sk_prf, opt_rand)
    }

    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> Sha2HMsg {
        let prefix = [randomizer, self.seeded.seed.bytes(), pk_root];
        let repeated = if self.seeded.variant == Variant::Fips205 { 2 } else { 0 };
        Sha2HMsg::new(self.seeded.uses_512, &prefix, repeated)
    }
}
