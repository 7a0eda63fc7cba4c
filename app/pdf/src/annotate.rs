//! A copy of a PDF with highlights and comments of its own kind. Each has an appearance, or some viewers draw nothing.

use std::collections::HashSet;

use chrono::{DateTime, Utc};
use hayro::kurbo::{Affine, Point, Rect};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary, text_string};

use crate::area::Area;
use crate::comments::{Comment, is_remark};
use crate::{Error, Pdf, objects};

/// The subject of a comment that is on no passage.
pub(crate) const ON_DOCUMENT: &str = "On the whole document";
/// Between the name of a highlight and a page's number, in the name of its part on that page.
pub(crate) const CONTINUED: &str = " continued on page ";
const PRINTED: i64 = 4;
const HIDDEN: i64 = 2;
const SIGN_SIDE: f32 = 16.0;

pub enum Shape {
    /// The lines of a passage, on each of its pages.
    Passage(Vec<(usize, Vec<Area>)>),
    Region(usize, Area),
    Document,
}

pub struct Markup {
    pub shape: Shape,
    pub color: [u8; 3],
    /// Never empty.
    pub comments: Vec<Comment>,
    pub is_resolved: bool,
    /// The comments answer the one of [`Pdf::threads`] with this index.
    pub continues: Option<usize>,
}

/// Which of the markup that a PDF came with is not in its copy.
pub enum LeftOut {
    All,
    /// By their indices in [`Pdf::threads`].
    Threads(Vec<usize>),
}

struct Annotator {
    file: Document,
    /// Each with the way from its shown points to its own coordinates.
    pages: Vec<(ObjectId, Affine)>,
    signs: u16,
}

pub fn annotated(pdf: &Pdf, markups: &[Markup], left_out: &LeftOut) -> Result<Vec<u8>, Error> {
    let file = Document::load_mem(pdf.bytes()).map_err(|_| Error::NotCopied)?;
    if file.was_encrypted() || file.is_encrypted() {
        return Err(Error::Restricted);
    }
    let ids = file.get_pages();
    if ids.len() != pdf.pages().len() {
        return Err(Error::NotCopied);
    }
    let ways = pdf.file.pages().iter().map(|page| objects::to_shown(page).inverse());
    let mut annotator = Annotator { file, pages: ids.into_values().zip(ways).collect(), signs: 0 };
    let threads = pdf.threads();
    match left_out {
        LeftOut::All => annotator.remove(|_, kind| is_remark(kind) || kind == "Popup"),
        LeftOut::Threads(indices) if indices.is_empty() => {}
        LeftOut::Threads(indices) => {
            let objects = indices.iter().filter_map(|&index| threads.get(index)).flat_map(|thread| &thread.objects);
            let objects: HashSet<_> = objects.map(|id| (id.obj_number, id.gen_number as u16)).collect();
            annotator.remove(|id, _| id.is_some_and(|id| objects.contains(&id)));
        }
    }
    for markup in markups {
        let added = match markup.continues.and_then(|index| threads.get(index)?.root) {
            Some((page, root)) => {
                annotator.add_replies(page, (root.obj_number, root.gen_number as u16), &markup.comments, markup)
            }
            None => annotator.add_thread(markup),
        };
        added.map_err(|_| Error::NotCopied)?;
    }
    let mut bytes = Vec::new();
    annotator.file.save_to(&mut bytes).map_err(|_| Error::NotCopied)?;
    Ok(bytes)
}

impl Annotator {
    /// `is_unwanted` is given an annotation's id, or a pop-up's parent's, and its kind. Their words leave the file too.
    fn remove(&mut self, is_unwanted: impl Fn(Option<ObjectId>, &str) -> bool) {
        let mut removed = Vec::new();
        for &(page, _) in &self.pages {
            let file = &self.file;
            let Ok(list) = file.get_dictionary(page).and_then(|page| page.get_deref(b"Annots", file)?.as_array())
            else {
                continue;
            };
            let (gone, kept): (Vec<_>, Vec<_>) = list.iter().cloned().partition(|entry| {
                let Ok((id, Object::Dictionary(annotation))) = file.dereference(entry) else { return false };
                let kind =
                    String::from_utf8_lossy(annotation.get(b"Subtype").and_then(Object::as_name).unwrap_or_default());
                let parent = annotation.get(b"Parent").and_then(Object::as_reference).ok().filter(|_| kind == "Popup");
                is_unwanted(parent.or(id), &kind)
            });
            removed.extend(gone.iter().filter_map(|entry| entry.as_reference().ok()));
            if let Ok(page) = self.file.get_dictionary_mut(page) {
                page.set("Annots", kept);
            }
        }
        // A tagged PDF refers to them from its structure too.
        for id in removed {
            self.file.objects.remove(&id);
        }
        self.file.prune_objects();
    }

