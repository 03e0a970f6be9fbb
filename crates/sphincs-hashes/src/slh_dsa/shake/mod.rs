//! The SHAKE256 functions.

mod calls;

use shake::{ExtendableOutput, Shake256, Update};
use sphincs_core::slh_dsa::{Revision, SlhDsaHash};
use sphincs_core::{Addresses, Error, MessageHash, Node};

use self::calls::{Chain, Compress, Seeded};
use super::prf::Prf;
#[cfg(feature = "sphincs-plus")]
use super::seed::Mode;
use super::seed::{Seed, Variant};
use crate::cpu::Cpu;
use crate::engine::{Engines, Run, short_hash};

/// The functions of the SHAKE sets, which are all SHAKE256.
#[derive(Clone)]
pub struct Shake {
    seeded: Seeded,
    engines: Engines<Seeded>,
    prf: Prf,
}

impl Shake {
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
            _ if variant.is_robust() => cpu.keccak64::<calls::RobustChain>(),
            16 => cpu.keccak64::<Chain<16>>(),
            24 => cpu.keccak64::<Chain<24>>(),
            _ => cpu.keccak64::<Chain<32>>(),
        };
        Ok(Self {
            seeded: Seeded { variant, seed },
            engines: Engines { f, h: cpu.keccak64::<Compress>() },
            prf: match variant {
                Variant::Fips205 => Prf::Fips205,
                #[cfg(feature = "sphincs-plus")]
                Variant::Round2(_) => Prf::Round2(cpu.keccak64::<calls::Prf>()),
            },
        })
    }

    fn data(&self) -> &Seeded {
        &self.seeded
    }
}

short_hash! { Shake,
    fn seed(&self) -> Option<&[Node]> {
        Some(core::slice::from_ref(&self.seeded.seed.node))
    }
}

impl SlhDsaHash for Shake {
    type PrfKey = Seed;
    type PrfMsg = ShakeMessage;
    type HMsg = ShakeMessage;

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

    fn prf_msg(&self, sk_prf: &[u8], opt_rand: &[u8]) -> ShakeMessage {
        ShakeMessage::after(&[sk_prf, opt_rand])
    }

    fn h_msg(&self, randomizer: &[u8], pk_root: &[u8]) -> ShakeMessage {
        ShakeMessage::after(&[randomizer, self.seeded.seed.bytes(), pk_root])
    }
}

/// The state of [`Shake`]'s `PRF_msg` or `H_msg`.
pub struct ShakeMessage(Shake256);

impl ShakeMessage {
    fn after(prefix: &[&[u8]]) -> Self {
        let mut message = Self(Shake256::default());
        prefix.iter().for_each(|part| message.update(part));
        message
    }
}

impl MessageHash for ShakeMessage {
    fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    fn finish(self, digest: &mut [u8]) {
        self.0.finalize_xof_into(digest);
    }
}
