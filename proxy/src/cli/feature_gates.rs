//! `--feature-gates`: capsule-proxy's gates, of which one changes something here.

use std::collections::BTreeMap;

use clap::Args;

use super::pflag::values;

#[derive(Args)]
pub struct FeatureGates {
    /// SkipImpersonationReview=true lets every user impersonate anyone. ProxyAllNamespaced,
    /// ProxyClusterScoped, AllAlpha and AllBeta are accepted, with no effect
    #[arg(long, value_name = "GATE=BOOL", value_delimiter = ',', value_parser = setting)]
    feature_gates: Vec<Option<(&'static str, bool)>>,
}

impl FeatureGates {
    pub fn skip_impersonation_review(&self) -> bool {
        self.settings().get(SKIP_REVIEW) == Some(&true)
    }

    pub fn report(&self) {
        let settings = self.settings();
        for (gate, why) in INEFFECTIVE.iter().filter(|(gate, _)| settings.contains_key(gate)) {
            tracing::warn!("the feature gate {gate} has no effect. {why}");
        }
    }

    /// The last setting of each gate.
    fn settings(&self) -> BTreeMap<&'static str, bool> {
        let mut settings = BTreeMap::new();
        settings.extend(self.feature_gates.iter().flatten().copied());
        settings
    }
}

const SKIP_REVIEW: &str = "SkipImpersonationReview";
const INEFFECTIVE: [(&str, &str); 4] = [
    ("AllAlpha", "SkipImpersonationReview must be named by itself"),
    ("AllBeta", "No gate is in beta"),
    ("ProxyAllNamespaced", "Views need no gate"),
    ("ProxyClusterScoped", "Views need no gate"),
];

/// `None` for an empty item, which Go skips.
fn setting(text: &str) -> Result<Option<(&'static str, bool)>, String> {
    if text.is_empty() {
        return Ok(None);
    }
    let (name, value) = text.split_once('=').ok_or("expected GATE=true or GATE=false")?;
    let mut known = INEFFECTIVE.iter().map(|(gate, _)| *gate).chain([SKIP_REVIEW]);
    let gate = known.find(|gate| *gate == name.trim()).ok_or("there is no such feature gate")?;
    let on = values::boolean(value.trim()).map_err(|cause| format!("{value:?} {cause}"))?;
    Ok(Some((gate, on)))
}