    fn add_thread(&mut self, markup: &Markup) -> lopdf::Result<()> {
        let mut parts = Vec::new();
        match &markup.shape {
            Shape::Passage(pages) if !pages.is_empty() => {
                parts.extend(pages.iter().map(|(page, lines)| (*page, self.shape("Highlight", *page, lines, markup))));
            }
            Shape::Region(page, area) => parts.push((*page, self.shape("Square", *page, &[*area], markup))),
            _ => {
                let corner = [f32::from(self.signs % 24), f32::from(self.signs / 24)]
                    .map(|place| 24.0 + place * (SIGN_SIDE + 6.0));
                self.signs = (self.signs + 1) % 720;
                let area = [corner[0], corner[1], corner[0] + SIGN_SIDE, corner[1] + SIGN_SIDE];
                let mut sign = self.shape("Text", 0, &[area], markup);
                sign.set("Subj", text_string(ON_DOCUMENT));
                parts.push((0, sign));
            }
        }
        let (page, mut first) = parts.remove(0);
        describe(&mut first, &markup.comments[0]);
        let root = self.attach(page, first)?;
        // An annotation may refer only to one on its own page, so the names tie these to the first.
        for (page, mut part) in parts {
            let Comment { name, author, at, .. } = &markup.comments[0];
            let name = format!("{name}{CONTINUED}{}", page + 1);
            describe(&mut part, &Comment { name, author: author.clone(), at: *at, text: String::new() });
            self.attach(page, part)?;
        }
        self.add_replies(page, root, &markup.comments[1..], markup)
    }

    fn add_replies(&mut self, page: usize, root: ObjectId, replies: &[Comment], markup: &Markup) -> lopdf::Result<()> {
        let rect = self.file.get_dictionary(root)?.get(b"Rect")?.clone();
        // A viewer that knows no threads would put an icon over the words for each reply.
        let nothing = dictionary! {"Type" => "XObject", "Subtype" => "Form", "BBox" => rect.clone()};
        let nothing = self.file.add_object(Stream::new(nothing, Vec::new()));
        let reply =
            dictionary! {"Subtype" => "Text", "IRT" => root, "Rect" => rect, "AP" => dictionary! {"N" => nothing}};
        for comment in replies {
            let mut reply = reply.clone();
            describe(&mut reply, comment);
            self.attach(page, reply)?;
        }
        if markup.is_resolved {
            let mut state = reply;
            state.extend(&dictionary! {"State" => text_string("Completed"), "StateModel" => text_string("Review"), "F" => HIDDEN});
            self.attach(page, state)?;
        }
        Ok(())
    }

    fn shape(&mut self, kind: &str, page: usize, areas: &[Area], markup: &Markup) -> Dictionary {
        let color = markup.color.map(|channel| f32::from(channel) / 255.0);
        let [red, green, blue] = color;
        let mut drawing = format!("/Ink gs {red} {green} {blue} rg {red} {green} {blue} RG 2 w\n");
        let mut corners = Vec::new();
        let mut bounds = None::<Rect>;
        for &[left, top, right, bottom] in areas {
            let points = [(left, top), (right, top), (left, bottom), (right, bottom)];
            let points = points.map(|(x, y)| self.pages[page].1 * Point::new(x.into(), y.into()));
            corners.extend(points.iter().flat_map(|point| [point.x as f32, point.y as f32]));
            let rect = Rect::from_points(points[0], points[3]);
            drawing += &format!("{:.2} {:.2} {:.2} {:.2} re\n", rect.x0, rect.y0, rect.width(), rect.height());
            bounds = Some(bounds.map_or(rect, |bounds| bounds.union(rect)));
        }
        drawing += if kind == "Square" { "S" } else { "f" };
        let bounds = bounds.unwrap_or_default().inflate(1.0, 1.0);
        let rect = numbers([bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|side| side as f32));
        let resources = dictionary! {"ExtGState" => dictionary! {"Ink" => dictionary! {"BM" => "Multiply"}}};
        let form =
            dictionary! {"Type" => "XObject", "Subtype" => "Form", "BBox" => rect.clone(), "Resources" => resources};
        let appearance = dictionary! {"N" => self.file.add_object(Stream::new(form, drawing.into_bytes()))};
        let mut shape =
            dictionary! {"Subtype" => kind, "Rect" => rect, "C" => numbers(color), "F" => PRINTED, "AP" => appearance};
        if kind == "Highlight" {
            shape.set("QuadPoints", numbers(corners));
        }
        shape
    }

    fn attach(&mut self, page: usize, mut annotation: Dictionary) -> lopdf::Result<ObjectId> {
        let page = self.pages[page].0;
        annotation.extend(&dictionary! {"Type" => "Annot", "P" => page});
        let id = self.file.add_object(annotation);
        // The list may be an object of its own, which other pages share.
        let known = self.file.get_dictionary(page)?.get_deref(b"Annots", &self.file).and_then(Object::as_array);
        let mut list = known.cloned().unwrap_or_default();
        list.push(id.into());
        self.file.get_dictionary_mut(page)?.set("Annots", list);
        Ok(id)
    }
}

fn describe(annotation: &mut Dictionary, comment: &Comment) {
    annotation.set("NM", text_string(&comment.name));
    annotation.set("T", text_string(&comment.author));
    annotation.set("Contents", text_string(&comment.text));
    for key in ["CreationDate", "M"] {
        let written = |at: DateTime<Utc>| text_string(&at.format("D:%Y%m%d%H%M%SZ").to_string());
        annotation.set(key, comment.at.map_or(Object::Null, written));
    }
}

fn numbers(values: impl IntoIterator<Item = f32>) -> Object {
    values.into_iter().map(Object::from).collect::<Vec<_>>().into()
}
