//! A state's file. `docs/formats.md` specifies it.

use sphincs_core::{Index, Node};
use zeroize::Zeroizing;

use super::state::{State, end_of};
use crate::algorithm::Algorithm;
use crate::algorithm::stateful::KeyAtIndex;
use crate::error::Error;
use crate::keyfile::own::{self, Header};
use crate::keyfile::{Document, KeyKind, Wanted, encryption};
use crate::secret;

/// The first format with an end and a passphrase, and for any algorithm.
const WITH_END: u8 = 3;

/// What is known of a key before its file is read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known<'a> {
    /// The file may name this even if it is a test's own.
    pub(crate) algorithm: Option<Algorithm>,
    pub(crate) passphrase: Option<&'a [u8]>,
    /// What the passphrase gave when the key was opened.
    pub(crate) seed: Option<&'a [u8]>,
}

fn cut_short() -> Error {
    Error::damaged("it is cut short")
}

/// The sealed seed at the front of `body`, after its length.
fn sealed_seed(body: &[u8]) -> Result<&[u8], Error> {
    let (len, rest) = body.split_first_chunk().ok_or_else(cut_short)?;
    rest.get(..u16::from_be_bytes(*len).into()).ok_or_else(cut_short)
}

impl State {
    pub(crate) fn decode(file: &[u8], known: Known) -> Result<Self, Error> {
        secret::wiping(|| {
            let document = Document::parse(file, Wanted::Stateful)?;
            if !document.kind.is_stateful() {
                return Err(document.instead_of("a stateful secret key"));
            }
            Self::read(&document, known)
        })
    }

    fn read(document: &Document, known: Known) -> Result<Self, Error> {
        let binary = &document.binary[..];
        let (name, body) = own::read_header(binary, document.kind)?;
        let expected = known.algorithm.filter(|algorithm| algorithm.to_string() == name);
        let algorithm = expected.map_or_else(|| own::algorithm(name), Ok)?;
        let sizes = algorithm.stateful()?.sizes();
        let is_encrypted = document.kind == KeyKind::EncryptedStateful;
        let has_end = own::version(binary) >= Some(WITH_END);
        if !has_end && (is_encrypted || !algorithm.has_early_files()) {
            return Err(Error::damaged("its format version is too low for what it holds"));
        }

        let sealed = is_encrypted.then(|| sealed_seed(body)).transpose()?;
        let seed_len = algorithm.seed_len();
        let front_len = sealed.map_or(seed_len, |sealed| 2 + sealed.len());
        let roots_len = 32 * sizes.signed_roots.len();
        let range_len = if has_end { 2 * 32 + roots_len } else { 8 };
        let len = front_len + 32 + range_len + 32 * sizes.cache_len;
        // Nobody is asked for the passphrase of a file that is not whole.
        if body.len() < len + 32 {
            return Err(cut_short());
        }
        let seed = match (sealed, known.seed) {
            (None, _) => secret::copy(&body[..seed_len])?,
            (Some(_), Some(seed)) => secret::copy(seed)?,
            (Some(sealed), None) => encryption::unseal(sealed, known.passphrase, |seed| {
                (seed.len() == seed_len).then_some(seed)
            })?,
        };
        let absent_seed = if is_encrypted { &seed[..] } else { &[] };
        let (checked, after) = own::read_checked(binary, absent_seed, body, len)?;

        let (root, rest) = checked[front_len..].split_first_chunk().expect("it was measured");
        let (range, cache) = rest.split_at(range_len);
        let (index, end, shared_roots) = match range.as_chunks().0 {
            [index, end, roots @ ..] => {
                (Index::from_be_bytes(*index), Index::from_be_bytes(*end), roots.to_vec())
            }
            _ => {
                let index = u64::from_be_bytes(range.as_chunks().0[0]).into();
                (index, end_of(algorithm), vec![Node::default(); sizes.signed_roots.len()])
            }
        };
        let is_in_range = index <= end && end <= end_of(algorithm);
        if !after.is_empty() || !is_in_range || seed.len() != seed_len {
            return Err(Error::damaged("its length or its index is out of range"));
        }
        let current = KeyAtIndex { seed, root: *root, index, cache: cache.to_vec() };
        let sealed = sealed.map(<[u8]>::to_vec);
        Ok(Self { algorithm, current, end, shared_roots, sealed, leaves: None })
    }

    /// Its file in format 1 or 2, if those can hold it.
    pub(super) fn early_document(&self, version: u8) -> Option<Document> {
        let Self { algorithm, current, .. } = self;
        let fits = algorithm.has_early_files() && self.end == end_of(*algorithm);
        (fits && self.sealed.is_none()).then(|| {
            let parts = [
                &current.seed[..],
                &current.root,
                &current.index.to_be_bytes()[24..],
                &current.cache,
            ];
            Header { version, kind: KeyKind::Stateful, algorithm: *algorithm }.write(
                &[],
                &parts,
                &[],
            )
        })
    }

    fn document(&self) -> Document {
        self.early_document(2).unwrap_or_else(|| {
            let KeyAtIndex { seed, root, index, cache } = &self.current;
            let sealed_len = self.sealed.as_ref().map_or(0, |sealed| sealed.len() as u16);
            let sealed_len = &sealed_len.to_be_bytes()[..];
            let (kind, front, absent_seed) = match &self.sealed {
                None => (KeyKind::Stateful, [&[], &seed[..]], &[][..]),
                Some(sealed) => (KeyKind::EncryptedStateful, [sealed_len, sealed], &seed[..]),
            };
            let range = [*index, self.end].map(Index::to_be_bytes);
            let shared_roots = self.shared_roots.as_flattened();
            let parts = [front[0], front[1], root, range.as_flattened(), shared_roots, cache];
            let header = Header { version: WITH_END, kind, algorithm: self.algorithm };
            header.write(absent_seed, &parts, &[])
        })
    }

    /// The key file.
    pub fn encode(&self) -> Zeroizing<String> {
        secret::wiping(|| self.document().to_pem())
    }

    /// `file`, from which an earlier state was decoded, with this one in its place.
    pub(super) fn encode_into(&self, file: &[u8]) -> Result<Zeroizing<Vec<u8>>, Error> {
        secret::wiping(|| self.document().replacing(file))
    }

    /// Its seed under `passphrase`.
    pub(super) fn seal(&self, passphrase: &[u8]) -> Result<Vec<u8>, Error> {
        secret::wiping(|| encryption::seal(&self.current.seed, passphrase))
    }
}
