//! Pull requests on GitHub: opening one, taking its threads in, and posting a review.
//!
//! All of it goes through the person's own `gh`, so Mindle holds no token. Each function that reaches GitHub is called only
//! for something that the person has asked for, and blocks. The review knows nothing of this crate.

mod address;
mod error;
mod gh;
mod marks;
mod opening;
mod patch;
mod placing;
mod posting;
mod pull_request;
mod queries;
mod reviewed;
mod threads;

pub use address::PullRequestName;
pub use error::Error;
pub use opening::{Fetching, fetch};
pub use posting::{Item, Post, ReviewEvent};
pub use pull_request::PullRequest;
pub use reviewed::Reviewed;
pub use threads::Pulled;
