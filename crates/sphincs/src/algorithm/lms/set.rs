//! The sets, and their names.

use std::ops::RangeInclusive;

use sphincs_core::Function;
use sphincs_core::lms::{Level, Params, PublicKey};

use crate::error::Error;

/// The heights and widths of the HSS sets that are listed, all over SHA-256.
const LISTED: [[(u32, u32); 2]; 3] = [[(10, 8), (10, 8)], [(15, 8), (10, 8)], [(20, 8), (10, 8)]];

/// As much as a key knows of its levels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Set {
    Whole(Params),
    /// A public key's, with two or more levels.
    Top {
        top: Level,
        levels: u8,
    },
}

fn hash_name(function: Function) -> String {
    let hash = if function.is_shake() { "shake" } else { "sha256" };
    format!("{hash}-n{}", function.node_len())
}

impl Set {
    /// Every set of LMS, and a few of HSS.
    pub(crate) fn listed() -> Vec<Self> {
        let mut sets = Vec::new();
        for function in Function::ALL {
            for height in Level::HEIGHTS {
                let levels = Level::WIDTHS.map(|width| Level::new(function, height, width));
                sets.extend(levels.into_iter().flatten().map(|top| Self::of_top(top, 1)));
            }
        }
        let level =
            |(height, width)| Level::new(Function::Sha256, height, width).expect("it is one");
        let stacks = LISTED.iter().filter_map(|levels| Params::new(&levels.map(level)));
        sets.extend(stacks.map(Self::Whole));
        sets
    }

    fn of_top(top: Level, levels: usize) -> Self {
        match Params::new(&[top]) {
            Some(params) if levels == 1 => Self::Whole(params),
            _ => Self::Top { top, levels: levels as u8 },
        }
    }

    /// That of a public `key`.
    pub(crate) fn of_public_key(key: &[u8]) -> Result<Self, Error> {
        match PublicKey::new(key) {
            Ok(key) => Ok(Self::of_top(key.top(), key.levels())),
            Err(sphincs_core::Error::Params(cause)) => {
                Err(Error::malformed(format!("cannot read this HSS/LMS key: {cause}")))
            }
            Err(other) => Err(other.into()),
        }
    }

    pub(super) fn top(&self) -> Level {
        match self {
            Self::Whole(params) => params.levels()[0],
            Self::Top { top, .. } => *top,
        }
    }

    pub(crate) fn levels(&self) -> usize {
        match self {
            Self::Whole(params) => params.levels().len(),
            Self::Top { levels, .. } => (*levels).into(),
        }
    }

    /// What its public keys know of it.
    pub(crate) fn public(&self) -> Self {
        Self::of_top(self.top(), self.levels())
    }

    /// All its levels, which a secret key needs.
    pub(crate) fn params(&self) -> Result<&Params, Error> {
        match self {
            Self::Whole(params) => Ok(params),
            Self::Top { top, levels } => {
                let alike = Params::new(&[*top; Params::MAX_LEVELS][..(*levels).into()]);
                Err(Error::input(format!(
                    "{} is a public key's name; a secret key's has every level, as in {}",
                    self.name(),
                    Self::Whole(alike.expect("the levels were counted")).name()
                )))
            }
        }
    }

    /// The fewest and the most bytes in a signature, and the most bits in an index.
    pub(super) fn extremes(&self) -> (RangeInclusive<usize>, u32) {
        let (top, lower) = match self {
            Self::Whole(params) => {
                return (params.signature_len()..=params.signature_len(), params.height());
            }
            Self::Top { top, levels } => (top, usize::from(*levels) - 1),
        };
        let len = |height, width| {
            let level = Level::new(top.function(), height, width).expect("it is one");
            4 + top.signature_len() + lower * (level.key_len() + level.signature_len())
        };
        (len(5, 8)..=len(25, 1), top.height() + 25 * lower as u32)
    }

    pub(super) fn name(&self) -> String {
        let level = |level: &Level| format!("-h{}-w{}", level.height(), level.width());
        let scheme = if self.levels() == 1 { "lms" } else { "hss" };
        let levels = match self {
            Self::Whole(params) => params.levels().iter().map(level).collect(),
            Self::Top { top, levels } => format!("{}-l{levels}", level(top)),
        };
        format!("{scheme}-{}{levels}", hash_name(self.top().function()))
    }

    /// Parses a normalized name. The standards' two names for a level work too, as in
    /// `lms-sha256-m32-h10-lmots-sha256-n32-w8`.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let (scheme, rest) = name.split_once('-')?;
        let rest = rest.replacen("-m", "-n", 1);
        let hash = |function: &Function| hash_name(*function) + "-";
        let function = Function::ALL.into_iter().find(|known| rest.starts_with(&hash(known)))?;
        let rest =
            rest[hash(&function).len()..].replace(&format!("-lmots-{}", hash(&function)), "-");
        let number = |part: &str, letter: char| {
            let digits = part.strip_prefix(letter)?;
            digits.parse::<u32>().ok().filter(|number| number.to_string() == digits)
        };
        let parts = Vec::from_iter(rest.split('-').take(2 * Params::MAX_LEVELS + 1));
        let (pairs, last) = parts.as_chunks();
        let level = |&[h, w]: &[&str; 2]| Level::new(function, number(h, 'h')?, number(w, 'w')?);
        let levels: Vec<_> = pairs.iter().map(level).collect::<Option<_>>()?;
        match (scheme, &levels[..], last) {
            ("hss", _, []) | ("lms", [_], []) => Params::new(&levels).map(Self::Whole),
            ("hss", &[top], [count]) => match number(count, 'l')? as usize {
                count @ 1..=Params::MAX_LEVELS => Some(Self::of_top(top, count)),
                _ => None,
            },
            _ => None,
        }
    }

    /// How a name is made.
    pub(crate) const PATTERN: &str = "LMS is named like lms-sha256-n32-h10-w8, with sha256 or shake, \
        n of 32 or 24, h of 5, 10, 15, 20 or 25 and w of 1, 2, 4 or 8; HSS has up to eight levels, \
        like hss-sha256-n32-h10-w8-h5-w8";
}
