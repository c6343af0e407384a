//! An all-pole model of a frame, and the poles that stand for its formants.

use std::f32::consts::TAU;

use realfft::num_complex::Complex32;

/// Two poles for each of five formants.
pub const ORDER: usize = 10;

pub struct Predictor {
    /// From the highest power of z, whose coefficient is 1, down.
    pub polynomial: [f32; ORDER + 1],
    pub rate_hz: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Pole {
    pub hz: f32,
    pub bandwidth_hz: f32,
}

impl Predictor {
    /// The pole that Newton's method reaches from each frequency. The four searches run side by side.
    pub fn poles_near(&self, starts_hz: [f32; 4]) -> [Option<Pole>; 4] {
        const STEPS: usize = 6;
        let starts = starts_hz.map(|hz| Complex32::from_polar(0.97, TAU * hz / self.rate_hz));
        let (mut re, mut im, mut moved) = (starts.map(|z| z.re), starts.map(|z| z.im), [0.0; 4]);
        for _ in 0..STEPS {
            let (mut value, mut slope) = ([[1.0; 4], [0.0; 4]], [[0.0f32; 4]; 2]);
            for &coefficient in &self.polynomial[1..] {
                let times_z = |[a, b]: [[f32; 4]; 2], [c, d]: [[f32; 4]; 2]| -> [[f32; 4]; 2] {
                    [
                        std::array::from_fn(|n| a[n] * re[n] - b[n] * im[n] + c[n]),
                        std::array::from_fn(|n| a[n] * im[n] + b[n] * re[n] + d[n]),
                    ]
                };
                slope = times_z(slope, value);
                value = times_z(value, [[coefficient; 4], [0.0; 4]]);
            }
            for n in 0..4 {
                let step = Complex32::new(value[0][n], value[1][n]) / Complex32::new(slope[0][n], slope[1][n]);
                (re[n], im[n], moved[n]) = (re[n] - step.re, im[n] - step.im, step.norm_sqr());
            }
        }
        std::array::from_fn(|n| {
            (moved[n] < 1e-5).then(|| Pole {
                hz: im[n].abs().atan2(re[n]) * self.rate_hz / TAU,
                bandwidth_hz: -(re[n] * re[n] + im[n] * im[n]).ln() * self.rate_hz / TAU,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    #[test]
    fn poles_are_found_from_rough_starts() {
        let (rate_hz, mut polynomial) = (10_000.0, [0.0; ORDER + 1]);
        polynomial[0] = 1.0;
        for hz in [500.0, 1_500.0, 2_500.0, 3_500.0, 4_500.0] {
            let pole = Complex32::from_polar((-PI * 100.0 / rate_hz).exp(), TAU * hz / rate_hz);
            for i in (1..=ORDER).rev() {
                polynomial[i] += pole.norm_sqr() * if i > 1 { polynomial[i - 2] } else { 0.0 };
                polynomial[i] -= 2.0 * pole.re * polynomial[i - 1];
            }
        }
        let poles = Predictor { polynomial, rate_hz }.poles_near([540.0, 1_420.0, 2_600.0, 3_400.0]);
        for (pole, hz) in poles.map(Option::unwrap).iter().zip([500.0, 1_500.0, 2_500.0, 3_500.0]) {
            assert!((pole.hz - hz).abs() < 1.0 && (pole.bandwidth_hz - 100.0).abs() < 1.0, "{pole:?}");
        }
    }
}
