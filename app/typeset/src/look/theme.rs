//! The three themes.

use egui::{Color32, Context, CornerRadius, Id, Margin, Rgba, Shadow, Stroke, TextStyle, Visuals, vec2};
use mindle_document::Alert;
use mindle_media::{Palette, Token};

use super::Face;
use crate::text::Look;

#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    pub is_dark: bool,
    pub page: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    /// Bars and side panels.
    pub chrome: Color32,
    /// Cards, menus and fields.
    pub raised: Color32,
    pub hairline: Color32,
    /// Behind whatever is hovered or chosen. It is translucent.
    pub wash: Color32,
    pub code_fill: Color32,
    pub selection: Color32,
    pub match_fill: Color32,
    pub danger: Color32,
    pub success: Color32,
    pub shadow: Color32,
    /// Inks for syntax and alerts.
    blue: Color32,
    purple: Color32,
    amber: Color32,
    teal: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Theme {
    pub const SEPIA: Self = Self {
        is_dark: false,
        page: rgb(0xf6eed9),
        text: rgb(0x2a1f14),
        muted: rgb(0x6e5f4a),
        accent: rgb(0x8c5520),
        on_accent: rgb(0xfffaf0),
        chrome: rgb(0xf0e7cf),
        raised: rgb(0xfdf9ec),
        hairline: rgb(0xdfd3b6),
        wash: Color32::from_rgba_premultiplied(8, 5, 1, 20),
        code_fill: rgb(0xefe5cc),
        selection: rgb(0xd0e3ec),
        match_fill: rgb(0xfce27a),
        danger: rgb(0xa8331f),
        success: rgb(0x2f6b34),
        shadow: Color32::from_rgba_premultiplied(9, 6, 2, 34),
        blue: rgb(0x245e8c),
        purple: rgb(0x7b4296),
        amber: rgb(0x83590a),
        teal: rgb(0x11636e),
    };

    pub const LIGHT: Self = Self {
        is_dark: false,
        page: rgb(0xfdfdfb),
        text: rgb(0x1c1c1f),
        muted: rgb(0x606067),
        accent: rgb(0x235cb8),
        on_accent: rgb(0xffffff),
        chrome: rgb(0xf5f5f2),
        raised: rgb(0xffffff),
        hairline: rgb(0xe2e2de),
        wash: Color32::from_rgba_premultiplied(0, 0, 1, 15),
        code_fill: rgb(0xf3f3f0),
        selection: rgb(0xcfe3fd),
        match_fill: rgb(0xffe680),
        danger: rgb(0xb3281e),
        success: rgb(0x1d6d3a),
        shadow: Color32::from_rgba_premultiplied(0, 0, 2, 30),
        blue: rgb(0x1a5aad),
        purple: rgb(0x7a3cb8),
        amber: rgb(0x845400),
        teal: rgb(0x0b6474),
    };

    pub const DARK: Self = Self {
        is_dark: true,
        page: rgb(0x16161a),
        text: rgb(0xe6e4df),
        muted: rgb(0xaba9a4),
        accent: rgb(0xe0ad72),
        on_accent: rgb(0x1e1408),
        chrome: rgb(0x1b1b20),
        raised: rgb(0x24242a),
        hairline: rgb(0x313138),
        wash: Color32::from_rgba_premultiplied(18, 18, 20, 20),
        code_fill: rgb(0x202026),
        selection: rgb(0x233c60),
        match_fill: rgb(0x483b08),
        danger: rgb(0xf59a8c),
        success: rgb(0x7fcb92),
        shadow: Color32::from_rgba_premultiplied(0, 0, 0, 110),
        blue: rgb(0x8dbcf2),
        purple: rgb(0xcba6f2),
        amber: rgb(0xe5c07b),
        teal: rgb(0x7fd0de),
    };

    /// The colour is taken towards the text's until a link in it can be read.
    pub fn with_accent(&self, wanted: Color32) -> Self {
        let is_legible =
            |ink: &Color32| [self.page, self.chrome, self.raised].iter().all(|&on| contrast(*ink, on) >= 4.6);
        let mut shades = (0..20u8).map(|step| wanted.lerp_to_gamma(self.text, f32::from(step) / 20.0));
        Self { accent: shades.find(is_legible).unwrap_or(self.accent), ..self.clone() }
    }

    /// The theme that was last applied.
    pub fn of(ctx: &Context) -> &'static Self {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or(&Self::SEPIA)
    }

    pub fn apply(&'static self, ctx: &Context) {
        if ctx.data(|data| data.get_temp::<&'static Self>(Id::NULL)) == Some(self) {
            return;
        }
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
        ctx.all_styles_mut(|style| {
            let subpixel_binning = style.visuals.text_options.subpixel_binning;
            style.visuals = self.visuals();
            style.visuals.text_options.subpixel_binning = subpixel_binning;
            for text_style in [TextStyle::Body, TextStyle::Button, TextStyle::Heading, TextStyle::Small] {
                style.text_styles.insert(text_style, Face::UI.font_id());
            }
            style.spacing.item_spacing = vec2(6.0, 6.0);
            style.spacing.interact_size = vec2(16.0, 16.0);
            style.spacing.menu_margin = Margin::same(5);
            style.spacing.scroll.bar_width = 7.0;
            style.spacing.scroll.foreground_color = true;
            style.spacing.scroll.active_background_opacity = 0.0;
            style.spacing.scroll.interact_background_opacity = 0.0;
            style.spacing.scroll.active_handle_opacity = 0.3;
            style.spacing.scroll.interact_handle_opacity = 0.5;
            style.interaction.selectable_labels = false;
        });
        ctx.request_discard("the theme has changed");
    }

    fn visuals(&self) -> Visuals {
        let mut visuals = if self.is_dark { Visuals::dark() } else { Visuals::light() };
        let widgets = &mut visuals.widgets;
        for state in [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            state.bg_fill = self.wash;
            state.weak_bg_fill = self.wash;
            state.bg_stroke = self.line();
            state.fg_stroke = Stroke::new(1.0, self.text);
            state.corner_radius = CornerRadius::same(6);
            state.expansion = 0.0;
        }
        visuals.weak_text_color = Some(self.muted);
        visuals.selection.bg_fill = self.selection;
        visuals.selection.stroke = Stroke::new(1.0, self.text);
        visuals.window_fill = self.raised;
        visuals.window_stroke = self.line();
        visuals.window_corner_radius = CornerRadius::same(12);
        visuals.menu_corner_radius = CornerRadius::same(9);
        visuals.window_shadow = self.lift(32);
        visuals.popup_shadow = self.lift(18);
        visuals.panel_fill = self.chrome;
        visuals.extreme_bg_color = self.raised;
        // A blinking caret would have the window draw frames for as long as a field has the keyboard.
        visuals.text_cursor.stroke = Stroke::new(1.5, self.accent);
        visuals.text_cursor.blink = false;
        visuals.text_options.font_hinting = false;
        visuals
    }

    pub fn line(&self) -> Stroke {
        Stroke::new(1.0, self.hairline)
    }

    pub fn lift(&self, blur: u8) -> Shadow {
        Shadow { offset: [0, (blur / 4) as i8], blur, spread: 0, color: self.shadow }
    }

    pub fn deleted(&self, face: Face) -> Look {
        Look { is_struck: true, ground: Some(self.tint(self.danger)), ..Look::plain(face, self.danger) }
    }

    /// A ground for text of the colour `ink`.
    pub fn tint(&self, ink: Color32) -> Color32 {
        self.raised.lerp_to_gamma(ink, 0.12)
    }

    pub fn token(&self, token: Token) -> Color32 {
        match token {
            Token::Comment => self.muted,
            Token::Keyword => self.purple,
            Token::String => self.teal,
            Token::Inserted => self.success,
            Token::Deleted => self.danger,
            Token::Function => self.blue,
            Token::Type | Token::Constant => self.amber,
        }
    }

    pub fn alert(&self, alert: Alert) -> Color32 {
        match alert {
            Alert::Note => self.blue,
            Alert::Tip => self.teal,
            Alert::Important => self.purple,
            Alert::Warning => self.amber,
            Alert::Caution => self.danger,
        }
    }

    pub fn diagram_palette(&self) -> Palette {
        let tint = |ink: Color32, share| hex(self.page.lerp_to_gamma(ink, share));
        let inks = [self.blue, self.amber, self.success, self.purple, self.danger, self.muted];
        let series = [0.42, 0.22].iter().flat_map(|&share| inks.map(|ink| tint(ink, share))).collect();
        let [page, text, line, node, group] = [self.page, self.text, self.muted, self.raised, self.code_fill].map(hex);
        Palette { is_dark: self.is_dark, page, text, line, node, group, series, inks: inks.map(hex).into() }
    }

    /// An author's colour from a sidecar, which may hold anything.
    pub fn author(&self, hex: &str) -> Color32 {
        let color = Color32::from_hex(hex).map_or(self.accent, |color| color.to_opaque());
        if self.is_dark { color.lerp_to_gamma(Color32::WHITE, 0.18) } else { color }
    }

    /// Behind a PDF's ink, which is dark in any theme.
    pub fn paper(&self) -> Color32 {
        if self.is_dark { self.text } else { self.raised }
    }

    /// The colours to use on [`Theme::paper`].
    pub fn on_paper(&'static self) -> &'static Self {
        if self.is_dark { &Self::LIGHT } else { self }
    }

    /// The author's hue, at a lightness on which every colour of text can still be read.
    pub fn highlight_fill(&self, author: Color32) -> Color32 {
        let ground = if self.is_dark { self.page } else { self.raised };
        let inks = [self.muted, self.accent, self.danger, self.success, self.amber, self.teal];
        let is_legible = |fill: &Color32| inks.iter().all(|ink| contrast(*ink, *fill) >= 4.55);
        let mut fills = (0..=30u8).rev().map(|step| ground.lerp_to_gamma(author, f32::from(step) / 100.0));
        fills.find(is_legible).unwrap_or(ground)
    }
}

