//! Finds every block of a PEM file, including those that are commented out or damaged.

use std::ops::Range;

use super::comments::Comments;
use super::document::KeyKind;
use super::text::Text;

pub(super) const BEGIN: &[u8; 10] = b"-----BEGIN";
pub(super) const END: &[u8; 8] = b"-----END";

/// A label of ours.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) text: &'static str,
    pub(super) kind: KeyKind,
    /// Whether the key is in our own format.
    pub(super) own: bool,
}

/// Anything longer has lost its closing dashes and runs on into the key, so it is not even read.
pub(super) const MAX_LABEL_LEN: usize = 40;

pub(super) const LABELS: [Label; 10] = [
    Label { text: "PUBLIC KEY", kind: KeyKind::Public, own: false },
    Label { text: "PRIVATE KEY", kind: KeyKind::Secret, own: false },
    Label { text: "ENCRYPTED PRIVATE KEY", kind: KeyKind::Encrypted, own: false },
    Label { text: "CERTIFICATE", kind: KeyKind::Certificate, own: false },
    Label { text: "X509 CERTIFICATE", kind: KeyKind::Certificate, own: false },
    Label { text: "SPHINCS PUBLIC KEY", kind: KeyKind::Public, own: true },
    Label { text: "SPHINCS SECRET KEY", kind: KeyKind::Secret, own: true },
    Label { text: "SPHINCS ENCRYPTED SECRET KEY", kind: KeyKind::Encrypted, own: true },
    Label { text: "SPHINCS STATEFUL SECRET KEY", kind: KeyKind::Stateful, own: true },
    Label {
        text: "SPHINCS ENCRYPTED STATEFUL SECRET KEY",
        kind: KeyKind::EncryptedStateful,
        own: true,
    },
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
    /// Without its spaces. A damaged block has one only if it is a label of ours.
    pub(super) name: String,
    pub(super) rest: Range<usize>,
    pub(super) condition: Condition,
}

impl Block {
    /// Its label, if that is one of ours.
    pub(super) fn label(&self) -> Option<Label> {
        LABELS
            .into_iter()
            .find(|label| label.text.bytes().filter(|&c| c != b' ').eq(self.name.bytes()))
    }

    fn damaged(marker: &Range<usize>, name: String) -> Self {
        Self {
            start: marker.start,
            name,
            rest: marker.end..marker.end,
            condition: Condition::Damaged,
        }
    }

    /// The block of a `marker`, if its line has closing dashes before `limit`.
    fn after_marker(text: &Text, marker: &Range<usize>, limit: usize) -> Option<Self> {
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
        let Some(mut block) = Block::after_marker(text, &marker, limit) else { continue };
        blocks.extend(damaged(text, unread..marker.start, comments));
        if comments.is_commented_out(&marker) {
            block.condition = Condition::CommentedOut;
        }
        unread = text.find(END, block.rest.clone()).map_or(block.rest.start, |marker| marker.end);
        blocks.push(block);
    }
    blocks.extend(damaged(text, unread..end, comments));
    blocks
}

/// The label of ours, without its spaces, with which `range` starts.
fn label_at(text: &Text, range: Range<usize>) -> Option<String> {
    let mut names = LABELS.iter().map(|label| label.text.replace(' ', ""));
    names.find(|name| text.starts_with(name.as_bytes(), range.clone()))
}

/// What is left of damaged blocks in the text `between` two others: base64 with an END line after it,
/// or with the word BEGIN and a label of ours near it.
fn damaged(text: &Text, mut between: Range<usize>, comments: &mut Comments) -> Vec<Block> {
    let mut blocks = Vec::new();
    while !between.is_empty() {
        let end_marker = text.find(END, between.clone());
        let mut piece =
            between.start..end_marker.as_ref().map_or(between.end, |marker| marker.start);
        between.start = end_marker.as_ref().map_or(between.end, |marker| marker.end);
        if !text.has_long_word(piece.clone()) {
            continue;
        }
        let count = blocks.len();
        while let Some(word) = text.find_word(b"BEGIN", piece.clone()) {
            piece.start = word.end;
            if let Some(name) = label_at(text, piece.clone())
                && !comments.is_commented_out(&word)
            {
                blocks.push(Block::damaged(&word, name));
            }
        }
        if let Some(marker) = end_marker.filter(|_| blocks.len() == count)
            && !comments.is_commented_out(&marker)
        {
            blocks
                .push(Block::damaged(&marker, label_at(text, between.clone()).unwrap_or_default()));
        }
    }
    blocks
}
