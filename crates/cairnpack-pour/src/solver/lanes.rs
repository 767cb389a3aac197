//! Eight numbers at a time, with the processor's vector instructions or without.
//!
//! Every operation is one that IEEE 754 rounds exactly, and none is fused, so both give the same
//! bits.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

pub const LANES: usize = 8;

/// Eight numbers in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Eight(pub [f32; LANES]);

pub trait Lanes:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Proof that the processor has the instructions.
    type Token: Copy;

    fn load(token: Self::Token, from: &Eight) -> Self;
    fn store(self) -> Eight;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// 1, with the sign of each number.
    fn sign(self) -> Self;
    /// Turns four numbers of each lane into four sets of lanes.
    fn gather(token: Self::Token, quads: [[f32; 4]; LANES]) -> [Self; 4];
    /// The reverse of [`gather`](Self::gather).
    fn scatter(columns: [Self; 4]) -> [[f32; 4]; LANES];

    #[inline(always)]
    fn splat(token: Self::Token, value: f32) -> Self {
        Self::load(token, &Eight([value; LANES]))
    }
}

macro_rules! operators {
    ($type:ty, |$a:ident, $b:ident| $($trait:ident $name:ident $body:expr;)*) => {
        $(impl $trait for $type {
            type Output = Self;

            #[inline(always)]
            fn $name(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        })*
    };
}

operators! { Eight, |a, b|
    Add add Self(from_fn(|i| a.0[i] + b.0[i]));
    Sub sub Self(from_fn(|i| a.0[i] - b.0[i]));
    Mul mul Self(from_fn(|i| a.0[i] * b.0[i]));
    Div div Self(from_fn(|i| a.0[i] / b.0[i]));
}

impl Lanes for Eight {
    type Token = ();

    fn load((): (), from: &Eight) -> Self {
        *from
    }

    fn store(self) -> Eight {
        self
    }

    // Not `f32::max`, which may give either of two zeros.
    fn max(self, other: Self) -> Self {
        Self(from_fn(|i| if self.0[i] > other.0[i] { self.0[i] } else { other.0[i] }))
    }

    fn min(self, other: Self) -> Self {
        Self(from_fn(|i| if self.0[i] < other.0[i] { self.0[i] } else { other.0[i] }))
    }

    fn sqrt(self) -> Self {
        Self(self.0.map(f32::sqrt))
    }

    fn sign(self) -> Self {
        Self(self.0.map(|number| 1f32.copysign(number)))
    }

    #[inline(always)]
    fn gather((): (), quads: [[f32; 4]; LANES]) -> [Self; 4] {
        from_fn(|column| Self(from_fn(|lane| quads[lane][column])))
    }

    #[inline(always)]
    fn scatter(columns: [Self; 4]) -> [[f32; 4]; LANES] {
        from_fn(|lane| from_fn(|column| columns[column].0[lane]))
    }
}

#[cfg(target_arch = "x86_64")]
pub use avx::Avx;

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::__m256;

    use pulp::cast;
    use pulp::x86::V3;

    use super::{Add, Div, Eight, LANES, Lanes, Mul, Sub};

    #[derive(Clone, Copy)]
    pub struct Avx(V3, __m256);

    operators! { Avx, |a, b|
        Add add Self(a.0, a.0.avx._mm256_add_ps(a.1, b.1));
        Sub sub Self(a.0, a.0.avx._mm256_sub_ps(a.1, b.1));
        Mul mul Self(a.0, a.0.avx._mm256_mul_ps(a.1, b.1));
        Div div Self(a.0, a.0.avx._mm256_div_ps(a.1, b.1));
    }

    /// Transposes the two 4 × 4 matrices that lie side by side.
    #[inline(always)]
    fn transpose(V3 { avx, .. }: V3, [a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        let (ab_low, ab_high) = (avx._mm256_unpacklo_ps(a, b), avx._mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (avx._mm256_unpacklo_ps(c, d), avx._mm256_unpackhi_ps(c, d));
        [
            avx._mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            avx._mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
            avx._mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            avx._mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
        ]
    }

    #[inline(always)]
    fn joined(token: V3, low: [f32; 4], high: [f32; 4]) -> __m256 {
        token.avx._mm256_set_m128(cast(high), cast(low))
    }

    impl Lanes for Avx {
        type Token = V3;

        #[inline(always)]
        fn load(token: V3, from: &Eight) -> Self {
            Self(token, cast(from.0))
        }

        #[inline(always)]
        fn store(self) -> Eight {
            Eight(cast(self.1))
        }

        #[inline(always)]
        fn max(self, other: Self) -> Self {
            Self(self.0, self.0.avx._mm256_max_ps(self.1, other.1))
        }

        #[inline(always)]
        fn min(self, other: Self) -> Self {
            Self(self.0, self.0.avx._mm256_min_ps(self.1, other.1))
        }

        #[inline(always)]
        fn sqrt(self) -> Self {
            Self(self.0, self.0.avx._mm256_sqrt_ps(self.1))
        }

        #[inline(always)]
        fn sign(self) -> Self {
            let (avx, [bit, one]) = (self.0.avx, cast([[-0f32; LANES], [1.0; LANES]]));
            Self(self.0, avx._mm256_or_ps(avx._mm256_and_ps(self.1, bit), one))
        }

        #[inline(always)]
        fn gather(v3: V3, [a, b, c, d, e, f, g, h]: [[f32; 4]; LANES]) -> [Self; 4] {
            let rows = [joined(v3, a, e), joined(v3, b, f), joined(v3, c, g), joined(v3, d, h)];
            let [x, y, z, w] = transpose(v3, rows);
            [Self(v3, x), Self(v3, y), Self(v3, z), Self(v3, w)]
        }

        #[inline(always)]
        fn scatter([x, y, z, w]: [Self; 4]) -> [[f32; 4]; LANES] {
            let [a, e, b, f, c, g, d, h] = cast(transpose(x.0, [x.1, y.1, z.1, w.1]));
            [a, b, c, d, e, f, g, h]
        }
    }
}
