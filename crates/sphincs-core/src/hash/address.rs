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

/// The addresses of a run of calls, and how their nodes are laid out.
///
/// Nodes form a table, stored row by row, with a column for each of the keys or signatures that
/// are worked on side by side. Call `i` writes node `i`.
#[derive(Clone, Copy, Debug)]
pub struct Places<'a> {
    /// The table has `2^column_bits` columns.
    pub column_bits: u32,
    /// The address of call 0.
    pub first: Address,
    /// The address of every call. If empty, `key` counts up with the column and `index` with the
    /// row. They count by XOR, which lets vector code derive each lane's encoded address with one
    /// instruction, so `first` must have their low bits clear.
    pub listed: &'a [Address],
}

impl<'a> Places<'a> {
    /// A column for each of `2^column_bits` neighbouring keys.
    #[inline(always)]
    pub fn grid(first: Address, column_bits: u32) -> Self {
        Self { column_bits, first, listed: &[] }
    }

    /// A single column of unrelated calls, of which there is at least one.
    #[inline(always)]
    pub fn listed(listed: &'a [Address]) -> Self {
        Self { column_bits: 0, first: listed[0], listed }
    }

    /// The column of call `i`.
    #[inline(always)]
    pub fn column(&self, i: usize) -> usize {
        i & ((1 << self.column_bits) - 1)
    }

    /// The address of call `i`.
    #[inline(always)]
    pub fn address(&self, i: usize) -> Address {
        self.listed.get(i).copied().unwrap_or(Address {
            key: self.first.key ^ self.column(i) as u32,
            index: self.first.index ^ (i >> self.column_bits) as u32,
            ..self.first
        })
    }

    /// Where call `i` finds its left input if it joins two rows. The right one is a row further.
    #[inline(always)]
    pub fn left(&self, i: usize) -> usize {
        2 * i - self.column(i)
    }
}
