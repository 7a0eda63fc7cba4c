//! Which way a file fills the model: as Markdown, as one listing, or page by page.

use std::path::Path;

use crate::builder::Builder;
use crate::decode::Decoded;
use crate::document::Document;

const MARKDOWN_EXTENSIONS: [&str; 10] = ["md", "markdown", "mdown", "mdwn", "mkd", "mkdn", "mdx", "mdc", "qmd", "rmd"];
const PICTURE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];
/// Any other word without an extension is taken for code, which hides none of its characters.
const PROSE_NAMES: [&str; 16] = [
    "readme",
    "todo",
    "notes",
    "note",
    "plan",
    "ideas",
    "draft",
    "spec",
    "design",
    "roadmap",
    "changelog",
    "changes",
    "history",
    "news",
    "contributing",
    "faq",
];
/// Their language is in their name, whatever comes after it.
const TELLING_NAMES: [&str; 6] = ["dockerfile", "containerfile", "makefile", "jenkinsfile", "procfile", "cmakelists"];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Markdown,
    /// Source code or plain text.
    Code {
        language: String,
    },
    Pages,
}

pub fn is_markdown_extension(extension: &str) -> bool {
    MARKDOWN_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// One that is made of pixels. It is shown as a page.
pub fn is_picture(path: &Path) -> bool {
    path.extension().is_some_and(|own| PICTURE_EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

impl Form {
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // The end of `Notes 2.1` or `v3. Draft` is no extension.
        let is_extension = |end: &&str| end.starts_with(char::is_alphabetic) && !end.contains(' ');
        // `Dockerfile.dev` is one, and `dockerfile.go` is not.
        let is_capitalised = path.file_name().is_some_and(|own| own.as_encoded_bytes()[0].is_ascii_uppercase());
        let code = |language: &str| Self::Code { language: language.to_owned() };
        match name.rsplit_once('.').map(|(_, end)| end).filter(is_extension) {
            Some(extension) if is_markdown_extension(extension) => Self::Markdown,
            extension if extension == Some("pdf") || bytes.starts_with(b"%PDF-") || is_picture(path) => Self::Pages,
            _ if let Some(stem) =
                name.split('.').next().filter(|stem| is_capitalised && TELLING_NAMES.contains(stem)) =>
            {
                code(stem)
            }
            Some(extension) => code(extension),
            None if let Some(program) = interpreter(bytes) => code(program),
            // No program looks for a name with a space in it.
            None if name.contains(' ') || PROSE_NAMES.contains(&name.as_str()) => Self::Markdown,
            None => code(&name),
        }
    }
}

/// The program that a `#!` line names.
fn interpreter(bytes: &[u8]) -> Option<&str> {
    let line = str::from_utf8(bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?).ok()?;
    let mut programs = line.split_whitespace().filter_map(|word| word.rsplit('/').next());
    programs.find(|program| *program != "env" && !program.starts_with('-'))
}

impl Document {
    pub fn from_decoded(form: Form, decoded: Decoded<'_>) -> Self {
        let mut document = Self::from_text(form, decoded.text.into_owned());
        document.is_lossy = decoded.is_lossy;
        document
    }

    /// Another version of this document, from what [`Document::source`] gave for it.
    pub fn with_source(&self, source: String) -> Self {
        Self::from_text(self.form.clone(), source)
    }

    fn from_text(form: Form, source: String) -> Self {
        let mut document = match &form {
            Form::Markdown => return Self::from_markdown(source),
            Form::Pages => return Self::from_pages(source),
            Form::Code { .. } if source.is_empty() => Self::default(),
            Form::Code { language } => {
                let mut out = Builder::new(&source);
                out.open_listing(language);
                out.code(&source, 0..source.len());
                out.finish()
            }
        };
        document.source = source;
        document.form = form;
        document
    }
}
