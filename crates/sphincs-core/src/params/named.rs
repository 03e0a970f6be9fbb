use super::Params;

const fn set([n, h, d, a, k, w]: [u32; 6]) -> Params {
    Params { n, h, d, a, k, w }
}

/// The sets of FIPS 205, table 2, in the order of their object identifiers.
pub const FIPS_205: [(&str, Params); 6] = [
    ("128s", set([16, 63, 7, 12, 14, 16])),
    ("128f", set([16, 66, 22, 6, 33, 16])),
    ("192s", set([24, 63, 7, 14, 17, 16])),
    ("192f", set([24, 66, 22, 8, 33, 16])),
    ("256s", set([32, 64, 8, 14, 22, 16])),
    ("256f", set([32, 68, 17, 9, 35, 16])),
];

/// The six sets of the round-2 submission, then the four of Lee et al., "New Parameter Sets for
/// SPHINCS+".
pub const ROUND_2: [(&str, Params); 10] = [
    ("128s", set([16, 64, 8, 15, 10, 16])),
    ("128f", set([16, 60, 20, 9, 30, 16])),
    ("192s", set([24, 64, 8, 16, 14, 16])),
    ("192f", set([24, 66, 22, 8, 33, 16])),
    ("256s", set([32, 64, 8, 14, 22, 16])),
    ("256f", set([32, 68, 17, 10, 30, 16])),
    ("128f-a1", set([16, 63, 21, 9, 21, 16])),
    ("192s-a1", set([24, 65, 13, 13, 18, 256])),
    ("192s-a2", set([24, 65, 13, 11, 22, 256])),
    ("256f-a1", set([32, 64, 16, 10, 36, 16])),
];
