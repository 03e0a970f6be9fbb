//! PEM (RFC 7468): written strictly, and read however editors, shells and web forms have left it.

use base64ct::{Base64, Encoding};
use pkcs8::der::pem;
use zeroize::Zeroizing;

use super::{Document, KeyKind};
use crate::{Error, names};

/// A label, with the kind of key and whether it is in our own format.
type Label = (&'static str, KeyKind, bool);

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

/// The visible ASCII of `file`, without the escapes `\n`, `\r` and `\t`. PEM has nothing else, so
/// this undoes wrapping, indenting, byte-order marks and UTF-16 alike.
fn visible(file: &[u8]) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::with_capacity(file.len()));
    let mut bytes = file.iter().copied().filter(u8::is_ascii_graphic).peekable();
    while let Some(byte) = bytes.next() {
        if byte != b'\\' {
            text.push(byte.into());
        } else {
            bytes.next_if(|next| matches!(next, b'n' | b'r' | b't'));
        }
    }
    text
}

/// In the visible `text` of `file`, the first block that is `wanted`, or else the first: its label,
/// and the text after its BEGIN line.
fn find<'t>(
    file: &[u8],
    text: &'t str,
    wanted: impl Fn(KeyKind) -> bool,
) -> Result<(Label, &'t str), Error> {
    let blocks = || text.split("-----BEGIN").skip(1).filter_map(|block| block.split_once("-----"));
    let known = || {
        blocks().filter_map(|(label, rest)| {
            Some((LABELS.into_iter().find(|row| row.0.replace(' ', "") == label)?, rest))
        })
    };
    known().find(|(row, _)| wanted(row.1)).or(known().next()).ok_or_else(|| {
        Error::malformed(match blocks().next() {
            Some((label, _)) => format!(
                "this is PEM labelled {}, not a hash-based key",
                names::quoted(&label[..label.len().min(30)])
            ),
            None if file.is_empty() => "the key file is empty".into(),
            None if text.contains("-----END") => {
                "the key's BEGIN line is missing or damaged".into()
            }
            None => "this is not a key file: it is neither PEM nor DER".into(),
        })
    })
}

/// What [`decode`] would find, whether or not that is whole.
pub(super) fn kind(file: &[u8], wanted: impl Fn(KeyKind) -> bool) -> Result<KeyKind, Error> {
    find(file, &visible(file), wanted).map(|((_, kind, _), _)| kind)
}

pub(super) fn decode(file: &[u8], wanted: impl Fn(KeyKind) -> bool) -> Result<Document, Error> {
    let text = visible(file);
    let ((label, kind, own), rest) = find(file, &text, wanted)?;
    let (body, _) = rest.split_once("-----END").ok_or_else(|| {
        Error::malformed(format!("the key is cut short: its END {label} line is missing"))
    })?;
    let mut binary = Zeroizing::new(vec![0; body.len()]);
    let decoded = Base64::decode(body, &mut binary);
    let len = decoded
        .map_err(|_| {
            Error::malformed("the key is damaged: the text between BEGIN and END is not base64")
        })?
        .len();
    binary.truncate(len);
    Ok(Document { kind, own, binary })
}
