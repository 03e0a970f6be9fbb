//! Tells which parts of a key file are commented out. `docs/formats.md` has the rules.

use std::cell::OnceCell;
use std::io;
use std::ops::Range;

use zeroize::Zeroizing;

use super::text::{Sign, Text};

/// Reads a text from its start, only as far as it is asked about.
pub(super) struct Comments<'a> {
    text: &'a Text<'a>,
    /// The first position that has not been read.
    unread: usize,
    /// The last comment that was found.
    comment: Range<usize>,
    /// Whether the line has shown anything yet.
    has_begun_line: bool,
    /// Where the last word starts, unless a blank has ended it.
    word: Option<usize>,
    /// Whether the line has had a quote or an escaped ending. Only then does `\n` end a comment.
    is_in_string: bool,
    has_passed_a_key: bool,
    is_one_line: OnceCell<bool>,
}

impl<'a> Comments<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        Self {
            text,
            unread: 0,
            comment: 0..0,
            has_begun_line: false,
            word: None,
            is_in_string: false,
            has_passed_a_key: false,
            is_one_line: OnceCell::new(),
        }
    }

    /// Whether the `marker` of a key, such as `-----BEGIN`, is inside a comment. Markers must be asked
    /// about in order.
    pub(super) fn is_commented_out(&mut self, marker: &Range<usize>) -> bool {
        while self.unread < marker.end {
            self.read_next();
        }
        self.has_passed_a_key = true;
        self.comment.contains(&(marker.end - 1))
    }

    fn read_next(&mut self) {
        let at = self.unread;
        self.unread += 1;
        match self.text.sign(at) {
            Sign::Nothing => {}
            Sign::Blank => self.word = None,
            Sign::LineEnd { is_escaped } => {
                self.has_begun_line = false;
                self.word = None;
                self.is_in_string = is_escaped;
            }
            sign => {
                let word = *self.word.get_or_insert(at);
                if let Some(end) = self.comment_end(sign, at, word) {
                    self.comment = at..end;
                    self.unread = end;
                    self.word = None;
                }
                self.is_in_string |= matches!(sign, Sign::Punctuation(b'"' | b'\''));
                self.has_begun_line = true;
            }
        }
    }

    /// Where the comment ends that is opened by the `sign` at `at`, in the word that starts at `word`.
    fn comment_end(&self, sign: Sign, at: usize, word: usize) -> Option<usize> {
        let text = self.text;
        let end = text.all().end;
        let line_end = || text.line_end(at..end, self.is_in_string);
        let after =
            |opened: usize, closer: &[u8]| text.find_exact(closer, opened..end).unwrap_or(end);
        match sign {
            // In a keyring that has been joined into one line, a comment has lost its end.
            Sign::Punctuation(b'#') if self.has_passed_a_key && self.is_one_line() => {
                text.find_at(b"#-----BEGIN", at).map(|marker| marker.end)
            }
            Sign::Punctuation(b'#') => Some(line_end()),
            Sign::Punctuation(b';' | b'%') if !self.has_begun_line => Some(line_end()),
            Sign::Punctuation(b'<') => {
                text.exact_at(b"<!--", at).map(|opened| after(opened, b"-->"))
            }
            Sign::Punctuation(b'*') if text.exact_at(b"/*", word) == Some(at + 1) => {
                Some(after(at + 1, b"*/"))
            }
            // A line of a secret key may start with two slashes, and nothing may depend on that.
            Sign::Digit
                if !self.has_begun_line && !text.is_base64(at..text.line_end(at..end, true)) =>
            {
                text.exact_at(b"//", at).map(|_| line_end())
            }
            _ => None,
        }
    }

    fn is_one_line(&self) -> bool {
        let all = self.text.all();
        *self.is_one_line.get_or_init(|| {
            self.text.visible(self.text.line_end(all.clone(), true)..all.end).next().is_none()
        })
    }
}

/// The digits in the `body` of a public block that is commented out, without the marks on its lines.
pub(super) fn digits(text: &Text, body: Range<usize>) -> io::Result<Zeroizing<Vec<u8>>> {
    // Slashes are digits too, so they are a mark only if the END line has them.
    let last_two = text.visible(body.clone()).nth_back(1).map_or(0..0, |at| at..body.end);
    let mark: &[u8] = if text.starts_with(b"//", last_two) { b"//" } else { b"" };
    let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
    let mut digits = Zeroizing::new(Vec::new());
    let mut start = body.start;
    while start < body.end {
        let end = text.line_end(start..body.end, true);
        let line = text.read(start..end)?;
        digits.extend(line.strip_prefix(mark).unwrap_or(&line).iter().filter(is_digit));
        start = end + 1;
    }
    Ok(digits)
}
