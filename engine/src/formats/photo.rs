//! A picture for a prompt.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Cause, Error};

pub const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg"];
const LONGEST_SIDE: u32 = 720;

#[derive(PartialEq)]
pub struct Photo {
    pub size: [usize; 2],
    /// Not premultiplied.
    pub rgba: Vec<u8>,
}

/// A PNG or JPEG file as a PNG that is upright, fits a screen, and no longer says where it was taken.
pub fn read_small(path: &Path) -> Result<Vec<u8>, Error> {
    let convert = || {
        let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        if image.width().max(image.height()) > LONGEST_SIDE {
            image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
        }
        let mut png = Cursor::new(Vec::new());
        image.to_rgba8().write_to(&mut png, ImageFormat::Png)?;
        Ok(png.into_inner())
    };
    convert().map_err(|error| match error {
        ImageError::IoError(error) => Error::new(path, error),
        ImageError::Unsupported(_) => Error::new(path, Cause::Unsupported("save the picture as PNG or JPEG".into())),
        other => Error::new(path, Cause::Malformed(other.to_string())),
    })
}

pub fn decode(png: &[u8]) -> Option<Photo> {
    let image = image::load_from_memory_with_format(png, ImageFormat::Png).ok()?.into_rgba8();
    Some(Photo { size: [image.width() as usize, image.height() as usize], rgba: image.into_raw() })
}
