//! A document as a PDF. It is laid out and painted as for the screen, and the shapes go to pages instead.

mod canvas;
mod notes;
mod pagination;
mod typeface;

use std::sync::Arc;

use egui::{Align2, Context, LayerId, Painter, Pos2, RawInput, Rect, Vec2, pos2, vec2};
use krilla::action::LinkAction;
use krilla::annotation::{LinkAnnotation, Target};
use krilla::destination::XyzDestination;
use krilla::metadata::Metadata;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use mindle_document::BlockKind;
use mindle_library::FileView;
use mindle_notes::{Note, color_in};
use mindle_sources::Origin;
use mindle_typeset::flow::{Flow, Mark, Medium, Placed, TextStyle, Typography};
use mindle_typeset::links::{self, Base};
use mindle_typeset::look::{Face, Theme, install_fonts};
use mindle_typeset::media::{Media, Progress};

use self::canvas::Canvas;
use self::pagination::{Pages, Slice};
use self::typeface::Typefaces;

pub const ALREADY_A_PDF: &str = "This is a PDF already. Export its notes as Markdown or JSON instead.";

/// A4, in the layout's points. [`SCALE`] brings the body text to about 11 of the PDF's.
const PAPER: Vec2 = vec2(992.13, 1403.15);
const SCALE: f32 = 0.6;
const COLUMN: Rect = Rect::from_min_max(pos2(116.0, 112.0), pos2(876.0, 1276.0));

