//! The requests of one client whose answers have not been written yet.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rmcp::model::RequestId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// More than any client runs side by side. Each may hold a thread, a document and an answer.
const MAX_UNANSWERED: usize = 32;

pub struct Unanswered {
    room: Arc<Semaphore>,
    places: Mutex<HashMap<RequestId, OwnedSemaphorePermit>>,
}

impl Unanswered {
    pub fn new() -> Self {
        Self { room: Arc::new(Semaphore::new(MAX_UNANSWERED)), places: Mutex::default() }
    }

    /// Returns once there is room for one more.
    pub async fn admit(&self, id: RequestId) {
        if let Ok(place) = self.room.clone().acquire_owned().await {
            self.places.lock().insert(id, place);
        }
    }

    /// The request's place is free once the result has been dropped.
    pub fn remove(&self, id: &RequestId) -> Option<OwnedSemaphorePermit> {
        self.places.lock().remove(id)
    }
}
