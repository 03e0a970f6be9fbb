use sphincs_core::xmss_mt::{MIN_SCRATCH, Params, PublicKey, XmssMt};
use sphincs_core::{Function, Node};
use sphincs_hashes::serial::{Chip, Hash, Sha256, Sha256Engine};
use sphincs_hashes::xmss_mt::Serial;

use super::error::Error;
use super::function::{OTHER_SET, for_function};
use super::io::{self, Absorb, Incoming, Outcome, Pieces};

/// A verifier of the XMSS or the XMSS^MT sets over one hash function. The key names the heights.
///
/// The two schemes number their sets separately, so a raw key does not tell which it belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Xmss<S = Sha256> {
    function: Function,
    has_layers: bool,
    sha256: S,
}

macro_rules! sets {
    ($($name:ident: $function:ident, $has_layers:literal, $text:literal;)*) => { $(
        #[doc = concat!("`", $text, "`.")]
        pub const $name: Self =
            Self { function: Function::$function, has_layers: $has_layers, sha256: Sha256 };
    )* };
}

impl Xmss {
    sets! {
        SHA2_256: Sha256, false, "xmss-sha2-*-256";
        SHA2_192: Sha256_192, false, "xmss-sha2-*-192";
        SHAKE256_256: Shake256, false, "xmss-shake256-*-256";
        SHAKE256_192: Shake256_192, false, "xmss-shake256-*-192";
        MT_SHA2_256: Sha256, true, "xmssmt-sha2-*-256";
        MT_SHA2_192: Sha256_192, true, "xmssmt-sha2-*-192";
        MT_SHAKE256_256: Shake256, true, "xmssmt-shake256-*-256";
        MT_SHAKE256_192: Shake256_192, true, "xmssmt-shake256-*-192";
    }

    /// The verifier over a chip's `engine`, for which the SHAKE256 sets have no use.
    #[inline(always)]
    pub fn with_engine<G: Sha256Engine>(self, engine: G) -> Xmss<Chip<G>> {
        Xmss { function: self.function, has_layers: self.has_layers, sha256: Chip::new(engine) }
    }
}

impl<S: Hash> Xmss<S> {
    /// Checks a signature. It reads the index and the randomizer from `source`, then `message`, then
    /// the rest.
    #[inline(always)]
    pub fn verify<E>(
        &self,
        public_key: &[u8],
        message: impl FnMut(Absorb) -> Result<(), E>,
        mut source: impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), Error<E>> {
        let source = |_, bytes: &mut [u8]| source(bytes);
        let verdict = io::verifying(
            message,
            source,
            #[inline(always)]
            |message, source| {
                for_function!(
                    self.function,
                    verify(&self.sha256, self.has_layers, public_key, message, source)
                )
            },
        );
        io::unless_failed(&self.sha256, verdict)
    }
}

#[inline]
fn verify<H: Hash, const N: usize>(
    hash: &H,
    has_layers: bool,
    public_key: &[u8],
    message: Pieces,
    source: &mut Incoming,
) -> Outcome {
    let params =
        H::function(N).and_then(|function| Params::of_key(function, has_layers, public_key));
    let params = params.ok_or(OTHER_SET)?;
    let key = &PublicKey::new(&params, public_key).ok_or(OTHER_SET)?;
    let hash = &Serial::<H, N>::new(hash, &key.pub_seed());
    let scratch = &mut [Node::default(); MIN_SCRATCH];
    XmssMt::new(params, hash).verify_arriving(key, message, source, scratch)
}
