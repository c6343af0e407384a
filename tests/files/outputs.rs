//! What the commands write, and what they must leave alone.

use std::fs;
use std::process::Stdio;

use crate::desk::{Desk, column};
use crate::{fixture, spoken};

/// With three manifests of recordings of their own, a table, and a map of each kind. Each has a name that any command
/// would take for its output.
fn with_inputs() -> Desk {
    let desk = Desk::new();
    for list in ["takes", "group", "neutral"] {
        let mut manifest = "path,speaker,label\n".to_owned();
        for take in 0..4 {
            desk.record(&format!("{list}{take}.svg"), &spoken(take % 2 * 2, 100.0 + 9.0 * take as f32));
            let label = if list == "neutral" { list } else { ["a", "i"][take % 2] };
            manifest += &format!("{list}{take}.svg,A-{},{label}\n", take / 2);
        }
        desk.write(&format!("{list}.svg"), manifest);
    }
    desk.write("pumps.svg", fixture("lab/fixtures/pumps.csv"));
    desk.write("table.svg", fixture("lab/fixtures/format-1-table.vmap"));
    desk.write("vowel.svg", fixture("analysis/format-1-contours.vmap"));
    desk.write("emotion.svg", fixture("../assets/maps/emotion.vmap"));
    desk.write("encoder.svg", "weights");
    desk.run("train sound takes.svg --out sound.svg").unwrap();
    desk
}

#[cfg(unix)]
#[test]
fn no_command_overwrites_any_of_its_inputs_under_any_name() {
    let desk = with_inputs();
    std::os::unix::fs::symlink(".", desk.path("here")).unwrap();
    for (line, inputs) in [
        ("train vowel takes.svg --encoder encoder.svg --out", "takes takes3 encoder"),
        ("train sound takes.svg --out", "takes takes3"),
        ("train table pumps.svg --out", "pumps"),
        (
            "classify takes.svg --map emotion.svg --calibration neutral.svg --out",
            "takes takes3 emotion neutral neutral3",
        ),
        ("classify takes.svg --map sound.svg --out", "takes takes3 sound"),
        ("classify pumps.svg --map table.svg --out", "pumps table"),
        ("compare takes.svg --map vowel.svg --reference group.svg --out", "takes takes3 vowel group group3"),
        (
            "evaluate takes.svg --map emotion.svg --calibration neutral.svg --out",
            "takes takes3 emotion neutral neutral3",
        ),
        ("evaluate takes.svg --map sound.svg --out", "takes takes3 sound"),
        ("evaluate takes.svg --train vowel --out", "takes takes3"),
        ("evaluate takes.svg --train sound --out", "takes takes3"),
        ("evaluate pumps.svg --train table --out", "pumps"),
        ("plot sound.svg --data takes.svg --out", "takes takes3 sound"),
        ("inspect table.svg --codebook", "table"),
        ("monitor takes.svg --map sound.svg --out", "takes takes3 sound"),
        ("monitor takes.svg --map sound.svg --picture", "takes takes3 sound"),
    ] {
        for input in inputs.split(' ').map(|stem| format!("{stem}.svg")) {
            let (before, link) = (fs::read(desk.path(&input)).unwrap(), format!("link-{input}"));
            std::os::unix::fs::symlink(&input, desk.path(&link)).ok();
            for out in [input.clone(), format!("./here/{input}"), link] {
                desk.refuses(&format!("{line} {out}"), "one of the inputs");
            }
            assert!(fs::read(desk.path(&input)).unwrap() == before, "{line} {input}");
        }
    }
    desk.refuses("monitor pumps.svg --map table.svg --out a.svg --picture here/a.svg", "two results");

    let before = desk.read("pumps.svg");
    fs::hard_link(desk.path("pumps.svg"), desk.path("twin.csv")).unwrap();
    desk.run("classify pumps.svg --map table.svg --out twin.csv").unwrap();
    assert_eq!(desk.read("pumps.svg"), before);

    for (input, line) in [
        ("takes0.svg", "analyze takes1.svg takes1.frames.csv --out ."),
        ("neutral.svg", "analyze takes1.svg --calibration takes1.frames.csv --out here"),
        ("vowel.svg", "analyze takes1.svg --vowel-map takes1.frames.csv --out ."),
    ] {
        fs::copy(desk.path(input), desk.path("takes1.frames.csv")).unwrap();
        desk.refuses(line, "one of the inputs");
    }
}

