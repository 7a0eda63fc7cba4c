//! A picture as a document, and opening any file in its own program.

use std::os::unix::fs::PermissionsExt;

use mindle_sidecar::Extras;

use super::sets::Project;
use super::*;

fn png(grey: u8) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(800, 400, [grey, 0, 0].into()).write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn a_region_of_a_picture_takes_a_note_in_its_tab_and_in_a_set() {
    let mut reader = Project::with(&[]).saving("shot.png", png(200)).review();
    let path = reader.path.join("shot.png");
    for place in ["set", "tab"] {
        let paper = reader.body().papers().next().unwrap().rect;
        reader.harness.run_steps(30);
        reader.button(paper.lerp_inside([0.25, 0.25]), true);
        reader.button(paper.lerp_inside([0.5, 0.75]), false);
        reader.settle();
        reader.send_note(place);
        open_in(&reader.session, &path);
        reader.take_in_the_page();
    }

    let view = reader.session.read(&path, Access::Person).unwrap();
    assert_eq!(view.sidecar.annotations.len(), 2);
    for region in view.sidecar.annotations.iter().map(|note| note.unknown.region().unwrap()) {
        assert!(
            region.rect.iter().zip([200, 100, 400, 300]).all(|(own, wanted)| own.abs_diff(wanted) <= 2),
            "{region:?}"
        );
        assert_eq!(image::open(region.picture.unwrap()).unwrap().into_rgb8().get_pixel(9, 9).0, [200, 0, 0]);
    }
}

#[test]
fn a_file_opens_in_its_own_program_unless_that_would_run_it() {
    for (name, text, mode, is_opened) in [
        ("a.csv", "1,2\n", 0o644, true),
        ("a.csv", "1,2\n", 0o755, false),
        ("a.command", "ls\n", 0o644, false),
        ("a.txt", "#!/bin/sh\n", 0o644, false),
    ] {
        let mut reader = Reader::open_named(name, text, Some("reader"));
        std::fs::set_permissions(&reader.path, std::fs::Permissions::from_mode(mode)).unwrap();

        reader.command("Open in Default App");

        reader.until(|reader| {
            reader.shows("Nothing reveals") || reader.desktop.asked.lock().iter().any(|own| own.starts_with("open"))
        });
        assert_eq!(reader.shows("Nothing reveals"), !is_opened, "{name}");
    }
}
