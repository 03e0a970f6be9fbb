//! Counting hash calls.

#![cfg_attr(
    not(all(feature = "sphincs-plus", feature = "gravity", feature = "sphincs-256")),
    allow(dead_code, reason = "each family uses its own share of this")
)]

/// The most hash calls that a custom set may need for one operation: some minutes of one core.
/// It also keeps every FORS index within 32 bits.
pub(crate) const MAX_CALLS: u64 = 1 << 32;

/// The hash calls of one operation, without those on the message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Calls {
    /// Secrets that are derived.
    pub(crate) secrets: u64,
    /// Calls of `F` along Winternitz chains.
    pub(crate) chain_steps: u64,
    /// Calls of `F` for the leaves of few-time keys.
    pub(crate) few_time_leaves: u64,
    /// Calls of `H`.
    pub(crate) joins: u64,
    /// Calls of `T` on a Winternitz key or on the FORS roots.
    pub(crate) compressions: u64,
}

/// The hash calls of each operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Key generation.
    pub keygen: Calls,
    /// Signing, if no node is computed twice. This library's signer repeats about half of one key's
    /// chains in each layer, and the path through the levels that it has cached.
    pub sign: Calls,
    /// Verifying, at most. On average the chains take half their steps. SPHINCS+'s figure counts whole
    /// chains, which the checksum never leaves.
    pub verify: Calls,
}

impl Calls {
    /// Calls of `F`, which hashes one node.
    pub fn f(&self) -> u64 {
        self.chain_steps + self.few_time_leaves
    }

    /// Calls of `H`, which hashes two.
    pub fn h(&self) -> u64 {
        self.joins
    }

    /// Secret nodes that are derived from the key's seed.
    pub fn secrets(&self) -> u64 {
        self.secrets
    }

    /// All of those, and SPHINCS+'s calls of `T`, which hashes many nodes.
    pub fn total(&self) -> u64 {
        self.secrets + self.f() + self.joins + self.compressions
    }

    /// The most that it takes to get a leaf from a signature of 67 chains with an L-tree. That is
    /// for the node 0, whose checksum of 0x3c0 leaves 15 + 3 + 12 steps.
    pub(crate) const LTREE_LEAF_FROM_SIG: Self =
        Self { chain_steps: 64 * 15 + 30, ..Self::of_joins(66) };

    pub(crate) const fn of_joins(joins: u64) -> Self {
        Self { secrets: 0, chain_steps: 0, few_time_leaves: 0, joins, compressions: 0 }
    }

    /// A tree of `height` over leaves that each cost this.
    pub(crate) fn in_tree(self, height: u32) -> Self {
        self.times(1 << height).plus(Self::of_joins((1 << height) - 1))
    }

    /// A tree of SPHINCS-256's or Gravity-SPHINCS's one-time keys.
    pub(crate) fn of_ltree_tree(height: u32) -> Self {
        Self { secrets: 67, chain_steps: 67 * 15, ..Self::of_joins(66) }.in_tree(height)
    }

    /// A tree of HORST, PORST or FORS.
    pub(crate) fn of_few_time_tree(height: u32) -> Self {
        Self { secrets: 1, few_time_leaves: 1, ..Self::default() }.in_tree(height)
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            secrets: self.secrets + other.secrets,
            chain_steps: self.chain_steps + other.chain_steps,
            few_time_leaves: self.few_time_leaves + other.few_time_leaves,
            joins: self.joins + other.joins,
            compressions: self.compressions + other.compressions,
        }
    }

    pub(crate) fn times(self, times: u64) -> Self {
        Self {
            secrets: self.secrets * times,
            chain_steps: self.chain_steps * times,
            few_time_leaves: self.few_time_leaves * times,
            joins: self.joins * times,
            compressions: self.compressions * times,
        }
    }
}
