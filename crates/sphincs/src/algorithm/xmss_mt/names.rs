//! The names of the sets, and of those that RFC 8391 has and NIST SP 800-208 does not approve.

use sphincs_core::Function;
use sphincs_core::xmss_mt::Params;

use crate::error::Error;

/// The hash and bits of the latter, whose identifiers follow those of [`Function::Sha256`].
const UNAPPROVED: [(&str, usize); 3] = [("sha2", 512), ("shake", 256), ("shake", 512)];

/// The name of a set with the heights of `shape`.
fn name(hash: &str, bits: usize, shape: &Params) -> String {
    match shape.layers() {
        1 => format!("xmss-{hash}-{}-{bits}", shape.height()),
        layers => format!("xmssmt-{hash}-{}-{layers}-{bits}", shape.height()),
    }
}

pub(super) fn of(set: &Params) -> String {
    let hash = if set.function().is_shake() { "shake256" } else { "sha2" };
    name(hash, 8 * set.function().node_len(), set)
}

fn approved(is_single_tree: bool) -> impl Iterator<Item = Params> {
    Params::approved().filter(move |set| (set.layers() == 1) == is_single_tree)
}

/// The identifiers and names of one scheme's unapproved sets.
fn unapproved(is_single_tree: bool) -> Vec<(u32, String)> {
    let shapes = approved(is_single_tree).filter(|set| set.function() == Function::Sha256);
    let shapes = Vec::from_iter(shapes);
    let mut sets = Vec::new();
    for (hash, bits) in UNAPPROVED {
        for shape in &shapes {
            sets.push(((shapes.len() + sets.len() + 1) as u32, name(hash, bits, shape)));
        }
    }
    sets
}

fn refusal(name: &str) -> String {
    format!("{name} is not supported: it is in RFC 8391, but NIST SP 800-208 does not approve it")
}

/// The set of a normalized `name`, if there is one. An unapproved set is an error.
pub(crate) fn parse(name: &str) -> Result<Option<Params>, Error> {
    let is_single_tree = name.starts_with("xmss-");
    match approved(is_single_tree).find(|set| of(set) == name) {
        None if unapproved(is_single_tree).iter().any(|set| set.1 == name) => {
            Err(Error::input(refusal(name)))
        }
        found => Ok(found),
    }
}

/// The set of a public `key` of XMSS, or else of XMSS^MT. Their identifiers overlap.
pub(crate) fn of_public_key(key: &[u8], is_single_tree: bool) -> Result<Params, Error> {
    let owns = |set: &Params| sphincs_core::xmss_mt::PublicKey::new(set, key).is_some();
    approved(is_single_tree).find(owns).ok_or_else(|| {
        let sets = unapproved(is_single_tree);
        let scheme = if is_single_tree { "XMSS" } else { "XMSS^MT" };
        Error::malformed(match sets.iter().find(|set| key.starts_with(&set.0.to_be_bytes())) {
            Some((_, name)) => format!("this key's algorithm {}", refusal(name)),
            // The identifier zero is reserved, and no set has so short a key.
            None if key.len() < 52 || key.starts_with(&[0; 4]) => {
                format!("this {scheme} key is damaged: no set can have its identifier and length")
            }
            None => format!("no set of {scheme} that we know has this key's identifier and length"),
        })
    })
}
