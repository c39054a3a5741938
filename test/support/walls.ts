import { createArticle, PROSE } from "./pages.js";

/** A synthetic page served with status 200. A vendor's page has only the markup that identifies the vendor. */
export interface Sample {
  html: string;
  /** The expected failure code; undefined if a success is expected. */
  code?: string;
  /** The kind of challenge that a probe reports. */
  challenge?: string;
  /** Text that a success must contain. */
  has?: string;
}

const createBarePage = (title: string, body: string) =>
  `<!doctype html><html><head><meta charset="utf-8"><title>${title}</title></head><body>${body}</body></html>`;

/** `content` between a site's menu and its footer. */
export const createFramedPage = (title: string, content: string, after = "") =>
  createBarePage(
    `${title} | River Ferry`,
    `<header><nav><a href="/">Home</a> <a href="/fares">Fares</a> <a href="/times">Timetable</a> <a href="/login">Sign in</a></nav></header>
<main>${content}</main><footer><a href="/privacy">Privacy</a> <a href="/jobs">Work with us</a><p>© River Ferry</p></footer>${after}`,
  );

/** The same layout, with no semantic tags or class names on the menu and footer. */
const createUnmarkedPage = (content: string) =>
  createBarePage(
    "River Ferry",
    `<div><div><a href="/">Home</a></div><div><a href="/fares">Fares</a></div><div><a href="/times">Timetable and tides</a></div></div>
<div>${content}</div><div>© River Ferry</div><script src="/app.js"></script>`,
  );

const createTitledPage = (title: string, rest: string, after = "") =>
  createFramedPage(title, `<h1>${title}</h1>${rest}`, after);
const formatScriptTag = (src: string) => `<script src="${src}"></script>`;
const APP = formatScriptTag("/app.js");
const LOGIN_FORM = `<form><label>Email <input name="email"></label><label>Password <input type="password"></label><button>Sign in</button></form>`;
const NOT_FREE = `<script type="application/ld+json">{"@type":"NewsArticle","isAccessibleForFree":false}</script>`;

const createChallengeSample = (kind: string, title: string, body: string): Sample => ({
  html: createBarePage(title, body),
  code: "captcha_or_challenge",
  challenge: kind,
});
const createWallSample = (code: string, html: string): Sample => ({ html, code });

