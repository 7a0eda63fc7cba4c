//! One picture on its way to the screen: first measured, then drawn at the size that is wanted.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use egui::emath::GuiRounding;
use egui::{Color32, ColorImage, Context, Painter, Rect, TextureHandle, TextureOptions, Vec2, pos2};
use mindle_files::{open_regular, read_at_most};
use mindle_media::{Cancel, MAX_IMAGE_BYTES, Picture, Result};
use mindle_pdf::Pdf;
use parking_lot::Mutex;

use super::workers::FOR_PICTURES;
use super::{Media, Source};
use crate::links::locate;
use crate::look::{Theme, max_texture_side};

pub const MAX_PIXELS_A_SIDE: u32 = 4096;
/// What a drawing that was made for a white page lies on in a dark theme.
const PAPER: Color32 = Color32::from_gray(232);

#[derive(Clone, Default)]
pub enum Progress {
    /// A web image that the person has not asked for.
    #[default]
    Unasked,
    Loading,
    Ready(Arc<Picture>),
    Failed(String),
}

pub struct Slot {
    pub source: Source,
    state: Mutex<State>,
    cancel: Cancel,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// An image's file, as it was when it was read.
#[derive(Clone, PartialEq)]
struct ImageFile {
    path: PathBuf,
    /// With its length. `None` if there is no such file.
    modified: Option<(SystemTime, u64)>,
}

impl ImageFile {
    fn of(path: PathBuf) -> Self {
        let modified = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        Self { path, modified }
    }
}

#[derive(Default)]
struct State {
    progress: Progress,
    stamp: Option<ImageFile>,
    texture: Option<TextureHandle>,
    /// The width in pixels that the texture was asked for at.
    width: u32,
    is_dark_ink: bool,
    is_drawing: bool,
    last_drawn: Option<Instant>,
}

impl Slot {
    pub(super) fn new(source: Source) -> Arc<Self> {
        Arc::new(Self { source, state: Mutex::default(), cancel: Cancel::default() })
    }

    /// A PDF's page, whose size is known from the start.
    pub fn of_page(pdf: &Arc<Pdf>, page: usize) -> Arc<Self> {
        let slot = Self::new(Source::Page);
        slot.state.lock().progress = Progress::Ready(Picture::from_page(pdf.clone(), page).into());
        slot
    }

    /// The same picture with a texture of its own, to be shown at another size.
    pub fn twin(&self) -> Arc<Self> {
        let state = self.state.lock();
        let state = State { progress: state.progress.clone(), texture: state.texture.clone(), ..State::default() };
        Arc::new(Self { source: self.source.clone(), state: Mutex::new(state), cancel: Cancel::default() })
    }

    pub fn progress(&self) -> Progress {
        self.state.lock().progress.clone()
    }

