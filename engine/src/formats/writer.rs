//! Writes CSV cell by cell. Text stays text in a spreadsheet, and what is not a number is an empty cell.

use std::io::{self, Write};

use super::delimited::guarded;

/// A CSV file that is written cell by cell.
pub struct Table<W: Write> {
    csv: csv::Writer<W>,
    row: csv::ByteRecord,
}

impl<W: Write> Table<W> {
    pub fn new(out: W, columns: &[impl AsRef<str>]) -> io::Result<Self> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(columns.iter().map(|name| guarded(name.as_ref()).into_owned())).map_err(cause)?;
        Ok(Self { csv, row: csv::ByteRecord::new() })
    }

    pub fn text(&mut self, text: Option<&str>) {
        self.row.push_field(guarded(text.unwrap_or("")).as_bytes());
    }

    /// Through integers, since formatting floats would take as long as measuring them.
    pub fn number(&mut self, value: Option<impl Into<f64>>, decimals: u32) {
        let Some(value) = value.map(Into::into).filter(|value| value.is_finite()) else { return self.text(None) };
        let unit = 10u64.pow(decimals);
        let scaled = (value.abs() * unit as f64 + 0.5) as u64;
        let (mut cell, mut digits) = (io::Cursor::new([0; 48]), itoa::Buffer::new());
        let mut put = |text: &str| cell.write_all(text.as_bytes()).expect("a number fits its cell");
        put(if value < 0.0 && scaled > 0 { "-" } else { "" });
        put(digits.format(scaled / unit));
        if decimals > 0 {
            put(".");
            put(&digits.format(scaled % unit + unit)[1..]);
        }
        self.row.push_field(&cell.get_ref()[..cell.position() as usize]);
    }

    pub fn point(&mut self, point: Option<[f32; 2]>) {
        (0..2).for_each(|axis| self.number(point.map(|point| point[axis]), 2));
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.csv.write_byte_record(&self.row).map_err(cause)?;
        self.row.clear();
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.csv.flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }
}

/// The csv crate's own conversion hides a full disk and a closed pipe under one kind.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(inner) => io::Error::new(inner.kind(), error),
        _ => error.into(),
    }
}
