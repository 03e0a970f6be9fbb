//! PEM (RFC 7468): written strictly, and read however editors, shells and web forms have left it.

use std::ops::Range;

use base64ct::{Base64, Encoding};
use pkcs8::der::pem;
use zeroize::Zeroizing;

use super::blocks::{self, Block, Condition, END, LABELS, Label, MAX_LABEL_LEN};
use super::document::{Document, Entry, KeyKind, Wanted};
use super::text::Text;
use super::{comments, foreign};
use crate::error::Error;
use crate::secret;

/// More than a line ending and any indentation, in UTF-16.
const MAX_LINE_SEPARATOR_LEN: usize = 128;

pub(super) fn encode(document: &Document) -> Zeroizing<String> {
    let label =
        LABELS.iter().find(|label| (label.kind, label.own) == (document.kind, document.own));
    let label = label.expect("every document that is written has a label").text;
    pem::encode_string(label, pem::LineEnding::LF, &document.binary)
        .expect("the labels are valid")
        .into()
}

fn damaged_begin() -> Error {
    Error::malformed("the key's BEGIN line is missing or damaged")
}

/// Why `file`, with these `blocks`, has no key to read.
fn no_key(file: &[u8], blocks: &[Block]) -> Error {
    let first = |condition| blocks.iter().find(|block| block.condition == condition);
    Error::malformed(match first(Condition::Sound) {
        Some(block) => foreign::of_label(&block.name),
        None if first(Condition::Damaged).is_some() => return damaged_begin(),
        None if !blocks.is_empty() => "every key in the file is commented out".into(),
        None if file.is_empty() => "the key file is empty".into(),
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
    condition: Condition,
}

/// What new text needs to look like the old: its line endings or escapes, and the zeros of UTF-16.
pub(super) struct Spacing<'a> {
    pub(super) between_lines: &'a [u8],
    pub(super) between_letters: &'a [u8],
}

impl Key {
    fn of(block: &Block) -> Option<Self> {
        let Block { start, condition, .. } = *block;
        Some(Self { start, label: block.label()?, rest: block.rest.clone(), condition })
    }

    /// The `wanted` key of `file`. It may be damaged: passing over it would give another key.
    pub(super) fn best(file: &[u8], text: &Text, wanted: Wanted) -> Result<Self, Error> {
        let blocks = blocks::all(text);
        let keys = blocks.iter().filter_map(Self::of);
        keys.filter(|key| key.condition != Condition::CommentedOut)
            .min_by_key(|key| wanted.rank(key.label.kind))
            .ok_or_else(|| no_key(file, &blocks))
    }

    fn cut_short(&self) -> Error {
        Error::malformed(format!(
            "the key is cut short: its END {} line is missing",
            self.label.text
        ))
    }

    /// Where its base64 is.
    fn body(&self, text: &Text) -> Result<Range<usize>, Error> {
        if self.condition == Condition::Damaged {
            return Err(damaged_begin());
        }
        let end = text.find(END, self.rest.clone()).ok_or_else(|| self.cut_short())?;
        Ok(self.rest.start..end.start)
    }

    /// Where the character of that `number` after its BEGIN line is, counted from zero. Up to the END
    /// line these are its digits.
    pub(super) fn digit(&self, text: &Text, number: usize) -> Result<usize, Error> {
        text.visible(self.rest.clone()).nth(number).ok_or_else(|| self.cut_short())
    }

    /// How its first two lines are set in `file`.
    pub(super) fn spacing<'a>(&self, file: &'a [u8], text: &Text) -> Result<Spacing<'a>, Error> {
        let separator = &file[self.rest.start..self.digit(text, 0)?];
        Ok(Spacing {
            between_lines: if separator.len() > MAX_LINE_SEPARATOR_LEN { b"\n" } else { separator },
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
        let digits = match self.condition {
            Condition::CommentedOut => comments::digits(text, range)?,
            _ => text.read(range)?,
        };
        let most = digits.len() / 4 * 3;
        let mut binary = secret::room_for(most)?;
        binary.resize(most, 0);
        let len = decode_base64(&digits, &mut binary).ok_or_else(|| {
            Error::malformed("the text between the key's BEGIN and END is not base64")
        })?;
        binary.truncate(len);
        let Label { kind, own, .. } = self.label;
        Ok(Document { kind, own, binary })
    }
}

/// What [`decode`] would find, whether or not that is whole.
pub(super) fn kind(file: &[u8], wanted: Wanted) -> Result<KeyKind, Error> {
    Key::best(file, &Text::new(file)?, wanted).map(|key| key.label.kind)
}

pub(super) fn kinds(file: &[u8]) -> Result<Vec<KeyKind>, Error> {
    let blocks = blocks::all(&Text::new(file)?);
    let kinds = Vec::from_iter(blocks.iter().filter_map(Block::label).map(|label| label.kind));
    if kinds.is_empty() { Err(no_key(file, &blocks)) } else { Ok(kinds) }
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

/// Every block of `file`, of which one at least is not commented out.
pub(super) fn decode_all(file: &[u8]) -> Result<Vec<Entry>, Error> {
    const DAMAGED: &str = "its BEGIN line is missing or damaged; it must have five hyphens on each \
                           side, and an editor may have changed them";
    let text = &Text::new(file)?;
    let blocks = blocks::all(text);
    if blocks.iter().all(|block| block.condition == Condition::CommentedOut) {
        return Err(no_key(file, &blocks));
    }
    let entry = |block: &Block| {
        // OpenSSL's form is not read, but it is a certificate, and so may have an issuer here.
        let is_openssls = block.name == "TRUSTEDCERTIFICATE";
        let kind =
            block.label().map(|label| label.kind).or(is_openssls.then_some(KeyKind::Certificate));
        let document = match Key::of(block) {
            _ if block.condition == Condition::Damaged => Err(Error::malformed(DAMAGED)),
            None => Err(Error::malformed(foreign::of_label(&block.name))),
            // Nobody who reads a whole file wants its secrets, only to know that it has some.
            Some(Key { label: Label { kind, own, .. }, .. }) if kind.is_secret() => {
                Ok(Document { kind, own, binary: Zeroizing::default() })
            }
            Some(key) => key.decode(text),
        };
        Entry { kind, is_commented_out: block.condition == Condition::CommentedOut, document }
    };
    Ok(blocks.iter().map(entry).collect())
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
        Some(new) if key.label.kind == document.kind => Ok(new),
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
        text.visible(body.end..dashes.start).count() <= END.len() + MAX_LABEL_LEN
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
