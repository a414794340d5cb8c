//! What the caches and the filtered watches count. Each series is looked up once, so that counting
//! costs a request one atomic addition.

use std::sync::LazyLock;

use prometheus::{IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts};
use tenantgate_controller::metrics::registered;

pub static CACHES: LazyLock<Caches> = LazyLock::new(|| {
    let about = Opts::new("tenantgate_cache_lookups_total", "Reviews that a cache was asked for.");
    let all = registered(IntCounterVec::new(about, &["cache", "result"]));
    let of = |cache| Lookups {
        hits: all.with_label_values(&[cache, "hit"]),
        misses: all.with_label_values(&[cache, "miss"]),
    };
    Caches { token_reviews: of("token_review"), access_reviews: of("access_review") }
});

pub static WATCHES: LazyLock<Watches> = LazyLock::new(|| {
    let help = "Watches on the API server that feed filtered watches.";
    let upstream = IntGaugeVec::new(Opts::new("tenantgate_upstream_watches", help), &["sharing"]);
    let upstream = registered(upstream);
    let counter = |name: &str, help: &str| registered(IntCounter::new(name, help));
    Watches {
        shared: upstream.with_label_values(&["shared"]),
        unshared: upstream.with_label_values(&["unshared"]),
        subscribers: registered(IntGauge::new(
            "tenantgate_watch_subscribers",
            "Filtered watches of clients.",
        )),
        cut_off: counter(
            "tenantgate_watches_cut_off_total",
            "Filtered watches that were ended because their client did not read.",
        ),
        expired: counter(
            "tenantgate_watches_expired_total",
            "Filtered watches that ended with a 410 event, after which a client lists again.",
        ),
    }
});

pub struct Caches {
    pub token_reviews: Lookups,
    pub access_reviews: Lookups,
}

pub struct Lookups {
    hits: IntCounter,
    misses: IntCounter,
}

pub struct Watches {
    pub shared: IntGauge,
    pub unshared: IntGauge,
    pub subscribers: IntGauge,
    pub cut_off: IntCounter,
    pub expired: IntCounter,
}

impl Lookups {
    pub fn count(&self, has_missed: bool) {
        if has_missed { self.misses.inc() } else { self.hits.inc() }
    }
}
