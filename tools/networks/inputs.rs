//! Computes the networks' inputs for training, with the code that computes them in use.
//!
//! Serves one scene after another on standard input and output, as little-endian 32-bit floats. A scene is its
//! number of frames, the vocal-tract scale that the user has told (0 for none), an F0 for each frame (0 for
//! unvoiced) and 160 samples for each frame. `pitch` answers with a row for each frame, and `formants` with one for
//! each voiced frame.

use std::io::{self, BufWriter, Read, Write};

use voicemap::signal::{
    HOP_SAMPLES,
    formants::{Voicing, formant_evidence},
    framer::{Framer, Window},
    pitch::PitchEvidence,
    spectrum::ShortSpectrum,
};

fn read_floats(count: usize) -> io::Result<Vec<f32>> {
    let mut values = vec![0.0; count];
    io::stdin().read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

fn main() -> io::Result<()> {
    let for_pitch = std::env::args().nth(1).as_deref() == Some("pitch");
    let mut out = BufWriter::new(io::stdout().lock());
    while let Ok(header) = read_floats(2) {
        let (f0_hz, samples) = (read_floats(header[0] as usize)?, read_floats(header[0] as usize * HOP_SAMPLES)?);
        let (mut spectrum, mut evidence) = (ShortSpectrum::default(), PitchEvidence::default());
        let (mut rows, mut frames_since_voiced) = (Vec::new(), u32::MAX);
        let mut on_window = |window: Window| {
            spectrum.measure(window);
            evidence.gather(window, &spectrum);
            let Ok(frame) = usize::try_from(window.index) else { return };
            frames_since_voiced = frames_since_voiced.saturating_add(1);
            if for_pitch {
                rows.extend(evidence.inputs);
            } else if f0_hz[frame] > 0.0 {
                let voicing = Voicing {
                    f0_hz: f0_hz[frame],
                    under_peak_db: evidence.peak_db() - spectrum.level_db,
                    frames_since_voiced: std::mem::take(&mut frames_since_voiced),
                    told_scale: (header[1] > 0.0).then_some(header[1]),
                };
                rows.extend(formant_evidence(&spectrum, voicing));
            }
        };
        let mut framer = Framer::default();
        framer.push(&samples, &mut on_window);
        framer.finish(&mut on_window);
        out.write_all(bytemuck::cast_slice(&rows))?;
        out.flush()?;
    }
    Ok(())
}
