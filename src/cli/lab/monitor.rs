//! `voicemap monitor`.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::rows::Rows;
use crate::catalog::{self, AnyMap};
use crate::cli::options::InputOptions;
use crate::draw::lab::{Atlas, Figure, Sight, Visit};
use crate::draw::{Palette, PictureFormat};
use crate::formats::{table::Stream, table_results::ReadingsCsv, write_atomically};
use crate::maps::table::{RowReading, TableMap};

const STANDARD_INPUT: &str = "standard input";
/// While rows come, the picture is drawn again this often.
const PICTURE_INTERVAL: Duration = Duration::from_secs(2);
/// Lines that are waiting are read together, up to this many.
const MOST_LINES: usize = 4_096;
const LONGEST_LINE_BYTES: u64 = 5_000_000;

/// Follow rows in time order over a map, and flag states that training never saw
#[derive(clap::Args)]
#[command(after_help = "Examples:
  voicemap monitor today.csv --map pump.vmap --picture today.png --out states.csv
  tail -n +1 -f log.csv | voicemap monitor --map pump.vmap --picture now.svg")]
pub struct Arguments {
    /// A table, or for a sound map a manifest [default: rows from standard input as they come, after a header]
    input: Option<PathBuf>,
    /// The .vmap file of a table or a sound map
    #[arg(long)]
    map: String,
    /// The table to write, for rows from a file [default: standard output]
    #[arg(long, value_name = "CSV")]
    out: Option<PathBuf>,
    /// Draw the trajectory in this .svg or .png file, and keep it up to date
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    reader: InputOptions,
}

/// Says when a new state begins and ends, and keeps the picture.
struct Follower<'a> {
    map: &'a TableMap,
    picture: Option<(&'a Path, PictureFormat, Atlas)>,
    path: Vec<Option<Visit>>,
    rows: usize,
    in_new_state: bool,
    /// When the picture was last drawn, and of how many rows.
    drawn: Option<(Instant, usize)>,
}

impl Follower<'_> {
    fn follow(&mut self, readings: &[Option<RowReading>]) {
        for reading in readings {
            self.rows += 1;
            self.path.extend(self.picture.as_ref().map(|_| reading.as_ref().map(|own| Visit::new(self.map, own))));
            let Some(reading) = reading.as_ref().filter(|reading| reading.is_new_state() != self.in_new_state) else {
                continue;
            };
            self.in_new_state = reading.is_new_state();
            match self.in_new_state {
                true => eprintln!("Row {}: a new state, by {}.", self.rows, self.map.blamed_names(reading).join(", ")),
                false => eprintln!("Row {}: back in a known state.", self.rows),
            }
        }
    }

    /// Draws the picture if it is out of date, and was not drawn within `interval`.
    fn draw(&mut self, interval: Duration) -> Result<()> {
        let due = self.drawn.is_none_or(|(when, rows)| rows < self.rows && when.elapsed() >= interval);
        if let Some((out, format, atlas)) = self.picture.as_ref().filter(|_| due) {
            let sight = Sight { figure: Figure::Trajectory, path: &self.path, ..Sight::default() };
            write_atomically(out, |file| atlas.picture(sight, &Palette::LIGHT).write(*format, file))?;
            self.drawn = Some((Instant::now(), self.rows));
        }
        Ok(())
    }
}

/// Standard input's lines, on a thread of their own so that waiting for one can time out.
fn lines() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, lines) = sync_channel(MOST_LINES);
    let next = || {
        let mut line = Vec::new();
        match io::stdin().lock().take(LONGEST_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(_) if line.pop_if(|last| *last == b'\n').is_none() && line.len() as u64 == LONGEST_LINE_BYTES => {
                Some(Err(io::Error::other(format!("{STANDARD_INPUT}: a line is longer than 5 MB"))))
            }
            read => Some(read.map(|_| line)),
        }
    };
    std::thread::spawn(move || {
        std::iter::from_fn(next).try_for_each(|line| {
            let failed = line.is_err();
            sender.send(line).ok().filter(|()| !failed)
        })
    });
    lines
}

/// A line that cannot be read gives a message and a row of empty cells, and the rest go on.
fn follow_stream(follower: &mut Follower) -> Result<()> {
    let (map, lines) = (follower.map, lines());
    let filled = |line: &io::Result<Vec<u8>>| !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty());
    let (above, header) = lines.iter().enumerate().find(|(_, line)| filled(line)).context("standard input is empty")?;
    let stream = Stream::new(&header?, map).context(STANDARD_INPUT)?;
    let empty = stream.rows(b"", above + 2).context(STANDARD_INPUT)?;
    map.read(&empty).context(STANDARD_INPUT)?;
    let mut csv = ReadingsCsv::new(io::stdout().lock(), map, &empty, true)?;
    csv.write(&empty, &[])?;
    let (mut number, mut failures) = (above + 1, 0);
    loop {
        follower.draw(PICTURE_INTERVAL)?;
        let first = match lines.recv_timeout(PICTURE_INTERVAL) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        let batch: Vec<Vec<u8>> =
            [first].into_iter().chain(lines.try_iter().take(MOST_LINES)).collect::<io::Result<_>>()?;
        let tables = match stream.rows(&batch.join(&b'\n'), number + 1) {
            Ok(table) => vec![Ok(table)],
            Err(_) => batch.iter().enumerate().map(|(n, line)| stream.rows(line, number + 1 + n)).collect(),
        };
        number += batch.len();
        for table in tables {
            let readings = table.as_ref().map_or(Ok(vec![None]), |table| map.read(table))?;
            if let Err(cause) = &table {
                eprintln!("voicemap: {STANDARD_INPUT}: {cause}");
                failures += 1;
            }
            csv.write(table.as_ref().unwrap_or(&empty), &readings)?;
            follower.follow(&readings);
        }
    }
    follower.draw(Duration::ZERO)?;
    ensure!(failures == 0, "{failures} of {} rows could not be read", follower.rows);
    Ok(())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { map: name, out, reader, .. } = arguments;
    let input = arguments.input.as_deref().filter(|input| *input != Path::new("-"));
    let AnyMap::Table(map) = catalog::any_map(name)? else {
        bail!("{name}: this is a voice map, which voicemap listen follows; a table or a sound map is needed here");
    };
    let outputs = reader.resources.outputs(out.iter().chain(&arguments.picture))?;
    outputs.spare([name])?;
    let picture = arguments.picture.as_deref().map(|out| {
        let format =
            PictureFormat::of(out).with_context(|| format!("{}: the name must end in .svg or .png", out.display()));
        format.map(|format| (out, format, Atlas::of_table(&map)))
    });
    let mut follower = Follower {
        map: &map,
        picture: picture.transpose()?,
        path: Vec::new(),
        rows: 0,
        in_new_state: false,
        drawn: None,
    };
    let Some(input) = input else {
        ensure!(map.card().sound_set.is_none(), "{name}: this is a sound map, which takes a manifest of clips");
        ensure!(
            out.is_none(),
            "rows from standard input are answered on standard output as they come; use > in place of --out"
        );
        return follow_stream(&mut follower);
    };
    let rows = Rows::read(input, &map, &outputs, reader)?;
    rows.write_csv(&map, true, out.as_deref())?;
    follower.follow(&rows.readings);
    follower.draw(Duration::ZERO)?;
    rows.progress.finish()
}
