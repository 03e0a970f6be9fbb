use sphincs_core::slh_dsa::Params;

/// The most hash calls that a usable set may need for one signature: some minutes of one core.
/// It also keeps every FORS index within 32 bits.
pub(crate) const MAX_SIGNING_CALLS: u64 = 1 << 32;

/// The hash calls of one operation, without those on the message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Calls {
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

    fn of_trees(params: &Params, trees: u64) -> Self {
        let leaves = trees << params.tree_height();
        let secrets = leaves * params.chains() as u64;
        let chain_steps = secrets * u64::from(params.w - 1);
        Self { secrets, chain_steps, fors_leaves: 0, joins: leaves - trees, compressions: leaves }
    }

    pub fn of_keygen(params: &Params) -> Self {
        Self::of_trees(params, 1)
    }

    /// If each tree is built once.
    pub fn of_signing(params: &Params) -> Self {
        let hypertree = Self::of_trees(params, params.d.into());
        let fors_leaves = u64::from(params.k) << params.a;
        Self {
            secrets: hypertree.secrets + fors_leaves,
            fors_leaves,
            joins: hypertree.joins + fors_leaves - u64::from(params.k),
            compressions: hypertree.compressions + 1,
            ..hypertree
        }
    }

    /// At most. On average the chains take half their steps.
    pub fn of_verifying(params: &Params) -> Self {
        let Params { h, d, a, k, w, .. } = *params;
        Self {
            secrets: 0,
            chain_steps: u64::from(d * (w - 1)) * params.chains() as u64,
            fors_leaves: k.into(),
            joins: (k * a + h).into(),
            compressions: u64::from(d) + 1,
        }
    }
}

/// The cost of signing by equation 3 of Lee et al., "New Parameter Sets for SPHINCS+": SHAKE256
/// calls in robust mode. As printed there, it counts `w` steps to a chain.
pub(crate) fn paper_cost(params: &Params) -> u64 {
    let Params { d, a, k, w, .. } = *params;
    let leaves = u64::from(d) << params.tree_height();
    let per_leaf = (2 * u64::from(w) + 1) * params.chains() as u64 + 4;
    leaves * per_leaf + 5 * (u64::from(k) << a) - 2 * u64::from(k + d)
}
