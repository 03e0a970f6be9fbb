//! PEM (RFC 7468): written strictly, and read however editors, shells and web forms have left it.

use std::ops::Range;

use base64ct::{Base64, Encoding};
use pkcs8::der::pem;
use zeroize::Zeroizing;

use super::document::{Document, KeyKind};
use super::standard;
use super::text::Text;
use crate::error::Error;
use crate::secret;

/// A label, with the kind of key and whether it is in our own format.
type Label = (&'static str, KeyKind, bool);

/// Anything longer has lost its closing dashes and runs on into the key, so it is not even read.
const MAX_LABEL_LEN: usize = 40;

const LABELS: [Label; 7] = [
    ("PUBLIC KEY", KeyKind::Public, false),
    ("PRIVATE KEY", KeyKind::Secret, false),
    ("ENCRYPTED PRIVATE KEY", KeyKind::Encrypted, false),
    ("SPHINCS PUBLIC KEY", KeyKind::Public, true),
    ("SPHINCS SECRET KEY", KeyKind::Secret, true),
    ("SPHINCS ENCRYPTED SECRET KEY", KeyKind::Encrypted, true),
    ("SPHINCS STATEFUL SECRET KEY", KeyKind::Stateful, true),
];

pub(super) fn encode(document: &Document) -> Zeroizing<String> {
    let row = LABELS.iter().find(|row| (row.1, row.2) == (document.kind, document.own));
    let label = row.expect("every document that is written has a label").0;
    pem::encode_string(label, pem::LineEnding::LF, &document.binary)
        .expect("the labels are valid")
        .into()
}

/// What follows a BEGIN, up to the next one.
struct Block {
    /// Without its spaces.
    label: String,
    rest: Range<usize>,
}

fn blocks<'t>(text: &'t Text) -> impl Iterator<Item = Block> + 't {
    let end = text.all().end;
    let begin = move |from| text.find(b"-----BEGIN", from..end);
    let mut next = begin(0);
    let spans = std::iter::from_fn(move || {
        let start = next.take()?.end;
        next = begin(start);
        Some(start..next.as_ref().map_or(end, |next| next.start))
    });
    spans.filter_map(|span| {
        let dashes = text.find(b"-----", span.clone())?;
        let label = span.start..dashes.start;
        if text.visible(label.clone()).count() > MAX_LABEL_LEN {
            return None;
        }
        let label = String::from_utf8_lossy(&text.read(label).ok()?).into_owned();
        Some(Block { label, rest: dashes.end..span.end })
    })
}

/// Why `file` has no block of a key.
fn no_key(file: &[u8], text: &Text) -> Error {
    Error::malformed(match blocks(text).next() {
        Some(block) => format!("this is PEM labelled {:?}, not a hash-based key", block.label),
        None if file.is_empty() => "the key file is empty".into(),
        None if text.find(b"-----END", text.all()).is_some() => {
            "the key's BEGIN line is missing or damaged".into()
        }
        None => standard::why_not_a_key(file)
            .unwrap_or_else(|| "this is not a key file: it is neither PEM nor DER".into()),
    })
}

/// A key in a text.
struct Found<'a> {
    text: Text<'a>,
    label: Label,
    /// What follows its BEGIN line.
    rest: Range<usize>,
}

impl<'a> Found<'a> {
    /// The first key of `file` that is `wanted`, or else the first.
    fn first(file: &'a [u8], wanted: impl Fn(KeyKind) -> bool) -> Result<Self, Error> {
        let text = Text::new(file)?;
        let known = || {
            blocks(&text).filter_map(|block| {
                let label = LABELS.into_iter().find(|row| row.0.replace(' ', "") == block.label)?;
                Some((label, block.rest))
            })
        };
        let found = known().find(|(label, _)| wanted(label.1)).or_else(|| known().next());
        let (label, rest) = found.ok_or_else(|| no_key(file, &text))?;
        Ok(Self { text, label, rest })
    }

    /// Where its base64 is.
    fn body(&self) -> Result<Range<usize>, Error> {
        let end = self.text.find(b"-----END", self.rest.clone()).ok_or_else(|| {
            let label = self.label.0;
            Error::malformed(format!("the key is cut short: its END {label} line is missing"))
        })?;
        Ok(self.rest.start..end.start)
    }
}

/// What [`decode`] would find, whether or not that is whole.
pub(super) fn kind(file: &[u8], wanted: impl Fn(KeyKind) -> bool) -> Result<KeyKind, Error> {
    Found::first(file, wanted).map(|found| found.label.1)
}

/// It branches on whether all the digits are valid. That is the one branch which the constant-time
/// check is told to allow, by this function's name.
#[inline(never)]
fn decode_base64(digits: &[u8], binary: &mut [u8]) -> Option<usize> {
    Base64::decode(digits, binary).ok().map(<[u8]>::len)
}

pub(super) fn decode(file: &[u8], wanted: impl Fn(KeyKind) -> bool) -> Result<Document, Error> {
    let found = Found::first(file, wanted)?;
    let digits = found.text.read(found.body()?)?;
    let most = digits.len() / 4 * 3;
    let mut binary = secret::room_for(most)?;
    binary.resize(most, 0);
    let len = decode_base64(&digits, &mut binary).ok_or_else(|| {
        Error::malformed("the key is damaged: the text between BEGIN and END is not base64")
    })?;
    binary.truncate(len);
    let (_, kind, own) = found.label;
    Ok(Document { kind, own, binary })
}

/// `file`, with the digits of `document` in place of those of its first key of that kind and
/// length.
#[cfg(feature = "xmss-mt")]
pub(super) fn replace(file: &[u8], document: &Document) -> Result<Zeroizing<Vec<u8>>, Error> {
    let found = Found::first(file, |kind| kind == document.kind)?;
    let body = found.body()?;
    let digits = Zeroizing::new(Base64::encode_string(&document.binary));
    assert_eq!(found.text.visible(body.clone()).count(), digits.len(), "a state keeps its length");
    Ok(found.text.with(body, digits.as_bytes())?)
}
