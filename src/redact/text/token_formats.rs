//! Tokens that services issue with a prefix of their own, and URLs that are themselves the key.

use super::Spans;
use crate::vocabulary::words::{is_reference, is_wordy};

/// Each service's documented prefix, and the least length of what follows it.
const PREFIXES: &[(&str, usize)] = &[
    ("AGE-SECRET-KEY-", 20), // age
    ("AIza", 30),            // Google API key
    ("AKCp", 30),            // Artifactory
    ("AKIA", 16),            // AWS access key
    ("ASIA", 16),            // AWS temporary access key
    ("ATATT", 20),           // Atlassian
    ("GOCSPX-", 20),         // Google OAuth client
    ("NRAK-", 20),           // New Relic
    ("SG.", 30),             // SendGrid
    ("dapi", 32),            // Databricks
    ("dckr_pat_", 12),       // Docker Hub
    ("doo_v1_", 20),         // DigitalOcean
    ("dop_v1_", 20),
    ("dp.st.", 20), // Doppler
    ("gho_", 12),   // GitHub
    ("ghp_", 12),
    ("ghr_", 12),
    ("ghs_", 12),
    ("ghu_", 12),
    ("github_pat_", 12),
    ("glc_", 20), // Grafana
    ("glsa_", 20),
    ("gldt-", 12), // GitLab
    ("glpat-", 12),
    ("glptt-", 12),
    ("glrt-", 12),
    ("hf_", 30),  // Hugging Face
    ("hvb.", 20), // Vault
    ("hvs.", 20),
    ("key-", 32),     // Mailgun
    ("npm_", 30),     // npm
    ("pul-", 40),     // Pulumi
    ("pypi-", 30),    // PyPI
    ("rk_live_", 10), // Stripe
    ("sk_live_", 10),
    ("sk_test_", 10),
    ("whsec_", 10),
    ("shpat_", 20), // Shopify
    ("sk-", 20),    // OpenAI, Anthropic
    ("squ_", 20),   // SonarQube
    ("tskey-", 12), // Tailscale
    ("xapp-", 12),  // Slack
    ("xoxb-", 12),
    ("xoxp-", 12),
    ("ya29.", 20), // Google access token
];

/// What follows one of these in a URL lets anyone post.
const WEBHOOKS: [&str; 6] = [
    "hooks.slack.com/",
    "/api/webhooks/",
    "webhook.office.com/",
    "api.telegram.org/bot",
    "hooks.zapier.com/",
    "events.pagerduty.com/integration/",
];

const SHORTEST_TOKEN: usize = 16;

pub(super) fn spans(text: &str) -> Spans {
    if text.len() < SHORTEST_TOKEN {
        return Spans::new();
    }
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !matches!(it, '_' | '-' | '.' | '!' | '#' | '$'));
    let words = words.map(|word| word.trim_start_matches(['!', '#']));
    let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let tokens = words.filter(|word| word.len() >= SHORTEST_TOKEN && is_token(word));
    let mut spans: Spans = tokens.map(|word| start(word)..start(word) + word.len()).collect();
    if text.contains("://") {
        for url in text.split([' ', '\n', '"', '\'', '\\', '<']) {
            let path = WEBHOOKS.iter().find_map(|host| url.split_once(host)).map(|(_, path)| path);
            let filled_in =
                path.filter(|path| !path.is_empty() && !path.contains('{') && !path.split('/').any(is_reference));
            spans.extend(filled_in.map(|path| start(path)..start(path) + path.len()));
        }
    }
    spans
}

fn is_token(word: &str) -> bool {
    let is_web_token = word.starts_with("eyJ") && word.matches('.').count() >= 2;
    // A name may start the same way, but goes on in words: `sk-learn-model-registry-bucket`.
    let is_issued =
        |rest: &str| !rest.contains(['-', '_', '.']) || (!is_wordy(rest) && rest.contains(char::is_uppercase));
    let has_prefix = |(prefix, least): &(&str, usize)| {
        prefix.as_bytes().first() == word.as_bytes().first()
            && word
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.len() >= *least && (prefix.len() > 4 || is_issued(rest)))
    };
    is_web_token || PREFIXES.iter().any(has_prefix)
}
