use std::error::Error as _;
use std::io;

use sphincs::Error;

/// An error of the kind `Io`.
pub(crate) fn io_error(text: String) -> Error {
    io::Error::other(text).into()
}

/// The cause of `error`, without the server's details, which can quote a row and so the key.
pub(crate) fn database_error(error: postgres::Error) -> Error {
    io_error(match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => format!("PostgreSQL: {}", refusal.message()),
        (None, Some(cause)) => format!("PostgreSQL: {error}: {cause}"),
        (None, None) => format!("PostgreSQL: {error}"),
    })
}
