//! Colours and type. Everything else asks for a role here and names no colour or font itself.

mod atlas;
mod fonts;
mod theme;

pub use self::atlas::GlyphAtlas;
pub(crate) use self::atlas::max_texture_side;
pub use self::fonts::{Face, Family, definitions, install_fonts};
pub use self::theme::{Theme, hex};
