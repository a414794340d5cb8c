//! The flags of admission.

use clap::{ArgAction, Args};

#[derive(Args)]
#[command(next_help_heading = "Admission")]
pub struct AdmissionFlags {
    /// Put the tenant's labels on the objects that are written in its namespaces
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true, default_value_t = true, default_missing_value = "true")]
    pub label_objects: bool,
}
