//! Tells which parts of a key file are commented out. `docs/formats.md` has the rules.

use std::io;
use std::ops::Range;

use zeroize::Zeroizing;

use super::text::{Ending, Text};

/// The comments of a text, found line by line as they are asked for.
pub(super) struct Comments<'a> {
    text: &'a Text<'a>,
    /// Where the next line starts, and how the line before it ended.
    next_line: (usize, Ending),
    /// The comment that starts in the last line that was read.
    comment: Range<usize>,
}

impl<'a> Comments<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        Self { text, next_line: (0, Ending::Real), comment: 0..0 }
    }

    /// Whether the `marker`, such as `-----BEGIN`, is commented out. Markers must be asked for in order.
    pub(super) fn hide(&mut self, marker: &Range<usize>) -> bool {
        let last = marker.end - 1;
        while self.next_line.0 <= last {
            self.read_line();
        }
        self.comment.contains(&last) || self.text.follows_in_line(b'#', marker.start)
    }

    fn read_line(&mut self) {
        let (start, before) = self.next_line;
        let (end, ending) = self.text.line_end(start);
        self.comment = self.comment_in(start..end, before).unwrap_or(end..end);
        self.next_line = match self.comment.end == end {
            true => (end + 1, ending),
            false => (self.comment.end, Ending::Real),
        };
    }

    /// The comment that starts in `line`, which comes after an ending like `before`.
    fn comment_in(&self, line: Range<usize>, before: Ending) -> Option<Range<usize>> {
        let text = self.text;
        // A line of a secret key may start with `//`, and nothing may depend on that.
        if text.is_base64(line.clone()) {
            return None;
        }
        let starts_with = |opener: &[u8]| text.starts_with(opener, line.clone());
        let rest = line.start..text.all().end;
        let up_to = |closer: Option<Range<usize>>| closer.map_or(rest.end, |closer| closer.end);
        if starts_with(b"/*") {
            return Some(line.start..up_to(text.find(b"*/", rest.clone())));
        }
        if starts_with(b"<!--") {
            return Some(line.start..up_to(text.find(b"-->", rest.clone())));
        }
        if starts_with(b"#") || starts_with(b";") || starts_with(b"//") {
            // In `# KEY="...\n..."` the escapes are inside the comment.
            let end = if before == Ending::Real { text.real_line_end(line.end) } else { line.end };
            return Some(line.start..end);
        }
        // A line that has a key before its `#` is a whole keyring that lost its line endings.
        let hash = text.find(b"#", line.clone())?;
        text.find(b"-----", line.start..hash.start).is_none().then_some(hash.start..line.end)
    }
}

/// The visible text in the `body` of a public block that is commented out, without the marks that
/// start its lines.
pub(super) fn without_marks(text: &Text, body: Range<usize>) -> io::Result<Zeroizing<Vec<u8>>> {
    // Slashes are digits too, so they are a mark only if the END line has them.
    let last_two = text.visible(body.clone()).nth_back(1).map_or(0..0, |at| at..body.end);
    let mark: &[u8] = if text.starts_with(b"//", last_two) { b"//" } else { b"" };
    let mut digits = Zeroizing::new(Vec::new());
    let mut start = body.start;
    while start < body.end {
        let end = text.line_end(start).0.min(body.end);
        let line = text.read(start..end)?;
        let rest = line.strip_prefix(mark).unwrap_or(&line);
        digits.extend(rest.iter().filter(|byte| !b"#;".contains(byte)));
        start = end + 1;
    }
    Ok(digits)
}
