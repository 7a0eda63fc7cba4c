//! A Linux desktop, through its session bus.

mod notification;
mod spelling;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, LazyLock};

use egui::{Color32, Context};
use mindle_library::Queues;
use mindle_typeset::controls::wake;
use parking_lot::Mutex;
use zbus::blocking::Connection;
use zbus::zvariant::{OwnedValue, Value};

pub use self::notification::is_clicked as is_notification_clicked;
use self::spelling::Checker;
use super::{Desktop, DesktopEvent, Preferences};

/// A dock forgets a badge when its sender leaves the bus.
static BUS: LazyLock<Option<Connection>> = LazyLock::new(|| Connection::session().ok());

pub fn run(options: eframe::NativeOptions, create: eframe::AppCreator<'_>) -> Result<(), String> {
    eframe::run_native("Mindle", options, create).map_err(|error| error.to_string())
}

/// They are among the arguments here.
pub fn named_by_the_system() -> Vec<PathBuf> {
    Vec::new()
}

pub fn takes_icon() -> bool {
    true
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Lane {
    Preferences,
    Badge,
}

pub struct System {
    ctx: Context,
    events: Arc<Mutex<Vec<DesktopEvent>>>,
    calls: Queues<Lane>,
    checker: Checker,
}

impl System {
    pub fn new(ctx: &Context) -> Self {
        let calls = Queues::new(|| tracing::warn!("a call to the desktop has failed"));
        Self { ctx: ctx.clone(), events: Arc::default(), calls, checker: Checker::new(ctx) }
    }
}

impl Desktop for System {
    fn is_mac(&self) -> bool {
        false
    }

    fn take_events(&self) -> Vec<DesktopEvent> {
        std::mem::take(&mut self.events.lock())
    }

    fn ask_for_preferences(&self) {
        let events = self.events.clone();
        let ctx = self.ctx.clone();
        self.calls.push(Lane::Preferences, move || {
            if let Some(preferences) = read_preferences() {
                events.lock().push(DesktopEvent::Preferences(preferences));
                wake(&ctx);
            }
        });
    }

    fn set_badge(&self, count: usize) {
        self.calls.push(Lane::Badge, move || {
            let Some(bus) = &*BUS else { return };
            let facts = HashMap::from([("count", Value::I64(count as i64)), ("count-visible", Value::Bool(count > 0))]);
            let update = ("application://mindle.desktop", facts);
            if bus.emit_signal(None::<&str>, "/mindle", "com.canonical.Unity.LauncherEntry", "Update", &update).is_err()
            {
                tracing::info!("the dock was not told the count");
            }
        });
    }

    fn reveal(&self, path: &Path) -> Result<(), String> {
        const NAME: Option<&str> = Some("org.freedesktop.FileManager1");
        if let (Some(bus), Ok(url)) = (&*BUS, url::Url::from_file_path(path))
            && bus
                .call_method(NAME, "/org/freedesktop/FileManager1", NAME, "ShowItems", &(vec![url.as_str()], ""))
                .is_ok()
        {
            return Ok(());
        }
        let mut open = std::process::Command::new("xdg-open");
        open.arg(path.parent().unwrap_or(path)).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        match open.status() {
            Ok(status) if status.success() => Ok(()),
            _ => Err(format!("No file manager could be opened. The file is at {}.", path.display())),
        }
    }

    fn misspellings(&self, text: &str) -> Vec<Range<usize>> {
        self.checker.misspellings(text)
    }

    fn guesses(&self, text: &str, word: Range<usize>) -> Vec<String> {
        self.checker.guesses(&text[word])
    }
}

fn read_preferences() -> Option<Preferences> {
    const APPEARANCE: &str = "org.freedesktop.appearance";
    const GNOME: &str = "org.gnome.desktop.interface";
    let portal = Some("org.freedesktop.portal.Desktop");
    let interface = Some("org.freedesktop.portal.Settings");
    let groups = (vec![APPEARANCE, GNOME],);
    let reply =
        BUS.as_ref()?.call_method(portal, "/org/freedesktop/portal/desktop", interface, "ReadAll", &groups).ok()?;
    let mut settings: HashMap<String, HashMap<String, OwnedValue>> = reply.body().deserialize().ok()?;
    let mut take = |group: &str, key: &str| settings.get_mut(group)?.remove(key);

    let accent = take(APPEARANCE, "accent-color").and_then(|value| <(f64, f64, f64)>::try_from(value).ok());
    // A channel out of range means that none is set.
    let accent = accent.map(<[f64; 3]>::from).filter(|color| color.iter().all(|channel| (0.0..=1.0).contains(channel)));
    let accent = accent.map(|color| color.map(|channel| (channel * 255.0).round() as u8));
    let is_reduced = take(APPEARANCE, "reduced-motion").is_some_and(|value| u32::try_from(value) == Ok(1));
    let is_still = take(GNOME, "enable-animations").is_some_and(|value| bool::try_from(value) == Ok(false));
    Some(Preferences {
        accent: accent.map(|[red, green, blue]| Color32::from_rgb(red, green, blue)),
        reduces_motion: is_reduced || is_still,
    })
}
