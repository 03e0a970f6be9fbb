/// Lets a source that only goes forward be read out of order: the bytes that a read skips are kept, until
/// another read skips some.
pub(super) struct Rewind<'a> {
    buffer: &'a mut [u8],
    /// The offsets of the bytes that are kept.
    start: usize,
    end: usize,
    /// How many bytes the source has given.
    arrived: usize,
    has_overflowed: bool,
}

impl<'a> Rewind<'a> {
    #[inline]
    pub fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, start: 0, end: 0, arrived: 0, has_overflowed: false }
    }

    /// Whether a read skipped more than the buffer holds. That read gave no bytes.
    #[inline]
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Reads some of the bytes from `offset` on, and says how many.
    pub fn read_at<E>(
        &mut self,
        offset: usize,
        bytes: &mut [u8],
        source: &mut impl FnMut(&mut [u8]) -> Result<usize, E>,
    ) -> Result<usize, E> {
        if offset < self.arrived {
            let kept = offset.wrapping_sub(self.start)..self.end - self.start;
            let kept = self.buffer.get(kept).unwrap_or_default();
            let len = kept.len().min(bytes.len());
            bytes[..len].copy_from_slice(&kept[..len]);
            return Ok(len);
        }
        if offset > self.arrived {
            let Some(mut skipped) = self.buffer.get_mut(..offset - self.arrived) else {
                self.has_overflowed = true;
                return Ok(0);
            };
            while !skipped.is_empty() {
                let len = source(skipped)?;
                if len == 0 || skipped.split_off_mut(..len).is_none() {
                    return Ok(0);
                }
            }
            self.start = self.arrived;
            self.end = offset;
        }
        let len = source(bytes)?;
        self.arrived = offset.wrapping_add(len);
        Ok(len)
    }
}
