use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use super::*;

fn palette() -> Palette {
    let [page, text, line, node, group] = ["#ffffff", "#000000", "#888888", "#eeeeee", "#dddddd"].map(str::to_owned);
    Palette { is_dark: false, page, text, line, node, group, series: Vec::new(), inks: vec!["#0000ff".to_owned()] }
}

/// How many pixels are nearly black and opaque.
fn ink(picture: &Picture) -> usize {
    let pixels = picture.pixels(2 * picture.size[0] as u32, 4096).unwrap();
    pixels.rgba.chunks(4).filter(|pixel| pixel[3] > 200 && pixel[0] < 60).count()
}

#[test]
fn each_image_format_is_measured_and_scaled() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP] {
        let mut bytes = Cursor::new(Vec::new());
        RgbImage::from_pixel(40, 20, Rgb([250, 0, 0])).write_to(&mut bytes, format).unwrap();

        let picture = Picture::from_bytes(bytes.into_inner()).unwrap();

        let pixels = picture.pixels(10, 4096).unwrap();
        assert_eq!(
            (picture.size, pixels.size, picture.pixels(400, 4096).unwrap().size),
            ([40.0, 20.0], [10, 5], [40, 20])
        );
        assert!(pixels.rgba[0] > 240 && pixels.rgba[1] < 10, "{format:?}");
    }
}

#[test]
fn an_svg_shows_its_text_and_cannot_read_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let private = folder.path().join("private.png");
    RgbImage::new(50, 20).save(&private).unwrap();
    let svg = |body: &str| {
        let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='50' height='20'>{body}</svg>");
        Picture::from_bytes(svg.into()).unwrap()
    };

    assert!(ink(&svg("<text y='15' font-family='Unheard Of, sans-serif'>Hello</text>")) > 50);
    assert_eq!(ink(&svg(&format!("<image href='{}' width='50' height='20'/>", private.display()))), 0);
}

#[test]
fn what_is_not_an_image_says_so() {
    assert!(Picture::from_bytes(b"hello".into()).err().unwrap().contains("not a PNG"));
}

#[test]
fn math_hangs_below_its_baseline_and_bad_math_gives_its_reason() {
    let math = |tex| Picture::from_math(tex, false, 20.0, "#000000");
    let flat = math("x").unwrap();
    let fraction = math(r"\frac{a}{b}").unwrap();

    assert!(fraction.depth > flat.depth + 4.0 && ink(&flat) > 20);
    assert!(math(r"\nonsense{x}").err().unwrap().contains("nonsense"));
}

#[test]
fn a_diagram_is_drawn_with_its_labels_and_a_bad_one_gives_its_reason() {
    let diagram =
        Picture::from_mermaid("flowchart LR\n  A[Read] --> B[Answer]", &palette(), &Cancel::default()).unwrap();

    assert!(diagram.size[0] > 2.0 * diagram.size[1] && ink(&diagram) > 200);
    assert!(
        !Picture::from_mermaid("flowchart LR\n  A[Read --> ", &palette(), &Cancel::default()).err().unwrap().is_empty()
    );
}

#[test]
fn code_is_sorted_into_tokens_under_the_names_that_people_use() {
    let sorted = |language, code: &'static str| -> Vec<_> {
        tokens(language, code, &Cancel::default()).into_iter().map(|(range, token)| (&code[range], token)).collect()
    };

    assert_eq!(sorted("jsonc", "[1,\n\"é\"]"), [("1", Token::Constant), ("\"é\"", Token::String)]);
    assert_eq!(sorted("diff", "-a\n+b"), [("-a", Token::Deleted), ("+b", Token::Inserted)]);
    assert_eq!(sorted("unheard-of", "fn a() {}"), []);
}

fn label<'a>(tree: &'a resvg::usvg::Tree, words: &str) -> &'a resvg::usvg::Text {
    let has_words = |label: &&resvg::usvg::Text| label.chunks().iter().any(|chunk| chunk.text().contains(words));
    labels::labels_in(tree.root()).into_iter().find(has_words).unwrap()
}

