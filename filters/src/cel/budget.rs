//! A count of work, charged before the work is done.

pub(crate) struct Budget {
    limit: usize,
    spent: usize,
    unit: &'static str,
}

impl Budget {
    pub fn new(limit: usize, unit: &'static str) -> Self {
        Self { limit, spent: 0, unit }
    }

    /// Once this has failed it always fails, so ignoring an error buys no more work.
    pub fn spend(&mut self, amount: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(amount);
        if self.is_exceeded() {
            return Err(format!("exceeded the limit of {} {}", self.limit, self.unit));
        }
        Ok(())
    }

    /// Charges for reading or writing text, at Kubernetes' rate.
    pub fn spend_on_text(&mut self, bytes: usize) -> Result<(), String> {
        self.spend(bytes / 10)
    }

    /// Never more than the limit, since what exceeds it is not done.
    pub fn spent(&self) -> usize {
        self.spent.min(self.limit)
    }

    pub fn is_exceeded(&self) -> bool {
        self.spent > self.limit
    }
}
