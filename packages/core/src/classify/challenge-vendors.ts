export type ChallengeKind = "rate_limit" | "turnstile" | "js_challenge" | "hcaptcha" | "datadome" | "generic_challenge";

export interface ChallengeVendor {
  name: string;
  kind: ChallengeKind;
  /** Markup that only the vendor's interstitial has. */
  interstitial?: RegExp;
  /** Markup that also occurs on ordinary pages and forms. */
  widget?: RegExp;
}

export const CHALLENGE_VENDORS: readonly ChallengeVendor[] = [
  { name: "DataDome", kind: "datadome", interstitial: /captcha-delivery\.com\/(?:captcha|interstitial|[ci]\.js)/ },
  { name: "Cloudflare Turnstile", kind: "turnstile", widget: /cf-turnstile|challenges\.cloudflare\.com\/turnstile/ },
  {
    name: "Cloudflare",
    kind: "js_challenge",
    interstitial:
      /_cf_chl_opt|cf-browser-verification|cf-error-details|\/orchestrate\/(?:chl_page|jsch|managed|captcha)/,
  },
  { name: "PerimeterX", kind: "generic_challenge", interstitial: /id=["']?px-captcha|captcha\.px-cdn\.net/ },
  {
    name: "Akamai",
    kind: "js_challenge",
    interstitial: /sec-if-cpt|\?bm-verify=|&bm-verify=|\/_sec\/cp_challenge|errors\.edgesuite|errors&#46;edgesuite/,
  },
  {
    name: "Imperva",
    kind: "js_challenge",
    interstitial: /_Incapsula_Resource\?(?:SWUDNSAI|CWUDNSAI)|distil_r_captcha/,
    widget: /_Incapsula_Resource/,
  },
  {
    name: "AWS WAF",
    kind: "js_challenge",
    interstitial: /window\.gokuProps/,
    widget: /\.awswaf\.com\/|AwsWafIntegration/,
  },
  { name: "Anubis", kind: "js_challenge", interstitial: /anubis_challenge|\/x\/cmd\/anubis\// },
  { name: "Sucuri", kind: "js_challenge", interstitial: /sucuri_cloudproxy_js/ },
  {
    name: "DDoS-Guard",
    kind: "js_challenge",
    interstitial: /\/ddos-guard\/js-challenge/,
    widget: /check\.ddos-guard\.net/,
  },
  { name: "Fastly", kind: "js_challenge", widget: /\/_fs-ch-/ },
  { name: "Kasada", kind: "js_challenge", widget: /window\.KPSDK/ },
  { name: "F5", kind: "js_challenge", widget: /window\[["']bobcmn/ },
  { name: "SiteGround", kind: "js_challenge", interstitial: /\/\.well-known\/sgcaptcha/ },
  { name: "hCaptcha", kind: "hcaptcha", widget: /class=["']?h-captcha|hcaptcha\.com\/1\/api/ },
  {
    name: "a captcha",
    kind: "generic_challenge",
    widget: /class=["']?g-recaptcha|geetest|arkoselabs|smartcaptcha|validateCaptcha|altcha-widget/,
  },
];
