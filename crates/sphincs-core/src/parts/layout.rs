use super::hypertree::Shape;

/// Where the parts of a signature lie: a header, the nodes of a few-time signature, and then for
/// each layer a Winternitz signature and an authentication path. All lengths are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub(crate) header_len: usize,
    pub(crate) few_time_nodes: usize,
    pub(crate) hypertree: Shape,
}

impl Layout {
    /// The length of a node (`n`).
    pub const fn node_len(&self) -> usize {
        self.hypertree.winternitz.node_len
    }

    /// The length of the header.
    pub const fn header_len(&self) -> usize {
        self.header_len
    }

    /// Where the lowest layer starts.
    pub const fn hypertree_offset(&self) -> usize {
        self.header_len + self.few_time_nodes * self.node_len()
    }

    /// The length of a Winternitz signature.
    pub const fn winternitz_len(&self) -> usize {
        self.hypertree.winternitz.signature_len()
    }

    /// The length of a layer.
    pub const fn layer_len(&self) -> usize {
        self.hypertree.layer_len()
    }

    /// The length of the whole signature.
    pub const fn signature_len(&self) -> usize {
        self.hypertree_offset() + self.hypertree.signature_len()
    }
}
