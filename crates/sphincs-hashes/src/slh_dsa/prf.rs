use sphincs_core::{Addresses, Node, ShortHash};

use super::seed::Seed;
#[cfg(feature = "sphincs-plus")]
use crate::engine::{Engine, Run};

/// The `PRF` of the SHA-2 and SHAKE functions.
#[derive(Clone, Copy)]
pub(super) enum Prf {
    /// `F` of the secret seed, under addresses of its own.
    Fips205,
    #[cfg(feature = "sphincs-plus")]
    Round2(&'static Engine<Seed>),
}

impl Prf {
    pub fn fill(
        self,
        hash: &impl ShortHash<Node = Node>,
        key: &Seed,
        at: &Addresses,
        table: &mut [Node],
    ) {
        match self {
            Self::Fips205 => {
                table.fill(key.node);
                hash.f_chains(at, 0..1, table);
            }
            #[cfg(feature = "sphincs-plus")]
            Self::Round2(engine) => {
                engine.run(key, Run::nodes(&super::input::round_2_secrets(at), table))
            }
        }
    }
}