    /// Only the person's own action may lead here.
    pub fn fetch(self: &Arc<Self>, ctx: &Context) {
        let (Source::Web(url), Progress::Unasked | Progress::Failed(_)) = (self.source.clone(), self.progress()) else {
            return;
        };
        self.state.lock().progress = Progress::Loading;
        let slot = self.clone();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            let bytes = mindle_sources::fetch(&url, MAX_IMAGE_BYTES, &Default::default()).map(|fetched| fetched.bytes);
            Media::of(&ctx).spawn(&FOR_PICTURES, &ctx, move || slot.settle(|| Picture::from_bytes(bytes?)));
        });
    }

    pub(super) fn load(self: &Arc<Self>, ctx: &Context) {
        let progress = &mut self.state.lock().progress;
        if matches!(progress, Progress::Unasked) {
            *progress = Progress::Loading;
        }
        // The job does not hold the slot, so that the slot can be dropped and cancel it.
        let slot = Arc::downgrade(self);
        let source = self.source.clone();
        let cancel = self.cancel.clone();
        Media::of(ctx).spawn(&FOR_PICTURES, ctx, move || {
            let made = match &source {
                _ if cancel.is_cancelled() => return false,
                Source::Web(_) | Source::Page => return false,
                Source::File(folder, target) => {
                    return slot.upgrade().is_some_and(|slot| slot.read(ImageFile::of(locate(folder, target))));
                }
                Source::OnHost(_) => Err("images are not fetched over SSH".to_owned()),
                Source::Data(url) => guarded(|| Picture::from_data_url(url)),
                Source::Bytes(bytes) => guarded(|| Picture::from_bytes(bytes.to_vec())),
                Source::Math { tex, is_display, size, ink } => {
                    guarded(|| Picture::from_math(tex, *is_display, *size as f32 / 10.0, ink))
                }
                Source::Diagram(source, palette) => guarded(|| Picture::from_mermaid(source, palette, &cancel)),
            };
            slot.upgrade().is_some_and(|slot| slot.settle(|| made))
        });
    }

    /// Returns whether the file is another than was read before.
    fn read(&self, stamp: ImageFile) -> bool {
        let known = self.state.lock().stamp.replace(stamp.clone());
        if known.as_ref() == Some(&stamp) {
            return false;
        }
        self.settle(|| Picture::from_bytes(read_image(&stamp.path)?))
    }

    /// It looks at the disk.
    pub(super) fn has_file_changed(&self) -> bool {
        let known = self.state.lock().stamp.clone();
        known.is_some_and(|known| ImageFile::of(known.path.clone()) != known)
    }

    fn settle(&self, make: impl FnOnce() -> Result<Picture>) -> bool {
        let progress = guarded(make).map_or_else(Progress::Failed, |picture| Progress::Ready(picture.into()));
        let state = &mut *self.state.lock();
        state.progress = progress;
        state.width = 0;
        true
    }

    /// Draws the texture that there is, and asks for one of `width` pixels if that is another.
    pub fn paint(self: &Arc<Self>, painter: &Painter, rect: Rect, width: u32) {
        let ctx = painter.ctx();
        let state = self.state.lock();
        if let Some(texture) = &state.texture {
            if state.is_dark_ink && Theme::of(ctx).is_dark {
                painter.rect_filled(rect.expand(3.0), 5.0, PAPER);
            }
            // A texel to a pixel, or thin strokes would blur.
            let size = texture.resolution_vec2() / ctx.pixels_per_point();
            let size = if (size - rect.size()).abs().max_elem() < 1.0 { size } else { rect.size() };
            let rect = Rect::from_min_size(rect.min.round_to_pixels(ctx.pixels_per_point()), size);
            painter.image(texture.id(), rect, Rect::from_min_size(pos2(0.0, 0.0), Vec2::ONE), Color32::WHITE);
        }
        drop(state);
        self.prepare(ctx, width);
    }

    pub fn prepare(self: &Arc<Self>, ctx: &Context, width: u32) {
        let mut state = self.state.lock();
        state.last_drawn = Some(Instant::now());
        if let Progress::Ready(picture) = state.progress.clone()
            && state.width != width
            && !state.is_drawing
        {
            state.width = width;
            state.is_drawing = true;
            // A page that has been scrolled past before its turn is not drawn.
            let slot = Arc::downgrade(self);
            let own_ctx = ctx.clone();
            Media::of(ctx).spawn(&FOR_PICTURES, ctx, move || {
                slot.upgrade().is_some_and(|slot| slot.draw(&own_ctx, &picture, width))
            });
        }
    }

    fn draw(&self, ctx: &Context, picture: &Picture, width: u32) -> bool {
        let most = if self.source == Source::Page { 2 * MAX_PIXELS_A_SIDE } else { MAX_PIXELS_A_SIDE };
        let max_side = most.min(max_texture_side(ctx) as u32);
        let texture = guarded(|| picture.pixels(width, max_side)).map(|pixels| {
            let is_image =
                matches!(self.source, Source::File(..) | Source::Data(_) | Source::Bytes(_) | Source::Web(_));
            self.state.lock().is_dark_ink = is_image && pixels.is_dark_ink();
            let image = ColorImage::from_rgba_premultiplied(pixels.size.map(|side| side as usize), &pixels.rgba);
            // `load_texture` would hold it to the size of the glyph atlas.
            let id = ctx.tex_manager().write().alloc("picture".to_owned(), image.into(), TextureOptions::LINEAR);
            TextureHandle::new(ctx.tex_manager(), id)
        });
        Media::of(ctx).trim_textures();
        let state = &mut *self.state.lock();
        state.texture = texture.clone().ok();
        state.is_drawing = false;
        let Err(cause) = texture else { return false };
        state.progress = Progress::Failed(cause);
        true
    }

    pub fn has_texture(&self) -> bool {
        self.state.lock().texture.is_some()
    }

    pub(super) fn last_drawn(&self) -> Option<Instant> {
        self.state.lock().last_drawn
    }

    pub(super) fn texture_pixels(&self) -> usize {
        self.state.lock().texture.as_ref().map_or(0, |texture| texture.resolution().iter().product())
    }

    pub(super) fn drop_texture_if_idle(&self) {
        let state = &mut *self.state.lock();
        if !state.is_drawing && state.last_drawn.is_some_and(|time| time.elapsed() > Duration::from_secs(1)) {
            state.texture = None;
            state.width = 0;
        }
    }
}

fn read_image(path: &Path) -> Result<Vec<u8>> {
    let bytes = open_regular(path).and_then(|file| read_at_most(&file, MAX_IMAGE_BYTES));
    bytes.map_err(|error| match error.kind() {
        ErrorKind::NotFound => "the file does not exist".to_owned(),
        ErrorKind::FileTooLarge => format!("it is past the limit of {} MB", MAX_IMAGE_BYTES >> 20),
        _ => error.to_string(),
    })
}

/// A bug in a renderer costs one picture.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the renderer failed on it".to_owned()))
}
