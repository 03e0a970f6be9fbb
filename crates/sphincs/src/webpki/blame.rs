//! Finds the certificate at which a refused chain fails, since `rustls-webpki` gives only a cause.
//! Nothing here can make a chain pass.

use std::time::Duration;

use webpki::EndEntityCert;

use super::certificate::{Certificate, oid_name, quoted};
use super::rules;
use crate::error::Error;
use crate::keyfile::identifier;

/// What was given to `rustls-webpki`.
pub(super) struct Refused<'a> {
    pub(super) signer: &'a Certificate,
    pub(super) others: &'a [Certificate],
    pub(super) trusted: &'a [Certificate],
    pub(super) time: Duration,
}

impl Refused<'_> {
    /// The first fault on the way up from the signer, or else the `cause` that `rustls-webpki` gave.
    pub(super) fn explain(&self, cause: webpki::Error) -> Error {
        let fault = self.likely_path().and_then(|path| rules::check(&path, self.time)).err();
        fault.unwrap_or_else(|| self.signer.refusal(in_words(cause)))
    }

    fn likely_path(&self) -> Result<Vec<&Certificate>, Error> {
        let mut path = vec![self.signer];
        let mut top = self.signer;
        while !top.is_self_signed() {
            // A critical extension is left to the rules, which name it.
            if let Err(cause) = EndEntityCert::try_from(&top.der)
                && cause != webpki::Error::UnsupportedCriticalExtension
            {
                return Err(top.refusal(in_words(cause)));
            }
            top = self.issuer_of(top, &path).map_err(|cause| top.refusal(cause))?;
            path.push(top);
        }
        if !self.trusted.iter().any(|root| root.der == top.der) {
            return Err(top.refusal("it is self-signed, and is not one of the roots"));
        }
        Ok(path)
    }

    /// The certificate that signed `issued` and is not yet on the `path`, or else why there is none.
    fn issuer_of(
        &self,
        issued: &Certificate,
        path: &[&Certificate],
    ) -> Result<&Certificate, String> {
        let algorithm = issued.fields.signature().oid;
        if !identifier::is_ours(algorithm) {
            let name = oid_name(algorithm);
            return Err(format!("it is signed with {name}; every link must be hash-based"));
        }
        let name = issued.fields.issuer();
        let named = Vec::from_iter(self.trusted.iter().chain(self.others).filter(|other| {
            other.fields.subject() == name && path.iter().all(|used| used.der != other.der)
        }));
        let signers = named.iter().filter(|issuer| issued.is_signed_by(issuer));
        let best = signers.min_by_key(|issuer| rules::in_date(issuer, self.time).is_err());
        best.copied().ok_or_else(|| match named.first() {
            Some(issuer) if issuer.key_algorithm() != algorithm => format!(
                "it is signed with {}, but the key of {issuer} is for {}",
                oid_name(algorithm),
                oid_name(issuer.key_algorithm())
            ),
            Some(issuer) => format!(
                "its signature is not valid under the key of {issuer}; it has been changed, or \
                 another CA of that name issued it"
            ),
            None if self.trusted.iter().any(|trusted| trusted.der == issued.der) => format!(
                "a chain must end at a self-signed root, so add its issuer {} to the roots",
                quoted(name)
            ),
            None => format!(
                "its issuer is unknown: neither the roots nor the rest of the chain has exactly the \
                 name {}",
                quoted(name)
            ),
        })
    }
}

fn in_words(cause: webpki::Error) -> String {
    use webpki::Error::*;
    match cause {
        UnsupportedCertVersion => "it is older than X.509 version 3, as only a root may be".into(),
        InvalidSignatureForPublicKey => "a signature in its chain is not valid".into(),
        MaximumPathDepthExceeded => "it is more than 6 intermediates away from a root".into(),
        MaximumSignatureChecksExceeded | MaximumPathBuildCallsExceeded => {
            "there are too many paths to try, as too many certificates share a name".into()
        }
        cause => format!("rustls-webpki refuses it or its chain: {cause}"),
    }
}
