use crate::common::*;

#[test]
fn each_figure_shows_what_the_map_holds() {
    let desk = Desk::new();
    desk.write("pumps.csv", pumps(0..45).replace("worn", "<w&n>"));
    desk.write("new.csv", pumps(90..97));
    desk.run("train table pumps.csv --algorithm online --epochs 3 --grid 4x4 --out a.vmap").unwrap();
    let svg = |options: &str| {
        desk.run(&format!("plot {options} --out a.svg")).unwrap();
        desk.read("a.svg")
    };
    for (options, texts) in [
        ("a.vmap", &["U-matrix: a", "4 × 4 units, 45 rows", "&lt;w&amp;n&gt;"][..]),
        ("a.vmap --kind planes", &["flow", "heat", "valve=open", "noise"]),
        ("a.vmap --kind surfaces --dark", &["idle", "running"]),
        ("a.vmap --kind curves", &["Learning rate", "Radius, in units", "Weight change", "Topographic error"]),
        ("a.vmap --kind trajectory --data pumps.csv", &["No new state"]),
        ("five-vowels --kind hits", &["a", "u"]),
    ] {
        let svg = svg(options);
        assert!(texts.iter().all(|text| svg.contains(&format!(">{text}</text>"))) && !svg.contains("NaN"), "{options}");
    }
    // A hexagon for each of 16 units, and one between each of 33 pairs of neighbours; then the key's nine.
    let distances = svg("a.vmap");
    assert_eq!(distances.matches("<polygon").count(), 16 + 33 + 9);
    let counts = distances.split(">(").skip(1).map(|rest| rest.split(')').next().unwrap().parse::<usize>().unwrap());
    assert_eq!(counts.sum::<usize>(), 45);
    assert_eq!(svg("a.vmap --kind planes --only Valve,heat").matches("<polygon").count(), 4 * 16);
    assert!(svg("a.vmap --kind hits --only idle --data new.csv").contains(">3 rows, up to"));

    desk.run("plot a.vmap --out a.png").unwrap();
    assert!(std::fs::read(desk.path("a.png")).unwrap().starts_with(b"\x89PNG"));
    desk.run("plot a.vmap --out a.gif").unwrap();
    let (mut decoder, mut frames) =
        (gif::Decoder::new(std::fs::File::open(desk.path("a.gif")).unwrap()).unwrap(), Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        frames.push(frame.buffer.to_vec());
    }
    assert!(frames.len() == 4 && frames[0] != frames[3]);

    desk.refuses("plot a.vmap --kind planes --only colour --out a.svg", "no panel called \"colour\"");
    desk.refuses("plot a.vmap --kind trajectory --out a.svg", "--data");
    desk.refuses("plot a.vmap --out a.jpg", "must end in .svg, .png or .gif");
    desk.refuses("plot emotion --kind curves --out a.svg", "this is a voice map");
}
