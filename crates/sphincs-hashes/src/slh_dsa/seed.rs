use sphincs_core::slh_dsa::Revision;
use sphincs_core::{Error, Node};

/// Whether the vector kernels that both revisions use are compiled.
pub(super) const VECTORS: bool = cfg!(any(feature = "slh-dsa", feature = "sphincs-plus"));

/// How round-2 SPHINCS+ hashes its inputs.
#[cfg(feature = "sphincs-plus")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// As they are.
    Simple,
    /// Under a mask that is derived from the address.
    Robust,
}

/// The version of the scheme, and its mode.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variant {
    Fips205,
    #[cfg(feature = "sphincs-plus")]
    Round2(Mode),
}

impl Variant {
    pub fn revision(self) -> Revision {
        if self == Self::Fips205 { Revision::Fips205 } else { Revision::Round2 }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn is_robust(self) -> bool {
        match self {
            Self::Fips205 => false,
            #[cfg(feature = "sphincs-plus")]
            Self::Round2(mode) => mode == Mode::Robust,
        }
    }
}

/// A copy of one of a key's seeds. It is wiped when it is dropped.
#[derive(Clone)]
pub struct Seed {
    /// Padded with zeros.
    pub(super) node: Node,
    pub(super) n: usize,
}

impl Seed {
    /// `PK.seed`.
    pub(super) fn public(bytes: &[u8]) -> Result<Self, Error> {
        match bytes.len() {
            n @ (16 | 24 | 32) => Ok(Self::new(bytes, n)),
            _ => Err(Error::WrongLength),
        }
    }

    /// The first `n` of `bytes`.
    pub(super) fn new(bytes: &[u8], n: usize) -> Self {
        let mut seed = Self { node: Node::default(), n };
        seed.node[..n].iter_mut().zip(bytes).for_each(|(to, byte)| *to = *byte);
        seed
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.node[..self.n]
    }
}

impl Drop for Seed {
    fn drop(&mut self) {
        self.node = Node::default();
        zeroize::optimization_barrier(&self.node);
    }
}
