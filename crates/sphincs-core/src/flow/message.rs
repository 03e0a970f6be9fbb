use super::Failure;

/// A message that can be played from its start, in pieces.
pub trait Message {
    /// Hands the whole message to `absorb`.
    fn feed(&mut self, absorb: &mut dyn FnMut(&[u8])) -> Result<(), Failure>;

    /// Whether two calls of `feed` could differ.
    fn can_change(&self) -> bool {
        true
    }
}

impl Message for &[u8] {
    fn feed(&mut self, absorb: &mut dyn FnMut(&[u8])) -> Result<(), Failure> {
        absorb(self);
        Ok(())
    }

    fn can_change(&self) -> bool {
        false
    }
}

/// A message played by a closure.
pub struct Feed<F>(F);

impl<F: FnMut(&mut dyn FnMut(&[u8])) -> Result<(), Failure>> Feed<F> {
    /// Wraps the body of [`Message::feed`].
    pub fn new(feed: F) -> Self {
        Self(feed)
    }
}

impl<F: FnMut(&mut dyn FnMut(&[u8])) -> Result<(), Failure>> Message for Feed<F> {
    fn feed(&mut self, absorb: &mut dyn FnMut(&[u8])) -> Result<(), Failure> {
        self.0(absorb)
    }
}

/// Fixed parts, then a message.
pub struct Prefixed<'a, 'm>(pub &'a [&'a [u8]], pub &'a mut (dyn Message + 'm));

impl Message for Prefixed<'_, '_> {
    fn feed(&mut self, absorb: &mut dyn FnMut(&[u8])) -> Result<(), Failure> {
        self.0.iter().for_each(|part| absorb(part));
        self.1.feed(absorb)
    }

    fn can_change(&self) -> bool {
        self.1.can_change()
    }
}

/// Derives a keyed randomizer from a message, then digests the message under it.
///
/// Whoever changes the message between the passes can have one few-time key sign many digests,
/// and in time forge. So the second pass derives the randomizer again from the very bytes that it
/// digests, and the two must agree.
pub fn two_passes<R: PartialEq>(
    message: &mut dyn Message,
    randomize: impl Fn(&mut dyn Message) -> Result<R, Failure>,
    digest: impl FnOnce(&R, &mut dyn Message) -> Result<(), Failure>,
) -> Result<R, Failure> {
    let randomizer = randomize(message)?;
    if !message.can_change() {
        digest(&randomizer, message)?;
        return Ok(randomizer);
    }
    let mut checked = Feed::new(|into_digest| {
        let again = randomize(&mut Feed::new(|into_randomizer| {
            message.feed(&mut |piece| {
                into_digest(piece);
                into_randomizer(piece);
            })
        }))?;
        if again == randomizer { Ok(()) } else { Err(Failure::MessageChanged) }
    });
    digest(&randomizer, &mut checked)?;
    Ok(randomizer)
}
