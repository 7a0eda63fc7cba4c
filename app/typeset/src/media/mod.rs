//! Pictures and syntax colours, made on other threads when first asked for and then kept.

mod colors;
mod slot;
mod workers;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use egui::{Context, Id};
use mindle_media::{Cancel, Palette, Token};
use parking_lot::Mutex;
use rayon::ThreadPool;

pub use self::colors::Colors;
pub use self::slot::{MAX_PIXELS_A_SIDE, Progress, Slot, guarded};
use crate::controls::wake;

/// Past this many, what no layout holds is forgotten.
const MAX_KEPT: usize = 500;
/// Code beyond this is left plain, since the grammars are slow.
const MAX_COLORED_BYTES: usize = 256 << 10;
const MAX_TEXTURE_PIXELS: usize = 32 << 20;
/// Images may lie anywhere, also in folders that do not exist yet, so they are looked at and not watched.
const FILE_CHECK: Duration = Duration::from_millis(500);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Source {
    /// The document's folder, and the image's target as it was written.
    File(PathBuf, String),
    Data(String),
    /// A version of an image's file.
    Bytes(Arc<[u8]>),
    Web(String),
    /// Beside a document that is read over SSH.
    OnHost(String),
    /// The size is in tenths of a point.
    Math {
        tex: String,
        is_display: bool,
        size: u32,
        ink: String,
    },
    Diagram(String, Palette),
    /// Of a PDF. The flow that shows it keeps it.
    Page,
}

/// Longer code is coloured on threads of its own, so that it holds up nothing short.
const MAX_SHORT_CODE_BYTES: usize = 4_000;

type Tokens = Arc<Coloring>;

struct Coloring {
    is_short: bool,
    tokens: OnceLock<Vec<(Range<usize>, Token)>>,
    cancel: Cancel,
}

impl Coloring {
    fn get(&self) -> Option<&Vec<(Range<usize>, Token)>> {
        self.tokens.get()
    }
}

impl Drop for Coloring {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

#[derive(Default)]
pub struct Media {
    slots: Mutex<HashMap<Source, Arc<Slot>>>,
    tokens: Mutex<HashMap<u64, Tokens>>,
    hasher: RandomState,
    generation: AtomicU64,
    jobs: AtomicU64,
    is_watching_files: AtomicBool,
}

impl Media {
    pub fn of(ctx: &Context) -> Arc<Self> {
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Arc<Self>>(Id::NULL).clone())
    }

    /// Lets another context use what has been loaded.
    pub fn share_with(self: Arc<Self>, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    /// Changes whenever a size or a colour has become known, after which layouts are out of date.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    pub fn is_busy(&self) -> bool {
        self.jobs.load(Ordering::Acquire) > 0
    }

    pub fn slot(self: &Arc<Self>, ctx: &Context, source: Source) -> Arc<Slot> {
        let mut slots = self.slots.lock();
        if let Some(slot) = slots.get(&source) {
            return slot.clone();
        } else if slots.len() > MAX_KEPT {
            slots.retain(|_, slot| Arc::strong_count(slot) > 1);
        }
        if matches!(source, Source::Bytes(_)) {
            forget_unused_files(&mut slots);
        }
        let slot = Slot::new(source.clone());
        if !matches!(source, Source::Web(_)) {
            slot.load(ctx);
        }
        if matches!(source, Source::File(..)) && !self.is_watching_files.swap(true, Ordering::AcqRel) {
            let media = self.clone();
            let ctx = ctx.clone();
            std::thread::spawn(move || media.watch_files(&ctx));
        }
        slots.entry(source).or_insert(slot).clone()
    }

    /// Runs for as long as a layout holds an image from a file.
    fn watch_files(&self, ctx: &Context) {
        loop {
            std::thread::sleep(FILE_CHECK);
            let mut slots = self.slots.lock();
            forget_unused_files(&mut slots);
            let files: Vec<_> =
                slots.values().filter(|slot| matches!(slot.source, Source::File(..))).cloned().collect();
            if files.is_empty() {
                self.is_watching_files.store(false, Ordering::Release);
                return;
            }
            drop(slots);
            for slot in files.iter().filter(|slot| slot.has_file_changed()) {
                slot.load(ctx);
            }
        }
    }

