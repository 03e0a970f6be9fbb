//! Finds the blocks of a PEM file, with those that are commented out and those that are damaged.

use std::ops::Range;

use super::comments::Comments;
use super::document::KeyKind;
use super::text::Text;

pub(super) const BEGIN: &[u8; 10] = b"-----BEGIN";
pub(super) const END: &[u8; 8] = b"-----END";

/// A label, with the kind of key and whether it is in our own format.
pub(super) type Label = (&'static str, KeyKind, bool);

/// Anything longer has lost its closing dashes and runs on into the key, so it is not even read.
pub(super) const MAX_LABEL_LEN: usize = 40;

pub(super) const LABELS: [Label; 10] = [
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Sound,
    CommentedOut,
    /// Its BEGIN line is missing, or lacks its dashes.
    Damaged,
}

/// A BEGIN line, and what follows it up to the next one.
pub(super) struct Block {
    pub(super) start: usize,
    /// Without its spaces. It is empty if the BEGIN line is missing.
    pub(super) name: String,
    pub(super) rest: Range<usize>,
    pub(super) condition: Condition,
}

impl Block {
    /// Its label, if that is one of ours.
    pub(super) fn label(&self) -> Option<Label> {
        LABELS.into_iter().find(|row| row.0.bytes().filter(|&c| c != b' ').eq(self.name.bytes()))
    }

    /// The block of a `marker`, if its line has closing dashes before `limit`.
    fn at(text: &Text, marker: &Range<usize>, limit: usize) -> Option<Self> {
        let dashes = text.find(b"-----", marker.end..limit)?;
        let name = marker.end..dashes.start;
        if text.visible(name.clone()).count() > MAX_LABEL_LEN {
            return None;
        }
        let name = String::from_utf8_lossy(&text.read(name).ok()?).into_owned();
        Some(Self {
            start: marker.start,
            name,
            rest: dashes.end..limit,
            condition: Condition::Sound,
        })
    }
}

/// Every block of `text`, in order.
pub(super) fn all(text: &Text) -> Vec<Block> {
    let end = text.all().end;
    let comments = &mut Comments::new(text);
    let mut blocks = Vec::new();
    let mut unread = 0;
    let mut next = text.find(BEGIN, 0..end);
    while let Some(marker) = next {
        next = text.find(BEGIN, marker.end..end);
        let limit = next.as_ref().map_or(end, |next| next.start);
        let Some(mut block) = Block::at(text, &marker, limit) else { continue };
        blocks.extend(damaged(text, unread..marker.start, comments));
        if comments.hide(&marker) {
            block.condition = Condition::CommentedOut;
        }
        unread = text.find(END, block.rest.clone()).map_or(block.rest.start, |marker| marker.end);
        blocks.push(block);
    }
    blocks.extend(damaged(text, unread..end, comments));
    blocks
}

/// The first trace of a block in the text `between` two others: the word BEGIN before a label of
/// ours, or an END line.
fn damaged(text: &Text, mut between: Range<usize>, comments: &mut Comments) -> Option<Block> {
    loop {
        let end = text.find(END, between.clone());
        let limit = end.as_ref().map_or(between.end, |end| end.start);
        let block = |marker: Range<usize>, name| {
            Some(Block {
                start: marker.start,
                name,
                rest: limit..limit,
                condition: Condition::Damaged,
            })
        };
        while let Some(word) = text.find_word(b"BEGIN", between.start..limit) {
            between.start = word.end;
            let mut names = LABELS.iter().map(|row| row.0.replace(' ', ""));
            if let Some(name) =
                names.find(|name| text.starts_with(name.as_bytes(), word.end..limit))
                && !comments.hide(&word)
            {
                return block(word, name);
            }
        }
        let end = end?;
        if !comments.hide(&end) {
            return block(end, String::new());
        }
        between.start = end.end;
    }
}
