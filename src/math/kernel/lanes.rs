//! One SIMD register of `f32` on each target, and the choice between them.

/// How many values a register holds.
pub const LANES: usize = if cfg!(target_arch = "wasm32") { 4 } else { 8 };

/// A register. Implementations are private, so the only way to one is through [`run`].
pub trait Lanes: Copy {
    fn splat(value: f32) -> Self;
    fn from_array(values: [f32; LANES]) -> Self;
    fn to_array(self) -> [f32; LANES];
    fn add(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// `self + a * b`, fused where the target can.
    fn add_product(self, a: Self, b: Self) -> Self;
    /// With a pair of `i16` in each lane of `a` and `b`, adds their dot product to an `i32` here.
    fn add_pair_products(self, a: Self, b: Self) -> Self;
    /// Converts an `i32` in each lane.
    fn integers_as_floats(self) -> Self;

    /// Reads the first [`LANES`] values.
    #[inline(always)]
    fn load(values: &[f32]) -> Self {
        Self::from_array(*values.first_chunk().expect("a whole register"))
    }

    /// Writes the first [`LANES`] values.
    #[inline(always)]
    fn store(self, values: &mut [f32]) {
        values[..LANES].copy_from_slice(&self.to_array());
    }
}

/// A loop that works with any register.
pub trait Kernel {
    /// Must be `#[inline(always)]`, to be compiled with the instructions that [`run`] enables.
    fn run<L: Lanes>(self);
}

/// Runs `kernel` with the best instructions that this build and this processor have.
#[cfg(target_arch = "wasm32")]
#[cfg_attr(feature = "relaxed-simd", target_feature(enable = "relaxed-simd"))]
pub fn run(kernel: impl Kernel) {
    kernel.run::<std::arch::wasm32::v128>();
}

/// Runs `kernel` with the best instructions that this build and this processor have.
#[cfg(not(target_arch = "wasm32"))]
pub fn run(kernel: impl Kernel) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        // SAFETY: both features were just detected.
        return unsafe { avx::run(kernel) };
    }
    kernel.run::<portable::Portable>();
}

/// Whether [`Lanes::add_pair_products`] outruns two multiply-adds. On x86 it takes as long as one,
/// and on Arm it is four instructions.
pub fn integers_are_faster() -> bool {
    cfg_select! {
        // Wasm hides the processor, but x86 alone gives the result of ∞ − ∞ a minus sign.
        target_arch = "wasm32" => {
            (std::hint::black_box(f32::INFINITY) - std::hint::black_box(f32::INFINITY))
                .is_sign_negative()
        }
        target_arch = "x86_64" => is_x86_feature_detected!("avx2"),
        _ => false,
    }
}

#[cfg(target_arch = "wasm32")]
mod wasm {
    use std::arch::wasm32::*;

    use super::{LANES, Lanes};

    impl Lanes for v128 {
        #[inline(always)]
        fn splat(value: f32) -> Self {
            f32x4_splat(value)
        }
        #[inline(always)]
        fn from_array(values: [f32; LANES]) -> Self {
            // SAFETY: both types are 16 bytes for which every bit pattern is valid.
            unsafe { std::mem::transmute(values) }
        }
        #[inline(always)]
        fn to_array(self) -> [f32; LANES] {
            // SAFETY: as above.
            unsafe { std::mem::transmute(self) }
        }
        #[inline(always)]
        fn add(self, other: Self) -> Self {
            f32x4_add(self, other)
        }
        #[inline(always)]
        fn mul(self, other: Self) -> Self {
            f32x4_mul(self, other)
        }
        #[inline(always)]
        fn max(self, other: Self) -> Self {
            f32x4_pmax(self, other)
        }
        #[inline(always)]
        fn add_product(self, a: Self, b: Self) -> Self {
            cfg_select! {
                feature = "relaxed-simd" => f32x4_relaxed_madd(a, b, self),
                _ => f32x4_add(self, f32x4_mul(a, b)),
            }
        }
        #[inline(always)]
        fn add_pair_products(self, a: Self, b: Self) -> Self {
            i32x4_add(self, i32x4_dot_i16x8(a, b))
        }
        #[inline(always)]
        fn integers_as_floats(self) -> Self {
            f32x4_convert_i32x4(self)
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Kernel, LANES, Lanes};

