//! What a file's bytes read as.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use mindle_document::{Decoded, Document, Form, VersionId, decode};
use mindle_files::{open_regular, read_at_most};
use mindle_pdf::Pdf;
use mindle_sources::MAX_DOCUMENT_BYTES;

use crate::error::Error;

const PAGES_READ_AT_ONCE: usize = 60;
const BYTES_READ_AT_ONCE: u64 = 3 << 20;
/// Many screens.
const START_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub struct Text {
    pub document: Arc<Document>,
    pub pdf: Option<Arc<Pdf>>,
}

impl Text {
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let form = Form::of(path, &bytes);
        if form == Form::Pages {
            return Self::of_pdf(path, bytes);
        }
        let decoded = decoded(path, &bytes)?.into_owned();
        drop(bytes);
        Ok(Self::of_decoded(form, decoded))
    }

    /// The start of a text so long that it takes a while to parse and to place notes in.
    pub fn start_of(path: &Path) -> Option<Self> {
        let file = open_regular(path).ok()?;
        let mut bytes = Vec::new();
        if !(BYTES_READ_AT_ONCE..=MAX_DOCUMENT_BYTES).contains(&file.metadata().ok()?.len()) {
            return None;
        }
        file.take(START_BYTES).read_to_end(&mut bytes).ok()?;
        let form = Some(Form::of(path, &bytes)).filter(|form| *form != Form::Pages)?;
        Some(Self::of_decoded(form, decode(&bytes)?))
    }

    /// The pages of a PDF so long that its text takes a while to read, with a sign in place of each one's words.
    pub fn pages_of(path: &Path) -> Option<Self> {
        if Form::of(path, &[]) != Form::Pages || mindle_document::is_picture(path) {
            return None;
        }
        let bytes = read_at_most(&open_regular(path).ok()?, MAX_DOCUMENT_BYTES).ok()?;
        let pdf = Pdf::open(bytes).ok().filter(|pdf| pdf.pages().len() > PAGES_READ_AT_ONCE)?;
        let document = Document::from_page_texts(&vec!["…".to_owned(); pdf.pages().len()]);
        Some(Self { document: Arc::new(document), pdf: Some(Arc::new(pdf)) })
    }

    pub(crate) fn blank(path: &Path) -> Self {
        let form = match Form::of(path, &[]) {
            Form::Pages => Form::Code { language: String::new() },
            form => form,
        };
        Self::of_decoded(form, Decoded { text: "".into(), is_lossy: false })
    }

    /// What `bytes` read as, or `None` if that is this text again.
    pub(crate) fn unless_same(&self, path: &Path, bytes: Vec<u8>) -> Result<Option<Self>, Error> {
        let form = Form::of(path, &bytes);
        if form == Form::Pages {
            if self.pdf.as_ref().is_some_and(|pdf| pdf.own_bytes() == bytes) {
                return Ok(None);
            }
            return Self::of_pdf(path, bytes).map(Some);
        }
        let decoded = decoded(path, &bytes)?;
        let known = &self.document;
        if form == *known.form() && decoded.is_lossy == known.is_lossy() && decoded.text == known.source() {
            return Ok(None);
        }
        let decoded = decoded.into_owned();
        drop(bytes);
        Ok(Some(Self::of_decoded(form, decoded)))
    }

    /// Tells apart any two texts that are shown differently, so for a PDF it covers the pictures too.
    pub fn version(&self) -> VersionId {
        match &self.pdf {
            Some(pdf) => VersionId::of(pdf.own_bytes()),
            None => self.document.version(),
        }
    }

    fn of_decoded(form: Form, decoded: Decoded<'_>) -> Self {
        Self { document: Arc::new(Document::from_decoded(form, decoded)), pdf: None }
    }

    pub fn of_pdf(path: &Path, bytes: Vec<u8>) -> Result<Self, Error> {
        let pdf = if mindle_document::is_picture(path) { Pdf::of_picture(bytes) } else { Pdf::read(bytes) };
        let pdf = pdf.map_err(|cause| Error::Pdf { path: path.to_owned(), cause })?;
        // A note needs words to hang on, and an agent needs to know why there are no others.
        let pages = pdf.pages().iter().enumerate().map(|(index, page)| match page.text.as_str() {
            _ if pdf.is_picture() => {
                format!("[A picture of {} by {} pixels: {:08x}]", page.size[0], page.size[1], pdf.fingerprint(index))
            }
            "" => format!("[A scan, a picture or a blank page, with no text: {:08x}]", pdf.fingerprint(index)),
            text => text.to_owned(),
        });
        let document = Document::from_page_texts(&pages.collect::<Vec<_>>());
        Ok(Self { document: Arc::new(document), pdf: Some(Arc::new(pdf)) })
    }
}

fn decoded<'a>(path: &Path, bytes: &'a [u8]) -> Result<Decoded<'a>, Error> {
    decode(bytes).ok_or_else(|| Error::Binary { path: path.to_owned() })
}
