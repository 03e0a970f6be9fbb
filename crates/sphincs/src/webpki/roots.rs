//! Has `rustls-webpki` find a path from a signer to a root.

use std::cell::Cell;
use std::ptr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustls_pki_types::UnixTime;
use webpki::{EndEntityCert, KeyUsage, VerifiedPath, anchor_from_trusted_cert};
use x509_cert::der::oid::ObjectIdentifier;
use x509_cert::der::oid::db::rfc5280::ID_KP_CODE_SIGNING;

use super::algorithms::ALGORITHMS;
use super::blame::Refused;
use super::certificate::Certificate;
use super::rules;
use crate::error::Error;
use crate::keys::VerifyingKey;

/// Room for the longest path, which has eight certificates, and two that are unused. More would let
/// a chain make the search slow.
const MAX_CHAIN_LEN: usize = 10;

static CODE_SIGNING: ObjectIdentifier = ID_KP_CODE_SIGNING;

/// Trusted certificates, under which anyone who has a certificate for code signing may sign.
#[derive(Clone, Debug)]
pub struct Roots(Vec<Certificate>);

impl Roots {
    /// Reads certificates in PEM, saved in any way that [`VerifyingKey::from_pem`] takes, or one in DER.
    /// They may be of any algorithm. Any other block is an error, unless it is commented out.
    ///
    /// The self-signed ones are the roots. The others only serve as intermediates.
    pub fn from_pem(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        Certificate::all(file.as_ref(), "the roots", usize::MAX).map(Self)
    }

    /// The key of the first certificate of `chain`, if that leads to a root and may sign code at
    /// `time`. Up to nine more certificates may follow it, in any order. **Revocation is not checked.**
    ///
    /// Every signature on the way must be hash-based. Every certificate, even the root, must be in
    /// date, and allow code signing if it names purposes.
    ///
    /// A chain that fails is an [`InvalidChain`](crate::ErrorKind::InvalidChain), whose text names the
    /// certificate and the cause. One that cannot be read is a
    /// [`MalformedKey`](crate::ErrorKind::MalformedKey).
    pub fn verify_chain(
        &self,
        chain: impl AsRef<[u8]>,
        time: SystemTime,
    ) -> Result<VerifyingKey, Error> {
        let chain = Certificate::all(chain.as_ref(), "the chain", MAX_CHAIN_LEN)?;
        let (signer, others) = chain.split_first().expect("a file has at least one");
        let key = signer.key().map_err(|error| Error::malformed(format!("{signer}: {error}")))?;
        self.find_path(signer, others, time.duration_since(UNIX_EPOCH).unwrap_or_default())?;
        Ok(key)
    }

    fn find_path(
        &self,
        signer: &Certificate,
        others: &[Certificate],
        time: Duration,
    ) -> Result<(), Error> {
        // A self-signed signer has no root but itself.
        let is_own_root = signer.is_self_signed();
        let may_be_root = |certificate: &&Certificate| match is_own_root {
            true => certificate.der == signer.der,
            false => certificate.is_self_signed(),
        };
        // `rustls-webpki` has its own types. `anchors` are the `roots` in those, and `intermediates` the `links`.
        let (roots, anchors): (Vec<_>, Vec<_>) = (self.0.iter().filter(may_be_root))
            .filter_map(|root| Some((root, anchor_from_trusted_cert(&root.der).ok()?)))
            .unzip();
        let links = Vec::from_iter(others.iter().chain(&self.0).filter(|it| !it.is_self_signed()));
        let intermediates = Vec::from_iter(links.iter().map(|link| link.der.as_ref().into()));

        // It offers each path that it finds to this closure, which goes back to our types.
        let broken_rule = Cell::new(None);
        let check_rules = |found: &VerifiedPath| {
            let mut path = vec![signer];
            for intermediate in found.intermediate_certificates() {
                path.extend(links.iter().find(|link| link.der == intermediate.der()));
            }
            // By address, since a renewed root makes an equal anchor.
            let root = anchors.iter().position(|anchor| ptr::eq(anchor, found.anchor()));
            let root = roots[root.ok_or(webpki::Error::UnknownIssuer)?];
            path.extend((!is_own_root).then_some(root));
            rules::check(&path, time).map_err(|error| {
                broken_rule.set(Some(error));
                // The search goes on, as another path may keep the rules.
                webpki::Error::UnknownIssuer
            })
        };
        let verdict = EndEntityCert::try_from(&signer.der).and_then(|signer| {
            let time = UnixTime::since_unix_epoch(time);
            let usage = KeyUsage::required_if_present(CODE_SIGNING.as_bytes());
            let check = Some(&check_rules as _);
            signer
                .verify_for_usage(ALGORITHMS, &anchors, &intermediates, time, usage, None, check)
                .map(drop)
        });
        let refused = Refused { signer, others, trusted: &self.0, time };
        verdict.map_err(|cause| broken_rule.take().unwrap_or_else(|| refused.explain(cause)))
    }
}
