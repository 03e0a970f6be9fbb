use std::fmt;
use std::str::FromStr;

use sphincs_hashes::Cpu;

use crate::error::{Error, names};

/// A set of CPU instructions that this machine has, such as `avx2`, `sha-ni` or `neon-aes`.
/// `portable` is always one. Back ends differ in speed only.
///
/// ```
/// let portable: sphincs::Backend = "portable".parse()?;
/// assert!(sphincs::Backend::available().any(|backend| backend == portable));
/// # Ok::<(), sphincs::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Backend(pub(crate) sphincs_hashes::Backend);

impl Backend {
    /// The back ends that this CPU has.
    pub fn available() -> impl Iterator<Item = Self> {
        sphincs_hashes::Backend::all()
            .filter(|&backend| Cpu::limited_to(backend).is_some())
            .map(Self)
    }

    pub(crate) fn cpu(self) -> Cpu {
        Cpu::limited_to(self.0).expect("only back ends that the CPU has are handed out")
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let backend =
            names::look_up("back end", name, sphincs_hashes::Backend::all().map(Self), |_| true)?;
        if Cpu::limited_to(backend.0).is_none() {
            let available: Vec<_> = Self::available().map(|backend| backend.0.name()).collect();
            return Err(Error::input(format!(
                "this CPU lacks {backend}; it has {}",
                available.join(", ")
            )));
        }
        Ok(backend)
    }
}
