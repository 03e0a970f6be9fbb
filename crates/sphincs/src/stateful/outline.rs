use std::ops::Range;

use sphincs_core::Index;
use zeroize::Zeroizing;

use super::binding::Binding;
use super::state_file::FirstFields;
use crate::algorithm::Algorithm;
use crate::error::Error;
use crate::keyfile::{KeyKind, prefix};
use crate::keys::VerifyingKey;
use crate::secret;

/// More than a binding and a [`FirstFields`] take, whatever the algorithm and the passphrase's form.
const PEEK_LEN: usize = 1536;

/// What the guards need to know of a stateful key's file. It holds no secret.
pub(super) struct Outline {
    pub(super) kind: KeyKind,
    pub(super) binding: Option<Binding>,
    pub(super) algorithm: Algorithm,
    pub(super) indices: Range<Index>,
    /// A file shows it only if the seed has no passphrase.
    pub(super) public: Option<VerifyingKey>,
}

impl Outline {
    /// The outline of `contents`, unless they are no stateful key. Those need no guards: signing
    /// reads the same fields, so whatever cannot be read here cannot sign.
    pub(super) fn of(contents: &[u8]) -> Result<Option<Self>, Error> {
        secret::wiping(|| {
            let Some(start) = prefix::peek(contents, PEEK_LEN)? else { return Ok(None) };
            let (binding, key) = Binding::split_off(&start.binary)?;
            Ok(FirstFields::read(key, start.kind, None).ok().map(|fields| Self {
                kind: start.kind,
                binding,
                algorithm: fields.algorithm,
                public: fields.verifying_key(),
                indices: fields.indices,
            }))
        })
    }

    /// The `contents` that it outlines, without their binding.
    pub(super) fn unbind(&self, contents: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        match self.binding {
            Some(_) => secret::wiping(|| prefix::remove(contents)),
            None => Ok(secret::copy(contents)?),
        }
    }

    /// The `contents` that it outlines, with `binding`. A copy keeps its own, and so stays a copy.
    pub(super) fn bind_if_unbound(
        &self,
        contents: &[u8],
        binding: Binding,
    ) -> Result<Zeroizing<Vec<u8>>, Error> {
        match self.binding {
            Some(_) => Ok(secret::copy(contents)?),
            None => secret::wiping(|| prefix::add(contents, &binding.to_prefix(self.kind))),
        }
    }
}