export const WALLS: Record<string, Sample> = {
  cloudflare: createChallengeSample(
    "js_challenge",
    "Just a moment...",
    "<h1>ferry.example</h1><script>window._cf_chl_opt={}</script>",
  ),
  turnstile: createChallengeSample(
    "turnstile",
    "ferry.example",
    '<p>One quick check.</p><div class="cf-turnstile"></div>',
  ),
  hcaptcha: createChallengeSample(
    "hcaptcha",
    "Security check",
    '<p>Solve the puzzle below to go on.</p><div class="h-captcha"></div>',
  ),
  datadome: createChallengeSample(
    "datadome",
    "ferry.example",
    `<p>Please enable JS</p>${formatScriptTag("https://ct.captcha-delivery.com/c.js")}`,
  ),
  perimeterx: createChallengeSample(
    "generic_challenge",
    "Ferry",
    '<p>Hold the button down.</p><div id="px-captcha"></div>',
  ),
  akamai: createChallengeSample("js_challenge", "", '<div id="sec-if-cpt-container"></div>'),
  "akamai denial": createChallengeSample(
    "generic_challenge",
    "Access Denied",
    "<h1>Access Denied</h1>You don't have permission to access /fares on this server.<p>Reference #18.2d</p>",
  ),
  imperva: createChallengeSample(
    "js_challenge",
    "",
    '<iframe src="/_Incapsula_Resource?SWUDNSAI=9">Request unsuccessful.</iframe>',
  ),
  "aws waf": createChallengeSample(
    "js_challenge",
    "",
    `${formatScriptTag("https://a.token.awswaf.com/a/challenge.js")}<div id="challenge-container"></div>`,
  ),
  anubis: createChallengeSample(
    "js_challenge",
    "Hold on",
    `<h1>Hold on</h1>${PROSE.join("")}<script id="anubis_challenge" type="application/json">{}</script>`,
  ),
  "unknown vendor": createChallengeSample(
    "generic_challenge",
    "Ferry",
    "<h2>Please verify you are a human</h2><p>Tick the box and we will send you on your way.</p>",
  ),
  "german challenge": createChallengeSample(
    "generic_challenge",
    "Fähre",
    "<p>Bitte bestätigen Sie, dass Sie ein Mensch sind.</p>",
  ),
  "french challenge": createChallengeSample(
    "generic_challenge",
    "Un instant…",
    "<p>Nous vérifions que vous n’êtes pas un robot.</p>",
  ),
  "chinese challenge": createChallengeSample("generic_challenge", "安全验证", "<p>请完成安全验证后继续访问</p>"),
  "rate limit": createChallengeSample(
    "rate_limit",
    "429 Too Many Requests",
    "<h1>Too Many Requests</h1><p>Slow down.</p>",
  ),
  "challenge inside the site's frame": createWallSample(
    "captcha_or_challenge",
    createTitledPage(
      "Are you a robot?",
      '<p>We saw unusual traffic from your network.</p><div class="g-recaptcha"></div>',
    ),
  ),

  "nothing but a captcha inside the site's frame": createWallSample(
    "captcha_or_challenge",
    createUnmarkedPage('<form><div class="h-captcha" data-sitekey="k"></div></form>'),
  ),

  "login form": createWallSample("requires_login", createTitledPage("Sign in", LOGIN_FORM)),
  "login form with no heading": createWallSample("requires_login", createBarePage("Crew rota", LOGIN_FORM)),
  "login form in a dialog": createWallSample(
    "requires_login",
    createFramedPage("Crew rota", "", `<div role="dialog">${LOGIN_FORM}</div>`),
  ),
  "login with a captcha": createWallSample(
    "requires_login",
    createTitledPage("Log in", `${LOGIN_FORM}<div class="g-recaptcha"></div>`),
  ),
  "single sign-on": createWallSample(
    "requires_login",
    createTitledPage("Sign in to River Ferry", "<button>Continue with your work account</button>"),
  ),
  "members' page": createWallSample(
    "requires_login",
    createTitledPage("Crew rota", '<p>You must be logged in to view this page.</p><a href="/login">Log in</a>'),
  ),
  "german login": createWallSample(
    "requires_login",
    createTitledPage("Anmelden", '<form><input name="n"><input type="password"></form>'),
  ),

  "code prompt": createWallSample(
    "requires_login",
    createTitledPage(
      "One more thing",
      '<p>Type the code that we sent to your phone.</p><input autocomplete="one-time-code">',
    ),
  ),
  "code prompt as a fragment": createWallSample(
    "requires_login",
    `<form action="/mfa">${'<input type="tel" maxlength="1">'.repeat(6)}<button>Edasi</button></form>`,
  ),

  "provider's notice": createWallSample(
    "network_blocked",
    createBarePage("Notice", "<p>The website you tried to open is blocked on the orders of the media regulator.</p>"),
  ),
  "turkish notice": createWallSample(
    "network_blocked",
    createBarePage("Bilgi", "<p>Ulaşmaya çalıştığınız site mahkeme kararı ile erişime kapatılmıştır.</p>"),
  ),
  "korean notice": createWallSample(
    "network_blocked",
    createBarePage("안내", "<p>요청하신 사이트는 관련 법률에 따라 접속이 차단되었습니다.</p>"),
  ),
  "notice that is one image": createWallSample("thin_extract", createBarePage("", '<img src="a1.jpg" alt="a1">')),
  "default page": createWallSample(
    "placeholder_page",
    createBarePage("Ferryd", "<h1>It works</h1><p>The web server is installed. Replace this file with your site.</p>"),
  ),
  "parked domain": createWallSample(
    "placeholder_page",
    createBarePage("ferry.example", "<h1>ferry.example</h1><p>Diese Domain ist zu verkaufen.</p>"),
  ),
  "site not launched": createWallSample(
    "placeholder_page",
    createBarePage("Ferry", "<h1>Coming soon</h1><p>Our website is under construction.</p>"),
  ),

  "soft 404": createWallSample(
    "http_404",
    createTitledPage("Page not found", "<p>It may have sailed without you.</p>"),
  ),
  "soft 404 under the site's title": createWallSample(
    "http_404",
    createFramedPage("Welcome", "<h1>Oops! That page can’t be found.</h1><p>Try a search.</p>"),
  ),
  "soft 404 as a number": createWallSample(
    "http_404",
    createFramedPage("Welcome", "<h1>404</h1><p>Nothing here but water.</p>"),
  ),
  "soft 404 under a joke": createWallSample(
    "http_404",
    createTitledPage("Overboard!", "<p>Sorry, the page you are looking for doesn’t exist or has been moved.</p>"),
  ),
  "spanish soft 404": createWallSample(
    "http_404",
    createTitledPage("Página no encontrada", "<p>Vuelve al inicio.</p>"),
  ),
  "japanese soft 404": createWallSample("http_404", createTitledPage("ページが見つかりません", "<p>トップへ戻る</p>")),

  "client-side exception": createWallSample(
    "render_error",
    createBarePage("", "<h2>Application error: a client-side exception has occurred (see the console).</h2>"),
  ),
  "error boundary": createWallSample(
    "render_error",
    createFramedPage("Fares", "<h2>Something went wrong</h2><button>Try again</button>", APP),
  ),

  maintenance: createWallSample(
    "render_error",
    createTitledPage("We’ll be back soon!", "<p>We are painting the boat.</p>"),
  ),
  "php error": createWallSample(
    "render_error",
    "<b>Fatal error</b>: Call to undefined function f() in /srv/index.php:3",
  ),

  "waiting room": createWallSample(
    "thin_extract",
    createTitledPage("You are now in line", "<p>Your wait is five minutes.</p>"),
  ),
  "age check": createWallSample(
    "thin_extract",
    createTitledPage("Are you over 18?", "<button>Yes</button><button>No</button>"),
  ),
  "regional block": createWallSample(
    "thin_extract",
    createTitledPage("Not available in your country", "<p>We are sorry.</p>"),
  ),
  "empty box in an unmarked frame": createWallSample(
    "thin_extract",
    createUnmarkedPage('<h1>Shop</h1><div id="catalogue"></div>'),
  ),
  "request to wait in an unmarked frame": createWallSample(
    "thin_extract",
    createUnmarkedPage("<p>Please wait while we fetch it.</p>"),
  ),
  "unfilled template": createWallSample(
    "thin_extract",
    createTitledPage("{{boat.name}}", "<p>Fare: {{boat.fare | currency}}</p>", APP),
  ),
  "redirect by script": createWallSample(
    "thin_extract",
    createBarePage("", `<p>Redirecting you to the new timetable.</p>${APP}`),
  ),
  "consent only": createWallSample(
    "thin_extract",
    createBarePage(
      "Before you continue",
      "<h1>Before you continue</h1><p>We and our partners use cookies to measure visits and choose advertisements.</p><button>Accept all</button><button>Reject all</button>",
    ),
  ),
  "consent dialog over nothing": createWallSample(
    "thin_extract",
    createBarePage("Ferry", '<div role="dialog"><p>We use cookies.</p><button>Accept</button></div>'),
  ),
  "empty root": createWallSample("thin_extract", createBarePage("Ferry", `<div id="root"></div>${APP}`)),
  "menu and footer round nothing": createWallSample("thin_extract", createFramedPage("Fares", "", APP)),
  "heading over a spinner": createWallSample("thin_extract", createTitledPage("Fares", "<p>Loading fares…</p>", APP)),
  "plea for scripts": createWallSample(
    "thin_extract",
    createBarePage(
      "Ferry",
      `<noscript><p>We're sorry, but the timetable doesn't work properly without JavaScript enabled. Please enable it to continue.</p></noscript><div id="app"></div>${APP}`,
    ),
  ),
  "empty document": createWallSample("thin_extract", ""),

  teaser: createWallSample(
    "paywall",
    createTitledPage("Fares to rise", "<p>The board met on Monday.</p><p>Subscribe to continue reading.</p>"),
  ),
  "teaser with a login form": createWallSample(
    "paywall",
    createTitledPage("Fares to rise", `<p>The board met.</p><p>This article is for subscribers only.</p>${LOGIN_FORM}`),
  ),
  "declared teaser": createWallSample(
    "paywall",
    createTitledPage("Fares to rise", `${PROSE[0].replace(".</p>", "…</p>")}`, NOT_FREE),
  ),
  "teaser with the demand in an aside": createWallSample(
    "paywall",
    createTitledPage(
      "Fares",
      '<p>The board met.</p><aside class="post-upgrade">This post is for subscribers only</aside>',
    ),
  ),
  "teaser that breaks off under a dialog": createWallSample(
    "paywall",
    createTitledPage(
      "Fares",
      PROSE[0].replace(".</p>", "…</p>"),
      '<div role="dialog">Subscribe to continue reading</div>',
    ),
  ),
  "french teaser": createWallSample(
    "paywall",
    createTitledPage("Les tarifs", "<p>Le conseil a voté lundi.</p><p>Cet article est réservé aux abonnés.</p>"),
  ),
};