/// The highlights of `notes` are on the pages, and what was said follows the document.
pub fn print(view: &FileView, notes: &[Note<'_>], body: Face) -> Result<Vec<u8>, String> {
    print_with(Arc::default(), view, notes, body)
}

/// The images that `media` has fetched from the web are printed. No others are fetched.
pub fn print_with(media: Arc<Media>, view: &FileView, notes: &[Note<'_>], body: Face) -> Result<Vec<u8>, String> {
    if view.pdf.is_some() {
        return Err(ALREADY_A_PDF.to_owned());
    }
    let (ctx, theme) = (Context::default(), &Theme::LIGHT);
    install_fonts(&ctx);
    media.share_with(&ctx);
    let mut typefaces = Typefaces::new(&ctx);

    let style = TextStyle { body, column: COLUMN.width(), zoom: 1.0, is_bionic: false };
    let typography = Typography {
        width: COLUMN.width(),
        leading: 1.5,
        medium: Medium::Print { height: COLUMN.height() - 120.0 },
        ..Typography::of_page(style, theme, view.document.form(), PAPER.x, 2.0)
    };
    let said: Vec<_> = notes.iter().filter(|note| !note.annotation.is_plain_highlight()).copied().collect();
    let mut flows = vec![Flow::new(view.document.clone(), Base::of(view), typography)];
    flows.extend(notes::flows(view, &said, typography));
    let marks = notes.iter().filter_map(|note| {
        let color = theme.author(color_in(&view.sidecar, note.annotation.alias()));
        Some(Mark { range: note.reading()?, fill: theme.highlight_fill(color), underline: None })
    });
    let numbers = said.iter().zip(1..).filter_map(|(note, number)| Some((note.reading()?.start, number))).collect();
    let pages = Pages::of(&ctx, &mut flows);
    let mut press = Press { ctx, flows, marks: marks.collect(), numbers, pages: &pages };

    let mut pdf = krilla::Document::new();
    for number in 0..pages.len() {
        press.print_page(number, &mut pdf, &mut typefaces);
    }
    let title = view.document.headings().first().map_or_else(|| view.name(), |&first| view.document.title_of(first));
    pdf.set_metadata(Metadata::new().title(title).creator("Mindle".to_owned()));
    pdf.set_outline(press.outline());
    pdf.finish().map_err(|error| format!("Cannot make a PDF of {:?}: {error}. Try another font.", view.name()))
}

/// Text can be laid out only inside a frame. Returns what was painted.
fn in_frame(ctx: &Context, mut work: impl FnMut(&Context)) -> Vec<egui::epaint::ClippedShape> {
    let mut input = RawInput { screen_rect: Some(Rect::from_min_size(Pos2::ZERO, PAPER)), ..RawInput::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(2.0);
    let mut output = ctx.run_ui(input, |ui| work(ui));
    output.textures_delta.clear();
    std::mem::take(&mut output.shapes)
}

struct Press<'a> {
    ctx: Context,
    /// The document's, then those of its notes.
    flows: Vec<Flow>,
    marks: Vec<Mark>,
    /// Where each note's passage starts, and its number.
    numbers: Vec<(usize, usize)>,
    pages: &'a Pages,
}

impl Press<'_> {
    fn print_page(&mut self, number: usize, pdf: &mut krilla::Document, typefaces: &mut Typefaces) {
        let (mut pictures, mut links) = (Vec::new(), Vec::new());
        let shapes = in_frame(&self.ctx.clone(), |ctx| {
            let sheet = Painter::new(ctx.clone(), LayerId::background(), Rect::EVERYTHING);
            for slice in self.pages.slices(number) {
                let (flow, heights) = (&mut self.flows[slice.flow], slice.heights());
                let layout = pagination::finished_layout(ctx, flow, slice.block);
                let placed =
                    flow.place(slice.block, layout, pos2(COLUMN.right() - flow.typography.width, slice.block_top()));
                let painter = sheet.with_clip_rect(Rect::from_x_y_ranges(0.0..=PAPER.x, heights));
                flow.paint_ornaments(&painter, &placed);
                placed.paint_text(&painter, flow.document.reading(), if slice.flow == 0 { &self.marks } else { &[] });
                for (figure, rect) in placed.figures().filter(|(_, rect)| heights.contains(rect.center().y)) {
                    match figure.slot.progress() {
                        Progress::Ready(picture) => pictures.push((picture, rect)),
                        _ => flow.paint_figure(&painter, figure, rect),
                    }
                }
                self.paint_note_numbers(&painter, slice, &placed);
                links.extend(self.links(slice, &placed));
            }
            let (middle, face) = (pos2(PAPER.x / 2.0, COLUMN.bottom() + 56.0), Face::UI.size(14.0));
            paint_label(&sheet, middle, Align2::CENTER_CENTER, face.job((number + 1).to_string(), Theme::LIGHT.muted));
        });

        let mut page = pdf.start_page_with(PageSettings::from_wh(PAPER.x * SCALE, PAPER.y * SCALE).unwrap_or_default());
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
            paint_label(painter, pos2(COLUMN.right() + 18.0, line[0].0 - 5.0), Align2::LEFT_CENTER, job);
        }
    }

    /// Links to other files lead nowhere from a PDF, and are left out.
    fn links(&self, slice: &Slice, placed: &Placed) -> Vec<LinkAnnotation> {
        let (flow, mut annotations) = (&self.flows[slice.flow], Vec::new());
        let (document, text) = (&flow.document, flow.document.blocks()[slice.block].text.clone());
        let written = document.runs(&text).iter().filter(|run| run.is_link()).map(|run| run.text());
        for range in written.chain(document.bare_urls(text.clone())) {
            let Some(link) = document.link_at(range.start) else { continue };
            let outside = |url: String| Target::Action(LinkAction::new(url).into());
            let target = || match (links::scheme(&link).as_deref(), flow.base.elsewhere(&link)) {
                (Some("http" | "https" | "mailto"), _) => Some(outside(links::web_url(&link))),
                (_, Some(Origin::Web(url))) => Some(outside(url.into())),
                _ => {
                    let name = links::fragment(&link).filter(|_| link.starts_with('#') && slice.flow == 0)?;
                    Some(Target::Destination(self.destination(document.block_named(&name)?).into()))
                }
            };
            let rects = placed.rects(&range, slice.heights()).filter(|rect| slice.heights().contains(rect.center().y));
            annotations
                .extend(rects.filter_map(|rect| Some(LinkAnnotation::new(canvas::rect(rect * SCALE)?, target()?))));
        }
        annotations
    }

    fn destination(&self, block: usize) -> XyzDestination {
        let (page, y) = self.pages.start_of(block);
        XyzDestination::new(page, canvas::point(pos2(COLUMN.left(), y) * SCALE))
    }

    fn outline(&self) -> Outline {
        let (document, mut outline) = (&self.flows[0].document, Outline::new());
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
