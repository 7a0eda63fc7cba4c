//! How the files of a review are set, in one frame.

use mindle_document::Form;
use mindle_typeset::code::CodeOptions;
use mindle_typeset::flow::{TextStyle, Typography};

use crate::shared::Shared;
use crate::style::text_style;

/// Left and right of the files of a set: room for the marks of changes, and for the scrollbar.
pub const SIDES: [f32; 2] = [20.0, 16.0];
const WIDTH_FOR_TWO_COLUMNS: f32 = 640.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    /// The file is the whole review, so it has no header, and all of it is shown.
    pub is_alone: bool,
    prose: Typography,
    listing: Typography,
    paper: Typography,
    /// For rows of changed code.
    pub code: Typography,
    pub options: CodeOptions,
    pub hides_changes: bool,
    /// The key of the group of repeated edits that the person has opened.
    pub open_group: Option<u64>,
}

pub fn has_room_for_two_columns(width: f32) -> bool {
    width >= WIDTH_FOR_TWO_COLUMNS
}

impl Style {
    /// `width` is the page's, and `percent` the size of its text.
    pub fn new(shared: &Shared, is_alone: bool, width: f32, percent: u16, pixels_per_point: f32) -> Self {
        let settings = shared.settings();
        let text = TextStyle { zoom: f32::from(percent) / 100.0, ..text_style(settings) };
        let inner = (width - SIDES[0] - SIDES[1]).max(120.0).floor();
        let of_form = |form| {
            Typography::of_page(text, shared.theme, &form, if is_alone { width } else { inner }, pixels_per_point)
        };
        let listing = of_form(Form::Code { language: String::new() });
        let is_side_by_side = settings.is_side_by_side && has_room_for_two_columns(width);
        Self {
            is_alone,
            prose: of_form(Form::Markdown),
            listing,
            paper: of_form(Form::Pages),
            code: if is_alone && !is_side_by_side { listing } else { Typography { width: inner, ..listing } },
            options: CodeOptions { is_side_by_side, ignores_space: settings.folds_white_space },
            // A set is nothing but its changes.
            hides_changes: is_alone && settings.hides_changes,
            open_group: None,
        }
    }

    pub fn flow(&self, form: &Form) -> Typography {
        match form {
            Form::Markdown => self.prose,
            Form::Code { .. } => self.listing,
            Form::Pages => self.paper,
        }
    }

    /// Of a column that is `width` wide, in a page whose middle is `center`.
    pub fn left_of(&self, center: f32, width: f32) -> f32 {
        let shift = if self.is_alone { 0.0 } else { (SIDES[0] - SIDES[1]) / 2.0 };
        (center + shift - width / 2.0).round()
    }
}
