//! LMS and HSS.

mod operations;
mod set;

pub(crate) use self::set::Set;
