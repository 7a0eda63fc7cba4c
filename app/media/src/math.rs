use ratex_layout::{LayoutOptions, layout, to_display_list, validate_layout};
use ratex_svg::{SvgOptions, render_to_svg};
use ratex_types::color::Color;
use ratex_types::math_style::MathStyle;

use crate::{Picture, Result};

/// Room for strokes that overhang their boxes.
const PADDING: f64 = 1.5;

impl Picture {
    /// TeX, without its dollars. `ink` is `#RRGGBB`.
    pub fn from_math(tex: &str, is_display: bool, font_size: f32, ink: &str) -> Result<Self> {
        let nodes = ratex_parser::parser::parse(tex).map_err(|error| error.message)?;
        let style = if is_display { MathStyle::Display } else { MathStyle::Text };
        let options =
            LayoutOptions { style, color: Color::from_hex(ink).unwrap_or(Color::BLACK), ..Default::default() };
        let formula = layout(&nodes, &options);
        validate_layout(&formula).map_err(|error| error.to_string())?;
        let list = to_display_list(&formula);
        let font_size = f64::from(font_size);
        let options = SvgOptions { font_size, padding: PADDING, embed_glyphs: true, ..Default::default() };
        let mut picture = Self::from_svg(render_to_svg(&list, &options).as_bytes())?;
        picture.size = [list.width, list.height + list.depth].map(|ems| (ems * font_size + 2.0 * PADDING) as f32);
        picture.depth = (list.depth * font_size + PADDING) as f32;
        Ok(picture)
    }
}
