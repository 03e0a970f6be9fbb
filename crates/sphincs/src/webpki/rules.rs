//! What each certificate of a path must say of itself.
//!
//! `rustls-webpki` checks no key usage, and trusts a root whatever its dates and constraints. `openssl verify`
//! checks those, so these rules do too. They are applied to one certificate at a time, which also lets
//! an error name the certificate at fault.

use std::time::Duration;

use x509_cert::Version;
use x509_cert::der::oid::ObjectIdentifier;
use x509_cert::der::oid::db::rfc5280 as oid;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, CrlDistributionPoints, ExtendedKeyUsage, KeyUsage,
    SubjectAltName, SubjectKeyIdentifier,
};

use super::certificate::{Certificate, oid_name};
use crate::error::Error;

/// The extensions that may be critical.
const UNDERSTOOD: [ObjectIdentifier; 5] = [
    oid::ID_CE_BASIC_CONSTRAINTS,
    oid::ID_CE_KEY_USAGE,
    oid::ID_CE_EXT_KEY_USAGE,
    oid::ID_CE_SUBJECT_ALT_NAME,
    oid::ID_CE_CRL_DISTRIBUTION_POINTS,
];

/// Limits that OpenSSL enforces even if they are not critical: on names, on addresses and AS numbers
/// (RFC 3779), and on proxies (RFC 3820). We do not enforce them, so we refuse a certificate that has one.
const UNENFORCED: [ObjectIdentifier; 4] = [
    oid::ID_CE_NAME_CONSTRAINTS,
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.1.7"),
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.1.8"),
    ObjectIdentifier::new_unwrap("1.3.6.1.5.5.7.1.14"),
];

/// Its error is a cause, in words.
type Verdict = Result<(), String>;

/// Checks a `path` from a signer to a root, at `time` since 1970.
pub(super) fn check(path: &[&Certificate], time: Duration) -> Result<(), Error> {
    for (depth, certificate) in path.iter().enumerate() {
        let role = match depth.checked_sub(1) {
            None => may_sign(certificate),
            Some(intermediates) => may_issue(certificate, intermediates),
        };
        in_date(certificate, time)
            .and(known_extensions(certificate))
            .and(role)
            .and(for_code_signing(certificate))
            .and(path.get(depth + 1).map_or(Ok(()), |issuer| may_be_under(certificate, issuer)))
            .map_err(|cause| certificate.refusal(cause))?;
    }
    Ok(())
}

fn require(holds: bool, cause: &str) -> Verdict {
    if holds { Ok(()) } else { Err(cause.into()) }
}

pub(super) fn in_date(certificate: &Certificate, time: Duration) -> Verdict {
    let start = certificate.fields.validity().not_before;
    let end = certificate.fields.validity().not_after;
    require(time >= start.to_unix_duration(), &format!("it is not valid until {start}"))?;
    require(time <= end.to_unix_duration(), &format!("it expired at {end}"))
}

fn known_extensions(certificate: &Certificate) -> Verdict {
    for extension in certificate.fields.extensions().into_iter().flatten() {
        let id = extension.extn_id;
        if UNENFORCED.contains(&id) || (extension.critical && !UNDERSTOOD.contains(&id)) {
            let critical = if extension.critical { "critical " } else { "" };
            return Err(format!("its {critical}extension {} is not supported", oid_name(id)));
        }
    }
    // These need only be readable.
    certificate.extension::<AuthorityKeyIdentifier>()?;
    certificate.extension::<SubjectKeyIdentifier>()?;
    certificate.extension::<SubjectAltName>()?;
    certificate.extension::<CrlDistributionPoints>().map(drop)
}

fn may_sign(signer: &Certificate) -> Verdict {
    require(
        signer.extension::<BasicConstraints>()?.is_none_or(|constraints| !constraints.ca),
        "it is a CA (CA:TRUE), which may not sign code; the signer's own certificate must come first",
    )?;
    require(
        signer.extension::<KeyUsage>()?.is_none_or(|usage| usage.digital_signature()),
        "its key usage lacks digitalSignature",
    )
}

/// `issuer` has so many `intermediates` beneath it.
fn may_issue(issuer: &Certificate, intermediates: usize) -> Verdict {
    // Version 1 has no way to say that it is a CA.
    if issuer.fields.version() == Version::V1 && issuer.is_self_signed() {
        return Ok(());
    }
    let constraints = issuer.extension::<BasicConstraints>()?.filter(|constraints| constraints.ca);
    let constraints = constraints
        .ok_or("it issued a certificate, but is not a CA: it lacks the basic constraint CA:TRUE")?;
    let most = constraints.path_len_constraint.map_or(usize::MAX, usize::from);
    require(
        intermediates <= most,
        &format!("its path length allows {most} intermediates beneath it, not {intermediates}"),
    )?;
    require(
        issuer.extension::<KeyUsage>()?.is_none_or(|usage| usage.key_cert_sign()),
        "it issued a certificate, but its key usage lacks keyCertSign",
    )
}

fn for_code_signing(certificate: &Certificate) -> Verdict {
    let purposes = certificate.extension::<ExtendedKeyUsage>()?;
    require(
        purposes.is_none_or(|purposes| purposes.0.contains(&oid::ID_KP_CODE_SIGNING)),
        "it is not for code signing: its extended key usage does not name codeSigning",
    )
}

fn may_be_under(certificate: &Certificate, issuer: &Certificate) -> Verdict {
    require(
        certificate.points_to(issuer),
        &format!("its authority key identifier does not match {issuer}"),
    )
}
