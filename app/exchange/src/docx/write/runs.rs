//! Text as Word's runs.

use mindle_document::Style;

use super::package::Package;
use crate::pieces::{Link, xml_escaped};

/// In the order that Word's schema wants.
const PROPERTIES: [(Style, &str); 8] = [
    (Style::BOLD, "<w:b/>"),
    (Style::ITALIC.union(Style::IMAGE), "<w:i/>"),
    (Style::STRUCK, "<w:strike/>"),
    (Style::HIDDEN.union(Style::IMAGE), r#"<w:color w:val="6B6B70"/>"#),
    (HIGHLIGHTED, r#"<w:highlight w:val="yellow"/>"#),
    (Style::UNDERLINED, r#"<w:u w:val="single"/>"#),
    (Style::SUPERSCRIPT, r#"<w:vertAlign w:val="superscript"/>"#),
    (Style::SUBSCRIPT, r#"<w:vertAlign w:val="subscript"/>"#),
];

/// No style of a document's own has this bit.
pub const HIGHLIGHTED: Style = Style::from_bits_retain(1 << 15);

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub style: Style,
    pub is_link: bool,
    pub is_deleted: bool,
}

pub fn run(text: &str, Look { mut style, is_link, is_deleted }: Look) -> String {
    let mut xml = "<w:r><w:rPr>".to_owned();
    if is_link {
        xml += r#"<w:rStyle w:val="Hyperlink"/>"#;
    } else if style.intersects(Style::CODE | Style::KEY) {
        xml += r#"<w:rStyle w:val="VerbatimChar"/>"#;
    }
    if style.contains(Style::SUPERSCRIPT) {
        style.remove(Style::SUBSCRIPT);
    }
    xml.extend(PROPERTIES.iter().filter(|(own, _)| style.intersects(*own)).map(|(_, property)| *property));
    let tag = if is_deleted { "w:delText" } else { "w:t" };
    let open = format!(r#"<{tag} xml:space="preserve">"#);
    let close = format!("</{tag}>");
    let text = xml_escaped(text)
        .replace('\n', &format!("{close}<w:br/>{open}"))
        .replace('\t', &format!("{close}<w:tab/>{open}"));
    format!("{xml}</w:rPr>{open}{text}{close}</w:r>")
}

pub fn linked(xml: String, link: Option<&Link>, package: &mut Package) -> String {
    match link {
        Some(Link::Outside(url)) => format!(r#"<w:hyperlink r:id="{}">{xml}</w:hyperlink>"#, package.link(url)),
        Some(Link::Block(block)) => format!(r#"<w:hyperlink w:anchor="_b{block}">{xml}</w:hyperlink>"#),
        None => xml,
    }
}
