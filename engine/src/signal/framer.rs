//! Cuts a 16 kHz stream into frames 10 ms apart, with its DC offset removed. Frame `n` is centred on sample `160 n`.

use super::HOP_SAMPLES;

/// 35 ms: the most that leaves time to draw a frame within 50 ms of its centre.
pub const LOOK_AHEAD_SAMPLES: usize = 560;
const LOOK_BACK_SAMPLES: usize = 256;
const SPAN_SAMPLES: usize = LOOK_BACK_SAMPLES + LOOK_AHEAD_SAMPLES;
/// A corner at 13 Hz, two octaves under the lowest voice.
const DC_POLE: f32 = 0.995;

/// The sound around one frame.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    samples: &'a [f32; SPAN_SAMPLES],
    /// Negative for the first few windows, whose centres lie before the stream. They only fill filters.
    pub index: i64,
}

impl<'a> Window<'a> {
    pub fn centred(self, len: usize) -> &'a [f32] {
        &self.samples[LOOK_BACK_SAMPLES - len / 2..][..len]
    }

    pub fn newest(self, len: usize) -> &'a [f32] {
        &self.samples[SPAN_SAMPLES - len..]
    }
}

/// A first-order high-pass filter.
#[derive(Default)]
pub(super) struct DcBlocker {
    last_in: f32,
    last_out: f32,
}

impl DcBlocker {
    pub fn filter(&mut self, pole: f32, samples: &mut [f32]) {
        for sample in samples {
            self.last_out = *sample - self.last_in + pole * self.last_out;
            self.last_in = std::mem::replace(sample, self.last_out);
        }
        // Left to decay, it would reach denormal numbers, which are slow.
        if self.last_out.abs() < 1e-10 {
            self.last_out = 0.0;
        }
    }
}

pub struct Framer {
    samples: [f32; SPAN_SAMPLES],
    missing: usize,
    dc_blocker: DcBlocker,
    next_index: i64,
    samples_in: usize,
    last_sample: f32,
}

impl Default for Framer {
    fn default() -> Self {
        Self {
            samples: [0.0; SPAN_SAMPLES],
            missing: LOOK_AHEAD_SAMPLES % HOP_SAMPLES,
            dc_blocker: DcBlocker::default(),
            next_index: -((LOOK_AHEAD_SAMPLES / HOP_SAMPLES) as i64),
            samples_in: 0,
            last_sample: 0.0,
        }
    }
}

impl Framer {
    pub fn push(&mut self, mut samples: &[f32], on_window: &mut impl FnMut(Window)) {
        if let (0, Some(&first)) = (self.samples_in, samples.first()) {
            // As if the first sample had always been there, so that an offset makes no step.
            self.samples[SPAN_SAMPLES - HOP_SAMPLES..].fill(first);
            self.dc_blocker.last_in = first;
        }
        self.samples_in += samples.len();
        self.last_sample = samples.last().copied().unwrap_or(self.last_sample);
        while !samples.is_empty() {
            let (piece, rest) = samples.split_at(self.missing.min(samples.len()));
            self.samples[SPAN_SAMPLES - self.missing..][..piece.len()].copy_from_slice(piece);
            (samples, self.missing) = (rest, self.missing - piece.len());
            if self.missing == 0 {
                self.dc_blocker.filter(DC_POLE, &mut self.samples[SPAN_SAMPLES - HOP_SAMPLES..]);
                on_window(Window { samples: &self.samples, index: self.next_index });
                self.samples.copy_within(HOP_SAMPLES.., 0);
                (self.next_index, self.missing) = (self.next_index + 1, HOP_SAMPLES);
            }
        }
    }

    /// Gives the remaining frames whose centres lie within the stream.
    pub fn finish(mut self, on_window: &mut impl FnMut(Window)) {
        if self.samples_in > 0 {
            self.push(&[self.last_sample; LOOK_AHEAD_SAMPLES - 1], on_window);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_is_at_the_centre_of_its_frame_and_every_frame_comes_once() {
        let mut samples = vec![0.25; 1_601];
        samples[480] += 1.0;
        let mut centres = Vec::new();
        let mut on_window = |window: Window| centres.extend((window.index >= 0).then(|| window.centred(2)[1]));
        let mut framer = Framer::default();
        framer.push(&samples, &mut on_window);
        framer.finish(&mut on_window);
        assert_eq!(centres.len(), 11);
        assert_eq!(centres[..4], [0.0, 0.0, 0.0, 1.0]);
    }
}