#[test]
fn a_label_has_the_room_that_its_letters_take() {
    for source in ["stateDiagram-v2\n  WWWWWWWWWW", "erDiagram\n  WWWWWWWWWW", "classDiagram\n  class WWWWWWWWWW"] {
        let tree = diagram::draw(source, &palette(), &Cancel::default()).unwrap();

        let rect = label(&tree, "WWW").abs_bounding_box();

        assert!(rect.left() > 0.0 && rect.right() < tree.size().width(), "{source}");
    }
}

#[test]
fn a_label_can_be_read_on_the_authors_own_fill() {
    let source = "flowchart LR\n  A[Night] --> B[Day]\n  style A fill:#101030\n  style B fill:#fff3e0";
    for text in ["#222222", "#eeeeee"] {
        let tree = diagram::draw(source, &Palette { text: text.to_owned(), ..palette() }, &Cancel::default()).unwrap();

        let red = |words| match label(&tree, words).chunks()[0].spans()[0].fill().unwrap().paint() {
            resvg::usvg::Paint::Color(color) => color.red,
            _ => panic!("a label has a plain colour"),
        };

        assert!(red("Night") > 200 && red("Day") < 50, "{text}");
    }
}

#[test]
fn an_svg_shows_labels_that_are_html() {
    let label =
        "<foreignObject width='90' height='20'><div xmlns='http://www.w3.org/1999/xhtml'>Billing</div></foreignObject>";
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='90' height='20'>{label}</svg>");

    assert!(ink(&Picture::from_bytes(svg.replace('\'', "\"").into()).unwrap()) > 50);
}

#[test]
fn an_address_in_a_label_and_a_class_on_one_line_are_drawn() {
    for source in ["flowchart LR\n  A[mail a@b] -->|to @team| B", "classDiagram\n  class A { +run() }"] {
        assert!(ink(&Picture::from_mermaid(source, &palette(), &Cancel::default()).unwrap()) > 100, "{source}");
    }
}

#[test]
fn a_drawing_needs_a_light_ground_only_if_its_outlines_are_dark_and_it_has_none() {
    let needs_ground = |shapes: &str| {
        let svg = format!("<svg xmlns='http://www.w3.org/2000/svg' width='200' height='60'>{shapes}</svg>");
        Picture::from_bytes(svg.into_bytes()).unwrap().pixels(400, 4096).unwrap().is_dark_ink()
    };
    let label = |ink| format!("<text x='10' y='40' font-size='20' fill='{ink}'>Gateway</text>");

    assert!(needs_ground(&label("#222")));
    assert!(!needs_ground(&label("#eee")));
    assert!(!needs_ground(&format!("<rect width='200' height='60' rx='4' fill='#111'/>{}", label("#eee"))));
}

#[test]
fn work_that_is_cancelled_makes_nothing() {
    let cancel = Cancel::default();
    cancel.cancel();

    assert!(Picture::from_mermaid("flowchart LR\n  A --> B", &palette(), &cancel).is_err());
    assert_eq!(tokens("rust", "let x = 1;", &cancel), []);
}

#[test]
fn code_is_coloured_by_the_names_that_tools_give_it_and_after_a_very_long_line() {
    use mindle_document::Form;
    let long = format!("x = '{}'\n# note\n", "a".repeat(3000));
    for name in [
        "Procfile",
        "Jenkinsfile",
        "CODEOWNERS",
        "Dockerfile.dev",
        "CMakeLists.txt",
        "run.ps1",
        "Vagrantfile",
        "long.py",
    ] {
        let Form::Code { language } = Form::of(name.as_ref(), b"") else { panic!("{name} is code") };
        let code = match name {
            "Jenkinsfile" => "// note\n",
            "long.py" => &long,
            _ => "# note\n",
        };

        let tokens = crate::tokens(&language, code, &crate::Cancel::default());

        assert_eq!(
            tokens.last().map(|(range, token)| (code[range.clone()].contains("note"), *token)),
            Some((true, crate::Token::Comment)),
            "{name}"
        );
    }
}