    /// To be called after a frame. Stops the work on what no layout holds, such as an earlier version's diagram.
    pub fn drop_unwanted(&self) {
        if self.is_busy() {
            let is_loading = |slot: &Slot| matches!(slot.progress(), Progress::Loading);
            self.slots.lock().retain(|_, slot| Arc::strong_count(slot) > 1 || !is_loading(slot));
            self.tokens.lock().retain(|_, tokens| Arc::strong_count(tokens) > 1 || tokens.get().is_some());
        }
    }

    /// Loads again the images in use whose files have changed, and forgets the others.
    pub fn check_files(&self, ctx: &Context) {
        let mut slots = self.slots.lock();
        forget_unused_files(&mut slots);
        for (_, slot) in slots.iter().filter(|(source, _)| matches!(source, Source::File(..))) {
            slot.load(ctx);
        }
    }

    /// Whether all the code that has been laid out has some colours, if not yet its final ones.
    pub fn has_first_colors(&self) -> bool {
        self.tokens.lock().values().all(|tokens| !tokens.is_short || tokens.get().is_some())
    }

    fn tokens(self: &Arc<Self>, ctx: &Context, language: &str, code: &str) -> Tokens {
        let mut known = self.tokens.lock();
        if known.len() > MAX_KEPT {
            known.retain(|_, tokens| Arc::strong_count(tokens) > 1);
        }
        let code = &code[..code.floor_char_boundary(MAX_COLORED_BYTES)];
        let start = || {
            let code = code.to_owned();
            let is_short = code.len() <= MAX_SHORT_CODE_BYTES;
            let tokens = Arc::new(Coloring { is_short, tokens: OnceLock::new(), cancel: Cancel::default() });
            let language = language.to_ascii_lowercase();
            let result = Arc::downgrade(&tokens);
            let cancel = tokens.cancel.clone();
            let pool = if is_short { &workers::FOR_SHORT_CODE } else { &workers::FOR_LONG_CODE };
            self.spawn(pool, ctx, move || {
                let found = mindle_media::tokens(&language, &code, &cancel);
                result.upgrade().is_some_and(|result| result.tokens.set(found).is_ok())
            });
            tokens
        };
        known.entry(self.hasher.hash_one((language, code))).or_insert_with(start).clone()
    }

    /// `job` returns whether layouts must be made again.
    fn spawn(self: &Arc<Self>, pool: &ThreadPool, ctx: &Context, job: impl FnOnce() -> bool + Send + 'static) {
        let media = self.clone();
        let ctx = ctx.clone();
        self.jobs.fetch_add(1, Ordering::AcqRel);
        let job = move || {
            let needs_layout = guarded(|| Ok(job())).unwrap_or(false);
            if needs_layout {
                media.generation.fetch_add(1, Ordering::AcqRel);
            }
            wake(&ctx);
            media.jobs.fetch_sub(1, Ordering::AcqRel);
        };
        pool.spawn_fifo(job);
    }

    /// Gives up the textures that were drawn longest ago, once they take too much memory.
    fn trim_textures(&self) {
        let mut slots: Vec<_> = self.slots.lock().values().cloned().collect();
        slots.sort_by_cached_key(|slot| std::cmp::Reverse(slot.last_drawn()));
        let mut pixels = 0;
        for slot in slots {
            pixels += slot.texture_pixels();
            if pixels > MAX_TEXTURE_PIXELS {
                slot.drop_texture_if_idle();
            }
        }
    }
}

fn forget_unused_files(slots: &mut HashMap<Source, Arc<Slot>>) {
    slots.retain(|source, slot| !matches!(source, Source::File(..) | Source::Bytes(_)) || Arc::strong_count(slot) > 1);
}
