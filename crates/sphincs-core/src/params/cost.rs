use super::Params;

/// The most hash calls that a usable set may need for one signature: some minutes of one core.
/// It also keeps every FORS index within 32 bits.
pub const MAX_SIGNING_CALLS: u64 = 1 << 32;

/// The hash calls of one operation, without those on the message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Calls {
    /// Calls of `PRF`.
    pub secrets: u64,
    /// Calls of `F` along Winternitz chains.
    pub chain_steps: u64,
    /// Calls of `F` for FORS leaves.
    pub fors_leaves: u64,
    /// Calls of `H`.
    pub joins: u64,
    /// Calls of `T` on a Winternitz key or on the FORS roots.
    pub compressions: u64,
}

impl Calls {
    /// All the calls.
    pub fn total(&self) -> u64 {
        self.secrets + self.chain_steps + self.fors_leaves + self.joins + self.compressions
    }
}

impl Params {
    fn chains(&self) -> u64 {
        self.winternitz().chains() as u64
    }

    fn tree_calls(&self, trees: u64) -> Calls {
        let leaves = trees << self.tree_height();
        let secrets = leaves * self.chains();
        let chain_steps = secrets * u64::from(self.w - 1);
        Calls { secrets, chain_steps, fors_leaves: 0, joins: leaves - trees, compressions: leaves }
    }

    /// The calls of key generation.
    pub fn keygen_calls(&self) -> Calls {
        self.tree_calls(1)
    }

    /// The calls of signing, if each tree is built once.
    pub fn sign_calls(&self) -> Calls {
        let (hypertree, fors_leaves) =
            (self.tree_calls(self.d.into()), u64::from(self.k) << self.a);
        Calls {
            secrets: hypertree.secrets + fors_leaves,
            fors_leaves,
            joins: hypertree.joins + fors_leaves - u64::from(self.k),
            compressions: hypertree.compressions + 1,
            ..hypertree
        }
    }

    /// The calls of verifying, at most. On average the chains take half their steps.
    pub fn verify_calls(&self) -> Calls {
        Calls {
            secrets: 0,
            chain_steps: u64::from(self.d * (self.w - 1)) * self.chains(),
            fors_leaves: self.k.into(),
            joins: (self.k * self.a + self.h).into(),
            compressions: u64::from(self.d) + 1,
        }
    }

    /// The cost of signing by equation 3 of Lee et al., "New Parameter Sets for SPHINCS+": SHAKE256
    /// calls in robust mode. As printed there, it counts `w` steps to a chain.
    pub fn paper_cost(&self) -> u64 {
        let leaves = u64::from(self.d) << self.tree_height();
        let per_leaf = (2 * u64::from(self.w) + 1) * self.chains() + 4;
        leaves * per_leaf + 5 * (u64::from(self.k) << self.a) - 2 * u64::from(self.k + self.d)
    }
}
