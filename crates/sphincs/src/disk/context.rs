use std::io;

/// Says in an error what could not be done, and keeps its kind.
pub(crate) fn doing(what: &str) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot {what}: {error}"))
}