    #[target_feature(enable = "avx2,fma")]
    pub fn run(kernel: impl Kernel) {
        kernel.run::<Avx>();
    }

    #[derive(Clone, Copy)]
    struct Avx(__m256);

    impl Lanes for Avx {
        #[inline(always)]
        fn splat(value: f32) -> Self {
            // SAFETY: this type is only used under `run`, which has AVX2 and FMA.
            Self(unsafe { _mm256_set1_ps(value) })
        }
        #[inline(always)]
        fn from_array(values: [f32; LANES]) -> Self {
            Self(cast(values))
        }
        #[inline(always)]
        fn to_array(self) -> [f32; LANES] {
            cast(self.0)
        }
        #[inline(always)]
        fn add(self, other: Self) -> Self {
            // SAFETY: as in `splat`.
            Self(unsafe { _mm256_add_ps(self.0, other.0) })
        }
        #[inline(always)]
        fn mul(self, other: Self) -> Self {
            // SAFETY: as in `splat`.
            Self(unsafe { _mm256_mul_ps(self.0, other.0) })
        }
        #[inline(always)]
        fn max(self, other: Self) -> Self {
            // SAFETY: as in `splat`.
            Self(unsafe { _mm256_max_ps(other.0, self.0) })
        }
        #[inline(always)]
        fn add_product(self, a: Self, b: Self) -> Self {
            // SAFETY: as in `splat`.
            Self(unsafe { _mm256_fmadd_ps(a.0, b.0, self.0) })
        }
        #[inline(always)]
        fn add_pair_products(self, a: Self, b: Self) -> Self {
            // SAFETY: as in `splat`.
            let sums =
                unsafe { _mm256_add_epi32(cast(self.0), _mm256_madd_epi16(cast(a.0), cast(b.0))) };
            Self(cast(sums))
        }
        #[inline(always)]
        fn integers_as_floats(self) -> Self {
            // SAFETY: as in `splat`.
            Self(unsafe { _mm256_cvtepi32_ps(cast(self.0)) })
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod portable {
    use std::array::from_fn;

    use bytemuck::cast;

    use super::{LANES, Lanes};

    /// Plain arrays, left to the compiler to vectorise.
    #[derive(Clone, Copy)]
    pub struct Portable([f32; LANES]);

    impl Lanes for Portable {
        #[inline(always)]
        fn splat(value: f32) -> Self {
            Self([value; LANES])
        }
        #[inline(always)]
        fn from_array(values: [f32; LANES]) -> Self {
            Self(values)
        }
        #[inline(always)]
        fn to_array(self) -> [f32; LANES] {
            self.0
        }
        #[inline(always)]
        fn add(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] + other.0[lane]))
        }
        #[inline(always)]
        fn mul(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] * other.0[lane]))
        }
        #[inline(always)]
        fn max(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane].max(other.0[lane])))
        }
        #[inline(always)]
        fn add_product(self, a: Self, b: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] + a.0[lane] * b.0[lane]))
        }
        #[inline(always)]
        fn add_pair_products(self, a: Self, b: Self) -> Self {
            Self(from_fn(|lane| {
                let [a, b] = [a, b].map(|pairs| cast::<_, [i16; 2]>(pairs.0[lane]).map(i32::from));
                cast(cast::<_, i32>(self.0[lane]) + a[0] * b[0] + a[1] * b[1])
            }))
        }
        #[inline(always)]
        fn integers_as_floats(self) -> Self {
            Self(self.0.map(|bits| cast::<_, i32>(bits) as f32))
        }
    }
}
