//! The flags of admission.

use clap::{ArgAction, Args};

#[derive(Args)]
#[command(next_help_heading = "Admission")]
pub struct AdmissionFlags {
    /// Put the tenant's labels on the objects that are written in its namespaces
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, default_value_t = true)]
    pub label_objects: bool,
}
