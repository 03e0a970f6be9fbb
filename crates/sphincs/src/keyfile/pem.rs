//! PEM (RFC 7468): written strictly, and read however editors, shells and web forms have left it.

use std::ops::Range;

use base64ct::{Base64, Encoding};
use pkcs8::der::pem;
use zeroize::Zeroizing;

use super::document::{Document, KeyKind, Wanted};
use super::foreign;
use super::text::Text;
use crate::error::Error;
use crate::secret;

/// A label, with the kind of key and whether it is in our own format.
type Label = (&'static str, KeyKind, bool);

/// Anything longer has lost its closing dashes and runs on into the key, so it is not even read.
const MAX_LABEL_LEN: usize = 40;

/// More than a line ending and any indentation, in UTF-16.
const MAX_PARTING_LEN: usize = 128;

const LABELS: [Label; 10] = [
    ("PUBLIC KEY", KeyKind::Public, false),
    ("PRIVATE KEY", KeyKind::Secret, false),
    ("ENCRYPTED PRIVATE KEY", KeyKind::Encrypted, false),
    ("CERTIFICATE", KeyKind::Certificate, false),
    ("X509 CERTIFICATE", KeyKind::Certificate, false),
    ("SPHINCS PUBLIC KEY", KeyKind::Public, true),
    ("SPHINCS SECRET KEY", KeyKind::Secret, true),
    ("SPHINCS ENCRYPTED SECRET KEY", KeyKind::Encrypted, true),
    ("SPHINCS STATEFUL SECRET KEY", KeyKind::Stateful, true),
    ("SPHINCS ENCRYPTED STATEFUL SECRET KEY", KeyKind::EncryptedStateful, true),
];

pub(super) fn encode(document: &Document) -> Zeroizing<String> {
    let row = LABELS.iter().find(|row| (row.1, row.2) == (document.kind, document.own));
    let label = row.expect("every document that is written has a label").0;
    pem::encode_string(label, pem::LineEnding::LF, &document.binary)
        .expect("the labels are valid")
        .into()
}

/// A BEGIN line, and what follows it up to the next one.
struct Block {
    start: usize,
    /// Without its spaces.
    label: String,
    rest: Range<usize>,
}

fn blocks<'t>(text: &'t Text) -> impl Iterator<Item = Block> + 't {
    let end = text.all().end;
    let begin = move |from| text.find(b"-----BEGIN", from..end);
    let mut next = begin(0);
    let spans = std::iter::from_fn(move || {
        let marker = next.take()?;
        next = begin(marker.end);
        Some((marker.start, marker.end..next.as_ref().map_or(end, |next| next.start)))
    });
    spans.filter_map(|(start, span)| {
        let dashes = text.find(b"-----", span.clone())?;
        let label = span.start..dashes.start;
        if text.visible(label.clone()).count() > MAX_LABEL_LEN {
            return None;
        }
        let label = String::from_utf8_lossy(&text.read(label).ok()?).into_owned();
        Some(Block { start, label, rest: dashes.end..span.end })
    })
}

/// Why `file` has no block of a key.
fn no_key(file: &[u8], text: &Text) -> Error {
    Error::malformed(match blocks(text).next() {
        Some(block) => foreign::of_label(&block.label),
        None if file.is_empty() => "the key file is empty".into(),
        None if text.find(b"-----END", text.all()).is_some() => {
            "the key's BEGIN line is missing or damaged".into()
        }
        None => foreign::of_binary(file)
            .unwrap_or_else(|| "this is not a key file: it is neither PEM nor DER".into()),
    })
}

/// A block with a label of ours.
pub(super) struct Key {
    start: usize,
    label: Label,
    /// What follows its BEGIN line.
    rest: Range<usize>,
}

/// What new text needs to look like the old: its line endings or escapes, and the zeros of UTF-16.
pub(super) struct Spacing<'a> {
    pub(super) between_lines: &'a [u8],
    pub(super) between_letters: &'a [u8],
}

impl Key {
    fn of(block: &Block) -> Option<Self> {
        let label = LABELS.into_iter().find(|row| row.0.replace(' ', "") == block.label)?;
        Some(Self { start: block.start, label, rest: block.rest.clone() })
    }

    /// Every key of `file`, which must have one.
    fn all(file: &[u8], text: &Text) -> Result<Vec<Self>, Error> {
        let keys = Vec::from_iter(blocks(text).filter_map(|block| Self::of(&block)));
        if keys.is_empty() { Err(no_key(file, text)) } else { Ok(keys) }
    }

    pub(super) fn best(file: &[u8], text: &Text, wanted: Wanted) -> Result<Self, Error> {
        let keys = Self::all(file, text)?.into_iter();
        Ok(keys.min_by_key(|key| wanted.rank(key.label.1)).expect("there is one"))
    }

    fn cut_short(&self) -> Error {
        Error::malformed(format!("the key is cut short: its END {} line is missing", self.label.0))
    }

    /// Where its base64 is.
    fn body(&self, text: &Text) -> Result<Range<usize>, Error> {
        let end = text.find(b"-----END", self.rest.clone()).ok_or_else(|| self.cut_short())?;
        Ok(self.rest.start..end.start)
    }

    /// Where the character of that `number` after its BEGIN line is, counted from zero. Up to the END
    /// line these are its digits.
    pub(super) fn digit(&self, text: &Text, number: usize) -> Result<usize, Error> {
        text.visible(self.rest.clone()).nth(number).ok_or_else(|| self.cut_short())
    }