#[test]
fn analyze_replaces_its_own_textgrid_and_never_one_that_was_saved_in_praat() {
    let desk = Desk::new();
    desk.record("visit.wav", &spoken(0, 120.0));
    (0..2).for_each(|_| drop(desk.run("analyze visit.wav --out .").unwrap()));
    let own = desk.read("visit.TextGrid");
    for theirs in [own.replace("xmin = 0\n", "xmin = 0 \n"), own.replace("\"vowel\"", "\"words\"")] {
        desk.write("visit.TextGrid", &theirs);
        desk.refuses("analyze visit.wav --out .", "visit.TextGrid: this TextGrid was made or changed by someone else");
        assert_eq!(desk.read("visit.TextGrid"), theirs);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_half_way_leaves_the_earlier_result_whole() {
    let desk = with_inputs();
    for (line, out) in [
        ("analyze takes0.svg --out out", "takes0.frames.csv"),
        ("train vowel takes.svg --grid 6x6 --augment 0 --out out/a.vmap", "a.vmap"),
        ("classify pumps.svg --map table.svg --out out/a.csv", "a.csv"),
        ("plot table.svg --out out/a.svg", "a.svg"),
    ] {
        desk.write(&format!("out/{out}"), "good");
        let message = desk.run_within("trap '' XFSZ && ulimit -f 1", line).expect_err(line);
        assert!(message.contains(&format!("{out}: the file is too large")), "{line}: {message}");
        assert_eq!(desk.read(&format!("out/{out}")), "good");
    }
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 4);
}

#[test]
fn results_are_not_replaced_when_no_recording_can_be_read() {
    let desk = with_inputs();
    desk.write("gone.csv", "path,speaker,label\ngone.wav,B-1,a\n");
    desk.write("out.txt", "good");
    for (command, map) in
        [("classify", "sound.svg"), ("classify", "vowel.svg"), ("compare", "vowel.svg"), ("evaluate", "vowel.svg")]
    {
        desk.refuses(&format!("{command} gone.csv --map {map} --out out.txt"), "left as it was");
    }
    assert_eq!(desk.read("out.txt"), "good");
}

#[test]
fn a_report_can_be_made_of_any_text() {
    use voicemap::draw::{Align, Color, Drawing, Font, write_pdf};
    let text = ") Tj /JavaScript (\\ endstream \0\u{ffff}\u{202e} 声 🙂";
    let (mut page, mut pdf) = (Drawing::new([300.0, 50.0], Color::hex(0xffffff)), Vec::new());
    page.text([5.0, 25.0], Align::Left, Font::regular(10.0, Color::INK), text);
    write_pdf(&[page], "Report", &mut pdf).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(pdf.starts_with("%PDF") && pdf.trim_end().ends_with("%%EOF") && !pdf.contains("/JavaScript ("));
}

#[test]
fn odd_names_and_labels_stay_text_in_every_result() {
    let labels = ["=cmd|' /c calc'!A1", "</text><script>\"&\u{ffff}", "-", "@"];
    let (desk, mut manifest) = (Desk::new(), "path,speaker,label\n".to_owned());
    for (take, name) in ["=1+1.wav", "...wav", "..wav", "@x, 'y'.wav"].into_iter().enumerate() {
        desk.record(name, &spoken(take, 120.0));
        manifest += &format!("\"{name}\",+A-{},\"{}\"\n", take / 2, labels[take].replace('"', "\"\""));
    }
    desk.write("takes.csv", manifest);
    desk.run("train vowel takes.csv --grid 6x6 --out own.vmap").unwrap();
    desk.run("classify takes.csv --map own.vmap --out heard.csv").unwrap();
    assert_eq!(desk.column("heard.csv", "predicted"), [&format!("'{}", labels[0]), labels[1], "-", "@"]);
    assert_eq!(desk.column("heard.csv", "path"), ["'=1+1.wav", "...wav", "..wav", "'@x, 'y'.wav"]);
    assert_eq!(desk.run("classify heard.csv --map own.vmap").unwrap().out, desk.read("heard.csv"));
    assert_eq!(column(&desk.run("compare takes.csv --map own.vmap").unwrap().out, "speaker"), ["'+A-0", "'+A-1"]);

    desk.run("analyze ...wav ..wav --vowel-map own.vmap --out out/deep").unwrap();
    assert_eq!([desk.path("out"), desk.path("out/deep")].map(|own| fs::read_dir(own).unwrap().count()), [1, 6]);
    let tiers = voicemap::formats::textgrid::read(&desk.path("out/deep/...TextGrid")).unwrap();
    assert_eq!(tiers[1].intervals[0].2, labels[1]);

    // A PNG is the SVG parsed, so it can be made only if that is well formed.
    for line in ["plot own.vmap --out a", "evaluate takes.csv --map own.vmap --new-speakers --out a"] {
        ["svg", "png"].iter().for_each(|ending| drop(desk.run(&format!("{line}.{ending}")).unwrap()));
        let svg = desk.read("a.svg");
        assert!(!svg.contains("<script") && svg.to_lowercase().contains("&lt;/text"), "{line}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let desk = with_inputs();
    for line in ["classify pumps.svg --map table.svg", "inspect emotion", "corpus list", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn every_shell_s_completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Desk::new().run(&format!("completions {shell}")).unwrap().out;
        assert!(["voicemap", "classify", "emotion-map"].iter().all(|word| script.contains(word)), "{shell}");
    }
}