/** The start of an article, then a paywall. */
export const PARTIAL = createArticle("<p>Subscribe to keep reading.</p>");

const NOTICE = "<p>The last boat on Saturday leaves at five, an hour early.</p>";
const createContentSample = (html: string, has = "an hour early"): Sample => ({ html, has });

export const NOT_WALLS: Record<string, Sample> = {
  fragment: createContentSample("<p>Hi</p>", "Hi"),
  "short whole page": createContentSample(createTitledPage("Saturday", NOTICE, APP)),
  "very short page with scripts": createContentSample(
    createBarePage("Status", `<h1>Status</h1><p>All boats running.</p>${APP}`),
    "All boats running",
  ),
  "short page in an application's root": createContentSample(
    createBarePage("Saturday", `<div id="root"><h1>Saturday</h1>${NOTICE}</div>${APP}`),
  ),
  "short page with an empty mount beside it": createContentSample(
    createTitledPage("Saturday", `${NOTICE}<p>Sunday sailings are as usual.</p><div id="app"></div>`, APP),
  ),
  "short page with a login box": createContentSample(createTitledPage("Saturday", NOTICE + LOGIN_FORM)),
  "short page that asks commenters to log in": createContentSample(
    createTitledPage("Saturday", `${NOTICE}<p>You must be logged in to post a comment.</p>`),
  ),
  "short page behind a bot sensor": createContentSample(
    createTitledPage(
      "Saturday",
      NOTICE,
      formatScriptTag("/cdn-cgi/challenge-platform/scripts/jsd/main.js") +
        formatScriptTag("/_Incapsula_Resource?SWJIYLWA=1"),
    ),
  ),
  "short page under a cookie notice": createContentSample(
    createTitledPage(
      "Saturday",
      NOTICE,
      '<div class="cookie-banner"><p>We use cookies.</p><button>Accept</button></div>',
    ),
  ),
  "contact form with a captcha": createContentSample(
    createTitledPage(
      "Contact",
      `${NOTICE}<form><input name="n"><textarea></textarea><p>Please confirm you are not a robot.</p><div class="g-recaptcha"></div></form>`,
    ),
  ),
  "article about captchas": createContentSample(
    createArticle(
      "<p>Our site may ask you to verify you are human.</p><pre>window._cf_chl_opt</pre>",
      "Why you see a captcha",
    ),
    "verify you are human",
  ),
  "article named like a wall": createContentSample(createArticle("", "Access denied"), "north quay"),
  "article about a status code": createContentSample(createArticle("", "404 Not Found"), "north quay"),
  "help on signing in": createContentSample(
    createArticle("<p>Sign in to continue to your tickets.</p>", "Sign in"),
    "north quay",
  ),
  "news about an error": createContentSample(createTitledPage("Something went wrong at the north quay", NOTICE)),
  "article that quotes a paywall": createContentSample(
    createArticle("<p>The sign said “subscribe to continue reading”.</p>"),
    "north quay",
  ),
  "whole article declared not free": createContentSample(createArticle(NOT_FREE), "north quay"),
  "banner above a whole article": createContentSample(
    createTitledPage("Crossing", `<p>Subscribe to keep reading all year.</p>${PROSE.join("")}`),
    "north quay",
  ),
  "cookie policy": createContentSample(
    createTitledPage("Cookie policy", "<p>We set one cookie, which remembers your quay for a month.</p>"),
    "remembers your quay",
  ),
  "example domain": createContentSample(
    createBarePage(
      "Example Domain",
      '<h1>Example Domain</h1><p>This domain is for use in examples. You may use this domain in documents without asking for permission.</p><p><a href="https://registry.example/">More information</a></p>',
    ),
    "for use in examples",
  ),
  "status page": createContentSample(
    createTitledPage(
      "System status",
      "<p>Website: operational</p><p>Sign-in: operational</p><p>No errors were reported today.</p>",
    ),
    "No errors were reported",
  ),
  "privacy policy": createContentSample(
    createTitledPage(
      "Privacy policy",
      "<p>We use cookies and process personal data only with your consent.</p><p>Our partners see your data when you pay for a ticket.</p><button>Accept cookies</button>",
    ),
    "pay for a ticket",
  ),
  "short article about captchas": createContentSample(
    createTitledPage(
      "What a captcha measures",
      "<p>A captcha asks visitors to verify that they are human.</p><p>Most now score the movement of the pointer, and show a puzzle only when the score is low.</p>",
    ),
    "movement of the pointer",
  ),
  "documentation that shows a login form": createContentSample(
    createTitledPage(
      "Sign-in form",
      `<p>Put this form on the page that guards the crew rota.</p>${LOGIN_FORM}<pre><code>&lt;SignIn /&gt;</code></pre>`,
    ),
    "guards the crew rota",
  ),
  "news of a blocking order": createContentSample(
    createTitledPage(
      "High Court orders ticket resale sites blocked",
      "<p>Internet providers must block access to three websites that resold ferry tickets, the court has decided.</p><p>The order takes effect next month, and the operators may appeal.</p>",
    ),
    "may appeal",
  ),
  "boat for sale": createContentSample(
    createTitledPage("Old ferry for sale", "<p>Built in 1962, and moored at the north quay.</p>"),
    "Built in 1962",
  ),
  "image with a description": createContentSample(
    createBarePage("Photo", '<img src="/p.jpg" alt="The ferry at the north quay">'),
    "north quay",
  ),
  "page of links": createContentSample(
    createTitledPage(
      "Routes",
      '<ul><li><a href="/n">North quay</a></li><li><a href="/s">South quay</a></li></ul>',
      APP,
    ),
    "North quay",
  ),
  "links in an unmarked frame, above an empty box": createContentSample(
    createUnmarkedPage('<h1>Routes</h1><ul><li><a href="/n">North quay</a></li></ul><div id="map"></div>'),
    "North quay",
  ),
  "one sentence in an unmarked frame, below an empty box": createContentSample(
    createUnmarkedPage(`<div id="map"></div>${NOTICE}`),
  ),
  "notice of maintenance": createContentSample(createTitledPage("Maintenance on Saturday", NOTICE)),
  "note on scripts": createContentSample(
    createTitledPage("Setup", "<p>The ticket widget requires JavaScript and a key from the office.</p>"),
    "a key from the office",
  ),
};
