//! Drawings of one size as an animated GIF.

use std::io;

use rayon::prelude::*;

use super::Drawing;

/// In hundredths of a second. The last frame stays, to be looked at.
const FRAME_TIME: u16 = 25;
const LAST_FRAME_TIME: u16 = 250;
/// From 1, the best choice of colours, to 30, the quickest.
const SPEED: i32 = 30;

/// It loops. Work is spread over the caller's rayon pool.
pub fn write_gif(drawings: &[Drawing], out: &mut dyn io::Write) -> io::Result<()> {
    let frame = |(n, drawing): (usize, &Drawing)| {
        let mut pixmap = drawing.render(1.0)?;
        let (width, height) = (pixmap.width() as u16, pixmap.height() as u16);
        let delay = if n + 1 == drawings.len() { LAST_FRAME_TIME } else { FRAME_TIME };
        Ok(gif::Frame { delay, ..gif::Frame::from_rgba_speed(width, height, pixmap.data_mut(), SPEED) })
    };
    let frames: Vec<gif::Frame> = drawings.par_iter().enumerate().map(frame).collect::<io::Result<_>>()?;
    let first = frames.first().ok_or_else(|| io::Error::other("there is nothing to animate"))?;
    let mut encoder = gif::Encoder::new(out, first.width, first.height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    frames.iter().try_for_each(|frame| encoder.write_frame(frame)).map_err(io::Error::other)?;
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
