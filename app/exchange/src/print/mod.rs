//! A document as a PDF. It is laid out and painted as for the screen, and the shapes go to pages instead.

mod canvas;
mod notes;
mod pagination;
mod paper;
mod typeface;

use std::ops::Range;
use std::sync::Arc;

use egui::{Align2, Context, LayerId, Painter, Pos2, RawInput, Rect, Vec2, pos2};
use krilla::action::LinkAction;
use krilla::annotation::{LinkAnnotation, Target};
use krilla::destination::XyzDestination;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use mindle_document::BlockKind;
use mindle_library::FileView;
use mindle_notes::Note;
use mindle_pdf::{Area, LeftOut, Pdf, Shape, annotated};
use mindle_sources::Origin;
use mindle_typeset::flow::{Flow, Medium, Placed, TextStyle, Typography};
use mindle_typeset::links;
use mindle_typeset::look::{Face, Theme, install_fonts};
use mindle_typeset::media::{Media, Progress};

use self::canvas::Canvas;
use self::pagination::{Pages, Slice};
pub use self::paper::Paper;
use self::paper::SCALE;
use self::typeface::Typefaces;
use crate::markup::markup;

/// The notes are the PDF's own comments, and what was said also follows the document, for paper.
///
/// The images that `media` has fetched from the web are printed. No others are fetched.
pub fn print(
    media: Arc<Media>,
    view: &FileView,
    notes: &[Note<'_>],
    body: Face,
    paper: Paper,
) -> Result<Vec<u8>, String> {
    let column = paper.column();
    let ctx = Context::default();
    let theme = &Theme::LIGHT;
    install_fonts(&ctx);
    // Its letters are only measured.
    ctx.all_styles_mut(|style| style.visuals.text_options.subpixel_binning = false);
    mindle_typeset::text::leave_out_signs(&ctx);
    media.share_with(&ctx);
    let mut typefaces = Typefaces::new(&ctx);

    let style = TextStyle { body, column: column.width(), zoom: 1.0, is_bionic: false };
    let typography = Typography {
        width: column.width(),
        leading: 1.5,
        medium: Medium::Print { height: column.height() - 120.0 },
        ..Typography::of_page(style, theme, view.document.form(), paper.size().x, 2.0)
    };
    let said: Vec<_> = notes.iter().filter(|note| !note.annotation.is_plain_highlight()).copied().collect();
    let mut flows = vec![Flow::new(view.document.clone(), crate::base_of(view), typography)];
    flows.extend(notes::flows(view, &said, typography));
    let passages = notes.iter().map(|note| (note.reading().unwrap_or_default(), Vec::new())).collect();
    let numbers = said.iter().zip(1..).filter_map(|(note, number)| Some((note.reading()?.start, number))).collect();
    let pages = Pages::of(&ctx, &mut flows, column);
    let mut press = Press { ctx, paper, flows, passages, numbers, pages: &pages };

    let mut pdf = krilla::Document::new();
    for number in 0..pages.len() {
        press.print_page(number, &mut pdf, &mut typefaces);
    }
    let title = crate::title_of(view);
    pdf.set_metadata(Metadata::new().title(title).creator("Mindle".to_owned()));
    pdf.set_outline(press.outline());
    let failed = |cause: String| format!("Cannot make a PDF of {:?}: {cause}. Try another font.", view.name());
    let bytes = pdf.finish().map_err(|error| failed(error.to_string()))?;
    if notes.is_empty() {
        return Ok(bytes);
    }
    let mut markups = Vec::new();
    for (&note, (_, pages)) in notes.iter().zip(press.passages) {
        markups.extend(markup(view, note, if pages.is_empty() { Shape::Document } else { Shape::Passage(pages) }));
    }
    Pdf::open(bytes)
        .and_then(|pdf| annotated(&pdf, &markups, &LeftOut::Threads(Vec::new())))
        .map_err(|cause| failed(format!("it {cause}")))
}

/// Text can be laid out only inside a frame. Returns what was painted.
fn in_frame(ctx: &Context, mut work: impl FnMut(&Context)) -> Vec<egui::epaint::ClippedShape> {
    let mut input =
        RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, Vec2::splat(1500.0))), ..RawInput::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(2.0);
    let mut output = ctx.run_ui(input, |ui| work(ui));
    output.textures_delta.clear();
    std::mem::take(&mut output.shapes)
}

type Lines = Vec<(usize, Vec<Area>)>;

struct Press<'a> {
    ctx: Context,
    /// The document's, then those of its notes.
    flows: Vec<Flow>,
    paper: Paper,
    /// Of each note, with the lines that it has been found to have on each page.
    passages: Vec<(Range<usize>, Lines)>,
    /// Where each note's passage starts, and its number.
    numbers: Vec<(usize, usize)>,
    pages: &'a Pages,
}

