//! The text model: a document's source, its blocks, its reading text, and the ways between them.
//!
//! Offsets are UTF-8 bytes. A bare offset is in the reading text, a [`SourceByte`] is in the source, and a
//! [`Passage`] says which text it is in.

mod alignment;
mod anchor;
mod bare;
mod block;
mod body;
mod builder;
mod chains;
mod changes;
mod decode;
mod diff;
mod document;
mod edit;
mod fold;
mod form;
mod invisible;
mod line_changes;
mod links;
mod markdown;
mod new_words;
mod pages;
mod pair;
mod retype;
mod runs;
mod sections;
mod seen;
mod shortened;
mod source_map;
mod tasks;
#[cfg(test)]
mod tests;
mod version;

pub use anchor::{Quote, QuoteError};
pub use block::{
    Alert, Alignment, Block, BlockKind, Container, ContainerKind, Image, Length, Listing, Object, ObjectKind, Run,
    Style, Table,
};
pub use builder::LINES_PER_CODE_BLOCK;
pub use changes::{Changes, Conflict, Deletion, Hunk, HunkKind, Merged, Pick, Splices, readable_differences};
pub use decode::{Decoded, byte_order_mark, decode, encode_like, starts_with_escape};
pub use diff::{
    Difference, Splice, exact_differences, line_starts, meet, with_line_ends_of, with_plain_line_ends, word_differences,
};
pub use document::{Document, Layer, Passage};
pub use edit::Edit;
pub use fold::{contains_words, same_words};
pub use form::{Form, is_markdown_extension, is_picture};
pub use invisible::{invisible_in, sign_of};
pub use line_changes::LineChanges;
pub use markdown::BY_NAME;
pub use new_words::NewWords;
pub use pair::{Pair, Side};
pub use retype::{ParagraphKind, Retyper, Retyping, Shape, Typed, escaped_markdown};
pub use runs::{Sliding, hash_of, runs_between};
pub use seen::{with_seen_changes, with_undone_edit};
pub use shortened::{shortened, shortened_to_line};
pub use source_map::SourceByte;
pub use tasks::{Progress, Task};
pub use version::VersionId;
