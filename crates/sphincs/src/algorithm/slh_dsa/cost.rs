use sphincs_core::slh_dsa::Params;

use crate::algorithm::calls::{Calls, Counts};

/// The calls of each operation.
pub(crate) fn counts(params: &Params) -> Counts {
    let [h, d, a, k, w] = [params.h, params.d, params.a, params.k, params.w].map(u64::from);
    let chains = params.chains() as u64;
    let compression = Calls { compressions: 1, ..Calls::default() };
    let key_from_sig = Calls { chain_steps: chains * (w - 1), ..compression };
    let tree = Calls { secrets: chains, ..key_from_sig }.in_tree(params.tree_height());
    let fors = Calls::of_few_time_tree(params.a).times(k).plus(compression);
    let fors_from_sig = Calls { few_time_leaves: k, joins: k * a, ..compression };
    Counts {
        keygen: tree,
        sign: fors.plus(tree.times(d)),
        verify: fors_from_sig.plus(key_from_sig.times(d)).plus(Calls::of_joins(h)),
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