    /// How its first two lines are set in `file`.
    pub(super) fn spacing<'a>(&self, file: &'a [u8], text: &Text) -> Result<Spacing<'a>, Error> {
        let parting = &file[self.rest.start..self.digit(text, 0)?];
        Ok(Spacing {
            between_lines: if parting.len() > MAX_PARTING_LEN { b"\n" } else { parting },
            between_letters: if file[self.start + 1] == 0 { &[0] } else { &[] },
        })
    }

    fn decode(&self, text: &Text) -> Result<Document, Error> {
        self.decode_range(text, self.body(text)?)
    }

    /// What up to `count` of its first digits hold.
    #[cfg(any(feature = "lms", feature = "xmss-mt"))]
    pub(super) fn decode_start(&self, text: &Text, count: usize) -> Result<Document, Error> {
        let body = self.body(text)?;
        self.decode_range(
            text,
            body.start..text.visible(body.clone()).nth(count).unwrap_or(body.end),
        )
    }

    fn decode_range(&self, text: &Text, range: Range<usize>) -> Result<Document, Error> {
        let digits = text.read(range)?;
        let most = digits.len() / 4 * 3;
        let mut binary = secret::room_for(most)?;
        binary.resize(most, 0);
        let len = decode_base64(&digits, &mut binary).ok_or_else(|| {
            Error::malformed("the key is damaged: the text between BEGIN and END is not base64")
        })?;
        binary.truncate(len);
        let (_, kind, own) = self.label;
        Ok(Document { kind, own, binary })
    }
}

/// What [`decode`] would find, whether or not that is whole.
pub(super) fn kind(file: &[u8], wanted: Wanted) -> Result<KeyKind, Error> {
    Key::best(file, &Text::new(file)?, wanted).map(|key| key.label.1)
}

pub(super) fn kinds(file: &[u8]) -> Result<Vec<KeyKind>, Error> {
    Ok(Key::all(file, &Text::new(file)?)?.iter().map(|key| key.label.1).collect())
}

/// It branches on whether all the digits are valid. That is the one branch which the constant-time
/// check is told to allow, by this function's name.
#[inline(never)]
fn decode_base64(digits: &[u8], binary: &mut [u8]) -> Option<usize> {
    Base64::decode(digits, binary).ok().map(<[u8]>::len)
}

pub(super) fn decode(file: &[u8], wanted: Wanted) -> Result<Document, Error> {
    let text = &Text::new(file)?;
    Key::best(file, text, wanted)?.decode(text)
}

/// A key that was passed over would later fail like a forgery, so any other block is an error.
pub(super) fn decode_each(
    file: &[u8],
    take: &mut dyn FnMut(Document) -> Result<(), Error>,
) -> Result<(), Error> {
    let text = &Text::new(file)?;
    let mut count = 0;
    let mut unread = text.all();
    let check_no_end = |range, count| match text.find(b"-----END", range) {
        Some(_) => Err(Error::malformed("its BEGIN line is missing or damaged").in_key(count)),
        None => Ok(()),
    };
    for block in blocks(text) {
        count += 1;
        check_no_end(unread.start..block.start, count)?;
        let mut read = || {
            let key = Key::of(&block);
            let key = key.ok_or_else(|| Error::malformed(foreign::of_label(&block.label)))?;
            take(key.decode(text)?)?;
            key.body(text)
        };
        unread.start = read().map_err(|error| error.in_key(count))?.end + 1;
    }
    if count == 0 { Err(no_key(file, text)) } else { check_no_end(unread, count + 1) }
}

/// `file`, with `document` in place of its first stateful key: digit for digit, unless its kind or
/// length has changed.
#[cfg(any(feature = "lms", feature = "xmss-mt"))]
pub(super) fn replace(file: &[u8], document: &Document) -> Result<Zeroizing<Vec<u8>>, Error> {
    let text = &Text::new(file)?;
    let key = Key::best(file, text, Wanted::Stateful)?;
    let body = key.body(text)?;
    let digits = Zeroizing::new(Base64::encode_string(&document.binary));
    match text.with(body, digits.as_bytes())? {
        Some(new) if key.label.1 == document.kind => Ok(new),
        _ => splice(file, document, Wanted::Stateful),
    }
}

/// `file`, with the block of `document` in place of that of the `wanted` key, and spaced like it.
pub(super) fn splice(
    file: &[u8],
    document: &Document,
    wanted: Wanted,
) -> Result<Zeroizing<Vec<u8>>, Error> {
    let text = &Text::new(file)?;
    let key = Key::best(file, text, wanted)?;
    let body = key.body(text)?;
    let is_near = |dashes: &Range<usize>| {
        text.visible(body.end..dashes.start).count() <= "-----END".len() + MAX_LABEL_LEN
    };
    let dashes = text.find(b"-----", body.end + 1..key.rest.end).filter(is_near);
    let end = dashes.ok_or_else(|| key.cut_short())?.end;

    let Spacing { between_lines, between_letters } = key.spacing(file, text)?;
    let block = encode(document);
    let lines = Text::new(block.as_bytes())?.lines();
    let most = file.len() + 2 * block.len() + lines.len() * between_lines.len();
    let mut new = secret::room_for(most)?;
    new.extend_from_slice(&file[..key.start]);
    for (number, line) in lines.into_iter().enumerate() {
        for (column, &letter) in line.iter().enumerate() {
            new.extend_from_slice(match (number, column) {
                (0, 0) => &[],
                (_, 0) => between_lines,
                _ => between_letters,
            });
            new.push(letter);
        }
    }
    new.extend_from_slice(&file[end..]);
    Ok(new)
}
