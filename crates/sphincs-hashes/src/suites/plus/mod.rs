//! The hash functions of SLH-DSA (FIPS 205, section 11) and of round-2 SPHINCS+.

mod haraka;
mod input;
mod sha2;
mod shake;

use sphincs_core::Kind;
use sphincs_core::hash::{Character, Node, Places, Secrets, node_from};
use sphincs_core::schemes::slh_dsa::{Revision, Suite};

use self::haraka::Haraka;
use self::sha2::Sha2Seeded;
use self::shake::Shake;
use super::Hasher;
use crate::backend::{Backend, Cpu};
use crate::engine::Engine;

/// The function that a suite is built on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// SHA-256, and in FIPS 205 also SHA-512.
    Sha2,
    /// SHAKE256.
    Shake,
    /// Haraka v2; round 2 only.
    Haraka,
}

/// A suite, but for its node length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The underlying function.
    pub function: Function,
    /// The version of the scheme.
    pub revision: Revision,
    /// Whether inputs are masked; round 2 only.
    pub robust: bool,
}

/// A suite's function with a seed absorbed.
trait Seeded: Sync + Sized {
    /// `seed` has `n` bytes: 16, 24 or 32.
    fn new(cpu: Cpu, variant: Variant, seed: &[u8]) -> Self;

    /// `F`.
    fn chain(&self, cpu: Cpu) -> Engine<Self>;

    /// `H` and `T`.
    fn compress(&self, cpu: Cpu) -> Engine<Self>;

    /// Round 2's `PRF`, for which the seed is the secret one.
    fn prf(cpu: Cpu) -> Engine<Self>;
}

fn with<S: Seeded, R>(
    variant: Variant,
    cpu: Cpu,
    seed: &[u8],
    work: impl FnOnce(&dyn Suite) -> R,
) -> R
where
    for<'a> Hasher<'a, S>: Suite,
{
    let data = &S::new(cpu, variant, seed);
    work(&Hasher {
        data,
        node_len: seed.len(),
        f: data.chain(cpu),
        h: data.compress(cpu),
        any_arity: true,
        character: if variant.function == Function::Shake {
            Character::Slow
        } else {
            Character::Addressed
        },
    })
}

/// [`Variant::with_suite`] for one suite of FIPS 205, without linking the others.
pub type WithSuite = fn(Cpu, &[u8], &mut dyn FnMut(&dyn Suite));

/// The [`WithSuite`] of the SHA2 sets.
pub fn with_sha2(cpu: Cpu, public_seed: &[u8], work: &mut dyn FnMut(&dyn Suite)) {
    with::<Sha2Seeded, _>(Variant::fips_205(Function::Sha2), cpu, public_seed, work);
}

/// The [`WithSuite`] of the SHAKE sets.
pub fn with_shake(cpu: Cpu, public_seed: &[u8], work: &mut dyn FnMut(&dyn Suite)) {
    with::<Shake, _>(Variant::fips_205(Function::Shake), cpu, public_seed, work);
}

impl Variant {
    /// FIPS 205's suite on `function`.
    pub const fn fips_205(function: Function) -> Self {
        Self { function, revision: Revision::Fips205, robust: false }
    }

    /// The back end of `F`.
    pub fn backend(self, cpu: Cpu) -> Backend {
        match self.function {
            Function::Sha2 => Sha2Seeded::prf(cpu).backend(),
            Function::Shake => Shake::prf(cpu).backend(),
            Function::Haraka => Haraka::prf(cpu).backend(),
        }
    }

    /// The back end of `H` and `T`, for nodes of `n` bytes.
    pub fn compress_backend(self, cpu: Cpu, n: usize) -> Backend {
        match self.function {
            Function::Sha2 => Sha2Seeded::new(cpu, self, &[0; 32][..n]).compress(cpu).backend(),
            _ => self.backend(cpu),
        }
    }

    /// Runs `work` with the suite under `public_seed`, whose length is that of a node.
    pub fn with_suite<R>(
        self,
        cpu: Cpu,
        public_seed: &[u8],
        work: impl FnOnce(&dyn Suite) -> R,
    ) -> R {
        match self.function {
            Function::Sha2 => with::<Sha2Seeded, R>(self, cpu, public_seed, work),
            Function::Shake => with::<Shake, R>(self, cpu, public_seed, work),
            Function::Haraka => with::<Haraka, R>(self, cpu, public_seed, work),
        }
    }

    /// Runs `work` with the secrets under `secret_seed`, which belong to `suite`.
    pub fn with_secrets<R>(
        self,
        cpu: Cpu,
        suite: &dyn Suite,
        secret_seed: &[u8],
        work: impl FnOnce(&dyn Secrets) -> R,
    ) -> R {
        fn round2<S: Seeded>(variant: Variant, cpu: Cpu, seed: &[u8]) -> Round2Secrets<S> {
            Round2Secrets { seeded: S::new(cpu, variant, seed), engine: S::prf(cpu) }
        }
        match (self.revision, self.function) {
            (Revision::Fips205, _) => work(&Fips205Secrets { suite, secret_seed }),
            (_, Function::Sha2) => work(&round2::<Sha2Seeded>(self, cpu, secret_seed)),
            (_, Function::Shake) => work(&round2::<Shake>(self, cpu, secret_seed)),
            (_, Function::Haraka) => work(&round2::<Haraka>(self, cpu, secret_seed)),
        }
    }
}

/// In FIPS 205, `PRF` is `F` of the secret seed, under addresses of their own.
pub struct Fips205Secrets<'a> {
    /// The suite.
    pub suite: &'a dyn Suite,
    /// `SK.seed`.
    pub secret_seed: &'a [u8],
}

impl Secrets for Fips205Secrets<'_> {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        table.fill(node_from(self.secret_seed));
        self.suite.chain(at, 0..1, table);
    }
}

/// In round 2, a secret has the address of the first call that hashes it.
struct Round2Secrets<S> {
    seeded: S,
    engine: Engine<S>,
}

impl<S: Seeded> Secrets for Round2Secrets<S> {
    fn fill(&self, at: &Places, table: &mut [Node]) {
        let mut at = *at;
        at.first.kind =
            if at.first.kind == Kind::ChainSecret { Kind::Chain } else { Kind::FewTimeLeaf };
        self.engine.map(&self.seeded, &at, table);
    }
}
