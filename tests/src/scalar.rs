//! The number formats of test data.
//!
//! Invariant: a number is held as its bits, zero-extended.

use compiler_core::interface::ScalarType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Float(u32),
    Signed(u32),
    Unsigned(u32),
}

impl Scalar {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let (letter, width) = name.split_at_checked(1)?;
        match (letter, width.parse().ok()?) {
            ("f", width @ (16 | 32 | 64)) => Some(Self::Float(width)),
            ("i", width @ (8 | 16 | 32 | 64)) => Some(Self::Signed(width)),
            ("u", width @ (8 | 16 | 32 | 64)) => Some(Self::Unsigned(width)),
            _ => None,
        }
    }

    pub(crate) fn width(self) -> u32 {
        let (Self::Float(width) | Self::Signed(width) | Self::Unsigned(width)) = self;
        width
    }

    pub(crate) fn size(self) -> usize {
        self.width() as usize / 8
    }

    /// The bits of an integer that fits this width as either a signed or an unsigned number.
    pub(crate) fn integer_bits(self, value: i128) -> Option<u64> {
        let limit = 1i128 << self.width();
        (-limit / 2..limit).contains(&value).then_some((value & (limit - 1)) as u64)
    }

    pub(crate) fn float_bits(self, value: f64) -> u64 {
        match self.width() {
            16 => half_bits(value),
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    pub(crate) fn float_value(self, bits: u64) -> f64 {
        match self.width() {
            16 => half_value(bits),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub(crate) fn show(self, bits: u64) -> String {
        match self {
            Self::Float(64) => format!("{:?}", self.float_value(bits)),
            Self::Float(_) => format!("{:?}", self.float_value(bits) as f32),
            Self::Signed(width) => ((bits << (64 - width)) as i64 >> (64 - width)).to_string(),
            Self::Unsigned(_) => bits.to_string(),
        }
    }
}

impl From<ScalarType> for Scalar {
    fn from(scalar: ScalarType) -> Self {
        let width = scalar.size() * 8;
        match scalar {
            ScalarType::F16 | ScalarType::F32 | ScalarType::F64 => Self::Float(width),
            ScalarType::I16 | ScalarType::I32 | ScalarType::I64 => Self::Signed(width),
            _ => Self::Unsigned(width),
        }
    }
}

const HALF_INFINITY: u64 = 0x7c00;

fn half_bits(value: f64) -> u64 {
    if value.is_nan() {
        return HALF_INFINITY | 0x200;
    }
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(-14, 16);
    let steps = (value.abs() / 2f64.powi(exponent - 10)).round_ties_even().min(2048.0) as u64;
    let magnitude = (((exponent + 14) as u64) << 10) + steps;
    u64::from(value.is_sign_negative()) << 15 | magnitude.min(HALF_INFINITY)
}

fn half_value(bits: u64) -> f64 {
    let fraction = (bits & 0x3ff) as f64;
    let magnitude = match (bits >> 10 & 0x1f) as i32 {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        exponent => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits & 0x8000 == 0 { magnitude } else { -magnitude }
}

#[test]
fn every_half_survives_a_round_trip() {
    for bits in (0..=0xffff).filter(|&bits| !half_value(bits).is_nan()) {
        assert_eq!(half_bits(half_value(bits)), bits);
    }
    assert_eq!([1.0, 65504.0, 65520.0, 0.1].map(half_bits), [0x3c00, 0x7bff, 0x7c00, 0x2e66]);
}
