//! Signatures that go through their hypertrees side by side, which fills the lanes in the parts
//! where one signature has a single hash to do.

use super::chains::MAX_KEYS;
use super::fold::Fold;
use super::hypertree::{Hypertree, Shape};
use crate::error::Error;
use crate::flow::{Slice, Source};
use crate::hash::{Address, Node, Seeds, ShortHash};

/// A signature that is checked but for its hypertree. A scheme's `claim` makes one.
///
/// That scheme's `verify_claims` finishes many at once. They may be claims of other keys if its
/// hash has a [`seed`](ShortHash::seed) or needs none, and only that differs between them.
#[derive(Clone, Copy, Debug)]
#[must_use = "a claim proves nothing until it is verified"]
pub struct Claim<'a> {
    pub(crate) seed: Option<&'a [Node]>,
    /// The one-time key that signed `node`.
    pub(crate) bottom: Address,
    pub(crate) node: Node,
    pub(crate) root: Node,
    pub(crate) rest: Slice<'a>,
}

impl Claim<'_> {
    /// The most claims that are verified side by side.
    pub const SIDE_BY_SIDE: usize = MAX_KEYS;

    /// Scratch nodes for that many, with up to 67 chains in a one-time key.
    pub const SCRATCH: usize = (MAX_KEYS + 2) * 67;
}

/// Learns in order which claims hold.
pub(crate) type Verdict<'a> = &'a mut dyn FnMut(Result<(), Error>);

pub(crate) fn verify_all<H: ShortHash<Node = Node> + ?Sized>(
    hypertree: &Hypertree<H, impl Fold<H>>,
    claims: &[Claim],
    scratch: &mut [Node],
    verdict: Verdict,
) -> Result<(), Error> {
    let roots: Roots = &|keys, seeds, nodes, sources, scratch| {
        hypertree.roots_from_sigs(keys, seeds, nodes, sources, scratch).map(drop)
    };
    verify_in_groups(hypertree.shape, hypertree.hash.seed(), roots, claims, scratch, verdict)
}

/// [`Hypertree::roots_from_sigs`], for any hash.
type Roots<'a> =
    &'a dyn Fn(&mut [Address], Seeds, &mut [Node], &mut [Slice], &mut [Node]) -> Result<(), Error>;

/// Not generic, so that it is compiled once. `own` is the seed of the hash behind `roots`.
fn verify_in_groups(
    shape: &Shape,
    own: Option<&[Node]>,
    roots: Roots,
    mut claims: &[Claim],
    scratch: &mut [Node],
    verdict: Verdict,
) -> Result<(), Error> {
    let winternitz = &shape.winternitz;
    Error::check_len(scratch.len() >= winternitz.min_scratch())?;
    let room = (scratch.len() / winternitz.chains()).saturating_sub(2).clamp(1, MAX_KEYS);
    while let Some(bits) = claims.len().min(room).checked_ilog2() {
        let count = 1 << bits;
        let (now, later) = claims.split_at(count);
        let now: [_; MAX_KEYS] = core::array::from_fn(|i| &now[i & (count - 1)]);
        let seeds = now.map(|claim| claim.seed.unwrap_or_default());
        let is_mixed = own.is_some_and(|own| seeds[..count].iter().any(|seed| *seed != own));
        let fits = |seed: &&[Node]| own.is_none_or(|own| seed.len() == own.len());
        Error::check_len(seeds.iter().all(fits))?;

        let seeds = &seeds[..if is_mixed { count } else { 0 }];
        let keys = &mut now.map(|claim| claim.bottom)[..count];
        let nodes = &mut [now.map(|claim| claim.node); 2];
        let nodes = &mut nodes.as_flattened_mut()[..2 * count];
        let sources = &mut now.map(|claim| claim.rest)[..count];
        roots(keys, seeds, nodes, sources, scratch)?;
        for ((claim, found), source) in now.iter().zip(&*nodes).zip(sources) {
            verdict(Error::check_signature(source.finish() && shape.same(found, &claim.root)));
        }
        claims = later;
    }
    Ok(())
}
