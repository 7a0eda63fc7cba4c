use merman::OperationControl;

/// Ends work whose result nobody wants any more. Its clones are one and the same.
#[derive(Clone)]
pub struct Cancel(pub(crate) OperationControl);

impl Default for Cancel {
    fn default() -> Self {
        Self(OperationControl::new())
    }
}

impl Cancel {
    pub fn cancel(&self) {
        self.0.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
