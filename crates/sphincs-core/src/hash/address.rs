/// What a hash call is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A step along a Winternitz chain.
    #[default]
    Chain,
    /// Folding a Winternitz key's chain ends into a leaf.
    ChainEnds,
    /// A node of a tree of Winternitz keys.
    Tree,
    /// A leaf of a few-time key's tree (HORST, PORST or FORS), made from its secret.
    FewTimeLeaf,
    /// An inner node of a few-time key's tree.
    FewTimeTree,
    /// Folding the roots of a few-time key's trees.
    FewTimeRoots,
    /// The secret that starts a Winternitz chain.
    ChainSecret,
    /// The secret under a few-time leaf.
    FewTimeSecret,
}

/// Where in a key's structure a hash call is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Address {
    /// What the call is for.
    pub kind: Kind,
    /// The layer of the hypertree; 0 is the lowest.
    pub layer: u8,
    /// The tree within its layer.
    pub tree: u64,
    /// The one-time or few-time key within its tree.
    pub key: u32,
    /// The input's position in its chain, or the inputs' level in their tree.
    pub step: u32,
    /// The chain within its key, or the output's position in its level.
    pub index: u32,
}

impl Address {
    /// Default addresses, made by one copy instead of a store for every field.
    #[inline(always)]
    pub(crate) fn blanks<const N: usize>() -> [Self; N] {
        const { [Self { kind: Kind::Chain, layer: 0, tree: 0, key: 0, step: 0, index: 0 }; N] }
    }

    /// The same key, at another spot in its structure.
    #[inline(always)]
    pub(crate) fn to(self, kind: Kind, step: u32, index: u32) -> Self {
        Self { kind, step, index, ..self }
    }
}
