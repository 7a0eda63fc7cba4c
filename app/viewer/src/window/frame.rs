//! The system's window: where it is, how large, and its title.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{
    Context, IconData, Pos2, Rect, UserAttentionType, Vec2, ViewportBuilder, ViewportCommand, ViewportId, vec2,
};
use mindle_session::WindowState;

use super::BAR_HEIGHT;

const USUAL_SIZE: [f32; 2] = [1180.0, 820.0];
/// This much of the bar must be on a monitor, for the window to be dragged by.
const GRIP: Vec2 = vec2(120.0, 12.0);
const INSET: Vec2 = vec2(40.0, 60.0);

pub struct SystemFrame {
    pub id: ViewportId,
    /// How it was asked for.
    pub builder: ViewportBuilder,
    pub position: Option<[f32; 2]>,
    pub size: Option<[f32; 2]>,
    pub is_put_away: bool,
    title: String,
}

impl SystemFrame {
    pub fn new(state: &WindowState) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = ViewportId::from_hash_of(COUNT.fetch_add(1, Ordering::Relaxed));
        Self {
            id,
            builder: builder_of(state),
            position: state.position,
            size: state.size,
            is_put_away: false,
            title: String::new(),
        }
    }

    pub fn follow(&mut self, ctx: &Context) {
        ctx.input(|input| {
            if input.viewport().fullscreen != Some(true) {
                self.position = input.viewport().outer_rect.map(|rect| rect.min.into());
                self.size = Some(input.viewport_rect().size().into());
            }
        });
    }

    pub fn set_title(&mut self, ctx: &Context, name: Option<String>) {
        let title = name.map_or("Mindle".to_owned(), |name| format!("{name} — Mindle"));
        let title = title.replace(char::is_control, " ");
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub fn raise(&mut self, ctx: &Context) {
        if self.is_put_away {
            self.is_put_away = false;
            ctx.send_viewport_cmd_to(self.id, ViewportCommand::Visible(true));
        }
        ctx.send_viewport_cmd_to(self.id, ViewportCommand::Minimized(false));
        ctx.send_viewport_cmd_to(self.id, ViewportCommand::Focus);
    }

    /// In place of closing it.
    pub fn put_away(&mut self, ctx: &Context) {
        self.is_put_away = true;
        ctx.send_viewport_cmd_to(self.id, ViewportCommand::CancelClose);
        // A full-screen window would leave its space black.
        ctx.send_viewport_cmd_to(self.id, ViewportCommand::Fullscreen(false));
        ctx.send_viewport_cmd_to(self.id, ViewportCommand::Visible(false));
    }

    /// `point` is on the screen.
    pub fn contains(&self, point: Pos2) -> bool {
        self.position
            .zip(self.size)
            .is_some_and(|(at, size)| Rect::from_min_size(at.into(), size.into()).contains(point))
    }

    pub fn ask_for_attention(&self, ctx: &Context) {
        let is_focused = ctx.input(|input| input.raw.viewports.get(&self.id).and_then(|window| window.focused));
        if is_focused != Some(true) {
            ctx.send_viewport_cmd_to(self.id, ViewportCommand::RequestUserAttention(UserAttentionType::Informational));
        }
    }

    pub fn move_into_root(&mut self, ctx: &Context) {
        self.id = ViewportId::ROOT;
        self.title.clear();
        self.place_root(ctx);
    }

    /// For a window that was last on a monitor that is gone. The first of `monitors` takes it.
    pub fn bring_on_screen(&mut self, ctx: &Context, monitors: &[Rect]) {
        let Some(position) = self.position else { return };
        let window = Rect::from_min_size(Pos2::from(position), self.size.unwrap_or(USUAL_SIZE).into());
        let Some(place) = place_on_screen(window, monitors) else { return };
        self.position = Some(place.min.into());
        self.size = Some(place.size().into());
        self.builder.position = Some(place.min);
        self.builder.inner_size = Some(place.size());
        if self.id == ViewportId::ROOT {
            self.place_root(ctx);
        }
    }

    fn place_root(&self, ctx: &Context) {
        if let Some(position) = self.position {
            ctx.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::OuterPosition(position.into()));
        }
        if let Some(size) = self.size {
            ctx.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::InnerSize(size.into()));
        }
    }
}

/// `None` if it can stay where it is.
fn place_on_screen(window: Rect, monitors: &[Rect]) -> Option<Rect> {
    let bar = window.with_max_y(window.top() + BAR_HEIGHT);
    let is_within_reach = |monitor: &Rect| {
        let seen = monitor.intersect(bar);
        seen.width() >= GRIP.x && seen.height() >= GRIP.y
    };
    if monitors.iter().any(is_within_reach) {
        return None;
    }
    let room = monitors.first()?.shrink2(INSET);
    Some(Rect::from_min_size(room.min, window.size().min(room.size())))
}

pub fn builder_of(state: &WindowState) -> ViewportBuilder {
    let builder = ViewportBuilder::default()
        .with_app_id("mindle")
        .with_icon(icon())
        .with_inner_size(state.size.unwrap_or(USUAL_SIZE))
        .with_min_inner_size([480.0, 360.0])
        .with_fullsize_content_view(true)
        .with_titlebar_shown(false)
        .with_title_shown(false);
    ViewportBuilder { position: state.position.map(Into::into), ..builder }
}

/// An empty one keeps eframe from putting its own in place of a bundle's.
fn icon() -> IconData {
    if !crate::desktop::takes_icon() {
        return IconData::default();
    }
    let png: &[u8] = if cfg!(target_os = "macos") {
        include_bytes!("../../../../assets/icon/256.png")
    } else {
        include_bytes!("../../../../assets/icon/64.png")
    };
    eframe::icon_data::from_png_bytes(png).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_window_moves_only_if_its_bar_is_on_no_monitor() {
        let laptop = Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0));
        let on_the_left = Rect::from_min_size(pos2(-2560.0, -300.0), vec2(2560.0, 1440.0));
        let window_at = |x, y| Rect::from_min_size(pos2(x, y), vec2(2000.0, 700.0));

        assert_eq!(place_on_screen(window_at(-2400.0, 0.0), &[laptop, on_the_left]), None);
        assert_eq!(place_on_screen(window_at(1200.0, 800.0), &[laptop]), None);
        for lost in [window_at(-2400.0, 0.0), window_at(1400.0, 100.0), window_at(0.0, -300.0)] {
            let place = place_on_screen(lost, &[laptop]).unwrap();
            assert!(laptop.contains_rect(place) && place.height() == 700.0, "{place:?}");
        }
    }
}