impl Press<'_> {
    fn print_page(&mut self, number: usize, pdf: &mut krilla::Document, typefaces: &mut Typefaces) {
        let mut pictures = Vec::new();
        let mut links = Vec::new();
        let size = self.paper.size();
        let column = self.paper.column();
        let shapes = in_frame(&self.ctx.clone(), |ctx| {
            let sheet = Painter::new(ctx.clone(), LayerId::background(), Rect::EVERYTHING);
            for slice in self.pages.slices(number) {
                let flow = &mut self.flows[slice.flow];
                let heights = slice.heights();
                let layout = pagination::finished_layout(ctx, flow, slice.block);
                let placed =
                    flow.place(slice.block, layout, pos2(column.right() - flow.typography.width, slice.block_top()));
                let painter = sheet.with_clip_rect(Rect::from_x_y_ranges(0.0..=size.x, heights));
                flow.paint_ornaments(&painter, &placed);
                placed.paint_text(&painter, flow.document.reading(), &[]);
                for (figure, rect) in placed.figures().filter(|(_, rect)| heights.contains(rect.center().y)) {
                    match figure.slot.progress() {
                        Progress::Ready(picture) => pictures.push((picture, rect)),
                        _ => flow.paint_figure(&painter, figure, rect),
                    }
                }
                self.find_passages(number, slice, &placed);
                self.paint_note_numbers(&painter, slice, &placed);
                links.extend(self.links(slice, &placed));
            }
            let middle = pos2(size.x / 2.0, column.bottom() + 56.0);
            let face = Face::UI.size(14.0);
            paint_label(&sheet, middle, Align2::CENTER_CENTER, face.job((number + 1).to_string(), Theme::LIGHT.muted));
        });

        let mut page = pdf.start_page_with(PageSettings::from_wh(size.x * SCALE, size.y * SCALE).unwrap_or_default());
        let mut canvas = Canvas::new(page.surface(), typefaces);
        for clipped in &shapes {
            canvas.draw(&clipped.shape, clipped.clip_rect);
        }
        for (picture, rect) in &pictures {
            canvas.draw_picture(picture, *rect);
        }
        drop(canvas);
        for link in links {
            page.add_annotation(link.into());
        }
    }

    fn find_passages(&mut self, page: usize, slice: &Slice, placed: &Placed) {
        let block = &self.flows[slice.flow].document.blocks()[slice.block].text;
        let is_here = |range: &Range<usize>| slice.flow == 0 && range.start < block.end && block.start < range.end;
        for (range, pages) in self.passages.iter_mut().filter(|(range, _)| is_here(range)) {
            for rect in placed.rects(range, slice.heights()).filter(|rect| slice.heights().contains(rect.center().y)) {
                let area = [rect.left(), rect.top(), rect.right(), rect.bottom()].map(|side| side * SCALE);
                match pages.last_mut().filter(|(last, _)| *last == page) {
                    Some((_, areas)) => areas.push(area),
                    None => pages.push((page, vec![area])),
                }
            }
        }
    }

    fn paint_note_numbers(&self, painter: &Painter, slice: &Slice, placed: &Placed) {
        let document = &self.flows[0].document;
        let own =
            self.numbers.iter().filter(|(offset, _)| slice.flow == 0 && document.block_at(*offset) == slice.block);
        let baselines = own.map(|&(offset, number)| {
            let (corner, text) = placed.layout.text_of(offset);
            (placed.rect.top() + corner.y + text.line_of(offset).baseline, number.to_string())
        });
        for line in baselines.collect::<Vec<_>>().chunk_by(|one, other| one.0 == other.0) {
            let numbers: Vec<_> = line.iter().map(|(_, number)| number.as_str()).collect();
            let job = Face::STRONG.job(numbers.join(", "), Theme::LIGHT.accent);
            paint_label(painter, pos2(self.paper.column().right() + 18.0, line[0].0 - 5.0), Align2::LEFT_CENTER, job);
        }
    }

    /// Links to other files lead nowhere from a PDF, and are left out.
    fn links(&self, slice: &Slice, placed: &Placed) -> Vec<LinkAnnotation> {
        let flow = &self.flows[slice.flow];
        let mut annotations = Vec::new();
        let document = &flow.document;
        let text = flow.document.blocks()[slice.block].text.clone();
        let written = document.runs(&text).iter().filter(|run| run.is_link()).map(|run| run.text());
        for range in written.chain(document.bare_urls(text.clone())) {
            let rects = placed.rects(&range, slice.heights()).filter(|rect| slice.heights().contains(rect.center().y));
            let rects: Vec<_> = rects.collect();
            let Some(link) = rects.first().and_then(|_| document.link_at(range.start)) else { continue };
            let outside = |url: String| Target::Action(LinkAction::new(url).into());
            let target = || match (links::scheme(&link).as_deref(), flow.base.elsewhere(&link)) {
                (Some("http" | "https" | "mailto"), _) => Some(outside(links::web_url(&link))),
                (_, Some(Origin::Web(url))) => Some(outside(url.into())),
                _ => {
                    let name = links::fragment(&link).filter(|_| link.starts_with('#') && slice.flow == 0)?;
                    Some(Target::Destination(self.destination(document.block_named(&name)?).into()))
                }
            };
            annotations.extend(
                rects.into_iter().filter_map(|rect| Some(LinkAnnotation::new(canvas::rect(rect * SCALE)?, target()?))),
            );
        }
        annotations
    }

    fn destination(&self, block: usize) -> XyzDestination {
        let (page, y) = self.pages.start_of(block);
        XyzDestination::new(page, canvas::point(pos2(self.paper.column().left(), y) * SCALE))
    }

    fn outline(&self) -> Outline {
        let document = &self.flows[0].document;
        let mut outline = Outline::new();
        // From the end, so that each heading finds its subheadings waiting.
        let mut waiting: Vec<(u8, OutlineNode)> = Vec::new();
        for &block in document.headings().iter().rev() {
            let BlockKind::Heading(level) = document.blocks()[block].kind else { continue };
            let mut node = OutlineNode::new(document.title_of(block), self.destination(block));
            while let Some((_, child)) = waiting.pop_if(|(deeper, _)| *deeper > level) {
                node.push_child(child);
            }
            waiting.push((level, node));
        }
        for (_, node) in waiting.into_iter().rev() {
            outline.push_child(node);
        }
        outline
    }
}

fn paint_label(painter: &Painter, at: Pos2, anchor: Align2, job: egui::text::LayoutJob) {
    let galley = painter.layout_job(job);
    painter.galley(anchor.anchor_size(at, galley.size()).min, galley, Theme::LIGHT.text);
}
