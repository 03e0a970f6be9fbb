use super::address::Address;

/// The addresses of a *run*: independent hash calls that are all of one [`Kind`](crate::Kind).
///
/// A run's nodes form a table, stored row by row, with a column for each of the keys or signatures
/// that are worked on side by side. Call `i` has the address [`get(i)`](Self::get), and writes
/// node `i`.
#[derive(Clone, Copy, Debug)]
pub struct Addresses<'a> {
    column_bits: u32,
    first: Address,
    listed: &'a [Address],
}

impl<'a> Addresses<'a> {
    /// A column for each of `2^column_bits` neighbouring keys.
    ///
    /// A call's address is `first`, with its column XORed into the key and its row into the index.
    /// So vector code can derive each lane's encoded address with one instruction.
    #[inline(always)]
    pub fn grid(first: Address, column_bits: u32) -> Self {
        Self { column_bits, first, listed: &[] }
    }

    /// A single column, with a call for each of `listed`. All take the kind of the first.
    #[inline(always)]
    pub fn listed(listed: &'a [Address]) -> Self {
        Self { column_bits: 0, first: listed.first().copied().unwrap_or_default(), listed }
    }

    /// A column for each of `listed`, whose number is a power of two.
    #[inline(always)]
    pub(crate) fn listed_columns(listed: &'a [Address]) -> Self {
        Self { column_bits: listed.len().ilog2(), ..Self::listed(listed) }
    }

    /// The address of call 0.
    #[inline(always)]
    pub fn first(&self) -> Address {
        self.first
    }

    /// The list that the run was made from. A grid's is empty.
    #[inline(always)]
    pub fn list(&self) -> &'a [Address] {
        self.listed
    }

    /// The table has two to this power columns.
    #[inline(always)]
    pub fn column_bits(&self) -> u32 {
        self.column_bits
    }

    /// The column of call `i`.
    #[inline(always)]
    pub fn column(&self, i: usize) -> usize {
        i & ((1 << self.column_bits) - 1)
    }

    /// The address of call `i`.
    #[inline(always)]
    pub fn get(&self, i: usize) -> Address {
        let at = self.listed.get(i).copied().unwrap_or(Address {
            key: self.first.key ^ self.column(i) as u32,
            index: self.first.index ^ (i >> self.column_bits) as u32,
            ..self.first
        });
        Address { kind: self.first.kind, ..at }
    }

    /// Where call `i` finds its left and its right input, if it joins two rows.
    #[inline(always)]
    pub fn pair(&self, i: usize) -> [usize; 2] {
        let left = 2 * i - self.column(i);
        [left, left + (1 << self.column_bits)]
    }
}
