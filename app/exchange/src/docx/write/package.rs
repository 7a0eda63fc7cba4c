//! The parts of a Word file, and what they refer to.

use std::collections::HashMap;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::numbering::Numbering;
use crate::figures::Figure;
use crate::pieces::xml_escaped;
use crate::print::Paper;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const NAMESPACES: &str = concat!(
    r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" "#,
    r#"xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" "#,
    r#"xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" "#,
    r#"xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" "#,
    r#"xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture" "#,
    r#"xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" "#,
    r#"xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" "#,
    r#"xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml" mc:Ignorable="w14 w15""#,
);
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const WORD_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml";
/// Without the mode, Word opens the file as one of 2007, which has no threads.
const SETTINGS: &str = r#"<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;
const SEPARATORS: &str = r#"<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote><w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>"#;
const EMU_A_PIXEL: f32 = 9525.0;

#[derive(Default)]
pub struct Package {
    figures: HashMap<usize, Figure>,
    links: HashMap<String, usize>,
    pub numbering: Numbering,
    pub footnotes: String,
    /// For drawings, bookmarks and tracked changes.
    last_id: usize,
}

impl Package {
    pub fn new(figures: HashMap<usize, Figure>) -> Self {
        Self { figures, ..Self::default() }
    }

    pub fn next_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    /// The id that a hyperlink names.
    pub fn link(&mut self, url: &str) -> String {
        let count = self.links.len();
        format!("link{}", self.links.entry(url.replace(' ', "%20")).or_insert(count))
    }

    /// A run with the figure whose text starts there, if there is one.
    pub fn drawing(&mut self, start: usize, description: &str) -> Option<String> {
        let figure = self.figures.get(&start)?;
        let [width, height] = figure.size.map(|side| (side * EMU_A_PIXEL).max(1.0) as u64);
        let lowered = (figure.depth * 1.5).round() as i32;
        let id = self.next_id();
        let description = xml_escaped(description).replace('\n', "&#10;");
        Some(format!(
            r#"<w:r><w:rPr><w:position w:val="{}"/></w:rPr><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent cx="{width}" cy="{height}"/><wp:docPr id="{id}" name="Picture {id}" descr="{description}"/><a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic><pic:nvPicPr><pic:cNvPr id="{id}" name="{start}.png"/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="figure{start}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext cx="{width}" cy="{height}"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"#,
            -lowered
        ))
    }

    pub fn zip(
        &self,
        body: &str,
        comments: &str,
        states: &str,
        title: &str,
        paper: Paper,
    ) -> zip::result::ZipResult<Vec<u8>> {
        let [width, height] = if paper == Paper::A4 { [11906, 16838] } else { [12240, 15840] };
        let page = format!(
            r#"<w:sectPr><w:pgSz w:w="{width}" w:h="{height}"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>"#
        );
        let parts = [
            ("document", "w:document", format!("<w:body>{body}{page}</w:body>")),
            ("styles", "w:styles", include_str!("styles.xml").to_owned()),
            ("settings", "w:settings", SETTINGS.to_owned()),
            ("numbering", "w:numbering", self.numbering.xml()),
            ("footnotes", "w:footnotes", format!("{SEPARATORS}{}", self.footnotes)),
            ("comments", "w:comments", comments.to_owned()),
            ("commentsExtended", "w15:commentsEx", states.to_owned()),
        ];
        let mut types = String::new();
        let mut related = String::new();
        let mut files = Vec::new();
        for (name, root, content) in parts {
            let kind = if name == "document" { "document.main" } else { name };
            types += &format!(r#"<Override PartName="/word/{name}.xml" ContentType="{WORD_TYPE}.{kind}+xml"/>"#);
            let family =
                if root.starts_with("w15") { "http://schemas.microsoft.com/office/2011/relationships" } else { OFFICE };
            if name != "document" {
                related += &format!(r#"<Relationship Id="{name}" Type="{family}/{name}" Target="{name}.xml"/>"#);
            }
            files.push((format!("word/{name}.xml"), format!("<{root} {NAMESPACES}>{content}</{root}>")));
        }
        let relationships =
            |list: &str| format!(r#"<Relationships xmlns="{PACKAGE}/relationships">{list}</Relationships>"#);
        // Any of the three texts may have a link or a picture.
        let outward = self.outward_relationships();
        files.push(("word/_rels/document.xml.rels".into(), relationships(&(related + &outward))));
        files.extend(
            ["footnotes", "comments"].map(|name| (format!("word/_rels/{name}.xml.rels"), relationships(&outward))),
        );
        let top = format!(
            r#"<Relationship Id="document" Type="{OFFICE}/officeDocument" Target="word/document.xml"/><Relationship Id="core" Type="{PACKAGE}/relationships/metadata/core-properties" Target="docProps/core.xml"/>"#
        );
        let core = format!(
            r#"<cp:coreProperties xmlns:cp="{PACKAGE}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{}</dc:title></cp:coreProperties>"#,
            xml_escaped(title)
        );
        let types = format!(
            r#"<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/><Override PartName="/docProps/core.xml" ContentType="application/vnd.openxmlformats-package.core-properties+xml"/>{types}</Types>"#
        );
        let first = [("[Content_Types].xml", types), ("_rels/.rels", relationships(&top)), ("docProps/core.xml", core)];

        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in first.into_iter().map(|(name, xml)| (name.to_owned(), xml)).chain(files) {
            zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
            zip.write_all((DECLARATION.to_owned() + &xml).as_bytes())?;
        }
        for (start, figure) in &self.figures {
            zip.start_file(
                format!("word/media/{start}.png"),
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )?;
            zip.write_all(&figure.png)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn outward_relationships(&self) -> String {
        let mut list = String::new();
        for (url, id) in &self.links {
            list += &format!(
                r#"<Relationship Id="link{id}" Type="{OFFICE}/hyperlink" Target="{}" TargetMode="External"/>"#,
                xml_escaped(url)
            );
        }
        for start in self.figures.keys() {
            list += &format!(r#"<Relationship Id="figure{start}" Type="{OFFICE}/image" Target="media/{start}.png"/>"#);
        }
        list
    }
}
