//! The root filesystem, the user namespace, and the Pod's seccomp and AppArmor profiles.

use serde_json::Value;

use super::{
    property::{Level, Property, fill},
    shape::Shape::{self, Flag, Object, OneOf, Text, With},
};
use crate::rules::At;

pub static READ_ONLY_ROOT: Property = Property {
    level: Level::Container,
    linux_only: true,
    ..Property::new(
        "security.readOnlyRootFilesystem",
        &["securityContext", "readOnlyRootFilesystem"],
        &Flag,
    )
};

pub static HOST_USERS: Property = Property::new("security.hostUsers", &["hostUsers"], &Flag);

pub static SECCOMP: Property = profile(
    "security.seccompProfile",
    &["securityContext", "seccompProfile"],
    &With(&Object(&[TYPE], &[(LOCAL, SECCOMP_PATH)]), check_profile),
);

pub static APP_ARMOR: Property = profile(
    "security.appArmorProfile",
    &["securityContext", "appArmorProfile"],
    &With(&Object(&[TYPE], &[(LOCAL, APP_ARMOR_NAME)]), check_profile),
);

const LOCAL: &str = "localhostProfile";
const TYPE: (&str, Shape) = ("type", OneOf(&["RuntimeDefault", "Localhost", "Unconfined"]));
const SECCOMP_PATH: Shape = Text(
    |path| {
        !path.trim().is_empty() && !path.starts_with('/') && path.split('/').all(|it| it != "..")
    },
    "a relative path without `..`",
);
const APP_ARMOR_NAME: Shape = Text(
    |name| (1..4096).contains(&name.len()) && name.trim() == name,
    "a name of 1 to 4095 bytes, with no space around it",
);

const fn profile(
    name: &'static str,
    field: &'static [&'static str],
    shape: &'static Shape,
) -> Property {
    Property { linux_only: true, merge: fill, ..Property::new(name, field, shape) }
}

fn check_profile(profile: &Value, at: &At) {
    match (profile["type"].as_str(), profile.get(LOCAL)) {
        (Some("Localhost"), None) => at.field(LOCAL).fault("is required for the type Localhost"),
        (Some("RuntimeDefault" | "Unconfined"), Some(_)) => {
            at.field("type").fault("must be Localhost beside localhostProfile");
        }
        _ => {}
    }
}