pub fn hex(color: Color32) -> String {
    format!("#{:02X}{:02X}{:02X}", color.r(), color.g(), color.b())
}

/// The ratio that WCAG defines, from 1 to 21.
fn contrast(one: Color32, other: Color32) -> f32 {
    let [one, other] = [one, other].map(Rgba::from).map(|c| 0.2126 * c.r() + 0.7152 * c.g() + 0.0722 * c.b() + 0.05);
    one.max(other) / one.min(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_accent_of_the_system_can_be_read_and_read_on() {
        for theme in [Theme::LIGHT, Theme::DARK] {
            for wanted in [0x007aff, 0xffc600, 0x62ba46, 0x8c8c8c, 0x000000, 0xffffff].map(rgb) {
                let tinted = theme.with_accent(wanted);
                assert!(contrast(tinted.accent, tinted.page).min(contrast(tinted.accent, tinted.on_accent)) >= 4.5);
                assert_ne!(tinted.accent, theme.accent);
            }
        }
    }

    #[test]
    fn every_ink_is_legible_on_every_ground() {
        for theme in [Theme::SEPIA, Theme::LIGHT, Theme::DARK] {
            let authors = ["#D9822B", "#0000FF", "#FFFF00", "#000000", "#FFFFFF", "nonsense"];
            let fills = authors.map(|hex| theme.highlight_fill(theme.author(hex)));
            let grounds = [theme.page, theme.chrome, theme.raised, theme.code_fill, theme.selection, theme.match_fill];
            for ground in
                grounds.into_iter().chain(fills).chain([theme.danger, theme.success].map(|ink| theme.tint(ink)))
            {
                for ink in [
                    theme.text,
                    theme.muted,
                    theme.accent,
                    theme.danger,
                    theme.success,
                    theme.blue,
                    theme.purple,
                    theme.amber,
                    theme.teal,
                ] {
                    assert!(contrast(ink, ground) >= 4.5, "{ink:?} on {ground:?}: {}", contrast(ink, ground));
                }
            }
            assert!(contrast(theme.on_accent, theme.accent) >= 4.5);
        }
    }
}
