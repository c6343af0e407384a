//! The broad shape of a spectrum: cosine transforms of its mel bands.

pub const CEPSTRA: usize = 16;

/// The transform of the lowest few bands. It leaves out the zeroth coefficient, which is only the level.
pub struct Cepstra {
    /// Band after band, its part in each coefficient.
    cosines: Vec<f32>,
}

impl Cepstra {
    pub fn new(bands: usize) -> Self {
        let angle = |i: usize| std::f32::consts::PI * ((i / CEPSTRA) as f32 + 0.5) * (i % CEPSTRA + 1) as f32;
        let gain = (2.0 / bands as f32).sqrt();
        Self { cosines: (0..bands * CEPSTRA).map(|i| gain * (angle(i) / bands as f32).cos()).collect() }
    }

    pub fn of(&self, bands_db: &[f32]) -> [f32; CEPSTRA] {
        let mut cepstra = [0.0; CEPSTRA];
        crate::simd::weighted_sum(&bands_db[..self.cosines.len() / CEPSTRA], &self.cosines, CEPSTRA, &mut cepstra);
        cepstra
    }
}
